"""A sentence encoder: one vector for a text."""

from collections.abc import Sequence

import numpy as np

from tabhand.models.bert import WIDTH, Bert
from tabhand.models.layers import Floats, Weights, unit
from tabhand.models.pieces import pieces_of
from tabhand.models.weights import Pretrained

_MAX_TOKENS = 30
_BATCH_TOKENS = 512


class Encoder:
    def __init__(self, model: Pretrained, tuning: Weights | None = None) -> None:
        self.model, self.pieces, self.bert = model, pieces_of(model), Bert(model, tuning or {})

    def tokens(self, text: str) -> list[int]:
        pieces = self.pieces
        return [pieces.start, *pieces.split(pieces.recased(text[:200]))[:_MAX_TOKENS], pieces.end]

    def embed(self, texts: Sequence[str]) -> Floats:
        """Batches texts of like length, since padding costs as much as words."""
        tokens = [self.tokens(text) for text in texts]
        vectors = np.zeros((len(texts), WIDTH), np.float32)
        waiting = sorted(range(len(texts)), key=lambda number: len(tokens[number]))
        while waiting:
            batch, width = list[int](), len(tokens[waiting[-1]])
            while waiting and len(batch) * width < _BATCH_TOKENS and len(tokens[waiting[-1]]) >= 0.75 * width:
                batch.append(waiting.pop())
            ids, mask = np.zeros((2, len(batch), width), np.int64)
            for row, number in enumerate(batch):
                ids[row, : len(tokens[number])], mask[row, : len(tokens[number])] = tokens[number], 1
            vectors[batch] = (self.bert.states(self.bert.embeddings(ids), mask) * mask[..., None]).sum(axis=1)
        return unit(vectors)
