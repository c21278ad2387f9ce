"""Which rows a phrase picks. A word that fits no row picks none, so a misreading never widens a job."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time
from decimal import Decimal

from rapidfuzz.distance import Prefix

from tabhand.decision.builtin.meaning import Meaning
from tabhand.decision.listing.columns import WHOLE_ROW, Columns, Hit, Record
from tabhand.decision.listing.criteria import Criteria, Term, criteria_of, is_chinese
from tabhand.goals.words import coverage, fold, is_negated, stem, words
from tabhand.page.amounts import amounts_of
from tabhand.page.dates import moments_of

# Meanings, not words: the encoder finds their like.
_ANY_RECORD = "items rows entries records things results list table page boxes emails messages mail".split()  # noqa: SIM905
# The encoder leaves these too far from their English.
_ELSEWHERE = frozenset(
    "eintrage eintrag elemente zeilen zeile nachrichten nachricht elementos filas entradas correos correo "  # noqa: SIM905
    "mensajes mensaje lignes ligne entrees 项目 条目 记录 邮件 消息".split()
)
_STATES = ("draft", "spam", "archived", "duplicate", "newsletter", "favourite", "trash", "unread", "overdue")
_REVERSING = re.compile(r"(un|in|im|non.?|未|非)(.+)")
_MONEY = re.compile(r"[$€£¥] ?\d[\d.,]*|\d[\d.,]* ?(?:[$€£元]|eur|usd|gbp|chf)")
_SUMS = re.compile(
    r"amount|total|price|sum|cost|value|balance|betrag|preis|importe|precio|montant|prix|金额|价"
)


@dataclass(frozen=True)
class Selection:
    indexes: tuple[int, ...]
    unknown: tuple[str, ...] = ()
    """Words that fit no row. Either nothing meets the condition, or it was not understood."""
    idle_exceptions: tuple[str, ...] = ()
    """Exceptions that spare no row."""


def select(
    phrase: str,
    rows: Sequence[Record],
    meaning: Meaning,
    today: date,
    language: str = "",
    *,
    about: Sequence[str] = (),
    kinds: Sequence[str] = (),
) -> Selection:
    """`phrase` describes the rows, without the goal's verb: "unpaid invoices over $500 except Acme".

    `about` says what the list is of (its title or heading), and `kinds` are the phrase's words for the kind
    of record: such words need not stand in the rows. Pass the rows of every page seen so far, since an exact
    match on one page exposes the lookalikes on another.
    """
    criteria = criteria_of(phrase, today, language)
    sieve = _Sieve(Columns(rows), meaning, today, language, about, [fold(kind) for kind in kinds])
    sieve.columns.spelling |= {fold(word): word for word in re.findall(r"\w+", phrase)}
    chosen = sieve.rows(criteria)
    unknown, idle = tuple(sieve.unknown), []
    for exception in criteria.exceptions:
        spared = sieve.rows(exception) or sieve.rows(sieve.respelled(exception))
        chosen -= spared
        idle += [] if spared else [exception.text]
    return Selection(tuple(sorted(chosen)), unknown, tuple(idle))


def names_list(word: str, about: Sequence[str], meaning: Meaning) -> bool:
    """Whether a list with these titles is one of such things."""
    if any(coverage(word, title) >= 0.7 for title in about):
        return True
    # A list of posts is no list of drafts, however close the two words are.
    state = _state_of(word, meaning)
    near = 0.75 if state else 0.6 if _is_english(word, meaning) else 0.5
    return any(meaning.alike(state or word, title) >= near and _agree(word, title) for title in about)


def is_generic(word: str, meaning: Meaning) -> bool:
    """Whether it could be said of any list's rows."""
    return fold(word) in _ELSEWHERE or any(meaning.alike(word, kind) >= 0.8 for kind in _ANY_RECORD)


def _state_of(word: str, meaning: Meaning) -> str | None:
    state = max(_STATES, key=lambda state: meaning.alike(word, state))
    return state if meaning.alike(word, state) > (0.7 if _is_english(word, meaning) else 0.45) else None


def _is_english(word: str, meaning: Meaning) -> bool:
    """Across languages, the same meaning scores lower."""
    return word.isascii() and all(map(meaning.is_word, word.split()))


def _agree(one: str, other: str) -> bool:
    """Opposites lie close together for an encoder."""
    negative = [is_negated(text) or bool(re.match(r"un|未|非|non", fold(text))) for text in (one, other)]
    return negative[0] == negative[1]


