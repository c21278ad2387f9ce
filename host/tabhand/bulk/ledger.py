"""Keeps count of a job's items, so that none is done twice and the ending is true."""

from dataclasses import dataclass, field
from typing import Literal

from tabhand.agent.narration import quoted
from tabhand.bulk.rows import Entry
from tabhand.protocol.runs import Items

Outcome = Literal["done", "unproven", "failed", "missed", "needless", "lacking"]
"""`missed`: it left the list or changed before its turn. `needless`: it is already as asked.
`lacking`: it does not offer the command."""

_NAMED = 3
_LISTED = 50


def counted(count: int) -> str:
    return f"{count:,} item{'' if count == 1 else 's'}"


@dataclass
class Ledger:
    pending: list[Entry] = field(default_factory=list)
    """On the approved card, and not yet begun."""
    under_way: list[Entry] = field(default_factory=list)
    outcomes: dict[Entry, tuple[Outcome, str]] = field(default_factory=dict)
    """Each with its evidence."""
    failures_in_a_row: int = 0
    """Commands that failed, or to which the page did not react."""

    def having(self, *outcomes: Outcome) -> list[Entry]:
        return [entry for entry, (outcome, _) in self.outcomes.items() if outcome in outcomes]

    @property
    def begun(self) -> int:
        return len(self.having("done", "unproven", "failed")) + len(self.under_way)

    def begin(self, entries: list[Entry]) -> None:
        self.under_way = entries
        self.pending = [entry for entry in self.pending if entry not in entries]

    def take_back(self) -> None:
        """Nothing was done to those under way."""
        self.pending, self.under_way = [*self.under_way, *self.pending], []

    def end(self, entry: Entry, outcome: Outcome, why: str = "") -> None:
        """Also revises an earlier outcome, where the site does not bear out what the page showed."""
        self.pending = [other for other in self.pending if other is not entry]
        self.under_way = [other for other in self.under_way if other is not entry]
        self.outcomes[entry] = outcome, why

    def _first(self, outcome: Outcome) -> str:
        entry = self.having(outcome)[0]
        return f"first {quoted(entry.text, 60)}: {self.outcomes[entry][1]}"

    def progress(self) -> Items:
        troubles = self.having("failed", "unproven")[:_LISTED]
        ended = len(self.having("done", "unproven", "failed", "missed"))
        lines = [f"{quoted(entry.text, 60)}: {self.outcomes[entry][1]}" for entry in troubles]
        return Items(total=ended + len(self.pending) + len(self.under_way), ended=ended, troubles=lines)

    def account(self) -> str:
        """Where the job stands, for a run that ends for any reason."""
        done = len(self.having("done"))
        listed = self.begun + len(self.pending) + len(self.having("missed"))
        parts = [f"{done:,} of {counted(listed)} {'was' if done == 1 else 'were'} done."]
        if len(self.under_way) == 1:
            item = quoted(self.under_way[0].text, 60)
            parts.append(f"Item {self.begun:,} was under way, so check it: {item}.")
        elif self.under_way:
            parts.append(f"{len(self.under_way):,} more were under way, so check them.")
        if unproven := self.having("unproven"):
            parts.append(f"For {len(unproven):,} there is no proof, {self._first('unproven')}")
        if failed := self.having("failed"):
            parts.append(f"{len(failed):,} failed, {self._first('failed')}")
        if missed := self.having("missed"):
            parts.append(f"{len(missed):,} left the list or changed before their turn: {named(missed)}.")
        if lacking := self.having("lacking"):
            parts.append(f"{len(lacking):,} more that match don't offer the command: {named(lacking)}.")
        if self.pending:
            parts.append(f"Still to do: {named(self.pending)}.")
        return " ".join(parts)


def named(entries: list[Entry]) -> str:
    more = f" and {len(entries) - _NAMED:,} more" * (len(entries) > _NAMED)
    return ", ".join(quoted(entry.text, 60) for entry in entries[:_NAMED]) + more
