"""Runs a MiniLM from the hub's safetensors as int8, in a weightless ONNX graph of our own."""

from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from safetensors import safe_open

from tabhand.models.layers import Floats, Weights
from tabhand.models.runtime import WordTable, session_options
from tabhand.models.weights import TRAINED, Pretrained

Ids = NDArray[np.int64]
WIDTH = 384
# Seven bits, because eight overflow in the matrix product on processors without VNNI.
_INT_RANGE = 63


def _quantized(name: str, tensor: Floats) -> dict[str, Any]:
    """One of a layer's tensors, as the graph takes it."""
    if tensor.ndim == 1:
        return {name: tensor}
    scale = np.abs(tensor).max(axis=1) / _INT_RANGE
    matrix = np.ascontiguousarray(np.rint(tensor / scale[:, None]).astype(np.int8).T)
    return {name: matrix, name.replace(".weight", ".scale"): scale}


class Bert:
    def __init__(self, model: Pretrained, tuning: Weights) -> None:
        """`tuning` may hold a low-rank change (LoRA) for any matrix, as `NAME.up` and `NAME.down`."""
        file, self._words = safe_open(str(model.paths()[0]), "np"), WordTable(model)
        self._places = file.get_tensor("embeddings.position_embeddings.weight")
        self._places += file.get_tensor("embeddings.token_type_embeddings.weight")[0]
        self._gain, self._bias = (
            file.get_tensor(f"embeddings.LayerNorm.{part}") for part in ("weight", "bias")
        )
        layers: dict[str, Any] = {}
        for name in file.keys():  # noqa: SIM118 - it is no mapping
            if name.startswith("encoder."):
                change = tuning[f"{name}.up"] @ tuning[f"{name}.down"] if f"{name}.up" in tuning else 0
                layers |= _quantized(name, file.get_tensor(name) + change)
        options = session_options()
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(tensor) for tensor in layers.values()]
        options.add_external_initializers(list(layers), values)
        graph = (TRAINED / f"bert-{model.layers}.onnx").read_bytes()
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])

    def embeddings(self, ids: Ids) -> Floats:
        x = self._words.rows(ids) + self._places[: ids.shape[1]]
        normal: Floats = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-12)
        scaled: Floats = normal * self._gain + self._bias
        return scaled

    def states(self, embeddings: Floats, mask: Ids) -> Floats:
        """The last layer, shaped (texts, tokens, WIDTH)."""
        states: Floats = self._session.run(None, {"embeddings": embeddings, "mask": mask.astype(np.int32)})[0]
        return states
