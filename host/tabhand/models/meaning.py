"""How close two texts are: to the plain encoder, as words for one control, and as a way to a goal."""

import re
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from threading import Lock

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from tabhand.models.bert import WIDTH
from tabhand.models.encoder import Encoder
from tabhand.models.layers import Floats, Weights, perceptron, unit
from tabhand.text.lexicon import FILLERS
from tabhand.text.words import fold

_MAX_WORDS = 16
_PLAIN, _TUNED, _WAY = range(3)


@lru_cache(1 << 14)
def key_of(text: str) -> str:
    return " ".join(text.casefold().split()[:_MAX_WORDS]).strip(" :*")


@lru_cache(1 << 12)
def telling_words(text: str) -> tuple[str, ...]:
    """The first few that carry meaning. Chinese has no spaces, so a run of it counts as one word."""
    found = re.findall(r"[^\W\d_]{2,}", text.casefold())
    return tuple(dict.fromkeys(word for word in found if fold(word) not in FILLERS))[:5]


class Meaning:
    """Vectors are cached by text, because most labels stand on every page of a site."""

    def __init__(self, encoder: Encoder, weights: Weights, capacity: int = 4096) -> None:
        self._encoder, self._weights, self._capacity = encoder, weights, capacity
        self._vectors: OrderedDict[str, Floats] = OrderedDict()  # the least recently asked for first
        self._knows_ways = "way.out.weight" in weights
        self._learning = Lock()
        self._common = [str(word) for word in weights["common_words"]]
        self._is_common = frozenset(self._common).__contains__

    def knows(self, text: str) -> bool:
        return key_of(text) in self._vectors

    def learn(self, texts: Iterable[str]) -> None:
        """Embed in one batch what is about to be compared."""
        keys = dict.fromkeys(filter(None, map(key_of, texts)))
        with self._learning:
            if new := [key for key in keys if key not in self._vectors]:
                plain = self._encoder.embed(new)
                tuned = unit(plain + perceptron(self._weights, "tuned", plain))
                ways = [unit(tuned + perceptron(self._weights, "way", plain))] if self._knows_ways else []
                # An array each, because a row of one array for the batch would keep all of it alive.
                for key, *spaces in zip(new, plain, tuned, *ways, strict=True):
                    self._vectors[key] = np.stack(spaces)
            for key in keys:
                self._vectors.move_to_end(key)
            while len(self._vectors) > max(self._capacity, len(keys)):
                self._vectors.popitem(last=False)

    def plain(self, one: str, other: str) -> float:
        return self._cosine(one, _PLAIN, other, _PLAIN)

    def plain_vectors(self, texts: Sequence[str]) -> Floats:
        self.learn(texts)
        rows = [self._vectors[key][_PLAIN] for key in map(key_of, texts) if key]
        return np.array(rows, np.float32).reshape(-1, WIDTH)

    def tuned_vectors(self, texts: Sequence[str]) -> Floats:
        """Zeros for a text without words."""
        self.learn(texts)
        rows = [self._vectors[key][_TUNED] if key else np.zeros(WIDTH) for key in map(key_of, texts)]
        return np.array(rows, np.float32)

    def alike(self, one: str, other: str) -> float:
        return self._cosine(one, _TUNED, other, _TUNED)

    def leads(self, label: str, query: str) -> float:
        return self._cosine(label, _TUNED, query, _WAY)

    def aligned(self, one: str, other: str) -> tuple[float, float]:
        """How well each text's words find a counterpart in the other. One odd word can't hide in a mean."""
        ours, theirs = telling_words(one), telling_words(other)
        if not ours or not theirs:
            return 0, 0
        if any(word not in self._vectors for word in ours + theirs):
            self.learn(ours + theirs)
        a, b = (np.stack([self._vectors[word][:_WAY] for word in side], axis=1) for side in (ours, theirs))
        close = (a @ b.transpose(0, 2, 1)).mean(axis=0)
        return float(close.max(axis=1).mean()), float(close.max(axis=0).mean())

    def _cosine(self, one: str, one_space: int, other: str, other_space: int) -> float:
        one, other = key_of(one), key_of(other)
        if not one or not other:
            return 0
        a, b = self._vectors.get(one), self._vectors.get(other)
        if a is None or b is None:
            self.learn((one, other))
            a, b = self._vectors[one], self._vectors[other]
        return float(a[one_space] @ b[other_space])

    def is_word(self, word: str) -> bool:
        return self._is_common(word) or len(self._encoder.pieces.split(word)) == 1

    def respell(self, text: str, nearby: frozenset[str], is_name: bool = False) -> str:
        """Mend typos, towards the page's words first. A real word is left alone, however close."""
        common = [] if is_name else self._common
        return " ".join(self._respell(word, nearby, common) for word in text.split(" "))

    def _respell(self, word: str, nearby: frozenset[str], common: list[str]) -> str:
        folded = fold(word)
        # A capital marks a name, and one name is not another's typo.
        is_plain = len(folded) > 3 and folded.isalpha() and word.isascii() and word.islower()
        if not is_plain or folded in nearby or self.is_word(folded):
            return word
        for vocabulary in (sorted(nearby), common):
            alike = [known for known in vocabulary if known[0] == folded[0] and len(known) > 3]
            limit = 2 if len(folded) > 8 else 1
            for known, distance, _ in process.extract(folded, alike, scorer=OSA.distance, score_cutoff=limit):
                if distance == 1 or known[:3] == folded[:3]:
                    return known
        return word
