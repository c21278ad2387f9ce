"""Recording a routine through the real popup."""

from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Page

from tabhand.lab.browser import LabBrowser
from tabhand.scratch.cdp import wait_for

_IS_LISTENING = """chrome.scripting
  .executeScript({target: {tabId: %d, allFrames: true}, func: () => !!globalThis.tabhand})
  .then((frames) => frames.every((frame) => frame.result))"""


def await_recorder(browser: LabBrowser, page: Page) -> None:
    """A script is quicker than a person, and could act on a new page before the recorder is in it."""
    page.wait_for_load_state()
    listening = _IS_LISTENING % browser.tab_id(page)
    wait_for(lambda: browser.scratch.in_worker(listening), "the recorder")


@contextmanager
def recording(browser: LabBrowser, page: Page, name: str) -> Iterator[None]:
    """What the block does to the page is recorded and saved, through the popup."""
    with browser.popup(page) as popup:
        popup.get_by_role("button", name="Record", exact=True).click()
        popup.get_by_role("heading", name="Recording").wait_for()
    yield
    with browser.popup(page) as popup:
        popup.get_by_label("Routine name").fill(name)
        popup.keyboard.press("Enter")
        popup.get_by_text("Saved the routine").wait_for()
