"""The forward passes of our small trained networks, over weights named as PyTorch names them."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from tabhand.decision.builtin.encoder import Floats

Weights = Mapping[str, Floats]
FORMAT = 1


def read_weights(path: Path) -> dict[str, Floats]:
    with np.load(path) as stored:
        if stored["format"] != FORMAT:
            raise ValueError(f"{path.name} is in format {stored['format']}, not {FORMAT}")
        return {name: a.astype(np.float32) if a.dtype == np.float16 else a for name, a in stored.items()}


def linear(weights: Weights, name: str, x: Floats) -> Floats:
    y: Floats = x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]
    return y


def relu(x: Floats) -> Floats:
    return np.maximum(x, 0)


def sigmoid(x: Floats) -> Floats:
    y: Floats = (1 + np.tanh(x / 2)) / 2
    return y


def softmax(x: Floats) -> Floats:
    powers = np.exp(x - x.max(axis=-1, keepdims=True))
    y: Floats = powers / powers.sum(axis=-1, keepdims=True)
    return y


def perceptron(weights: Weights, name: str, x: Floats) -> Floats:
    return linear(weights, f"{name}.out", relu(linear(weights, f"{name}.hidden", x)))


def bidirectional_lstm(weights: Weights, name: str, x: Floats, layers: int) -> Floats:
    for layer in range(layers):
        forward = _lstm(weights, name, f"l{layer}", x)
        x = np.concatenate([forward, _lstm(weights, name, f"l{layer}_reverse", x[::-1])[::-1]], axis=1)
    return x


def _lstm(weights: Weights, name: str, part: str, x: Floats) -> Floats:
    recurrent = weights[f"{name}.weight_hh_{part}"]
    bias = weights[f"{name}.bias_ih_{part}"] + weights[f"{name}.bias_hh_{part}"]
    inputs = x @ weights[f"{name}.weight_ih_{part}"].T + bias
    hidden = cell = np.zeros(recurrent.shape[1], np.float32)
    outputs = []
    for step in inputs:
        admit, keep, new, show = (step + recurrent @ hidden).reshape(4, -1)
        cell = sigmoid(keep) * cell + sigmoid(admit) * np.tanh(new)
        hidden = sigmoid(show) * np.tanh(cell)
        outputs.append(hidden)
    return np.stack(outputs)
