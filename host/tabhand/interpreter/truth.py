"""Whether a test holds for one record. It says no only on evidence, and otherwise that it can't tell."""

from collections.abc import Iterator
from dataclasses import dataclass

from tabhand.agent.narration import quoted
from tabhand.intent.records import And, Compare, During, Not, Or, Predicate, Records, State, Text
from tabhand.language.conditions import grounded
from tabhand.language.wordlists import OPPOSITES
from tabhand.models.meaning import Meaning
from tabhand.page import query
from tabhand.page.names import Names
from tabhand.page.states import STATUS
from tabhand.page.table import Column, Table
from tabhand.text.words import fold, is_negated, words

# As for a state in a bulk job.
_SYNONYM = 0.65


@dataclass(frozen=True)
class Truth:
    holds: bool | None
    evidence: str
    """A sentence without its full stop."""


def truth_of(test: Predicate, table: Table, row: int, meaning: Meaning) -> Truth:
    names = Names(table)
    where = grounded(Records(where=test), names, meaning).where
    holds = None if where == And() else _holds(where, names, row, meaning)
    columns = dict.fromkeys(filter(None, _columns(where, names, row)))
    shown = " and ".join(
        f"{quoted(c.name)} is {quoted(c.cells[row])}" if c.is_headed else f"it says {quoted(c.cells[row])}"
        for c in columns
    )
    return Truth(holds, shown or f"the page shows that it is{' not' * (not holds)} so")


def _holds(test: Predicate, names: Names, row: int, meaning: Meaning) -> bool | None:
    match test:
        case Not():
            inner = _holds(test.test, names, row, meaning)
            return None if inner is None else not inner
        case And() | Or():
            parts, decides = [_holds(part, names, row, meaning) for part in test.tests], isinstance(test, Or)
            return decides if decides in parts else None if None in parts else not decides
    found = query.select(Records(where=test), names.table, names)
    if found.readings or found.guesses or any(cell.row == row for cell in found.unread):
        return None
    if not found.doubts:
        return row in found.rows
    column = _state_column(test, names.table) if isinstance(test, Text) else None
    if column is None or not isinstance(test, Text) or found.doubts[0].kind != "unmatched":
        return None
    # No row has the word. That is a no only if the record's own state is plainly another one.
    wanted, state = fold(test.words), fold(column.cells[row])
    if is_negated(state):
        return None
    is_opposed = any((one, other) in OPPOSITES for one in words(wanted) for other in words(state))
    # A named field that holds another name or word: "if the country is Spain".
    is_other = (
        bool(test.field and state)
        and not STATUS.search(column.key)
        and meaning.alike(wanted, state) < _SYNONYM
    )
    return False if is_opposed or is_other or state in (f"un{wanted}", wanted.removeprefix("un")) else None


def _state_column(test: Text, table: Table) -> Column | None:
    return (
        table.column(test.field)
        if test.field
        else next((c for c in table.columns if STATUS.search(c.key)), None)
    )


def _columns(test: Predicate, names: Names, row: int) -> Iterator[Column | None]:
    """Those whose cells decided."""
    table = names.table
    match test:
        case And() | Or():
            yield from (column for part in test.tests for column in _columns(part, names, row))
        case Not():
            yield from _columns(test.test, names, row)
        case Text():
            hit = next((hit for hit in names.hits(fold(test.words)) if hit.fill == 1), None)
            yield table.fields[hit.column] if hit else _state_column(test, table)
        case Compare():
            yield table.column(test.field) if test.field else table.amount_column(bool(test.unit))
        case During():
            yield table.column(test.field) if test.field else table.date_column()
        case State():
            yield table.column(test.field)
