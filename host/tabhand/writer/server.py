"""An OpenAI-compatible server on loopback. http.client follows no redirect and uses no proxy."""

import json
import re
import socket
import threading
import time
from concurrent.futures import Future
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from tabhand.agent.narration import quoted
from tabhand.decision.endpoint import is_loopback
from tabhand.protocol.base import TabhandError

ANSWER_SECONDS = 120
_LISTING_SECONDS = 5
_STOP_POLL_SECONDS = 0.05
_MAX_REPLY_BYTES = 2**20
_MAX_MODELS = 100
_THOUGHTS = re.compile(r"^\s*<think>.*?(</think>|$)", re.DOTALL)
# Ollama lists models that it runs on its maker's servers beside its own.
_HOSTED = re.compile(r"[:-]cloud$")


class WriterError(TabhandError):
    def __init__(self, message: str) -> None:
        super().__init__("model_unavailable", message)


class Completion(NamedTuple):
    text: str
    cut_off: bool


class Server:
    def __init__(
        self, url: str, stop: threading.Event | None = None, seconds: float = ANSWER_SECONDS
    ) -> None:
        try:
            parts = urlsplit(url if "://" in url else f"http://{url}")
            self._address = (parts.hostname or "", parts.port or 80)
        except ValueError:
            raise _bad_address() from None
        if parts.scheme != "http" or "@" in parts.netloc or not re.fullmatch(r"[!-~]*", parts.path):
            raise _bad_address()
        if not is_loopback(self._address[0]):
            raise _bad_address()
        self._base = parts.path.rstrip("/").removesuffix("/chat/completions").removesuffix("/v1")
        self.url = f"http://{parts.netloc}{self._base}"
        self._stop, self._seconds = stop or threading.Event(), seconds

    def models(self) -> list[str]:
        """Those that run on this machine."""
        reply = self._request("models", None, min(self._seconds, _LISTING_SECONDS))
        try:
            names = [model["id"] for model in reply["data"] or ()]
            return [name for name in names if not _HOSTED.search(name)][:_MAX_MODELS]
        except (LookupError, TypeError):
            raise self._malformed() from None

    def chat(
        self, model: str, messages: list[dict[str, str]], tokens: int, schema: dict[str, Any] | None = None
    ) -> Completion:
        if _HOSTED.search(model):
            raise WriterError(f"{quoted(model)} runs in the cloud; choose a model that runs on this machine.")
        request = {"model": model, "messages": messages, "max_tokens": tokens, "temperature": 0.3}
        if schema:
            wanted = {"name": "answer", "strict": True, "schema": schema}
            request |= {"temperature": 0, "response_format": {"type": "json_schema", "json_schema": wanted}}
        reply = self._request("chat/completions", request, self._seconds)
        try:
            choice = reply["choices"][0]
            text = _THOUGHTS.sub("", choice["message"]["content"] or "").strip()
            completion = Completion(
                text.encode(errors="replace").decode(), choice.get("finish_reason") == "length"
            )
        except (LookupError, TypeError):
            raise self._malformed() from None
        if not completion.text:
            raise WriterError(f"{quoted(model)} gave an empty answer; try again, or choose another model.")
        return completion

    def _request(self, path: str, body: object, seconds: float) -> Any:
        status, payload = self._exchange(f"{self._base}/v1/{path}", body, seconds)
        try:
            reply = json.loads(payload)
        except (ValueError, RecursionError):
            reply = None
        if 300 <= status < 400:
            raise WriterError(f"The writer at {self.url} answered with a redirect, which is never followed.")
        if status != 200:
            raise WriterError(f"The writer at {self.url} answered with HTTP {status}{_complaint(reply)}.")
        return reply

    def _exchange(self, path: str, body: object, seconds: float) -> tuple[int, bytes]:
        """On a thread, so that Stop and the time limit hold against a server that trickles its answer."""
        answer: Future[tuple[int, bytes]] = Future()
        deadline = time.monotonic() + seconds

        def converse() -> None:
            try:
                payload = None if body is None else json.dumps(body).encode()
                connection.request(
                    "POST" if payload else "GET", path, payload, {"Content-Type": "application/json"}
                )
                with connection.getresponse() as response:
                    answer.set_result((response.status, response.read(_MAX_REPLY_BYTES)))
            except (OSError, HTTPException, ValueError) as error:
                answer.set_exception(error)
            finally:
                connection.close()

        connection = HTTPConnection(*self._address, timeout=min(seconds, _LISTING_SECONDS))
        try:
            connection.connect()
        except OSError:
            raise WriterError(
                f"No writer answers at {self.url}: start its server, or choose another in the options."
            ) from None
        # Hanging up is what tells the server to stop writing.
        with closing(connection.sock.dup()) as line:
            connection.sock.settimeout(None)
            threading.Thread(target=converse, daemon=True).start()
            while not self._stop.is_set() and time.monotonic() < deadline:
                with suppress(TimeoutError):
                    if answer.exception(_STOP_POLL_SECONDS):
                        raise WriterError(f"The writer at {self.url} broke off without a whole answer.")
                    return answer.result()
            with suppress(OSError):
                line.shutdown(socket.SHUT_RDWR)
        if self._stop.is_set():
            raise TabhandError("stopped", "You stopped the run.")
        raise WriterError(f"The writer at {self.url} did not answer within {seconds:g} seconds.")

    def _malformed(self) -> WriterError:
        return WriterError(f"The server at {self.url} did not answer as an OpenAI-compatible one does.")


def _complaint(reply: Any) -> str:
    error = reply.get("error") if isinstance(reply, dict) else None
    message = error.get("message") if isinstance(error, dict) else error
    return f": {quoted(message.encode(errors='replace').decode(), 200)}" if isinstance(message, str) else ""


def _bad_address() -> TabhandError:
    return TabhandError(
        "bad_request", "A writer's address must be plain http on this machine, like http://127.0.0.1:11434."
    )
