"""A server for fixtures/pages on two origins, which records what it is sent."""

import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

ROOT = Path(__file__).parents[2]


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    query: dict
    body: str
    headers: dict = field(default_factory=dict, compare=False)


class Site:
    """`?delay=MS` slows any answer. A POST, PUT, PATCH or DELETE gets 200, or what `?status=N` says."""

    def __init__(self):
        self.port = 0
        self.requests = []
        self.pages = {}

    def url(self, path=""):
        return f"http://127.0.0.1:{self.port}/{path.lstrip('/')}"

    def other_url(self, path=""):
        """The same files on another site, so that a frame of it runs in another process."""
        return f"http://localhost:{self.port}/{path.lstrip('/')}"

    def page(self, html, path=None, headers=None):
        """Serve this HTML and return its URL."""
        path = "/" + (path or f"inline-{len(self.pages)}.html").lstrip("/")
        self.pages[path] = html, headers or {}
        return self.url(path)

    @property
    def writes(self):
        return [request for request in self.requests if request.method != "GET"]


class _Handler(SimpleHTTPRequestHandler):
    extensions_map = {".html": "text/html; charset=utf-8", ".js": "text/javascript; charset=utf-8"}

    def __init__(self, site, *args, **kwargs):
        self.site = site
        super().__init__(*args, **kwargs)

    def _record(self):
        url = urlsplit(self.path)
        query = {name: values[-1] for name, values in parse_qs(url.query).items()}
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode(errors="replace")
        request = Request(self.command, url.path, query, body, dict(self.headers))
        self.site.requests.append(request)
        time.sleep(int(query.get("delay", 0)) / 1000)
        return request

    def _answer(self, status, html, headers):
        body = html.encode()
        self.send_response(status)
        for name, value in {"Content-Type": "text/html; charset=utf-8", **headers}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        request = self._record()
        if request.path in self.site.pages:
            html, headers = self.site.pages[request.path]
            self._answer(302 if "Location" in headers else 200, html, headers)
        else:
            super().do_GET()

    def do_POST(self):
        request = self._record()
        page = self.site.pages.get(request.path, ("<title>Received</title><h1>Received</h1>", {}))
        self._answer(303 if "Location" in page[1] else int(request.query.get("status", 200)), *page)

    do_PUT = do_PATCH = do_DELETE = do_POST

    def log_message(self, *args):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, request, client_address):
        pass  # Tests close tabs in the middle of requests.


@contextmanager
def serving(directory=ROOT / "fixtures" / "pages"):
    site = Site()
    with _Server(("127.0.0.1", 0), partial(_Handler, site, directory=directory)) as server:
        site.port = server.server_port
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield site
        finally:
            server.shutdown()
