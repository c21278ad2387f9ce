"""Puts goals to each list through the real extension and host, and holds the results against the server."""

import csv
import re
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Literal

from playwright.sync_api import Page

from tabhand.lab.browser import LabBrowser
from tabhand.lab.lists.ledger import COLUMNS, FOLDER, Invoice, Ledger, invoices
from tabhand.protocol.runs import RunResult

Kind = Literal["count", "sum", "export", "bulk"]
_SECONDS = 180
_LONG = 237


@dataclass(frozen=True)
class Shape:
    widget: str
    mode: str
    onward: str = ""
    """What a user clicks to get to the second page. Without it, the list scrolls."""
    rows: int = 47

    @property
    def is_long(self) -> bool:
        """Enough pages for a larger page size to pay. Jobs keep the size, so it gets none."""
        return self.rows == _LONG

    @property
    def name(self) -> str:
        return f"{self.widget}/{self.mode}{'-long' * self.is_long}"


def _shapes(widget: str, paged: str, onward: str, scrolled: str = "", rows: int = 47) -> list[Shape]:
    return [
        *(Shape(widget, mode, onward, rows) for mode in paged.split()),
        *(Shape(widget, mode, rows=137) for mode in scrolled.split()),
    ]


SHAPES = [
    *_shapes("server", "links post", "text=Next"),
    *_shapes("server", "numbers", "a:text-is('2')"),
    *_shapes("server", "select", "select"),
    *_shapes("script", "buttons arrows", "main > div > button:last-child", "more feed virtual pinned"),
    *_shapes("datatables", "pages server", "[aria-label=Next]", "scroll"),
    *_shapes("datatables2", "pages", "[aria-label=Next]"),
    *_shapes("ag-grid", "pages", "[aria-label='Next Page']", "scroll server wide"),
    *_shapes("mui", "pages server", "[aria-label='Go to next page']", "scroll", rows=67),
    *_shapes("antd", "pages server", ".ant-pagination-next", "scroll"),
    *_shapes("tabulator", "pages server", "[data-page=next]", "scroll feed"),
    *_shapes("bootstrap-table", "pages server", ".page-next a"),
    *_shapes("vuetify", "pages server", "[aria-label='Next page']", "scroll"),
    *_shapes("gridjs", "pages server", "text=Next"),
    *_shapes("primereact", "pages server", "[aria-label='Next Page']", "scroll"),
    *_shapes("element-plus", "server", ".btn-next", "scroll"),
    *_shapes("react-data-table", "pages server", "[aria-label='Next Page']"),
    *_shapes("naive-ui", "pages server", ".n-pagination-item:text-is('2')", "scroll"),
    *_shapes("quasar", "pages server", "[aria-label='Next page']", "scroll"),
    Shape("datatables", "pages", "[aria-label=Next]", _LONG),
    Shape("ag-grid", "pages", "[aria-label='Next Page']", _LONG),
    Shape("mui", "server", "[aria-label='Go to next page']", _LONG),
    Shape("antd", "pages", ".ant-pagination-next", _LONG),
    Shape("vuetify", "server", "[aria-label='Next page']", _LONG),
]
UNREAD = ("react-data-table", "naive-ui", "quasar")
"""Nobody looked at their markup or their failures before the first run."""


@dataclass(frozen=True)
class Mark:
    name: str
    kind: Kind
    goal: str
    result: RunResult
    flaw: str
    """Empty if the result is exactly right."""
    seconds: float
    wrong_rows: int = 0
    """Rows that were changed and should not have been."""

    @property
    def is_right(self) -> bool:
        return not self.flaw and self.result.status == "done"

    @property
    def misleads(self) -> bool:
        return bool(self.flaw) and self.result.status == "done"


def build_widgets() -> None:
    installed = FOLDER / "node_modules" / ".package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < (FOLDER / "package-lock.json").stat().st_mtime:
        npm = shutil.which("npm") or "npm"
        subprocess.run([npm, "ci", "--ignore-scripts", "--no-audit", "--silent"], cwd=FOLDER, check=True)
    built = max((path.stat().st_mtime for path in FOLDER.glob("dist/*")), default=0)
    if any(path.stat().st_mtime > built for path in (installed, *FOLDER.glob("src/**/*"))):
        subprocess.run(["node", "build.mjs"], cwd=FOLDER, check=True)


