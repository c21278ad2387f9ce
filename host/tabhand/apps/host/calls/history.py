"""Keeps each run, and serves the history page."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from tabhand.agent.narration import label_of
from tabhand.apps.host.job import Job
from tabhand.apps.host.notes import notes_of
from tabhand.apps.host.routes import Caller, Routes
from tabhand.apps.host.secrecy import may_hold_secret
from tabhand.memory import recent
from tabhand.memory.history import MAX_STEPS, Store, new_id
from tabhand.protocol.base import TabhandError
from tabhand.protocol.history import ClearHistory, History, PastRun, PastStep, ReadHistory, SwitchHistory
from tabhand.protocol.runs import RunResult
from tabhand.routines import store as routines

_MAX_TEXT = 600
_SHORTEST_SECRET = 4


def _keep(job: Job, result: RunResult) -> None:
    notes, page = notes_of(job), job.browser.page
    if notes.unrecorded:
        return
    taken = job.taken[notes.approach :][:MAX_STEPS]
    began = taken[0].page if notes.approach and taken else job.tab
    run = PastRun(
        id=new_id(),
        at=time.time(),
        goal=job.goal,
        meant=notes.meant,
        routine=notes.routine,
        values=dict(notes.values),
        agent=notes.agent,
        tab_id=job.tab.id,
        url=began.url[:_MAX_TEXT],
        title=began.title[:_MAX_TEXT],
        status=result.status,
        reason=result.reason[:_MAX_TEXT],
        steps=[PastStep(**dict(step)) for step in result.steps[:MAX_STEPS]],
        omitted=len(result.steps[MAX_STEPS:]),
        fills={
            step.action.value[:_MAX_TEXT]: label_of(step.element)
            for step in taken
            if step.action.value and step.action.operation in ("type", "select")
        },
    )
    picks = [recent.Pick.of(step.page, step.action) for step in taken]
    picks += [recent.Pick.of(page, action, done=False) for action in job.browser.denied if page]
    navigations = sum(step.effect.navigated for step in taken)
    ended_at = page.url if page else ""
    recent.keep(recent.LastRun(run, list(filter(None, picks)), notes.rejected, navigations, ended_at))
    store = Store()
    if not job.tab.incognito and store.is_on:
        store.add(_without_text(run) if _may_involve_secret(job, run) else run)


def _may_involve_secret(job: Job, run: PastRun) -> bool:
    """A goal can hold a password without saying so, as in "user ada, hunter2" on a login page."""
    if any(
        may_hold_secret(job.browser.peer, [run.goal, run.meant, run.reason, *run.fills, *run.values.values()])
    ):
        return True
    pages = [*(step.page for step in job.taken), *filter(None, [job.browser.page])]
    if not any(element.secret for page in pages for element in page.elements):
        return False
    # Beside a secret field, a word of the goal that no page showed or took may have been meant for it.
    shown = " ".join(
        [*run.fills, *(f"{page.text} {' '.join(map(label_of, page.elements))}" for page in pages)]
    )
    unplaced = [word for word in run.goal.split() if word.strip(".,;:\"'").casefold() not in shown.casefold()]
    failed = run.status not in ("done", "unverified")
    return any(len(word) >= _SHORTEST_SECRET and (failed or not word.isalpha()) for word in unplaced)


def _without_text(run: PastRun) -> PastRun:
    def bare(step: PastStep) -> PastStep:
        label = step.label if step.operation in ("click", "type", "select") else ""
        summary = f"{step.operation.replace('_', ' ').capitalize()} {label}".strip()
        return step.model_copy(update={"label": label, "summary": summary})

    blank = {
        "goal": "",
        "meant": "",
        "reason": "",
        "routine": "",
        "values": {},
        "fills": {},
        "withheld": True,
    }
    return run.model_copy(update=blank | {"steps": [bare(step) for step in run.steps]})


@contextmanager
def _changing() -> Iterator[Store]:
    try:
        yield Store()
    except OSError as error:
        raise TabhandError("internal", f"The history could not be changed: {error.strerror}.") from error


def _clear(call: ClearHistory, _: Caller) -> History:
    with _changing() as store:
        store.clear(call.id)
        recent.forget(call.id)
        if call.id is None:
            routines.Store().forget_last_run()
        return store.page()


def _switch(call: SwitchHistory, _: Caller) -> History:
    with _changing() as store:
        store.switch(call.on)
        return store.page()


def register(routes: Routes) -> None:
    routes.after_run.append(_keep)
    routes.add(ReadHistory, lambda call, _: Store().page(call.before, call.search), "extension")
    routes.add(ClearHistory, _clear, "extension")
    routes.add(SwitchHistory, _switch, "extension")
