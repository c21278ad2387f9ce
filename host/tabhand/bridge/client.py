"""The other side of the control socket: calls from a local program."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.sync.client import ClientConnection, connect

from tabhand.bridge.endpoints import dial, entries, mismatch_mark
from tabhand.bridge.framing import decode, encode
from tabhand.bridge.peer import Reply, from_wire, result_of, to_wire
from tabhand.protocol.base import PROTOCOL_VERSION, TabhandError, Wire, check_goal, version_mismatch
from tabhand.protocol.messages import Hello, HostState, Progress, Start, Stop
from tabhand.protocol.runs import RunResult, Step

HOST_WAIT_SECONDS = 10
_POLL_SECONDS = 0.05
_HELLO_SECONDS = 15
_STOP_SECONDS = 10


class HostClient:
    """A connection to one browser profile's host, which has made a round trip to its extension."""

    def __init__(self, connection: ClientConnection, pid: int) -> None:
        self._connection = connection
        self._calls = 0
        self.pid = pid
        hello = Hello(method="hello", protocol=PROTOCOL_VERSION)
        self.state = from_wire(HostState, self.call(hello, timeout=_HELLO_SECONDS))

    def call(
        self,
        call: Wire,
        on_progress: Callable[[Progress], None] = lambda _: None,
        stop: threading.Event | None = None,
        timeout: float = float("inf"),
    ) -> Any:
        deadline = time.monotonic() + timeout
        try:
            number = self._send(call)
            while time.monotonic() < deadline:
                if stop and stop.is_set():
                    self._send(Stop(method="stop", run=""))
                    stop, deadline = None, time.monotonic() + _STOP_SECONDS
                try:
                    message = decode(self._connection.recv(_POLL_SECONDS, decode=False))
                except TimeoutError:
                    continue
                if message.get("reply_to") == number:
                    return result_of(message)
                if "call" in message:
                    on_progress(from_wire(Progress, message["call"]))
        except ConnectionClosed:
            raise TabhandError(
                "disconnected",
                "The host went away, so the outcome of the last step is unknown; "
                "check the page before you try again.",
            ) from None
        raise TabhandError("timeout", "The host does not answer; restart the browser.")

    def _send(self, call: Wire) -> int:
        self._calls += 1
        self._connection.send(encode({"id": self._calls, "call": to_wire(call)}), text=True)
        return self._calls


@contextmanager
def hosts(
    root: Path | None = None, wait: float = HOST_WAIT_SECONDS, stop: threading.Event | None = None
) -> Iterator[list[HostClient]]:
    """The running hosts, the profile that last had the focus first. Raises if there is none."""
    stop = stop or threading.Event()
    deadline = time.monotonic() + wait
    problem = TabhandError(
        "disconnected",
        "No browser with Tabhand is running; open yours, or run `tabhand doctor` to see what is missing.",
    )
    with ExitStack() as cleanup:
        found: list[HostClient] = []
        while True:
            for entry in entries(root):
                try:
                    if connection := _open(entry):
                        found.append(HostClient(cleanup.enter_context(connection), int(entry.stem)))
                except TabhandError as error:
                    problem = problem if error.code == "disconnected" else error
            if found:
                break
            if problem.code == "version_mismatch" or time.monotonic() > deadline:
                raise version_mismatch("extension") if mismatch_mark(root).exists() else problem
            if stop.wait(_POLL_SECONDS):
                raise TabhandError("stopped", "You stopped the run.")
        yield sorted(found, key=lambda host: -host.state.focused_at)


def _open(entry: Path) -> ClientConnection | None:
    if entry.stem.isdecimal() and (dialled := dial(entry)):
        sock, token = dialled
        with suppress(OSError, WebSocketException):
            return connect(
                "ws://localhost/",
                sock=sock,
                proxy=None,
                additional_headers={"Authorization": f"Bearer {token}"} if token else None,
                compression=None,
                ping_interval=None,
                close_timeout=1,
                max_size=None,
            )
        sock.close()
    return None


def request(
    call: Wire,
    kind: type[Reply],
    *,
    root: Path | None = None,
    on_progress: Callable[[Progress], None] = lambda _: None,
    stop: threading.Event | None = None,
) -> Reply:
    """Send any call to the user's browser. Setting `stop` stops its runs. Raises TabhandError."""
    with hosts(root, stop=stop) as found:
        for host in found[:-1]:
            try:
                return from_wire(kind, host.call(call, on_progress, stop))
            except TabhandError as error:
                if error.code != "no_tab":  # The tab may be in another profile.
                    raise
        return from_wire(kind, found[-1].call(call, on_progress, stop))


def request_run(
    start: Wire,
    *,
    root: Path | None = None,
    on_progress: Callable[[Progress], None] = lambda _: None,
    stop: threading.Event | None = None,
) -> RunResult:
    """Send a call that a RunResult answers. A failure is a result too, with the steps made before it."""
    steps: list[Step] = []

    def follow(progress: Progress) -> None:
        if progress.step:
            steps.append(progress.step)
        on_progress(progress)

    try:
        if isinstance(start, Start):
            check_goal(start.goal)
        return request(start, RunResult, root=root, on_progress=follow, stop=stop)
    except TabhandError as error:
        status = "stopped" if error.code == "stopped" else "error"
        return RunResult.model_validate({"status": status, "reason": error.message, "steps": steps})


def stop_on_interrupt() -> threading.Event:
    """An event that Ctrl+C sets, for a command to pass as `stop`."""
    stop = threading.Event()

    def interrupt(*_: object) -> None:
        stop.set()
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # A second Ctrl+C does not wait for the host.

    signal.signal(signal.SIGINT, interrupt)
    return stop
