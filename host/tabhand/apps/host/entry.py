"""A run's entry in the history. It is written before each step, so a run that is cut off leaves it behind."""

import logging
import time
from collections.abc import Sequence
from contextlib import suppress

from tabhand.agent.narration import label_of, quoted
from tabhand.apps.host.secrecy import Screen
from tabhand.bridge.browser import ExtensionBrowser
from tabhand.bridge.peer import Peer
from tabhand.interpreter.job import Job
from tabhand.memory import recent
from tabhand.memory.history import MAX_STEPS, Store
from tabhand.memory.recent import same_site
from tabhand.protocol.actions import Action, ActResult
from tabhand.protocol.base import TabhandError
from tabhand.protocol.history import PastRun, PastStep
from tabhand.protocol.operations import OPERATIONS
from tabhand.protocol.runs import RunResult, Step
from tabhand.protocol.table import Page

_MAX_TEXT = 600
_OWN_WORDS = ("id", "status", "operation", "decided_by", "routine", "agent")
_NO_ENDING = "This run has no ending: it was cut off, or is still under way."
_BROWSER_GONE = "The browser went away before it had checked this run for secrets, so no words were kept."
_log = logging.getLogger(__name__)


def _enters_text(action: Action) -> bool:
    return bool(action.value) and OPERATIONS[action.operation].risk == "fills"


class Entry:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._id = job.notes.id
        self._steps: list[Step] = []
        self._omitted = 0
        self._entered: dict[str, str] = {}
        """Each value that was proposed for a field, and that field's label."""
        self._first_page: Page | None = None
        self._written: PastRun | None = None

    def after_observe(self, page: Page) -> None:
        self._first_page = self._first_page or page
        self._job.atlas.saw(page)

    def before_act(self, actions: Sequence[Action]) -> None:
        page = self._job.browser.page
        label = ""
        for action in actions:
            label = label_of(page.element(action.index) if page else None)
            if _enters_text(action) and len(self._entered) < MAX_STEPS:
                self._entered[action.value or ""] = label or "a field"
        step = f"Its next step{f', on {quoted(label)},' if label else ''} may have been taken"
        self._so_far(f"{_NO_ENDING} {step}: check the page before you run it again.")

    def after_step(self, step: Step) -> None:
        if len(self._steps) < MAX_STEPS:
            self._steps.append(step)
            self._so_far(_NO_ENDING)
        else:
            self._omitted += 1

    def end(self, job: Job, result: RunResult) -> None:
        notes, page = job.notes, job.browser.page
        if notes.unrecorded:
            return Store().clear(self._id) if self._written else None
        try:
            run = self._screened(result, ended=True)
        except TabhandError:
            return self._write(self._written or self._without_words(result))
        taken = job.taken[notes.approach :][:MAX_STEPS]
        picks = [recent.Pick.of(step.page, step.action) for step in taken]
        picks += [recent.Pick.of(page, action, done=False) for action in job.browser.denied if page]
        navigations = sum(step.effect.navigated for step in taken)
        ended_at = page.url if page else ""
        recent.keep(recent.LastRun(run, list(filter(None, picks)), notes.rejected, navigations, ended_at))
        return self._write(run)

    def _so_far(self, reason: str) -> None:
        if self._job.tab.incognito or not Store().is_on:
            return
        try:
            with suppress(TabhandError):  # What was written before stands.
                run = self._screened(RunResult(status="error", reason=reason, steps=self._steps), ended=False)
                self._write(run.model_copy(update={"omitted": self._omitted}))
        except OSError as error:  # A full disk must not stop the run.
            _log.error("a step was not kept: errno %s", error.errno)

    def _write(self, run: PastRun) -> None:
        if not self._job.tab.incognito:
            (Store().update if self._written else Store().add)(run)
            self._written = run

    def _screened(self, result: RunResult, ended: bool) -> PastRun:
        job, notes, first = self._job, self._job.notes, self._first_page
        taken = job.taken[notes.approach :][:MAX_STEPS]
        # Unlike the tab's, a page's address and title are free of what its secret fields hold.
        began = first if first and same_site(first.url, job.tab.url) else job.tab
        began = taken[0].page if notes.approach and taken else began
        run = PastRun(
            id=self._id,
            at=time.time(),
            goal=job.goal,
            meant=notes.meant,
            routine=notes.routine,
            values=dict(notes.values),
            agent=notes.agent,
            tab_id=job.tab.id,
            url=began.url,
            title=began.title,
            status=result.status,
            reason=result.reason,
            steps=[PastStep(**dict(step)) for step in result.steps[:MAX_STEPS]],
            omitted=len(result.steps[MAX_STEPS:]),
            fills={
                step.action.value or "": label_of(step.element) for step in taken if _enters_text(step.action)
            },
        )
        values = [*notes.values.items(), *((label, value) for value, label in self._entered.items())]
        run = Screen(job.browser.peer, job.browser.run, ended).model(run, _OWN_WORDS, values)
        # Cut only now, so that no half of a secret is left.
        short = {name: getattr(run, name)[:_MAX_TEXT] for name in ("url", "title", "reason")}
        fills = {value[:_MAX_TEXT]: label for value, label in run.fills.items()}
        return run.model_copy(update=short | {"fills": fills})

    def _without_words(self, result: RunResult) -> PastRun:
        tab = self._job.tab
        return PastRun(
            id=self._id,
            at=time.time(),
            goal="",
            withheld=True,
            tab_id=tab.id,
            url="/".join(tab.url.split("/")[:3]),
            status=result.status,
            reason=_BROWSER_GONE,
            omitted=len(result.steps),
        )


class KeptBrowser(ExtensionBrowser):
    """Tells the run's entry of all that passes, whichever kind of work is under way."""

    def __init__(self, peer: Peer) -> None:
        super().__init__(peer)
        self.entry: Entry | None = None
        self._replaced: list[bool] = []
        """For each value that the run has replaced, whether it could be put back."""

    def observe(self, words: Sequence[str] = ()) -> Page:
        page = super().observe(words)
        if self.entry:
            self.entry.after_observe(page)
        return page

    def act(self, table: str, actions: Sequence[Action]) -> ActResult:
        if self.entry:
            self.entry.before_act(actions)
        return super().act(table, actions)

    def is_lasting(self, actions: Sequence[Action]) -> bool:
        from tabhand.undo.deeds import is_lasting, is_whole

        steps = [(a, e) for a in actions if self.page and (e := self.page.element(a.index))]
        fields = [e for a, e in steps if OPERATIONS[a.operation].risk == "fills" or e.checked is not None]
        self._replaced += [is_whole(e.value or "") and not e.multiple for e in fields]
        commands = (e for a, e in steps if a.operation == "click" and e.checked is None)
        return not all(self._replaced) or any(is_lasting(e, bool(self._replaced)) for e in commands)

    def step(self, step: Step) -> None:
        super().step(step)
        if self.entry:
            self.entry.after_step(step)
