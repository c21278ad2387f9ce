"""Finds the rows that match a bulk goal, and asks the user about words that fit none."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from tabhand.bulk.script import Steps
from tabhand.decision.builtin.meaning import Meaning
from tabhand.decision.listing.conditions import records_of
from tabhand.goals.words import fold
from tabhand.intent.records import All, And, Compare, During, Except, Not, Or, Predicate, Records, State, Text
from tabhand.page import query
from tabhand.page.amounts import currency_of
from tabhand.page.names import Names
from tabhand.page.query import Doubt, Selection
from tabhand.page.table import Table

_QUESTIONS = 5


@dataclass(frozen=True)
class Plan:
    records: Records
    names: Names
    selection: Selection

    @classmethod
    def of(
        cls, phrase: str, table: Table, meaning: Meaning, about: Sequence[str], kinds: Sequence[str]
    ) -> "Plan":
        names = Names(table)
        records = records_of(phrase, names, meaning, about=about, kinds=kinds)
        return cls(records, names, query.select(records, table, names))

    @property
    def unknown(self) -> list[str]:
        """The words of its conditions that fit no row."""
        return [doubt.words for doubt in self.selection.doubts if doubt.kind != "exception"]

    @property
    def takes_all(self) -> bool:
        return self.records.where == And() and self.records.take == All()

    @property
    def needs_whole_list(self) -> bool:
        """A row that was not seen could change what is meant: it may bear the exact name, or rank higher."""
        return bool(self.selection.doubts or self.selection.readings) or _ranks(self.records)

    def settled(self, ask: Callable[[str], Steps[str]]) -> Steps["Plan"]:
        """With the user's answer in place of each doubt. Some remain if the answers fit no row either."""
        plan = self
        for _ in range(_QUESTIONS):
            if not plan.selection.doubts:
                break
            doubt = plan.selection.doubts[0]
            if not (answer := (yield from ask(doubt.question))):
                break
            records = _answered(plan.records, doubt, answer)
            plan = Plan(records, self.names, query.select(records, self.names.table, self.names))
        return plan


def _ranks(records: Records) -> bool:
    tests = records.where.tests if isinstance(records.where, And) else (records.where,)
    return records.take != All() or any(isinstance(t, Except) and _ranks(t.records) for t in tests)


def _answered(records: Records, doubt: Doubt, answer: str) -> Records:
    def mended(test: Predicate) -> Predicate:
        match test:
            case And() | Or():
                return replace(test, tests=tuple(map(mended, test.tests)))
            case Not():
                return Not(mended(test.test))
            case Except() if doubt.kind == "exception" and test.words == doubt.words:
                return Except(Records(where=Text(answer)), answer)
            case Except():
                return replace(test, records=_answered(test.records, doubt, answer))
            case Text() if doubt.kind in ("unmatched", "ambiguous") and test.words == doubt.words:
                return replace(test, words=answer)
            case Compare() if doubt.kind == "units":
                return replace(test, unit=currency_of(answer, "en") or answer)
            case Text() | State() | Compare() | During() if doubt.kind == "column":
                unnamed = {Compare: "amounts", During: "dates"}.get(type(test))
                return replace(test, field=fold(answer)) if (test.field or unnamed) == doubt.words else test
        return test

    order = records.order
    if order and doubt.kind == "column" and order.field == doubt.words:
        order = replace(order, field=fold(answer))
    return replace(records, where=mended(records.where), order=order)
