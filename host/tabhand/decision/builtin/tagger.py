"""Reads a goal into clauses: the encoder, fine-tuned to label each word."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from tabhand.decision.builtin.bert import Bert
from tabhand.decision.builtin.encoder import Encoder
from tabhand.decision.builtin.layers import Floats, Weights, linear, softmax
from tabhand.decision.builtin.pieces import Pieces
from tabhand.goals.clauses import ACTS, SPANS, Clause, Tagged, clauses_of
from tabhand.goals.tokens import Token, tokenize

SHAPES = 10
_WORD_PIECES, _WINDOW = 4, 100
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


def encode(tokens: Sequence[Token], pieces: Pieces) -> tuple[list[int], Floats, list[int]]:
    """The pieces' ids and shapes, and where each word starts among them."""
    ids, starts, forms = [pieces.start], [], np.zeros((_WORD_PIECES * len(tokens) + 2, SHAPES), np.float32)
    for token, form in zip(tokens, shapes(tokens), strict=True):
        own = (pieces.split(token.text[:40]) or pieces.split("-"))[:_WORD_PIECES]
        starts.append(len(ids))
        forms[len(ids) : len(ids) + len(own)] = form
        ids += own
    return [*ids, pieces.end], forms[: len(ids) + 1], starts


class Tagger:
    def __init__(self, encoder: Encoder, weights: Weights) -> None:
        self._pieces, self._bert = encoder.pieces, Bert(encoder.model, weights)
        self._weights = {name: tensor for name, tensor in weights.items() if not name.startswith("encoder.")}

    def read(self, goal: str) -> list[Clause]:
        tokens, tagged = tokenize(goal), list[Tagged]()
        while len(tagged) < len(tokens):
            part = self._tag(tokens[len(tagged) : len(tagged) + _WINDOW])
            if len(tagged) + len(part) < len(tokens):
                # The window may have cut its last clause, so the next one reads that again.
                part = part[: max(n for n, word in enumerate(part) if word.opens_clause) or None]
            tagged += part
        return clauses_of(goal, tagged)

    def _tag(self, tokens: Sequence[Token]) -> list[Tagged]:
        weights = self._weights
        pieces, forms, firsts = encode(tokens, self._pieces)
        ids = np.array([pieces])
        x = self._bert.states(self._bert.embeddings(ids) + linear(weights, "shape", forms), np.ones_like(ids))[0, firsts]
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
