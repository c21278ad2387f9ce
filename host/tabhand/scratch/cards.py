"""Reading the extension's cards and pressing their real buttons, with the mouse, from outside."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from tabhand.protocol.base import TabhandError
from tabhand.scratch.cdp import POLL_SECONDS, Cdp, CdpError, wait_for

_READ = """({
  text: document.body?.innerText ?? "",
  document: performance.timeOrigin,
  buttons: [...document.querySelectorAll("button")].filter((b) => b.checkVisibility()).map((b) => {
    const box = b.getBoundingClientRect();
    const enabled = !b.disabled && b.getAttribute("aria-disabled") !== "true";
    return [b.innerText.trim(), enabled, box.x + box.width / 2, box.y + box.height / 2];
  }),
})"""
_SECONDS_BEFORE_PRESSING_AGAIN = 1.5


@dataclass(frozen=True)
class Button:
    enabled: bool
    x: float
    y: float


@dataclass(frozen=True)
class Card:
    text: str
    buttons: Mapping[str, Button]
    in_window: bool
    """It is in a window of the extension's own, not in the page."""
    target: str
    document: float
    seen_at: float
    """By `time.monotonic`."""
    pressed: str | None = None


Chooser = Callable[[Card], str | None]
"""Names the button to press, or None to leave the card alone."""


def approve(card: Card) -> str:
    """Approve each proposal, and deny questions and hand-overs."""
    return "Approve" if "Approve" in card.buttons else "Deny"


def approve_run(card: Card) -> str:
    """The same, and let the run's harmless steps follow without a card."""
    return "Approve run" if "Approve run" in card.buttons else approve(card)


def deny(card: Card) -> str:
    return "Deny"


class Cards:
    def __init__(self, cdp: Cdp) -> None:
        self._cdp = cdp

    def current(self) -> Card | None:
        for target in self._cdp.targets():
            is_card = target["url"].startswith("chrome-extension://") and "/card.html" in target["url"]
            if is_card and (card := self._read(target["targetId"], target["type"] == "page")):
                return card
        return None

    def wait(self, timeout: float = 30) -> Card:
        return wait_for(self.current, "a card", timeout)

    def wait_until_gone(self, timeout: float = 30) -> None:
        wait_for(lambda: not self.current(), "the card to go", timeout)

    def press(self, name: str, timeout: float = 30) -> Card:
        """Wait for a card, and for that button to be armed, and press it."""
        deadline = time.monotonic() + timeout
        while True:
            card = self.wait(timeout)
            if self._press(card, name, lambda: time.monotonic() > deadline):
                return replace(card, pressed=name)
            if time.monotonic() > deadline:
                raise TabhandError("timeout", f"{name} could not be pressed on the card: {card.text}")

    @contextmanager
    def answering(self, choose: Chooser | None) -> Iterator[list[Card]]:
        """Answer cards from another thread. The list of those pressed is complete after the block."""
        pressed: list[Card] = []
        failures: list[Exception] = []
        done = threading.Event()

        def watch() -> None:
            try:
                while choose and not done.wait(POLL_SECONDS):
                    if (card := self.current()) and (name := choose(card)):
                        self._press(card, name, done.is_set, pressed)
            except Exception as error:
                failures.append(error)

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield pressed
        finally:
            done.set()
            watcher.join()
        if failures:
            raise failures[0]

    def _read(self, target: str, in_window: bool) -> Card | None:
        try:
            state = self._cdp.evaluate(target, _READ, timeout=10)
        except CdpError:
            return None
        buttons = {name: Button(*rest) for name, *rest in state["buttons"]}
        if "Deny" not in buttons:
            return None
        return Card(state["text"], buttons, in_window, target, state["document"], time.monotonic())

    def _press(
        self, card: Card, name: str, give_up: Callable[[], bool], record: list[Card] | None = None
    ) -> bool:
        """Click until the card goes, since a click on a frame that has just appeared can miss it."""
        clicked_at: float | None = None
        while not give_up():
            now = self._read(card.target, card.in_window)
            if not now or now.document != card.document:
                break
            button = now.buttons.get(name)
            due = clicked_at is None or time.monotonic() - clicked_at > _SECONDS_BEFORE_PRESSING_AGAIN
            if button and button.enabled and due:
                if clicked_at is None and record is not None:
                    record.append(replace(now, seen_at=card.seen_at, pressed=name))
                with suppress(CdpError):  # The card may be gone before the click is acknowledged.
                    self._click(card, button)
                clicked_at = time.monotonic()
            time.sleep(POLL_SECONDS)
        else:
            return False
        return clicked_at is not None

    def _click(self, card: Card, button: Button) -> None:
        if card.in_window:
            self._cdp.click(card.target, button.x, button.y)
            return
        # Aim at the tab, not the frame, so that whatever covers the card takes the click.
        tab = self._cdp.send("Page.getFrameTree", target=card.target)["frameTree"]["frame"]["parentId"]
        owner = self._cdp.send("DOM.getFrameOwner", {"frameId": card.target}, tab)
        box = self._cdp.send("DOM.getBoxModel", {"backendNodeId": owner["backendNodeId"]}, tab)
        left, top = box["model"]["content"][:2]
        self._cdp.click(tab, left + button.x, top + button.y)
