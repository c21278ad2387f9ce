"""The forward passes of our small trained networks, over weights named as PyTorch names them."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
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


def softmax(x: Floats) -> Floats:
    powers = np.exp(x - x.max(axis=-1, keepdims=True))
    y: Floats = powers / powers.sum(axis=-1, keepdims=True)
    return y


def perceptron(weights: Weights, name: str, x: Floats) -> Floats:
    return linear(weights, f"{name}.out", relu(linear(weights, f"{name}.hidden", x)))


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled


def bidirectional_lstm(weights: Weights, name: str, x: Floats) -> Floats:
    forward, backward = _lstm(weights, name, "l0", x), _lstm(weights, name, "l0_reverse", x[::-1])
    return np.concatenate([forward, backward[::-1]], axis=1)


def _lstm(weights: Weights, name: str, part: str, x: Floats) -> Floats:
    recurrent = weights[f"{name}.weight_hh_{part}"]
    bias = weights[f"{name}.bias_ih_{part}"] + weights[f"{name}.bias_hh_{part}"]
    hidden = cell = np.zeros(recurrent.shape[1], np.float32)
    outputs = []
    for step in x @ weights[f"{name}.weight_ih_{part}"].T + bias:
        gates = (step + recurrent @ hidden).reshape(4, -1)
        admit, keep, _, show = (1 + np.tanh(gates / 2)) / 2
        cell = keep * cell + admit * np.tanh(gates[2])
        hidden = show * np.tanh(cell)
        outputs.append(hidden)
    return np.stack(outputs)
