"""Puts the views of a list together into its rows, each record once. Free of I/O."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import pairwise, takewhile

from tabhand.protocol.answers import Cell, RowDetail, Sheet
from tabhand.protocol.lists import ListView

_NO_DETAIL = RowDetail()
# More rows than a site pins to the top of every page.
_SAMPLED = 8

Column = tuple[str, str, int]
"""Its name, or else its key, and how many before it have the same."""


@dataclass
class Sighting:
    """One row, as it was seen."""

    texts: dict[Column, str]
    cells: dict[Column, Cell]
    detail: RowDetail
    node: str
    reads: tuple[str, ...]
    """What it says, with exact times for those like "5 minutes ago", which change by themselves."""
    page: int = 1
    scroll: float = 0

    @property
    def identity(self) -> tuple[str, tuple[str, ...]]:
        return self.detail.ref, self.reads


def columns_of(sheet: Sheet) -> list[Column]:
    keys = sheet.column_keys or [""] * len(sheet.columns)
    names = [(name, "" if name else key) for name, key in zip(sheet.columns, keys, strict=True)]
    return [(*name, names[:at].count(name)) for at, name in enumerate(names)]


def sightings(view: ListView, page: int = 1) -> list[Sighting]:
    sheet, columns = view.sheet, columns_of(view.sheet)
    found = []
    for row, node, detail in zip(
        sheet.rows, sheet.nodes, sheet.details or [_NO_DETAIL] * len(sheet.rows), strict=True
    ):
        times = {at: cell.datetime for at, cell in detail.cells.items() if cell.datetime}
        reads = tuple(filter(None, (times.get(at, text) for at, text in enumerate(row)) if times else row))
        cells = {columns[at]: cell for at, cell in detail.cells.items()}
        found.append(
            Sighting(dict(zip(columns, row, strict=True)), cells, detail, node, reads, page, view.scroll)
        )
    return found


def _is_same(one: Sighting, other: Sighting) -> bool:
    """Between two scrolls a cell may change, as a live price does."""
    stays = one.detail.offset == other.detail.offset and (one.node == other.node or bool(one.detail.ref))
    return one.reads == other.reads or (stays and one.detail.ref == other.detail.ref and is_akin(one, other))


def is_akin(one: Sighting, other: Sighting) -> bool:
    return 2 * len(set(one.reads) & set(other.reads)) >= len(set(one.reads))


def _start_in(rows: Sequence[Sighting], window: Sequence[Sighting]) -> int | None:
    """Where the window begins among the rows so far. Among twins, its place in the list decides."""
    first = window[0]
    starts = [
        at
        for at in range(max(0, len(rows) - 3 * len(window)), len(rows))
        if all(map(_is_same, rows[at:], window))
    ]
    return min(
        starts,
        key=lambda at: (abs(rows[at].detail.offset - first.detail.offset), rows[at].node != first.node),
        default=None,
    )


def joins(earlier: ListView, later: ListView) -> bool:
    """Whether no row lies between those of two scrolls."""
    rows, window = sightings(earlier), sightings(later)
    return not (rows and window) or _start_in(rows, window) is not None or _adjoins(rows, window)


def _adjoins(rows: Sequence[Sighting], window: Sequence[Sighting]) -> bool:
    offsets = [row.detail.offset for row in rows[-2:]]
    return 0 < window[0].detail.offset - offsets[-1] <= offsets[-1] - offsets[0]


def _put_above(rows: Sequence[Sighting], window: Sequence[Sighting]) -> list[Sighting]:
    """The rows that "Load older" has put before all those so far. A long list's middle is not sent again."""
    kept = len(list(takewhile(bool, map(_is_same, reversed(rows), reversed(window)))))
    older, known = list(window[: len(window) - kept]), {row.node for row in rows}
    is_whole = kept == len(rows) or (kept >= _SAMPLED and not any(row.node in known for row in older))
    return older if is_whole else []


def _overlap(earlier: Sequence[Sighting], later: Sequence[Sighting]) -> int:
    """How many rows at the start of a page are like those that ended the one before."""
    sizes = range(min(len(earlier), len(later)), 0, -1)
    return next(
        (
            size
            for size in sizes
            if all(a.identity == b.identity for a, b in zip(earlier[-size:], later, strict=False))
        ),
        0,
    )


