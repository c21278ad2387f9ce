"""Trains the goal tagger."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from tabhand.decision.builtin.encoder import WIDTH, Encoder
from tabhand.decision.builtin.tagger import (
    LSTM_LAYERS,
    SHAPES,
    SPAN_LABELS,
    Tagger,
    for_encoder,
    shapes,
    spelling,
)
from tabhand.goals.clauses import ACTS, Clause, Tagged
from tabhand.lab.training.augment import Augmenter
from tabhand.lab.training.markup import Concept, parse, read_clauses
from tabhand.lab.training.storage import arrays

_WORD_WIDTH, _HIDDEN, _BATCH = 64, 160, 48


class _Network(nn.Module):
    def __init__(self, vocabulary: int) -> None:
        super().__init__()
        self.words = nn.Embedding(vocabulary, _WORD_WIDTH)
        nn.init.normal_(self.words.weight, std=0.3)
        self.entry = nn.Linear(WIDTH + _WORD_WIDTH + SHAPES, 256)
        self.lstm = nn.LSTM(256, _HIDDEN, LSTM_LAYERS, batch_first=True, bidirectional=True, dropout=0.25)
        self.acts, self.spans, self.opens = (nn.Linear(2 * _HIDDEN, n) for n in (len(ACTS), len(SPAN_LABELS), 1))

    def loss(self, vectors: Tensor, forms: Tensor, labels: Tensor) -> Tensor:
        words, acts, spans, opens = labels.unbind(-1)
        # Hiding known words teaches it to lean on the encoder, as it must for words it never saw.
        words = words * (torch.rand(words.shape) > 0.15)
        x = torch.cat([functional.dropout(vectors.float(), 0.2), self.words(words), forms], -1)
        x = functional.dropout(self.lstm(functional.dropout(self.entry(x).relu(), 0.15))[0], 0.2)
        return (
            functional.cross_entropy(self.acts(x).flatten(0, 1), acts.flatten(), label_smoothing=0.03)
            + 1.5 * functional.cross_entropy(self.spans(x).flatten(0, 1), spans.flatten(), label_smoothing=0.03)
            + 2 * functional.binary_cross_entropy_with_logits(self.opens(x)[..., 0], opens.float())
        )


def train_tagger(
    encoder: Encoder, goals: dict[str, list[str]], concepts: Sequence[Concept], variants: int, epochs: int
) -> dict[str, Any]:
    random = Random(0)
    augmenter = Augmenter(goals, concepts, random)
    written = [line for language in goals.values() for line in language]
    # The square root lifts the languages that have few goals.
    languages = random.choices(list(goals), [len(lines) ** 0.5 for lines in goals.values()], k=variants)
    sentences = [parse(line)[1] for line in [*written, *map(augmenter.variant, languages)]]
    counts = Counter(spelling(w.token) for words in sentences[: len(written)] for w in words if w.span not in ("V", "R"))
    vocabulary = ["", *(word for word, count in counts.items() if word and count >= 2)]
    batches = _batches(encoder, sentences, {word: number for number, word in enumerate(vocabulary)}, random)
    torch.manual_seed(0)
    network = _Network(len(vocabulary))
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 4e-3, total_steps=epochs * len(batches), pct_start=0.1)
    for _ in range(epochs):
        random.shuffle(batches)
        for batch in batches:
            optimizer.zero_grad()
            (network.loss(*batch) * len(batch[0]) / _BATCH).backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1)
            optimizer.step()
            schedule.step()
    return {**arrays(network), "vocabulary": np.array(vocabulary)}


def _batches(
    encoder: Encoder, sentences: list[list[Tagged]], vocabulary: dict[str, int], random: Random
) -> list[tuple[Tensor, Tensor, Tensor]]:
    """Each batch holds sentences of one length, so nothing needs padding."""
    random.shuffle(sentences)
    by_length = defaultdict(list)
    for words in sentences:
        by_length[len(words)].append(words)
    batches = []
    for group in by_length.values():
        for start in range(0, len(group), _BATCH):
            batch = group[start : start + _BATCH]
            tokens = [[word.token for word in words] for words in batch]
            labels = [
                [
                    (
                        vocabulary.get(spelling(word.token), 0),
                        ACTS.index(word.act),
                        SPAN_LABELS.index((word.span, word.opens_span)),
                        word.opens_clause,
                    )
                    for word in words
                ]
                for words in batch
            ]
            vectors = torch.tensor(np.stack(encoder.embed_words([for_encoder(t) for t in tokens]))).half()
            batches.append((vectors, torch.tensor(np.stack([shapes(t) for t in tokens])), torch.tensor(labels)))
    return batches


def evaluate_tagger(tagger: Tagger, lines: Sequence[str]) -> dict[str, float]:
    """The share of goals read wholly right: their acts, and their acts with every value and record."""

    def essence(clauses: Sequence[Clause], tags: str) -> list[object]:
        return [(c.act, [c.all(tag) for tag in tags]) for c in clauses if c.act != "info"]

    pairs = [(tagger.read(parse(line)[0]), read_clauses(line)) for line in lines]
    return {
        name: sum(essence(read, tags) == essence(right, tags) for read, right in pairs) / len(pairs)
        for name, tags in (("acts", ""), ("acts, values and records", "VR"))
    }
