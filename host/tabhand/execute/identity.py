"""Knows a control or a row again in another reading, also of another document."""

import re
from collections import Counter

from rapidfuzz import fuzz

from tabhand.protocol.table import Element, Page, Row
from tabhand.text.words import fold, same

_MOVING = re.compile(
    r"\b(\d+|an?|few) ?(s|m|h|secs?|seconds?|mins?|minutes?|hours?) ago\b|\b(just )?now\b|\b\d?\d:\d\d:\d\d\b"
    r"|\b(vor|hace|il y a) \d+ \w+|\d+ ?(秒|分钟|小时)前"
)
# A row with one cell changed keeps most of its letters, and most rows of one list differ in more.
_SAME_ROW = 60

State = str | bool


def timeless(text: str) -> str:
    """Without the ages and clocks that differ between two loads of one page."""
    return " ".join(_MOVING.sub("", fold(text)).split())


def state_of(element: Element) -> State:
    return (element.value or "") if element.checked is None else element.checked


def is_identical(one: State, other: State) -> bool:
    """10.5 is 10.50, and a field may trim its text."""
    if isinstance(one, bool) or isinstance(other, bool):
        return one == other
    try:
        return float(one) == float(other)
    except ValueError:
        return one.split() == other.split()


def is_equal(one: State, other: State) -> bool:
    """A site may also change a value's case, or space a phone number in its own way."""
    if isinstance(one, bool) or isinstance(other, bool):
        return one == other
    try:
        return float(one) == float(other)
    except ValueError:
        return is_identical(one, other) or same(one, other)


def is_same_document(one: Page, other: Page) -> bool:
    """Also where a script has drawn every control anew."""
    ours, theirs = ({e.node.partition("-")[0] for e in page.elements} for page in (one, other))
    return not ours.isdisjoint(theirs)


def row_keys(page: Page) -> Counter[str]:
    return Counter(timeless(row.text) for row in page.rows)


def controls_in(page: Page, row: Row) -> list[Element]:
    return [element for element in page.elements if element.row == row.id]


def _own_links(page: Page, row: Row) -> set[str]:
    """Addresses that no other row links to."""
    others = {e.href for e in page.elements if e.row != row.id}
    return {e.href for e in controls_in(page, row) if e.href and e.href not in others}


def find_row(page: Page, row: Row, source: Page) -> Row | None:
    """The row of `source` as `page` has it, although it may say something else now."""
    key, known = timeless(row.text), row_keys(source)
    if links := _own_links(source, row):
        holders = {e.row for e in page.elements if e.href in links}
        if linked := next((other for other in page.rows if other.id in holders), None):
            return linked
    twins = [other for other in page.rows if timeless(other.text) == key]
    if len(twins) >= known[key] > 0:
        return twins[[r.id for r in source.rows if timeless(r.text) == key].index(row.id)]
    marks = {word for word in key.split() if re.search(r"\d{3}|@", word)}
    new = [
        other
        for other in page.rows
        if timeless(other.text) not in known
        and (other.position, other.count) == (row.position, row.count)
        and (not marks or marks & set(timeless(other.text).split()))
        and not (links and _own_links(page, other))
        and fuzz.ratio(key, timeless(other.text)) >= _SAME_ROW
    ]
    return new[0] if new else None


def find(page: Page, element: Element, source: Page) -> Element | None:
    """The element of `source` as `page` has it."""
    row = source.row_of(element)
    if row is None and (own := next((e for e in page.elements if e.node == element.node), None)):
        return own
    now = find_row(page, row, source) if row else None
    if row and not now:
        return None

    def alike(among: Page, row: Row | None) -> list[Element]:
        kind = (element.role, element.name, element.input_type, row and row.id)
        return [e for e in among.elements if (e.role, e.name, e.input_type, e.row) == kind]

    twins, found = alike(source, row), alike(page, now)
    if len(twins) == len(found):
        return found[[e.index for e in twins].index(element.index)]
    placed = [e for e in found if (e.group, e.section) == (element.group, element.section)]
    return placed[0] if len(placed) == 1 else None
