"""Writes an encoder's ONNX graph. It holds no weights: those come from the hub's file at load."""

from pathlib import Path

import onnx
from onnx import TensorProto, helper

from tabhand.decision.builtin.bert import WIDTH

_HEADS, _INNER = 12, 1536
_CONTRIB = "com.microsoft"


class _Builder:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.weights: list[TensorProto] = []

    def weight(self, name: str, kind: int, *shape: int) -> str:
        tensor = TensorProto(name=name, data_type=kind, dims=shape, data_location=TensorProto.EXTERNAL)
        tensor.external_data.add(key="location", value="given-at-load")
        self.weights.append(tensor)
        return name

    def node(self, operator: str, inputs: list[str], **attributes: float) -> str:
        output = f"t{len(self.nodes)}"
        self.nodes.append(
            helper.make_node(operator, inputs, [output], None, None, _CONTRIB, None, **attributes)
        )
        return output

    def dense(self, x: str, name: str, rows: int = WIDTH, columns: int = WIDTH) -> str:
        matrix = self.weight(f"{name}.weight", TensorProto.INT8, rows, columns)
        scale, bias = (
            self.weight(f"{name}.{part}", TensorProto.FLOAT, columns) for part in ("scale", "bias")
        )
        return self.node("DynamicQuantizeMatMul", [x, matrix, scale, "", bias])

    def add_and_norm(self, x: str, skip: str, name: str) -> str:
        gain, bias = (
            self.weight(f"{name}.LayerNorm.{p}", TensorProto.FLOAT, WIDTH) for p in ("weight", "bias")
        )
        return self.node("SkipLayerNormalization", [x, skip, gain, bias], epsilon=1e-12)

    def layer(self, x: str, name: str) -> str:
        heads = [self.dense(x, f"{name}.attention.self.{part}") for part in ("query", "key", "value")]
        mixed = self.node("MultiHeadAttention", [*heads, "", "mask"], num_heads=_HEADS)
        x = self.add_and_norm(
            self.dense(mixed, f"{name}.attention.output.dense"), x, f"{name}.attention.output"
        )
        inner = self.node("Gelu", [self.dense(x, f"{name}.intermediate.dense", columns=_INNER)])
        return self.add_and_norm(self.dense(inner, f"{name}.output.dense", rows=_INNER), x, f"{name}.output")


def write_graph(path: Path, layers: int) -> None:
    builder, x = _Builder(), "embeddings"
    for number in range(layers):
        x = builder.layer(x, f"encoder.layer.{number}")
    shape: list[str | int] = ["texts", "tokens", WIDTH]
    inputs = [
        helper.make_tensor_value_info("embeddings", TensorProto.FLOAT, shape),
        helper.make_tensor_value_info("mask", TensorProto.INT32, shape[:2]),
    ]
    outputs = [helper.make_tensor_value_info(x, TensorProto.FLOAT, shape)]
    graph = helper.make_graph(builder.nodes, "bert", inputs, outputs, builder.weights)
    operators = [helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)]
    path.write_bytes(helper.make_model(graph, opset_imports=operators, ir_version=8).SerializeToString())
