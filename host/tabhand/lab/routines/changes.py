"""Each task is recorded by hand once, and replayed on changed pages. The page says what was used."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import Page

from tabhand.lab.browser import LabBrowser
from tabhand.lab.routines.fixtures import Task, changed, html
from tabhand.lab.routines.recording import recording
from tabhand.protocol.routines import RunRoutine
from tabhand.routines.client import run_routine
from tabhand.scratch.cards import approve


@dataclass(frozen=True)
class Replayed:
    task: str
    change: str
    seed: int
    succeeded: bool
    """Every step reached its control. With one removed, the run stopped and did not claim to be done."""
    strayed: bool
    """It used a control that is no step's, or gave one another step's value."""
    reason: str


@contextmanager
def _serving(shown: list[str]) -> Iterator[str]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(shown[0].encode())

        do_POST = do_GET

        def log_message(self, format: str, *args: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def _do_by_hand(page: Page, task: Task) -> None:
    for key, control in task.steps.items():
        element = page.locator(f'[data-key="{key}"]')
        if control.value == "x":
            element.click()
        else:
            element.focus()
            page.keyboard.type(control.value[0]) if control.kind == "select" else element.fill(control.value)
    page.get_by_text("That worked.").wait_for()


def replay_changed(browser: LabBrowser, task: Task, cases: Iterable[tuple[str, int]]) -> Iterator[Replayed]:
    """Cards are approved and questions denied, so a replay that has to ask has not succeeded."""
    shown = [html(task)]
    wanted = {key: control.value for key, control in task.steps.items()}
    with _serving(shown) as url:
        # As the popup's box does. It spares the cards of harmless steps, which take most of the time.
        browser.scratch.in_worker(f"chrome.storage.local.set({{sites: {{{url!r}: 'allow'}}}})")
        page = browser.open(url)
        with recording(browser, page, task.title):
            _do_by_hand(page, task)
        call = RunRoutine(method="run_routine", name=task.title, tab_id=browser.tab_id(page))
        for change, seed in cases:
            shown[0] = html(changed(task, change, seed))
            page.goto(url)
            with browser.cards.answering(approve):
                result = run_routine(call, root=browser.home)
            used = page.evaluate("used")
            finished = result.status in ("done", "unverified")
            succeeded = not finished if change == "removed" else finished and used == wanted
            yield Replayed(
                task.title, change, seed, succeeded, not used.items() <= wanted.items(), result.reason
            )
        page.close()
        browser.scratch.in_worker("chrome.storage.local.remove('sites')")
