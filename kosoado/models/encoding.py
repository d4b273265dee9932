"""What the context encoder gives for each phrase, and the scores of pairs that follow from it."""

from collections.abc import Sequence

import numpy as np

from kosoado.core.terms import PROPERTIES
from kosoado.models.windows import BIASES, Positions

PAIR_WIDTH = 64
PAIR_SCALE = 0.25


class Encoding:
    """For each phrase and relation: biases, a vector as anaphor and a vector as candidate."""

    def __init__(self, phrases: int, relations: Sequence[str]) -> None:
        self.properties = np.zeros((phrases, len(PROPERTIES)), np.float32)
        self._relations = relations
        # In bytes, with a scale for each: a long document has a quarter of a million phrases.
        self._vectors = np.zeros((phrases, len(relations), BIASES + 2 * PAIR_WIDTH), np.int8)
        self._scales = np.zeros((phrases, len(relations), 1), np.float32)
        self._window = np.zeros(phrases, np.int64)
        # A phrase that the next window repeats has a second vector there, which that window's anaphors use.
        self._repeated_in = np.full(phrases, -1)
        self._repeat = np.zeros(phrases, np.int64)
        self._parts: list[np.ndarray] = []
        self._repeated = 0

    def add(self, phrases: np.ndarray, context: int, output: np.ndarray) -> None:
        vectors = output[:, len(PROPERTIES) :].reshape(len(phrases), len(self._relations), -1)
        old, new = phrases[:context], phrases[context:]
        self.properties[new] = output[context:, : len(PROPERTIES)]
        self._scales[new] = abs(vectors[context:]).max(2, keepdims=True) / 127 + 1e-9
        self._vectors[new] = np.rint(vectors[context:] / self._scales[new])
        self._window[new] = self._repeated_in[old] = len(self._parts)
        self._repeat[old] = self._repeated + np.arange(context)
        self._parts.append(vectors[:context, :, -PAIR_WIDTH:].astype(np.float16))
        self._repeated += context

    def finish(self, positions: Positions) -> None:
        self._positions, self._repeats = positions, np.concatenate(self._parts)
        self._parts.clear()

    def scores(self, anaphors: np.ndarray, candidates: np.ndarray, relations: Sequence[str]) -> np.ndarray:
        """[pair, relation]."""
        chosen = [self._relations.index(relation) for relation in relations]
        others = np.where(candidates >= 0, candidates, anaphors)
        phrases, which = np.unique(np.concatenate([anaphors, others]), return_inverse=True)
        vectors = self._vectors[phrases[:, None], chosen] * self._scales[phrases[:, None], chosen]
        ours, theirs = which[: len(anaphors)], which[len(anaphors) :]
        targets = vectors[theirs, :, -PAIR_WIDTH:]
        repeated = np.flatnonzero(self._repeated_in[others] == self._window[anaphors])
        targets[repeated] = self._repeats[self._repeat[others[repeated], None], chosen]
        scores = PAIR_SCALE * np.einsum("prd,prd->pr", vectors[ours, :, BIASES:-PAIR_WIDTH], targets)
        scores += vectors[ours[:, None], :, self._positions.biases(anaphors, others)].sum(1)
        return np.where((candidates >= 0)[:, None], scores, vectors[ours, :, (-1 - candidates).clip(0)])

    def sees(self, anaphors: np.ndarray, candidates: np.ndarray) -> np.ndarray:
        """Whether the candidate is a special, or lay in the anaphor's window."""
        others, window = np.where(candidates >= 0, candidates, anaphors), self._window[anaphors]
        return (self._window[others] == window) | (self._repeated_in[others] == window)
