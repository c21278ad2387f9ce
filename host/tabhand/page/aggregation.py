"""Groups, counts and sums a table's rows."""

import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from tabhand.intent.records import Operation
from tabhand.page.amounts import Amount
from tabhand.page.query import Unread, read_two_ways
from tabhand.page.table import Column, is_blank

_REDUCERS: dict[str, Callable[[list[Decimal]], Decimal]] = {
    "sum": lambda values: sum(values, Decimal()),
    "mean": statistics.mean,
    "median": statistics.median,
    "least": min,
    "most": max,
}


@dataclass(frozen=True)
class Reckoned:
    values: tuple[Amount, ...]
    """One for each currency or unit. None if no row has an amount."""
    rows: tuple[tuple[int, ...], ...]
    """For each value, the rows that it comes from."""
    unread: tuple[Unread, ...] = ()


def group_by(column: Column, rows: Iterable[int]) -> dict[str, list[int]]:
    """By the cell's text as it is first spelled. Case and spacing don't tell groups apart; accents do."""
    groups: dict[str, list[int]] = {}
    spelled: dict[str, str] = {}
    for row in rows:
        text = "" if is_blank(column.cells[row]) else " ".join(column.cells[row].split())
        groups.setdefault(spelled.setdefault(text.casefold(), text), []).append(row)
    return groups


def aggregate(operation: Operation, rows: Sequence[int], column: Column | None = None) -> Reckoned:
    """A count with a column counts its cells, so that one which spans rows counts once."""
    if column is None or operation in ("count", "distinct"):
        counted: Iterable[object] = rows
        if column and operation == "distinct":
            counted = group_by(column, rows).keys() - {""}
        elif column:
            counted = [column.origins[row] for row in rows]
        return Reckoned((Amount(Decimal(len(set(counted)))),), (tuple(rows),))
    chosen = set(rows)
    once = {column.origins[row]: row for row in rows if not is_blank(column.cells[row])}.values()
    own = [row for row in once if not chosen.intersection(column.rolled_up.get(row, ()))]
    by_unit: dict[str, dict[int, Amount]] = defaultdict(dict)
    unread = []
    for row in own:
        if amount := column.amounts[row]:
            by_unit[amount.unit][row] = amount
        else:
            unread.append(Unread(row, column.name, column.cells[row]))
    values = []
    for unit, amounts in by_unit.items():
        value = _REDUCERS[operation]([amount.value for amount in amounts.values()])
        values.append(Amount(value, unit, any(amount.is_money for amount in amounts.values())))
        unread += read_two_ways(column, amounts)
    return Reckoned(tuple(values), tuple(tuple(amounts) for amounts in by_unit.values()), tuple(unread))
