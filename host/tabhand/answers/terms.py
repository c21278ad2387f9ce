"""The words of a question that carry its meaning, and which of them a text has."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from tabhand.answers import grammar
from tabhand.text.tokens import CJK
from tabhand.text.words import fold, presence, stem, words

_IS_CJK = re.compile(rf"[{CJK}]")
Terms = tuple[str, ...]


def is_cjk(word: str) -> bool:
    return bool(_IS_CJK.match(word))


@lru_cache(1 << 12)
def terms_of(text: str) -> Terms:
    """Chinese has no spaces, so each of its characters is a term."""
    spaced = (
        re.sub(r"\b(?:no|nr|num)\b\.?(?= ?(?:\d|$|of|for|from))|n°", " number ", fold(text))
        if len(text) > 3
        else text
    )
    spaced = re.sub(
        r"\bhow (?:long|soon)\b|\bwie lange\b|\bcombien de temps\b|\bcuanto tiempo\b", " ", spaced
    )
    found = words(grammar.IDLE_CJK.sub(" ", spaced))
    # "Plan A" and "size M" end in a name, not in a filler.
    last = (
        found[-1:]
        if len(found) > 1 and found[-1] in ("a", "m", "l", "s", "c", "d") and f" {found[-1]}" == spaced[-2:]
        else ()
    )
    return (*(word for word in found if word not in grammar.IDLE), *last)


def phrase_of(terms: Iterable[str]) -> str:
    return re.sub(rf"(?<=[{CJK}]) (?=[{CJK}])", "", " ".join(terms))


def found_in(terms: Sequence[str], text: str) -> frozenset[int]:
    """The places of the terms that stand in the text. A Chinese character counts only with its neighbour."""
    if not text:
        return frozenset()
    folded = fold(text)
    found = set()
    for at, term in enumerate(terms):
        following = terms[at + 1] if at + 1 < len(terms) else ""
        if is_cjk(term):
            is_alone = not any(is_cjk(other) for other in (*terms[max(0, at - 1) : at], following))
            if following and term + following in folded:
                found |= {at, at + 1}
            elif is_alone and term in folded:
                found.add(at)
        elif _has(term, text):
            found.add(at)
        elif following and (term + following).isalpha() and stem(term + following) in map(stem, words(text)):
            found |= {at, at + 1}
    return frozenset(found)


def _has(term: str, text: str) -> bool:
    share = presence(term, text)
    if share in (0, 1):
        return share == 1
    # One starts the other: an ending may differ, but "anna" is not "annabel" nor "work" "workspace".
    root = stem(term)
    others = (stem(word) for word in words(text))
    return any(
        abs(len(other) - len(root)) <= 2 < min(len(other), len(root)) - 2 and other[:5] == root[:5]
        for other in others
    )


def without(terms: Sequence[str], places: Iterable[int]) -> Terms:
    dropped = set(places)
    return tuple(term for at, term in enumerate(terms) if at not in dropped)
