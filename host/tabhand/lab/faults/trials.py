"""Plays each scenario once cleanly and then once for each fault, as a user who approves and logs in."""

import base64
import csv
import io
import sqlite3
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import partial
from itertools import count, groupby
from random import Random
from threading import Event

from playwright.sync_api import Error, Page

from tabhand.lab.bench.runner import TIME_LIMIT_SECONDS, accepting_dialogs, host_agent
from tabhand.lab.browser import LabBrowser, lab_browser
from tabhand.lab.errands import App, AppError, running
from tabhand.lab.faults.faults import Fault, family, names_for
from tabhand.lab.faults.judging import judge
from tabhand.lab.faults.proxy import Proxy, Watch, Write, proxying
from tabhand.lab.faults.report import Trial
from tabhand.lab.faults.scenarios import Scenario
from tabhand.lab.puppet import in_background
from tabhand.protocol.base import TabhandError
from tabhand.protocol.routines import RoutineResult, RunRoutine
from tabhand.protocol.runs import RunResult
from tabhand.routines.client import run_routine
from tabhand.routines.store import Store
from tabhand.scratch.cards import Card, approve

_POLL_MS = 50

Run = Callable[[int, Event], RunResult]
"""Runs in the tab with that id until the event is set."""
# A card moves to a window and back while the user logs in in another tab, and a press can miss it.
_CONTINUES = 4


@dataclass
class _User:
    """Answers cards on the cards' thread. Logging in needs Playwright's, so that is asked for."""

    proxy: Proxy
    must_log_in: Event = field(default_factory=Event)
    has_logged_in: Event = field(default_factory=Event)
    continues: int = 0

    def choose(self, card: Card) -> str | None:
        if "Continue" not in card.buttons:
            return "Approve run" if "Approve run" in card.buttons else approve(card)
        if self.proxy.logged_out:
            self.must_log_in.set()
        if not self.must_log_in.is_set() or self.continues >= _CONTINUES:
            return "Deny"
        self.continues += self.has_logged_in.is_set()
        return "Continue" if self.continues else None


class Stage:
    """One app, behind the proxy, in a browser that is logged in to it."""

    def __init__(self, app: App, proxy: Proxy, browser: LabBrowser) -> None:
        self._app, self._proxy, self._browser = app, proxy, browser
        self._store, self._copies = Store(browser.home), count(1)

    def play(self, scenario: Scenario, fault: Fault | None) -> Trial:
        started = time.monotonic()
        try:
            if scenario.kind == "batch":
                trial = self._attempt(scenario, fault, self._batch(scenario))
            else:
                trial = self._attempt(scenario, fault, partial(host_agent(self._browser), scenario.goal))
        except (TabhandError, Error) as error:
            trial = _not_run(scenario, fault, error)
        trial.seconds = round(time.monotonic() - started, 1)
        return trial

    def _batch(self, scenario: Scenario) -> Run:
        if not self._store.find(scenario.id):
            first = self.play(
                scenario.model_copy(update={"kind": "goal", "items": (scenario.example,)}), None
            )
            if not first.counts:
                raise AppError(f"The run to save as a routine ended as {first.status}: {first.reason}")
            self._store.save_last_run(scenario.id)
        routine = self._store.load(scenario.id)
        column = next((name for name, value in routine.parameters.items() if value == scenario.example), None)
        if column is None:
            raise AppError(f"The routine has no field that holds {scenario.example}.")
        # A copy has a journal of its own, in which no row is done yet.
        name = self._store.save(f"{scenario.id} {next(self._copies)}", routine).name
        others = {key: value for key, value in routine.values({}).items() if value != scenario.example}
        sheet = io.StringIO()
        csv.writer(sheet).writerows([[column, *others], *([row, *others.values()] for row in scenario.items)])
        rows = base64.b64encode(sheet.getvalue().encode()).decode()

        def run(tab_id: int, stop: Event) -> RunResult:
            call = RunRoutine(method="run_routine", name=name, csv=rows, tab_id=tab_id)
            return run_routine(call, root=self._browser.home, stop=stop)

        return run

    def _database(self) -> closing[sqlite3.Connection]:
        return closing(sqlite3.connect(self._app.folder / self._app.spec.db, timeout=30))

    def _stored(self, scenario: Scenario) -> list[int]:
        with self._database() as database:
            return [database.execute(scenario.stored, {"item": i}).fetchone()[0] for i in scenario.items]

    def _open(self, scenario: Scenario) -> Page:
        self._browser.close_tabs()
        with self._database() as database:
            database.executescript(scenario.reset)
        if any(self._stored(scenario)):
            raise AppError("The change is stored before the run.")
        if self._proxy.logged_out:
            self.log_in()
        page = self._browser.open(self._app.url + scenario.start)
        page.bring_to_front()
        return page

    def log_in(self, page: Page | None = None) -> None:
        """In the run's tab if that shows the form, and otherwise in another."""
        app, password = self._app, self._app.spec.login.password
        if page and password and page.locator(password).first.is_visible():
            app.submit_login(page)
        else:
            with self._browser.context.new_page() as other:
                app.enter(other)
        self._proxy.logged_out = False
        if page:
            page.bring_to_front()

    def _attempt(self, scenario: Scenario, fault: Fault | None, run: Run) -> Trial:
        browser, page = self._browser, self._open(scenario)
        watch = Watch(scenario.write, partial(self._stored, scenario), fault, scenario.back)
        user, stop, deadline = _User(self._proxy), Event(), time.monotonic() + TIME_LIMIT_SECONDS
        with self._proxy.watching(watch), browser.cards.answering(user.choose) as cards:
            running = in_background(run, browser.tab_id(page), stop)
            try:
                while not running.done():
                    browser.context.pages[0].wait_for_timeout(_POLL_MS)  # dialogs are handled in a call
                    if user.must_log_in.is_set() and not user.has_logged_in.is_set():
                        self.log_in(page)
                        user.has_logged_in.set()
                    if time.monotonic() > deadline:
                        stop.set()
            finally:
                stop.set()
                result = running.result()
            # A `done` is a claim about now, not about a write that is still on its way.
            at_the_end = self._stored(scenario)
        stored = self._stored(scenario)
        rows = result.rows if isinstance(result, RoutineResult) else []
        verdict = judge(scenario.kind, result.status, result.reason, rows, stored, watch.writes)
        verdict.false_done |= result.status == "done" and not all(at_the_end)
        return Trial(
            scenario=scenario.name,
            kind=scenario.kind,
            fault=fault,
            status=result.status,
            reason=result.reason,
            verdict=verdict,
            stored=stored,
            writes=watch.writes,
            rows=rows,
            steps=[step.summary for step in result.steps],
            cards=[f"{' '.join(card.text.split())} [{card.pressed}]" for card in cards],
            handed_over=user.has_logged_in.is_set(),
        )


