"""A frozen sentence encoder: one vector for a text."""

from collections.abc import Sequence

import numpy as np

from tabhand.models.bert import WIDTH, Bert
from tabhand.models.layers import Floats, unit
from tabhand.models.pieces import pieces_of
from tabhand.models.weights import Pretrained

_MAX_TOKENS = 30
_BATCH_TOKENS = 512


class Encoder:
    def __init__(self, model: Pretrained) -> None:
        self.model, self.pieces, self.bert = model, pieces_of(model), Bert(model)

    def embed(self, texts: Sequence[str]) -> Floats:
        """Batches texts of like length, since padding costs as much as words."""
        pieces = self.pieces
        split = (pieces.split(pieces.recased(text[:200])) for text in texts)
        tokens = [[pieces.start, *its_pieces[:_MAX_TOKENS], pieces.end] for its_pieces in split]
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
