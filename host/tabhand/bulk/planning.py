"""Finds the rows that match a bulk goal, and asks the user about words that fit none."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tabhand.bulk.requests import BulkRequest
from tabhand.intent.records import All, And, Except, Records, Text, conjuncts
from tabhand.language.conditions import grounded
from tabhand.models.meaning import Meaning
from tabhand.page import doubts, query
from tabhand.page.names import Names
from tabhand.page.query import Selection
from tabhand.page.table import Table
from tabhand.text.words import fold


@dataclass(frozen=True)
class Plan:
    records: Records
    names: Names
    selection: Selection

    @classmethod
    def of(cls, request: BulkRequest, table: Table, meaning: Meaning, about: Sequence[str]) -> "Plan":
        names = Names(table)
        records = grounded(request.records, names, meaning, about)
        # "Don't touch Globex" spares the rows that bear the name.
        named = (
            words for words in request.forbidden if any(hit.fill == 1 for hit in names.hits(fold(words)))
        )
        if spared := [Except(Records(where=Text(words)), words) for words in named]:
            records = replace(records, where=And((*conjuncts(records.where), *spared)))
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
    return records.take != All() or any(
        isinstance(t, Except) and _ranks(t.records) for t in conjuncts(records.where)
    )
