"""The classifier that stands in for the papers' kernel SVMs.

It is a small network, so that features interact as they do in a polynomial kernel, at a microsecond a pair.
`embed` and `score` use only what NumPy and torch both have: training differentiates this very code.
"""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from kosoado.core.arrays import of, ranks
from kosoado.core.batching import slices
from kosoado.core.columns import Column
from kosoado.models.manifest import FittedOn
from kosoado.models.matrix import Matrix
from kosoado.phrases.pairs import Pairs
from kosoado.phrases.table import Table
from kosoado.scoring.features import Features
from kosoado.scoring.rule_weights import RuleWeights
from kosoado.scoring.tasks import Task

type Array = Any  # NumPy's or torch's
type Weights = Any  # arrays by name
CHILDREN = 4
_BLOCK = 4096  # phrases embedded at a time, to bound a long document's memory
_STEP = 1 / 512  # to which the embedding is saved, so that it packs to half
NEIGHBOURS = ("parent", "previous", "next", "predicate", "main_predicate", "previous_main_predicate")


_ATTRIBUTES = (
    "lemma pos script predicate_type pronoun agent numeral prefix suffix case particle topic ending form voice "
    "negated politeness punctuation bracket number relation name main coordinated quoted first_sentence"
).split()
type PhraseFeatures = Callable[[Table], dict[str, Column]]


def phrase_features(
    table: Table, attributes: Sequence[str] = (), cases: Sequence[str] = (), speech_verbs: str = ""
) -> dict[str, Column]:
    """With a language's own attributes, and the cases whose presence among a phrase's dependents counts."""

    def counted(counts: np.ndarray, most: int) -> Column:
        return Column(counts.clip(0, most), list(range(most + 1)))

    marked = [table.is_topic, table.is_subject, table.is_verbal, *(table["case"].isin(case) for case in cases)]
    strength = 1 + ~table.flag("adnominal") + 2 * table.flag("punctuation") + 4 * of(table.parent, table.is_main)
    return {name: table[name] for name in (*_ATTRIBUTES, *attributes)} | {
        "last letter": Column(table["lemma"].codes, [lemma[-1:] for lemma in table["lemma"].values]),
        "dependents": counted(np.sum([table.has_child(mask) << bit for bit, mask in enumerate(marked)], 0), 255),
        "mentions": counted(table.earlier_mentions, 4),
        "place": counted(table.rows - table.sentence_start, 4),
        "sentence": counted(table.host - table.host[table.document_start], 2),
        "clause strength": counted(table.is_verbal * strength, 8),
        "speech": counted(table.is_listed(speech_verbs) * 1, 1),
    }


class Phrases(NamedTuple):
    """A table as the classifier reads it. Row -1 of every array is the phrase that is not there."""

    features: Array  # [phrase, feature], rows of the embedding
    vectors: Array
    neighbours: Array  # [phrase, NEIGHBOURS, then CHILDREN]

    @classmethod
    def of(cls, table: Table, columns: dict[str, Column], vocabulary: dict[str, dict[str, int]]) -> Phrases:
        features = np.zeros((len(table.rows) + 1, len(vocabulary)), np.int32)
        for index, (name, rows) in enumerate(vocabulary.items()):
            features[:-1, index] = np.array([rows.get(str(value), 0) for value in columns[name].values])[
                columns[name].codes
            ]
        children = np.flatnonzero(table.parent >= 0)
        order = ranks(-abs(table.parent - table.rows)[children], table.parent[children])
        neighbours = np.full((len(table.rows) + 1, len(NEIGHBOURS) + CHILDREN), -1)
        neighbours[:-1, : len(NEIGHBOURS)] = np.stack([getattr(table, name) for name in NEIGHBOURS], 1)
        near = order < CHILDREN
        neighbours[table.parent[children[near]], len(NEIGHBOURS) + order[near]] = children[near]
        return cls(features, table.knowledge.thesaurus.vectors(np.append(table.noun_id, 0)), neighbours)


class Rows(NamedTuple):
    """Pairs as the classifier reads them: the phrases involved, and which of them each pair has."""

    anaphors: Array
    candidates: Array
    anaphor: Array
    candidate: Array

    @classmethod
    def of(cls, pairs: Pairs) -> Rows:
        places = np.maximum(pairs.candidate + 1, 0)  # every exophor is the phrase that is not there
        is_used = np.bincount(places) > 0
        anaphors, anaphor = pairs.anaphors
        return cls(anaphors, is_used.nonzero()[0] - 1, anaphor, (is_used.cumsum() - 1)[places])


def _unchanged(value: Array) -> Array:
    return value


def _rectified(values: Array) -> Array:
    return values.clip(0, np.inf)  # NumPy is twice as quick with both bounds