@dataclass
class Pile:
    """The rows of one pass through a list."""

    model: Sheet
    pages: list[list[Sighting]] = field(default_factory=list)
    totals: list[int] = field(default_factory=list)
    """The page's own count, each time that it changed."""
    gap: str = ""
    _columns: list[Column] = field(default_factory=list)
    _loads: list[tuple[int, int]] = field(default_factory=list)
    """Where on which page the rows of a later load began."""
    _last: Sheet = field(default_factory=Sheet)

    def turn_page(self) -> None:
        self.pages.append([])

    def add(self, view: ListView) -> list[Sighting]:
        """Returns the rows that are new."""
        rows, window = self.pages[-1], sightings(view, len(self.pages))
        self._learn(view)
        start = _start_in(rows, window) if rows and window else 0
        if start is None and not view.sheet.partial and (older := _put_above(rows, window)):
            page = len(self.pages) - 1
            self._loads = [(own, at + len(older) * (own == page)) for own, at in self._loads]
            self._loads.append((page, len(older)))
            rows[:0] = older
            return older
        if start is None:
            known = {row.node: at for at, row in enumerate(rows)}
            if view.sheet.partial and not _adjoins(rows, window):
                self.gap = "some rows were not drawn as it scrolled"
            elif not view.sheet.partial:
                # A list that grows may also have changed, or put new rows among the old.
                window = [
                    row for row in window if row.node not in known or not is_akin(rows[known[row.node]], row)
                ]
            start = len(rows)
        fresh = window[len(rows) - start :]
        if rows and fresh and not view.sheet.partial:
            self._loads.append((len(self.pages) - 1, len(rows)))
        rows += fresh
        return fresh

    def _learn(self, view: ListView) -> None:
        self._last, self.gap = view.sheet, self.gap or view.gap
        if view.pager.total and self.totals[-1:] != [view.pager.total]:
            self.totals.append(view.pager.total)
        place = 0
        for column in columns_of(view.sheet):
            if column not in self._columns:
                self._columns.insert(place, column)
            place = self._columns.index(column) + 1

    def repeats_itself(self) -> bool:
        """Whether the last page begins as an earlier one did, as when its rows never came, and drops it."""
        start = [row.identity for row in self.pages[-1][:_SAMPLED]]
        is_varied = len(set(start)) == _SAMPLED
        if not (
            is_varied and any(start == [row.identity for row in page[:_SAMPLED]] for page in self.pages[:-1])
        ):
            return False
        self.pages.pop()
        return True

    @property
    def count(self) -> int:
        return sum(map(len, self.pages))

    @property
    def may_have_shifted(self) -> bool:
        """Rows that are added or removed during the walk push others across the edges of its pages."""
        repeats = any(_overlap(*pair) for pair in pairwise(self.pages))
        return len(self.pages) > 1 and (len(self.totals) > 1 or (repeats and self.totals != [self.count]))

    def still_ends(self, page: int, view: ListView) -> bool:
        """Whether the page, counted from 1, ends with the row that it ended with when it was read."""
        then, now = self.pages[page - 1], sightings(view)
        if not (then and now):
            return not then
        # A live cell may have changed. A row that has moved up is the one that began the next page.
        others = {row.identity for row in (*then[:-1], *self.pages[page][:_SAMPLED])}
        return now[-1].identity == then[-1].identity or (
            now[-1].identity not in others
            and now[-1].detail.ref == then[-1].detail.ref
            and [row.reads[:1] for row in now[-2:]] == [row.reads[:1] for row in then[-2:]]
            and is_akin(then[-1], now[-1])
        )

    def reads_like(self, other: "Pile") -> bool:
        return [[row.reads for row in page] for page in self.pages] == [
            [row.reads for row in page] for page in other.pages
        ]

    def rows(self, shifting: bool = False) -> list[Sighting]:
        """A row like an earlier one is its twin, unless the markup or the count shows it to be a repeat."""
        every = [row for page in self.pages for row in page]
        if self.totals == [len(every)]:
            return every
        texts = defaultdict(set)
        for row in every:
            texts[row.detail.ref].add(row.reads)

        def is_named(row: Sighting) -> bool:
            return bool(row.detail.ref) and len(texts[row.detail.ref]) == 1

        loads = [
            (self.pages[page][max(0, at - 50) : at], self.pages[page][at : at + 50])
            for page, at in self._loads
        ]
        edges = [later[: _overlap(earlier, later)] for earlier, later in [*pairwise(self.pages), *loads]]
        repeats = [row for edge in edges for row in edge]
        is_proven = (
            shifting or self.totals[:1] == [len(every) - len(repeats)] or (len(edges) > 2 and all(edges))
        )
        dropped = {id(row) for row in repeats if is_proven or is_named(row)}
        # A pinned row heads every page.
        for same in zip(*self.pages, strict=False) if len(self.pages) > 1 else ():
            if not is_named(same[0]) or len({row.identity for row in same}) > 1:
                break
            dropped |= set(map(id, same[1:]))
        return [row for row in every if id(row) not in dropped]

    def sheet(self, rows: Sequence[Sighting]) -> Sheet:
        columns, own = self._columns, columns_of(self._last)
        details = [
            row.detail.model_copy(
                update={
                    "key": key,
                    "page": row.page,
                    "cells": {columns.index(column): cell for column, cell in row.cells.items()},
                }
            )
            for row, key in zip(rows, keys_of(rows), strict=True)
        ]
        footer = [dict(zip(own, row, strict=True)) for row in self._last.footer]
        update = {
            "columns": [name for name, _, _ in columns],
            "column_keys": [f"{name or key} {repeat}" for name, key, repeat in columns],
            "rows": [[row.texts.get(column, "") for column in columns] for row in rows],
            "nodes": [row.node for row in rows],
            "details": details,
            "footer": [[row.get(column, "") for column in columns] for row in footer],
            "footer_nodes": self._last.footer_nodes,
            "partial": False,
        }
        return self.model.model_copy(update=update)


def keys_of(rows: Iterable[Sighting]) -> list[str]:
    seen: Counter[str] = Counter()
    keys = []
    for row in rows:
        digest = blake2b(repr(row.identity).encode(), digest_size=8).hexdigest()
        seen[digest] += 1
        keys.append(f"{digest}.{seen[digest]}")
    return keys
