"""Goals that refer to an earlier run, or to the user's saved details."""

from dataclasses import replace
from datetime import date, datetime

from tabhand.agent.narration import label_of, quoted
from tabhand.apps.host.job import Job
from tabhand.apps.host.notes import notes_of
from tabhand.apps.host.work import details
from tabhand.apps.host.work.stages import Stages
from tabhand.decision.builtin import model
from tabhand.goals.plan import plan_of
from tabhand.memory import recent
from tabhand.memory.followups.changes import UnclearError
from tabhand.memory.followups.recall import Recalled, recall, revised
from tabhand.memory.followups.references import Other, Repeat, names_a_control, reference_in
from tabhand.memory.followups.returning import DECIDED_BY, WayBack, is_at
from tabhand.memory.followups.rivals import describes, disputed, rivals_of
from tabhand.memory.followups.switching import Switch
from tabhand.memory.history import Store
from tabhand.memory.recent import LastRun, same_site
from tabhand.protocol.history import PastRun
from tabhand.protocol.runs import RunResult
from tabhand.protocol.table import Element, Page

_WHOLE_GOAL = 300


def attempt(job: Job) -> RunResult | None:
    notes = notes_of(job)
    is_resolved = bool(notes.meant)
    notes.meant = notes.meant or job.goal
    if not is_resolved and (reference := reference_in(job.goal)):
        page = job.browser.observe()
        if not names_a_control(job.goal, reference, page):
            done = (
                _repeat(job, reference, page)
                if isinstance(reference, Repeat)
                else _other(job, reference, page)
            )
            if done:
                return done
    return details.attempt(job)


def _unresolved(job: Job, reason: str) -> RunResult:
    notes_of(job).unrecorded = True
    return RunResult(status="blocked", reason=reason)


def _runs_here(job: Job) -> list[PastRun]:
    """A program recalls only programs' runs, and an incognito tab none."""
    by_agent = bool(notes_of(job).agent)
    runs = () if job.tab.incognito else Store().runs()
    return [run for run in runs if same_site(run.url, job.tab.url) and bool(run.agent) == by_agent]


def _last_run(job: Job) -> LastRun | None:
    by_agent = bool(notes_of(job).agent)
    last = recent.in_tab(job.tab.id, by_agent)
    if last and (not by_agent or same_site(last.run.url, job.tab.url)):
        return last
    # A long idle ends the host, and what it held with it.
    return next((LastRun(run) for run in _runs_here(job) if run.tab_id == job.tab.id), None)


def _repeat(job: Job, repeat: Repeat, page: Page) -> RunResult | None:
    last = _last_run(job)
    try:
        found = _recalled(job, repeat, last)
    except UnclearError as unclear:
        return _unresolved(job, str(unclear)) if repeat.certain else None
    run, notes, stages = found.run, notes_of(job), Stages(job)
    if not found.is_from_then:
        then = f"{datetime.fromtimestamp(run.at):%a %d %b, %H:%M}"
        stages.notice(f"No run on this site is from {quoted(repeat.when)}, so this repeats that of {then}.")
    notes.meant, notes.routine, notes.values = found.goal, run.routine, found.values or {}
    values = "".join(f", {label} {quoted(value)}" for label, value in notes.values.items())
    meaning = f"the routine {quoted(run.routine)}{values}" if run.routine else quoted(found.goal, _WHOLE_GOAL)
    stages.notice(f"Read as {meaning}.")
    own = (step for step in run.steps if step.decided_by != DECIDED_BY)
    first = next((step.label for step in own if step.operation in ("click", "type", "select")), None)
    is_elsewhere = first and first not in map(label_of, page.elements)
    if is_elsewhere and not _goes_back(
        job, stages, page, run.url, last if last and last.run.id == run.id else None
    ):
        return stages.result
    if run.routine:
        from tabhand.apps.host.work.routines import replay
        from tabhand.routines import store

        stages.passes(replay(job, store.Store().load(run.routine), notes.values))
    else:
        from tabhand.apps.host.work import carry_out

        stages.passes(carry_out(replace(job, goal=found.goal)))
    return stages.result


def _recalled(job: Job, repeat: Repeat, last: LastRun | None) -> Recalled:
    reader = model.load().reader(job.goal if repeat.when or not last else last.run.meant or job.goal)
    if repeat.when:
        runs = [*([last.run] if last and same_site(last.run.url, job.tab.url) else []), *_runs_here(job)]
        if found := recall(repeat, runs, date.today(), reader):
            return found
        off = "" if Store().is_on else " History is turned off."
        raise UnclearError(f"There is no earlier run on this site to repeat.{off}")
    if last is None:
        raise UnclearError("Nothing has been run in this tab yet, so there is nothing to repeat.")
    if not (last.run.meant or last.run.routine):
        what = (
            "may have held a secret, and was not kept" if last.run.withheld else "can't be repeated like this"
        )
        raise UnclearError(f"The last run in this tab {what}. Start it again as you did before.")
    return revised(last.run, repeat.changes, reader)


def _goes_back(job: Job, stages: Stages, page: Page, url: str, last: LastRun | None) -> bool:
    """False if the run ended on the way. Back retraces a run only from where that run left the tab."""
    if is_at(page, url):
        return True
    way = WayBack(url, last.navigations if last and last.ended_at == page.url else 0)
    passed = stages.passes(job.pursue(job.goal, way, way))
    notes_of(job).approach = len(job.taken)
    return passed


def _other(job: Job, other: Other, page: Page) -> RunResult | None:
    last = _last_run(job)
    wrong = last and disputed(last.picks, other.description)
    if not last or not wrong:
        reason = "No recent run in this tab picked anything, so there is no other one. Name what you want."
        return _unresolved(job, reason) if other.certain else None
    goal = last.run.meant or last.run.goal
    reader = model.load().reader(goal)
    meaning = model.load().reader(job.goal).meaning

    def rivals(page: Page) -> list[Element]:
        return rivals_of(page, wrong, last.rejected, other.description, goal, meaning)

    here = is_at(page, wrong.url) or any(element.node == wrong.element.node for element in page.elements)
    if not (other.certain or other.refuses or describes(other.description, wrong)):
        return None
    if not other.certain and here and not rivals(page):
        return None
    notes = notes_of(job)
    notes.meant, notes.rejected = last.run.meant, [*last.rejected, wrong]
    stages = Stages(job)
    if not here and not _goes_back(job, stages, page, wrong.url, last):
        return stages.result
    went_on = wrong is not last.picks[-1] or (not wrong.done and len(plan_of(reader.read(goal)).tasks) > 1)
    onward = job.policy_for(goal) if last.run.meant and (went_on or not wrong.done) else None
    switch = Switch(wrong, rivals, onward, goal if went_on else "")
    stages.passes(job.pursue(goal, switch, switch))
    notes.unrecorded = not job.taken and not job.browser.denied
    return stages.result
