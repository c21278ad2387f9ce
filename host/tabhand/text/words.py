"""Comparing texts by their words."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from tabhand.text.lexicon import FILLERS, NEGATIONS, REVERSERS
from tabhand.text.tokens import CJK

_WORD = re.compile(rf"[{CJK}]|\d+(?:[.,]\d+)*(?![^\W_{CJK}])|[^\W_{CJK}]+")
# To tick something off is to tick it.
_TICKING = re.compile(r"\b(tick|check|cross)(ed)? (it )?off\b")
# Enough for the texts of the largest table, and so soon full that memory stays flat.
_CACHED = 1 << 12


@lru_cache(_CACHED)
def fold(text: str) -> str:
    """Lower case, without accents or spare white space."""
    plain = text if text.isascii() else re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return " ".join(plain.casefold().split())


@lru_cache(_CACHED)
def words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(fold(text)))


def same(one: str, other: str) -> bool:
    """Equal but for case, accents, spacing and punctuation."""
    return "".join(words(one)) == "".join(words(other)) if words(one) else fold(one) == fold(other) != ""


@lru_cache(_CACHED)
def stem(word: str) -> str:
    if word[0].isdigit():
        return re.sub(r"[.,]00$|,(?=\d{3})", "", word)
    word = re.sub(r"ies$", "y", word) if len(word) > 4 else word
    word = re.sub(r"(?<=\w\w[^su])s$", "", word)
    word = re.sub(r"(?<=\w{4})(ing|ed)$|(?<=\w{3})e$", "", word)
    return re.sub(r"(?<=\w\w)([^\W\dls])\1$", r"\1", word)


@lru_cache(_CACHED)
def content(text: str) -> tuple[str, ...]:
    """The words that carry meaning; all of them, if none does."""
    return tuple(dict.fromkeys(word for word in words(text) if word not in FILLERS)) or words(text)


@lru_cache(_CACHED)
def _stems(text: str) -> frozenset[str]:
    joined = (a + b for a, b in pairwise(words(text)) if not (a[-1].isdigit() and b[0].isdigit()))
    return frozenset(stem(word) for word in (*words(text), *joined))


def presence(word: str, text: str) -> float:
    """1 if the word stands in the text in some form, less if one merely starts the other."""
    stems, root = _stems(text), stem(word)
    if root in stems:
        return 1
    if len(root) < 4 or not root.isalpha():
        return 0
    starts = (s for s in map(stem, words(text)) if len(s) >= 4 and (s.startswith(root) or root.startswith(s)))
    return 0.7 if any(starts) else 0


def presences(phrase: str, text: str) -> list[float]:
    wanted = content(phrase)
    found = [presence(word, text) for word in wanted]
    for number, pair in enumerate(pairwise(wanted)):
        if not pair[0].isdecimal() and stem("".join(pair)) in _stems(text):
            found[number : number + 2] = 1, 1
    return found


@lru_cache(4 * _CACHED)
def coverage(phrase: str, text: str) -> float:
    """The share of the phrase's words that stand in the text."""
    found: Sequence[float] = presences(phrase, text) if phrase and text else ()
    return sum(found) / len(found) if found else 0


def is_negated(text: str) -> bool:
    return any(word in NEGATIONS for word in words(text))


def reverses(text: str) -> bool:
    said = [word for word in words(text) if word != "off" or not _TICKING.search(fold(text))]
    return sum(word in REVERSERS for word in said) % 2 == 1
