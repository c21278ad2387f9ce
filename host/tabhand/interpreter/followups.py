"""Nodes that refer to an earlier run."""

from dataclasses import replace
from datetime import date, datetime

from tabhand.agent.narration import label_of, quoted
from tabhand.decision.builtin import model
from tabhand.decision.builtin.grounding import plans_of
from tabhand.intent.tree import Do, Other, Repeat, Source
from tabhand.interpreter.asking import approve
from tabhand.interpreter.context import Context
from tabhand.interpreter.job import Job
from tabhand.interpreter.results import NOTHING, as_way, blocked, followed_by, is_met
from tabhand.interpreter.routines import replay
from tabhand.language.revision import UnclearError
from tabhand.memory import recent
from tabhand.memory.followups.recall import Recalled, recall, revised
from tabhand.memory.followups.returning import DECIDED_BY, WayBack, is_at
from tabhand.memory.followups.rivals import disputed, rivals_of
from tabhand.memory.followups.switching import Switch
from tabhand.memory.history import Store
from tabhand.memory.recent import LastRun, same_site
from tabhand.protocol.history import PastRun
from tabhand.protocol.runs import RunResult
from tabhand.protocol.table import Element, Page
from tabhand.routines import store
from tabhand.text.words import content, coverage

_WHOLE_GOAL = 300


def _unresolved(job: Job, reason: str) -> RunResult:
    job.notes.unrecorded = True
    return blocked(reason)


def _runs_here(job: Job) -> list[PastRun]:
    """A program recalls only programs' runs, and an incognito tab none."""
    by_agent = bool(job.notes.agent)
    runs = () if job.tab.incognito else Store().runs()
    return [run for run in runs if same_site(run.url, job.tab.url) and bool(run.agent) == by_agent]


def _last_run(job: Job) -> LastRun | None:
    by_agent = bool(job.notes.agent)
    last = recent.in_tab(job.tab.id, by_agent)
    if last and (not by_agent or same_site(last.run.url, job.tab.url)):
        return last
    # A long idle ends the host, and what it held with it.
    return next((LastRun(run) for run in _runs_here(job) if run.tab_id == job.tab.id), None)


def runs_in_tab(job: Job) -> list[PastRun]:
    """The latest first."""
    last = _last_run(job)
    stored = (run for run in _runs_here(job) if run.tab_id == job.tab.id)
    return [*([last.run] if last else []), *stored]


def _as_command(context: Context, page: Page) -> RunResult | None:
    """ "Same for billing", beside a box called "Use the same address for billing"."""
    text = context.text
    labels = (label_of(element) for element in page.elements if element.operations)
    is_named = len(content(text)) > 1 and any(coverage(text, label) == 1 for label in labels)
    return context.run(Do(text, source=Source(text, text))) if is_named else None


def repeat(context: Context, node: Repeat) -> RunResult:
    job = context.job
    page, last, notes = job.browser.observe(), _last_run(job), job.notes
    if pressed := _as_command(context, page):
        return pressed
    try:
        if notes.meant != job.goal:
            raise UnclearError("That run was itself a repeat. Say what to do.")
        found = _recalled(job, node, last)
    except UnclearError as unclear:
        return _unresolved(job, str(unclear))
    run, notices = found.run, []
    if not found.is_from_then:
        then = f"{datetime.fromtimestamp(run.at):%a %d %b, %H:%M}"
        notices.append(f"No run on this site is from {quoted(node.when)}, so this repeats that of {then}.")
    notes.meant, notes.routine, notes.values = found.goal, run.routine, found.values or {}
    values = "".join(f", {label} {quoted(value)}" for label, value in notes.values.items())
    meaning = f"the routine {quoted(run.routine)}{values}" if run.routine else quoted(found.goal, _WHOLE_GOAL)
    step = f"Run {meaning}"[: _WHOLE_GOAL + 20]
    if notices:
        approve(job, step, notices[0])
    notices.append(f"Read as {meaning}.")
    for notice in notices:
        job.listener.notice(notice)
    so_far = NOTHING.model_copy(update={"notices": notices})
    again = None if run.routine else context.read(job, found.goal)
    if isinstance(again, RunResult):
        return followed_by(so_far, again)
    own = (step for step in run.steps if step.decided_by != DECIDED_BY)
    first = next((step.label for step in own if step.operation in ("click", "type", "select")), None)
    if first and first not in map(label_of, page.elements):
        so_far = followed_by(
            so_far, _way_back(job, page, run.url, last if last and last.run.id == run.id else None)
        )
        # A routine finds its own first page.
        if (
            again
            and is_met(so_far)
            and not is_at(now := job.browser.observe(), run.url)
            and first not in map(label_of, now.elements)
        ):
            approve(
                job, step, f"That ran on {quoted(run.title or run.url)}, and will now start from this page."
            )
    if not is_met(so_far):
        return so_far
    if again is None:
        return followed_by(so_far, replay(job, store.Store().load(run.routine), notes.values))
    forbidden = (*again.goal.forbidden, *context.goal.forbidden)
    return followed_by(
        so_far, replace(again, goal=replace(again.goal, forbidden=forbidden)).run(again.goal.root)
    )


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


def _way_back(job: Job, page: Page, url: str, last: LastRun | None) -> RunResult:
    """Back retraces a run only from where that run left the tab."""
    if is_at(page, url):
        return NOTHING
    way = WayBack(url, last.navigations if last and last.ended_at == page.url else 0)
    result = as_way(job.pursue(job.goal, way, way))
    job.notes.approach = len(job.taken)
    return result


def other(context: Context, node: Other) -> RunResult:
    job = context.job
    page, last = job.browser.observe(), _last_run(job)
    wrong = last and disputed(last.picks, node.description)
    if not last or not wrong:
        reason = "No recent run in this tab picked anything, so there is no other one. Name what you want."
        return _as_command(context, page) or _unresolved(job, reason)
    goal = last.run.meant or last.run.goal
    plans = plans_of(model.load().reader(goal).parse(goal))

    def rivals(page: Page) -> list[Element]:
        return rivals_of(page, wrong, last.rejected, node.description, goal, context.meaning)

    notes = job.notes
    notes.meant, notes.rejected = last.run.meant, [*last.rejected, wrong]
    here = is_at(page, wrong.url) or any(element.node == wrong.element.node for element in page.elements)
    if not is_met(way := NOTHING if here else _way_back(job, page, wrong.url, last)):
        return way
    went_on = wrong is not last.picks[-1] or (not wrong.done and len(plans[0].plan.tasks) > 1)
    onward = job.policy_for(goal, plans) if last.run.meant and (went_on or not wrong.done) else None
    switch = Switch(wrong, rivals, onward, goal if went_on else "")
    result = followed_by(way, job.pursue(goal, switch, switch))
    notes.unrecorded = not job.taken and not job.browser.denied
    return result
