"""One end of a connection on which both sides send requests. It knows no transport."""

import itertools
import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from pydantic import ValidationError

from tabhand.bridge.framing import decode, encode
from tabhand.protocol.base import TabhandError, Wire
from tabhand.protocol.messages import Response

Message = dict[str, Any]
Reply = TypeVar("Reply", bound=Wire)

_STOP_POLL_SECONDS = 0.05
_log = logging.getLogger(__name__)


def to_wire(model: Wire) -> Message:
    return model.model_dump(mode="json", exclude_defaults=True)


def from_wire(kind: type[Reply], message: object) -> Reply:
    """Validate a message. The error names the field and never quotes it, since it may be page text."""
    try:
        return kind.model_validate({} if message is None else message)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(str(part) for part in first["loc"])[:80]
        raise TabhandError(
            "bad_request",
            f"A {kind.__name__} message is malformed at '{field}' ({first['type']}); "
            "run `tabhand install` and reload the extension.",
        ) from None


def result_of(message: Message) -> Any:
    """A response's result, or its failure raised."""
    response = from_wire(Response, message)
    if response.error:
        raise TabhandError(response.error.code, response.error.message)
    return response.result


class Peer:
    """Feed it with `receive`. Each request is handled on a thread of its own, so a run can be stopped."""

    def __init__(self, send: Callable[[bytes], None], handle: Callable[[Message], Wire | None]) -> None:
        self._send = send
        self._handle = handle
        self._ids = itertools.count(1)
        self._pending: dict[int, Future[Message | None]] = {}
        self._sending = threading.Lock()
        self.closed = threading.Event()

    def request(self, call: Wire | Message, timeout: float, stop: threading.Event | None = None) -> Any:
        """The other side's result. Raises TabhandError for its failure, silence, its loss or a stop."""
        stop = stop or threading.Event()
        number = next(self._ids)
        reply = self._pending[number] = Future()
        deadline = time.monotonic() + timeout
        try:
            if not stop.is_set():
                self.send({"id": number, "call": to_wire(call) if isinstance(call, Wire) else call})
            while True:
                try:
                    message = reply.result(_STOP_POLL_SECONDS)
                except TimeoutError:
                    if stop.is_set():
                        raise TabhandError("stopped", "You stopped the run.") from None
                    if time.monotonic() > deadline:
                        raise TabhandError(
                            "timeout", f"The browser did not answer within {timeout:g} seconds."
                        ) from None
                    continue
                if message is None:
                    raise _lost()
                return result_of(message)
        finally:
            self._pending.pop(number, None)

    def notify(self, call: Wire) -> None:
        """Send a request whose answer, or loss, changes nothing."""
        try:
            self.send({"id": next(self._ids), "call": to_wire(call)})
        except TabhandError as error:
            _log.info("notification dropped: %s", error.code)

    def send(self, message: Message) -> None:
        payload = encode(message)
        with self._sending:
            if self.closed.is_set():
                raise _lost()
            try:
                self._send(payload)
            except OSError:
                raise _lost() from None

    def receive(self, payload: bytes) -> None:
        try:
            message = decode(payload)
        except TabhandError:
            _log.warning("unreadable message of %d bytes", len(payload))
            return
        if isinstance(number := message.get("reply_to"), int):
            if reply := self._pending.pop(number, None):
                reply.set_result(message)
        elif isinstance(message.get("id"), int):
            threading.Thread(target=self._answer, args=(message,), daemon=True).start()
        else:
            _log.warning("message of %d bytes has no id", len(payload))

    def close(self) -> None:
        self.closed.set()
        for number in list(self._pending):
            if reply := self._pending.pop(number, None):
                reply.set_result(None)

    def _answer(self, request: Message) -> None:
        try:
            result = self._handle(request)
            self.send({"reply_to": request["id"], "result": result and to_wire(result)})
            return
        except TabhandError as error:
            failure = error
        except Exception as error:
            _log.exception("request failed")
            failure = TabhandError(
                "internal", f"The host hit an unexpected {type(error).__name__}; run `tabhand doctor`."
            )
        try:
            self.send(
                {"reply_to": request["id"], "error": {"code": failure.code, "message": failure.message}}
            )
        except TabhandError:
            _log.info("answer dropped: %s", failure.code)


def _lost() -> TabhandError:
    return TabhandError("disconnected", "The connection to the browser was lost.")
