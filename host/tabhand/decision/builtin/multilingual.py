"""The encoder for goals in other languages: the hub's safetensors, run as int8 in our own ONNX graph."""

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from safetensors import safe_open
from sentencepiece import SentencePieceProcessor

from tabhand.decision.builtin.encoder import Encoder, Floats, Ids, session_options
from tabhand.decision.builtin.weights import MULTILINGUAL, TRAINED

LAYERS = 12
GRAPH = TRAINED / "multilingual.onnx"
_UNKNOWN = 3
# Seven bits, because eight overflow in the matrix product on processors without VNNI.
_INT_RANGE = 63


class MultilingualEncoder(Encoder):
    start, end = 0, 2

    def __init__(self) -> None:
        tensors, pieces = MULTILINGUAL.paths()
        self._pieces = SentencePieceProcessor(model_file=str(pieces))
        self._file = file = safe_open(str(tensors), "np")
        # The word table is most of the file, so only the rows that are used get read.
        self._words = file.get_slice("embeddings.word_embeddings.weight")
        self._places = file.get_tensor("embeddings.position_embeddings.weight")
        self._places += file.get_tensor("embeddings.token_type_embeddings.weight")[0]
        self._gain, self._bias = (file.get_tensor(f"embeddings.LayerNorm.{part}") for part in ("weight", "bias"))
        layers: dict[str, NDArray[np.generic]] = {}
        for name in filter(lambda name: name.startswith("encoder."), file.keys()):
            tensor = file.get_tensor(name)
            if tensor.ndim == 2:
                scale = np.abs(tensor).max(axis=1) / _INT_RANGE
                layers[name.replace(".weight", ".scale")] = scale
                tensor = np.ascontiguousarray(np.rint(tensor / scale[:, None]).astype(np.int8).T)
            layers[name] = tensor
        options = session_options()
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(tensor) for tensor in layers.values()]
        options.add_external_initializers(list(layers), values)
        self._session = onnxruntime.InferenceSession(GRAPH.read_bytes(), options, ["CPUExecutionProvider"])

    def tokenize(self, text: str) -> list[int]:
        # The model's ids are SentencePiece's, moved up by one for a padding token.
        return [piece + 1 if piece else _UNKNOWN for piece in self._pieces.encode(text)]

    def states(self, ids: Ids, mask: Ids) -> Floats:
        used, places = np.unique(ids, return_inverse=True)
        rows = np.concatenate([self._words[token : token + 1] for token in used.tolist()])
        x = rows[places.reshape(ids.shape)] + self._places[: ids.shape[1]]
        x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-12) * self._gain + self._bias
        states: Floats = self._session.run(None, {"embeddings": x, "mask": mask.astype(np.int32)})[0]
        return states
