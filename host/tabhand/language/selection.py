"""A clause's record spans as `Records`: which kind, which conditions, which rank, and how many."""

import re
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise
from typing import Literal

from tabhand.intent.records import (
    All,
    And,
    Described,
    Except,
    First,
    Not,
    Nth,
    One,
    Order,
    Predicate,
    Records,
    Take,
    Text,
    conjuncts,
)
from tabhand.intent.tree import Count
from tabhand.language.clauses import Clause
from tabhand.language.criteria import bounds_in
from tabhand.language.ranking import EXTREMES
from tabhand.language.scope import pages_in
from tabhand.language.wordlists import NUMBERS, WORDS
from tabhand.text.lexicon import FILLERS, NEGATIONS, count_of, position_of
from tabhand.text.words import fold, words

_ONLY_COUNTS = WORDS["position"] | FILLERS | NUMBERS.keys()
_DIGITS = re.compile(r"\d{1,3}")


def all_of(tests: list[Predicate]) -> Predicate:
    return tests[0] if len(tests) == 1 else And(tuple(tests))


def _count_in(folded: str) -> int | None:
    counts = (
        int(w) if _DIGITS.fullmatch(w) else NUMBERS.get(w)
        for w in words(re.sub(r"一[个条封张]?$", "", folded))
    )
    return next((count for count in counts if count and count > 1), None)


def rank_of(said: str, many: bool) -> tuple[Order | None, Take]:
    """ "Third" is a position, "three oldest" a rank with a count, and "highest total" a rank by a column."""
    folded = fold(said)
    extreme = next(
        ((kind, m, measure) for kind, pattern, measure in EXTREMES if (m := pattern.search(folded))), None
    )
    rest = f"{folded[: extreme[1].start()]} {folded[extreme[1].end() :]}" if extreme else folded
    field = " ".join(
        w for w in words(rest) if w not in _ONLY_COUNTS and not w[0].isdigit() and not position_of(w)
    )
    field = re.sub(r"(?<=[^\x00-\u024f]) (?=[^\x00-\u024f])", "", field)
    position = position_of(rest) if words(rest) else None
    count = _count_in(rest) if many else None
    is_from_the_end = (position_of(" ".join(w for w in words(rest) if not _count_in(w))) or 0) < 0
    if extreme:
        take = First(count) if count else Nth(position) if position and position > 1 else First(1)
        return Order(field, extreme[0] == "most", extreme[2]), take
    if field and not (position and not many):
        return Order(field, not (is_from_the_end or WORDS["worst"] & set(words(folded)))), First(count or 1)
    if count:
        return None, First(-count if is_from_the_end else count)
    return None, Nth(position) if position else All() if many else One()


def _spared(said: str) -> Except:
    """ "The first one" and "the newest" are spared by their place, and any other by its words."""
    own = [word for word in words(said) if word not in _ONLY_COUNTS and not position_of(word)]
    is_ranked = any(pattern.search(fold(said)) for _, pattern, _ in EXTREMES)
    is_placed = not own and any(
        not word[0].isdigit() and not count_of(word) and position_of(word) for word in words(said)
    )
    if is_placed or (is_ranked and len(own) < 2):
        order, take = rank_of(said, many=True)
        return Except(Records(order=order, take=take), said)
    return Except(Records(where=Described(said)), said)


def many_records(clause: Clause) -> Records:
    """Each stretch of conditions is one test, so that the "or" in one does not reach into the next."""
    conditions = [span for span in clause.tagged("R") if words(pages_in(fold(span.text))[1])]
    lead = sorted([*conditions[:1], *clause.tagged("K")[:1]], key=lambda span: span.start)
    said = [" ".join(f'"{s.text}"' if s.quoted else s.text for s in lead)] if lead else []
    for earlier, span in pairwise(conditions):
        joint = set(words(clause.text[earlier.end : span.start]))
        if joint <= WORDS["joint"]:
            said[-1] += f"{clause.text[earlier.end : span.start]}{span.text}"
        else:
            said.append(span.text)
    tests: list[Predicate] = [*map(Described, said), *map(_spared, clause.all("X"))]
    order, take = rank_of(clause.joined("O"), many=True) if clause.all("O") else (None, All())
    scope: Literal["list", "page"] = "page" if pages_in(fold(clause.text))[0] == "this" else "list"
    return Records(next(iter(clause.all("K")), ""), all_of(tests), order, take, scope)


def one_record(clause: Clause) -> Records | None:
    """None if the clause says nothing of a record."""
    name, kind, rank = clause.joined("R"), next(iter(clause.all("K")), ""), clause.joined("O")
    if name.islower() and set(words(name)) <= FILLERS - {"me"} and not clause.tagged("R")[0].quoted:
        name = ""
    if not (name or kind or rank):
        return None
    order, take = rank_of(rank, many=False) if rank else (None, One())
    # No row spells "over $500", so that takes the list's columns.
    if order or (name and not clause.tagged("R")[0].quoted and bounds_in(name)):
        return replace(many_records(clause), order=order, take=take)
    return Records(kind, Text(name) if name else And(), None, take)


def count_test(said: str) -> Count | None:
    """For a test that only counts: "there are any", "there is no", "we have over ten"."""
    spelled = " ".join(str(NUMBERS[w]) if NUMBERS.get(w, 0) > 1 else w for w in fold(said).split())
    own = set(words(said))
    if not own & (WORDS["existence"] | NEGATIONS | WORDS["nothing"]):
        return None
    if bounds := bounds_in(spelled):
        rest = own - WORDS["existence"] - WORDS["comparison"] - FILLERS - NUMBERS.keys()
        is_bare = len(bounds) == 1 and not bounds[0].unit and all(word[0].isdigit() for word in rest)
        return Count(bounds[0].op, bounds[0].value) if is_bare else None
    if own - WORDS["existence"] - WORDS["auxiliary"] - WORDS["nothing"] - NEGATIONS - FILLERS:
        return None
    return Count("=" if own & (NEGATIONS | WORDS["nothing"]) else ">", Decimal(0))


def written(records: Records, rank: str) -> str:
    """As a routine stores them: "overdue invoices; except Acme; only the three oldest"."""
    said = []
    for test in conjuncts(records.where):
        match test:
            case Described():
                said.append(test.words)
            case Except():
                said.append(f"except {test.words}")
            case Not(Described() as inner):
                said.append(f"unless {inner.words}")
    return (
        "; ".join([*(part.replace("; ", ", ") for part in said), *[f"only the {rank}"] * bool(rank)]) or "all"
    )


def from_written(text: str) -> tuple[Records, str]:
    """The records and the rank that `written` was given."""
    tests: list[Predicate] = []
    rank = ""
    for part in text.split("; "):
        lead, _, rest = part.partition(" ")
        if part.startswith("only the "):
            rank = part.removeprefix("only the ")
        else:
            tests.append(
                _spared(rest)
                if lead == "except"
                else Not(Described(rest))
                if lead == "unless"
                else Described(part)
            )
    order, take = rank_of(rank, many=True) if rank else (None, All())
    return Records("", all_of(tests), order, take), rank
