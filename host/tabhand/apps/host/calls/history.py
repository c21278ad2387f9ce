"""Serves the history page and the popup's recent goals."""

from collections.abc import Iterator
from contextlib import contextmanager

from tabhand.apps import forgetting
from tabhand.apps.host.calls.routines import forget_files
from tabhand.apps.host.routes import Caller, Routes
from tabhand.memory import recent
from tabhand.memory.history import MAX_RUNS, Store
from tabhand.protocol.base import TabhandError
from tabhand.protocol.history import (
    ClearHistory,
    ClearRecent,
    ForgetRuns,
    History,
    ReadHistory,
    ReadRecent,
    Recent,
    SwitchHistory,
)

_FORGET_SECONDS = 5


@contextmanager
def _changing() -> Iterator[Store]:
    try:
        yield Store()
    except OSError as error:
        raise TabhandError("internal", f"The history could not be changed: {error.strerror}.") from error


def _read(call: ReadHistory, caller: Caller) -> History:
    from tabhand.undo import storage

    page = Store().page(call.before, call.search)
    return page.model_copy(update={"undoable": sorted(storage.runs())})


def _forget(call: ForgetRuns, caller: Caller) -> None:
    from tabhand.undo import storage

    storage.forget(call.id)
    recent.forget(call.id)
    forget_files(call.tab_id)
    caller.extension.request(call, _FORGET_SECONDS)


def _clear(call: ClearHistory, caller: Caller) -> History:
    with _changing() as store:
        if call.search:
            for run in reversed(store.page(search=call.search, limit=MAX_RUNS, max_bytes=None).runs):
                _forget(forgetting.delete(run.id), caller)
        else:
            _forget(forgetting.delete(call.id), caller)
        return store.page()


def _switch(call: SwitchHistory, caller: Caller) -> History:
    with _changing() as store:
        if call.on:
            store.switch(True)
        else:
            _forget(forgetting.turn_off(), caller)
        return store.page()


def _clear_recent(*_: object) -> Recent:
    with _changing() as store:
        store.clear_recent()
        return store.recent()


def register(routes: Routes) -> None:
    routes.add(ReadHistory, _read, "extension")
    routes.add(ClearHistory, _clear, "extension")
    routes.add(SwitchHistory, _switch, "extension")
    routes.add(ReadRecent, lambda *_: Store().recent(), "extension")
    routes.add(ClearRecent, _clear_recent, "extension")
    routes.add(ForgetRuns, _forget, "client")
