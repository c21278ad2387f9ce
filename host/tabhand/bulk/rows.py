"""The rows that a job plans from, and how each is brought back into view when its turn comes."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from tabhand.bulk.items import Item
from tabhand.bulk.script import Script
from tabhand.bulk.ways import Way
from tabhand.execute.identity import timeless
from tabhand.execute.recovery import Steps
from tabhand.page.table import Table
from tabhand.page.totals import without_totals
from tabhand.page.walk import Walk
from tabhand.page.walker import Walker
from tabhand.protocol.actions import Action
from tabhand.protocol.answers import RowDetail, Sheet
from tabhand.protocol.bulk import ListedItem
from tabhand.protocol.table import Element

# As many fills as one request may hold.
MAX_AT_ONCE = 60


@dataclass(frozen=True, eq=False)
class Entry:
    """One record of the list. Twins have one each."""

    key: str
    text: str
    cells: Sequence[str]
    page: int = 1
    has_twin_elsewhere: bool = False
    """Another page has a row that reads the same, so that page can't tell whether this one is gone."""

    def is_akin(self, other: "Entry") -> bool:
        """Whether one may be the other, after a command has changed it."""
        return 2 * len(set(self.cells) & set(other.cells)) >= len(set(self.cells))


Due = list[tuple[Entry, Item]]


class Rows(Protocol):
    entries: list[Entry]
    table: Table
    """One row for each entry."""

    def in_turn(self, entries: Sequence[Entry]) -> list[Entry]:
        """Twins are told apart by their order alone, so of those the last always comes first."""
        ...

    def listed(self, entry: Entry, way: Way) -> ListedItem:
        """As the card has it."""
        ...

    def item(self, entry: Entry) -> Item | None:
        """With its controls, if those were seen when the job was planned."""
        ...

    def gather(self, entries: Sequence[Entry]) -> Steps[Due]:
        """Brings the first into view, and returns it with those beside it. Empty if it has left the list."""
        ...


def table_of(items: Sequence[Item], language: str, now: datetime | None = None) -> Table:
    headers = list(dict.fromkeys(header for item in items for header in item.cells))
    width = max((len(item.parts) for item in items), default=0)
    cells = [
        [*(item.cells.get(header, "") for header in headers), *item.parts, *[""] * (width - len(item.parts))]
        for item in items
    ]
    columns = [*("" if re.match(r"#\d", h) else h for h in headers), *[""] * width]
    sheet = Sheet(columns=columns, rows=cells, details=[RowDetail(buttons=item.buttons) for item in items])
    return Table(sheet, language, now, [item.text for item in items])


class RowsInSight:
    """A list that one reading of the page holds whole. Its controls also tell each row's state."""

    def __init__(self, script: Script, listed: Sequence[Item], items: Callable[[], list[Item]]) -> None:
        self._script, self._items, self._home = script, items, script.view.page.url
        self.entries = [Entry(item.key, item.text, [*item.cells.values(), *item.parts]) for item in listed]
        self.table = table_of(listed, script.view.page.language)
        self._planned = dict(zip(self.entries, listed, strict=True))
        alike = _by_key(items())
        self._ranks = {entry: alike[item.key].index(item) for entry, item in self._planned.items()}

    def in_turn(self, entries: Sequence[Entry]) -> list[Entry]:
        twins = defaultdict(list)
        for entry in sorted(entries, key=self._ranks.__getitem__):
            twins[entry.key].append(entry)
        return [twins[entry.key].pop() for entry in entries]

    def listed(self, entry: Entry, way: Way) -> ListedItem:
        item = self._planned[entry]
        control = way.control_in(item)
        return ListedItem(text=item.written, control=control.element.name if control else "")

    def item(self, entry: Entry) -> Item | None:
        return self._planned[entry]

    def gather(self, entries: Sequence[Entry]) -> Steps[Due]:
        page, due = self._script.view.page, self._among(entries)
        if not due and (page.url != self._home or page.posted):
            yield from self._script.step(Action(operation="open_url", value=self._home))
            due = self._among(entries)
        return due

    def _among(self, entries: Sequence[Entry]) -> Due:
        alike = _by_key(self._items())
        due = [(e, alike[e.key][self._ranks[e]]) for e in entries if self._ranks[e] < len(alike[e.key])]
        return due if due and due[0][0] is entries[0] else []


def _by_key(items: Sequence[Item]) -> dict[str, list[Item]]:
    alike = defaultdict(list)
    for item in items:
        alike[item.key].append(item)
    return alike


def reading_of(cells: Sequence[str]) -> str:
    return timeless(" ".join(cells))


class WalkedRows:
    """A list that the walker has read, and in which it finds each row again."""

    def __init__(self, script: Script, walker: Walker, walk: Walk, items: Callable[[], list[Item]]) -> None:
        self._script, self._walker, self._items = script, walker, items
        language = script.view.page.language
        sheet = without_totals(walk.sheet, language)
        self.table = Table(sheet, language)
        pages = defaultdict(set)
        for cells, detail in zip(sheet.rows, sheet.details, strict=True):
            pages[tuple(cells)].add(detail.page)
        self.entries = [
            Entry(d.key, " ".join(filter(None, cells)), cells, d.page, len(pages[tuple(cells)]) > 1)
            for cells, d in zip(sheet.rows, sheet.details, strict=True)
        ]

    def in_turn(self, entries: Sequence[Entry]) -> list[Entry]:
        """From the end, so that a row which leaves the list moves none of those still to do."""
        chosen = set(entries)
        return [entry for entry in reversed(self.entries) if entry in chosen]

    def listed(self, entry: Entry, way: Way) -> ListedItem:
        return ListedItem(text="\t".join(filter(None, entry.cells)), control=way.opener or way.command)

    def item(self, entry: Entry) -> Item | None:
        return None

    def gather(self, entries: Sequence[Entry]) -> Steps[Due]:
        found: list[tuple[Entry, list[Element]]] = []
        page = None
        for entry in entries[:MAX_AT_ONCE]:
            if found and (entry.page != found[0][0].page or not self._walker.is_drawn(entry.key)):
                break
            shown = self._walker.show(entry.key)
            if shown and not shown.controls:
                # Scrolling to a row may make its list draw it anew.
                shown = self._walker.show(entry.key)
            page = shown.page if shown else None
            if shown is None or shown.has_changed:
                break
            found.append((entry, shown.controls))
        if not found:
            return []
        yield from self._script.look(page, " ".join(entry.text for entry, _ in found))
        due = [(entry, self._item(entry, controls)) for entry, controls in found]
        # In a list that draws only the rows in view, showing the later ones may have dropped the first.
        if len(due) > 1 and not all(item.controls for _, item in due):
            return (yield from self.gather(entries[: len(due) // 2]))
        return due

    def _item(self, entry: Entry, elements: Sequence[Element]) -> Item:
        """A grid with pinned columns has one row in several parts."""
        nodes = {element.node for element in elements}
        controls = [control for control in self._script.view.controls if control.element.node in nodes]
        parts = [item for item in self._items() if any(c.element.node in nodes for c in item.controls)]
        main = max(parts, key=lambda item: len(item.text), default=None)
        if main is None:
            return Item(entry.text, entry.text, {}, [], entry.key, controls)
        return Item(main.written, entry.text, main.cells, main.parts, main.key, controls, main.row)

    def departures(self, later: Walk) -> Counter[str]:
        """How many rows of each reading a later walk no longer found."""
        before = Counter(reading_of(entry.cells) for entry in self.entries)
        return before - Counter(map(reading_of, later.sheet.rows))
