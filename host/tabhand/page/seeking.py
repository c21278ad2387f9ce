"""Looks through a list's other pages for one record, so that its exact name beats a lookalike in sight."""

from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz

from tabhand.agent.interfaces import Listener
from tabhand.agent.narration import quoted
from tabhand.goals.words import fold, words
from tabhand.page.cursor import Extension
from tabhand.page.names import Names
from tabhand.page.table import WHOLE_ROW, Table
from tabhand.page.walker import MATCH, Walker
from tabhand.protocol.answers import Sheet

# Pages or loads. At a second each, a walk there and back stays within a run's 180 seconds.
_BATCHES = 50
# Of 100: one wrong letter in five.
_NEAR = 80


def is_named(name: str, texts: Sequence[str]) -> bool:
    """Whether one of a row's texts, or a line of one, is the name."""
    return any(words(line) == words(name) for text in texts for line in (text, *text.splitlines()))


def is_lookalike(name: str, texts: Sequence[str]) -> bool:
    """ "Acme Labs" or "Acne" for "Acme". A subject that only mentions it was not meant as its name."""
    names = Names(Table(Sheet(columns=[""] * len(texts), rows=[list(texts)])))
    is_most = any(
        hit.fill >= 1 / 3 and hit.leads for hit in names.hits(fold(name)) if hit.column != WHOLE_ROW
    )
    is_near = any(fuzz.ratio(fold(name), fold(text)) >= _NEAR for text in texts)
    return (is_most or is_near) and not is_named(name, texts)


@dataclass
class Seeker:
    extension: Extension
    listener: Listener

    def __call__(self, name: str, node: str = "", partly: bool = False) -> bool:
        """See `Situation.seek`. A card that is not approved raises Refused."""
        batches = 0
        is_found = False

        def has_it(sheet: Sheet) -> bool:
            nonlocal batches, is_found
            batches += 1
            is_found = any(is_named(name, row) for row in sheet.rows) or (
                partly and bool(Names(Table(sheet)).hits(fold(name)))
            )
            return is_found or batches > _BATCHES

        walker = Walker.open(self.extension, self.listener, node=node)
        if walker is None:
            return False
        if (here := walker.here()).whole or has_it(here.sheet):
            walker.close(stay=True)
            return False
        walk = walker.walk(has_it, resize=False)
        walker.close(stay=is_found)
        if walk.gap and not is_found:
            why = "it is too long" if walk.gap == MATCH else walk.gap
            self.listener.notice(f"Not all of the list was searched for {quoted(name)}: {why}.")
        return True
