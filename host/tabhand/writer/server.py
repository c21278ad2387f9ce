"""Ollama or an OpenAI-compatible server, on loopback. http.client follows no redirect and uses no proxy."""

import json
import re
import socket
import threading
import time
from concurrent.futures import Future
from contextlib import closing, suppress
from functools import cached_property
from http.client import HTTPConnection, HTTPException
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from tabhand.agent.narration import quoted
from tabhand.decision.laya.endpoint import is_loopback
from tabhand.protocol.base import TabhandError
from tabhand.writer import lm_link

ANSWER_SECONDS = 120
_LISTING_SECONDS = 5
_STOP_POLL_SECONDS = 0.05
_MAX_REPLY_BYTES = 2**20
_MAX_MODELS = 100
_THINKING_TOKENS = 4000
# Some chat templates write the opening tag themselves, so the answer has only the closing one.
_THOUGHTS = re.compile(r"^(.*?</think>|\s*<think>.*)", re.DOTALL)
# Servers differ in which of these they heed. One that refuses them is asked again without.
_NO_THINKING = {"reasoning_effort": "none", "chat_template_kwargs": {"enable_thinking": False}}
_HOSTED = re.compile(r"[:-]cloud$")


class WriterError(TabhandError):
    def __init__(self, message: str) -> None:
        super().__init__("model_unavailable", message)


class ContextFullError(WriterError):
    """The request and its answer do not fit the model's context."""


class _ThinkingRefusedError(WriterError):
    pass


