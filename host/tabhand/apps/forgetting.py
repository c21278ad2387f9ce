"""Delete, Clear and History off, for the page and the command alike. Each reaches every copy of a run."""

import os
from contextlib import suppress

from tabhand.bridge.client import hosts
from tabhand.memory.history import Store
from tabhand.protocol.base import TabhandError
from tabhand.protocol.history import ForgetRuns
from tabhand.routines import store as routines
from tabhand.sitemap import storage

_SECONDS = 10


def delete(only: str | None = None) -> ForgetRuns:
    """One run, or all. Returns what the other hosts were told, for a host to apply to itself."""
    store = Store()
    run = store.find(only) if only else None
    if only is None or (run and all(other.at <= run.at for other in store.runs())):
        routines.Store().forget_last_run()
    store.clear(only)
    if only is None:
        store.clear_recent()
        storage.erase()
    return _tell_hosts(ForgetRuns(method="forget_runs", id=only, tab_id=run.tab_id if run else None))


def turn_off() -> ForgetRuns:
    """The runs already in the history stay there, and nowhere else."""
    from tabhand.undo.storage import erase as erase_old_values

    Store().switch(False)
    erase_old_values()
    Store().clear_recent()
    storage.erase()
    routines.Store().forget_last_run()
    return _tell_hosts(ForgetRuns(method="forget_runs"))


def _tell_hosts(call: ForgetRuns) -> ForgetRuns:
    """Each running browser has a host, and both hold the last run of each tab."""
    with suppress(TabhandError), hosts(wait=0) as found:
        for host in found:
            if host.pid != os.getpid():
                with suppress(TabhandError):  # It has gone, and its memory with it.
                    host.call(call, timeout=_SECONDS)
    return call
