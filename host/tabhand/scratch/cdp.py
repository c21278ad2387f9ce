"""The DevTools protocol over a browser's debugging pipe. Safe to use from any thread."""

import itertools
import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from tabhand.protocol.base import TabhandError

Json = dict[str, Any]
Found = TypeVar("Found")
POLL_SECONDS = 0.04


class CdpError(TabhandError):
    """A command failed, most often because its target has gone."""

    def __init__(self, message: str) -> None:
        super().__init__("disconnected", message)


def wait_for(probe: Callable[[], Found | None], what: str, timeout: float = 30) -> Found:
    """The first true value that `probe` gives."""
    deadline = time.monotonic() + timeout
    while not (found := probe()):
        if time.monotonic() > deadline:
            raise TabhandError("timeout", f"Waited {timeout:g} seconds for {what}.")
        time.sleep(POLL_SECONDS)
    return found


def _spawn(
    command: Sequence[str], env: Mapping[str, str], log: Path, reads: int, writes: int
) -> subprocess.Popen[bytes]:
    with log.open("wb") as errors:
        if sys.platform == "win32":
            import msvcrt

            handles = [msvcrt.get_osfhandle(descriptor) for descriptor in (reads, writes)]
            for handle in handles:
                os.set_handle_inheritable(handle, True)
            return subprocess.Popen(
                [*command, f"--remote-debugging-io-pipes={handles[0]},{handles[1]}"],
                env=env,
                stderr=errors,
                startupinfo=subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles}),
            )
        # The browser expects descriptors 3 and 4. A session of its own keeps Ctrl+C for us to handle.
        return subprocess.Popen(
            ["/bin/sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", *command],
            env=env,
            stdin=reads,
            stdout=writes,
            stderr=errors,
            start_new_session=True,
        )


class Cdp:
    """Starts the browser, which exits by itself if this process dies and the pipe closes."""

    def __init__(self, command: Sequence[str], env: Mapping[str, str], log: Path) -> None:
        (theirs_in, ours_out), (ours_in, theirs_out) = os.pipe(), os.pipe()
        self.process = _spawn([*command, "--remote-debugging-pipe"], env, log, theirs_in, theirs_out)
        os.close(theirs_in)
        os.close(theirs_out)
        self._out = os.fdopen(ours_out, "wb")
        self._ids = itertools.count(1)
        self._pending: dict[int, tuple[str | None, Future[Json]]] = {}
        self._sessions: dict[str, str] = {}
        self._targets: dict[str, Json] = {}
        self._writing = threading.Lock()
        self._attaching = threading.Lock()
        self.closed = threading.Event()
        threading.Thread(target=self._read, args=(ours_in,), daemon=True).start()

    def targets(self) -> list[Json]:
        """Kept current by discovery events, so polling it costs the browser nothing."""
        return list(self._targets.values())

    def send(
        self, method: str, params: Json | None = None, target: str | None = None, timeout: float = 30
    ) -> Json:
        """Send a command to the browser, or to the target with that id."""
        session = self._session(target) if target else None
        number, reply = next(self._ids), Future[Json]()
        message = {"id": number, "method": method, "params": params or {}}
        self._pending[number] = session, reply
        try:
            if self.closed.is_set():
                raise BrokenPipeError
            with self._writing:
                self._out.write(json.dumps(message | ({"sessionId": session} if session else {})).encode())
                self._out.write(b"\0")
                self._out.flush()
            answer = reply.result(timeout)
        except TimeoutError:
            raise CdpError(f"The browser did not answer {method}.") from None
        except (OSError, ValueError):
            raise CdpError("The browser has closed.") from None
        finally:
            self._pending.pop(number, None)
        if "error" in answer:
            raise CdpError(f"{method} failed: {answer['error']['message']}.")
        return dict(answer["result"])

    def evaluate(self, target: str, expression: str, timeout: float = 30) -> Any:
        params = {"expression": expression, "awaitPromise": True, "returnByValue": True}
        reply = self.send("Runtime.evaluate", params, target, timeout)
        if details := reply.get("exceptionDetails"):
            raise CdpError(details.get("exception", {}).get("description", details["text"]))
        return reply["result"].get("value")

    def click(self, target: str, x: float, y: float) -> None:
        self.send("Input.dispatchMouseEvent", {"type": "mouseMoved", "x": x, "y": y}, target)
        for kind in ("mousePressed", "mouseReleased"):
            event = {"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1}
            self.send("Input.dispatchMouseEvent", event, target)

    def detach(self, target: str) -> None:
        if session := self._sessions.pop(target, None):
            with suppress(CdpError):
                self.send("Target.detachFromTarget", {"sessionId": session})

    def close(self) -> None:
        with suppress(CdpError):
            self.send("Browser.close", timeout=5)
        with suppress(OSError):
            self._out.close()
        try:
            self.process.wait(10)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()

    def _session(self, target: str) -> str:
        with self._attaching:
            if session := self._sessions.get(target):
                return session
            reply = self.send("Target.attachToTarget", {"targetId": target, "flatten": True})
            self._sessions[target] = reply["sessionId"]
            return str(reply["sessionId"])

    def _read(self, descriptor: int) -> None:
        buffer = b""
        with os.fdopen(descriptor, "rb", buffering=0) as pipe, suppress(OSError):
            while chunk := pipe.read(1 << 20):
                *messages, buffer = (buffer + chunk).split(b"\0")
                for message in messages:
                    self._dispatch(json.loads(message))
        self.closed.set()
        self._targets.clear()
        self._fail_pending(lambda _: True, "the browser has closed")

    def _dispatch(self, message: Json) -> None:
        params = message.get("params", {})
        match message.get("method"):
            case None:
                with suppress(KeyError):  # Its sender has given up.
                    self._pending.pop(message["id"])[1].set_result(message)
            case "Target.targetCreated" | "Target.targetInfoChanged":
                self._targets[params["targetInfo"]["targetId"]] = params["targetInfo"]
            case "Target.targetDestroyed":
                self._targets.pop(params["targetId"], None)
            case "Target.detachedFromTarget":
                if self._sessions.get(params.get("targetId")) == params["sessionId"]:
                    self._sessions.pop(params["targetId"], None)
                self._fail_pending(lambda session: session == params["sessionId"], "its target has gone")

    def _fail_pending(self, affected: Callable[[str | None], bool], why: str) -> None:
        for number, (session, reply) in list(self._pending.items()):
            if affected(session) and self._pending.pop(number, None) is not None:
                reply.set_result({"error": {"message": why}})
