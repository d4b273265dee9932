"""Runs the context encoder, and scores pairs of phrases from what it gives."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime

from kosoado.arrays import best_rows, spread
from kosoado.document import Document, Language
from kosoado.engine.windows import BIASES, Places, Windows
from kosoado.syntax.network import open_session
from kosoado.terms import PROPERTIES, ROLES

PAIR_WIDTH = 64
PAIR_SCALE = 0.25
_PARSER_BONUS = 1.0  # log-odds for the parent that the small parser chose
_PHRASES_A_STEP = 2048


def relations_of(lang: Language) -> tuple[str, ...]:
    return (*ROLES[lang], "parent") if lang == "ja" else ROLES[lang]


class Encoder:
    def __init__(self, body: Path, threads: int) -> None:
        self._body = open_session(body, threads)
        self._windows = Windows(json.loads(self._body.get_modelmeta().custom_metadata_map["tables"])["vocabulary"])

    def encode(self, documents: Sequence[Document], lang: Language, head: onnxruntime.InferenceSession) -> Encoding:
        """Each window runs alone: dynamic quantisation scales by all its input, so a batch would change the result."""
        encoding = Encoding(
            sum(len(s.phrases) for document in documents for s in document.sentences), relations_of(lang)
        )
        all_places, offset = [], 0
        for document in documents:
            places, windows = self._windows.of(document)
            for window in windows:
                (states,) = self._body.run(None, {"subwords": window.subwords})
                (output,) = head.run(None, {"states": states, "pooling": window.pooling, "tags": window.tags})
                encoding.add(window.phrases + offset, window.context, output)
            all_places.append(places)
            offset += len(places.rank)
        encoding.finish(Places(*map(np.concatenate, zip(*all_places, strict=True))))
        return encoding


class Encoding:
    """For each phrase and relation: biases, a vector as anaphor and a vector as candidate."""

    def __init__(self, phrases: int, relations: tuple[str, ...]) -> None:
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

    def finish(self, places: Places) -> None:
        self._places, self._repeats = places, np.concatenate(self._parts)
        self._parts.clear()

    def scores(self, anaphors: np.ndarray, candidates: np.ndarray, relations: Sequence[str]) -> np.ndarray:
        """[pair, relation], for relations that lie side by side."""
        first = self._relations.index(relations[0])
        chosen = slice(first, first + len(relations))
        others = np.where(candidates >= 0, candidates, anaphors)
        phrases, which = np.unique(np.concatenate([anaphors, others]), return_inverse=True)
        vectors = self._vectors[phrases, chosen] * self._scales[phrases, chosen]
        ours, theirs = which[: len(anaphors)], which[len(anaphors) :]
        targets = vectors[theirs, :, -PAIR_WIDTH:]
        repeated = np.flatnonzero(self._repeated_in[others] == self._window[anaphors])
        targets[repeated] = self._repeats[self._repeat[others[repeated]], chosen]
        scores = PAIR_SCALE * np.einsum("prd,prd->pr", vectors[ours, :, BIASES:-PAIR_WIDTH], targets)
        scores += vectors[ours[:, None], :, self._places.biases(anaphors, others)].sum(1)
        return np.where((candidates >= 0)[:, None], scores, vectors[ours, :, (-1 - candidates).clip(0)])

    def sees(self, anaphors: np.ndarray, candidates: np.ndarray) -> np.ndarray:
        """Whether the candidate is a special, or lay in the anaphor's window."""
        others, window = np.where(candidates >= 0, candidates, anaphors), self._window[anaphors]
        return (self._window[others] == window) | (self._repeated_in[others] == window)

    def reparse(self, documents: Sequence[Document]) -> None:
        """The encoder learns Japanese dependencies as a helping task, and is better at them than the small parser."""
        sentences = [(sentence, document.keeps_parse) for document in documents for sentence in document.sentences]
        phrases = [phrase for sentence, _ in sentences for phrase in sentence.phrases]
        sizes = np.array([len(sentence.phrases) for sentence, _ in sentences])
        stops = sizes.cumsum().repeat(sizes)
        starts = stops - sizes.repeat(sizes)
        parents = np.array([phrase.parent for phrase in phrases]) + starts
        free = np.flatnonzero(~np.repeat([keeps for _, keeps in sentences], sizes))
        for first in range(0, len(free), _PHRASES_A_STEP):
            rows = free[first : first + _PHRASES_A_STEP]
            owners, heads = spread(rows + 1, stops[rows])
            dependents = rows[owners]
            scores = self.scores(dependents, heads, ["parent"])[:, 0] + _PARSER_BONUS * (heads == parents[dependents])
            best = best_rows(scores, owners)
            for row, parent in zip(dependents[best].tolist(), (heads - starts[dependents])[best].tolist(), strict=True):
                phrases[row].parent = parent
