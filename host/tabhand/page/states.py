"""The states that only a row's buttons show: one that offers "Mark as unread" is read."""

import re
from collections import defaultdict
from collections.abc import Iterator

from tabhand.protocol.answers import RowDetail, Sheet
from tabhand.text.words import fold, words

STATUS = re.compile(r"^stat(us|e|ut)$|^estado$|^etat$|^zustand$|状态")
"""The folded header of a column that gives each row's state."""
_OFFER = re.compile(r"mark (?:as )?(un)?(\w+)|(un)(\w{3,})")


def _shown_by(detail: RowDetail) -> Iterator[tuple[str, bool]]:
    for label, is_on in detail.buttons.items():
        if offer := _OFFER.fullmatch(fold(label)):
            yield offer[2] or offer[4], bool(offer[1] or offer[3] or is_on)
        elif is_on is not None and 0 < len(words(label)) <= 2:
            yield fold(label), is_on


def states_of(sheet: Sheet) -> dict[str, list[bool]]:
    """By folded name, for each row. A state that the list's own columns speak of is left to them."""
    shown: dict[str, dict[int, bool]] = defaultdict(dict)
    for row, detail in enumerate(sheet.details):
        for name, state in _shown_by(detail):
            shown[name][row] = state
    if not shown:
        return {}
    headers = set(map(fold, sheet.columns))
    said = headers | set(map(fold, {cell for row in sheet.rows for cell in row if len(cell) < 30}))
    has_status = any(map(STATUS.search, headers))
    states = {}
    for name, rows in shown.items():
        # Where only some rows offer "Mark as read", the others are read. With a status, they may be drafts.
        is_open = has_status and len(rows) < len(sheet.rows) and not any(rows.values())
        if said.isdisjoint((name, f"un{name}")) and not is_open:
            otherwise = not any(rows.values())
            states[name] = [rows.get(row, otherwise) for row in range(len(sheet.rows))]
    return states
