"""The encoder's ONNX files: written quantised and fused, and read back to be fine-tuned."""

import json
from functools import partial
from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import nn

from kosoado.models.layout import TAGS
from kosoado.models.manifest import FittedOn
from kosoado.models.stamps import stamp_of
from kosoado.training.encoder_network import Body, Head, Layer
from kosoado.training.graph import FLOAT, FUSED, INT32, LSTM_PARTS, Graph, lstm_state
from kosoado.training.quantising import Quantised

# The subwords' table then packs to two thirds, and moves the answers less than rounding the layers does.
_TABLE_LEVELS = 15


def _quantised_linear(
    graph: Graph, quantised: dict[nn.Module, Quantised], value: str, layer: nn.Linear, name: str
) -> str:
    own = quantised[layer]
    value = graph.node("Mul", value, graph.constant(own.smoothing, f"{name}.weight.smoothing"))
    weight, bias = graph.constant(own.weight, f"{name}.weight"), graph.constant(layer.bias, f"{name}.bias")
    scale = graph.constant(own.scales, f"{name}.weight.scale")
    return graph.node("DynamicQuantizeMatMul", value, weight, scale, "", bias, domain=FUSED)


def write_body(body: Body, quantised: dict[nn.Module, Quantised], path: Path) -> None:
    graph, width = Graph(), body.width
    linear = partial(_quantised_linear, graph, quantised)
    subwords = graph.input("subwords", INT32, ["subwords"])
    places = graph.node(
        "Slice", graph.weight(body.positions, "positions"), graph.constant([0]), graph.node("Shape", subwords)
    )
    states = graph.reshape(graph.lookup(body.subwords, subwords, "subwords.table", _TABLE_LEVELS), 1, -1, width)

    def norm(value: str, residual: str, layer: nn.LayerNorm, name: str) -> str:
        weights = graph.constant(layer.weight, f"{name}.weight"), graph.constant(layer.bias, f"{name}.bias")
        return graph.node("LayerNormalization", graph.node("Sum", value, residual), *weights, epsilon=layer.eps)

    states = norm(states, graph.reshape(places, 1, -1, width), body.norm, "norm")
    for index, layer in enumerate(body.layers):
        assert isinstance(layer, Layer)
        name = f"layers.{index}"
        packed, size = linear(states, layer.attend, f"{name}.attend"), layer.merge.in_features
        parts = [
            graph.node("Slice", packed, *(graph.constant([n]) for n in (i * size, (i + 1) * size, 2))) for i in range(3)
        ]
        attended = graph.node("MultiHeadAttention", *parts, domain=FUSED, num_heads=size // layer.head_width)
        states = norm(linear(attended, layer.merge, f"{name}.merge"), states, layer.first_norm, f"{name}.first_norm")
        expanded = graph.node("Gelu", linear(states, layer.expand, f"{name}.expand"), domain=FUSED)
        states = norm(
            linear(expanded, layer.shrink, f"{name}.shrink"), states, layer.second_norm, f"{name}.second_norm"
        )
    graph.save(path, [(states, FLOAT)], {"vocabulary": body.vocabulary})


def write_head(head: Head, quantised: dict[nn.Module, Quantised], path: Path) -> None:
    graph = Graph()
    linear = partial(_quantised_linear, graph, quantised)
    pooled = graph.input("phrases", FLOAT, ["phrases", head.project.in_features])
    tags = graph.lookup(head.tags, graph.input("tags", INT32, ["phrases", len(TAGS)]), "tags.table")
    tags = graph.node("ReduceSum", tags, graph.constant([1]), keepdims=0)
    phrases = graph.node("Gelu", graph.node("Add", linear(pooled, head.project, "project"), tags), domain=FUSED)
    lower = graph.bilstm(graph.reshape(phrases, 0, 1, -1), head.lower, "lower")
    context = graph.reshape(graph.node("Add", lower, graph.bilstm(lower, head.upper, "upper")), 0, -1)
    graph.save(path, [(linear(graph.node("Concat", phrases, context, axis=1), head.output, "output"), FLOAT)])


def _weights(model: onnx.ModelProto) -> dict[str, torch.Tensor]:
    """As torch names them, and no longer quantised."""
    stored = {tensor.name: torch.tensor(numpy_helper.to_array(tensor)).float() for tensor in model.graph.initializer}
    for name in [name for name in stored if f"{name}.scale" in stored]:
        scaled, smoothing = stored[name] * stored[f"{name}.scale"], stored.get(f"{name}.smoothing")
        stored[name.removesuffix(".table")] = scaled if smoothing is None else (scaled * smoothing[:, None]).T
    return stored


def read_body(path: Path) -> Body:
    stored, tables = _weights(model := onnx.load(path)), json.loads(model.metadata_props[0].value)
    layers = sum(name.endswith(".attend.bias") for name in stored)
    (attention, *_) = (node for node in model.graph.node if node.op_type == "MultiHeadAttention")
    width, attended = stored["layers.0.merge.weight"].shape
    body = Body(tables["vocabulary"], layers, width, attention.attribute[0].i * width // attended)
    seconds = (stored[f"layers.{index}.{name}.weight"] for index in range(layers) for name in ("merge", "shrink"))
    for block, weight in zip(body.blocks(), seconds, strict=True):  # it may have been pruned
        block.keep(torch.arange(weight.shape[1]))
    body.positions.data = stored["positions"]
    body.load_state_dict({name: stored[name] for name in body.state_dict()})
    return body


def read_head(path: Path, relations: list[str]) -> Head:
    stored = _weights(onnx.load(path))
    for name in ("lower", "upper"):
        stored |= lstm_state(name, *(stored[f"{name}.{part}"] for part in LSTM_PARTS))
    head = Head(stored["project.weight"].shape[1] // 2, len(relations))
    head.load_state_dict({name: stored[name] for name in head.state_dict()})
    return head.only(FittedOn(path, stamp_of(path)).places("relations", relations))
