"""Any System One server as a backend."""

import http.client
import ipaddress
import json
from contextlib import closing
from pathlib import Path
from urllib.parse import SplitResult, urlsplit

from tabhand.decision.laya.systemone import (
    ANSWER_SECONDS,
    BackendError,
    Questions,
    Reply,
    State,
    UnanswerableError,
)
from tabhand.home import home, write_private
from tabhand.protocol.base import TabhandError
from tabhand.store.versions import refuse_newer

_KEY_VERSION = 1
_PATH = "/v1/systemone"
_MAX_REPLY_BYTES = 4 * 2**20


def is_endpoint(model: str) -> bool:
    return "://" in model


def is_loopback(host: str) -> bool:
    """By spelling alone: a name that resolves to loopback today may not tomorrow."""
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


class Endpoint:
    """Uses http.client because it follows no redirect and no proxy, so text goes only where `url` says."""

    def __init__(
        self, url: str, *, model: str = "jev-latest", key: str | None = None, allow_remote: bool = False
    ) -> None:
        self._url = _parse(url)
        self._model = model
        self._key = key or _stored_key(self.origin)
        self.remote = not is_loopback(self._url.hostname or "")
        if self.remote and not allow_remote:
            raise TabhandError(
                "model_unavailable",
                f"{self.origin} is not on this machine. To send page text there, allow it in the options "
                "or with `tabhand model use URL --allow-remote`.",
            )

    @property
    def origin(self) -> str:
        return f"{self._url.scheme}://{self._url.netloc}"

    def remember_key(self, key: str) -> None:
        """Kept out of the settings, which the extension reads, and bound to this origin."""
        refuse_newer(_key_file(), _KEY_VERSION)
        write_private(_key_file(), json.dumps({"version": _KEY_VERSION, "origin": self.origin, "key": key}))

    def answer(self, state: State, questions: Questions) -> Reply:
        status, body = self._post({"model": self._model, "state": state, "questions": questions})
        if status in (401, 403):
            raise BackendError(f"{self.origin} refused the key; set it with `tabhand model use URL --key`.")
        if status == 422:
            raise UnanswerableError(
                f"{self.origin} cannot answer this: {body[:300].decode(errors='replace')}"
            )
        if status != 200:
            raise BackendError(f"{self.origin} answered with HTTP {status}.")
        try:
            reply = json.loads(body)
        except (ValueError, RecursionError):
            reply = None
        if not isinstance(reply, dict):
            raise BackendError(f"{self.origin} did not answer with a System One reply.")
        return reply

    def _post(self, request: object) -> tuple[int, bytes]:
        url = self._url
        path = url.path.rstrip("/").removesuffix(_PATH).removesuffix("/v1") + _PATH
        headers = {"Content-Type": "application/json"}
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        connect = http.client.HTTPSConnection if url.scheme == "https" else http.client.HTTPConnection
        try:
            with closing(connect(url.netloc, timeout=ANSWER_SECONDS)) as connection:
                connection.request("POST", path, json.dumps(request).encode(), headers)
                response = connection.getresponse()
                return response.status, response.read(_MAX_REPLY_BYTES)
        except (OSError, http.client.HTTPException) as error:
            raise BackendError(f"{self.origin} gave no answer ({error}).") from error


def _parse(url: str) -> SplitResult:
    try:
        parts = urlsplit(url)
        if (
            parts.scheme in ("http", "https")
            and parts.hostname
            and parts.port != 0
            and "@" not in parts.netloc
        ):
            return parts
    except ValueError:
        pass
    raise TabhandError(
        "bad_request", "An endpoint must be an http(s) URL without credentials, like http://127.0.0.1:8791."
    )


def _key_file() -> Path:
    return home() / "endpoint-key.json"


def _stored_key(origin: str) -> str | None:
    refuse_newer(_key_file(), _KEY_VERSION)
    try:
        stored = json.loads(_key_file().read_bytes())
        return str(stored["key"]) if stored["origin"] == origin else None
    except (OSError, ValueError, LookupError, TypeError):
        return None
