"""Trains a scorer on feature tables, and calibrates it on groups that it was not trained on."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from tabhand.lab.training.adapter import Perceptron, fit
from tabhand.lab.training.storage import arrays
from tabhand.models.bert import WIDTH
from tabhand.models.layers import Floats

_BATCH, _WRITTEN_WEIGHT = 128, 2
_FOLDS, _LABEL_TRAITS = 3, 6
# Width, steps and the share of features dropped.
_SIZES = {"rank": (160, 1500, 0.05), "record": (96, 600, 0.03)}


@dataclass(frozen=True)
class Case:
    table: Floats
    right: Sequence[bool]
    """For each row. All false where the shortlist lost the answer."""
    group: str
    kind: str
    """The figure that it counts towards. Empty for a generated case."""
    baselines: Mapping[str, Sequence[float]]
    """By name, the score that something untrained gives each candidate."""
    labels: Any = None
    """A vector for each row's label, where the scorer reads those."""


class _Scorer(nn.Module):  # type: ignore[misc]
    def __init__(self, features: int, width: int, reads_labels: bool) -> None:
        super().__init__()
        self.label = nn.Linear(WIDTH, _LABEL_TRAITS) if reads_labels else None
        self.score = Perceptron(features + _LABEL_TRAITS * reads_labels, width, 1, 0.08)

    def forward(self, x: Tensor, labels: Tensor | None) -> Tensor:
        if self.label is not None and labels is not None:
            x = torch.cat([x, self.label(labels.float()).tanh()], -1)
        scores: Tensor = self.score(x)[..., 0]
        return scores


class _Cases:
    def __init__(self, cases: Sequence[Case]) -> None:
        def padded(parts: Iterable[Any]) -> Tensor:
            return nn.utils.rnn.pad_sequence([torch.tensor(part) for part in parts], batch_first=True)

        self.x, self.right = padded(case.table for case in cases), padded(case.right for case in cases)
        self.offered = padded([True] * len(case.right) for case in cases)
        self.labels = None if cases[0].labels is None else padded(case.labels for case in cases)
        self.written = torch.tensor([bool(case.kind) for case in cases])
        self.solvable = self.right.any(1)

    def logits(self, network: _Scorer, chosen: Tensor, dropout: float = 0) -> Tensor:
        x = self.x[chosen]
        # Dropping whole features keeps it from resting on one that another app lacks.
        x = x * (torch.rand(len(x), 1, x.shape[2]) >= dropout)
        scores: Tensor = network(x, None if self.labels is None else self.labels[chosen])
        return scores.masked_fill(~self.offered[chosen], -1e4)

    def train(self, name: str, allowed: Tensor) -> _Scorer:
        torch.manual_seed(0)
        width, steps, dropped = _SIZES[name]
        network = _Scorer(self.x.shape[2], width, self.labels is not None)
        odds = (allowed & self.solvable) * torch.where(self.written, float(_WRITTEN_WEIGHT), 1.0)
        batches = iter(torch.multinomial(odds, _BATCH * steps, replacement=True).split(_BATCH))

        def loss() -> Tensor:
            chosen = next(batches)
            return _loss(self.logits(network, chosen, dropped), self.right[chosen])

        fit(network, loss, steps, 1e-2, 0.1)
        return network


def _loss(logits: Tensor, right: Tensor) -> Tensor:
    return -functional.log_softmax(logits, 1).masked_fill(~right, -1e4).logsumexp(1).mean()


def train_scorer(name: str, cases: Sequence[Case]) -> tuple[dict[str, Any], dict[str, dict[str, float]]]:
    """The weights, and for each kind of written case its figures with its own group left out."""
    data, groups = _Cases(cases), sorted({case.group for case in cases})
    logits = torch.zeros(data.right.shape)
    for fold in range(_FOLDS):
        inside = torch.tensor([case.group in groups[fold::_FOLDS] for case in cases])
        blind = data.train(name, ~inside)
        with torch.no_grad():
            logits[inside] = data.logits(blind, inside)
    fair = data.written & data.solvable
    temperature = min(
        np.linspace(0.6, 2.5, 39), key=lambda t: float(_loss(logits[fair] / t, data.right[fair]))
    )
    figures = {}
    for kind in sorted({case.kind for case in cases} - {""}):
        own = torch.tensor([case.kind == kind for case in cases])
        figures[kind] = {
            "cases": float(own.sum()),
            **{each: _baseline([c for c in cases if c.kind == kind], each) for each in cases[0].baselines},
            "left out": _accuracy(logits[own], data.right[own]),
            "calibration error": _calibration_error(logits[own] / temperature, data.right[own]),
        }
    network = data.train(name, torch.ones(len(cases), dtype=torch.bool))
    with torch.no_grad():
        network.score.out.weight /= temperature
    return arrays(network.score, f"{name}.") | (
        arrays(network.label, "label.") if network.label else {}
    ), figures


def _baseline(cases: Sequence[Case], name: str) -> float:
    """Its accuracy with the threshold for "none" that suits these very cases best."""

    def accuracy(threshold: float) -> float:
        return float(np.mean([c.right[int(np.argmax([*c.baselines[name], threshold]))] for c in cases]))

    return max(map(accuracy, np.linspace(0, 0.9, 19)))


def _accuracy(logits: Tensor, right: Tensor) -> float:
    return float(right.gather(1, logits.argmax(1, keepdim=True)).float().mean())


def _calibration_error(logits: Tensor, right: Tensor) -> float:
    """The mean gap between confidence and accuracy, over ten bins of confidence."""
    confidence, chosen = logits.softmax(1).max(1)
    gap = confidence - right.gather(1, chosen[:, None])[:, 0].float()
    bins = (confidence * 10).long().clamp(max=9)
    return float(torch.zeros(10).index_add(0, bins, gap).abs().sum() / len(gap))
