"""Finds the rows that add other rows up, by their structure and their arithmetic. Labels are never read.

A row that equals a sum may be a coincidence, as 30 is after 10 and 20. So the less a row looks like a total,
the more surprising its arithmetic has to be.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal

from tabhand.page.table import Table
from tabhand.protocol.answers import RowDetail, Sheet

Key = tuple[int, str]
"""A column's place and a unit: what is added up together."""
# Subtotal, discount, shipping, tax, total and balance.
_CLOSING_ROWS = 6
# A column with more values than this holds no state.
_STATES = 6


@dataclass(frozen=True)
class _Row:
    at: int
    values: dict[Key, Decimal]
    labels: int
    """The number of its cells that hold something other than an amount."""
    lacks: frozenset[int]
    """The columns that most rows fill and it doesn't, or where it has a label for an amount or a date."""
    marked: bool
    merged: bool

    @property
    def is_bare(self) -> bool:
        return self.labels <= 1 and (bool(self.lacks) or self.merged)


@dataclass(frozen=True)
class _Match:
    addends: int
    everywhere: bool
    """Each of its amounts is a sum."""
    digits: int
    """How many digits chance would have to hit. A row that just goes on counting or doubling has none."""

    @property
    def surprising(self) -> bool:
        return self.digits >= 2


def _rows_of(table: Table) -> list[_Row]:
    details = table.sheet.details or [RowDetail()] * table.size
    values: list[dict[Key, Decimal]] = [{} for _ in details]
    labels = [0] * table.size
    lacks: list[set[int]] = [set() for _ in details]
    for at, column in enumerate(table.columns):
        typed: list[object] = list(column.amounts if column.has_amounts else column.moments)
        is_typed = column.has_amounts or column.has_dates
        for row in column.filled:
            amount = column.amounts[row]
            if amount is None or column.is_identifier:
                labels[row] += column.origins[row] == row
            elif column.origins[row] == row:
                values[row][at, amount.unit] = amount.value
        present = {row for row in column.filled if typed[row] or not is_typed}
        # A short invoice may have more lines of totals than of goods.
        is_opening = len(present) >= max(2, table.size - _CLOSING_ROWS) and max(present) < len(present)
        if len(present) * 2 >= table.size or is_opening:
            for row in set(range(table.size)) - present:
                lacks[row].add(at)
    return [
        _Row(
            at,
            values[at],
            labels[at],
            frozenset(lacks[at]),
            detail.emphasized or detail.merged,
            detail.merged,
        )
        for at, detail in enumerate(details)
    ]


def _goes_on(before: Decimal, last: Decimal, value: Decimal) -> bool:
    return value - last == last - before or value == 2 * last == 4 * before


class _Sums:
    """Running sums of the data rows, and where they stood at each total so far."""

    def __init__(self) -> None:
        self.now: dict[Key, Decimal] = defaultdict(Decimal)
        self._counts: dict[Key, int] = defaultdict(int)
        self._marks: dict[Key, dict[Decimal, int]] = defaultdict(lambda: {Decimal(): 0})
        self._latest: dict[Key, list[Decimal]] = defaultdict(list)

    def add(self, row: _Row) -> None:
        # A basket may show only unit prices, and its total is that of each price times its quantity.
        quantity = next((value for (_, unit), value in row.values.items() if not unit), Decimal(1))
        products = {(at, f"{unit}×"): value * quantity for (at, unit), value in row.values.items() if unit}
        for key, value in (row.values | products).items():
            self.now[key] += value
            self._counts[key] += value != 0
            self._latest[key] = [*self._latest[key][-1:], value]

    def mark(self) -> None:
        for key, value in self.now.items():
            self._marks[key].setdefault(value, self._counts[key])

    def _addends(self, key: Key, value: Decimal, rounded: bool) -> int:
        start, marks = self.now[key] - value, self._marks[key]
        if start in marks:
            return self._counts[key] - marks[start]
        # A site adds exact amounts up and shows rounded ones, so its last digit may be off.
        step = Decimal(1).scaleb(int(value.as_tuple().exponent))
        near = (marks.get(start + off * step) for off in (-2, -1, 1, 2) if rounded and step < 1)
        return next((self._counts[key] - count for count in near if count is not None), 0)

    def match(self, row: _Row) -> _Match | None:
        rounded = row.is_bare or row.marked
        addends = {
            (at, unit): self._addends((at, unit), value, rounded)
            or (row.is_bare and self._addends((at, f"{unit}×"), value, rounded))
            for (at, unit), value in row.values.items()
            if value
        }
        if not (agreeing := [key for key, count in addends.items() if count > 0]):
            return None
        digits = 0
        for key in agreeing:
            value, latest = row.values[key], self._latest[key]
            if addends[key] > 1 and not _goes_on(latest[0], latest[-1], value):
                # 600 has one digit to hit, but it takes more luck to be the sum of three rows than of two.
                digits += len(value.normalize().as_tuple().digits) + (addends[key] > 2 and abs(value) >= 10)
        return _Match(max(addends.values()), len(agreeing) == len(addends), digits)


