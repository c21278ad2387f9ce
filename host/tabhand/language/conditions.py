"""Turns a phrase into `Records`. The list's own words tell a name from a column or the kind of record."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from rapidfuzz.distance import Prefix

from tabhand.intent.records import (
    All,
    And,
    Compare,
    Described,
    During,
    Except,
    Not,
    Or,
    Order,
    Predicate,
    Records,
    State,
    Take,
    Text,
)
from tabhand.language.criteria import Criteria, Term, criteria_of, is_chinese, split_exceptions
from tabhand.language.kinds import agree, is_english_word, is_generic, names_list, state_named
from tabhand.language.ranking import ranking_in
from tabhand.language.wordlists import WORDS
from tabhand.models.meaning import Meaning
from tabhand.page import query
from tabhand.page.amounts import amount_of, share_a_sign
from tabhand.page.names import Names
from tabhand.page.periods import period_in
from tabhand.page.table import WHOLE_ROW, Table
from tabhand.text.words import fold, stem, words

# As for the columns of a question.
_SAME_COLUMN = 0.6
_REVERSING = re.compile(r"(un|in|im|non.?|未|非)(.+)")
_OR = re.compile(
    r" (?:or|oder|ou|o) (?!(?:more|over|above|up|higher|less|fewer|under|below|lower|later|newer"
    r"|earlier|older|before|mehr|weniger|mas|menos|plus|moins)\b(?! (?:than )?\W?\d))"
)


def records_of(
    phrase: str, names: Names, meaning: Meaning, *, about: Sequence[str] = (), kinds: Sequence[str] = ()
) -> Records:
    """`phrase` describes the rows, without the goal's verb: "unpaid invoices over $500 except Acme".

    `names` is of the whole list. `about` says what the list is of (its title or heading), and `kinds` are the
    phrase's words for the kind of record: such words need not stand in the rows. Any other word that fits no
    row stays in the result, so that `query.select` asks about it.
    """
    names.spelling = {fold(word): word for word in re.findall(r"\w+", phrase)} | names.spelling
    reader = _Reader(names, meaning, about, [fold(kind) for kind in kinds])
    exceptions = criteria_of(phrase, reader.today, names.table.language).exceptions
    records = reader.records(split_exceptions(fold(phrase))[0])
    spared = tuple(Except(reader.spared(exception.text), exception.text) for exception in exceptions)
    return replace(records, kind=" ".join(kinds), where=_all_of([records.where, *spared]))


def grounded(records: Records, names: Names, meaning: Meaning, about: Sequence[str] = ()) -> Records:
    """The same records, with each test and the order in terms of the list's own columns."""
    reader, kinds = _Reader(names, meaning, about, [fold(records.kind)]), [records.kind] * bool(records.kind)
    order, take = records.order and _order_in(records.order, names.table, meaning), records.take

    def test_of(test: Predicate, is_outermost: bool) -> Predicate:
        nonlocal order, take
        match test:
            case Described():
                own = records_of(test.words, names, meaning, about=about, kinds=kinds)
                if own.take != All() and take == All() and is_outermost:
                    order, take = own.order, own.take
                elif own.take != All():
                    return Text(test.words)  # A second rank has no place, so it is asked about.
                return own.where
            case And():
                return _all_of([test_of(part, is_outermost) for part in test.tests])
            case Not():
                # A test that says nothing must not come to hold for no row or for all.
                inner = test_of(test.test, False)
                return Not(
                    Text(test.test.words) if inner == And() and isinstance(test.test, Described) else inner
                )
            case Except(Records(where=Described() as said)):
                spared = reader.spared(fold(said.words))
                return replace(
                    test, records=Records(where=Text(said.words)) if spared == Records() else spared
                )
            case Except():
                return replace(test, records=grounded(test.records, names, meaning, about))
        return test

    where = test_of(records.where, True)
    return replace(records, where=where, order=order, take=take)


def _by_date(table: Table, descending: bool) -> Order | None:
    """Among several date columns it keeps its measure, so that the query tries the others too."""
    match table.date_columns:
        case []:
            return None
        case [only]:
            return Order(only.key, descending)
        case several:
            return Order(several[0].key, descending, "date")


def _order_in(order: Order, table: Table, meaning: Meaning) -> Order:
    """A column of words has no highest, so the query then asks which column is meant."""
    ranked = [
        c
        for c in table.columns
        if c.is_headed and (c.has_dates or (c.has_amounts and order.measure != "date"))
    ]
    said = order.field or (order.measure if order.measure != "date" else "")
    column = next((c for word in (said, *said.split()) if word and (c := table.column(word)) in ranked), None)
    if column is None and said:
        closest = max(ranked, key=lambda c: meaning.alike(said, c.name), default=None)
        column = closest if closest and meaning.alike(said, closest.name) >= _SAME_COLUMN else None
    if column is None and order.measure == "date":
        if by_date := _by_date(table, order.descending):
            return by_date
    elif column is None and (not said or order.measure == "price"):
        column = table.amount_column()
    return Order(
        column.key if column else f"{said or order.measure or 'amount'} to rank by", order.descending
    )


