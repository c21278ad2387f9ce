"""Notes behind a login. It reads its files only at start, so a restore must restart it."""

import secrets
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

LOGIN = "<form method=post action=/login><input name=password type=password></form>"
NOTES = """<pre>{}</pre><form method=post><button id=add formaction=/add>Add</button>
<button id=wipe formaction=/wipe onclick="return confirm('Sure?')">Wipe</button></form>"""

state = {name: Path(name).read_text() for name in ("notes", "session")}


def store(name, text):
    state[name] = text
    Path(name).write_text(text)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        known = self.headers["Cookie"] == f"session={state['session']}"
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write((NOTES.format(state["notes"]) if known else LOGIN).encode())

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        if self.path == "/login":
            store("session", secrets.token_hex())
        else:
            store("notes", state["notes"] + "new\n" if self.path == "/add" else "")
        self.send_response(303)
        self.send_header("Set-Cookie", f"session={state['session']}")
        self.send_header("Location", "/")
        self.end_headers()


ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
