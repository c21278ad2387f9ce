"""Makes a routine that is fit to be stored. It asks for any value that proves secret."""

from collections.abc import Sequence

from tabhand.agent.interfaces import Taken
from tabhand.apps.host.secrecy import Screen
from tabhand.interpreter.notes import Swept
from tabhand.protocol.base import TabhandError
from tabhand.protocol.secrecy import MASK, is_masked
from tabhand.protocol.table import Page
from tabhand.routines import templates
from tabhand.routines.distilling import distil
from tabhand.routines.model import Routine, Step
from tabhand.routines.trimming import essentials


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


def routine_with(
    sweeps: Sequence[Swept], taken: Sequence[Taken], start: int, end: Page, screen: Screen, goal: str
) -> Routine:
    """For a run with bulk jobs, each of which becomes one step. Its own actions begin at `start`."""
    parts: list[Routine] = []

    def add(steps: Sequence[Taken], after: Page) -> None:
        if steps and essentials(steps, after):
            parts.append(routine_from(steps, after, screen, goal))

    for swept in sweeps:
        add(taken[start : swept.steps.start], page := swept.began_on)
        step = Step(verb="each", each=swept.each.rewritten(templates.literal), saves=True)
        parts.append(screen.model(Routine(start=page.url, title=page.title, steps=(step,)), ("verb", "kind")))
        start = swept.steps.stop
    add(taken[start:], end)
    parameters: dict[str, str | None] = {}
    for name, value in (pair for part in parts for pair in part.parameters.items()):
        if parameters.setdefault(name, value) != value:
            raise TabhandError("bad_request", "The last run gave one field two values: save it in two parts.")
    steps = tuple(step for part in parts for step in part.steps)
    return parts[0].model_copy(update={"steps": steps, "parameters": parameters, "proof": parts[-1].proof})