def _all_of(tests: Sequence[Predicate]) -> Predicate:
    flat = [part for test in tests for part in (test.tests if isinstance(test, And) else (test,))]
    return flat[0] if len(flat) == 1 else And(tuple(flat))


def _any_of(tests: Sequence[Predicate]) -> Predicate:
    return tests[0] if len(tests) == 1 else Or(tuple(tests))


@dataclass
class _Reader:
    names: Names
    meaning: Meaning
    about: Sequence[str]
    kinds: Sequence[str]

    @property
    def table(self) -> Table:
        return self.names.table

    @property
    def today(self) -> date:
        return self.table.now.date()

    def records(self, phrase: str) -> Records:
        order, take, phrase = self._ranked(phrase)
        sides = [criteria_of(side, self.today, self.table.language) for side in _OR.split(phrase)]
        # "Overdue or over $500" joins whole conditions, where "paid or sent invoices from 2025" joins words.
        sorts = [(bool(self._values(c)), bool(c.bounds), bool(c.periods or c.outside)) for c in sides]
        is_whole = any(s[1] for s in sorts[:-1]) or not all(s[0] for s in sorts)
        if len(sides) > 1 and '"' not in phrase and is_whole and all(map(any, sorts)):  # noqa: SIM102
            if not all(sort[2] and not sort[1] for sort in sorts):
                return Records("", Or(tuple(map(self._test, sides))), order, take)
        return Records("", self._test(criteria_of(phrase, self.today, self.table.language)), order, take)

    def spared(self, phrase: str) -> Records:
        """A misspelt exception spares the row that it nearly names, which errs on the safe side."""
        records = self.records(phrase)
        if self._rows(records.where):
            return records
        known = frozenset(word for text in self.names.values[WHOLE_ROW] for word in words(text))
        return self.records(self.meaning.respell(phrase, known, is_name=True))

    def _rows(self, test: Predicate) -> set[int]:
        return set(query.select(Records(where=test), self.table, self.names).tentative)

    def _values(self, criteria: Criteria) -> list[Term]:
        terms = (piece for term in criteria.terms for piece in self._pieces(term))
        return [term for term in terms if not self._header(term) and not self._is_kind(term, alone=False)]

    def _ranked(self, phrase: str) -> tuple[Order | None, Take, str]:
        """The order and the number in "the 3 oldest drafts", and the rest of the phrase."""
        ranking = ranking_in(phrase)
        period = period_in(phrase, self.today) if ranking else None
        # "The last 3 days" is a period, and "Highest" may be a priority.
        if (
            ranking is None
            or (period and period[1].start() < ranking.end and ranking.start < period[1].end())
            or (ranking.word and any(hit.leads for hit in self.names.hits(ranking.word)))
        ):
            return None, All(), phrase
        lead, rest = phrase[: ranking.start], phrase[ranking.end :]
        column = None
        by = re.search(r"\b(?:(?:sorted|ordered|ranked) )?(?:by|nach|por|par) (\w+(?: \w+)?)", rest)
        for start, name in ((by.start(), by[1]), (by.start(), by[1].split()[0])) if by else ():
            if by and not column and (column := self.table.column(name)):
                rest = f"{rest[:start]} {rest[by.start(1) + len(name) :]}"
        if ranking.measure is None and column is None:
            return None, ranking.take, f"{lead} {rest}"
        following = self.table.column(" ".join(rest.split()[:1]))
        fits = following and (following.has_dates if ranking.measure == "date" else following.is_measure)
        if column is None and fits:
            column, rest = following, " ".join(rest.split()[1:])
        if column is None and ranking.measure == "date":
            if by_date := _by_date(self.table, ranking.descending):
                return by_date, ranking.take, f"{lead} {rest}"
        elif column is None:
            column = self.table.column(ranking.measure or "")
            column = column or (self.table.amount_column() if ranking.measure in ("", "price") else None)
        field = column.key if column else ranking.measure or ranking.word
        return Order(field, ranking.descending), ranking.take, f"{lead} {rest}"

    def _test(self, criteria: Criteria) -> Predicate:
        terms = [piece for term in criteria.terms for piece in self._pieces(term)]
        terms[-1:] = [replace(term, last=True) for term in terms[-1:]]
        headers = {term: header for term in terms if (header := self._header(term))}
        named = [self.table.fields[header] for header in headers.values()]
        # "The notes are empty" says of a column what "without notes" does.
        blank = next((term for term in terms if headers and term.text in WORDS["empty"]), None)
        values = [term for term in terms if term not in headers and term is not blank]
        alone = len(values) == 1 and not (criteria.bounds or criteria.periods or headers)
        groups: list[list[Predicate]] = []
        used: set[str | None] = set()
        for term in values:
            at = terms.index(term)
            beside = [t for t in (*terms[max(0, at - 1) : at], *terms[at + 1 : at + 2]) if t in headers]
            column = next(
                (headers[t] for t in beside if self.names.hits(term.text, headers[t], term.within)), None
            )
            column = column or (headers[beside[0]] if beside and term.quoted else None)
            if equal := self._equal(term, [headers[t] for t in beside]):
                column = equal.field
            if (test := equal or self._having(term, column, alone)) is None:
                continue
            used.add(column)
            test = Not(test) if term.negated else test
            # "From Acme and Globex" means either, since no row is from both.
            is_apart = term.joint == "and" and groups and not self._rows(And((_any_of(groups[-1]), test)))
            if groups and (term.joint == "or" or is_apart) and not term.negated:
                groups[-1].append(test)
            else:
                groups.append([test])
        tests = list(map(_any_of, groups))
        measures = [column.key for column in named if column.has_amounts]
        measures = [key for key in measures if not self.table.fields[key].is_identifier] or measures
        for bound in criteria.bounds:
            field = self._measure_for(bound.value, measures, criteria.text)
            tests.append(Compare(field, bound.op, bound.value, self._unit_for(bound.unit, field)))
            used.add(field)
        limits = [test for test in tests if isinstance(test, Compare) and test.op != "="]
        # "Not between 10 and 20" leaves two ends that no amount can meet at once.
        if [test.op for test in limits] == ["<", ">"] and limits[0].value <= limits[1].value:
            tests = [*(test for test in tests if test not in limits), Or(tuple(limits))]
        if criteria.periods or criteria.outside:
            field = next((column.key for column in named if column.has_dates), "")
            tests.append(self._dated(criteria, field))
            used.add(field)
        for term, header in headers.items():
            is_flag = self.table.fields[header].flags is not None
            # A column named with no value: "active users", "without a phone", or just "invoices".
            if header not in used and (
                is_flag or blank or term.negated or not self._is_kind(term, alone=False)
            ):
                has_it = term.negated == bool(blank and not blank.negated)
                if self.table.fields[header].is_measure and not (is_flag or blank):
                    some = Compare(header, ">", Decimal(0))
                    tests.append(some if has_it else Not(some))
                else:
                    tests.append(State(header, has_it))
        return _all_of(tests)

    def _equal(self, term: Term, beside: Sequence[str]) -> Compare | None:
        """ "With a quantity of 3" and "of $5" compare, so that 5 is 5.00 and not part of 5.50."""
        amount = None if term.quoted or term.within else amount_of(term.text, self.table.language)
        field = next((key for key in beside if self.table.fields[key].is_measure), "")
        if amount is None or not (amount.is_money or (field and not amount.unit)):
            return None
        return Compare(field, "=", amount.value, self._unit_for(amount.unit, field))

    def _measure_for(self, value: object, measures: Sequence[str], phrase: str) -> str:
        """Of the columns that the phrase names, the one nearest before the number."""
        number = re.search(rf"(?<![\d.,]){re.escape(str(value))}(?!\d)", phrase)
        lead = phrase[: number.start()] if number else phrase
        return max(measures, key=lambda key: lead.rfind(key.split()[0][:4]), default="")

    def _unit_for(self, unit: str, field: str) -> str:
        """ "$" and "dollars" mean the list's own dollars, if it has only one kind."""
        column = self.table.column(field) if field else self.table.amount_column(bool(unit))
        units = {amount.unit for amount in column.amounts if amount} if column and unit else set()
        alike = [own for own in units if own and share_a_sign(own, unit)]
        return alike[0] if len(alike) == 1 else unit

    def _dated(self, criteria: Criteria, field: str) -> Predicate:
        is_open = any(p.first == date.min or p.last == date.max for p in criteria.periods)
        if not (field or is_open or criteria.outside or self.table.date_column()):
            # A list without dates may still say "2025" or "March".
            return _any_of([Text(text, match="words") for text in criteria.dated])
        inside = [_any_of([During(period, field) for period in criteria.periods])] if criteria.periods else []
        return _all_of([*inside, *(Not(During(period, field)) for period in criteria.outside)])

    def _pieces(self, term: Term) -> Iterator[Term]:
        """The longest runs of its words that stand together in some row or header."""
        glue = "" if is_chinese(term.text) else " "
        rest = [term.text] if term.quoted else term.text.split() if glue else list(term.text.replace(" ", ""))
        shortest = 1 if glue else 2

        def known(start: int) -> int:
            runs = ((end, glue.join(rest[start:end])) for end in range(len(rest), start + shortest - 1, -1))
            found = (end for end, run in runs if self.names.hits(run) or self.table.column(run))
            return next(found, 0)

        while rest:
            # Chinese has no spaces, so what is unknown runs up to what is known.
            end = known(0) or (1 if glue else next((n for n in range(1, len(rest)) if known(n)), len(rest)))
            yield replace(term, text=glue.join(rest[:end]))
            rest, term = rest[end:], replace(term, joint="", negated=False)

    def _header(self, term: Term) -> str | None:
        column = None if term.quoted or term.sender else self.table.column(term.text)
        if column is None and len(term.text) > 4 and not (term.quoted or self.names.hits(term.text)):
            # "Assigned to Sam" names the column Assignee, and "owned" Owner.
            root = re.sub(r"(ed|ing)$", "", term.text)
            kin = (
                c for c in self.table.columns if c.is_headed and root != term.text and c.key.startswith(root)
            )
            column = next(kin, None)
        hits = [hit for hit in self.names.hits(term.text) if hit.fill == 1] if column else []
        # "Opened" is the column of that very name, though it is also a form of the status "Open".
        is_header = column and column.key == term.text and column.has_dates
        is_value = any(hit.value == term.text or not is_header for hit in hits)
        return None if is_value or not column else column.key

    def _is_kind(self, term: Term, alone: bool) -> bool:
        if term.sender or term.quoted or term.negated or term.within or re.search(r"[\d@]", term.text):
            return False
        word = self.names.spelled(term.text)
        if is_generic(word, self.meaning) or names_list(word, self.about, self.meaning):
            return True
        # Chinese puts the kind last, after all that describes it.
        is_head = any(term.text in kind for kind in self.kinds) or (term.last and is_chinese(term.text))
        return is_head and not alone and not state_named(word, self.meaning)

    def _having(self, term: Term, column: str | None, alone: bool) -> Predicate | None:
        """None for a word that only says what the rows are."""
        names = self.names
        if column is None and self._is_kind(term, alone):
            # It narrows a mixed list, whose rows say which kind each is.
            hits = names.hits(term.text)
            if any(hit.fill == 1 for hit in hits):
                return Text(term.text)
            leading = [hit for hit in hits if hit.leads]
            is_mixed = max(2, self.table.size / 4) <= len(names.rows_of(leading)) < self.table.size
            if is_generic(term.text, self.meaning) or not is_mixed:
                return None
            return Text(term.text, match="start")
        column = column or (names.sender if term.sender else None)
        text = Text(term.text, column or "", "party" if term.sender else "name")
        is_exact = any(hit.value == term.text for hit in names.hits(term.text, column))
        if term.within or (term.quoted and not is_exact):
            return replace(text, match="part" if term.within else "words")
        if text.match == "name" and not names.find(text, column).rows:
            return self._meant(term.text) or text
        return text

    def _meant(self, text: str) -> Predicate | None:
        """The state that is the word in another form, language or wording."""
        names = self.names
        if re.search(r"[\d@]|\w[/_.]\w", text):
            return None  # A number, an address or a path has no synonyms.
        opposite = match[2] if (match := _REVERSING.fullmatch(text)) else ""
        if opposite and (column := self.table.column(opposite)) and column.flags is not None:
            return State(column.key, False)
        states = names.states
        self.meaning.learn(map(names.spelled, [text, *(value for _, value in states)]))
        similarity = {state: self._similarity(text, state[1]) for state in states}
        best = max(similarity, key=similarity.__getitem__, default=None)
        rivals = [score for (_, value), score in similarity.items() if best and value != best[1]]
        is_english = is_english_word(names.spelled(text), self.meaning)
        if best and similarity[best] >= max(0.65 if is_english else 0.45, max(rivals, default=0) + 0.12):
            return _any_of([State(*state) for state in states if state[1] == best[1]])
        is_reversed = len(opposite) > 1 and any(hit.fill == 1 for hit in names.hits(opposite))
        return Not(Text(opposite)) if is_reversed else None

    def _similarity(self, text: str, value: str) -> float:
        if not agree(text, value) or stem(value) == stem(_REVERSING.sub(r"\2", text)):
            return 0
        if len(value) > 5 and re.fullmatch(rf"{re.escape(value)}e?[mnrs]?", text):
            return 1
        score = self.meaning.alike(self.names.spelled(text), self.names.spelled(value))
        is_inflected = Prefix.similarity(text, value) >= max(4, len(text) - 3, len(value) - 3)
        return score + 0.2 * (is_inflected and score > 0.5)
