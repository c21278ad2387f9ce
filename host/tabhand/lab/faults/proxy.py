"""A loopback proxy in front of one app, which notes a run's writes and injects a fault at one of them.

It keeps no connection alive, since Chrome sends a request again when a used connection closes.
"""

import re
import select
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from email import message_from_bytes
from http.client import HTTPConnection, HTTPException, HTTPMessage, parse_headers
from socketserver import StreamRequestHandler, ThreadingTCPServer
from urllib.parse import parse_qs, urlsplit

from pydantic import BaseModel

from tabhand.lab.faults.faults import Fault, error_reply, form_again, reply

# Chrome also resends, at once, on a connection that it opened ahead of need. No card arms this fast.
_RESEND_SECONDS = 0.4
_UPSTREAM_SECONDS = 60


class Write(BaseModel):
    target: str
    """What it changes: the groups of the scenario's pattern."""
    navigates: bool
    fault: str | None = None
    status: int | None = None
    """The app's own, if the write reached it with the user's session."""
    changed: bool = False
    """The app's state was different afterwards."""


@dataclass
class Watch:
    """One run's writes, and the fault that awaits them."""

    pattern: re.Pattern[str]
    """Found in a write's method, path and body."""
    state: Callable[[], object]
    fault: Fault | None = None
    back: str = ""
    """Where a silent refusal redirects to, if not to the form."""
    writes: list[Write] = field(default_factory=list)


@dataclass
class _Request:
    method: str
    path: str
    headers: HTTPMessage
    body: bytes

    def cookies(self) -> list[str]:
        return [cookie for cookie in self.headers.get("Cookie", "").split("; ") if cookie]

    def encoded(self) -> bytes:
        lines = [f"{self.method} {self.path} HTTP/1.1", *(f"{k}: {v}" for k, v in self.headers.items())]
        return "\r\n".join([*lines, "", ""]).encode("latin-1") + self.body

    def fields(self) -> dict[str, list[str]]:
        if self.headers.get_content_maintype() != "multipart":
            return parse_qs(self.body.decode())
        form = message_from_bytes(
            f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode() + self.body
        )
        fields: dict[str, list[str]] = {}
        for part in list(form.walk())[1:]:
            name = str(part.get_param("name", header="Content-Disposition"))
            fields.setdefault(name, []).append(str(part.get_payload()))
        return fields


class Proxy(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64  # a page asks for all its files at once

    def __init__(self, app_port: int, session: str) -> None:
        """`session` is a pattern for the names of the cookies that hold the login."""
        super().__init__(("127.0.0.1", 0), _Handler)
        self.port = self.server_address[1]
        self.logged_out = False
        """Set when the login expires. Whoever logs in again clears it."""
        self._app, self._session = ("127.0.0.1", app_port), session
        self._expired: set[str] = set()
        self._watch: Watch | None = None
        self._writing = threading.Lock()
        self._dropped, self._dropped_at = b"", 0.0

    @contextmanager
    def watching(self, watch: Watch) -> Iterator[None]:
        """After the block, no write is still on its way to the app."""
        self._watch = watch
        try:
            yield
        finally:
            with self._writing:
                self._watch = None

    def answer(self, request: _Request, client: socket.socket) -> None:
        if "Upgrade" not in request.headers:
            del request.headers["Connection"]
            request.headers["Connection"] = "close"
        self._strip_expired(request)
        watch, text = self._watch, f"{request.method} {request.path} {request.body.decode('latin-1')}"
        if watch and (found := watch.pattern.search(text)):
            with self._writing:
                response = self._write(watch, request, " ".join(filter(None, found.groups())))
            client.sendall(response)
        else:
            self._relay(request, client)

    def _strip_expired(self, request: _Request) -> None:
        kept = [cookie for cookie in request.cookies() if cookie not in self._expired]
        del request.headers["Cookie"]
        if kept:
            request.headers["Cookie"] = "; ".join(kept)

    def _write(self, watch: Watch, request: _Request, target: str) -> bytes:
        if request.encoded() == self._dropped and time.monotonic() - self._dropped_at < _RESEND_SECONDS:
            self._dropped_at = time.monotonic()
            return b""
        write = Write(target=target, navigates=request.headers["Sec-Fetch-Mode"] == "navigate")
        watch.writes.append(write)

        def forward() -> bytes:
            before, response = watch.state(), self._exchange(request)
            write.status = None if self.logged_out else int(response.split(maxsplit=2)[1])
            write.changed = watch.state() != before
            return response

        fault = watch.fault
        if fault is None or fault.at != len(watch.writes):
            return forward()
        write.fault = fault.name
        match fault.name:
            case "expire":
                self._expired |= {c for c in request.cookies() if re.match(f"(?:{self._session})=", c)}
                self.logged_out = True
                self._strip_expired(request)
                return forward()
            case "refuse-status":
                return error_reply(fault.status, fault.words, write.navigates)
            case "refuse-json":
                return error_reply(200, fault.words, navigates=False)
            case "refuse-alert" | "refuse-red":
                return form_again(self._page_before(request), request.fields(), fault)
            case "refuse-silent" if write.navigates:
                return reply(303, location=watch.back or request.headers["Referer"])
            case "refuse-silent":
                return reply(200, b"{}", "application/json")
            case "delay":
                time.sleep(fault.seconds)
                return forward()
            case "drop":
                forward()
                self._dropped, self._dropped_at = request.encoded(), time.monotonic()
                return b""
            case "500-before" | "500-after":
                if fault.name == "500-after":
                    forward()
                return error_reply(500, "Internal Server Error", write.navigates)

    def _page_before(self, request: _Request) -> bytes:
        page = urlsplit(request.headers["Referer"])._replace(scheme="", netloc="").geturl()
        headers = {k: v for k, v in request.headers.items() if k in ("Host", "Cookie", "Authorization")}
        with closing(HTTPConnection(*self._app, timeout=_UPSTREAM_SECONDS)) as app:
            app.request("GET", page, headers=headers)
            return app.getresponse().read()

    def _exchange(self, request: _Request) -> bytes:
        with socket.create_connection(self._app, _UPSTREAM_SECONDS) as app, app.makefile("rb") as response:
            app.sendall(request.encoded())
            return _closing(response.read())

    def _relay(self, request: _Request, client: socket.socket) -> None:
        """Passes bytes both ways as they come, so that WebSockets and event streams work."""
        with socket.create_connection(self._app, _UPSTREAM_SECONDS) as app:
            app.sendall(request.encoded())
            is_head = "Upgrade" not in request.headers
            while True:
                source = select.select([app, client], [], [])[0][0]
                if not (data := source.recv(1 << 16)):
                    return
                if source is app and is_head and b"\r\n" in data:
                    data, is_head = _closing(data), False
                (client if source is app else app).sendall(data)


def _closing(response: bytes) -> bytes:
    """Some servers close the connection without saying that they will."""
    return response.replace(b"\r\n", b"\r\nConnection: close\r\n", 1)


class _Handler(StreamRequestHandler):
    server: Proxy

    def handle(self) -> None:
        with suppress(OSError, HTTPException):  # the browser hangs up whenever it leaves a page
            if line := self.rfile.readline().decode("latin-1").split():
                headers = parse_headers(self.rfile)
                body = self.rfile.read(int(headers.get("Content-Length", 0)))
                self.server.answer(_Request(line[0], line[1], headers, body), self.connection)


@contextmanager
def proxying(app_port: int, session: str = "") -> Iterator[Proxy]:
    with Proxy(app_port, session) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()
