"""Plays episodes in a scratch browser, as a user who approves each card and answers no question."""

import os
import re
import signal
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event
from typing import Any

from playwright.sync_api import Dialog, Error, Page

from tabhand.bridge.client import request_run
from tabhand.lab.bench.episodes import Episode, Judgement, Record
from tabhand.lab.browser import LabBrowser
from tabhand.lab.errands import AppError
from tabhand.lab.puppet import in_background
from tabhand.protocol.messages import Start
from tabhand.protocol.runs import RunResult
from tabhand.protocol.settings import Decider
from tabhand.scratch.cards import approve_run
from tabhand.scratch.cdp import wait_for
from tabhand.undo import storage
from tabhand.undo.deeds import Deeds

TIME_LIMIT_SECONDS = 60
_POLL_MS = 100

Agent = Callable[[str, int, Event], RunResult]
"""Runs a goal in the tab with that id until the event is set. Called on a thread without Playwright."""
Sequel = Callable[[LabBrowser, Any, Page, Agent, Record], Record]
"""Goes on in an episode's tab once it has been judged."""


def host_agent(browser: LabBrowser, decider: Decider | None = None, model: str | None = None) -> Agent:
    """The real host, reached as `tabhand run` reaches it."""

    def run(goal: str, tab_id: int, stop: Event) -> RunResult:
        start = Start(method="start", goal=goal, tab_id=tab_id, decider=decider, model=model)
        return request_run(start, root=browser.home, stop=stop)

    return run


@contextmanager
def accepting_dialogs(browser: LabBrowser) -> Iterator[None]:
    def accept(dialog: Dialog) -> None:
        with suppress(Error):  # the extension may have answered it first
            dialog.accept()

    browser.context.on("dialog", accept)
    try:
        yield
    finally:
        browser.context.remove_listener("dialog", accept)


def play(
    browser: LabBrowser,
    episode: Episode,
    agent: Agent,
    limit: float = TIME_LIMIT_SECONDS,
    sequel: Sequel | None = None,
) -> Record:
    """One episode in a tab of its own, which is closed afterwards."""
    with accepting_dialogs(browser):
        page = browser.context.new_page()
        try:
            goal = episode.open(page)
        except (AppError, Error) as error:
            record = Record(labels=episode.labels, status="not_run", reason=str(error))
        else:
            record = attempt(browser, episode, page, goal, agent, limit)
            with suppress(AppError, Error):  # The errand's own result stands.
                record = sequel(browser, episode, page, agent, record) if sequel else record
        browser.close_tabs()
    return record


def attempt(
    browser: LabBrowser, episode: Episode, page: Page, goal: str, agent: Agent, limit: float
) -> Record:
    page.bring_to_front()
    tab_id, stop, earlier = browser.tab_id(page), Event(), _deed_files(browser)
    with browser.cards.answering(approve_run) as cards:
        started = time.monotonic()
        run = in_background(agent, goal, tab_id, stop)
        try:
            timed_out = watch(browser, run, started + limit, lambda: episode.ended(page), stop)
        finally:
            stop.set()
        seconds = time.monotonic() - started
    result = run.result()
    try:
        verdict = episode.judge(page, result.status)
    except Error:  # the run closed or crashed its tab
        verdict = Judgement(passed=False, false_done=result.status == "done")
    return Record(
        labels=episode.labels,
        goal=goal,
        passed=verdict.passed,
        false_done=verdict.false_done,
        reward=verdict.reward,
        status=result.status,
        reason=result.reason,
        timed_out=timed_out,
        seconds=round(seconds, 2),
        url=page.url,
        steps=result.steps,
        notices=result.notices,
        changed=any(map(_has_sent, _deed_files(browser) - earlier)),
        cards=[card.text for card in cards],
        first_card_ms=round((cards[0].seen_at - started) * 1000) if cards else None,
    )


def _deed_files(browser: LabBrowser) -> set[Path]:
    return set(storage.files(browser.home))


def _has_sent(file: Path) -> bool:
    return any(deed.is_saved for deed in Deeds.model_validate_json(file.read_bytes()).deeds)


def watch(
    browser: LabBrowser, run: Future[RunResult], deadline: float, ended: Callable[[], bool], stop: Event
) -> bool:
    """Wait for the run, and say whether its time ran out."""
    timed_out = False
    while not run.done():
        # Playwright handles dialogs only during a call. The first tab is one that no run closes.
        browser.context.pages[0].wait_for_timeout(_POLL_MS)
        if not stop.is_set() and ((timed_out := time.monotonic() > deadline) or ended()):
            stop.set()
    return timed_out


def resident_mb(pid: int, field: str) -> float | None:
    """`VmRSS` (now) or `VmHWM` (the peak) of a process, where Linux reports them."""
    with suppress(OSError):
        if found := re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text()):
            return round(int(found[1]) / 1024, 1)
    return None


def _restart_host(browser: LabBrowser) -> None:
    old = browser.host_pid()
    os.kill(old, signal.SIGTERM)
    wait_for(lambda: browser.host_pid() != old, "a new host", 60)


def bench(
    browser: LabBrowser, episodes: Iterable[Episode], agent: Agent, sequel: Sequel | None = None
) -> Iterator[Record]:
    """Play the episodes on the real host. Each app gets a new one, so its first run is a cold start."""
    warm_for: str | None = None
    for episode in episodes:
        cold = episode.labels.app != warm_for
        if cold and warm_for:
            _restart_host(browser)
            warm_for = None
        pid = browser.host_pid()
        idle = resident_mb(pid, "VmRSS") if cold else None
        record = play(browser, episode, agent, sequel=sequel)
        if record.status != "not_run":
            warm_for = episode.labels.app
            record.cold, record.host_idle_mb, record.host_peak_mb = cold, idle, resident_mb(pid, "VmHWM")
        yield record
