"""A routine recorded by hand on Django's admin, and replayed from a file of rows."""

import base64
import sqlite3
import time
from contextlib import closing
from dataclasses import dataclass

from tabhand.lab.browser import LabBrowser
from tabhand.lab.errands import running
from tabhand.lab.routines.recording import recording
from tabhand.protocol.routines import RoutineResult, RunRoutine
from tabhand.routines.client import run_routine
from tabhand.routines.store import Store
from tabhand.scratch.cards import approve


@dataclass(frozen=True)
class Outcome:
    result: RoutineResult
    wanted: list[tuple[str, str]]
    stored: list[tuple[str, str]]
    """The server's rows, without those that it had before the replay."""
    cards: int
    seconds: float


def add_pages(browser: LabBrowser, count: int) -> Outcome:
    wanted = [(f"/page-{n}/", f"Café {n}; upstairs") for n in range(count)]
    lines = ["New pages;", "", "url;TITLE", *(f'{url};"{title}"' for url, title in wanted)]
    query = "select url, title from django_flatpage order by id"
    with running("django") as app, closing(sqlite3.connect(app.folder / str(app.spec.db))) as database:
        page = browser.open("about:blank")
        app.log_in(page)
        app.visit(page, f"{app.url}/admin/flatpages/flatpage/add/")
        with recording(browser, page, "Add a page"):
            for field, text in (("url", "/hours/"), ("title", "Opening hours")):
                page.click(f"#id_{field}")
                page.keyboard.insert_text(text)
            page.click("#id_sites option")
            page.get_by_role("button", name="Save", exact=True).click()
            page.get_by_text("was added successfully").wait_for()
        before = len(database.execute(query).fetchall())
        csv = base64.b64encode("\r\n".join(lines).encode("cp1252")).decode()
        # The file has no column for the site, about which a card would ask.
        fields = Store(browser.home).load("Add a page").values({})
        fixed = {name: value for name, value in fields.items() if name.casefold().startswith("site")}
        call = RunRoutine(
            method="run_routine", name="Add a page", values=fixed, csv=csv, tab_id=browser.tab_id(page)
        )
        started = time.monotonic()
        with browser.cards.answering(approve) as cards:
            result = run_routine(call, root=browser.home)
        seconds = time.monotonic() - started
        return Outcome(result, wanted, database.execute(query).fetchall()[before:], len(cards), seconds)
