"""Which records a goal means, and what it asks of them, as data. `page.query` holds it against a list.

A `field` is a column's name or some of its words. Empty, it leaves the choice of column to the list.
"""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal


@dataclass(frozen=True)
class Period:
    """Both ends are included."""

    first: date = date.min
    last: date = date.max
    month: int | None = None
    """For a month that is named without its year."""

    def holds(self, day: date) -> bool:
        return day.month == self.month if self.month else self.first <= day <= self.last


@dataclass(frozen=True)
class Text:
    """Words that the record is expected to have. If none has them, the user is asked."""

    words: str
    field: str = ""
    match: Literal["name", "party", "words", "start", "part"] = "name"
    """A `name` yields to a cell that is exactly it. A `party` is a name after "from" or "by". `words` may
    stand anywhere in a cell, a `start` at its beginning, and a `part` even inside a word."""


Operator = Literal["<", "<=", "=", ">=", ">"]


@dataclass(frozen=True)
class Compare:
    field: str
    op: Operator
    value: Decimal
    unit: str = ""
    """A currency's ISO code, or another unit. Empty for the column's own."""


@dataclass(frozen=True)
class During:
    period: Period
    field: str = ""


@dataclass(frozen=True)
class State:
    field: str
    value: str | bool = True
    """The whole cell. True is a yes or any content, and False a no or an empty cell."""


@dataclass(frozen=True)
class Not:
    test: "Predicate"


@dataclass(frozen=True)
class And:
    tests: tuple["Predicate", ...] = ()
    """With none, it holds for every record."""


@dataclass(frozen=True)
class Or:
    tests: tuple["Predicate", ...]


@dataclass(frozen=True)
class Except:
    """Spares these of the records that the tests beside it choose. If it spares none, the user is asked."""

    records: "Records"
    words: str
    """As the goal has them, for that question."""


@dataclass(frozen=True)
class Described:
    """Conditions in the goal's own words. Only the list's columns can tell what they test."""

    words: str


Predicate = Described | Text | Compare | During | State | Not | And | Or | Except


def conjuncts(test: Predicate) -> list[Predicate]:
    """Those that must all hold."""
    return [inner for part in test.tests for inner in conjuncts(part)] if isinstance(test, And) else [test]


@dataclass(frozen=True)
class Order:
    field: str
    descending: bool = False
    measure: str = ""
    """Without a field, what kind of column the goal's word implies: "date" for "oldest"."""


@dataclass(frozen=True)
class All:
    pass


@dataclass(frozen=True)
class One:
    """If several records fit, the user is asked."""


@dataclass(frozen=True)
class First:
    count: int
    """Negative for the last ones."""


@dataclass(frozen=True)
class Nth:
    position: int
    """From 1, or from -1 for the last."""


Take = All | One | First | Nth


@dataclass(frozen=True)
class Records:
    kind: str = ""
    """The goal's word for them, such as "invoices"."""
    where: Predicate = And()
    order: Order | None = None
    take: Take = All()
    scope: Literal["list", "page"] = "list"
    """`page` is only the rows that the list shows now."""


Operation = Literal["count", "distinct", "sum", "mean", "median", "least", "most"]
