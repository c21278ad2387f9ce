"""Looks through a list's other pages for one record, so that its exact name beats a lookalike in sight."""

from dataclasses import dataclass

from tabhand.agent.interfaces import Listener
from tabhand.agent.narration import quoted
from tabhand.page.cursor import Extension
from tabhand.page.names import Names, is_named
from tabhand.page.table import Table
from tabhand.page.walker import MATCH, Walker
from tabhand.protocol.answers import Sheet
from tabhand.text.words import fold

# Pages or loads. At a second each, a walk there and back stays within a run's 180 seconds.
_BATCHES = 50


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
