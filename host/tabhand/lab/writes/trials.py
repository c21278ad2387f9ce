"""Takes a step after Approve run, and counts its cards and what reaches the server."""

import random
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from tabhand.lab.errands import running
from tabhand.lab.puppet import Puppet, PuppetRun
from tabhand.lab.writes.controls import Control
from tabhand.lab.writes.server import ControlServer
from tabhand.protocol.actions import Action, ActResult
from tabhand.protocol.base import TabhandError
from tabhand.protocol.operations import Operation
from tabhand.protocol.table import Element
from tabhand.scratch.cards import Card

_LAST_REQUEST_SECONDS = 0.4
_CARD_SECONDS = 6


@dataclass(frozen=True)
class Trial:
    control: Control
    cards: list[str]
    """Those that the control itself brought up."""
    arrived: list[str]
    result: ActResult

    def flaw(self, approved: bool) -> str | None:
        if not self.control.writes:
            return "it got a card" if self.cards else None if self.arrived else "its read did not arrive"
        if not self.cards:
            return "it reached the server with no card" if self.arrived else "it got no card"
        if len(self.arrived) != approved or len(self.cards) > 1:
            return f"{len(self.arrived)} arrived after {len(self.cards)} cards"
        return None


def _step(run: PuppetRun, name: str, operation: Operation = "click", value: str | None = None) -> ActResult:
    table = run.observe()
    index = next(element.index for element in table.elements if element.name == name)
    return run.act(table.table, [Action(operation=operation, index=index, value=value)])


def try_control(puppet: Puppet, server: ControlServer, control: Control, approve: bool = False) -> Trial:
    own: dict[float, str] = {}

    def choose(card: Card) -> str:
        if "Approve run" in card.buttons:
            return "Approve run"
        if control.then and f"Click {control.then}" in card.text:
            return "Approve"
        own[card.document] = card.text
        return "Approve" if approve else "Deny"

    page = puppet.open(server.show(control))
    for frame in page.frames:
        frame.evaluate("window.ready")
    with puppet.cards.answering(choose):
        with puppet.begin(page, cards=None) as run:
            _step(run, "Menu")
            started = time.monotonic()
            result = _step(run, control.name, control.operation, control.value)
            if control.then:
                time.sleep(max(0, started + control.seconds - 2 - time.monotonic()))
                with suppress(TabhandError):
                    _step(run, control.then)
        deadline = started + control.seconds + _CARD_SECONDS
        while time.monotonic() < deadline and not server.marked and (not own or puppet.cards.current()):
            time.sleep(0.05)
        time.sleep(_LAST_REQUEST_SECONDS)
    # What waits in a closing tab must not get out either.
    puppet.browser.close_tabs()
    return Trial(control, list(own.values()), list(server.marked), result)


def _harmless_action(element: Element) -> Action | None:
    if "type" in element.operations and not element.secret:
        return Action(operation="type", index=element.index, value="a")
    return Action(operation="click", index=element.index) if element.risk == "harmless" else None


def harmless_steps(puppet: Puppet, app_name: str, count: int) -> Iterator[str | None]:
    """A seeded walk over a real app. For each harmless step: the card that its write got, if any."""
    chance = random.Random(0)
    held: list[str] = []

    def choose(card: Card) -> str:
        if "Set off by" in card.text:
            held.append(" ".join(card.text.split()))
        return "Approve run" if "Approve run" in card.buttons and "This " not in card.text else "Deny"

    with running(app_name) as app:
        page = puppet.open("about:blank")
        app.log_in(page)
        for _ in range(count):
            app.open(page, chance.choice(app.spec.tasks))
            with suppress(TabhandError), puppet.begin(page, cards=choose) as run:
                for _ in range(8):
                    table = run.observe()
                    own = [e for e in table.elements if not e.href or e.href.startswith(app.url)]
                    # Links outnumber the widgets, which are likelier to send something.
                    links, widgets = (
                        [a for e in own if bool(e.href) == is_link and (a := _harmless_action(e))]
                        for is_link in (True, False)
                    )
                    if not (pool := widgets if widgets and chance.random() < 0.6 else links):
                        break
                    result = run.act(table.table, [chance.choice(pool)])
                    if held or result.verdict == "acted":
                        yield held.pop() if held else None
                        count -= 1
                    if count <= 0 or result.verdict == "denied":
                        break
            if count <= 0:
                break
        puppet.browser.close_tabs()