def _matches(rows: Iterable[_Row], any_row: bool) -> dict[int, _Match]:
    """The rows that are sums of those before them. `any_row` admits rows that look like the others."""
    found, sums = {}, _Sums()
    for row in rows:
        match = sums.match(row)
        if match and (
            row.is_bare
            or (row.marked and match.everywhere and (row.labels <= 1 or match.surprising))
            or (row.lacks and match.digits >= 3)
            or (any_row and match.everywhere and match.addends > 1)
        ):
            found[row.at] = match
            sums.mark()
        else:
            sums.add(row)
    return found


def _below(rows: list[_Row]) -> set[int]:
    """Totals under the rows that they add up."""
    last = rows[-1]
    loose = _matches(rows, any_row=True)
    # Chance does not cut a whole list into sums.
    if last.at in loose and sum(match.surprising for match in loose.values()) >= 2:
        return set(loose)
    found = _matches(rows, any_row=False)
    if not found and (last.labels <= 1 or last.lacks):
        sums = _Sums()
        for row in rows[:-1]:
            sums.add(row)
        match = sums.match(last)
        return {last.at} if match and match.everywhere and match.surprising else set()
    tail = len(rows)
    while tail and (rows[tail - 1].is_bare or tail - 1 in found):
        tail -= 1
    is_closed = any(at >= tail and match.addends > 1 for at, match in found.items())
    is_sure = is_closed or any(match.surprising for match in found.values())
    return {at for at in found if is_sure or rows[at].marked}


def _above(rows: list[_Row]) -> set[int]:
    """Totals that head the list, or each of its groups."""
    if not (rows[0].is_bare or rows[0].marked):
        return set()
    found = _matches(reversed(rows), any_row=False)
    is_sure = rows[0].at in found and any(match.surprising or rows[0].marked for match in found.values())
    return set(found) if is_sure and any(match.addends > 1 for match in found.values()) else set()


def _like_totals(rows: list[_Row], totals: set[int]) -> set[int]:
    """Tax, shipping and the balance stand at the end among the totals, and are as bare as they."""
    tail = len(rows)
    while tail and (tail - 1 in totals or (rows[tail - 1].is_bare and rows[tail - 1].values)):
        tail -= 1
    # With only two columns they look like any row. They stand between the only subtotal and the total.
    if len(totals) == 2 and max(totals) == len(rows) - 1 and len(rows) - min(totals) <= _CLOSING_ROWS:
        between = rows[min(totals) + 1 : -1]
        is_group = all(
            value == sum(row.values.get(key, 0) for row in between) for key, value in rows[-1].values.items()
        )
        if not is_group and min(totals) > 1 and all(row.labels <= 1 for row in between):
            tail = min(tail, min(totals))
    if tail == 0:
        return set()
    shapes = {rows[at].lacks for at in totals if at >= tail}
    first = min((at for at in totals if at >= tail), default=len(rows))
    return {row.at for row in rows[tail:] if row.at > first or row.lacks in shapes or row.marked}


