"""Writes an encoder's ONNX graph. It holds no weights: those come from the hub's file at load."""

from pathlib import Path
from typing import Any

import onnx
from onnx import TensorProto, helper

from tabhand.models.bert import WIDTH

_HEADS, _INNER = 12, 1536
_CONTRIB = "com.microsoft"


class _Builder:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.weights = [
            helper.make_tensor("step", TensorProto.FLOAT, [], [1 / 127]),
            helper.make_tensor("zero", TensorProto.UINT8, [], [128]),
        ]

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

    def plain(self, operator: str, inputs: list[str], **attributes: Any) -> str:
        output = f"t{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def as_bytes(self, x: str) -> tuple[str, str]:
        """Each token gets a scale of its own, so a text's vector doesn't depend on the rest of its batch."""
        reach = self.plain("ReduceMax", [self.plain("Abs", [x])], axes=[-1])
        return self.plain("QuantizeLinear", [self.plain("Div", [x, reach]), "step", "zero"]), reach

    def dense(self, x: tuple[str, str], name: str, rows: int = WIDTH, columns: int = WIDTH) -> str:
        matrix = self.weight(f"{name}.weight", TensorProto.INT8, rows, columns)
        scale, bias = (
            self.weight(f"{name}.{part}", TensorProto.FLOAT, columns) for part in ("scale", "bias")
        )
        product = self.node("MatMulIntegerToFloat", [x[0], matrix, "step", scale, "zero"])
        return self.plain("Add", [self.plain("Mul", [product, x[1]]), bias])

    def add_and_norm(self, x: str, skip: str, name: str) -> str:
        gain, bias = (
            self.weight(f"{name}.LayerNorm.{p}", TensorProto.FLOAT, WIDTH) for p in ("weight", "bias")
        )
        return self.node("SkipLayerNormalization", [x, skip, gain, bias], epsilon=1e-12)

    def layer(self, x: str, name: str) -> str:
        given = self.as_bytes(x)
        heads = [self.dense(given, f"{name}.attention.self.{part}") for part in ("query", "key", "value")]
        mixed = self.node("MultiHeadAttention", [*heads, "", "mask"], num_heads=_HEADS)
        x = self.add_and_norm(
            self.dense(self.as_bytes(mixed), f"{name}.attention.output.dense"), x, f"{name}.attention.output"
        )
        inner = self.node(
            "Gelu", [self.dense(self.as_bytes(x), f"{name}.intermediate.dense", columns=_INNER)]
        )
        return self.add_and_norm(
            self.dense(self.as_bytes(inner), f"{name}.output.dense", rows=_INNER), x, f"{name}.output"
        )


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
