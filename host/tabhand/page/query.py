"""Holds `Records` against a table.

Nothing is guessed. Words that fit no row, or several names, come back as a `Doubt` to put to the user. A cell
that decides and can't be read comes back as `Unread`, and its row is left out. An empty cell is neither: it
meets no comparison.
"""

import operator
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from functools import cached_property
from typing import Any, Literal

from tabhand.agent.narration import quoted
from tabhand.intent.records import (
    All,
    And,
    Compare,
    Described,
    During,
    Except,
    First,
    Not,
    Nth,
    One,
    Operator,
    Or,
    Order,
    Predicate,
    Records,
    State,
    Text,
)
from tabhand.page.amounts import Amount
from tabhand.page.figures import in_unit
from tabhand.page.names import Names, guess_in_words
from tabhand.page.table import WHOLE_ROW, Column, Table, is_blank
from tabhand.text.words import fold

_OPERATORS: dict[Operator, Callable[[Decimal, Decimal], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    ">=": operator.ge,
    ">": operator.gt,
}
_NAMED = 4


@dataclass(frozen=True)
class Doubt:
    """What to ask the user before anything is done."""

    kind: Literal["unmatched", "exception", "ambiguous", "column", "units", "several"]
    words: str
    question: str
    options: tuple[str, ...] = ()
    """Names from the list that the user may mean."""
    is_party: bool = False

    @property
    def is_about_a_name(self) -> bool:
        """Other words that fit no row more likely mean that the list is of something else."""
        return self.is_party or self.kind == "exception" or (bool(self.options) and self.kind != "column")


@dataclass(frozen=True)
class Unread:
    row: int
    column: str
    text: str
    why: str = "can't be read"


@dataclass(frozen=True)
class Selection:
    tentative: tuple[int, ...] = ()
    """The rows that fit if every doubt is ignored. Never act on these."""
    doubts: tuple[Doubt, ...] = ()
    unread: tuple[Unread, ...] = ()
    """Cells for which their rows may be wrongly in or out. A result that has any is not `done`."""
    readings: tuple[tuple[str, str], ...] = ()
    """Each name that no row has exactly, with the one name in the list that it was taken for."""
    guesses: tuple[str, ...] = ()
    """Sentences on readings that may be wrong. The user hears them before a change. No answer is `done`."""

    @property
    def remarks(self) -> str:
        """Sentences on how the words were read, each after a space."""
        sure = (reading for reading in self.readings if guess_in_words(*reading) not in self.guesses)
        taken = [f"{quoted(said)} was taken as {quoted(name)}." for said, name in sure]
        return "".join(f" {sentence}" for sentence in (*taken, *self.guesses))

    @property
    def rows(self) -> tuple[int, ...]:
        """In the order asked for. None while there is a doubt."""
        return () if self.doubts else self.tentative


@dataclass(frozen=True)
class _Truth:
    """The rows for which a test holds, and those for which that is not known."""

    yes: frozenset[int]
    open: frozenset[int] = frozenset()


def _listed(names: Sequence[str]) -> str:
    return " or ".join(map(quoted, names[:_NAMED])) + " or another" * (len(names) > _NAMED)


class _Query:
    def __init__(self, table: Table, names: Names | None, dates: Column | None = None) -> None:
        self._table, self._given, self._dates = table, names, dates
        self._all = frozenset(range(table.size))
        self.doubts: list[Doubt] = []
        self.unread: list[Unread] = []
        self.readings: list[tuple[str, str]] = []
        self.guesses: list[str] = []
        self.asks_a_date = False
        """A test or the order speaks of a date, and names no column."""

    @cached_property
    def _names(self) -> Names:
        return self._given or Names(self._table)

    def _ask(self, doubt: Doubt) -> _Truth:
        self.doubts.append(doubt)
        return _Truth(frozenset(), self._all)

    def _no_column(self, field: str, of: str = "") -> _Truth:
        lacks = f"no column {quoted(field)}{of and ' of '}{of}" if field else f"no column of {of}"
        options = tuple(column.name for column in self._table.columns if column.is_headed)
        return self._ask(Doubt("column", field or of, f"The list has {lacks}.", options))

    def truth(self, test: Predicate) -> _Truth:
        match test:
            case Described():
                return self._text(Text(test.words))
            case Text():
                return self._text(test)
            case State():
                return self._state(test)
            case Compare():
                return self._compare(test)
            case During():
                return self._during(test)
            case Not():
                inner = self.truth(test.test)
                return _Truth(self._all - inner.yes - inner.open, inner.open)
            case Or():
                parts = [self.truth(part) for part in test.tests]
                yes = frozenset().union(*(part.yes for part in parts))
                return _Truth(yes, frozenset().union(*(part.open for part in parts)) - yes)
            case Except():
                return self._except(test, self._all)
            case And():
                yes = possible = self._all
                # "All from Acme except the newest" spares the newest of Acme's.
                for part in sorted(test.tests, key=lambda part: isinstance(part, Except)):
                    truth = self._except(part, possible) if isinstance(part, Except) else self.truth(part)
                    yes, possible = yes & truth.yes, possible & (truth.yes | truth.open)
                return _Truth(yes, possible - yes)

    def _text(self, test: Text) -> _Truth:
        column = self._table.column(test.field) if test.field else None
        if test.field and column is None:
            return self._no_column(test.field)
        found = self._names.find(test, column.key if column else None)
        if not found.rows:
            near = tuple(self._names.nearest(test.words))
            question = f"Nothing in the list matches {quoted(test.words)}."
            question += f" Did you mean {_listed(near)}?" if near else ""
            return self._ask(Doubt("unmatched", test.words, question, near, test.match == "party"))
        if len(found.lookalikes) > 1:
            question = f"Does {quoted(test.words)} mean {_listed(found.lookalikes)}?"
            self.doubts.append(Doubt("ambiguous", test.words, question, found.lookalikes))
        elif found.lookalikes:
            self.readings.append((test.words, found.lookalikes[0]))
            self.guesses += [guess_in_words(*self.readings[-1])] * found.is_guess
        return _Truth(found.rows)

    def _state(self, test: State) -> _Truth:
        if (column := self._table.column(test.field)) is None:
            return self._no_column(test.field)
        if isinstance(test.value, str):
            wanted = {text for text in set(column.cells) if fold(text) == fold(test.value)}
            return _Truth(frozenset(row for row, text in enumerate(column.cells) if text in wanted))
        yes = frozenset(row for row in column.filled if column.flags is None or column.flags[row])
        return _Truth(yes if test.value else self._all - yes)

    def _judged(self, column: Column, verdicts: Callable[[int], set[bool]], doubt: str) -> _Truth:
        """`verdicts` gives the test's outcome for each reading of a row's cell."""
        yes, unknown = set(), set()
        for row in column.filled:
            outcomes = verdicts(row)
            if outcomes == {True}:
                yes.add(row)
            elif len(outcomes) == 2 or not (outcomes or column.key == WHOLE_ROW):
                unknown.add(row)
                cell = Unread(row, column.name, column.cells[row])
                self.unread.append(Unread(row, cell.column, cell.text, doubt) if outcomes else cell)
        return _Truth(frozenset(yes), frozenset(unknown))

    def _compare(self, test: Compare) -> _Truth:
        column = self._table.column(test.field) if test.field else self._table.amount_column(bool(test.unit))
        if column is None or not column.has_amounts:
            return self._no_column(test.field, "amounts")
        units = sorted({amount.unit for amount in column.amounts if amount} - {""})
        limits = {unit: in_unit(Amount(test.value, test.unit), unit) for unit in (*units, "")}
        # Nothing is nothing in any currency.
        is_mixed = len(units) > 1 and not test.unit
        if test.value and units and (is_mixed or all(limits[unit] is None for unit in units)):
            question = (
                f"{quoted(column.name)} is in {' and '.join(units)}, so say the amount in {_listed(units)}."
            )
            return self._ask(Doubt("units", f"{test.value} {test.unit}".strip(), question, tuple(units)))

        def verdicts(row: int) -> set[bool]:
            if (amount := column.amounts[row]) is None:
                return set()
            if (limit := limits[amount.unit] if test.value else test.value) is None:
                return {True, False}
            return {
                _OPERATORS[test.op](value, limit) for value in (amount.value, amount.rival or amount.value)
            }

        why = "is in another unit" if len(units) > 1 else "can be read in two ways"
        return self._judged(column, verdicts, why)

    def _some_date(self) -> Column | None:
        self.asks_a_date = True
        return self._dates or self._table.date_column()

    def _during(self, test: During) -> _Truth:
        column = self._table.column(test.field) if test.field else self._some_date()
        if column is None or not column.has_dates:
            return self._no_column(test.field, "dates")

        def verdicts(row: int) -> set[bool]:
            moment = column.moments[row]
            return {test.period.holds(day) for day in (moment.day, *moment.rivals)} if moment else set()

        return self._judged(column, verdicts, "does not say exactly which day")

    def _except(self, test: Except, among: frozenset[int]) -> _Truth:
        known = len(self.doubts)
        inner = self.truth(test.records.where)
        near = tuple(option for doubt in self.doubts[known:] for option in doubt.options)
        if not inner.yes and (len(self.doubts) > known or not inner.open):
            question = f"Nothing in the list matches the exception {quoted(test.words)}."
            near = tuple(self._names.nearest(test.words)) or near
            question += f" Did you mean {_listed(near)}?" if near else ""
            self.doubts[known:] = [Doubt("exception", test.words, question, near)]
            return _Truth(self._all)
        spared = frozenset(self.taken(test.records, sorted(inner.yes & among)))
        return _Truth(self._all - spared - inner.open, inner.open)

    def taken(self, records: Records, rows: list[int]) -> list[int]:
        keys = self._keys(records.order, rows) if records.order else None
        if records.order and keys is not None:
            ranked = sorted(keys, key=keys.__getitem__, reverse=records.order.descending)
            # A row without a value has no rank, so it is neither among the largest nor the smallest.
            rows = ranked + [row for row in rows if row not in keys and records.take == All()]
        match records.take:
            case One() if len(rows) > 1:
                texts = tuple(" ".join(self._table.whole_row.cells[row].split()) for row in rows)
                question = f"{len(rows):,} rows fit. Do you mean {_listed(texts)}?"
                self.doubts.append(Doubt("several", records.kind, question, texts))
                return rows
            case First(count):
                taken = rows[:count] if count >= 0 else rows[count:]
            case Nth(position):
                taken = rows[position - (position > 0) :][:1] if 0 < abs(position) <= len(rows) else []
            case _:
                return rows
        if records.order and keys and (column := self._table.column(records.order.field)):
            ranks, inside = {keys[row] for row in taken}, set(taken)
            self.unread += [
                Unread(row, column.name, column.cells[row], "ties with a row that was taken")
                for row in rows
                if row not in inside and keys[row] in ranks
            ]
        return taken

    def _keys(self, order: Order, rows: list[int]) -> dict[int, Any] | None:
        column = (
            self._some_date() if _is_by_some_date(order, self._table) else self._table.column(order.field)
        )
        if column is None:
            self._no_column(order.field)
            return None
        keys, unread = ranks_of(column, rows)
        if keys is None:
            question = f"{quoted(column.name)} mixes units or currencies, which can't be compared."
            self.doubts.append(Doubt("units", order.field, question))
        self.unread += unread
        return keys


def _is_by_some_date(order: Order, table: Table) -> bool:
    """An order keeps its measure where the goal named none of several date columns."""
    return order.measure == "date" and table.column(order.field) is table.date_column()


def compares(count: int, op: Operator, limit: Decimal) -> bool:
    return _OPERATORS[op](Decimal(count), limit)


def ranks_of(column: Column, rows: Iterable[int]) -> tuple[dict[int, Any] | None, list[Unread]]:
    """What to sort the rows by, for those that have a value. None if their units differ."""
    filled = [row for row in rows if not is_blank(column.cells[row])]
    keys: dict[int, Decimal | datetime | str]
    unread = []
    if column.has_dates and (column.key == WHOLE_ROW or not column.is_money):
        moments = {row: moment for row in filled if (moment := column.moments[row])}
        keys = {row: moment.at for row, moment in moments.items()}
        # Rough dates keep their order. Dates whose day and month may be exchanged do not.
        swapped = {row: m.rivals[0] if len(m.rivals) == 1 else m.day for row, m in moments.items()}
        if sorted(moments, key=lambda row: moments[row].day) != sorted(swapped, key=swapped.__getitem__):
            doubtful = (row for row, moment in moments.items() if len(moment.rivals) == 1)
            unread = [
                Unread(row, column.name, column.cells[row], "can be read in two ways") for row in doubtful
            ]
    elif column.has_amounts:
        amounts = {row: amount for row in filled if (amount := column.amounts[row])}
        if len({amount.unit for amount in amounts.values() if amount.value}) > 1:
            return None, []
        keys = {row: amount.value for row, amount in amounts.items()}
        unread = read_two_ways(column, amounts)
    else:
        keys = {row: fold(column.cells[row]) for row in filled}
    return keys, unread + [Unread(row, column.name, column.cells[row]) for row in filled if row not in keys]


def read_two_ways(column: Column, amounts: dict[int, Amount]) -> list[Unread]:
    """If all are in the same doubt, their order and their sum as written are the same either way."""
    doubtful = [row for row, amount in amounts.items() if amount.rival]
    is_harmless = len(doubtful) == len(amounts)
    return [
        Unread(r, column.name, column.cells[r], "can be read in two ways")
        for r in doubtful
        if not is_harmless
    ]


def select(records: Records, table: Table, names: Names | None = None) -> Selection:
    """`table` is the whole list: an exact name on its last page rules out a lookalike on its first."""
    query = _Query(table, names)
    truth = query.truth(records.where)
    query.unread = [cell for cell in query.unread if cell.row in truth.open or "ties" in cell.why]
    rows = query.taken(records, sorted(truth.yes))
    for rival in table.date_columns[1:] if query.asks_a_date else ():
        other = _Query(table, names, rival)
        if set(other.taken(records, sorted(other.truth(records.where).yes))) != set(rows):
            query.guesses.append(dates_in_words(table.date_columns[0], rival))
            break
    return Selection(
        tuple(rows),
        tuple(dict.fromkeys(query.doubts)),
        tuple(dict.fromkeys(query.unread)),
        tuple(dict.fromkeys(query.readings)),
        tuple(dict.fromkeys(query.guesses)),
    )


def dates_in_words(taken: Column, rival: Column) -> str:
    return f"The dates are those of {quoted(taken.name)}; {quoted(rival.name)} would give other rows."


def unread_in_words(unread: Sequence[Unread]) -> str:
    """A sentence that names the first few cells. Empty if there are none."""
    cells = [f"{quoted(c.text)} in row {c.row + 1:,} of {quoted(c.column)} {c.why}" for c in unread[:_NAMED]]
    more = f"; so it is with {len(unread) - _NAMED:,} more" * (len(unread) > _NAMED)
    return f"{'; '.join(cells)}{more}." if cells else ""
