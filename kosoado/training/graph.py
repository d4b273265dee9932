"""Writes ONNX graphs node by node, so that they are fused and quantised exactly as they will run."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

from kosoado.core.files import replacing

INT32, INT64, FLOAT = TensorProto.INT32, TensorProto.INT64, TensorProto.FLOAT
LSTM_PARTS = ("input", "recurrent", "bias")


class Graph:
    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []
        self._constants: list[onnx.TensorProto] = []

    def input(self, name: str, kind: int, shape: list[str | int]) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def constant(self, value: Any, name: str = "") -> str:
        name = name or f"constant{len(self._constants)}"
        array = value.detach().numpy() if isinstance(value, torch.Tensor) else np.asarray(value)
        self._constants.append(numpy_helper.from_array(array, name))
        return name

    def weight(self, value: torch.Tensor, name: str = "") -> str:
        """Stored at half precision; onnxruntime widens it once, on loading."""
        return self.node("Cast", self.constant(value.half(), name), to=FLOAT)

    def node(self, operator: str, *inputs: str, domain: str = "", **attributes: Any) -> str:
        output = f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, list(inputs), [output], domain=domain, **attributes))
        return output

    def reshape(self, value: str, *shape: int) -> str:
        return self.node("Reshape", value, self.constant(np.array(shape, np.int64)))

    def linear(self, value: str, layer: torch.nn.Linear, name: str = "") -> str:
        product = self.node("MatMul", value, self.weight(layer.weight.T, name and f"{name}.weight"))
        return self.node("Add", product, self.weight(layer.bias, name and f"{name}.bias"))

    def lookup(self, table: torch.Tensor, ids: str, name: str = "") -> str:
        """Rows of a table that is stored in bytes, with a scale for each row."""
        scales = table.abs().amax(1, keepdim=True).clamp(min=1e-8) / 127
        rows = self.node("Gather", self.constant((table / scales).round().to(torch.int8), name), ids)
        scale = self.node("Gather", self.constant(scales, name and f"{name}.scale"), ids)
        return self.node("Mul", self.node("Cast", rows, to=FLOAT), scale)

    def bilstm(self, value: str, lstm: torch.nn.LSTM, lengths: str = "", name: str = "") -> str:
        """One layer, from and to [time, batch, width]."""

        def stacked(part: str) -> torch.Tensor:  # torch orders the gates i, f, g, o and ONNX i, o, f, g
            both = [getattr(lstm, f"{part}_l0{direction}").chunk(4) for direction in ("", "_reverse")]
            return torch.stack([torch.cat([i, o, f, g]) for i, f, g, o in both])

        bias = torch.cat([stacked("bias_ih"), stacked("bias_hh")], 1)
        parts = zip(LSTM_PARTS, (stacked("weight_ih"), stacked("weight_hh"), bias), strict=True)
        weights = [self.weight(weight, name and f"{name}.{part}") for part, weight in parts]
        states = self.node("LSTM", value, *weights, lengths, direction="bidirectional", hidden_size=lstm.hidden_size)
        return self.reshape(self.node("Transpose", states, perm=[0, 2, 1, 3]), 0, 0, -1)

    def save(self, path: Path, outputs: list[tuple[str, int]], tables: Any = None) -> None:
        typed = [helper.make_tensor_value_info(name, kind, None) for name, kind in outputs]
        graph = helper.make_graph(self._nodes, path.stem, self._inputs, typed, self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=8)
        if tables is not None:
            helper.set_model_props(model, {"tables": json.dumps(tables, ensure_ascii=False, separators=(",", ":"))})
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as partial:
            partial.write_bytes(model.SerializeToString())


def lstm_state(name: str, inputs: torch.Tensor, recurrent: torch.Tensor, bias: torch.Tensor) -> dict[str, torch.Tensor]:
    """What `Graph.bilstm` wrote, as torch names and orders it."""
    state = {}
    for part, both in zip(
        ("weight_ih", "weight_hh", "bias_ih", "bias_hh"), (inputs, recurrent, *bias.chunk(2, 1)), strict=True
    ):
        for direction, weight in zip(("", "_reverse"), both, strict=True):
            i, o, f, g = weight.chunk(4)
            state[f"{name}.{part}_l0{direction}"] = torch.cat([i, f, g, o])
    return state