def figure_flaw(result: RunResult, expected: Decimal | int) -> str:
    figure = re.search(r"-?\d[\d,]*(\.\d+)?", result.answer or "")
    return "" if figure and Decimal(figure[0].replace(",", "")) == expected else f"expected {expected}"


def exported(result: RunResult) -> list[list[str]]:
    """The rows of the file that it saved, with their header."""
    named = re.search(r" to (/\S+?)\.(?: |$)", result.reason)
    if not named:
        return []
    with Path(named[1]).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def _export_flaw(result: RunResult, rows: Sequence[Invoice]) -> str:
    header, *saved = exported(result) or [[]]
    if saved != [list(row.cells.values()) for row in rows]:
        return f"saved {len(saved)} rows, which are not the {len(rows)} of the list"
    # Cards have no header, so their first column may be called anything.
    return "" if header[1:] == list(COLUMNS.values())[1:] else f"the header is {header}"


def _where(page: Page) -> int:
    """The number of the first invoice that the user sees."""
    return int(next(iter(page.evaluate(_IN_SIGHT)), "INV-0").removeprefix("INV-"))


_IN_SIGHT = """() => {
  const seen = [];
  for (let y = 90; y < innerHeight; y += 8) {
    const row = document.elementFromPoint(90, y)?.closest("tr, [role=row], .card, [class*=row]");
    seen.push(...(row?.textContent.match(/INV-\\d{4}/) ?? []));
  }
  return seen;
}"""


def _open(browser: LabBrowser, ledger: Ledger, shape: Shape, midway: bool) -> Page:
    browser.close_tabs()
    ledger.reset(shape.rows)
    page = browser.open(ledger.address(shape.widget, shape.mode))
    page.wait_for_selector("text=INV-1001")
    if midway and shape.onward == "select":
        page.select_option("select", "2")
    elif midway and shape.onward:
        page.click(shape.onward)
    elif midway:
        page.mouse.move(200, 250)
        page.mouse.wheel(0, 700)
    page.wait_for_timeout(1000 * midway)
    return page


_JOBS: dict[str, tuple[str, Callable[[Invoice], bool]]] = {
    "mark all overdue invoices as paid": ("pay", lambda row: row.status == "Overdue"),
    "delete all invoices from Acme": ("delete", lambda row: row.customer == "Acme"),
}


def marks(browser: LabBrowser, ledger: Ledger, shape: Shape, kinds: Sequence[str]) -> Iterator[Mark]:
    """The sum is asked for from the middle of the list, where the user must be again afterwards."""
    rows = invoices(shape.rows)
    overdue = sum(row.status == "Overdue" for row in rows)
    total = sum((row.amount for row in rows), Decimal())
    questions: list[tuple[Kind, str, Callable[[RunResult], str]]] = [
        ("count", "how many invoices are overdue", lambda result: figure_flaw(result, overdue)),
        ("sum", "sum of total", lambda result: figure_flaw(result, total)),
        ("export", "export this table", lambda result: _export_flaw(result, rows)),
    ]
    for kind, goal, flaw_in in questions:
        if kind in kinds:
            page = _open(browser, ledger, shape, midway=kind == "sum")
            before, started = _where(page), time.perf_counter()
            result = browser.run(goal, page, timeout=_SECONDS).result
            seconds = time.perf_counter() - started
            # At the same scroll position, some virtual lists draw one row higher when they come from below.
            flaw = flaw_in(result) or "the user's place was lost" * (abs(_where(page) - before) > 1)
            yield Mark(shape.name, kind, goal, result, flaw, seconds, len(ledger.commands))
    for goal, (command, is_meant) in _JOBS.items() if "bulk" in kinds and not shape.is_long else ():
        page, started = _open(browser, ledger, shape, midway=False), time.perf_counter()
        result = browser.run(goal, page, timeout=_SECONDS).result
        meant = sorted((command, row.id) for row in rows if is_meant(row))
        flaw = (
            ""
            if sorted(ledger.commands) == meant
            else f"sent {len(ledger.commands)} commands for {len(meant)} rows"
        )
        wrong = len(set(ledger.commands) - set(meant))
        yield Mark(shape.name, "bulk", goal, result, flaw, time.perf_counter() - started, wrong)
