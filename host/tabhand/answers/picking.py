"""Which columns and rows of a sheet a question's words mean."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from tabhand.answers import grammar, shapes, sheets
from tabhand.answers.similarity import nearness
from tabhand.answers.terms import Terms, found_in, is_cjk, phrase_of, terms_of
from tabhand.language.conditions import records_of
from tabhand.models.meaning import Meaning
from tabhand.page import aggregation, query
from tabhand.page.doubts import Ask, settled
from tabhand.page.names import Names
from tabhand.page.table import Column, Table
from tabhand.protocol.answers import Sheet
from tabhand.text.lexicon import FILLERS
from tabhand.text.words import fold, stem, words

_SAME = 0.6
_SAMPLED = 200
# Verbs that say only that a row has an amount, and nouns that say only that it is a row.
_MERE = grammar.compiled(
    r"""\b(?:spen[dt]|spending|(?:come|comes|came|amounts?|add|adds) to|costs?|worth|value|logged|log
    |work(?:ed)?|booked|billed|earns?|earned|makes?|made|do|did|does|have|has|had|there|money
    |column|table|list|rows?|placed|got|listed|shown|in all|overall|ever|ausgegeben|gibt es|davon
    |betragt|kostet|spalte|hay|gast\w+|columna|cuesta|y a.t.il|depense|colonne|coute)\b|花了
    |列(?!表)"""
)
_KEPT = (
    "no not without more less than over under at least most up any all since before after from by or"
    " and but only de des un en a y o ou et un als von bis ab aus vom ne pas plus moins"
)


@dataclass(frozen=True)
class Picked:
    rows: Sequence[int]
    condition: str = ""
    problem: str = ""
    unread: tuple[query.Unread, ...] = ()
    note: str = ""
    """Sentences on the names that were taken for those in the question."""
    ranked_by: int | None = None
    is_guess: bool = False


class Picker:
    def __init__(
        self, sheet: Sheet, meaning: Meaning, language: str, about: Sequence[str] = (), ask: Ask | None = None
    ) -> None:
        """`about` is what the page says that it shows. `ask` is for a whole list only."""
        self._ask = ask
        self.sheet, self.meaning, self.language = sheet, meaning, language
        self.table = Table(sheet, language)
        self._titles = [sheet.title, *about]
        self._about = [sheet.title, sheet.marks, *about, *_kinds_of_row(sheet)]
        self._headers = [terms_of(shapes.as_label(name)) for name in sheet.columns]

    @cached_property
    def _names(self) -> Names:
        return Names(self.table)

    @cached_property
    def numeric(self) -> list[int]:
        """Without the columns whose numbers only identify a row."""
        return [at for at, column in enumerate(self.table.columns) if column.is_measure]

    @cached_property
    def _worded(self) -> list[int]:
        return [at for at in range(len(self.sheet.columns)) if at not in self.numeric]

    def _named(self, terms: Terms, among: Sequence[int]) -> tuple[int | None, Terms]:
        """The column that some of the terms name, and those terms."""
        best: tuple[float, int | None, Terms] = (0, None, ())
        for at in among:
            header = self._headers[at]
            if found := found_in(terms, phrase_of(header)):
                score = 1 + len(found) - 0.1 * len(header) - 0.3 * min(found)
                best = max(
                    best,
                    (max(1, score), at, tuple(terms[place] for place in sorted(found))),
                    key=lambda each: each[0],
                )
                continue
            pieces = (
                [terms[start : start + 2] for start in range(len(terms))]
                if terms and is_cjk(terms[0])
                else [(term,) for term in terms]
            )
            for piece in pieces:
                near = nearness(self.meaning, piece, header) if phrase_of(piece).isalpha() else 0
                if near >= _SAME and near > best[0] and not self._is_value(piece):
                    best = (near, at, piece)
        return best[1], best[2]

    def is_of(self, terms: Terms) -> bool:
        """Whether the words say what the rows are, and name no column."""
        headers = " ".join(self.sheet.columns)
        return bool(found_in(terms, " ".join(self._about))) and not found_in(terms, headers)

    def names_a_row(self, terms: Terms) -> bool:
        """Whether one of the words is the header of a column that names the rows, such as "Invoice"."""
        return any(found_in(terms, self.sheet.columns[at]) for at in self._worded)

    def is_kind(self, terms: Terms) -> bool:
        """Whether the word is a plural that names no measure, as in "the most invoices"."""
        return any(term.endswith("s") for term in terms) and self._named(terms, self.numeric)[0] is None

    def _is_value(self, terms: Terms) -> bool:
        return bool(found_in(terms, self._all_text))

    @cached_property
    def _all_text(self) -> str:
        return " ".join({cell[:80] for row in self.sheet.rows[:_SAMPLED] for cell in row})

    def measure(self, text: str, implied: str = "", only_next: bool = False) -> tuple[int | None, str]:
        """The column to reckon with, and the text without its name. `§` stands for the operation."""
        following = terms_of(text.partition("§")[2])
        if only_next:
            at, used = self._named(following[: 3 if following and is_cjk(following[0]) else 1], self.numeric)
            is_rows = at is not None and not found_in(used, self.sheet.columns[at])
            # In "how many cost over 5" the column is part of the condition.
            is_verb = following[1:2] and following[1] in (
                "more",
                "less",
                "over",
                "under",
                "above",
                "below",
                "least",
            )
            return (None, text) if at is None or is_rows or is_verb else (at, _without(text, used))
        if implied:
            at, used = self._named((implied,), self.numeric)
            return (self._main() if at is None and implied == "price" else at), text
        at, used = self._named(following[:4], self.numeric)
        if at is None:
            at, used = self._named(terms_of(text), self.numeric)
        return (self._main(), text) if at is None else (at, _without(text, used))

    def _main(self) -> int | None:
        """The column that "the total" means: of several with money the last, which has each line's sum."""
        priced = [at for at in self.numeric if self.table.columns[at].is_money]
        for name in ("total", "amount"):
            if (at := self._named((name,), priced or self.numeric)[0]) is not None:
                return at
        return priced[-1] if priced else self.numeric[0] if len(self.numeric) == 1 else None

    def dated(self, text: str) -> tuple[int | None, str]:
        among = [at for at, column in enumerate(self.table.columns) if column.has_dates]
        named, used = self._named(terms_of(text), among)
        if named is not None:
            return named, _without(text, used)
        own = [at for at in among if self.table.columns[at] in self.table.date_columns]
        return next(iter(own or among), None), text

    def rival_dates(self, text: str) -> list[Column]:
        """The other columns that "the oldest" may mean, where the text names none."""
        among = [at for at, column in enumerate(self.table.columns) if column.has_dates]
        return self.table.date_columns[1:] if self._named(terms_of(text), among)[0] is None else []

    def attribute(self, text: str, wants: str, but: int) -> tuple[int | None, str]:
        """The column that is asked for in "the status of the largest order", and the text without it."""
        among = [at for at in range(len(self.sheet.columns)) if at != but]
        at, used = self._named(terms_of(text.partition("§")[0]), among)
        if at is not None:
            return at, _without(text, used)
        if wants == "amount" and but not in self.numeric:
            return self._main(), text
        return None, text

    def naming(self, text: str, person: bool = False) -> int:
        """The column that names the rows in "which customers…" and "who…"."""
        worded = self._worded
        at = self._named(terms_of(text)[:2], worded)[0]
        if person and not (at is not None and found_in(terms_of(text)[:1], self.sheet.columns[at])):
            people = (
                self._named((name,), worded)[0]
                for name in ("assignee", "name", "customer", "author", "owner", "user", "employee")
            )
            at = next((column for column in people if column is not None), None)
        return sheets.key_column(self.sheet) if at is None else at

    def counted(self, text: str) -> tuple[int | None, str]:
        """The column whose different values "how many customers" counts, and the text without its name."""
        noun = terms_of(text.partition("§")[2])
        noun = noun[: 2 if noun and is_cjk(noun[0]) else 1]
        # "Orders" counts what "Order" names, where "hours" adds "Hours" up.
        singular = [
            at
            for at in self.numeric
            if noun
            and noun[0].endswith("s")
            and fold(self.sheet.columns[at]) == noun[0][:-1]
            and all(cell.isdecimal() and len(cell) > 2 for cell in self.table.columns[at].sample)
        ]
        at, used = self._named(noun, [*self._worded, *singular])
        plurals = (
            at
            for at in self._worded
            if re.fullmatch(rf"{re.escape(phrase_of(self._headers[at]))}e?[ns]", "".join(noun))
        )
        if at is None and (at := next(plurals, None)) is not None:
            used = noun
        if at is None or not self.repeats(at) or self.table.columns[at].flags or self._is_cell(used):
            return None, text
        header = [stem(term) for term in self._headers[at] if term not in ("name", "id", "number")]
        is_named = header == list(map(stem, used)) or (
            at not in singular and self.table.columns[at].is_identifier
        )
        is_synonym = len(header) == 1 and not found_in(used, " ".join(self._about))
        return (at, _without(text, used)) if is_named or is_synonym else (None, text)

    def _is_cell(self, terms: Terms) -> bool:
        return any(hit.fill == 1 for hit in self._names.hits(phrase_of(terms)))

    def repeats(self, at: int) -> bool:
        """Whether its values gather rows, as customers do. Twins in the column that names the rows don't."""
        column = self.table.columns[at]
        groups = aggregation.group_by(column, column.filled)
        if len(set(column.origins)) < self.table.size:
            return True
        if column.is_identifier or (groups and all(re.search(r"\d", name) for name in groups)):
            return any(len({tuple(self.sheet.rows[row]) for row in rows}) > 1 for rows in groups.values())
        is_titled = any(
            list(map(stem, terms_of(title))) == list(map(stem, self._headers[at])) for title in self._titles
        )
        return len(groups) < len(column.filled) and not is_titled

    def without_name(self, text: str, at: int) -> str:
        """Without the "customer" of "which customer…"."""
        return _without(text, self._named(terms_of(text.partition("§")[0]), [at])[1])

    def grouping(self, text: str) -> tuple[int | None, str]:
        """The column in "per customer" or "by status", and the text without those words."""
        for per in grammar.PER.finditer(text):
            following = terms_of(text[per.end() :])[:2]
            at, used = self._named(following, self._worded)
            rest = _without(text[per.end() :], used)
            # In "by customer Acme" the column is part of the condition.
            after = terms_of(rest)[:1]
            if (
                at is not None
                and used[0] == following[0]
                and not (after and self._names.hits(after[0], self.table.columns[at].key))
            ):
                return at, f"{text[: per.start()]} {rest}"
        return None, text

    def wanted_columns(self, text: str) -> tuple[list[int], str]:
        """Those that "the names and emails of…" lists, and the rest of the text. All, if it lists none."""
        listed, *rest = re.split(r"\b(?:of|for|from|where|with)\b", text, maxsplit=1)
        pieces = [
            terms_of(re.sub(r"\b(?:columns?|only)\b", "", piece))
            for piece in re.split(r",|&|\b(?:and|und|y|et)\b|[和、]", listed)
        ]
        every = list(range(len(self.sheet.columns)))
        named = [self._named(piece, every) for piece in pieces if piece]
        columns = [
            at
            for (at, used), piece in zip(named, filter(None, pieces), strict=True)
            if at is not None and used == piece
        ]
        is_list = len(columns) == len(named) and (len(columns) > 1 or "column" in listed)
        return (columns, "".join(rest)) if columns and is_list else (every, text)

    def rows(self, text: str) -> Picked:
        condition = _condition(text)
        everything = range(len(self.sheet.rows))
        if not words(condition) or not everything:
            return Picked(everything)
        records = records_of(condition, self._names, self.meaning, about=self._about, kinds=self._kinds(text))

        def ask(doubt: query.Doubt) -> str:
            is_answer = doubt.kind == "unmatched" and self._is_absent_state(doubt.words, condition)
            return self._ask(doubt) if self._ask and doubt.is_about_a_name and not is_answer else ""

        records, found = settled(records, self._names, ask)
        for doubt in found.doubts:
            if not (doubt.kind == "unmatched" and self._is_absent_state(doubt.words, condition)):
                return Picked((), condition, doubt.question)
        ranked = (
            at for at, c in enumerate(self.table.columns) if records.order and c.key == records.order.field
        )
        return Picked(
            found.tentative,
            condition,
            "",
            found.unread,
            found.remarks,
            next(ranked, None),
            bool(found.guesses),
        )

    def _kinds(self, text: str) -> list[str]:
        """The noun in "how many tickets", if it has anything to do with this list."""
        near = [terms_of(part) for part in (*self._about, *self.sheet.columns) if part]
        terms = [term for term in terms_of(text.partition("§")[2] or text)[:3] if not self._is_value((term,))]
        # German says "Anträge" for the rows under "Urlaubsanträge".
        if tails := [
            t for t in terms if len(t) > 4 and any(word.endswith(t) for word in terms_of(self.sheet.title))
        ]:
            return tails
        nouns = [term for term in terms if term.endswith(("s", "en"))][:1]
        return [noun for noun in nouns if any(nearness(self.meaning, (noun,), part) >= 0.4 for part in near)]

    def _is_absent_state(self, word: str, condition: str) -> bool:
        """Where rows are Paid or Sent, none is "cancelled": that is an answer. "Bananas" is no state."""
        if re.search(r"\b(?:not|no|without|except|but)\b|n't", condition) or not word.isalpha():
            return False
        at = self._named(("status",), range(len(self.sheet.columns)))[0]
        states = set(map(fold, self.table.columns[at].cells)) if at is not None else set()
        is_participle = word.endswith(("ed", "due", "ing"))
        return (
            is_participle
            and len(states) <= 12
            and 0.25 < max((self.meaning.plain(word, state) for state in states), default=0) < 0.55
        )


