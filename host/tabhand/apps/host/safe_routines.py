"""Makes a routine that is fit to be stored. It asks for any value that proves secret."""

from collections.abc import Sequence

from tabhand.agent.interfaces import Taken
from tabhand.apps.host.secrecy import Screen
from tabhand.protocol.secrecy import MASK, is_masked
from tabhand.protocol.table import Page
from tabhand.routines.distilling import distil
from tabhand.routines.model import Routine


def routine_from(taken: Sequence[Taken], end: Page, screen: Screen, goal: str = "") -> Routine:
    # The proof puts * for a message's digits, and what is left of a secret would then go unrecognised.
    routine = distil(taken, end, goal)
    values = [(name, value) for name, value in routine.parameters.items() if value and value[0] != "{"]
    said = screen.model(end.model_copy(update={"elements": [], "rows": []}), ("table", "kind"), values)
    if (said.text, said.notices, said.url) != (end.text, end.notices, end.url):
        safe = end.model_copy(update={"text": said.text, "notices": said.notices, "url": said.url})
        routine = distil(taken, safe, goal)
    screened = screen.model(routine, ("verb", "kind", "role", "landmark", "parameters"), values)
    defaults = screen.texts([], values)
    parameters = {
        name: None if value and is_masked(defaults.get(value, "")) else value
        for name, value in routine.parameters.items()
    }
    proof = screened.proof.rewritten(lambda text: text.replace(MASK, "*"))
    return screened.model_copy(update={"parameters": parameters, "proof": proof})
