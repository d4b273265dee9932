"""Writes ONNX graphs node by node, so that they are fused and quantised exactly as they will run."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch.nn.functional import pad

from kosoado.core.files import replacing
from kosoado.training.quantising import LEVELS

INT32, INT64, FLOAT = TensorProto.INT32, TensorProto.INT64, TensorProto.FLOAT
LSTM_PARTS = ("input", "recurrent", "bias")
FUSED = "com.microsoft"
_SATURATING = [[30.0, 30.0]] * 3 + [[-30.0, 30.0]]  # the biases of two units whose gates are wide open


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

    def lookup(self, table: torch.Tensor, ids: str, name: str = "", levels: int = 127) -> str:
        """Rows of a table that is stored in bytes, with a scale for each row. With fewer levels it packs smaller."""
        scales = table.abs().amax(1, keepdim=True).clamp(min=1e-8) / levels
        rows = self.node("Gather", self.constant((table / scales).round().to(torch.int8), name), ids)
        scale = self.node("Gather", self.constant(scales, name and f"{name}.scale"), ids)
        return self.node("Mul", self.node("Cast", rows, to=FLOAT), scale)

    def bilstm(self, value: str, lstm: torch.nn.LSTM, name: str) -> str:
        """One layer in bytes, from and to [time, 1, width]."""
        return self._bilstm(value, *_lstm_weights(lstm), "", name)

    def batched_bilstm(self, value: str, lstm: torch.nn.LSTM, lengths: str, reach: float, name: str) -> str:
        """As `bilstm`, for a batch. Inputs are clipped to `reach`.

        onnxruntime rounds inputs and states by their range over the batch, so a sentence's result would depend on
        the others. Two more inputs, and two more units, always hold the ends of those ranges.
        """
        inputs, recurrent, bias = (each.unflatten(1, (4, -1)) for each in _lstm_weights(lstm))
        inputs, recurrent = (pad(each, (0, 2, 0, 2)) for each in (inputs, recurrent))
        saturating = torch.tensor(_SATURATING).expand(2, -1, -1)
        inputs, recurrent, bias = (each.flatten(1, 2) for each in (inputs, recurrent, torch.cat([bias, saturating], 2)))
        ends = [self.constant(np.float32(end)) for end in (-reach, reach)]
        value = self.node("Clip", value, *ends)
        for end in ends:
            value = self.node("Pad", value, self.constant([0, 0, 0, 0, 0, 1]), end)
        return self._bilstm(value, inputs, recurrent, bias, lengths, name, lstm.hidden_size)

    def _bilstm(
        self,
        value: str,
        inputs: torch.Tensor,
        recurrent: torch.Tensor,
        bias: torch.Tensor,
        lengths: str,
        name: str,
        kept: int | None = None,
    ) -> str:
        weights, scalings, size = [], [], recurrent.shape[2]
        for part, weight in (("input", inputs.mT), ("recurrent", recurrent.mT)):
            scales = weight.abs().amax(1, keepdim=True).clamp(min=1e-8) / LEVELS
            weights.append(self.constant((weight / scales).round().to(torch.int8), f"{name}.{part}"))
            scalings.append(self.reshape(self.constant(scales, f"{name}.{part}.scale"), 2, -1))
            scalings.append(self.constant(np.zeros((2, 4 * size), np.int8)))
        biases = self.weight(pad(bias, (0, 4 * size)), f"{name}.bias")
        operands = value, *weights, biases, lengths, "", "", "", *scalings
        states = self.node("DynamicQuantizeLSTM", *operands, domain=FUSED, direction="bidirectional", hidden_size=size)
        if kept:
            states = self.node("Slice", states, *(self.constant([each]) for each in (0, kept, 3)))
        return self.reshape(self.node("Transpose", states, perm=[0, 2, 1, 3]), 0, 0, -1)

    def save(self, path: Path, outputs: list[tuple[str, int]], tables: Any = None) -> None:
        typed = [helper.make_tensor_value_info(name, kind, None) for name, kind in outputs]
        graph = helper.make_graph(self._nodes, path.stem, self._inputs, typed, self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=8)
        if tables is not None:
            helper.set_model_props(model, {"tables": json.dumps(tables, ensure_ascii=False, separators=(",", ":"))})
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as partial:
            partial.write_bytes(model.SerializeToString())


def _lstm_weights(lstm: torch.nn.LSTM) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """[direction, gate and unit]: for inputs, for states, and the bias."""

    def stacked(part: str) -> torch.Tensor:  # torch orders the gates i, f, g, o and ONNX i, o, f, g
        both = [getattr(lstm, f"{part}_l0{direction}").detach().chunk(4) for direction in ("", "_reverse")]
        return torch.stack([torch.cat([i, o, f, g]) for i, f, g, o in both])

    return stacked("weight_ih"), stacked("weight_hh"), stacked("bias_ih") + stacked("bias_hh")


def lstm_state(name: str, inputs: torch.Tensor, recurrent: torch.Tensor, bias: torch.Tensor) -> dict[str, torch.Tensor]:
    """What `Graph.bilstm` wrote, as torch names and orders it."""
    state = {}
    for part, both in zip(
        ("weight_ih", "weight_hh", "bias_ih", "bias_hh"), (inputs.mT, recurrent.mT, *bias.chunk(2, 1)), strict=True
    ):
        for direction, weight in zip(("", "_reverse"), both, strict=True):
            i, o, f, g = weight.chunk(4)
            state[f"{name}.{part}_l0{direction}"] = torch.cat([i, f, g, o])
    return state
