"""A small back office: lists of records, five to a page, each record with a page of its own and a form."""

import threading
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

_PAGE = 5


def _table(columns, *rows):
    return {
        number: dict(zip(columns.split(","), row.split(","), strict=True))
        for number, row in enumerate(rows, 1)
    }


RECORDS = {
    "invoices": _table(
        "Invoice,Customer,Status,Amount,Note",
        "INV-101,Globex,Overdue,$1200.00,",
        "INV-102,Initech,Paid,$80.00,",
        "INV-103,Initech,Overdue,$450.00,",
        "INV-104,Acme,Unpaid,$2600.00,",
        "INV-105,Globex,Paid,$300.00,",
        "INV-106,Acme,Overdue,$1500.00,",
        "INV-107,Umbrella,Unpaid,$95.00,",
    ),
    "drafts": _table(
        "Title,Created,Comments",
        "Spring menu,2026-03-14,3",
        "Harbour walk,2025-01-20,0",
        "Gift guide,2026-08-02,0",
        "Winter hours,2024-11-05,2",
        "Team photos,2026-05-30,0",
        "Price list,2025-06-18,0",
    ),
    "orders": _table(
        "Order,Buyer,Total", "A-11,Pia,$40.00", "A-12,Noor,$910.00", "A-13,Ivo,$75.00", "A-14,Kim,$220.00"
    ),
    "products": _table("Name,Price,Stock", "Kettle,40.00,12", "Oak tray,19.99,3"),
    "tickets": _table(
        "Subject,State,Assignee,Priority",
        "Printer jam,Open,sam,Low",
        "VPN drops,Open,lee,Low",
        "Slow search,Closed,sam,Low",
        "Broken badge,Open,sam,Normal",
    ),
    "users": _table("Name", "Erin", "Farid"),
}
_FIELDS = {"Note": "text", "Price": "number", "Stock": "number", "Name": "text"}
_COMMANDS = {"invoices": ["Send reminder", "Download PDF"]}


@dataclass
class Books:
    url: str = ""
    records: dict = field(default_factory=lambda: deepcopy(RECORDS))
    profile: dict = field(default_factory=lambda: {"Display name": "Pat", "Time zone": "Lisbon", "Note": ""})
    commands: list = field(default_factory=list)
    """Each command other than Delete and Save, with its record's name."""

    def names(self, kind):
        return [next(iter(record.values())) for record in self.records[kind].values()]

    def gone(self, kind):
        before = (next(iter(record.values())) for record in RECORDS[kind].values())
        return [name for name in before if name not in self.names(kind)]

    @property
    def is_untouched(self):
        return (self.records, self.profile, self.commands) == (RECORDS, Books().profile, [])

    def page(self, path, query):
        kind, _, number = path.strip("/").partition("/")
        if kind == "profile":
            title, body = (
                "Profile",
                _form(path, "".join(_input(*pair) for pair in self.profile.items()), "Save"),
            )
        elif number == "new":
            title, body = f"New {kind[:-1]}", _form(path, _input("Name", ""), "Save")
        elif number:
            title, body = self._record(path, kind, self.records[kind][int(number)])
        else:
            title, body = kind.title(), self._list(kind, int(query.get("page", 1)))
        links = " ".join(f"<a href=/{name}>{name.title()}</a>" for name in (*RECORDS, "profile"))
        return f"<title>{title}</title><nav>{links}</nav><main><h1>{title}</h1>{body}</main>"

    def _record(self, path, kind, record):
        facts = "".join(
            f"<dt>{name}<dd>{value}" for name, value in record.items() if name not in (*_FIELDS, "Priority")
        )
        fields = "".join(
            _input(name, value) for name, value in record.items() if name in (*_FIELDS, "Priority")
        )
        commands = "".join(
            _form(f"{path}/{name.replace(' ', '+')}", "", name)
            for name in (*_COMMANDS.get(kind, ()), "Delete")
        )
        return next(
            iter(record.values())
        ), f"<dl>{facts}</dl>{fields and _form(path, fields, 'Save')}{commands}"

    def _list(self, kind, page):
        records = list(self.records[kind].items())
        head = "".join(f"<th>{name}" for name in RECORDS[kind][1] if name != "Note")
        rows = ""
        for number, record in records[(page - 1) * _PAGE :][:_PAGE]:
            name, *cells = (escape(value) for column, value in record.items() if column != "Note")
            remove = _form(f"/{kind}/{number}/Delete", "", "Delete")
            rows += (
                f"<tr><td><a href=/{kind}/{number}>{name}</a>{''.join(f'<td>{c}' for c in cells)}<td>{remove}"
            )
        pager = f"<a rel=prev href=/{kind}?page={page - 1}>Previous</a> " * (page > 1)
        pager += f"<a rel=next href=/{kind}?page={page + 1}>Next</a>" * (page * _PAGE < len(records))
        extra = {
            "users": "<a href=/users/new>New user</a>",
            "products": "<form><input type=search name=q aria-label=Search></form>",
            "invoices": _form("/profile", _input("Note", self.profile["Note"]), "Save"),
        }.get(kind, "")
        return f"<table><thead><tr>{head}<th></thead><tbody>{rows}</table><p>{pager}</p>{extra}"

    def store(self, path, sent):
        """Returns where the browser goes next."""
        kind, number, command = [*path.strip("/").split("/"), "", ""][:3]
        if kind == "profile":
            self.profile |= sent
        elif number == "new":
            self.records[kind][max(self.records[kind]) + 1] = sent
        elif command == "Delete":
            del self.records[kind][int(number)]
        elif command:
            self.commands.append(
                (command.replace("+", " "), next(iter(self.records[kind][int(number)].values())))
            )
        else:
            self.records[kind][int(number)] |= sent
        return (
            f"/{kind}" if kind == "profile" or number == "new" or command == "Delete" else f"/{kind}/{number}"
        )


def _form(action, inner, button):
    return f"<form method=post action={action}>{inner}<button>{button}</button></form>"


def _input(name, value):
    options = {"Priority": "Low Normal High", "Time zone": "UTC Lisbon Tokyo"}.get(name, "").split()
    listed = "".join(f"<option{' selected' * (option == value)}>{option}" for option in options)
    control = f'<input type={_FIELDS.get(name, "text")} step=any name="{name}" value="{escape(value)}">'
    control = f'<select name="{name}">{listed}</select>' if options else control
    return f"<p><label>{name} {control}</label></p>"


class _Handler(BaseHTTPRequestHandler):
    def _send(self, status, body="", **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "text/html; charset=utf-8", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def do_GET(self):
        path, _, query = self.path.partition("?")
        try:
            self._send(200, self.server.books.page(path, dict(parse_qsl(query))))
        except KeyError:
            self._send(404, "<title>404 Not found</title>")

    def do_POST(self):
        sent = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode(), True))
        self._send(303, Location=self.server.books.store(self.path, sent))

    def log_message(self, *args):
        pass


@contextmanager
def books():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.handle_error = lambda *_: None  # Tests close tabs in the middle of requests.
        server.books = Books(f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server.books
        finally:
            server.shutdown()
