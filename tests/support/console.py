"""A single-page console with no forms, on a server that stores its jobs and settings."""

import json
import mimetypes
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

FIXTURES = Path(__file__).parents[2] / "fixtures"


def _jobs():
    names = ["nightly_backup", "nightly_backup_eu", "send_invoices", "price_check"]
    owners = ["Amara", "Bruno", "Amara", "Chen"]
    return {
        str(number): {"name": name, "owner": owner, "retries": "3", "on": True, "starred": False}
        for number, (name, owner) in enumerate(zip(names, owners, strict=True), 1)
    }


@dataclass
class Console:
    home: Path
    jobs: dict = field(default_factory=_jobs)
    settings: dict = field(default_factory=lambda: {"banner": "Welcome", "quota": "10"})
    question: str = "Are you sure that you want to delete {name}? This can't be undone."
    writes: list = field(default_factory=list)
    url: str = ""

    def job(self, name):
        return next((job for job in self.jobs.values() if job["name"] == name), None)


class _Handler(BaseHTTPRequestHandler):
    def _send(self, body, kind="application/json"):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        console = self.server.console
        if self.path != "/api/state":
            path = FIXTURES / "components" / self.path.partition("?")[0].lstrip("/")
            path = path if path.is_file() else console.home
            return self._send(path.read_bytes(), mimetypes.guess_type(path)[0] or "font/woff2")
        state = {"jobs": console.jobs, "settings": console.settings, "question": console.question}
        return self._send(json.dumps(state).encode())

    def do_PATCH(self):
        console, key = self.server.console, self.path.rpartition("/")[2]
        sent = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        console.writes.append((self.command, self.path, sent))
        if self.command == "DELETE":
            del console.jobs[key]
        elif key == "settings":
            console.settings |= sent
        elif key == "jobs":
            console.jobs[str(len(console.writes) + 10)] = {"on": True, "starred": False} | sent
        else:
            console.jobs[key] |= sent
        self._send(b"{}")

    do_POST = do_DELETE = do_PATCH

    def log_message(self, *args):
        pass


@contextmanager
def serving_console(home=FIXTURES / "pages" / "console.html"):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.console = Console(home, url=f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server.console
        finally:
            server.shutdown()
