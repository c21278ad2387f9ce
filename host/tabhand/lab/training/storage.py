"""Writes trained weights in the form that the built-in model reads."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from torch import nn

from tabhand.models.layers import FORMAT


def arrays(network: nn.Module, prefix: str = "") -> dict[str, Any]:
    return {prefix + name: tensor.numpy() for name, tensor in network.state_dict().items()}


def write_weights(path: Path, weights: Mapping[str, Any]) -> None:
    halved = {name: a.astype(np.float16) if a.dtype == np.float32 else a for name, a in weights.items()}
    np.savez_compressed(path, format=np.array(FORMAT), **halved)
