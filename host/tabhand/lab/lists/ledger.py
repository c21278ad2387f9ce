"""A site with one list of invoices, shown by each grid in fixtures/lists and by pagers of its own."""

import json
import random
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from decimal import Decimal
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

FOLDER = Path(__file__).parents[4] / "fixtures" / "lists"
COLUMNS = {"number": "Invoice", "customer": "Customer", "status": "Status", "total": "Total"}
_CUSTOMERS = ("Acme Labs", "Globex", "Initech", "Umbrella", "Hooli", "Vandelay")
_HEAD = '<!doctype html><html lang="en"><title>Invoices</title><h1>Invoices</h1>'
_SIGN_IN = (
    "<h1>Sign in</h1><form method=post><input name=user><input type=password><button>Go</button></form>"
)


@dataclass
class Invoice:
    id: int
    customer: str
    status: str
    amount: Decimal

    @property
    def cells(self) -> dict[str, str]:
        texts = (f"INV-{self.id}", self.customer, self.status, f"${self.amount:,.2f}")
        return dict(zip(COLUMNS, texts, strict=True))


def invoices(count: int) -> list[Invoice]:
    """Acme's come late in the list, after its lookalike Acme Labs."""
    chance = random.Random(count)
    late = {count // 2, count - 2, count - 1}
    return [
        Invoice(
            1001 + at,
            "Acme" if at in late else _CUSTOMERS[at % len(_CUSTOMERS)],
            chance.choices(("Paid", "Sent", "Overdue"), (5, 4, 2))[0],
            Decimal(chance.randrange(500, 250_000)) / 100,
        )
        for at in range(count)
    ]


@dataclass
class Ledger:
    url: str = ""
    rows: list[Invoice] = field(default_factory=list)
    commands: list[tuple[str, int]] = field(default_factory=list)
    """Every command that reached the server, with its invoice."""
    before_rows: Callable[[int], int | None] = lambda _: None
    """Injects faults. It is given the offset that is asked for, and may return a status to answer with."""

    def reset(self, count: int) -> None:
        self.rows, self.commands, self.before_rows = invoices(count), [], lambda _: None

    def address(self, widget: str, mode: str, **options: object) -> str:
        return f"{self.url}/{widget}?{urlencode({'mode': mode, **options})}"

    def carry_out(self, command: str, number: int) -> None:
        self.commands.append((command, number))
        if command == "delete":
            self.rows = [row for row in self.rows if row.id != number]
        for row in self.rows:
            row.status = "Paid" if row.id == number else row.status


def _pager(query: dict[str, str], page: int, pages: int) -> str:
    def link(label: object, to: int) -> str:
        leads_on = to != page and 1 <= to <= pages
        return (
            f'<a href="?{urlencode(query | {"page": to})}">{label}</a>'
            if leads_on
            else f"<span>{label}</span>"
        )

    def button(label: str, to: int) -> str:
        return f"<button name=page value={to} {'' if 1 <= to <= pages else 'disabled'}>{label}</button>"

    match query["mode"]:
        case "links":
            return f"{link('« Previous', page - 1)} {link('Next »', page + 1)}"
        case "numbers":
            return " ".join(
                link(number, number) for number in range(max(1, page - 2), min(pages, page + 2) + 1)
            )
        case "select":
            options = "".join(f"<option {'selected' * (n == page)}>{n}" for n in range(1, pages + 1))
            kept = "".join(
                f"<input type=hidden name={name} value={query[name]}>" for name in query.keys() - {"page"}
            )
            return f"<form>{kept}Page <select name=page onchange=form.submit()>{options}</select></form>"
        case _:
            return f"<form method=post>{button('Previous', page - 1)} {button('Next', page + 1)}</form>"


def _rendered(ledger: Ledger, query: dict[str, str], page: int, size: int) -> str:
    fields = [name for name in COLUMNS if name != "number" or "twins" not in query]

    def row(invoice: Invoice) -> str:
        forms = (
            f"<form method=post action=/invoices/{invoice.id}/{command} style=display:inline>"
            f"<button>{label}</button></form>"
            for command, label in (("pay", "Mark paid"), ("delete", "Delete"))
        )
        return f"<tr>{''.join(f'<td>{invoice.cells[name]}' for name in fields)}<td>{' '.join(forms)}"

    head = "".join(f"<th>{COLUMNS[name]}" for name in fields)
    body = "".join(map(row, ledger.rows[(page - 1) * size : page * size]))
    pager = _pager(query, page, -(-len(ledger.rows) // size))
    return f"<table><thead><tr>{head}<th><tbody>{body}</table><div>{pager}</div>"


class _Handler(SimpleHTTPRequestHandler):
    def __init__(self, ledger: Ledger, *arguments: Any) -> None:
        self.ledger = ledger
        super().__init__(*arguments, directory=str(FOLDER))

    def _send(self, body: str, status: int = 200, kind: str = "text/html", location: str = "") -> None:
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        if location:
            self.send_header("Location", location)
        self.end_headers()
        self.wfile.write(body.encode())

    def _page(self, main: str, after: str = "") -> None:
        self._send(f"{_HEAD}<main>{main}</main>{after}")

    def _fails(self, offset: int) -> bool:
        status = self.ledger.before_rows(offset)
        if status:
            self._send("<h1>Something went wrong</h1>", status, location="/sign-in" * (status == 302))
        return bool(status)

    def do_GET(self, posted: str = "") -> None:
        address = urlsplit(self.path)
        name, query = address.path.strip("/"), dict(parse_qsl(f"{address.query}&{posted}"))
        if name == "api/invoices":
            offset = int(query.get("offset", 0))
            if not self._fails(offset):
                asked = self.ledger.rows[offset : offset + int(query["limit"])]
                reply = {
                    "total": len(self.ledger.rows),
                    "rows": [{"id": row.id, **row.cells} for row in asked],
                }
                self._send(json.dumps(reply), kind="application/json")
        elif name == "sign-in":
            self._send(_SIGN_IN)
        elif name == "server":
            page, size = int(query.get("page", 1)), int(query.get("size", 10))
            if not self._fails((page - 1) * size):
                self._page(_rendered(self.ledger, query, page, size))
        elif name == "script":
            self._page("", '<script src="plain.js"></script>')
        elif "mode" in query:
            style = (
                f'<link rel="stylesheet" href="dist/{name}.css">' * (FOLDER / "dist" / f"{name}.css").exists()
            )
            self._page("", f'{style}<script src="dist/{name}.js"></script>')
        else:
            super().do_GET()

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        if not (command := re.fullmatch(r"(/api)?/invoices/(\d+)/(pay|delete)", self.path)):
            self.do_GET(body)
            return
        self.ledger.carry_out(command[3], int(command[2]))
        if command[1]:
            self._send("{}", kind="application/json")
        else:
            self._send("", 303, location=self.headers["Referer"])

    def log_message(self, *arguments: Any) -> None:
        pass


class _Server(ThreadingHTTPServer):
    def handle_error(self, *arguments: Any) -> None:
        """Tabs are closed in the middle of requests."""


@contextmanager
def serving_ledger(count: int = 47) -> Iterator[Ledger]:
    ledger = Ledger(rows=invoices(count))
    with _Server(("127.0.0.1", 0), partial(_Handler, ledger)) as server:
        ledger.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield ledger
        finally:
            server.shutdown()
