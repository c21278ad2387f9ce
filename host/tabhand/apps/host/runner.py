"""A run from Begin to Finish. The extension allows one in each tab."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING
from weakref import WeakSet

from tabhand import settings
from tabhand.agent.interfaces import Policy
from tabhand.apps.host.entry import Entry, KeptBrowser
from tabhand.bridge.peer import Peer
from tabhand.decision.deciders import Deciders
from tabhand.interpreter.job import Job, Work
from tabhand.protocol.base import TabhandError, check_goal
from tabhand.protocol.messages import Progress, Start
from tabhand.protocol.runs import RunResult, Step
from tabhand.protocol.settings import Settings
from tabhand.sitemap import storage
from tabhand.sitemap.atlas import Atlas

if TYPE_CHECKING:
    from tabhand.decision.builtin.grounding import Candidate

_FAREWELL_SECONDS = 1  # Chrome kills a host that lingers for two.
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Audience:
    """The extension follows every run, and a client the one that it started."""

    browser: KeptBrowser
    client: Peer | None

    def step(self, step: Step) -> None:
        self.browser.step(step)
        if self.client:
            self.client.notify(Progress(method="progress", run=self.browser.run, step=step))

    def notice(self, text: str) -> None:
        self.browser.notice(text)
        if self.client:
            self.client.notify(Progress(method="progress", run=self.browser.run, notice=text))


class Runner:
    def __init__(self, extension: Peer, deciders: Deciders) -> None:
        self._extension = extension
        self._deciders = deciders
        self._loading = threading.Lock()
        self._runs: dict[str, _Audience] = {}
        self._clients: WeakSet[Peer] = WeakSet()
        self.after_run: list[Callable[[Job, RunResult], None]] = []

    def warm(self) -> None:
        with self._loading:
            import tabhand.interpreter.goals  # noqa: F401

            self._deciders.warm()

    def run(self, start: Start, client: Peer | None, work: Work | None = None) -> RunResult:
        """Raises TabhandError if the run could not begin."""
        check_goal(start.goal)
        if client:
            self._clients.add(client)
        browser = KeptBrowser(self._extension)
        audience = self._runs[browser.run] = _Audience(browser, client)
        try:
            return self._from_begin_to_finish(start, audience, work)
        finally:
            del self._runs[browser.run]

    def stop(self, *, run: str | None = None, client: Peer | None = None) -> None:
        for name, audience in list(self._runs.items()):
            if name == run or (client and audience.client is client):
                audience.browser.stop.set()

    def shut_down(self) -> None:
        """Give runs a moment to tell their clients that the browser has gone."""
        deadline = time.monotonic() + _FAREWELL_SECONDS
        for client in list(self._clients):
            client.closed.wait(max(0, deadline - time.monotonic()))

    def _from_begin_to_finish(self, start: Start, audience: _Audience, work: Work | None) -> RunResult:
        started = time.perf_counter()
        browser = audience.browser
        if audience.client and audience.client.closed.is_set():
            browser.stop.set()
        chosen = settings.load().model_copy(
            update=start.model_dump(include={"decider", "model"}, exclude_none=True)
        )
        tab = browser.begin(start.goal, start.tab_id, start.tab_text)
        atlas = Atlas() if tab.incognito else Atlas(storage.load)
        job = Job(
            start.goal,
            tab,
            browser,
            audience,
            chosen,
            audience.client,
            lambda goal, plans: self._policy(goal, chosen, plans, atlas),
            atlas,
            may_show=start.may_show,
        )
        entry = browser.entry = Entry(job)
        result = self._outcome(job, work).model_copy(update={"reading": job.notes.reading})
        browser.entry = None  # The cycle would keep the run's pages in memory.
        for keep in (entry.end, *self.after_run):
            try:
                keep(job, result)
            except Exception as error:  # A full disk must not change how the run ended.
                _log.error("a run was not kept: %s", type(error).__name__)
        browser.finish(result, job.notes.can_undo, job.notes.table)
        _log.info(
            "run %s: %d steps in %.0f ms, of which %.0f ms deciding",
            result.status,
            len(result.steps),
            (time.perf_counter() - started) * 1000,
            sum(step.ms.decide for step in result.steps),
        )
        return result

    def _policy(self, goal: str, chosen: Settings, plans: Sequence["Candidate"], atlas: Atlas) -> Policy:
        with self._loading:  # Wait for a warm-up, rather than load a second copy beside it.
            return self._deciders.policy(goal, chosen, plans, atlas)

    def _outcome(self, job: Job, work: Work | None) -> RunResult:
        try:
            from tabhand.interpreter.goals import carry_out

            return (work or carry_out)(job)
        except TabhandError as error:
            if job.browser.stop.is_set() or error.code == "stopped":
                return RunResult(status="stopped", reason="You stopped the run.")
            return RunResult(
                status="blocked" if error.code == "site_blocked" else "error", reason=error.message
            )
        except Exception as error:
            # The message may quote the page, so only its kind is logged.
            _log.error("run failed: %s", type(error).__name__)
            reason = f"Tabhand hit a fault ({type(error).__name__}); if it stays, run `tabhand install`."
            return RunResult(status="error", reason=reason)
