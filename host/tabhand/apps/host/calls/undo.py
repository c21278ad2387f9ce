"""Keeps how to reverse each run, and reverses one for the history page."""

from tabhand.apps.host.routes import Caller, Routes
from tabhand.apps.host.secrecy import Screen
from tabhand.interpreter.job import Job
from tabhand.memory.history import Store
from tabhand.protocol.base import MAX_GOAL_LENGTH, TabhandError
from tabhand.protocol.messages import Start
from tabhand.protocol.runs import RunResult
from tabhand.protocol.undo import UndoRun

_OWN_WORDS = ("kind", "operation", "role", "own_undo", "opposite", "why")


def _keep(job: Job, result: RunResult) -> None:
    notes = job.notes
    if not notes.deeds or notes.undoes or notes.unrecorded:
        return
    from tabhand.undo import storage
    from tabhand.undo.deeds import Deeds

    fields = (move for deed in notes.deeds for move in deed.moves)
    values = [
        (m.mark.name, state) for m in fields for state in (m.old, m.new) if state and isinstance(state, str)
    ]
    try:
        safe = Screen(job.browser.peer, job.browser.run).model(Deeds(deeds=notes.deeds), _OWN_WORDS, values)
    except TabhandError:
        return  # Nothing is kept unscreened.
    storage.keep(notes.id, safe.deeds, on_disk=Store().is_on and not job.tab.incognito)
    notes.can_undo = any(deed.kind != "lasting" or deed.own_undo for deed in safe.deeds)


def _undo(call: UndoRun, caller: Caller) -> RunResult:
    from tabhand.interpreter.undoing import undo_run

    if (run := Store().find(call.id)) is None:
        raise TabhandError("bad_request", "That run is no longer in the history.")
    start = Start(method="start", goal=f"Undo: {run.goal}"[:MAX_GOAL_LENGTH], tab_id=call.tab_id)
    return caller.run(start, lambda job: undo_run(job, call.id))


def register(routes: Routes) -> None:
    routes.after_run.append(_keep)
    routes.add(UndoRun, _undo, "extension")
