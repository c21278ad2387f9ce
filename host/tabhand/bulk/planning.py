"""Finds the rows that match a bulk goal, and asks the user about words that fit none."""

from collections.abc import Sequence
from dataclasses import dataclass

from tabhand.decision.builtin.meaning import Meaning
from tabhand.decision.listing.conditions import records_of
from tabhand.intent.records import All, And, Except, Records
from tabhand.page import doubts, query
from tabhand.page.names import Names
from tabhand.page.query import Selection
from tabhand.page.table import Table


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

    def settled(self, ask: doubts.Ask) -> "Plan":
        records, selection = doubts.settled(self.records, self.names, ask)
        return Plan(records, self.names, selection)


def _ranks(records: Records) -> bool:
    tests = records.where.tests if isinstance(records.where, And) else (records.where,)
    return records.take != All() or any(isinstance(t, Except) and _ranks(t.records) for t in tests)