def _of_more_rows(rows: list[_Row], totals: set[int]) -> set[int]:
    """A total of all pages, repeated on each of them or shown under only one."""
    sums = _Sums()
    for row in rows:
        if not row.is_bare and row.at not in totals:
            sums.add(row)
    full = sum(not row.is_bare for row in rows)
    found = set()
    for row in rows:
        if row.is_bare and full > 2:
            match = sums.match(row)
            is_larger = any(value > sums.now[key] > 0 for key, value in row.values.items())
            if (match and match.surprising) or (row is rows[-1] and len(row.lacks) > 1 and is_larger):
                found.add(row.at)
    return found


def _of_some_rows(table: Table, rows: list[_Row], totals: set[int]) -> set[int]:
    """A closing row with the mean, or with the sum for one state or all but one, such as what is unpaid."""
    data = [row for row in rows if not row.is_bare and row.at not in totals]
    closing = [row for row in rows[data[-1].at + 1 :] if row.at not in totals] if len(data) > 2 else []
    found = set()
    for last in closing:
        for key, value in last.values.items():
            values = {row.at: row.values[key] for row in data if key in row.values}
            whole = sum(values.values(), Decimal())
            sums = (
                {(whole / len(values)).quantize(value, ROUND_HALF_UP, Context(100))}
                if len(values) > 2
                else set()
            )
            for at in last.lacks:
                groups: dict[str, list[Decimal]] = defaultdict(list)
                for row, own in values.items():
                    groups[table.columns[at].cells[row]].append(own)
                if 1 < len(groups) <= _STATES < len(values) * 2:
                    sums |= {sum(own, Decimal()) for own in groups.values() if len(own) > 1}
                    sums |= {whole - sum(own) for own in groups.values() if len(values) - len(own) > 1}
            if (
                value in sums
                and len(value.normalize().as_tuple().digits) > 1
                and value not in values.values()
            ):
                found.add(last.at)
    return found


def doubtful_total(table: Table) -> int | None:
    """The last row, if it is as bare as a total although it adds nothing up."""
    last = table.size - 1
    lacking = [
        column for column in table.columns if len(column.filled) == last > 2 and last not in column.filled
    ]
    own = [column for column in table.columns if column.filled[-1:] == [last]]
    labels = (
        sum(not (column.is_measure and column.amounts[last]) for column in own) if len(lacking) > 1 else 0
    )
    return last if len(lacking) > 1 and labels <= 1 and len(own) > labels else None


def total_rows(table: Table) -> set[int]:
    if table.size < 2 or not any(column.is_measure for column in table.columns):
        return set()
    rows = _rows_of(table)
    totals = _below(rows)
    totals |= _above([row for row in rows if row.at not in totals] or rows)
    totals |= _of_more_rows(rows, totals)
    totals |= _of_some_rows(table, rows, totals)
    return totals | _like_totals(rows, totals)


def with_rows(sheet: Sheet, rows: Iterable[int]) -> Sheet:
    """Only those rows, in that order."""
    kept = list(rows)
    parallel = {name: getattr(sheet, name) for name in ("rows", "nodes", "details")}
    return sheet.model_copy(
        update={name: [each[at] for at in kept] for name, each in parallel.items() if each}
    )


def without_totals(sheet: Sheet, language: str = "") -> Sheet:
    """Its totals and subtotals go to its footer."""
    if not (totals := total_rows(Table(sheet, language))):
        return sheet
    moved = with_rows(sheet, sorted(totals))
    footer = {"footer": [*moved.rows, *sheet.footer], "footer_nodes": [*moved.nodes, *sheet.footer_nodes]}
    return with_rows(sheet, (at for at in range(len(sheet.rows)) if at not in totals)).model_copy(
        update=footer
    )
