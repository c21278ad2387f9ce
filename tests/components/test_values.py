"""Fields of the component libraries, judged by the state that the page's framework holds."""

from typing import Any, NamedTuple

import pytest
from support.gestures import User


class Fill(NamedTuple):
    operation: str
    name: str
    value: str | None
    key: str
    held: Any
    shown: str | None = None
    """The field's value in the next table, if it is checked."""
    options: dict = {}


DATE, TIME = {"value_kind": "date"}, {"value_kind": "time"}
ON, OFF = {"checked": True}, {"checked": False}
TITLE = Fill("type", "Title", "Spring plan", "title", "Spring plan", "Spring plan")
COUNTRY = Fill("select", "Country", "Niger", "country", "Niger", "Niger")
OWNER = Fill("select", "Owner", "Ann Lee", "owner", "Ann Lee", "Ann Lee")
ZONE = Fill("select", "Zone", "Zone 29", "zone", "Zone 29", "Zone 29")
LABELS = [
    Fill("select", "Labels", "bug", "labels", ["docs", "bug"], "docs, bug"),
    Fill("select", "Labels", "docs", "labels", ["bug"], "bug", OFF),
]
KEYWORDS = Fill("type", "Keywords", "spring", "tags", ["spring"], "spring")
SEATS = Fill("type", "Seats", "12", "seats", 12, "12")
DUE = Fill("type", "Due", "2027-03-04", "due", "2027-03-04", None, DATE)
PUBLIC = Fill("click", "Public", None, "public", True, None, ON)
MENTIONS = Fill("click", "Mentions", None, "mentions", True, None, ON)
BOARD = Fill("click", "Board", None, "view", "Board")
TEAM = Fill("click", "Team", None, "plan", "Team")

FORMS = {
    "mui": [
        *(TITLE, COUNTRY, OWNER, *LABELS, KEYWORDS, DUE, MENTIONS),
        Fill("select", "Days", "Friday", "days", ["Monday", "Friday"], "Monday, Friday"),
        Fill("type", "Ships to", "Niger", "ships", "Niger", "Niger"),
        Fill("select", "Ships to", "Norway", "ships", "Norway", "Norway"),
        Fill("click", "Board", None, "view", "board"),
        Fill("type", "Volume", "42", "volume", 42, "42"),
    ],
    "ant": [
        *(TITLE, COUNTRY, ZONE, OWNER, *LABELS, KEYWORDS, SEATS, DUE, PUBLIC, BOARD, TEAM),
        Fill("select", "Region", "Zone 2", "region", "Zone 2", "Zone 2"),
        Fill("type", "City", "Porto", "city", "Porto", "Porto"),
        Fill("select", "Folder", "Contracts", "folder", "Contracts", "Contracts"),
        Fill("type", "Alarm", "14:30", "alarm", "14:30", "14:30", TIME),
    ],
    "radix": [
        *(TITLE, COUNTRY, OWNER._replace(held=["Ann Lee"]), *LABELS, MENTIONS, TEAM),
        Fill("click", "Accept the terms", None, "terms", True, None, ON),
    ],
    "element": [TITLE, COUNTRY, ZONE, OWNER, *LABELS, KEYWORDS, SEATS, DUE, PUBLIC, BOARD, TEAM],
    "editors": [
        Fill("type", "Query", "select (a,\n  b from t", "query", "select (a,\n  b from t"),
        Fill("type", "Notes", "One\nTwo", "notes", "One\nTwo", "One\nTwo"),
    ],
}


@pytest.mark.parametrize("library", FORMS)
def test_a_form(show, library, subtests):
    user = show(library, "form")
    for operation, name, value, key, held, shown, options in FORMS[library]:
        with subtests.test(f"{operation} {name} {value}"):
            user.do(operation, name, value, **options)
            assert user.sees(f"JSON.parse(JSON.stringify(state)).{key}") == held
            user.look()
            assert shown is None or user.find(name, operation).value == shown


def test_a_range_of_dates(show):
    user = show("ant", "form")
    user.do("type", "Period", "2027-03-04", **DATE)
    user.do("type", "End date", "2027-04-05", **DATE)
    assert user.sees("state.period") == ["2027-03-04", "2027-04-05"]


@pytest.mark.parametrize("library", ["mui", "ant", "radix", "element"])
def test_a_lookalike_is_not_taken(show, library, subtests):
    user = show(library, "form")
    before = user.sees("JSON.stringify(state)")
    for name, value in (("Owner", "Bob Ston"), ("Country", "Niger Delta")):
        with subtests.test(value):
            assert user.attempt("select", name, value).outcome == "failed"
            assert user.sees("JSON.stringify(state)") == before


def test_a_read_only_box_that_drops_a_list_is_a_select(puppet, site):
    html = """<label>Size <input id=size readonly aria-haspopup=listbox onclick="menu.hidden = false"></label>
        <div id=menu role=listbox hidden style="position: absolute"
          onclick="size.value = event.target.innerText; this.hidden = true">
        <div role=option>Small</div><div role=option>Large</div></div>"""
    page = puppet.open(site.page(html))
    with puppet.begin(page) as run:
        User(run, page).do("select", "Size", "Large")
    assert page.evaluate("size.value") == "Large"
