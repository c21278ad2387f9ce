"""Rows as columns, and where in them a few words stand. A lookalike is a weaker match in another column."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from tabhand.goals.lexicon import NO, YES
from tabhand.goals.words import fold, is_negated, stem, words

WHOLE_ROW = "#"
_YES, _NO = YES | {"✓", "✔"}, NO | {"✗", "✘"}
_ADDRESS = re.compile(r"[\w.+-]+@[\w.-]+")
_SENDER = re.compile(r"from|sender|author|von|absender|de|remitente|expediteur|auteur|autor|发件人|.* by")
_TAGS = re.compile(r"(tag|label|categor|etiquet|标签).*")
_SHORT_WORDS = 3
_FEW_VALUES = 15


class Record(Protocol):
    @property
    def text(self) -> str: ...

    @property
    def cells(self) -> Mapping[str, str]: ...


@dataclass(frozen=True)
class Hit:
    column: str
    value: str
    fill: float
    """The share of the cell that the words make up."""
    leads: bool


def _stems(text: str) -> str:
    return f" {' '.join(map(stem, words(text)))} "


def _fill(text: str, value: str) -> float:
    if re.search(r"@|\w\.[a-z]{2,}$", text):
        start = "" if text[0] == "@" else r"(?<![\w+-])" if "@" not in text else r"(?<![\w.+-])"
        end = "" if text[-1] == "@" else r"(?![\w-]|\.\w)"
        if not re.search(start + re.escape(text) + end, value):
            return 0
        return 1 if len(words(_ADDRESS.sub("", value))) <= _SHORT_WORDS else 0.2
    wanted, found = _stems(text), _stems(value)
    if not wanted.strip() or wanted not in found:
        return 0
    if not is_negated(text) and is_negated(" ".join(found.partition(wanted)[0].split()[-2:])):
        return 0
    names = [*re.split(r"[,;<(]", value), *(address.split("@")[0] for address in _ADDRESS.findall(value))]
    is_short = len(words(_ADDRESS.sub("", value))) <= 2 * _SHORT_WORDS
    if is_short and any(_stems(name) == wanted for name in names):
        return 1
    return len(wanted.split()) / len(found.split())


class Columns:
    """Each column's distinct values, folded, with the rows that hold them. Unheaded ones start with `#`."""

    def __init__(self, rows: Sequence[Record]) -> None:
        self.size = len(rows)
        self.values: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
        self.spelling: dict[str, str] = {}
        for number, row in enumerate(rows):
            parts = {f"#{at}": part for at, part in enumerate(getattr(row, "parts", ()))}
            for column, value in {**parts, **row.cells, WHOLE_ROW: row.text}.items():
                self.values[fold(column)][fold(value)].add(number)
                self.spelling[fold(value)] = value

    def spelled(self, folded: str) -> str:
        """With its accents again, which the encoder needs."""
        return self.spelling.get(folded, folded)

    @cached_property
    def headers(self) -> list[str]:
        return [column for column in self.values if not column.startswith("#")]

    @cached_property
    def sender(self) -> str | None:
        return next((header for header in self.headers if _SENDER.fullmatch(header)), None)

    @cached_property
    def states(self) -> list[tuple[str, str]]:
        """The values of columns that hold one of a few short words, such as a status."""
        return [
            (column, value)
            for column, values in self.values.items()
            if len(values) <= _FEW_VALUES and column not in (WHOLE_ROW, self.sender)
            for value in values
            if 0 < len(words(value)) <= (_SHORT_WORDS if value.isascii() else 6)
            and not re.search(r"[\d@]", value)
        ]

    def header_named(self, text: str) -> str | None:
        named = [header for header in self.headers if _stems(text) in _stems(header)]
        return min(named, key=len, default=None)

    def flagged(self, column: str, state: bool) -> set[int] | None:
        """The rows with yes, or with no, if that is all that the column holds."""
        values = self.values[column]
        if not all(value in _YES or value in _NO for value in values):
            return None
        yes = {row for value, rows in values.items() if value in _YES for row in rows}
        return yes if state else set(range(self.size)) - yes

    def hits(self, text: str, column: str | None = None, within: bool = False) -> list[Hit]:
        found = []
        # A stem's first letters stand in every form of its word, and most values lack them.
        root = "".join(stem(word)[:3].rstrip("y") for word in words(text)[:1])
        for name in [column] if column else list(self.values):
            for value in (value for value in self.values[name] if root in value or not root.isalpha()):
                if fill := (len(text) / len(value) if text in value else 0) if within else _fill(text, value):
                    found.append(Hit(name, value, fill, _stems(value).startswith(_stems(text))))
        return found

    def rows_of(self, hits: Sequence[Hit]) -> set[int]:
        return {row for hit in hits for row in self.values[hit.column][hit.value]}

    def strongest(self, text: str, hits: Sequence[Hit], sender: bool) -> list[Hit]:
        """Without the hits that only mention the words, where others are those words."""
        in_cells = [hit for hit in hits if hit.column != WHOLE_ROW]
        best = max(in_cells, key=lambda hit: hit.fill, default=None)
        if best and best.fill == 1 and not _TAGS.fullmatch(best.column):
            exact = [hit for hit in in_cells if hit.fill == 1]
            headed = not best.column.startswith("#")
            main = max(exact, key=lambda hit: len(self.values[hit.column][hit.value])).column
            return [hit for hit in exact if hit.column == main or not (headed and sender)]
        if best and (best.fill >= 1 / 3 or _TAGS.fullmatch(best.column)) and (sender or best.fill >= 0.5):
            return [hit for hit in in_cells if hit.column == best.column or hit.fill >= best.fill]
        if not sender:
            return list(hits)
        named = re.compile(rf"(^\W*(\S+ )?|\b(from|by|von):? ){re.escape(text)}")
        has_cells = len(self.values) > 1
        return [
            hit
            for hit in hits
            if any(text in address for address in _ADDRESS.findall(hit.value))
            or (named.search(hit.value) and (hit.column == WHOLE_ROW or not has_cells))
        ]
