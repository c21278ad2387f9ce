"""What picks one record among many: worked out when a routine is made, and looked for when it runs."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from tabhand.page.names import bearers, is_named
from tabhand.protocol.table import Element, Page, Row
from tabhand.routines.controls import is_field, name_of
from tabhand.routines.model import Target
from tabhand.routines.templates import holds
from tabhand.text.lexicon import position_of
from tabhand.text.words import content, fold, words

_KEY_WORDS = 8
_MAX_KEY = 100


def _plain(title: str) -> str:
    return re.sub(r"^your ", "", fold(title))


@dataclass(frozen=True)
class Record:
    """A row. A list of one has no rows, so a control's own words may stand in."""

    row: Row | None
    elements: Sequence[Element]
    heading: str = ""
    """Cards that no longer look alike are not rows any more, and are known by their headings."""

    @property
    def is_bare(self) -> bool:
        return not (self.row or self.heading)

    @property
    def cells(self) -> Mapping[str, str]:
        return self.row.cells if self.row else {}

    @cached_property
    def titles(self) -> list[str]:
        """The texts that stand on their own in it."""
        own = [text for e in self.elements for text in (name_of(e), e.section, e.group)]
        if self.row:
            bare = self.row.text
            for name in (name_of(element) for element in self.elements if element.role != "link"):
                bare = " ".join(bare.replace(name, " ", 1).split()) if name else bare
            own = [*self.cells.values(), *own, *self.row.parts, bare]
        return [text for text in dict.fromkeys(own) if text]

    @property
    def text(self) -> str:
        return self.row.text if self.row else " | ".join(self.titles)

    def names(self, column: str = "") -> list[str]:
        """What it may be called by: in that column, if it has one."""
        if column in self.cells:
            linked = [name_of(element) for element in self.elements if element.column == column]
            return [_plain(text) for text in (self.cells[column], *linked)]
        return [_plain(title) for title in self.titles]

    def is_titled(self, key: str, column: str = "") -> bool:
        return is_named(_plain(key), self.names(column))


def records_of(page: Page) -> list[Record]:
    by_row: dict[int | None, list[Element]] = {}
    for element in page.elements:
        by_row.setdefault(element.row, []).append(element)
    rows = [Record(row, by_row[row.id]) for row in page.rows if row.id in by_row]
    return rows + [Record(None, [element]) for element in by_row.get(None, ()) if not is_field(element)]


def fellows(page: Page, element: Element) -> tuple[Record, list[Record]]:
    """The element's record, and the others of its list."""
    records = records_of(page)
    own = next((r for r in records if any(e is element for e in r.elements)), Record(None, [element]))
    group = own.row and own.row.group
    return own, [r for r in records if r is not own and r.row and r.row.group == group]


@dataclass(frozen=True)
class Key:
    """The fields of a Target that pick its record."""

    row: str = ""
    by: str = ""
    partly: bool = False
    like: str = ""
    position: int = 0


def key_for(value: str, own: Record, others: Sequence[Record]) -> Key | None:
    """How a given value picks this record, if it does."""
    if own.is_titled(value):
        columns = (name for name in own.cells if own.is_titled(value, name))
        key = Key(value, by=next(columns, ""))
        rivals = [other for other in others if other.is_titled(value, key.by)]
        return Key(value, key.by, like=own_key(own, rivals).row) if rivals else key
    if holds(own.text, value):
        titles = [title for title in own.titles if holds(title, value) and len(title) <= _MAX_KEY]
        unique = (title for title in titles if not any(other.is_titled(title) for other in others))
        return Key(value, partly=True, like=next(unique, ""))
    return None


def own_key(own: Record, others: Sequence[Record], goal: str = "") -> Key:
    """What tells the record from the others: the goal's words for it, its place, or else its first title."""
    shown = [t for t in own.titles if len(t) <= _MAX_KEY and words(t) and (not own.row or holds(own.text, t))]
    unique = [title for title in shown if not any(other.is_titled(title) for other in others)]
    named = [title for title in unique if holds(goal, title)]
    if not named and (phrase := _shared_phrase(goal, own, others)):
        return Key(phrase, partly=True)
    if not named and own.row and (position := _position(goal, own.row)):
        return Key(position=position)
    # A link is the record's name more often than the cell before it, which may be its number or state.
    links = [title for title in unique if any(name_of(e) == title and e.role == "link" for e in own.elements)]
    if title := max(named, key=len) if named else next(iter(links or (own.cells and unique)), None):
        return Key(title, by=next((name for name in own.cells if own.is_titled(title, name)), ""))
    if unique:
        return Key(unique[0])
    parts = own.text.split()
    starts = (" ".join(parts[:count]) for count in range(min(_KEY_WORDS, len(parts)), len(parts) + 1))
    start = next((s for s in starts if s and not any(holds(other.text, s) for other in others)), None)
    return Key(start, partly=True) if start else Key(position=own.row.position if own.row else 0)


def _shared_phrase(goal: str, own: Record, others: Sequence[Record]) -> str | None:
    parts = [part.strip("\"'“”‘’,;:.!?") for part in goal.split()[:60]]
    names = [name_of(element) for element in own.elements if element.role != "link"]
    for length in range(min(_KEY_WORDS, len(parts)), 0, -1):
        for start in range(len(parts) - length + 1):
            phrase = " ".join(parts[start : start + length])
            is_telling = len(phrase) > 2 and content(f"{phrase} 0") != ("0",) and phrase not in names
            if is_telling and holds(own.text, phrase) and not any(holds(o.text, phrase) for o in others):
                return phrase
    return None


def _position(goal: str, row: Row) -> int | None:
    said = {position_of(word) for word in words(goal) if not word.isdecimal() and word != "one"}
    return next((place for place in (row.position, row.position - row.count - 1) if place in said), None)


def matching(page: Page, target: Target) -> tuple[list[Record], bool]:
    """The records that the target may mean, and whether they fit as well as the first one did."""
    records = records_of(page)
    if target.position:
        rows = [(record, record.row) for record in records if record.row]
        return [r for r, row in rows if target.position in (row.position, row.position - row.count - 1)], True
    exact = [records[at] for at in bearers(_plain(target.row), [r.names(target.by) for r in records])]
    loose = [e for e in page.elements if e.row is None]
    under = [e for e in loose if _plain(target.row) in (_plain(e.section), _plain(e.group))]
    if under and not any(record.row for record in exact) and not target.by and not target.like:
        return [Record(None, under, target.row)], True
    found = exact or [record for record in records if holds(record.text, target.row)]
    found = [record for record in found if record.row] or found
    if target.like and (liked := bearers(_plain(target.like), [record.names() for record in found])):
        return [found[at] for at in liked], True
    # With the same value as then, another record is not the one that was meant.
    return found, bool(exact) or (target.partly and not holds(target.like, target.row))
