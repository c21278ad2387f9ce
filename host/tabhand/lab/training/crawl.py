"""Reads the pages that fixtures/training/pages names, with the real extension, and keeps their tables."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tabhand.lab.errands import APPS_HOME, running
from tabhand.lab.markup import lines
from tabhand.lab.puppet import puppet_browser
from tabhand.protocol.table import Page

TABLES = APPS_HOME / "tables"


@dataclass(frozen=True)
class Sheet:
    """One page of an app, and the goals written for it."""

    app: str
    address: str
    """A path, then ` >> ` and a Playwright selector for each click that reaches the page from there."""
    goals: list[str] = field(default_factory=list)


def read_sheets(folder: Path) -> list[Sheet]:
    sheets: list[Sheet] = []
    for path in sorted((folder / "pages").glob("*.txt")):
        for line in lines(path):
            if line.startswith("@ "):
                sheets.append(Sheet(path.stem, line[2:]))
            else:
                sheets[-1].goals.append(line)
    return sheets


def tables(sheets: Sequence[Sheet]) -> list[Page]:
    """One for each sheet. Delete the TABLES folder to read them afresh."""
    found: dict[str, dict[str, str]] = {}
    for app in dict.fromkeys(sheet.app for sheet in sheets):
        store = TABLES / f"{app}.json"
        found[app] = json.loads(store.read_text("utf-8")) if store.exists() else {}
        if missing := [s.address for s in sheets if s.app == app and s.address not in found[app]]:
            found[app] |= _crawl(app, missing)
            TABLES.mkdir(parents=True, exist_ok=True)
            store.write_text(json.dumps(found[app]), "utf-8")
    return [Page.model_validate_json(found[sheet.app][sheet.address]) for sheet in sheets]


def _crawl(name: str, addresses: Sequence[str]) -> dict[str, str]:
    found = {}
    with running(name) as app, puppet_browser() as puppet:
        page = puppet.open("about:blank")
        app.log_in(page)
        for address in addresses:
            path, *clicks = address.split(" >> ")
            app.visit(page, app.url + path)
            page.wait_for_timeout(app.spec.settle_ms)
            for selector in clicks:
                page.locator(selector).first.click(timeout=20_000)
                page.wait_for_timeout(1000)
            with puppet.begin(page) as run:
                found[address] = run.observe([]).model_dump_json(exclude_defaults=True)
    return found
