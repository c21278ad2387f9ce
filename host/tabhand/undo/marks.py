"""Knows a control again on another day. Where it can't be sure, it finds none."""

from collections.abc import Mapping

from pydantic import BaseModel

from tabhand.execute.identity import find_row, timeless
from tabhand.protocol.table import Element, Page, Row

_KEY_LENGTH = 80


class Mark(BaseModel, frozen=True):
    role: str
    name: str = ""
    kind: str = ""
    """Its input type."""
    place: str = ""
    """Its group and section, which tell it from its namesakes."""
    row: str = ""
    """The text that only its row has. Empty outside a list of records."""


def _texts(page: Page, row: Row) -> list[str]:
    links = (e.name for e in page.elements if e.row == row.id and e.href)
    return [text for text in (*links, *row.cells.values(), *row.parts, row.text) if text in row.text]


def key_of(page: Page, row: Row) -> str | None:
    """Its name or number. None if another row reads the same."""
    others = {text for other in page.rows if other is not row for text in _texts(page, other)}
    own = (t for t in _texts(page, row) if t not in others and 1 < len(t) <= _KEY_LENGTH and timeless(t))
    return next(own, None)


def _place(element: Element) -> str:
    return f"{element.group} {element.section}".strip()


def mark_of(
    page: Page, element: Element, renamed: Mapping[str, str] | None = None, after: Page | None = None
) -> Mark | None:
    """A row may be known by a text that the change replaced. `renamed` and `after` give the new one."""
    row = page.row_of(element)
    is_one_of_many = row and any(
        e.row not in (None, row.id) and e.role == element.role for e in page.elements
    )
    key = key_of(page, row) if row and is_one_of_many else ""
    if key is None:
        return None
    name, renamed = element.name, renamed or {}
    now = find_row(after, row, page) if key and row and after else None
    if after and now and renamed.get(key, key) not in _texts(after, now):
        renamed = {**renamed, key: key_of(after, now) or key}
    if key:
        name = name.replace(key, renamed.get(key, key))
    return Mark(
        role=element.role,
        name=renamed.get(name, name),
        kind=element.input_type,
        place=_place(element),
        row=renamed.get(key, key),
    )


def rows_of(page: Page, mark: Mark) -> list[Row]:
    return [row for row in page.rows if mark.row in _texts(page, row)]


def find(page: Page, mark: Mark) -> Element | None:
    rows = {row.id for row in rows_of(page, mark)} if mark.row else None
    named = [
        e
        for e in page.elements
        if (e.role, e.name, e.input_type) == (mark.role, mark.name, mark.kind) and e.operations
        if rows is None or e.row in rows
    ]
    placed = [e for e in named if _place(e) == mark.place] if len(named) > 1 else named
    ready = [e for e in placed if e.state == "ready"] if len(placed) > 1 else placed
    return ready[0] if len(ready) == 1 else None
