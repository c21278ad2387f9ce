"""A profile, contacts and a cart on a server that stores them, and that can answer a write wrongly."""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

NAV = "<nav><a href=/profile>Profile</a> <a href=/contacts>Contacts</a> <a href=/shop>Shop</a></nav>"
BY_FETCH = """<script>addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target, row = form.closest("tr");
  row?.remove();
  fetch(form.getAttribute("action"), { method: "POST", body: new URLSearchParams(new FormData(form)) });
})</script>"""
SIGN_IN = """<title>Welcome back</title><form method=post action=/login><label>User <input name=user></label>
<label>Password <input type=password name=password></label><button id=enter>Log in</button></form>"""
SINGLE_SIGN_ON = """<title>Sign in</title><h1>Sign in</h1>
<form method=post action=/login><button id=enter>Continue with Keystone</button></form>"""


@dataclass
class Office:
    """`faults` has one for each write in turn: None, expire, sso, alert, red, plain, errors, silent, praise,
    500, 500-after or drop. All but the last two store nothing."""

    by_fetch: bool = False
    faults: list = field(default_factory=list)
    extra: str = ""
    profile: dict = field(default_factory=lambda: {"display": "Pat", "city": "Leeds"})
    contacts: list = field(default_factory=lambda: ["Amara Osei", "Bruno Keller", "Chen Wei"])
    cart: list = field(default_factory=list)
    stored: list = field(default_factory=list)
    dropped: dict | None = None
    wall: str = ""
    url: str = ""

    def page(self, path, sent=None, message=""):
        def form(action, inner, button):
            return f"<form method=post action={action}>{inner}<button>{button}</button></form>"

        def fields(labels, values):
            return "".join(
                f'<p><label>{label} <input name={name} value="{escape(values.get(name, ""))}"></label></p>'
                for name, label in labels.items()
            )

        def rows(names, action, button):
            cells = (
                f"<tr><td>{name}<td>" + form(action, f'<input type=hidden name=name value="{name}">', button)
                for name in names
            )
            return f"<table><thead><tr><th>Name<th></thead><tbody>{''.join(cells)}</table>"

        labels = {"display": "Display name", "city": "City"}
        title, body = {
            "/profile": ("Profile", form(path, fields(labels, sent or self.profile), "Save")),
            "/contacts": ("Contacts", "<a href=/new>New contact</a>" + rows(self.contacts, path, "Delete")),
            "/new": ("New contact", form(path, fields({"name": "Name", "city": "City"}, sent or {}), "Save")),
            "/shop": ("Shop", rows(["Steel kettle", "Oak tray"], "/cart", "Add to cart")),
            "/cart": ("Cart", "".join(f"<p>{name}</p>" for name in self.cart)),
        }[path]
        scripts = BY_FETCH * self.by_fetch + self.extra
        return f"<title>{title}</title>{NAV}<main><h1>{title}</h1>{message}{body}</main>{scripts}"

    def store(self, path, sent):
        self.stored.append((path, sent))
        if path == "/profile":
            self.profile = sent
        elif path == "/contacts":
            self.contacts.remove(sent["name"])
        else:
            (self.cart if path == "/cart" else self.contacts).append(sent["name"])


class _Handler(BaseHTTPRequestHandler):
    def _send(self, status, body="", kind="text/html; charset=utf-8", **headers):
        self.send_response(status)
        for name, value in {"Content-Type": kind, "Content-Length": len(body.encode()), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def do_GET(self):
        office, (path, _, query) = self.server.office, self.path.partition("?")
        if path == "/gate":
            return self._send(200, office.wall)
        if office.wall:
            return self._send(302, Location="/gate")
        if path == "/favicon.ico":
            return self._send(404)
        return self._send(200, office.page(path, message="<p role=status>Saved.</p>" * (query == "saved")))

    def do_POST(self):
        office, path = self.server.office, self.path
        sent = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        if path == "/login":
            office.wall = ""
            return self._send(303, Location="/shop")
        if office.dropped == sent:  # Chrome itself sends a request again if an idle socket closes under it.
            return None
        fault = office.faults.pop(0) if office.faults and not office.wall else None
        office.wall = {"expire": SIGN_IN, "sso": SINGLE_SIGN_ON}.get(fault, office.wall)
        lines = {
            "alert": "<p role=alert>That username is already taken.</p>",
            "red": "<p style='color:#c00'>Somebody else goes by this name.</p>",
            "plain": "<p>Somebody else goes by this name.</p>",
        }
        if office.wall:
            return self._send(302, Location="/gate")
        if fault in lines:
            return self._send(200, office.page(path, sent, lines[fault]))
        if fault == "errors":
            return self._send(200, json.dumps({"errors": [{"message": "Quota reached"}]}), "application/json")
        if fault in (None, "500-after", "drop"):
            office.store(path, sent)
        if fault == "drop":
            office.dropped = sent
            return None
        if fault in ("500", "500-after"):
            return self._send(500, "<h1>Server error</h1>")
        if office.by_fetch:
            return self._send(200, "{}", "application/json")
        return self._send(303, Location=path.replace("/new", "/contacts") + "?saved" * (fault == "praise"))

    def log_message(self, *args):
        pass


@contextmanager
def office(**shape):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.handle_error = lambda *_: None  # Tests close tabs in the middle of requests.
        server.office = Office(url=f"http://127.0.0.1:{server.server_port}", **shape)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server.office
        finally:
            server.shutdown()
