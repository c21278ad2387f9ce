"""Labels each word of a goal: an encoder's lower layers, fine-tuned, and an LSTM, as one ONNX model."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from tabhand.language.clauses import Tagged
from tabhand.language.decoding import Chances, Floats, Grammar, Labelling, labellings
from tabhand.models.pieces import Pieces, pieces_of
from tabhand.models.runtime import WordTable, session_of
from tabhand.models.weights import TRAINED, Pretrained
from tabhand.text.tokens import Token, tokenize

SHAPES = 11
OUTPUTS = ("acts", "spans", "links", "opens", "many")
_WORD_PIECES = 3
# It reads best at the lengths that it was trained on. The wide window is for one long clause.
_WINDOWS = (56, 120)


def _shapes(tokens: Sequence[Token]) -> Floats:
    """What the encoder, which folds case and splits addresses, can't see."""
    rows = [
        (
            True,
            token.quoted,
            token.text[:1].isupper(),
            token.text.isupper(),
            any(c.isdigit() for c in token.text),
            token.text.isdigit(),
            "@" in token.text,
            "/" in token.text,
            any(c in token.text[1:-1] for c in "-_."),
            not any(c.isalnum() for c in token.text),
            number > 0 and tokens[number - 1].end == token.start,
        )
        for number, token in enumerate(tokens)
    ]
    return np.array(rows, np.float32)


def encode(tokens: Sequence[Token], pieces: Pieces) -> tuple[list[int], Floats, list[int]]:
    """The pieces' ids, their words' shapes, and where each word starts among them."""
    ids, starts = [pieces.start], []
    for token in tokens:
        starts.append(len(ids))
        ids += (pieces.split(token.text[:40]) or pieces.split("-"))[:_WORD_PIECES]
    shapes = np.zeros((len(ids) + 1, SHAPES), np.float32)
    shapes[starts] = _shapes(tokens)
    return [*ids, pieces.end], shapes, starts


class Tagger:
    def __init__(self, encoder: Pretrained, folder: Path) -> None:
        self._pieces, self._words = pieces_of(encoder), WordTable(encoder)
        self._session = session_of(folder / f"{encoder.name}-parser.onnx")
        with np.load(folder / f"{encoder.name}-parser.npz") as counted:
            self._grammar = Grammar(counted)
            self.idle_words = frozenset(map(str, counted["idle_words"]))
            """Those that the written goals leave outside every span."""
        with np.load(TRAINED / f"{encoder.name}-heads.npz") as heads:
            self._common = [*map(str, heads["common_words"]), *sorted(self.idle_words)]

    def labellings(self, goal: str) -> list[Labelling]:
        """The likeliest first. Only a goal that fits one window has more than one."""
        tokens, tagged = tokenize(goal), list[Tagged]()
        if 0 < len(tokens) <= _WINDOWS[0]:
            return self._tag(tokens)
        while rest := tokens[len(tagged) :]:
            for window in _WINDOWS:
                part = self._tag(rest[:window])[0][1]
                # The window may have cut its last clause, so the next one reads that again.
                last = max(number for number, word in enumerate(part) if word.opens_clause)
                if len(part) == len(rest) or last:
                    break
            tagged += part if len(part) == len(rest) else part[: last or None]
        return [(0, tagged)]

    def respelled(self, word: str) -> str:
        """ "Click" for "clcik". A word that the encoder knows whole, or with a capital, is no typo."""
        if len(word) < 5 or not word.islower() or word in self._common or len(self._pieces.split(word)) < 2:
            return word
        near = process.extract(word, self._common, scorer=OSA.distance, score_cutoff=1, limit=None)
        return next((known for known, _, _ in near if known[0] == word[0]), word)

    def _tag(self, tokens: Sequence[Token]) -> list[Labelling]:
        """Only the network sees a typo mended. Spans keep the words as they were typed."""
        mended = [
            token if token.quoted else replace(token, text=self.respelled(token.text)) for token in tokens
        ]
        ids, shapes, firsts = encode(mended, self._pieces)
        inputs = {"words": self._words.rows(np.array([ids])), "shapes": shapes[None]}
        chances = Chances(*(output[0, firsts] for output in self._session.run(OUTPUTS, inputs)))
        return labellings(tokens, chances, self._grammar)
