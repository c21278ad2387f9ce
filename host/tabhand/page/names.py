"""Finds rows by a name. Over the whole list, a cell that is the name beats one that only looks like it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from rapidfuzz import fuzz, process

from tabhand.agent.narration import quoted
from tabhand.intent.records import Text
from tabhand.page.table import WHOLE_ROW, Table, stems
from tabhand.protocol.answers import Sheet
from tabhand.text.words import fold, is_negated, same, stem, words

_ADDRESS = re.compile(r"[\w.+-]+@[\w.-]+")
_SENDER = re.compile(r"from|sender|author|von|absender|de|remitente|expediteur|auteur|autor|发件人|.* by")
_PARTIES = re.compile(r"customer|client|supplier|vendor|company|payee|owner|assignee|kunde|firma|客户")
_PEOPLE = re.compile(
    r"assign\w+( to)?|owner|author|reporter|agent|employee|user|member|person|contact|manager|.* by"
    r"|bearbeiter|mitarbeiter|auteur|autor|responsable|负责人"
)
_OF_PEOPLE = re.compile(r"e?.?mail.*|salary|department|team|role|user ?name|job title|age")
_LEGAL_FORMS = frozenset(
    [
        "inc",
        "incorporated",
        "corp",
        "corporation",
        "co",
        "company",
        "ltd",
        "limited",
        "llc",
        "llp",
        "plc",
        "pty",
        "gmbh",
        "ag",
        "kg",
        "sa",
        "sas",
        "sarl",
        "sl",
        "srl",
        "spa",
        "bv",
        "nv",
        "ab",
        "oy",
        "and",
    ]
)
_PARTICLES = frozenset(["out", "up", "off", "on", "in", "down", "en", "de", "im"])
_TAGS = re.compile(r"(tag|label|categor|etiquet|标签).*")
_TELLING = re.compile(r"\d+|(?<=\w)[+#]+")
_SHORT_WORDS = 3
_FEW_VALUES = 15
# Of 100. "Globex Corp" scores 90 against "Globex", and one wrong letter in five scores 80.
_NEAR = 80


@dataclass(frozen=True)
class Hit:
    column: str
    value: str
    fill: float
    """The share of the cell that the words make up."""
    leads: bool


@dataclass(frozen=True)
class Found:
    rows: frozenset[int]
    lookalikes: tuple[str, ...] = ()
    """The names that those rows have instead, where none has the very name: "Acme Labs" for "Acme"."""
    is_guess: bool = False
    """They may be of someone else. "Globex Inc" is Globex, and the assignee "Sam Lee" is Sam."""


def guess_in_words(said: str, name: str) -> str:
    return f"No row has {quoted(said)} itself, so {quoted(name)} was taken for it."


def _closeness(name: str, text: str) -> int:
    """2 for the same but for case, 1 but for punctuation too. "C++" is not "C#", nor "1-23" "12-3"."""
    if fold(name) == fold(text):
        return 2
    return int(same(name, text) and _TELLING.findall(name) == _TELLING.findall(text))


def bearers(name: str, records: Sequence[Sequence[str]]) -> list[int]:
    """Of records that are given by their texts, those that have the very name as a text or a line of one."""
    scores = [
        max((_closeness(name, line) for text in texts for line in {text, *text.splitlines()}), default=0)
        for texts in records
    ]
    best = max(scores, default=0)
    return [at for at, score in enumerate(scores) if score == best > 0]


def is_named(name: str, texts: Sequence[str]) -> bool:
    return bool(bearers(name, [texts]))


def is_lookalike(name: str, texts: Sequence[str]) -> bool:
    """ "Acme Labs" or "Acne" for "Acme". A subject that only mentions it was not meant as its name."""
    names = Names(Table(Sheet(columns=[""] * len(texts), rows=[list(texts)])))
    is_most = any(
        hit.fill >= 1 / 3 and hit.leads for hit in names.hits(fold(name)) if hit.column != WHOLE_ROW
    )
    is_near = any(fuzz.ratio(fold(name), fold(text)) >= _NEAR for text in texts)
    return (is_most or is_near) and not is_named(name, texts)


def _fill(text: str, value: str) -> float:
    if text == value:
        return 1
    if re.search(r"@|\w\.[a-z]{2,}$", text):
        start = "" if text[0] == "@" else r"(?<![\w+-])" if "@" not in text else r"(?<![\w.+-])"
        end = "" if text[-1] == "@" else r"(?![\w-]|\.\w)"
        if not re.search(start + re.escape(text) + end, value):
            return 0
        return 1 if len(words(_ADDRESS.sub("", value))) <= _SHORT_WORDS else 0.2
    wanted, found = stems(text), stems(value)
    if not wanted.strip() or wanted not in found:
        return 0
    if not is_negated(text) and is_negated(" ".join(found.partition(wanted)[0].split()[-2:])):
        return 0
    is_short = len(words(_ADDRESS.sub("", value))) <= 2 * _SHORT_WORDS
    names = [*_lines(value), *(_parts(value) if is_short else ())]
    if any(stems(name) == wanted for name in names):
        return 1
    return len(wanted.split()) / len(found.split())


def _is_one_longer_name(text: str, hits: Sequence[Hit]) -> bool:
    """A steel kettle is a kettle, but a desk lamp is no desk, in whatever column it stands."""
    if len({hit.value for hit in hits}) != 1 or not text.isascii() or re.search(r"\d", text):
        return False
    return all(0.5 <= hit.fill < 1 and hit.leads and not _TAGS.fullmatch(hit.column) for hit in hits)


def _lines(value: str) -> list[str]:
    """A cell may have a name over its address, or "Bob <bob@example.com>"."""
    return [line.strip() for line in re.split(r"[\n<]", value)]


def _parts(value: str) -> list[str]:
    mailboxes = (address.split("@")[0] for address in _ADDRESS.findall(value))
    return [*(part.strip() for part in re.split(r"[,;<(\n]", value)), *mailboxes]


class Names:
    """Each column's distinct values, folded, with the rows that hold them. Columns go by their keys."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.values: dict[str, dict[str, set[int]]] = {}
        self.spelling: dict[str, str] = {}
        self._hits: dict[tuple[str, str, bool], list[Hit]] = {}
        for key, column in table.fields.items():
            folded = {text: "\n".join(map(fold, text.splitlines())) for text in set(column.cells)}
            self.spelling |= {value: text for text, value in sorted(folded.items())}
            self.values[key] = defaultdict(set)
            for row, text in enumerate(column.cells):
                self.values[key][folded[text]].add(row)

    def spelled(self, folded: str) -> str:
        """As the list has it."""
        return self.spelling.get(folded, folded)

    @cached_property
    def sender(self) -> str | None:
        return next((key for key in self.values if _SENDER.fullmatch(key)), None)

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

    def hits(self, text: str, column: str | None = None, within: bool = False) -> list[Hit]:
        """Every cell that has the folded words, or with `within` those letters."""
        return [
            hit for key in ([column] if column else self.values) for hit in self._hits_in(text, key, within)
        ]

    def _hits_in(self, text: str, column: str, within: bool) -> list[Hit]:
        if (text, column, within) not in self._hits:
            # A stem's first letters stand in every form of its word, and most values lack them.
            root = "".join(stem(word)[:3].rstrip("y") for word in words(text)[:1])
            fills = (
                (
                    value,
                    len(text) / len(value) * (text in value.replace("\n", " "))
                    if within
                    else _fill(text, value),
                )
                for value in self.values[column]
                if value and (root in value or not root.isalpha())
            )
            self._hits[text, column, within] = [
                Hit(column, value, fill, stems(value).startswith(stems(text)))
                for value, fill in fills
                if fill
            ]
        return self._hits[text, column, within]

    def rows_of(self, hits: Sequence[Hit]) -> set[int]:
        return {row for hit in hits for row in self.values[hit.column][hit.value]}

    def find(self, name: Text, column: str | None = None) -> Found:
        """`column` is the key of the column that `name.field` means."""
        text, is_party = fold(name.words), name.match == "party"
        column = column or (self.sender if is_party else None)
        hits = self.hits(text, column, name.match == "part")
        if name.match in ("words", "start", "part"):
            return Found(frozenset(self.rows_of([hit for hit in hits if hit.leads or name.match != "start"])))
        hits = self._strongest(text, hits, is_party and column is None)
        rows = frozenset(self.rows_of(hits))
        cells = [hit for hit in hits if hit.column != WHOLE_ROW]
        is_loose = cells and all(hit.fill < 1 and self._holds_names(hit.column, is_party) for hit in cells)
        if not (is_loose or _is_one_longer_name(text, cells)):
            return Found(rows)
        lookalikes = tuple(dict.fromkeys(self.spelled(hit.value) for hit in cells))
        return Found(rows, lookalikes, not all(self._is_short_for(text, hit) for hit in cells))

    def _is_short_for(self, text: str, hit: Hit) -> bool:
        added = set(words(_lines(hit.value)[0].replace(".", ""))) - set(words(text.replace(".", "")))
        is_person = _PEOPLE.fullmatch(hit.column) or (
            hit.column in ("name", "full name") and any(map(_OF_PEOPLE.fullmatch, self.values))
        )
        return added <= _LEGAL_FORMS | _PARTICLES or bool(is_person and len(added) == 1)

    def nearest(self, text: str) -> list[str]:
        """The names that a user may have meant by one that no row has."""
        values = {v for key, own in self.values.items() if key != WHOLE_ROW for v in own if 2 < len(v) < 60}
        near = process.extract(fold(text), sorted(values), scorer=fuzz.WRatio, score_cutoff=_NEAR, limit=3)
        return [self.spelled(value) for value, _, _ in near]

    def _holds_names(self, column: str, is_party: bool) -> bool:
        """Parties and states recur and are short. Titles and subjects only mention things."""
        values = [value for value in self.values[column] if value]
        is_short = all(len(words(_ADDRESS.sub("", value))) <= 2 * _SHORT_WORDS for value in values)
        recurs = len(values) < len(self.table.fields[column].filled)
        return (
            is_short
            and (is_party or recurs or bool(_PARTIES.match(column)))
            and not self._holds_lists(column)
        )

    def _holds_lists(self, column: str) -> bool:
        """In "bug, ui" each part is a name that also comes first somewhere. "Inc." never does."""
        split = [re.split(r" ?[,;] ?", value) for value in self.values[column]]
        firsts = {parts[0] for parts in split}
        return bool(_TAGS.fullmatch(column)) or any(p in firsts for parts in split for p in parts[1:] if p)

    def _exact(self, text: str, hits: list[Hit]) -> list[Hit]:
        """ "Adam" is not "Adams", nor "Acme" "Acme (UK)", where the list has both."""
        lists = {column for column in {hit.column for hit in hits} if self._holds_lists(column)}

        def names(hit: Hit) -> list[str]:
            return [hit.value, *(_parts if hit.column in lists else _lines)(hit.value)]

        named = bearers(text, [names(hit) for hit in hits])
        return [hits[at] for at in named or bearers(text, [_parts(hit.value) for hit in hits])] or hits

    def _strongest(self, text: str, hits: Sequence[Hit], is_party: bool) -> list[Hit]:
        """Without the hits that only mention the words, where others are those words."""
        in_cells = [hit for hit in hits if hit.column != WHOLE_ROW]
        best = max(in_cells, key=lambda hit: hit.fill, default=None)
        # Badges have nothing between them, so "bug ui" has the tag "bug" as much as "bug" has.
        if best and best.fill == 1 and not _TAGS.fullmatch(best.column):
            exact = self._exact(text, [hit for hit in in_cells if hit.fill == 1])
            headed = not best.column.startswith("#")
            main = max(exact, key=lambda hit: len(self.values[hit.column][hit.value])).column
            return [hit for hit in exact if hit.column == main or not (headed and is_party)]
        if best and (best.fill >= 1 / 3 or _TAGS.fullmatch(best.column)) and (is_party or best.fill >= 0.5):
            return [hit for hit in in_cells if hit.column == best.column or hit.fill >= best.fill]
        if not is_party:
            return list(hits)
        named = re.compile(rf"(^\W*(\S+ )?|\b(from|by|von):? ){re.escape(text)}")
        return [
            hit
            for hit in hits
            if any(text in address for address in _ADDRESS.findall(hit.value))
            or (named.search(hit.value) and hit.column == WHOLE_ROW)
        ]
