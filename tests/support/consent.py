"""Shorthand for tests that play the host and the user around a card."""

import json
import time
from contextlib import suppress

from playwright.sync_api import Error
from tabhand.lab.puppet import in_background
from tabhand.protocol.actions import Action
from tabhand.scratch.cdp import wait_for

SHOP = "consent/shop.html"
PATIENCE = 20


def index_of(table, name):
    return next(element.index for element in table.elements if element.name == name)


def propose(run, name, operation="click", **details):
    """Ask for one step on a fresh table. The result comes once its card is answered."""
    table = run.observe()
    action = Action(operation=operation, index=index_of(table, name) if name else None, **details)
    return in_background(run.act, table.table, [action])


def step(run, name, operation="click", **details):
    return propose(run, name, operation, **details).result(PATIENCE)


def until(page, condition):
    """Waits through Playwright, which handles its events only during a call."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        page.wait_for_timeout(40)
    return value


def is_placed(frame):
    with suppress(Error):  # Playwright may still list the frame of an earlier card.
        return frame.evaluate("!!document.querySelector('.placed main')")
    return False


def card_frame(page):
    """The card in the page, once it is drawn."""
    return until(page, lambda: next((f for f in page.frames if "/card.html" in f.url and is_placed(f)), None))


def button(frame, name):
    return frame.get_by_role("button", name=name, exact=True)


def armed_centre(page):
    """Where Approve is on the screen, once it can be pressed."""
    approve = button(card_frame(page), "Approve")
    until(page, approve.is_enabled)
    box = approve.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def edit_line(browser, name, text):
    """Gives a line of the waiting commit another value."""
    card, scratch = browser.cards.wait().target, browser.scratch
    scratch.cdp.evaluate(card, f"document.querySelector('[aria-label=\"Edit {name}\"]').click()")
    scratch.wait_until(card, "!!document.querySelector('textarea')")
    typed = f"Object.assign(document.querySelector('textarea'), {{value: {json.dumps(text)}}})"
    scratch.cdp.evaluate(card, f"{typed}.dispatchEvent(new Event('input'))")


def window_card(puppet, page):
    return until(page, lambda: (card := puppet.cards.current()) and card.in_window and card)


def store(puppet, **preferences):
    puppet.browser.scratch.in_worker(f"chrome.storage.local.set({json.dumps(preferences)})")


def badge(puppet):
    return puppet.browser.scratch.in_worker("chrome.action.getBadgeText({})")


def screen(puppet, name):
    """One of the extension's pages, in a tab. The popup then serves the web page last looked at."""
    page = puppet.open(f"{puppet.browser.origin}/{name}.html")
    page.get_by_role("heading", level=1).wait_for()
    return page


def last_run(puppet):
    """What the popup would say of the latest run, once that has ended."""
    ending = """new Promise((resolve) => chrome.runtime.connect({name: "panel"}).onMessage.addListener(
        ({state}) => resolve(state.runs.at(-1)?.result)))"""
    page = screen(puppet, "options")
    return wait_for(lambda: page.evaluate(ending), "the run's end", PATIENCE)