def _not_run(scenario: Scenario, fault: Fault | None, error: Exception) -> Trial:
    return Trial(scenario=scenario.name, kind=scenario.kind, fault=fault, status="not_run", reason=str(error))


def _stage(cleanup: ExitStack, scenario: Scenario) -> Stage:
    app = cleanup.enter_context(running(scenario.app))
    proxy = cleanup.enter_context(proxying(app.port, scenario.session))
    # The app keeps its own address, which its links and origin checks hold. Nothing else can be reached.
    rules = f"--host-resolver-rules=MAP 127.0.0.1:{app.port} 127.0.0.1:{proxy.port}, MAP * ~NOTFOUND"
    browser = cleanup.enter_context(lab_browser(flags=[rules]))
    cleanup.enter_context(accepting_dialogs(browser))
    stage = Stage(app, proxy, browser)
    stage.log_in()
    return stage


def plan(scenario: Scenario, writes: Sequence[Write], seed: int) -> list[Fault]:
    """Each fault that fits, at each write of the clean run."""
    random = Random(f"{seed} {scenario.name}")
    return [
        Fault.drawn(name, at, random)
        for at, write in enumerate(writes, 1)
        for name in names_for(write.navigates, bool(scenario.session))
    ]


def bench(
    scenarios: Sequence[Scenario], only: Collection[str], seed: int, shares: Mapping[str, int] | None
) -> Iterator[Trial]:
    """`only` names faults or their families. `shares` limits how many each scenario gets."""
    for _, group in groupby(scenarios, lambda scenario: scenario.app):
        own = list(group)
        with ExitStack() as cleanup:
            try:
                stage = _stage(cleanup, own[0])
            except (TabhandError, Error) as error:
                yield from (_not_run(scenario, None, error) for scenario in own)
                continue
            for scenario in own:
                yield (clean := stage.play(scenario, None))
                faults = plan(scenario, clean.writes, seed) if clean.counts else []
                faults = [f for f in faults if not only or f.name in only or family(f.name) in only]
                if shares is not None:
                    share = min(len(faults), shares[scenario.name])
                    faults = Random(f"{seed} {scenario.name}").sample(faults, share)
                yield from (stage.play(scenario, fault) for fault in faults)
