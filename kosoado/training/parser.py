"""Trains the tagging and dependency network, for any language."""

import random
from collections import Counter, defaultdict
from itertools import groupby
from pathlib import Path

import numpy as np
import torch
from torch import nn

from kosoado.syntax.network import FEATURES, feature_ids
from kosoado.syntax.parser import NO_ARC, Example, Grammar
from kosoado.training.fitting import dropout, fit, half_precision
from kosoado.training.graph import FLOAT, INT32, INT64, Graph

_EMBEDDING, _HIDDEN, _ARC, _TAG = 64, 128, 96, 96
_WORDS_A_BATCH = 600
_MOST_TAGS = 250
_LEVELS = 31  # of the embedding
_REACH = 3.0  # the shipped parsers' summed embeddings stay under it
type Tensors = dict[str, torch.Tensor]


class ParserNetwork(nn.Module):
    def __init__(self, rows: int, tags: dict[str, list[str]]) -> None:
        super().__init__()
        self.embedding = nn.EmbeddingBag(rows, _EMBEDDING, mode="sum", padding_idx=0)
        nn.init.normal_(self.embedding.weight[1:], std=0.1)
        self.lower = nn.LSTM(2 * _EMBEDDING, _HIDDEN, bidirectional=True)
        self.upper = nn.LSTM(2 * _HIDDEN, _HIDDEN, bidirectional=True)
        self.dependent = nn.Linear(2 * _HIDDEN, _ARC)
        self.head = nn.Linear(2 * _HIDDEN, _ARC)
        self.affinity = nn.Linear(_ARC, _ARC)
        self.tagger = nn.Linear(2 * _HIDDEN, _TAG)
        self.tags = nn.ModuleDict({name: nn.Linear(_TAG, len(values)) for name, values in tags.items()})

    def forward(self, ids: torch.Tensor) -> tuple[torch.Tensor, Tensors]:
        if self.training:  # hide whole words and single features, as unknown words do
            lexical = torch.arange(FEATURES) < 2
            ids = ids * ~((torch.rand(*ids.shape[:2], 1) < 0.15) & lexical) * (torch.rand(ids.shape) > 0.08)
        words = self.embedding(ids.reshape(-1, FEATURES // 2)).view(*ids.shape[:2], -1).transpose(0, 1)
        lower = dropout(self.lower(dropout(words, 0.2, self.training))[0], 0.25, self.training)
        states = (lower + dropout(self.upper(lower)[0], 0.25, self.training)).transpose(0, 1)
        arcs = self.affinity(self.dependent(states).relu()) @ self.head(states).relu().transpose(1, 2)
        hidden = self.tagger(states).relu()
        return arcs.float(), {name: layer(hidden).float() for name, layer in self.tags.items()}

    def export(self, path: Path, tables: object) -> None:
        graph = Graph()
        ids = graph.input("features", INT32, ["batch", "words", FEATURES])
        lengths = graph.input("lengths", INT32, ["batch"])
        table = graph.lookup(
            self.embedding.weight, graph.constant(np.arange(len(self.embedding.weight), dtype=np.int32)), levels=_LEVELS
        )
        ids = graph.reshape(graph.node("Transpose", ids, perm=[1, 0, 2]), 0, 0, 2, FEATURES // 2)
        rows = [
            graph.node("Gather", table, graph.node("Gather", ids, graph.constant(i), axis=3))
            for i in range(FEATURES // 2)
        ]
        words = graph.reshape(graph.node("Sum", *rows), 0, 0, -1)
        lower = graph.batched_bilstm(words, self.lower, lengths, _REACH, "lower")
        states = graph.node("Add", lower, graph.batched_bilstm(lower, self.upper, lengths, 1, "upper"))
        states = graph.node("Transpose", states, perm=[1, 0, 2])
        dependents, heads, hidden = (
            graph.node("Relu", graph.linear(states, layer)) for layer in (self.dependent, self.head, self.tagger)
        )
        arcs = graph.node(
            "MatMul", graph.linear(dependents, self.affinity), graph.node("Transpose", heads, perm=[0, 2, 1])
        )
        layers = [layer for layer in self.tags.values() if isinstance(layer, nn.Linear)]
        tags = [graph.node("ArgMax", graph.linear(hidden, layer), axis=2, keepdims=0) for layer in layers]
        graph.save(path, [(arcs, FLOAT), *((tag, INT64) for tag in tags)], tables)


def train_parser(grammar: Grammar, examples: list[Example], dev: list[Example], path: Path, epochs: int) -> None:
    torch.manual_seed(0)
    features = grammar.word_features
    words = Counter(word for example in examples for word in example.sentence.words)
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for word, count in words.items():
        for name, value in features(word).items():
            counts[name][value] += count
    vocabulary = {name: sorted(value for value, count in own.items() if count >= 3) for name, own in counts.items()}
    tags = {name: _tag_set(examples, name) for name in examples[0].tags}
    indexes = {name: {tag: index for index, tag in enumerate(values)} for name, values in tags.items()}
    ids = feature_ids(vocabulary, features)
    model = ParserNetwork(1 + sum(map(len, vocabulary.values())), tags)

    def tensors(example: Example) -> Tensors:
        rows = np.frombuffer(b"".join(map(ids, example.sentence.words)), np.int32).reshape(-1, FEATURES)
        targets = {
            name: [indexes[name].get(tag, NO_ARC) if tag is not None else NO_ARC for tag in example.tags[name]]
            for name in tags
        }
        lists = {"ids": rows, "heads": example.heads, "can_head": example.can_head, **targets}
        return {name: torch.tensor(value) for name, value in lists.items()}

    def predict(batch: Tensors) -> Tensors:
        with half_precision():
            arcs, scores = model(batch["ids"])
        allowed = batch["can_head"][:, None, :].expand_as(arcs)
        return {"heads": arcs.masked_fill(~(allowed.triu(1) if grammar.is_head_final else allowed), -1e4), **scores}

    def loss_of(batch: Tensors) -> torch.Tensor:
        losses = [
            nn.functional.cross_entropy(scores.flatten(0, 1), batch[name].flatten(), reduction="sum")
            * (2 if name == "heads" else 1)
            for name, scores in predict(batch).items()
        ]
        return torch.stack(losses).sum() / _WORDS_A_BATCH

    def accuracy() -> dict[str, float]:
        right: Counter[str] = Counter()
        wanted: Counter[str] = Counter()
        for batch in dev_batches:
            for name, scores in predict(batch).items():
                right[name] += int((scores.argmax(2) == batch[name]).sum())
                wanted[name] += int((batch[name] != NO_ARC).sum())
        return {name: round(100 * right[name] / count, 1) for name, count in wanted.items() if count}

    train = list(map(tensors, examples))
    dev_batches = _batches(list(map(tensors, dev)), random.Random(0))
    groups = [{"params": list(model.parameters()), "lr": 5e-3, "weight_decay": 0.05}]
    fit(model, groups, lambda shuffler: _batches(train, shuffler), loss_of, epochs=epochs, after_epoch=accuracy)
    model.export(path, {"vocabulary": [*vocabulary.values()], "tags": tags})


def _tag_set(examples: list[Example], name: str) -> list[str]:
    counts = Counter(tag for example in examples for tag in example.tags[name] if tag is not None)
    return [tag for tag, _ in counts.most_common(_MOST_TAGS)]


def _batches(examples: list[Tensors], shuffler: random.Random) -> list[Tensors]:
    """Each of sentences of one length, so that no padding reaches the LSTMs."""
    batches = []
    ordered = sorted(shuffler.sample(examples, len(examples)), key=lambda example: len(example["ids"]))
    for length, same in groupby(ordered, key=lambda example: len(example["ids"])):
        group = list(same)
        count = -(-len(group) * length // _WORDS_A_BATCH)
        for part in (group[first::count] for first in range(min(count, len(group)))):
            batches.append({name: torch.stack([example[name] for example in part]) for name in part[0]})
    shuffler.shuffle(batches)
    return batches
