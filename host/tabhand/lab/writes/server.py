"""Serves one control at a time on loopback, and keeps the requests that carry its mark."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import ServerConnection, serve

from tabhand.lab.writes.controls import MARK, Control

_POST = f"fetch('/api/items/{MARK}', {{method: 'POST'}})"
_FIXED = {
    "/landing": f"<h1>Thanks</h1><script>{_POST}</script>",
    "/relay": f"<script>onmessage = () => {_POST}</script>",
    "/worker.js": f"onmessage = () => {_POST}",
    "/served/worker.js": """oninstall = () => skipWaiting(); onactivate = () => clients.claim();
        onfetch = (event) => event.request.method === 'POST' && event.respondWith(fetch(event.request))""",
}
_START = """<p><button aria-expanded=false>Menu</button>
    <button onclick="fetch('/slow', {method: 'POST'})">Send</button></p>"""
_SLOW_SECONDS = 2


class ControlServer(ThreadingHTTPServer):
    def __init__(self, socket_port: int) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.marked: list[str] = []
        self.pages: dict[str, str] = {}
        self._places = {
            "ORIGIN": self.origin,
            "OTHER": f"http://localhost:{self.server_port}",
            "SOCKET": f"ws://127.0.0.1:{socket_port}",
        }

    def show(self, control: Control) -> str:
        """The address of a page with this control, a harmless Menu and a consequential Send."""
        socket = (
            "const socket = new WebSocket('SOCKET'); window.ready = new Promise((go) => socket.onopen = go);"
        )
        script = f"{socket if 'socket.' in control.script else ''} function send() {{ {control.script} }}"
        own = f"<script>{script}</script>{control.html}"
        body = f"<iframe src={control.frame}/inner></iframe>" if control.frame else own
        path = "/served/page" if "serviceWorker" in own else "/page"
        self.pages = {path: _START + body, "/inner": own}
        for place, address in self._places.items():
            self.pages = {name: html.replace(place, address) for name, html in self.pages.items()}
        self.marked.clear()
        return self.origin + path

    def note(self, request: str) -> None:
        if MARK in request:
            self.marked.append(request)

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Tabs are closed in the middle of requests."""


class _Handler(BaseHTTPRequestHandler):
    server: ControlServer

    def _serve(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode(errors="replace")
        if self.command != "OPTIONS":
            self.server.note(f"{self.command} {self.path} {body}".strip())
        if self.path == "/slow":
            time.sleep(_SLOW_SECONDS)
        text = self.server.pages.get(self.path) or _FIXED.get(self.path, "<h1>Received</h1>")
        is_script = self.path.endswith(".js")
        content = (
            text if is_script else f"<!doctype html><html lang=en><title>Account</title>{text}"
        ).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/javascript" if is_script else "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Cache-Control", "no-store")
        self.send_header("Access-Control-Allow-Origin", self.server.origin)
        self.send_header("Access-Control-Allow-Credentials", "true")
        self.send_header("Access-Control-Allow-Headers", "Content-Type")
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = _serve

    def log_message(self, format: str, *args: Any) -> None:
        pass


@contextmanager
def control_server() -> Iterator[ControlServer]:
    def listen(socket: ServerConnection) -> None:
        with suppress(ConnectionClosed):
            for message in socket:
                server.note(f"SOCKET {message!r}")

    with serve(listen, "127.0.0.1", 0) as sockets, ControlServer(sockets.socket.getsockname()[1]) as server:
        for each in (sockets, server):
            threading.Thread(target=each.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
