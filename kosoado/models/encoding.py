"""What the context encoder gives for each phrase, and the scores of pairs that follow from it."""

from collections.abc import Sequence

import numpy as np

from kosoado.models.layout import BIASES, CLASS_BOUNDS, CLASSES, PAIR_SCALE, PAIR_WIDTH, Positions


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
        vectors = output[:, CLASS_BOUNDS[-1] :].reshape(len(rows), len(self._relations), -1)
        self._scales[rows] = abs(vectors).max(2, keepdims=True) / 127 + 1e-9
        self._vectors[rows] = np.rint(vectors / self._scales[rows])
        for column, values in zip(self._positions, positions, strict=True):
            column[rows] = values

    def scores(self, anaphors: np.ndarray, candidates: np.ndarray, relations: Sequence[str]) -> np.ndarray:
        """[pair, relation]."""
        chosen = [self._relations.index(relation) for relation in relations]
        others = np.where(candidates >= 0, candidates, anaphors)
        phrases, which = np.unique(np.concatenate([anaphors, others]), return_inverse=True)
        vectors = self._vectors[phrases[:, None], chosen] * self._scales[phrases[:, None], chosen]
        ours, theirs = which[: len(anaphors)], which[len(anaphors) :]
        sources, targets = vectors[ours, :, BIASES:-PAIR_WIDTH], vectors[theirs, :, -PAIR_WIDTH:]
        scores = PAIR_SCALE * np.vecdot(sources, targets)
        for bias in self._positions.biases(anaphors, others):
            scores += vectors[ours, :, bias]
        return np.where((candidates >= 0)[:, None], scores, vectors[ours, :, (-1 - candidates).clip(0)])
