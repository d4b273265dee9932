"""The classifier that stands in for the papers' kernel SVMs.

It is a small network, so that features interact as they do in a polynomial kernel, at a microsecond a pair.
`embed` and `score` use only what NumPy and torch both have: training differentiates this very code.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from kosoado.arrays import ranks
from kosoado.engine.matrix import Matrix
from kosoado.engine.maxent import RuleWeights
from kosoado.engine.pairs import Pairs
from kosoado.engine.table import Column, Table, of

Array = Any  # NumPy's or torch's
Weights = Any  # arrays by name
CHILDREN = 4
_BLOCK = 4096  # phrases embedded at a time, to bound a long document's memory
NEIGHBOURS = ("parent", "previous", "next", "predicate", "main_predicate", "previous_main_predicate")

_SHARED = (
    "lemma pos script predicate_type pronoun agent numeral prefix suffix case particle topic ending form voice "
    "negated politeness punctuation bracket number relation name main coordinated quoted first_sentence "
)
_ATTRIBUTES = {
    "ja": _SHARED
    + "subpos category domain frame tense modality benefactive adnominal in_compound parenthetical property",
    "hi": _SHARED + "animacy gender verb_gender person",
}


def phrase_features(table: Table) -> dict[str, Column]:
    def counted(counts: np.ndarray, most: int) -> Column:
        return Column(counts.clip(0, most), list(range(most + 1)))

    cases = ("が", "を", "に", "の", "と") if table.lang == "ja" else ("ने", "को", "से", "का")
    marked = [table.is_topic, table.is_subject, table.is_verbal, *(table["case"].isin(case) for case in cases)]
    return {name: table[name] for name in _ATTRIBUTES[table.lang].split()} | {
        "last letter": Column(table["lemma"].codes, [lemma[-1:] for lemma in table["lemma"].values]),
        "dependents": counted(np.sum([table.has_child(mask) << bit for bit, mask in enumerate(marked)], 0), 255),
        "mentions": counted(table.earlier_mentions, 4),
        "place": counted(table.rows - table.sentence_start, 4),
        "sentence": counted(table.number - table.number[table.document_start], 2),
        "clause strength": counted(
            table.is_verbal
            * (1 + ~table.flag("adnominal") + 2 * table.flag("punctuation") + 4 * of(table.parent, table.flag("main"))),
            8,
        ),
        "speech": counted(table.is_listed("hi/speech-verbs") * 1, 1),
    }


class Phrases(NamedTuple):
    """A table as the classifier reads it. Row -1 of every array is the phrase that is not there."""

    features: Array  # [phrase, feature], rows of the embedding
    vectors: Array
    neighbours: Array  # [phrase, NEIGHBOURS, then CHILDREN]

    @classmethod
    def of(cls, table: Table, vocabulary: dict[str, dict[str, int]]) -> Phrases:
        features = np.zeros((len(table.rows) + 1, len(vocabulary)), np.int32)
        columns = phrase_features(table)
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
        nouns = table.noun_id if table.lang == "ja" else np.zeros_like(table.rows)
        return cls(features, table.knowledge.thesaurus.vectors(np.append(nouns, 0)), neighbours)


class Rows(NamedTuple):
    """Pairs as the classifier reads them: the phrases involved, and which of them each pair has."""

    anaphors: Array
    candidates: Array
    anaphor: Array
    candidate: Array

    @classmethod
    def of(cls, pairs: Pairs) -> Rows:
        candidates, candidate = np.unique(pairs.candidate.clip(-1), return_inverse=True)
        anaphors, anaphor = pairs.anaphors
        return cls(anaphors, candidates, anaphor, candidate)


def _unchanged(value: Array) -> Array:
    return value


def embed(weights: Weights, summed: Array, vectors: Array) -> Array:
    """`summed` is the sum of each phrase's rows of the embedding."""
    return (summed + vectors @ weights["vectors"]).clip(min=0)


def sides(weights: Weights, task: str, phrases: Array, neighbours: Array, rows: Rows) -> tuple[Array, Array]:
    """What each phrase, with those around it, brings to a pair: as its anaphor, and as its candidate."""

    def side(name: str, own: Array) -> Array:
        around = neighbours[own]
        hidden = phrases[own] @ weights[f"{task} {name} self"]
        hidden += phrases[around[:, : len(NEIGHBOURS)]].reshape(len(own), -1) @ weights[f"{task} {name} neighbours"]
        children = sum(phrases[around[:, len(NEIGHBOURS) + index]] for index in range(CHILDREN))
        return hidden + children @ weights[f"{task} {name} children"]

    return side("anaphor", rows.anaphors), side("candidate", rows.candidates)


def first_layer(weights: Weights, task: str, anaphors: Array, candidates: Array, evidence: Array) -> Array:
    hidden = evidence @ weights[f"{task} evidence"]
    hidden += anaphors
    hidden += candidates
    return hidden


def score(weights: Weights, task: str, hidden: Array, dropout: Callable[[Array], Array] = _unchanged) -> Array:
    """[pair, role]."""
    second = dropout(hidden.clip(min=0)) @ weights[f"{task} second"] + weights[f"{task} bias"]
    return second.clip(min=0) @ weights[f"{task} output"]


class Classifier:
    def __init__(
        self, weights: dict[str, np.ndarray], vocabulary: dict[str, dict[str, int]], rules: RuleWeights
    ) -> None:
        self.weights, self.vocabulary, self.rules = weights, vocabulary, rules
        self.matrices = {
            name: Matrix(own) if own.ndim == 2 else own for name, own in weights.items() if name != "embedding"
        }

    @classmethod
    def load(cls, path: Path) -> Classifier:
        with np.load(path) as file:
            tables = json.loads(file["tables"].tobytes())
            return cls({name: file[name].astype(np.float32) for name in file if name != "tables"}, **tables)

    def save(self, path: Path) -> None:
        tables = json.dumps({"vocabulary": self.vocabulary, "rules": self.rules}, ensure_ascii=False).encode()
        halves = {name: weight.astype(np.float16) for name, weight in self.weights.items()}
        with path.open("wb") as file:
            np.savez(file, allow_pickle=False, tables=np.frombuffer(tables, np.uint8), **halves)

    def read(self, table: Table) -> tuple[np.ndarray, np.ndarray]:
        """The embedded phrases and their neighbours, for `sides`."""
        phrases = Phrases.of(table, self.vocabulary)
        embedded = np.empty((len(phrases.features), self.weights["embedding"].shape[1]), np.float32)
        for some in (slice(start, start + _BLOCK) for start in range(0, len(embedded), _BLOCK)):
            summed = sum(self.weights["embedding"].take(rows, 0) for rows in phrases.features[some].T)
            embedded[some] = embed(self.matrices, summed, phrases.vectors[some])
        return embedded, phrases.neighbours

    def gradient(self, task: str, hidden: np.ndarray, role: np.ndarray) -> np.ndarray:
        """Of each pair's score by its evidence. The network is linear near any input, so this splits a score."""
        second, bias, output, evidence = (
            self.weights[f"{task} {part}"] for part in ("second", "bias", "output", "evidence")
        )
        is_active = hidden.clip(min=0) @ Matrix(second) + bias > 0
        return (((is_active * output.T[role]) @ Matrix(second.T)) * (hidden > 0)) @ Matrix(evidence.T)
