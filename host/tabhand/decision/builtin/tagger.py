"""Reads a goal into clauses: the encoder's lower layers, fine-tuned, and an LSTM that labels each word."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from tabhand.decision.builtin.bert import Bert
from tabhand.decision.builtin.encoder import Encoder
from tabhand.decision.builtin.layers import Floats, Weights, bidirectional_lstm, linear, softmax
from tabhand.decision.builtin.pieces import Pieces
from tabhand.goals.clauses import ACTS, SPANS, Clause, Tagged, clauses_of
from tabhand.goals.tokens import Token, tokenize

SHAPES = 10
_WORD_PIECES = 3
# It reads best at the lengths that it was trained on. The wide window is for one long clause.
_WINDOWS = (32, 100)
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

    def read(self, goal: str) -> list[Clause]:
        tokens, tagged = tokenize(goal), list[Tagged]()
        while rest := tokens[len(tagged) :]:
            for window in _WINDOWS:
                part = self._tag(rest[:window])
                # The window may have cut its last clause, so the next one reads that again.
                last = max(number for number, word in enumerate(part) if word.opens_clause)
                if len(part) == len(rest) or last:
                    break
            tagged += part if len(part) == len(rest) else part[: last or None]
        return clauses_of(goal, tagged)

    def _tag(self, tokens: Sequence[Token]) -> list[Tagged]:
        weights = self._weights
        pieces, firsts = encode(
            [
                replace(t, text=self._respell(t.text)) if t.text.islower() and len(t.text) > 5 else t
                for t in tokens
            ],
            self._pieces,
        )
        ids = np.array([pieces])
        x = self._bert.states(self._bert.embeddings(ids), np.ones_like(ids))[0]
        x[firsts] += linear(weights, "shape", shapes(tokens))
        x = np.concatenate([x, bidirectional_lstm(weights, "lstm", x)], axis=1)[firsts]
        acts, spans = softmax(linear(weights, "acts", x)), softmax(linear(weights, "spans", x))
        opens = linear(weights, "opens", x)[:, 0]
        starts = [0, *(number for number in range(1, len(tokens)) if opens[number] > 0), len(tokens)]
        tagged = []
        for start, end in pairwise(starts):
            mean = acts[start:end].mean(axis=0)
            aside = float(mean[ACTS.index("info")])
            for number in range(start, end):
                span, opens_span, chance = _span(spans[number], tokens[number])
                chance = min(chance, float(mean.max()))
                tagged.append(
                    Tagged(
                        tokens[number], ACTS[mean.argmax()], number == start, span, opens_span, chance, aside
                    )
                )
        return tagged


def _span(probabilities: Floats, token: Token) -> tuple[str, bool, float]:
    """The kind is settled first, so that doubt about a span's start doesn't drop the word."""
    pairs = probabilities[1:].reshape(-1, 2)
    kind = int(pairs.sum(axis=1).argmax())
    if probabilities[0] > pairs[kind].sum() and not token.quoted:
        return "", False, float(probabilities[0])
    return SPANS[kind], bool(token.quoted or pairs[kind, 0] > pairs[kind, 1]), float(pairs[kind].sum())
