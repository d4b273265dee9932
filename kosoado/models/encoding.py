"""What the context encoder gives for each phrase, and the scores of pairs that follow from it."""

from collections.abc import Sequence

import numpy as np

from kosoado.core.batching import slices
from kosoado.models.layout import BIASES, CLASS_BOUNDS, CLASSES, PAIR_SCALE, PAIR_WIDTH, Positions

_BLOCK = 256  # pairs or phrases whose vectors stay in the processor's cache


class Encoding:
    """For each phrase and relation: biases, a vector as anaphor and a vector as candidate."""

    def __init__(self, phrases: int, relations: Sequence[str]) -> None:
        self._classes = np.zeros((phrases, CLASS_BOUNDS[-1]), np.float32)
        self.classes = dict(zip(CLASSES, np.hsplit(self._classes, CLASS_BOUNDS[1:-1]), strict=True))
        self._relations = relations
        self._positions = Positions(*np.zeros((len(Positions._fields), phrases), np.int64))
        # In bytes, with a scale for each: a long document has a quarter of a million phrases.
        self._vectors = np.zeros((phrases, len(relations), BIASES + 2 * PAIR_WIDTH), np.int8)
        self._scales = np.zeros((phrases, len(relations), 1), np.float32)

    def add(self, rows: np.ndarray, positions: Positions, output: np.ndarray) -> None:
        self._classes[rows] = output[:, : CLASS_BOUNDS[-1]]
        for some in slices(len(rows), _BLOCK):
            own = rows[some]
            vectors = output[some, CLASS_BOUNDS[-1] :].reshape(len(own), len(self._relations), -1)
            self._scales[own] = abs(vectors).max(2, keepdims=True) / 127 + 1e-9
            self._vectors[own] = np.rint(vectors / self._scales[own])
        for column, values in zip(self._positions, positions, strict=True):
            column[rows] = values

    def scores(self, anaphors: np.ndarray, candidates: np.ndarray, relations: Sequence[str]) -> np.ndarray:
        """[pair, relation]."""
        chosen = [self._relations.index(relation) for relation in relations]
        others = np.where(candidates >= 0, candidates, anaphors)
        phrases, which = np.unique(np.concatenate([anaphors, others]), return_inverse=True)
        vectors = self._vectors[phrases[:, None], chosen] * self._scales[phrases[:, None], chosen]
        ours, theirs = which[: len(anaphors)], which[len(anaphors) :]
        biases, sources, targets = map(np.ascontiguousarray, np.split(vectors, [BIASES, BIASES + PAIR_WIDTH], 2))
        scores = np.empty((len(anaphors), len(chosen)), np.float32)
        for some in slices(len(scores), _BLOCK):
            scores[some] = PAIR_SCALE * np.vecdot(sources.take(ours[some], 0), targets.take(theirs[some], 0))
        by_bias, first = biases.transpose(0, 2, 1).reshape(-1, len(chosen)), ours * BIASES
        for bias in self._positions.biases(anaphors, others):
            scores += by_bias.take(first + bias, 0)
        return np.where((candidates >= 0)[:, None], scores, by_bias.take(first + (-1 - candidates).clip(0), 0))
