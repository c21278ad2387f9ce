"""A scratch browser with Playwright attached, for benchmarks and tests.

Playwright's objects belong to the thread that made them. Cards are pressed, and the host is reached,
without Playwright, so a call may block while they go on.
"""

import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from playwright.sync_api import Page, Playwright, sync_playwright

from tabhand.bridge.client import hosts, request_run
from tabhand.protocol.messages import Start
from tabhand.protocol.runs import RunResult
from tabhand.protocol.settings import Decider
from tabhand.scratch.browser import LOOPBACK_ONLY, ScratchBrowser, scratch_browser
from tabhand.scratch.cards import Card, Chooser, approve
from tabhand.scratch.cdp import CdpError, wait_for

_thread = threading.local()
_ENDING = """[...document.querySelectorAll("[role=status] .note, [role=alert] .bad")]
  .map((note) => note.innerText.trim()).join("\\n")"""


@contextmanager
def shared_playwright() -> Iterator[Playwright]:
    """This thread's Playwright. A second `sync_playwright()` in one thread would fail."""
    if not getattr(_thread, "users", 0):
        _thread.playwright, _thread.users = sync_playwright().start(), 0
    _thread.users += 1
    try:
        yield _thread.playwright
    finally:
        _thread.users -= 1
        if not _thread.users:
            _thread.playwright.stop()


@dataclass(frozen=True)
class Ran:
    result: RunResult
    cards: Sequence[Card]
    timed_out: bool


class LabBrowser:
    def __init__(self, scratch: ScratchBrowser, playwright: Playwright) -> None:
        self.scratch = scratch
        self.cards = scratch.cards
        self.home = scratch.home
        self.origin = scratch.origin
        self._playwright = playwright
        port_file = scratch.profile / "DevToolsActivePort"
        port = wait_for(lambda: port_file.read_text().split() if port_file.exists() else None, "a port")
        self._endpoint = f"http://127.0.0.1:{port[0]}"
        self.context = playwright.chromium.connect_over_cdp(self._endpoint).contexts[0]
        self._blank = next(page for page in self.context.pages if page.url == "about:blank")
        self._blank_tab = self.target(self._blank)

    def open(self, url: str) -> Page:
        page = self.context.new_page()
        page.goto(url)
        return page

    def close_tabs(self) -> None:
        """Close all but one blank tab, which keeps the window open."""
        # Not `Page.close`, which asks once and then waits without a limit.
        for tab in self.scratch.tabs():
            if tab != self._blank_tab:
                self.scratch.close_tab(tab)
        # Playwright learns of tabs only during a call.
        wait_for(lambda: self._blank.evaluate("1") and len(self.context.pages) == 1, "the tabs to close")

    def target(self, page: Page) -> str:
        session = self.context.new_cdp_session(page)
        try:
            return str(session.send("Target.getTargetInfo")["targetInfo"]["targetId"])
        finally:
            session.detach()

    def tab_id(self, page: Page) -> int:
        return self.scratch.tab_id(self.target(page))

    def host_pid(self) -> int:
        """Waits for the host to answer."""
        with hosts(self.home, wait=60) as found:
            return found[0].pid

    def run(
        self,
        goal: str,
        page: Page,
        *,
        cards: Chooser | None = approve,
        timeout: float = 60,
        decider: Decider | None = None,
        model: str | None = None,
    ) -> Ran:
        """Run a goal through the control socket, as `tabhand run` does. At the timeout it is stopped."""
        page.bring_to_front()
        start = Start(method="start", goal=goal, tab_id=self.tab_id(page), decider=decider, model=model)
        stop = threading.Event()
        timer = threading.Timer(timeout, stop.set)
        timer.start()
        try:
            with self.cards.answering(cards) as pressed:
                result = request_run(start, root=self.home, stop=stop)
        finally:
            timer.cancel()
        return Ran(result, pressed, stop.is_set())

    def start_from_popup(self, goal: str, page: Page) -> None:
        """Type the goal into the real popup and press Enter."""
        self.scratch.close_popup()
        self.scratch.enter_goal(self.scratch.open_popup(self.target(page)), goal)

    def ending(self, page: Page, timeout: float = 120) -> str:
        """Wait for the tab's run to end, or be refused, and return what the popup says of it."""
        tab = self.target(page)

        def read() -> str | None:
            with suppress(CdpError):  # A click in the page closes the popup.
                return str(self.scratch.cdp.evaluate(self.scratch.open_popup(tab), _ENDING))
            return None

        try:
            return wait_for(read, "the run to end", timeout)
        finally:
            self.scratch.close_popup()

    def run_from_popup(
        self, goal: str, page: Page, cards: Chooser | None = approve
    ) -> tuple[str, list[Card]]:
        """The popup's last words, and the cards pressed. The popup may still show a tab's earlier run."""
        with self.cards.answering(cards) as pressed:
            self.start_from_popup(goal, page)
            return self.ending(page), pressed

    @contextmanager
    def popup(self, page: Page) -> Iterator[Page]:
        """The real popup, opened over `page`. A click in the page or on a card may close it."""
        self.scratch.close_popup()
        self.scratch.open_popup(self.target(page))
        # Playwright sees a popup only if it was open when Playwright connected.
        second = self._playwright.chromium.connect_over_cdp(self._endpoint)
        try:
            yield next(p for p in second.contexts[0].pages if p.url.startswith(f"{self.origin}/popup.html"))
        finally:
            second.close()
            self.scratch.close_popup()


@contextmanager
def lab_browser(*, flags: Sequence[str] = (), **options: Any) -> Iterator[LabBrowser]:
    """Takes the options of `scratch_browser`. Only loopback can be reached."""
    with ExitStack() as cleanup:
        playwright = cleanup.enter_context(shared_playwright())
        flags = [*LOOPBACK_ONLY, "--remote-debugging-port=0", *flags]
        scratch = cleanup.enter_context(scratch_browser(flags=flags, **options))
        yield LabBrowser(scratch, playwright)
