"""Records the tables for `tabhand model compare`: `python -m tabhand.lab.laya.tables`.

The pages need the libraries of fixtures/components, which the `components` lane installs.
"""

import tomllib
from pathlib import Path

from playwright.sync_api import Route

from tabhand.decision.laya.comparison import TABLES, Recorded, Recordings
from tabhand.lab.puppet import puppet_browser
from tabhand.protocol.table import Page

_FIXTURES = Path(__file__).parents[4] / "fixtures"
# No server is behind it: each request is answered in the browser.
_ORIGIN = "http://console.test"
_OWNERS = {"nightly_backup": "Amara", "send_invoices": "Bruno", "price_check": "Chen"}
_STATE = {
    "jobs": {
        str(number): {"name": name, "owner": owner, "retries": "3", "on": True}
        for number, (name, owner) in enumerate(_OWNERS.items(), 2)
    },
    "settings": {"banner": "Welcome", "quota": "10"},
}


def _serve(route: Route) -> None:
    path = route.request.url.removeprefix(f"{_ORIGIN}/").partition("?")[0]
    if path == "api/state":
        return route.fulfill(json=_STATE)
    file = next(filter(Path.is_file, (_FIXTURES / path, _FIXTURES / "components" / path)), None)
    return route.fulfill(path=file) if file else route.abort()


def _indices(page: Page, names: list[str]) -> list[int]:
    found = [
        element.index
        for row, _, name in (each.rpartition(" / ") for each in names)
        for element in page.elements
        if element.name == name and row in getattr(page.row_of(element), "text", "")
    ]
    if not found:
        raise SystemExit(f"{page.url} has no {names}, only {[e.name for e in page.elements]}.")
    return found


def record() -> None:
    recorded = []
    with puppet_browser() as puppet:
        for path, goals in tomllib.loads((_FIXTURES / "comparison.toml").read_text("utf-8")).items():
            tab = puppet.open("about:blank")
            tab.route("**/*", _serve)
            tab.goto(f"{_ORIGIN}/{path}")
            tab.wait_for_timeout(1500)
            with puppet.begin(tab) as run:
                page = run.observe()
            recorded.append(Recorded(page=page, goals={g: _indices(page, n) for g, n in goals.items()}))
    TABLES.write_bytes(Recordings.dump_json(recorded, exclude_defaults=True) + b"\n")


if __name__ == "__main__":
    record()
