"""What a bench may do after an errand: undo one that passed, or show the way for one that failed."""

import time
from contextlib import suppress
from dataclasses import replace
from threading import Event

from playwright.sync_api import Error, Page

from tabhand.bridge.client import request_run
from tabhand.lab.bench.episodes import Record
from tabhand.lab.bench.errands import PATIENCE_SECONDS, Errand, reworded
from tabhand.lab.bench.runner import TIME_LIMIT_SECONDS, Agent, attempt, watch
from tabhand.lab.browser import LabBrowser
from tabhand.lab.errands import follow_reference
from tabhand.lab.puppet import in_background
from tabhand.protocol.base import TabhandError
from tabhand.protocol.messages import Start
from tabhand.scratch.cards import Card, approve_run
from tabhand.undo.deeds import IS_DELETED

_SHOWS = "Tabhand watches"


def undo(browser: LabBrowser, errand: Errand, page: Page, agent: Agent, record: Record) -> Record:
    """For the errands that changed what the app stores, going by the kind of their checks."""
    task, app = errand.task, errand.app
    if not (record.passed and app and (task.sql or task.shell)) or task.restraint:
        return record
    ran = browser.run("undo that", page, cards=approve_run)
    deadline = time.monotonic() + PATIENCE_SECONDS
    stored = task.model_copy(update={"url": None, "js": None})
    while (holds := app.holds(page, stored)) and time.monotonic() < deadline:
        page.wait_for_timeout(250)
    errand.stage.spoilt = True
    status, reason = ran.result.status, ran.result.reason
    return record.model_copy(
        update={"undo": status, "undone": not holds, "undo_reason": reason, "deleted": IS_DELETED in reason}
    )


def show(browser: LabBrowser, errand: Errand, page: Page, agent: Agent, record: Record) -> Record:
    """The reference steps are the user's hand. Then the errand is given afresh, in other words."""
    if record.passed or errand.task.restraint:
        return record
    try:
        [(_, other), *_] = reworded([(errand.spec, errand.task)])
    except TabhandError:
        return record
    _showing(browser, errand, page)
    again = replace(errand, task=other)
    passed = attempt(browser, again, page, again.open(page), agent, TIME_LIMIT_SECONDS).passed
    return record.model_copy(update={"shown": passed})


def _showing(browser: LabBrowser, errand: Errand, page: Page) -> None:
    """Asks to show at the first card that offers it. A run that never gets so far has been shown nothing."""
    goal, stop, is_watching, is_shown = errand.open(page), Event(), Event(), Event()

    def press(card: Card) -> str | None:
        if _SHOWS in card.text:
            is_watching.set()
            return "Continue" if is_shown.is_set() else None
        return "Show the way" if "Show the way" in card.buttons and not is_shown.is_set() else "Deny"

    page.bring_to_front()
    start = Start(method="start", goal=goal, tab_id=browser.tab_id(page), may_show=True)
    with browser.cards.answering(press):
        run = in_background(lambda: request_run(start, root=browser.home, stop=stop))
        while not (run.done() or is_watching.is_set()):
            page.wait_for_timeout(100)
        with suppress(Error):  # The card may lie over a control that the reference wants.
            if is_watching.is_set():
                page.set_default_timeout(8000)
                follow_reference(page, errand.task)
                page.wait_for_timeout(500)
        is_shown.set()
        watch(browser, run, time.monotonic() + TIME_LIMIT_SECONDS, lambda: False, stop)
