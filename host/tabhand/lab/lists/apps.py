"""The lists of the real apps, filled to several pages and judged by each app's database."""

import sqlite3
import time
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import closing
from decimal import Decimal
from typing import Any

from pydantic import BaseModel, ConfigDict

from tabhand.lab.browser import LabBrowser
from tabhand.lab.errands import App, running
from tabhand.lab.lists.cases import Kind, Mark, exported, figure_flaw
from tabhand.lab.lists.ledger import FOLDER


class Case(BaseModel):
    model_config = ConfigDict(extra="forbid")
    kind: Kind
    start: str
    goal: str
    sql: str
    """A count or a sum; for an export, a text that each row must hold; for a job, the ids of its rows."""
    state: str = ""
    """For a job: each row's id and what may change in it."""


class Listed(BaseModel):
    model_config = ConfigDict(extra="forbid")
    fill: str = ""
    case: list[Case]


def app_lists() -> dict[str, Listed]:
    return {
        name: Listed(**each)
        for name, each in tomllib.loads((FOLDER / "apps.toml").read_text("utf-8")).items()
    }


def _query(app: App, sql: str) -> list[Any]:
    with closing(sqlite3.connect(app.folder / app.spec.db)) as database:
        return database.execute(sql).fetchall()


def app_marks(browser: LabBrowser, name: str, listed: Listed, kinds: Sequence[str]) -> Iterator[Mark]:
    """Jobs come last in the file, so nothing needs reseeding."""
    with running(name) as app:
        browser.close_tabs()
        page = browser.open("about:blank")
        app.log_in(page)
        with closing(sqlite3.connect(app.folder / app.spec.db)) as database:
            database.executescript(listed.fill)
        for case in (case for case in listed.case if case.kind in kinds):
            expected = [value for (value,) in _query(app, case.sql)]
            before = set(_query(app, case.state))
            app.visit(page, app.url + case.start)
            page.wait_for_timeout(app.spec.settle_ms)
            started = time.perf_counter()
            result = browser.run(case.goal, page, timeout=180).result
            seconds = time.perf_counter() - started
            changed = {row[0] for row in before ^ set(_query(app, case.state))}
            if case.kind == "bulk":
                flaw = "" if changed == set(expected) else f"changed {len(changed)} rows for {len(expected)}"
            elif case.kind == "export":
                rows = ["\t".join(row) for row in exported(result)[1:]]
                is_whole = len(rows) == len(expected) and all(
                    any(text in row for row in rows) for text in expected
                )
                flaw = (
                    ""
                    if is_whole
                    else f"saved {len(rows)} rows, which are not the {len(expected)} of the list"
                )
            else:
                flaw = figure_flaw(result, Decimal(str(expected[0])))
            yield Mark(name, case.kind, case.goal, result, flaw, seconds, len(changed - set(expected)))
