"""What every ONNX model of ours needs: a session, and the pretrained word vectors that it takes as input."""

import os
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from safetensors import safe_open

from tabhand.models.weights import Pretrained


def session_options() -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = min(4, os.cpu_count() or 1)
    # Spinning threads would take the cores that the browser needs to carry out our step.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_cpu_mem_arena = False
    options.log_severity_level = 3
    return options


def session_of(path: Path) -> onnxruntime.InferenceSession:
    return onnxruntime.InferenceSession(str(path), session_options(), ["CPUExecutionProvider"])


class WordTable:
    """It is most of an encoder's file, so it is not shipped, and only the rows that are used get read."""

    def __init__(self, encoder: Pretrained) -> None:
        self._file = safe_open(str(encoder.paths()[0]), "np")
        names = self._file.keys()
        self._table = self._file.get_slice(next(n for n in names if n.endswith("word_embeddings.weight")))

    def rows(self, ids: NDArray[np.int64]) -> NDArray[np.float32]:
        used, places = np.unique(ids, return_inverse=True)
        rows: NDArray[np.float32] = np.concatenate([self._table[n : n + 1] for n in used.tolist()])
        return rows[places.reshape(ids.shape)]
