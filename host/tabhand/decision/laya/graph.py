"""Writes a ModernBERT checkpoint as an int8 ONNX graph that scores one choice question.

A traced export would do more work for the same answer: it computes each sliding-window layer as full
attention under a mask, and the head's last layer at every token although only the options' are read.
"""

import json
import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

from tabhand.decision.laya.checkpoints import WEIGHTS, Checkpoint

Array = NDArray[Any]

_ORT = "com.microsoft"
_SPREAD = 128
_HEAD_EPSILON = 1e-5


class UnsupportedError(Exception):
    pass


def write(checkpoint: Checkpoint) -> bytes:
    encoder = json.loads((checkpoint.folder / "encoder/config.json").read_bytes())
    if encoder.get("model_type") != "modernbert" or encoder.get("hidden_activation", "gelu") != "gelu":
        raise UnsupportedError("its encoder is not ModernBERT")
    if checkpoint.config.get("option_layout", "sequential") != "sequential":
        raise UnsupportedError("its options are laid out in parallel")
    graph = _Graph(load_file(checkpoint.folder / WEIGHTS))
    hidden = _encoder(graph, encoder, checkpoint.max_tokens)
    logits = _head(graph, hidden, encoder["hidden_size"], checkpoint.config.get("head_layers", 2))
    return graph.finish(logits, encoder.get("local_attention", 128) // 2)


class _Graph:
    def __init__(self, weights: Mapping[str, Array]) -> None:
        self.weights = weights
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        self._rounded: dict[str, tuple[str, str]] = {}
        self._level = self.floats(np.array(1 / 127))
        self._zero = self.constant(np.array(128, np.uint8))

    def constant(self, value: Array) -> str:
        name = f"c{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(value, name))
        return name

    def floats(self, value: Array) -> str:
        return self.constant(value.astype(np.float32))

    def integers(self, *values: int) -> str:
        return self.constant(np.array(values, np.int64))

    def apply(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"n{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def norm(self, x: str, name: str, epsilon: float) -> str:
        parts = [
            self.floats(self.weights[k]) for k in (f"{name}.weight", f"{name}.bias") if k in self.weights
        ]
        return self.apply("LayerNormalization", x, *parts, epsilon=epsilon)

    def exact(self, x: str, prefix: str) -> str:
        product = self.apply("MatMul", x, self.floats(self.weights[f"{prefix}weight"].T))
        return self.apply("Add", product, self.floats(self.weights[f"{prefix}bias"]))

    def linear(self, x: str, prefix: str, part: int = 0, parts: int = 1) -> str:
        """One of `parts` equal slices of a layer's outputs, which spares splitting them at run time."""
        weight = np.split(self.weights[f"{prefix}weight"], parts)[part].astype(np.float32)
        outputs, inputs = weight.shape
        spread = _hadamard(math.gcd(inputs, _SPREAD))
        weight = (weight.reshape(-1, len(spread)) @ spread).reshape(outputs, inputs)
        # Seven bits, because eight overflow in the matrix product on processors without VNNI.
        scales = np.maximum(np.abs(weight).max(axis=1), 1e-12) / 63
        rounded = self.constant(np.rint(weight.T / scales).astype(np.int8))
        if x not in self._rounded:
            self._rounded[x] = self._round(x, inputs, spread)
        levels, peaks = self._rounded[x]
        scaling = self._level, self.floats(scales), self._zero
        y = self.apply(
            "Mul", self.apply("MatMulIntegerToFloat", levels, rounded, *scaling, domain=_ORT), peaks
        )
        bias = self.weights.get(f"{prefix}bias")
        return y if bias is None else self.apply("Add", y, self.floats(np.split(bias, parts)[part]))

    def _round(self, x: str, width: int, spread: Array) -> tuple[str, str]:
        """Activations as 8-bit levels, and each token's scale.

        ModernBERT has a few huge activations, beside which the rest would round to zero. So each token is
        scaled on its own, after a rotation that shares a spike among its neighbours. The weights get the
        same rotation, which cancels it.
        """
        groups = self.apply("Reshape", x, self.integers(-1, len(spread)))
        x = self.apply(
            "Reshape", self.apply("MatMul", groups, self.floats(spread)), self.integers(1, -1, width)
        )
        peaks = self.apply("ReduceMax", self.apply("Abs", x), self.integers(-1))
        peaks = self.apply("Max", peaks, self.floats(np.array(1e-12)))
        return self.apply("QuantizeLinear", self.apply("Div", x, peaks), self._level, self._zero), peaks

    def attend(self, query: str, key: str, value: str, heads: int, bias: str = "") -> str:
        rest = ["", "", bias] if bias else []
        return self.apply("MultiHeadAttention", query, key, value, *rest, domain=_ORT, num_heads=heads)

    def finish(self, logits: str, reach: int) -> bytes:
        self._nodes.append(helper.make_node("Reshape", [logits, self.integers(-1)], ["logits"]))
        shapes = {
            "tokens": [1, "length"],
            "markers": ["options"],
            "positions": ["length"],
            "block_queries": ["blocks", reach],
            "block_keys": ["blocks", 3 * reach],
        }
        inputs = [helper.make_tensor_value_info(n, TensorProto.INT64, shape) for n, shape in shapes.items()]
        inputs.append(
            helper.make_tensor_value_info("block_bias", TensorProto.FLOAT, ["blocks", 1, reach, 3 * reach])
        )
        output = helper.make_tensor_value_info("logits", TensorProto.FLOAT, ["options"])
        graph = helper.make_graph(self._nodes, "laya", inputs, [output], self._constants)
        operators = [helper.make_opsetid("", 20), helper.make_opsetid(_ORT, 1)]
        return bytes(helper.make_model(graph, opset_imports=operators, ir_version=10).SerializeToString())


def _hadamard(size: int) -> Array:
    """A rotation in which every input counts equally towards every output. `size` is a power of two."""
    matrix = np.ones((1, 1), np.float32)
    while len(matrix) < size:
        matrix = np.block([[matrix, matrix], [matrix, -matrix]]) / np.float32(math.sqrt(2))
    return matrix


def _encoder(graph: _Graph, config: Mapping[str, Any], max_tokens: int) -> str:
    heads, epsilon = config["num_attention_heads"], config.get("norm_eps", 1e-5)
    every = config.get("global_attn_every_n_layers", 3)
    kinds = config.get("layer_types") or [
        "sliding_attention" if layer % every else "full_attention"
        for layer in range(config["num_hidden_layers"])
    ]
    rotations = {kind: _rotation(graph, config, kind, max_tokens) for kind in dict.fromkeys(kinds)}
    table = graph.constant(graph.weights["encoder.embeddings.tok_embeddings.weight"])
    x = graph.apply("Cast", graph.apply("Gather", table, "tokens"), to=TensorProto.FLOAT)
    x = graph.norm(x, "encoder.embeddings.norm", epsilon)
    for layer, kind in enumerate(kinds):
        name = f"encoder.layers.{layer}"
        normed = graph.norm(x, f"{name}.attn_norm", epsilon) if layer else x
        query, key, value = (graph.linear(normed, f"{name}.attn.Wqkv.", part, 3) for part in range(3))
        query, key = (
            graph.apply("RotaryEmbedding", side, *rotations[kind], domain=_ORT, num_heads=heads)
            for side in (query, key)
        )
        if kind == "full_attention":
            mixed = graph.attend(query, key, value, heads)
        else:
            mixed = _attend_nearby(graph, query, key, value, heads, config["hidden_size"])
        x = graph.apply("Add", x, graph.linear(mixed, f"{name}.attn.Wo."))
        normed = graph.norm(x, f"{name}.mlp_norm", epsilon)
        signal, gate = (graph.linear(normed, f"{name}.mlp.Wi.", part, 2) for part in range(2))
        gated = graph.apply("Mul", graph.apply("Gelu", signal), gate)
        x = graph.apply("Add", x, graph.linear(gated, f"{name}.mlp.Wo."))
    return graph.norm(x, "encoder.final_norm", epsilon)


def _rotation(graph: _Graph, config: Mapping[str, Any], kind: str, max_tokens: int) -> tuple[str, str, str]:
    """RotaryEmbedding's first position, cosines and sines."""
    older = (
        config.get("global_rope_theta", 160000)
        if kind == "full_attention"
        else config.get("local_rope_theta")
    )
    theta = (config.get("rope_parameters") or {}).get(kind, {}).get("rope_theta") or older or 10000
    half = config["hidden_size"] // config["num_attention_heads"] // 2
    angles = np.outer(np.arange(max_tokens), float(theta) ** (-np.arange(half) / half))
    return graph.integers(0), graph.floats(np.cos(angles)), graph.floats(np.sin(angles))


def _attend_nearby(graph: _Graph, query: str, key: str, value: str, heads: int, width: int) -> str:
    """Each block of tokens attends to itself and its two neighbours; the bias trims that to the window."""
    first = graph.integers(0)
    blocks = [
        graph.apply("Gather", graph.apply("Squeeze", side, first), indices)
        for side, indices in ((query, "block_queries"), (key, "block_keys"), (value, "block_keys"))
    ]
    mixed = graph.attend(blocks[0], blocks[1], blocks[2], heads, "block_bias")
    return graph.apply(
        "Gather", graph.apply("Reshape", mixed, graph.integers(1, -1, width)), "positions", axis=1
    )


def _head(graph: _Graph, x: str, width: int, layers: int) -> str:
    def options(tensor: str) -> str:
        return graph.apply("Gather", tensor, "markers", axis=1)

    x = graph.apply("Add", x, graph.floats(graph.weights["type_emb.weight"][0]))
    for layer in range(layers):
        name = f"head.layers.{layer}"
        asking = normed = graph.norm(x, f"{name}.norm1", _HEAD_EPSILON)
        if layer == layers - 1:
            x, asking = options(x), options(normed)
        query, key, value = (
            graph.linear(source, f"{name}.self_attn.in_proj_", part, 3)
            for part, source in enumerate((asking, normed, normed))
        )
        mixed = graph.attend(query, key, value, max(1, width // 64))
        x = graph.apply("Add", x, graph.linear(mixed, f"{name}.self_attn.out_proj."))
        wide = graph.linear(graph.norm(x, f"{name}.norm2", _HEAD_EPSILON), f"{name}.linear1.")
        x = graph.apply("Add", x, graph.linear(graph.apply("Relu", wide), f"{name}.linear2."))
    x = graph.norm(x if layers else options(x), "scorer.0", _HEAD_EPSILON)
    return graph.exact(graph.apply("Gelu", graph.exact(x, "scorer.1.")), "scorer.3.")
