"""Reads a goal into clauses: the encoder's lower layers, fine-tuned, and an LSTM that labels each word."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from tabhand.decision.builtin.bert import Bert
from tabhand.decision.builtin.decoding import Chances, labellings
from tabhand.decision.builtin.encoder import Encoder
from tabhand.decision.builtin.layers import Floats, Weights, bidirectional_lstm, linear, softmax
from tabhand.decision.builtin.pieces import Pieces
from tabhand.goals.clauses import Clause, Reading, Tagged, clauses_of
from tabhand.goals.tokens import Token, tokenize

SHAPES = 10
_WORD_PIECES = 3
# It reads best at the lengths that it was trained on. The wide window is for one long clause.
_WINDOWS = (44, 100)


def shapes(tokens: Sequence[Token]) -> Floats:
    """What the encoder, which folds case and splits addresses, can't see."""
    rows = [
        (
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


def encode(tokens: Sequence[Token], pieces: Pieces) -> tuple[list[int], list[int]]:
    """The pieces' ids, and where each word starts among them."""
    ids, starts = [pieces.start], []
    for token in tokens:
        starts.append(len(ids))
        ids += (pieces.split(token.text[:40]) or pieces.split("-"))[:_WORD_PIECES]
    return [*ids, pieces.end], starts


class Tagger:
    def __init__(self, encoder: Encoder, weights: Weights, respell: Callable[[str], str] = str) -> None:
        self._respell = respell
        self._pieces, self._bert = encoder.pieces, Bert(encoder.model, weights)
        self._weights = {name: tensor for name, tensor in weights.items() if not name.startswith("encoder.")}

    def readings(self, goal: str) -> list[Reading]:
        """The likeliest first. Only a goal that fits one window has more than one."""
        tokens, tagged = tokenize(goal), list[Tagged]()
        if 0 < len(tokens) <= _WINDOWS[0]:
            found = self._tag(tokens)
            return [Reading(clauses_of(goal, words), found[0][0] - score) for score, words in found]
        while rest := tokens[len(tagged) :]:
            for window in _WINDOWS:
                part = self._tag(rest[:window])[0][1]
                # The window may have cut its last clause, so the next one reads that again.
                last = max(number for number, word in enumerate(part) if word.opens_clause)
                if len(part) == len(rest) or last:
                    break
            tagged += part if len(part) == len(rest) else part[: last or None]
        return [Reading(clauses_of(goal, tagged), 0)]

    def read(self, goal: str) -> list[Clause]:
        return self.readings(goal)[0].clauses

    def _tag(self, tokens: Sequence[Token]) -> list[tuple[float, list[Tagged]]]:
        weights = self._weights
        mended = [
            replace(t, text=self._respell(t.text)) if t.text.islower() and len(t.text) > 5 else t
            for t in tokens
        ]
        pieces, firsts = encode(mended, self._pieces)
        ids = np.array([pieces])
        x = self._bert.states(self._bert.embeddings(ids), np.ones_like(ids))[0]
        x[firsts] += linear(weights, "shape", shapes(tokens))
        x = np.concatenate([x, bidirectional_lstm(weights, "lstm", x)], axis=1)[firsts]
        acts, spans = softmax(linear(weights, "acts", x)), softmax(linear(weights, "spans", x))
        opens = 1 / (1 + np.exp(-linear(weights, "opens", x)[:, 0]))
        return labellings(tokens, Chances(acts, spans, opens), weights)
