"""The encoder's ONNX files: written quantised and fused, and read back to be fine-tuned."""

import json
from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import nn

from kosoado.models.manifest import FittedOn
from kosoado.models.stamps import stamp_of
from kosoado.models.windows import TAGS
from kosoado.training.encoder_network import Body, Head, Layer
from kosoado.training.graph import FLOAT, INT32, LSTM_PARTS, Graph, lstm_state
from kosoado.training.quantising import quantise

_FUSED = "com.microsoft"


def write_body(body: Body, samples: list[torch.Tensor], path: Path) -> None:
    graph = Graph()
    quantised = quantise(body, lambda: body.eval()(samples))
    width = body.subwords.shape[1]
    subwords = graph.input("subwords", INT32, ["subwords"])
    places = graph.node(
        "Slice", graph.weight(body.positions, "positions"), graph.constant([0]), graph.node("Shape", subwords)
    )
    states = graph.reshape(graph.lookup(body.subwords, subwords, "subwords.table"), 1, -1, width)

    def norm(value: str, residual: str, layer: nn.LayerNorm, name: str) -> str:
        weights = graph.constant(layer.weight, f"{name}.weight"), graph.constant(layer.bias, f"{name}.bias")
        return graph.node("LayerNormalization", graph.node("Sum", value, residual), *weights, epsilon=layer.eps)

    def linear(value: str, layer: nn.Linear, name: str) -> str:
        own = quantised[layer]
        value = graph.node("Mul", value, graph.constant(own.smoothing, f"{name}.weight.smoothing"))
        weight, bias = graph.constant(own.weight, f"{name}.weight"), graph.constant(layer.bias, f"{name}.bias")
        scale = graph.constant(own.scales, f"{name}.weight.scale")
        return graph.node("DynamicQuantizeMatMul", value, weight, scale, "", bias, domain=_FUSED)

    states = norm(states, graph.reshape(places, 1, -1, width), body.norm, "norm")
    for index, layer in enumerate(body.layers):
        assert isinstance(layer, Layer)
        name = f"layers.{index}"
        packed = linear(states, layer.attend, f"{name}.attend")
        parts = [
            graph.node("Slice", packed, *(graph.constant([n]) for n in (i * width, (i + 1) * width, 2)))
            for i in range(3)
        ]
        attended = graph.node("MultiHeadAttention", *parts, domain=_FUSED, num_heads=width // 64)
        states = norm(linear(attended, layer.merge, f"{name}.merge"), states, layer.first_norm, f"{name}.first_norm")
        expanded = graph.node("Gelu", linear(states, layer.expand, f"{name}.expand"), domain=_FUSED)
        states = norm(
            linear(expanded, layer.shrink, f"{name}.shrink"), states, layer.second_norm, f"{name}.second_norm"
        )
    graph.save(path, [(states, FLOAT)], {"vocabulary": body.vocabulary})


def write_head(head: Head, path: Path) -> None:
    graph = Graph()
    states = graph.input("states", FLOAT, [1, "subwords", head.project.in_features // 2])
    pooled = graph.node("MatMul", graph.input("pooling", FLOAT, [2, "phrases", "subwords"]), states)
    pooled = graph.reshape(graph.node("Transpose", pooled, perm=[1, 0, 2]), 0, 1, -1)
    tags = graph.node(
        "Gather", graph.weight(head.tags, "tags.table"), graph.input("tags", INT32, ["phrases", len(TAGS)])
    )
    tags = graph.node("ReduceSum", tags, graph.constant([1]))
    phrases = graph.node("Gelu", graph.node("Add", graph.linear(pooled, head.project, "project"), tags), domain=_FUSED)
    lower = graph.bilstm(phrases, head.lower, name="lower")
    context = graph.node("Add", lower, graph.bilstm(lower, head.upper, name="upper"))
    joined = graph.node("Flatten", graph.node("Concat", phrases, context, axis=2), axis=1)
    graph.save(path, [(graph.linear(joined, head.output, "output"), FLOAT)])


def _initialisers(path: Path) -> tuple[dict[str, torch.Tensor], onnx.ModelProto]:
    model = onnx.load(path)
    return {
        tensor.name: torch.tensor(numpy_helper.to_array(tensor)).float() for tensor in model.graph.initializer
    }, model


def read_body(path: Path) -> Body:
    stored, model = _initialisers(path)
    stored["subwords"] = stored["subwords.table"] * stored["subwords.table.scale"]
    for name in [name for name in stored if f"{name}.scale" in stored and name.startswith("layers.")]:
        stored[name] = (stored[name] * stored[f"{name}.scale"] * stored[f"{name}.smoothing"][:, None]).T
    layers = sum(name.endswith(".attend.bias") for name in stored)
    body = Body(json.loads(model.metadata_props[0].value)["vocabulary"], layers, stored["positions"].shape[1])
    body.load_state_dict({name: stored[name] for name in body.state_dict()})
    return body


def read_head(path: Path, relations: list[str]) -> Head:
    places = FittedOn(path, stamp_of(path)).places("relations", relations)
    stored, _ = _initialisers(path)
    state = {"tags": stored["tags.table"]}
    for name in ("project", "output"):
        state |= {f"{name}.weight": stored[f"{name}.weight"].T, f"{name}.bias": stored[f"{name}.bias"]}
    for name in ("lower", "upper"):
        state |= lstm_state(name, *(stored[f"{name}.{part}"] for part in LSTM_PARTS))
    head = Head(state["project.weight"].shape[1] // 2, len(relations))
    head.load_state_dict(state)
    return head.only(places)
