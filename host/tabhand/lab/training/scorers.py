"""Trains a scorer on feature tables, and calibrates it on groups that it was not trained on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from tabhand.lab.training.adapter import Perceptron, fit
from tabhand.lab.training.storage import arrays
from tabhand.models.layers import Floats

_BATCH, _WRITTEN_WEIGHT = 80, 3
_FOLDS = 4
# Width, steps and the share of features dropped. The way's few cases are soon learnt by heart.
_SIZES = {"control": (96, 800, 0.06), "route": (48, 400, 0.25), "record": (96, 600, 0.03)}


@dataclass(frozen=True)
class Case:
    table: Floats
    right: Sequence[bool]
    """For each row. All false where the shortlist lost the answer."""
    group: str
    written: bool
    baselines: Mapping[str, Sequence[float]]
    """By name, the score that something untrained gives each candidate."""


class _Cases:
    def __init__(self, cases: Sequence[Case]) -> None:
        rows = max(len(case.table) for case in cases)
        self.x = torch.zeros(len(cases), rows, cases[0].table.shape[1])
        self.offered, self.right = torch.zeros(2, len(cases), rows, dtype=torch.bool)
        for number, case in enumerate(cases):
            count = len(case.table)
            self.x[number, :count], self.offered[number, :count] = torch.tensor(case.table), True
            self.right[number, :count] = torch.tensor(case.right)
        self.written = torch.tensor([case.written for case in cases])
        self.solvable = self.right.any(1)

    def logits(self, network: Perceptron, chosen: Tensor, dropout: float = 0) -> Tensor:
        x = self.x[chosen]
        # Dropping whole features keeps it from resting on one that another app lacks.
        x = x * (torch.rand(len(x), 1, x.shape[2]) >= dropout)
        scores: Tensor = network(x)[..., 0].masked_fill(~self.offered[chosen], -1e4)
        return scores

    def train(self, name: str, allowed: Tensor) -> Perceptron:
        torch.manual_seed(0)
        width, steps, dropped = _SIZES[name]
        network = Perceptron(self.x.shape[2], width, 1, 0.08)
        odds = (allowed & self.solvable) * torch.where(self.written, float(_WRITTEN_WEIGHT), 1.0)

        def loss() -> Tensor:
            chosen = torch.multinomial(odds, _BATCH, replacement=True)
            return _loss(self.logits(network, chosen, dropped), self.right[chosen])

        fit(network, loss, steps, 1.2e-2, 0.1)
        return network


def _loss(logits: Tensor, right: Tensor) -> Tensor:
    return -functional.log_softmax(logits, 1).masked_fill(~right, -1e4).logsumexp(1).mean()


def train_scorer(
    name: str, cases: Sequence[Case], leave_out: bool
) -> tuple[dict[str, Any], dict[str, float]]:
    """The weights, and figures on the written cases. Without `leave_out`, nothing is calibrated."""
    data = _Cases(cases)
    network = data.train(name, torch.ones(len(cases), dtype=torch.bool))
    judged = data.written if data.written.any() else ~data.written
    with torch.no_grad():
        logits = data.logits(network, torch.arange(len(cases)))
    figures = {"cases": float(judged.sum()), "in sample": _accuracy(logits[judged], data.right[judged])}
    figures |= {name: _baseline([c for c in cases if c.written], name) for name in cases[0].baselines}
    temperature = 1.0
    if leave_out:
        groups = sorted({case.group for case in cases})
        for fold in range(_FOLDS):
            inside = torch.tensor([case.group in groups[fold::_FOLDS] for case in cases])
            blind = data.train(name, ~inside)
            with torch.no_grad():
                logits[inside] = data.logits(blind, inside)
        fair = judged & data.solvable
        temperature = min(
            np.linspace(0.6, 2.5, 39), key=lambda t: float(_loss(logits[fair] / t, data.right[fair]))
        )
        figures["left out"] = _accuracy(logits[judged], data.right[judged])
        figures["calibration error"] = _calibration_error(logits[judged] / temperature, data.right[judged])
    with torch.no_grad():
        network.out.weight /= temperature
    return arrays(network, f"{name}."), figures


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
