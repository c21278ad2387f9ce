"""Keeps the heavy runtime in a child process, which can be killed mid-inference and gives its memory back."""

import json
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Event, Lock, Thread, Timer
from time import monotonic
from typing import Any

from tabhand.decision.laya.systemone import (
    ANSWER_SECONDS,
    POLL_SECONDS,
    BackendError,
    Questions,
    Reply,
    State,
    UnanswerableError,
    check_stop,
)

LOAD_SECONDS = 180.0
IDLE_SECONDS = 600.0


class _Child:
    """One life of the process. Threads do its I/O, so a frozen child blocks no caller."""

    def __init__(self, command: Sequence[str]) -> None:
        try:
            self.process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            )
        except OSError as error:
            raise BackendError(f"Laya's process could not start ({error.strerror}).") from error
        self.engine = ""
        self.requests: SimpleQueue[bytes | None] = SimpleQueue()
        self._replies: SimpleQueue[bytes] = SimpleQueue()
        Thread(target=self._write, daemon=True).start()
        Thread(target=self._read, daemon=True).start()

    def receive(self, seconds: float, stop: Event) -> dict[str, Any]:
        deadline = monotonic() + seconds
        while monotonic() < deadline:
            check_stop(stop)
            try:
                message: dict[str, Any] = json.loads(self._replies.get(timeout=POLL_SECONDS))
            except Empty:
                continue
            except ValueError:
                raise BackendError("Laya's process ended unexpectedly.") from None
            if "failure" in message:
                raise BackendError(f"Laya failed ({message['failure']}).")
            return message
        raise BackendError(f"Laya gave no answer within {seconds:g} s.")

    def kill(self) -> None:
        self.process.kill()
        self.requests.put(None)

    def _write(self) -> None:
        assert self.process.stdin
        with suppress(OSError), self.process.stdin as pipe:
            for request in iter(self.requests.get, None):
                pipe.write(request)
                pipe.flush()

    def _read(self) -> None:
        assert self.process.stdout
        with self.process.stdout as pipe:
            for line in pipe:
                self._replies.put(line)
        self._replies.put(b"")
        self.process.wait()


class LayaProcess:
    """A backend that starts its child when needed, and again after a kill or a long idle."""

    def __init__(
        self,
        command: Sequence[str],
        answer_seconds: float = ANSWER_SECONDS,
        idle_seconds: float = IDLE_SECONDS,
    ) -> None:
        self.command = command
        self.answer_seconds = answer_seconds
        self.idle_seconds = idle_seconds
        self._child: _Child | None = None
        self._turn = Lock()
        self._idle: Timer | None = None

    @property
    def pid(self) -> int | None:
        child = self._child
        return child.process.pid if child and child.process.poll() is None else None

    def warm(self) -> None:
        """Start loading, without waiting for it. A child that has died since the last run is replaced."""
        if self._turn.acquire(blocking=False):
            try:
                if self.pid is None:
                    self.close()
                    self._child = _Child(self.command)
            finally:
                self._end_turn()

    def engine(self) -> str:
        """Waits for the model to load, and says what runs browser steps."""
        return str(self._exchange({}, 1, Event())["engine"])

    def answer(self, state: State, questions: Questions) -> Reply:
        """The questions reach the checkpoint as they are, at full precision."""
        return self._exchange({"state": state, "questions": questions}, len(questions), Event())

    def answer_step(self, state: State, questions: Questions, stop: Event) -> Reply:
        """For a browser step that has been fitted to the window."""
        return self._exchange({"state": state, "questions": questions, "step": True}, len(questions), stop)

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.kill()

    def _exchange(self, request: dict[str, Any], questions: int, stop: Event) -> Reply:
        line = json.dumps(request).encode() + b"\n"
        while not self._turn.acquire(timeout=POLL_SECONDS):
            check_stop(stop)
        try:
            child = self._child = self._child or _Child(self.command)
            child.engine = child.engine or child.receive(LOAD_SECONDS, stop)["engine"]
            if not request:
                return {"engine": child.engine}
            child.requests.put(line)
            reply = child.receive(self.answer_seconds * questions, stop)
        except BaseException:
            self.close()  # Its late answer would be taken for the next question's.
            raise
        finally:
            self._end_turn()
        if "refusal" in reply:
            raise UnanswerableError(reply["refusal"])
        return reply

    def _end_turn(self) -> None:
        if self._idle:
            self._idle.cancel()
        self._idle = Timer(self.idle_seconds, self.close_if_idle)
        self._idle.daemon = True
        self._idle.start()
        self._turn.release()

    def close_if_idle(self) -> None:
        if self._turn.acquire(blocking=False):
            self.close()
            self._turn.release()


def worker_command(**options: object) -> list[str]:
    # -P keeps the working directory, which may hold a folder named `laya`, off the import path.
    return [sys.executable, "-P", "-m", "tabhand.decision.laya.worker", json.dumps(options)]
