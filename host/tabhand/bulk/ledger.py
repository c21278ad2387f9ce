"""Keeps count of a job's items, so that none is done twice and the ending is true."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from tabhand.agent.interfaces import Verdict
from tabhand.agent.narration import quoted
from tabhand.bulk.items import Item

Outcome = Literal["done", "unproven", "failed"]


def counted(count: int) -> str:
    return f"{count:,} item{'' if count == 1 else 's'}"


@dataclass
class Ledger:
    pending: Counter[str] = field(default_factory=Counter)
    """On the approved card, and not yet begun."""
    under_way: list[Item] = field(default_factory=list)
    tally: Counter[Outcome] = field(default_factory=Counter)
    stayed: Counter[str] = field(default_factory=Counter)
    """What rows that are finished with say now."""
    vanished: set[str] = field(default_factory=set)
    closed: set[str] = field(default_factory=set)
    """Vanished on an earlier walk through the pages. If one is back, the site only hid it."""
    missed: Counter[str] = field(default_factory=Counter)
    """Listed, and gone before their turn."""
    needless: set[str] = field(default_factory=set)
    """They match, but are already as asked or don't offer the command."""
    trouble: dict[Outcome, str] = field(default_factory=dict)
    """The first item that ended so, and why."""
    failures_in_a_row: int = 0
    """Commands that failed, or to which the page did not react."""

    @property
    def begun(self) -> int:
        return self.tally.total() + len(self.under_way)

    def is_new(self, item: Item) -> bool:
        key = item.key
        return not (self.pending[key] or self.stayed[key] or key in self.closed)

    def due(self, items: Iterable[Item]) -> list[Item]:
        """Of rows that read the same, those finished with come first."""
        passed: Counter[str] = Counter()
        due = []
        for item in items:
            passed[item.key] += 1
            if 0 < passed[item.key] - self.stayed[item.key] <= self.pending[item.key]:
                due.append(item)
        return due

    def list_anew(self, listed: Counter[str]) -> None:
        self.missed = self.missed + self.pending - listed
        self.pending = listed

    def begin(self, items: list[Item]) -> None:
        self.under_way = items
        self.pending -= Counter(item.key for item in items)

    def take_back(self) -> None:
        """Nothing was done to those under way."""
        self.pending.update(item.key for item in self.under_way)
        self.under_way = []

    def end(self, item: Item, outcome: Outcome, now: Item | None, is_gone: bool, why: str = "") -> None:
        self.under_way = [other for other in self.under_way if other is not item]
        self.tally[outcome] += 1
        if is_gone:
            self.vanished.add(item.key)
        elif now is None or now.key == item.key:
            self.stayed[item.key] += 1
        else:
            self.stayed[now.key] += 1
            self.closed.add(item.key)
        if outcome != "done":
            self.trouble.setdefault(outcome, f"{quoted(item.text, 60)}: {why}")

    def revise(self, item: Item, outcome: Outcome, why: str) -> None:
        """The page showed it as done, and the site does not."""
        self.tally["done"] -= 1
        self.vanished.discard(item.key)
        self.end(item, outcome, None, False, why)

    def account(self) -> str:
        """Where the job stands, for a run that ends for any reason."""
        done, listed = self.tally["done"], self.begun + self.pending.total() + self.missed.total()
        parts = [f"{done:,} of {counted(listed)} {'was' if done == 1 else 'were'} done."]
        if len(self.under_way) == 1:
            item = quoted(self.under_way[0].text, 60)
            parts.append(f"Item {self.begun:,} was under way, so check it: {item}.")
        elif self.under_way:
            parts.append(f"{len(self.under_way):,} more were under way, so check them.")
        if unproven := self.tally["unproven"]:
            parts.append(f"For {unproven:,} there is no proof, first {self.trouble['unproven']}")
        if failed := self.tally["failed"]:
            parts.append(f"{failed:,} failed, first {self.trouble['failed']}")
        if missed := self.missed.total():
            parts.append(f"{missed:,} left the list or changed before their turn.")
        return " ".join(parts)

    def verdict(self, deed: str, pages: int) -> Verdict:
        """For a job that has been through the whole list."""
        if self.tally["failed"]:
            return Verdict("blocked", self.account())
        if self.tally["unproven"] or self.missed:
            return Verdict("unverified", self.account())
        where = f" on {pages} pages" if pages > 1 else ""
        reason = f"{deed} {counted(self.tally['done'])}{where}, and no more match."
        if self.needless:
            reason += f" {len(self.needless):,} had no need of it, or did not offer it."
        return Verdict("done", reason)
