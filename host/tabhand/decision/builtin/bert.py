"""Runs a MiniLM from the hub's safetensors as int8, in a weightless ONNX graph of our own."""

import os
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from safetensors import safe_open

from tabhand.decision.builtin.layers import Floats, Weights
from tabhand.decision.builtin.weights import TRAINED, Pretrained

Ids = NDArray[np.int64]
WIDTH = 384
# Seven bits, because eight overflow in the matrix product on processors without VNNI.
_INT_RANGE = 63


def quantized(name: str, tensor: Floats) -> dict[str, Any]:
    """One of a layer's tensors, as the graph takes it."""
    if tensor.ndim == 1:
        return {name: tensor}
    scale = np.abs(tensor).max(axis=1) / _INT_RANGE
    matrix = np.ascontiguousarray(np.rint(tensor / scale[:, None]).astype(np.int8).T)
    return {name: matrix, name.replace(".weight", ".scale"): scale}


def layer_of(name: str) -> int:
    return int(name.split(".")[2])


class Bert:
    def __init__(self, model: Pretrained, tuned: Weights | None = None) -> None:
        """`tuned` holds layers of ours that replace the pretrained ones. Those above them are dropped."""
        self._file = file = safe_open(str(model.paths()[0]), "np")
        # The word table is most of the file, so only the rows that are used get read.
        self._words = file.get_slice("embeddings.word_embeddings.weight")
        self._places = file.get_tensor("embeddings.position_embeddings.weight")
        self._places += file.get_tensor("embeddings.token_type_embeddings.weight")[0]
        self._gain, self._bias = (
            file.get_tensor(f"embeddings.LayerNorm.{part}") for part in ("weight", "bias")
        )
        layers = {name: tensor for name, tensor in (tuned or {}).items() if name.startswith("encoder.")}
        depth = max(map(layer_of, layers)) + 1 if layers else model.layers
        for name in file.keys():  # noqa: SIM118 - it is no mapping
            if name.startswith("encoder.") and name not in layers and layer_of(name) < depth:
                layers |= quantized(name, file.get_tensor(name))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = min(4, os.cpu_count() or 1)
        # Spinning threads would take the cores that the browser needs to carry out our step.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.enable_cpu_mem_arena = False
        options.log_severity_level = 3
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(tensor) for tensor in layers.values()]
        options.add_external_initializers(list(layers), values)
        graph = (TRAINED / f"bert-{depth}.onnx").read_bytes()
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])

    def embeddings(self, ids: Ids) -> Floats:
        used, places = np.unique(ids, return_inverse=True)
        rows = np.concatenate([self._words[token : token + 1] for token in used.tolist()])
        x = rows[places.reshape(ids.shape)] + self._places[: ids.shape[1]]
        normal: Floats = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-12)
        scaled: Floats = normal * self._gain + self._bias
        return scaled

    def states(self, embeddings: Floats, mask: Ids) -> Floats:
        """The last layer, shaped (texts, tokens, WIDTH)."""
        states: Floats = self._session.run(None, {"embeddings": embeddings, "mask": mask.astype(np.int32)})[0]
        return states
