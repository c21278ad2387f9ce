"""Reads a goal into clauses: a small recurrent network over the frozen encoder's word vectors."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from tabhand.decision.builtin.encoder import Encoder, Floats
from tabhand.decision.builtin.layers import Weights, bidirectional_lstm, linear, relu, softmax
from tabhand.goals.clauses import ACTS, SPANS, Clause, Tagged, clauses_of
from tabhand.goals.tokens import Token, tokenize

LSTM_LAYERS = 2
SHAPES = 10
# A word's span label: outside, then "opens" and "continues" for each kind of span.
SPAN_LABELS = [("", False), *((span, opens) for span in SPANS for opens in (True, False))]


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


def spelling(token: Token) -> str:
    return "" if token.quoted else token.text.casefold()


def for_encoder(tokens: Sequence[Token]) -> list[str]:
    return [f'"{token.text[:24]}"' if token.quoted else token.text for token in tokens]


class Tagger:
    def __init__(self, encoder: Encoder, weights: Weights) -> None:
        self._encoder, self._weights = encoder, weights
        self._vocabulary = {str(word): number for number, word in enumerate(weights["vocabulary"])}

    def read(self, goal: str) -> list[Clause]:
        tokens = tokenize(goal)
        return clauses_of(goal, self.tag(tokens)) if tokens else []

    def tag(self, tokens: Sequence[Token]) -> list[Tagged]:
        weights = self._weights
        known = weights["words.weight"][[self._vocabulary.get(spelling(token), 0) for token in tokens]]
        x = np.concatenate([self._encoder.embed_words([for_encoder(tokens)])[0], known, shapes(tokens)], axis=1)
        x = bidirectional_lstm(weights, "lstm", relu(linear(weights, "entry", x)), LSTM_LAYERS)
        acts, spans = softmax(linear(weights, "acts", x)), softmax(linear(weights, "spans", x))
        opens = linear(weights, "opens", x)[:, 0]
        starts = [0, *(number for number in range(1, len(tokens)) if opens[number] > 0), len(tokens)]
        tagged = []
        for start, end in pairwise(starts):
            act = ACTS[int(acts[start:end].sum(axis=0).argmax())]
            for number in range(start, end):
                tagged.append(Tagged(tokens[number], act, number == start, *_span(spans[number], tokens[number])))
        return tagged


def _span(probabilities: Floats, token: Token) -> tuple[str, bool]:
    """The kind is settled first, so that doubt about a span's start doesn't drop the word."""
    pairs = probabilities[1:].reshape(-1, 2)
    kind = int(pairs.sum(axis=1).argmax())
    if probabilities[0] > pairs[kind].sum() and not token.quoted:
        return "", False
    return SPANS[kind], bool(token.quoted or pairs[kind, 0] > pairs[kind, 1])
