"""Trains the head that bends the encoder's space towards what pages call things, and the language probe."""

from collections.abc import Sequence
from random import Random
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from tabhand.decision.builtin.model import own_words
from tabhand.lab.markup import Concept
from tabhand.lab.training.storage import arrays
from tabhand.models.bert import WIDTH
from tabhand.models.encoder import Encoder
from tabhand.models.layers import Floats, Weights
from tabhand.models.meaning import key_of
from tabhand.models.weights import Pretrained

_BATCH, _SHARPNESS = 384, 16


class Perceptron(nn.Module):  # type: ignore[misc]
    def __init__(self, inputs: int, hidden: int, outputs: int, dropout: float) -> None:
        super().__init__()
        self.hidden, self.out, self.drop = (
            nn.Linear(inputs, hidden),
            nn.Linear(hidden, outputs),
            nn.Dropout(dropout),
        )

    def forward(self, x: Tensor) -> Tensor:
        y: Tensor = self.out(self.drop(self.hidden(x).relu()))
        return y


class Remembering(Encoder):
    """Training embeds the same texts for several heads."""

    def __init__(self, model: Pretrained, tuning: Weights | None = None) -> None:
        super().__init__(model, tuning)
        self.seen: dict[str, Floats] = {}

    def embed(self, texts: Sequence[str]) -> Floats:
        new = [text for text in dict.fromkeys(texts) if text not in self.seen]
        self.seen.update(zip(new, super().embed(new), strict=True))
        return np.stack([self.seen[text] for text in texts])


def train_adapter(
    encoder: Encoder,
    concepts: Sequence[Concept],
    steps: int,
    most_weight: int = 24,
) -> dict[str, Any]:
    random = Random(0)
    torch.manual_seed(0)
    texts = {text for c in concepts for text in (*c.labels, *c.sayings)}
    numbers = {key: number for number, key in enumerate(sorted(set(map(key_of, texts))))}
    vectors = torch.tensor(encoder.embed(list(numbers)))

    def ids(texts: Sequence[str]) -> list[int]:
        return [numbers[key_of(text)] for text in texts]

    member = torch.zeros(len(concepts), len(numbers), dtype=torch.bool)
    groups = [(ids(c.labels), ids((*c.sayings, *c.labels))) for c in concepts]
    for number, (_, everything) in enumerate(groups):
        member[number, everything] = True
    sizes = [min(len(concept.sayings), most_weight) for concept in concepts]
    tuned = Perceptron(WIDTH, 768, WIDTH, 0.2)

    def bend(chosen: Sequence[int], noise: float = 0.02) -> Tensor:
        plain = vectors[list(chosen)] + noise * torch.randn(len(chosen), WIDTH)
        return functional.normalize(plain + tuned(plain))

    def same_thing() -> Tensor:
        batch = random.choices(range(len(groups)), sizes, k=_BATCH)
        labels, said = ([random.choice(groups[number][side]) for number in batch] for side in (0, 1))
        scores = bend(said) @ bend(labels).T
        # Two concepts may share a label, and then neither is the other's negative.
        rows = torch.tensor(batch)[:, None]
        right = member[rows, torch.tensor(labels)] | member[rows, torch.tensor(said)].T
        # Texts outside the concepts should keep the places that the encoder gave them.
        drift = functional.mse_loss(scores, vectors[said] @ vectors[labels].T)
        return contrast(scores, right) + contrast(scores.T, right.T) + 8 * drift

    fit(tuned, same_thing, steps)
    return arrays(tuned, "tuned.")


def contrast(scores: Tensor, right: Tensor) -> Tensor:
    others = right & ~torch.eye(len(scores), dtype=torch.bool)
    return functional.cross_entropy(
        (_SHARPNESS * scores).masked_fill(others, -1e4), torch.arange(len(scores))
    )


def fit(network: nn.Module, loss: Any, steps: int, rate: float = 3e-3, decay: float = 0.05) -> None:
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, rate, total_steps=steps, pct_start=0.1)
    for _ in range(steps):
        optimizer.zero_grad()
        loss().backward()
        optimizer.step()
        schedule.step()
    network.eval()


def train_language_probe(encoder: Encoder, english: Sequence[str], foreign: Sequence[str]) -> dict[str, Any]:
    x = torch.tensor(encoder.embed([own_words(text) for text in (*english, *foreign)]))
    y = torch.tensor([0.0] * len(english) + [1.0] * len(foreign))
    probe = nn.Linear(WIDTH, 1)
    fit(probe, lambda: functional.binary_cross_entropy_with_logits(probe(x)[:, 0], y), 400, 0.2, 0.005)
    return arrays(probe, "foreign.")