def _kinds_of_row(sheet: Sheet) -> list[str]:
    """What its columns show a list to be of, although no title says so."""
    headers = " ".join(words(" ".join(sheet.columns)))
    is_of_goods = re.search(r"\b(?:price|preis|precio|prix)\b|价 格", headers)
    is_of_people = re.search(
        r"\b(?:e ?mail|salary|department|role|username|surname|first name|age)\b", headers
    )
    return (
        ["products", "articles"]
        if is_of_goods
        else ["people", "users", "employees", "members"]
        if is_of_people
        else []
    )


def _without(text: str, terms: Terms) -> str:
    for term in terms:
        # "Total amount where the amount is over 5" names its column twice, and needs the second.
        text = re.sub(
            re.escape(term) if is_cjk(term) else rf"\b{re.escape(term)}\b",
            " " * (not is_cjk(term)),
            text,
            count=1,
        )
    return text


def _condition(text: str) -> str:
    """The words that describe the rows, without those of the question."""
    idle = grammar.IDLE - FILLERS - set(_KEPT.split())
    pieces = re.split(r"(\"[^\"]*\"|“[^”]*”)", text.replace("§", " "))
    for at in range(0, len(pieces), 2):
        bare = _MERE.sub(" ", re.sub(r"(?<=\w)'(?:s|re)\b", "", pieces[at].replace("n't", " not")))
        bare = re.sub(
            r"是?多少[钱个张条件位项笔人名次封本]?|几[个张条件位项笔]|哪[个些一位]?"
            r"|(?<![所没])有(?!效)|[谁吗呢]",
            " ",
            bare,
        )
        pieces[at] = " ".join(
            word
            for word in bare.split()
            if word.strip("?,") not in idle or (word == "may" and " in may" in bare)
        )
    return re.sub(
        r"^(?:(?:of|the|these|them|those|is|are|for|my|i|in) )+|(?: (?:is|are|i|in|the|this|for|of))+$",
        "",
        " ".join(" ".join(pieces).split()),
    )
