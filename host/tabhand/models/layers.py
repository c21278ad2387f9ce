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