class Completion(NamedTuple):
    text: str
    cut_off: bool
    has_thought: bool = False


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
        return self._listing()[0][:_MAX_MODELS]

    def chat(
        self,
        model: str,
        messages: list[dict[str, Any]],
        tokens: int,
        schema: dict[str, Any] | None = None,
        png: str = "",
    ) -> Completion:
        """`png`, in base64, goes with the last message."""
        self._require_local(model)
        if png:
            messages = [*messages[:-1], self._with_picture(model, messages[-1], png)]
        try:
            completion = self._complete(model, messages, tokens, schema, may_think=False)
        except _ThinkingRefusedError:
            completion = self._complete(model, messages, tokens + _THINKING_TOKENS, schema, may_think=True)
        else:
            if completion.has_thought and completion.cut_off:  # Some models can't be told not to think.
                completion = self._complete(
                    model, messages, tokens + _THINKING_TOKENS, schema, may_think=True
                )
        if not completion.text:
            why = (
                "only thought, and gave an empty answer" if completion.has_thought else "gave an empty answer"
            )
            raise WriterError(f"{quoted(model)} {why}; try again, or choose another model.")
        return completion

    def _with_picture(self, model: str, message: dict[str, Any], png: str) -> dict[str, Any]:
        if not self._is_ollama:
            picture = {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{png}"}}
            return message | {"content": [picture, {"type": "text", "text": message["content"]}]}
        # Some releases drop a picture in silence, and the model then makes one up.
        shown = self._request("api/show", {"model": model})
        if not isinstance(shown, dict) or "vision" not in (shown.get("capabilities") or ()):
            raise WriterError(f"{quoted(model)} can't see pictures: choose a vision model in the options.")
        return message | {"images": [png]}

    def _require_local(self, model: str) -> None:
        """Asked before each text is sent, because a name can be given to another model at any time."""
        local, can_forward = self._listing()
        if _HOSTED.search(model) or (can_forward and not {model, f"{model}:latest"} & set(local)):
            raise WriterError(
                f"{quoted(model)} is not a model that runs on this machine: it is in the cloud, on another "
                "computer, or gone. Nothing was sent; choose another in the options."
            )

    @cached_property
    def _is_ollama(self) -> bool:
        status, reply = self._exchange("api/version", None)
        return status == 200 and isinstance(reply, dict) and "version" in reply

    def _listing(self) -> tuple[list[str], bool]:
        """The local models, and whether this kind of server can pass a request on to another computer."""
        try:
            if can_forward := self._is_ollama:
                listed = self._request("api/tags")["models"] or ()
                names = [m["name"] for m in listed if not (m.get("remote_host") or m.get("remote_model"))]
            else:
                listed = self._request("v1/models")["data"] or ()
                names = [model["id"] for model in listed]
                if can_forward := any(model.get("owned_by") == lm_link.OWNER for model in listed):
                    names = lm_link.local_only(names)
            return [name for name in names if not _HOSTED.search(name)], can_forward
        except (LookupError, TypeError, AttributeError):
            raise self._malformed() from None

    def _complete(
        self,
        model: str,
        messages: list[dict[str, Any]],
        tokens: int,
        schema: dict[str, Any] | None,
        may_think: bool,
    ) -> Completion:
        request: dict[str, Any] = {"model": model, "messages": messages, "stream": False}
        temperature = 0 if schema else 0.3
        try:
            if self._is_ollama:
                # Its OpenAI route has no way to keep it from cutting a long prompt in silence.
                request |= {"truncate": False, "shift": False, "format": schema}
                request["options"] = {"num_predict": tokens, "temperature": temperature}
                reply = self._request("api/chat", request | ({} if may_think else {"think": False}))
                message, ending, used = reply["message"], reply.get("done_reason"), reply.get("eval_count")
            else:
                request |= {"max_tokens": tokens, "temperature": temperature}
                if schema:
                    wanted = {"name": "answer", "strict": True, "schema": schema}
                    request["response_format"] = {"type": "json_schema", "json_schema": wanted}
                reply = self._request("v1/chat/completions", request | ({} if may_think else _NO_THINKING))
                message, ending = reply["choices"][0]["message"], reply["choices"][0].get("finish_reason")
                used = (reply.get("usage") or {}).get("completion_tokens")
            text, tagged = _THOUGHTS.subn("", message["content"] or "")
            has_thought = any([tagged, *map(message.get, ("thinking", "reasoning", "reasoning_content"))])
            # It stopped well short of its allowance, so the context ran out.
            is_full = ending == "length" and (used or tokens) < 0.9 * tokens
        except (LookupError, TypeError, AttributeError):
            raise self._malformed() from None
        if is_full:
            raise self._context_full("")
        return Completion(text.strip().encode(errors="replace").decode(), ending == "length", has_thought)

    def _request(self, path: str, body: object = None) -> Any:
        status, reply = self._exchange(path, body)
        if status == 200:
            return reply
        if 300 <= status < 400:
            raise WriterError(f"The writer at {self.url} answered with a redirect, which is never followed.")
        said = _complaint(reply)
        if re.search(r"context (length|size|window)", said, re.IGNORECASE):
            raise self._context_full(said)
        kind = (
            _ThinkingRefusedError if re.search("reasoning|think|chat_template_kwargs", said) else WriterError
        )
        raise kind(f"The writer at {self.url} answered with HTTP {status}{said}.")

    def _context_full(self, said: str) -> ContextFullError:
        return ContextFullError(
            f"The text does not fit the context of the model at {self.url}{said}; raise its context length."
        )

    def _exchange(self, path: str, body: object) -> tuple[int, Any]:
        """On a thread, so that Stop and the time limit hold against a server that trickles its answer."""
        answer: Future[tuple[int, Any]] = Future()
        seconds = self._seconds if body else min(self._seconds, _LISTING_SECONDS)
        deadline = time.monotonic() + seconds

        def converse() -> None:
            try:
                payload = None if body is None else json.dumps(body).encode()
                connection.request(
                    "POST" if payload else "GET",
                    f"{self._base}/{path}",
                    payload,
                    {"Content-Type": "application/json"},
                )
                with connection.getresponse() as response:
                    answer.set_result((response.status, _parsed(response.read(_MAX_REPLY_BYTES))))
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


def _parsed(payload: bytes) -> Any:
    try:
        return json.loads(payload)
    except (ValueError, RecursionError):
        return None


def _complaint(reply: Any) -> str:
    error = reply.get("error") if isinstance(reply, dict) else None
    message = error.get("message") if isinstance(error, dict) else error
    return f": {quoted(message.encode(errors='replace').decode(), 200)}" if isinstance(message, str) else ""


def _bad_address() -> TabhandError:
    return TabhandError(
        "bad_request", "A writer's address must be plain http on this machine, like http://127.0.0.1:11434."
    )