def embed(weights: Weights, summed: Array, vectors: Array) -> Array:
    """`summed` is the sum of each phrase's rows of the embedding."""
    return _rectified(summed + vectors @ weights["vectors"])


def sides(weights: Weights, task: str, phrases: Array, neighbours: Array, rows: Rows) -> tuple[Array, Array]:
    """What each phrase, with those around it, brings to a pair: as its anaphor, and as its candidate."""

    def side(name: str, own: Array) -> Array:
        around = neighbours[own]
        hidden = phrases[own] @ weights[f"{task} {name} self"]
        hidden += phrases[around[:, : len(NEIGHBOURS)]].reshape(len(own), -1) @ weights[f"{task} {name} neighbours"]
        children = sum(phrases[around[:, len(NEIGHBOURS) + index]] for index in range(CHILDREN))
        return hidden + children @ weights[f"{task} {name} children"]

    return side("anaphor", rows.anaphors), side("candidate", rows.candidates)


def first_layer(weights: Weights, task: str, anaphors: Array, candidates: Array, features: Array) -> Array:
    hidden = features @ weights[f"{task} evidence"]
    hidden += anaphors
    hidden += candidates
    return hidden


def score(weights: Weights, task: str, hidden: Array, dropout: Callable[[Array], Array] = _unchanged) -> Array:
    """[pair, role]."""
    second = dropout(_rectified(hidden)) @ weights[f"{task} second"]
    second += weights[f"{task} bias"]
    return _rectified(second) @ weights[f"{task} output"]


class Classifier:
    def __init__(
        self,
        weights: dict[str, np.ndarray],
        vocabulary: dict[str, dict[str, int]],
        rules: RuleWeights,
        fitted_on: FittedOn,
    ) -> None:
        self.weights, self.vocabulary, self.rules, self.fitted_on = weights, vocabulary, rules, fitted_on
        self.matrices = {
            name: Matrix(own) if own.ndim == 2 else own for name, own in weights.items() if name != "embedding"
        }

    @classmethod
    def load(cls, path: Path, tasks: Sequence[Task]) -> Classifier:
        with np.load(path) as file:
            tables = json.loads(file["tables"].tobytes())
            weights = {name: file[name].astype(np.float32) for name in file if name != "tables"}
        fitted_on = FittedOn(path, tables.get("fitted on"))
        fitted_on.require("neighbours", [*NEIGHBOURS])
        for task in (task for task in tasks if f"{task.name} output" in weights):
            places = fitted_on.places(f"roles of {task.name}", [role.label for role in task.roles])
            weights[f"{task.name} output"] = weights[f"{task.name} output"][:, places]
        return cls(weights, tables["vocabulary"], tables["rules"], fitted_on)

    def save(self, path: Path) -> None:
        tables = {"vocabulary": self.vocabulary, "rules": self.rules, "fitted on": self.fitted_on.stated}
        rounded = self.weights | {"embedding": (self.weights["embedding"] / _STEP).round() * _STEP}
        halves = {name: weight.astype(np.float16) for name, weight in rounded.items()}
        with path.open("wb") as file:
            np.savez(file, allow_pickle=False, tables=np.frombuffer(json.dumps(tables).encode(), np.uint8), **halves)

    def knows(self, task: Task) -> bool:
        return f"{task.name} output" in self.weights

    def names(self, task: Task, features: Features) -> list[str]:
        return self.fitted_on.known(f"features of {task.name}", features)

    def read(self, table: Table, columns: dict[str, Column]) -> tuple[np.ndarray, np.ndarray]:
        """The embedded phrases and their neighbours, for `sides`."""
        self.fitted_on.known("features of phrases", columns)
        phrases = Phrases.of(table, columns, self.vocabulary)
        embedded = np.empty((len(phrases.features), self.weights["embedding"].shape[1]), np.float32)
        for some in slices(len(embedded), _BLOCK):
            summed = sum(self.weights["embedding"].take(rows, 0) for rows in phrases.features[some].T)
            embedded[some] = embed(self.matrices, summed, phrases.vectors[some])
        return embedded, phrases.neighbours

    def active_units(self, task: str, hidden: np.ndarray) -> np.ndarray:
        """[pair, unit] of the first layer, and then of the second."""
        second = _rectified(hidden) @ self.matrices[f"{task} second"] + self.weights[f"{task} bias"]
        return np.hstack([hidden > 0, second > 0])

    def gradient(self, task: str, is_active: np.ndarray, role: np.ndarray) -> np.ndarray:
        """Of each pair's score by its features. The network is linear near any input, so this splits a score."""
        first, second, output = (self.weights[f"{task} {part}"] for part in ("evidence", "second", "output"))
        in_first, in_second = np.hsplit(is_active, [len(second)])
        return (((in_second * output.T[role]) @ Matrix(second.T)) * in_first) @ Matrix(first.T)
