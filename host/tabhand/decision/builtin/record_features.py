"""A phrase and a record as numbers. Shared words count for much, and a word that is missing for more."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from tabhand.models.layers import Floats
from tabhand.models.meaning import Meaning
from tabhand.text.lexicon import CONTRASTS
from tabhand.text.words import content, coverage, fold, presence, presences, same, words

SHORTLIST = 8
_BY_MEANING = 40


class Titled(Protocol):
    @property
    def title(self) -> str: ...
    @property
    def text(self) -> str: ...


def shortlist(phrase: str, records: Sequence[Titled], meaning: Meaning) -> list[int]:
    """Positions in `records`. Where one has every word, nothing is embedded for the rest."""
    shared = [coverage(phrase, r.text) + 0.1 * coverage(r.title, phrase) for r in records]
    order = sorted(range(len(records)), key=lambda number: -shared[number])
    if shared[order[0]] >= 1:
        return sorted(order[:SHORTLIST])
    order = order[:_BY_MEANING]
    meaning.learn([phrase, *(records[number].title for number in order)])
    order.sort(key=lambda number: -0.5 * shared[number] - meaning.plain(phrase, records[number].title))
    return sorted(order[:SHORTLIST])


def table(phrase: str, records: Sequence[Titled], meaning: Meaning) -> Floats:
    """A row for each record, then one for "none of these"."""
    meaning.learn([phrase, *content(phrase), *(t for r in records for t in (r.title, *_own_words(r)))])
    own = np.array([_row(phrase, record, meaning) for record in records], np.float32)
    own = np.hstack([own, own - own.max(axis=0), own - own.mean(axis=0), np.zeros((len(own), 1), np.float32)])
    none = np.zeros((1, own.shape[1]), np.float32)
    none[0, -1] = 1
    return np.vstack([own, none])


def _own_words(record: Titled) -> list[str]:
    return [word for word in content(record.title) if word.isalpha()][:8]


def _row(phrase: str, record: Titled, meaning: Meaning) -> list[float]:
    wanted = content(phrase)
    missing = [word for word, found in zip(wanted, presences(phrase, record.text), strict=True) if not found]
    spare = [word for word in _own_words(record) if not presence(word, phrase)]
    # For each missing word, how near the record's best stand-in for it is.
    nearest = [max((meaning.plain(word, other) for other in spare), default=0) for word in missing] or [1]
    clash = any(word in kin and kin & set(words(record.text)) for word in missing for kin in CONTRASTS)
    return [
        coverage(phrase, record.text),
        coverage(phrase, record.title),
        coverage(record.title, phrase),
        same(phrase, record.title),
        fold(phrase) in fold(record.text),
        meaning.plain(phrase, record.title),
        meaning.alike(phrase, record.title),
        min(len(missing), 3) / 3,
        min(len(wanted) - len(missing), 3) / 3,
        not missing,
        min(nearest),
        sum(nearest) / len(nearest),
        clash,
        any(any(c.isdigit() for c in word) for word in missing),
        any(word[-5:] == other[-5:] for word in missing for other in spare),
        any(not meaning.is_word(word) for word in missing),
        any(word.title() in phrase.split() for word in missing),
        bool(wanted) and wanted[-1] in missing,
        min(len(spare), 4) / 4,
    ]