@dataclass
class _Sieve:
    columns: Columns
    meaning: Meaning
    today: date
    language: str
    about: Sequence[str]
    kinds: Sequence[str]
    unknown: list[str] = field(default_factory=list)

    @property
    def everything(self) -> set[int]:
        return set(range(self.columns.size))

    def respelled(self, criteria: Criteria) -> Criteria:
        known = frozenset(word for text in self.columns.values[WHOLE_ROW] for word in words(text))
        terms = (replace(t, text=self.meaning.respell(t.text, known, is_name=True)) for t in criteria.terms)
        return replace(criteria, terms=tuple(terms))

    def rows(self, criteria: Criteria) -> set[int]:
        terms = [piece for term in criteria.terms for piece in self._pieces(term)]
        terms[-1:] = [replace(term, last=True) for term in terms[-1:]]
        headers = {term: header for term in terms if (header := self._header(term))}
        named = list(headers.values())
        values = [term for term in terms if term not in headers]
        alone = len(values) == 1 and not (criteria.bounds or criteria.periods or headers)
        groups: list[set[int]] = []
        used = set()
        for term in values:
            at = terms.index(term)
            beside = [
                headers[t] for t in (*terms[max(0, at - 1) : at], *terms[at + 1 : at + 2]) if t in headers
            ]
            column = next((c for c in beside if self.columns.hits(term.text, c, term.within)), None)
            rows = self._having(term, column, alone)
            if rows is None:
                continue
            if beside and not column and term.quoted:
                rows = self.everything if term.negated else set()
            used.add(column)
            either = term.joint == "or" or (term.joint == "and" and groups and not groups[-1] & rows)
            if groups and either and not term.negated:
                groups[-1] |= rows
            else:
                groups.append(rows)
        if criteria.bounds:
            column, rows = self._within_bounds(criteria, named)
            groups.append(rows)
            used.add(column)
        if criteria.periods:
            column, rows = self._within_periods(criteria, named)
            groups.append(rows)
            used.add(column)
        for term, header in headers.items():
            if header not in used and (rows := self._filled(term, header)) is not None:
                groups.append(rows)
        return self.everything.intersection(*groups)

    def _pieces(self, term: Term) -> Iterator[Term]:
        """The longest runs of its words that stand together in some row or header."""
        glue = "" if is_chinese(term.text) else " "
        rest = [term.text] if term.quoted else term.text.split() if glue else list(term.text.replace(" ", ""))
        shortest = 1 if glue else 2

        def known(start: int) -> int:
            runs = ((end, glue.join(rest[start:end])) for end in range(len(rest), start + shortest - 1, -1))
            found = (end for end, run in runs if self.columns.hits(run) or self.columns.header_named(run))
            return next(found, 0)

        while rest:
            # Chinese has no spaces, so what is unknown runs up to what is known.
            end = known(0) or (1 if glue else next((n for n in range(1, len(rest)) if known(n)), len(rest)))
            yield replace(term, text=glue.join(rest[:end]))
            rest, term = rest[end:], replace(term, joint="", negated=False)

    def _header(self, term: Term) -> str | None:
        header = None if term.quoted or term.sender else self.columns.header_named(term.text)
        is_value = header and any(hit.fill == 1 for hit in self.columns.hits(term.text))
        return None if is_value else header

    def _filled(self, term: Term, header: str) -> set[int] | None:
        """A column that is named with no value: "active users", "without a phone", or just "invoices"."""
        if (flagged := self.columns.flagged(header, not term.negated)) is not None:
            return flagged
        filled = {r for value, rows in self.columns.values[header].items() if words(value) for r in rows}
        if term.negated:
            return self.everything - filled
        return None if self._is_kind(term, alone=False) else filled

    def _is_kind(self, term: Term, alone: bool) -> bool:
        if term.sender or term.quoted or term.negated or term.within or re.search(r"[\d@]", term.text):
            return False
        word = self.columns.spelled(term.text)
        if is_generic(word, self.meaning) or names_list(word, self.about, self.meaning):
            return True
        # Chinese puts the kind last, after all that describes it.
        is_head = any(term.text in kind for kind in self.kinds) or (term.last and is_chinese(term.text))
        return is_head and not alone and not _state_of(word, self.meaning)

    def _having(self, term: Term, column: str | None, alone: bool) -> set[int] | None:
        """None for a word that only says what the rows are."""
        columns = self.columns
        column = column or (columns.sender if term.sender else None)
        hits = columns.hits(term.text, column, term.within)
        if column is None and self._is_kind(term, alone):
            # It narrows a mixed list, whose rows say which kind each is.
            typed = [hit for hit in hits if hit.fill == 1] or [hit for hit in hits if hit.leads]
            rows = columns.rows_of(typed)
            is_mixed = any(hit.fill == 1 for hit in typed) or len(rows) >= max(2, columns.size / 4)
            if is_generic(term.text, self.meaning) and not any(hit.fill == 1 for hit in typed):
                return None
            return rows if is_mixed else None
        if not (term.within or term.quoted):
            hits = columns.strongest(term.text, hits, term.sender and column is None)
        rows = columns.rows_of(hits)
        if not hits and not (term.sender or term.quoted or term.within):
            rows = self._meant(term.text)
        if not rows:
            self.unknown.append(term.text)
            # Only a word that is known can be ruled out: "not bananas" is no way to say "all".
            return set()
        return self.everything - rows if term.negated else rows

    def _meant(self, text: str) -> set[int]:
        """The rows whose state is the word in another form, language or wording."""
        columns = self.columns
        if re.search(r"[\d@]", text):
            return set()
        opposite = match[2] if (match := _REVERSING.fullmatch(text)) else ""
        header = columns.header_named(opposite) if opposite else None
        if header and (flagged := columns.flagged(header, False)) is not None:
            return flagged
        states = columns.states
        self.meaning.learn(map(columns.spelled, [text, *(value for _, value in states)]))
        likeness = {state: self._likeness(text, state[1]) for state in states}
        best = max(likeness, key=likeness.__getitem__, default=None)
        rivals = [score for (_, value), score in likeness.items() if best and value != best[1]]
        is_english = _is_english(columns.spelled(text), self.meaning)
        if best and likeness[best] >= max(0.65 if is_english else 0.45, max(rivals, default=0) + 0.12):
            return columns.rows_of([Hit(*state, 1, True) for state in states if state[1] == best[1]])
        reversed_ = [hit for hit in columns.hits(opposite) if hit.fill == 1] if len(opposite) > 1 else []
        return self.everything - columns.rows_of(reversed_) if reversed_ else set()

    def _likeness(self, text: str, value: str) -> float:
        if not _agree(text, value) or stem(value) == stem(_REVERSING.sub(r"\2", text)):
            return 0
        score = self.meaning.alike(self.columns.spelled(text), self.columns.spelled(value))
        is_inflected = Prefix.similarity(text, value) >= max(4, len(text) - 3, len(value) - 3)
        return score + 0.2 * (is_inflected and score > 0.5)

    def _within_bounds(self, criteria: Criteria, named: Sequence[str]) -> tuple[str | None, set[int]]:
        wants_money = any(bound.is_money for bound in criteria.bounds)
        candidates: dict[str, tuple[tuple[bool, ...], dict[str, Decimal]]] = {}
        for name, values in self.columns.values.items():
            is_row = name == WHOLE_ROW
            texts = [m[0] if (m := _MONEY.search(v)) else "" for v in values] if is_row else list(values)
            read = {v: a for v, a in zip(values, amounts_of([t.upper() for t in texts]), strict=True) if a}
            if read and 2 * len(read) >= len(values):
                is_money = any(amount.unit for amount in read.values())
                merit = (name in named, is_money and name[0] != "#", bool(_SUMS.search(name)), is_money)
                candidates[name] = (*merit, is_row), {value: a.value for value, a in read.items()}
        column = max(candidates, key=lambda name: candidates[name][0], default=None)
        if column is None or not (any(candidates[column][0]) or (len(candidates) == 1 and not wants_money)):
            self.unknown.append(criteria.text)
            return None, set()
        fitting = (v for v, a in candidates[column][1].items() if all(b.holds(a) for b in criteria.bounds))
        return column, {row for value in fitting for row in self.columns.values[column][value]}

    def _within_periods(self, criteria: Criteria, named: Sequence[str]) -> tuple[str | None, set[int]]:
        columns = self.columns
        dated: dict[str, dict[str, date]] = {}
        # The whole row comes before its unheaded parts, whose places may shift from row to row.
        for column in (*columns.headers, WHOLE_ROW):
            values = list(columns.values[column])
            days = {
                v: d.day
                for v, d in zip(
                    values,
                    moments_of(values, datetime.combine(self.today, time(12)), self.language),
                    strict=True,
                )
                if d
            }
            if days and (2 * len(days) >= len(values) or column == WHOLE_ROW):
                dated[column] = days
        if not dated:
            rows = {row for text in criteria.dated for row in columns.rows_of(columns.hits(text))}
            is_open = any(p.first == date.min or p.last == date.max for p in criteria.periods)
            self.unknown += [criteria.text] if is_open or not rows else []
            return None, set() if is_open else rows
        column = next((name for name in named if name in dated), next(iter(dated)))
        fitting = (v for v, day in dated[column].items() if any(p.holds(day) for p in criteria.periods))
        return column, {row for value in fitting for row in columns.values[column][value]}
