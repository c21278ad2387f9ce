"""The calls about routines, and keeping each run so that it can be saved as one."""

import base64
import binascii
from typing import TYPE_CHECKING

from tabhand.apps.host.secrecy import Screen
from tabhand.bridge.peer import from_wire
from tabhand.interpreter.job import Job
from tabhand.memory import history
from tabhand.protocol.base import TabhandError
from tabhand.protocol.messages import Start
from tabhand.protocol.routines import (
    DeleteRoutine,
    EndRecording,
    ExportRoutine,
    ImportRoutine,
    ListRoutines,
    PreviewRows,
    RecordRoutine,
    RenameRoutine,
    RetryRow,
    RoutineInfo,
    RoutineResult,
    RoutineText,
    RowList,
    RunRoutine,
    SaveRecording,
    SaveRoutine,
)
from tabhand.protocol.runs import RunResult
from tabhand.routines.store import Store, tidy_name

if TYPE_CHECKING:
    from tabhand.apps.host.routes import Caller, Routes
    from tabhand.interpreter.routines import Rows

_RECORDING_SECONDS = 4 * 3600
_ENDING_SECONDS = 60
_KEPT_FILES = 5
_last_files: dict[int, tuple["Rows", str]] = {}
"""By tab, with the run's goal, so that the popup can retry a row. They are kept in memory only."""


def _bytes(encoded: str) -> bytes:
    try:
        return base64.b64decode(encoded, validate=True)
    except (binascii.Error, ValueError):
        raise TabhandError("bad_request", "The file did not arrive whole: send it in base64.") from None


def run_routine(call: RunRoutine, caller: "Caller") -> RoutineResult:
    from tabhand.interpreter.routines import Rows, goal_of, replay
    from tabhand.routines.batch import Request

    routine = Store().load(call.name)
    values = routine.values(call.values)
    goal = goal_of(call.name, routine, values)
    start = Start(method="start", goal=goal, tab_id=call.tab_id, tab_text=call.tab_text)

    def once(job: Job) -> RunResult:
        job.notes.routine, job.notes.values = call.name, values
        return replay(job, routine, values)

    if call.csv is None:
        return RoutineResult(**dict(caller.run(start, once)))
    request = Request(_bytes(call.csv), call.values, call.redo, call.only, call.sheet)
    return _run_rows(Rows(call.name, request), start, caller)


def _run_rows(rows: "Rows", start: Start, caller: "Caller") -> RoutineResult:
    def work(job: Job) -> RunResult:
        _last_files.pop(job.tab.id, None)
        _last_files[job.tab.id] = rows, start.goal
        if len(_last_files) > _KEPT_FILES:
            del _last_files[next(iter(_last_files))]
        return rows(job)

    return rows.result(caller.run(start, work))


def forget_files(tab_id: int | None) -> None:
    for tab in [tab for tab in _last_files if tab_id in (None, tab)]:
        _last_files.pop(tab, None)


def _retry(call: RetryRow, caller: "Caller") -> RoutineResult:
    if call.tab_id not in _last_files:
        raise TabhandError(
            "bad_request", "Tabhand no longer has that file: choose it again, and its rows show."
        )
    rows, goal = _last_files[call.tab_id]
    start = Start(method="start", goal=goal, tab_id=call.tab_id)
    return _run_rows(rows.retrying(call.line, call.redo), start, caller)


def _preview(call: PreviewRows, _: "Caller") -> RowList:
    from tabhand.interpreter.routines import Rows
    from tabhand.routines.batch import Request
    from tabhand.routines.sheets import SeveralSheets

    try:
        batch = Rows(call.name, Request(_bytes(call.csv), sheet=call.sheet)).batch
    except SeveralSheets as several:
        return RowList(sheets=several.names)
    return RowList(rows=[item.result for item in batch.items], notices=batch.outlook)


def _save_recording(call: SaveRecording, caller: "Caller") -> RoutineInfo:
    from tabhand.apps.host.safe_routines import routine_from
    from tabhand.routines.gestures import steps_of

    if not call.gestures:
        raise TabhandError("bad_request", "Nothing was recorded.")
    routine = routine_from(steps_of(call.gestures), call.gestures[-1].page, Screen(caller.extension))
    return Store().save(call.name, routine)


def _record(call: RecordRoutine, caller: "Caller") -> RoutineInfo:
    tidy_name(call.name)
    assert caller.client
    try:
        return from_wire(
            RoutineInfo, caller.extension.request(call, _RECORDING_SECONDS, caller.client.closed)
        )
    except TabhandError as error:
        if caller.client.closed.is_set() or error.code == "timeout":
            caller.extension.notify(EndRecording(method="end_recording", name=call.name, keep=False))
        raise


def _end_recording(call: EndRecording, caller: "Caller") -> None:
    caller.extension.request(call, _ENDING_SECONDS)


def _keep(job: Job, result: RunResult) -> None:
    store, end = Store(), job.browser.page
    if job.notes.unrecorded:
        return None
    if job.tab.incognito:
        return store.keep_last_run(None, "Nothing is kept of a run in an incognito tab.")
    if not history.Store().is_on:
        return store.keep_last_run(None, "The history is off, so runs are not kept: record it by hand.")
    if result.status not in ("done", "unverified"):
        ending = f"The last run did not finish ({result.status}), so it would make no routine."
        return store.keep_last_run(None, ending)
    from tabhand.apps.host.safe_routines import routine_from, routine_with
    from tabhand.execute.recovery import DECIDED_BY

    store.keep_last_run(None, "The last run could not be kept.")  # Never an older run in its place.
    try:
        own = [step for step in result.steps if step.decided_by != DECIDED_BY]
        if end is None or result.answer is not None or len(own) > len(job.taken) + job.moves:
            raise TabhandError("bad_request", "The last run was not of a kind that a routine can repeat.")
        notes, screen = job.notes, Screen(job.browser.peer, job.browser.run)
        if notes.sweeps:
            return store.keep_last_run(
                routine_with(notes.sweeps, job.taken, notes.approach, end, screen, job.goal)
            )
        return store.keep_last_run(routine_from(job.taken[notes.approach :], end, screen, job.goal))
    except TabhandError as error:
        return store.keep_last_run(None, error.message)


def register(routes: "Routes") -> None:
    routes.after_run.append(_keep)
    routes.add(ListRoutines, lambda *_: Store().listing(), "extension", "client")
    routes.add(RunRoutine, run_routine, "extension", "client")
    routes.add(RetryRow, _retry, "extension")
    routes.add(PreviewRows, _preview, "extension")
    routes.add(SaveRoutine, lambda call, _: Store().save_last_run(call.name), "extension")
    routes.add(RenameRoutine, lambda call, _: Store().rename(call.name, call.to), "extension")
    routes.add(DeleteRoutine, lambda call, _: Store().delete(call.name), "extension")
    routes.add(ExportRoutine, lambda call, _: RoutineText(text=Store().text(call.name)), "extension")
    routes.add(
        ImportRoutine, lambda call, _: Store().add(call.name, _bytes(call.file), "The file"), "extension"
    )
    routes.add(SaveRecording, _save_recording, "extension")
    routes.add(RecordRoutine, _record, "client")
    routes.add(EndRecording, _end_recording, "client")
