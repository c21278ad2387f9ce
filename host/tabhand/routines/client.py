"""Running a routine from a local program."""

import threading
from collections.abc import Callable
from pathlib import Path

from tabhand.bridge.client import request
from tabhand.protocol.base import TabhandError
from tabhand.protocol.messages import Progress
from tabhand.protocol.routines import RoutineResult, RunRoutine
from tabhand.protocol.runs import Status, Step
from tabhand.routines.store import Store


def run_routine(
    call: RunRoutine,
    *,
    root: Path | None = None,
    on_progress: Callable[[Progress], None] = lambda _: None,
    stop: threading.Event | None = None,
) -> RoutineResult:
    """A failure is a result too, with the steps made before it."""
    steps: list[Step] = []

    def follow(progress: Progress) -> None:
        steps.extend([progress.step] if progress.step else [])
        on_progress(progress)

    try:
        Store(root).load(call.name).values(call.values)  # A mistake is named without waiting for a browser.
        return request(call, RoutineResult, root=root, on_progress=follow, stop=stop)
    except TabhandError as error:
        status: Status = "stopped" if error.code == "stopped" else "error"
        return RoutineResult(status=status, reason=error.message, steps=steps)
