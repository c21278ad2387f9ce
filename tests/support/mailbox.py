"""A list of mails in the many shapes that lists take, on a server that knows what was done to which."""

import json
import threading
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass, field
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from support.site import ROOT

SENDERS = ("noreply@shop.test", "Bob Stone", "noreply@bank.test", "Alice Wu", "noreply-team@corp.test")
SUBJECTS = ("Your receipt", "Why do noreply mails bounce?", "Statement", "Archive policy", "Lunch")
COMMANDS = ("Archive", "Delete", "Star")


@dataclass
class Mailbox:
    """`controls`: buttons, forms, hover, menu, lazy-menu, toolbar, lazy-toolbar, twice (a button that
    asks in place) or none (only a mail's own page has them).
    `paging`: links, script, more or scroll. `confirm`: the page asks in a dialog of its own making."""

    count: int = 10
    per_page: int = 5
    controls: str = "buttons"
    paging: str = "links"
    confirm: bool = False
    table: bool = True
    refuses: tuple = ()
    on_command: object = lambda number: None
    log: list = field(default_factory=list)
    url: str = ""

    @property
    def done(self):
        return Counter(self.log)

    def from_noreply(self):
        return [n for n in range(1, self.count + 1) if SENDERS[(n - 1) % 5].startswith("noreply@")]

    def mails(self):
        gone = {number for command, number in self.log if command != "Star"}
        return [
            {
                "id": n,
                "cells": [
                    SENDERS[(n - 1) % 5],
                    f"{SUBJECTS[(n - 1) % 5]} {100 + n}",
                    f"{2024 + n % 2}-03-04",
                ],
                "starred": ("Star", n) in self.log,
            }
            for n in range(1, self.count + 1)
            if n not in gone
        ]


def _own_page(mail):
    forms = (
        f"<form method=post action='/do?do={command}&id={mail['id']}'><button>{command} mail</button></form>"
        for command in COMMANDS
    )
    return f"<title>Mail</title><h1>{mail['cells'][1]}</h1><p>From {mail['cells'][0]}</p>{''.join(forms)}"


class _Handler(BaseHTTPRequestHandler):
    def _send(self, status, body="", **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "text/html; charset=utf-8", **headers}.items():
            self.send_header(name, value)
        self.send_header("Cache-Control", "no-store")
        self.send_header("Content-Length", str(len(body.encode())))
        self.end_headers()
        self.wfile.write(body.encode())

    def do_GET(self):
        box = self.server.mailbox
        if self.path == "/mails":
            return self._send(200, json.dumps(box.mails()))
        if self.path.startswith("/mail/"):
            mail = next((mail for mail in box.mails() if self.path == f"/mail/{mail['id']}"), None)
            return self._send(200, _own_page(mail)) if mail else self._send(404)
        shape = {name: getattr(box, name) for name in ("per_page", "controls", "paging", "confirm", "table")}
        data = escape(json.dumps(shape | {"mails": box.mails(), "commands": COMMANDS}))
        page = (ROOT / "fixtures/pages/bulk/inbox.html").read_text(encoding="utf-8")
        return self._send(200, page.replace("{{data}}", data))

    def do_POST(self):
        box = self.server.mailbox
        query = parse_qs(urlsplit(self.path).query)
        numbers = [int(number) for number in query["id"]]
        if set(numbers) & set(box.refuses):
            return self._send(403)
        for number in numbers:
            box.log.append((query["do"][0], number))
            box.on_command(number)
        return self._send(303, Location="/") if box.controls in ("forms", "none") else self._send(200)

    def log_message(self, *args):
        pass


@contextmanager
def mailbox(**shape):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.handle_error = lambda *_: None  # Tests close tabs in the middle of requests.
        server.mailbox = Mailbox(url=f"http://127.0.0.1:{server.server_port}/", **shape)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server.mailbox
        finally:
            server.shutdown()
