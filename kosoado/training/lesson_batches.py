"""Lessons of like length as padded tensors, and the scores of all their pairs."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from kosoado.core.batching import batched
from kosoado.core.terms import PARTIES, SPECIALS, Exophor
from kosoado.models.layout import BIASES, CLASS_BOUNDS, CLASSES, PAIR_SCALE, PAIR_WIDTH, Positions
from kosoado.models.subwords import BEGIN, END
from kosoado.training.answers import NO_PARTY
from kosoado.training.fitting import DEVICE
from kosoado.training.lessons import Lesson

IMPOSSIBLE = -1e4
_PARTY_ROLES = [role.label for role in PARTIES]
_NOT_OTHERS = [[*SPECIALS.values()].index(each) for each in (Exophor.NONE, *PARTIES.values())]


def _tensor(array: np.ndarray) -> torch.Tensor:
    return torch.as_tensor(array, device=DEVICE)


class Windows(NamedTuple):
    """A batch's windows lie end to end, so that only attention works on padding."""

    subwords: torch.Tensor
    places: torch.Tensor  # of each in its window
    grid: torch.Tensor  # [window, place]: which subword stands there
    is_filled: torch.Tensor
    cells: torch.Tensor  # where each subword stands in the flattened grid
    own: torch.Tensor  # the passages' subwords in order, each in the window that it is new to

    @classmethod
    def of(cls, lessons: Sequence[Lesson], size: int, overlap: int) -> Windows:
        spans = [(each.passage.subwords, *span) for each in lessons for span in each.passage.windows(size, overlap)]
        windows = [np.concatenate([[BEGIN], subwords[first:stop], [END]]) for subwords, first, _, stop in spans]
        lengths, contexts = (
            np.array([len(each) for each in windows]),
            np.array([start - first for _, first, start, _ in spans]),
        )
        places = np.arange(lengths.max())
        is_filled = places < lengths[:, None]
        grid = (is_filled.cumsum() - 1).reshape(is_filled.shape)
        is_own = (places > contexts[:, None]) & (places < lengths[:, None] - 1)
        arrays = (
            np.concatenate(windows),
            np.nonzero(is_filled)[1],
            grid,
            is_filled,
            np.flatnonzero(is_filled),
            grid[is_own],
        )
        return cls(*map(_tensor, arrays))


class Batch:
    """Phrases are [lesson, phrase], and pairs [lesson, relation, anaphor, column]."""

    def __init__(self, lessons: Sequence[Lesson], relations: Sequence[str], looks_ahead: bool) -> None:
        self.lessons, self.relations, self._looks_ahead = lessons, relations, looks_ahead
        counts = np.array([len(each.sentence) for each in lessons])
        is_phrase = np.arange(counts.max()) < counts[:, None]

        def padded(columns: Sequence[np.ndarray]) -> torch.Tensor:
            values = np.concatenate(columns)
            grid = np.zeros((*is_phrase.shape, *values.shape[1:]), bool if values.dtype == bool else np.int64)
            grid[is_phrase] = values
            return _tensor(grid)

        def numbered(parts: Sequence[np.ndarray]) -> torch.Tensor:
            return _tensor(np.column_stack([np.repeat(range(len(parts)), [*map(len, parts)]), np.concatenate(parts)]).T)

        passages, sentences, nouns, closing, right, ignored, classes, weights = zip(*lessons, strict=True)
        _, sizes, heads, tags, rows, positions = zip(*passages, strict=True)
        self.is_phrase, self.tags, self.sizes = _tensor(is_phrase), padded(tags), padded(sizes)
        self.phrase_of = _tensor(np.flatnonzero(is_phrase).repeat(flat := np.concatenate(sizes)))  # each subword
        self.heads = padded([flat.cumsum() - flat + np.concatenate(heads)])
        self._rows, self._sentence, self._is_noun, self._closes = map(padded, (rows, sentences, nouns, closing))
        self._positions = Positions(*(padded(column).flatten() for column in zip(*positions, strict=True)))
        self.weights, self._ignored = _tensor(np.array(weights, np.float32)), tuple(numbered(ignored))
        self._right = tuple(numbered([own[own[:, 2] != NO_PARTY] for own in right]))
        self._others = tuple(numbered([own[own[:, 2] == NO_PARTY, :2] for own in right]))
        self.classes = torch.full((len(lessons), len(CLASSES), counts.max()), -1, device=DEVICE)
        *where, labels = numbered(classes)
        self.classes[*where] = labels
        self.has_answers = any(map(len, (*right, *classes)))
        self._windows: dict[tuple[int, int], Windows] = {}

    def windows(self, size: int, overlap: int) -> Windows:
        if (size, overlap) not in self._windows:
            self._windows[size, overlap] = Windows.of(self.lessons, size, overlap)
        return self._windows[size, overlap]

    def asked(self) -> torch.Tensor:
        """[lesson, relation, anaphor]: the questions that resolving puts."""
        masks = dict.fromkeys(_PARTY_ROLES, self._closes) | dict.fromkeys(("direct", "indirect"), self._is_noun)
        return torch.stack([masks.get(relation, self.is_phrase) for relation in self.relations], 1)

    def allowed(self) -> torch.Tensor:
        ours, theirs = self._rows[:, :, None], self._rows[:, None, :]
        before, after = theirs < ours, (theirs > ours) & (self._sentence[:, :, None] == self._sentence[:, None, :])
        anywhere = dict.fromkeys(_PARTY_ROLES + ["direct"] * self._looks_ahead, theirs != ours)
        reach, in_sentence = {"parent": after, "direct": before} | anywhere, before | after
        phrases = (
            torch.stack([reach.get(each, in_sentence) for each in self.relations], 1) & self.is_phrase[:, None, None]
        )
        return torch.nn.functional.pad(phrases, (len(SPECIALS), 0), value=True)

    def answers(self, allowed: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """The right pairs, and those that compete."""
        right, competing = torch.zeros_like(allowed), allowed.clone()
        right[self._others] = True
        right[..., _NOT_OTHERS] = False
        right[self._right], competing[self._ignored] = True, False
        return right & competing, competing

    def biases(self) -> torch.Tensor:
        """[lesson, anaphor, candidate, bias]. A product with it is far quicker to differentiate than a look-up."""
        phrases = torch.arange(self.is_phrase.numel(), device=DEVICE).view(self.is_phrase.shape)
        kinds = torch.stack(self._positions.biases(phrases[:, :, None], phrases[:, None, :], _tensor), 3)
        dtype = torch.bfloat16 if DEVICE.type == "cuda" else torch.float32
        return torch.zeros((*kinds.shape[:3], BIASES), dtype=dtype, device=DEVICE).scatter_(3, kinds, 1)


def pair_scores(output: torch.Tensor, biases: torch.Tensor) -> torch.Tensor:
    """What `Encoding.scores` computes at run time, for every pair at once."""
    vectors = output[..., CLASS_BOUNDS[-1] :].unflatten(2, (-1, BIASES + 2 * PAIR_WIDTH))
    own, (sources, targets) = vectors[..., :BIASES], vectors[..., BIASES:].transpose(1, 2).chunk(2, -1)
    pairs = (PAIR_SCALE * sources) @ targets.transpose(2, 3) + (own @ biases.transpose(2, 3).to(own.dtype)).transpose(
        1, 2
    )
    return torch.cat([own[..., : len(SPECIALS)].transpose(1, 2), pairs], 3)


def log_probabilities(scores: torch.Tensor, allowed: torch.Tensor) -> torch.Tensor:
    return scores.masked_fill(~allowed, IMPOSSIBLE).log_softmax(-1, dtype=torch.float32)


def class_scores(output: torch.Tensor) -> Sequence[torch.Tensor]:
    return output[..., : CLASS_BOUNDS[-1]].float().tensor_split(CLASS_BOUNDS[1:-1], -1)


def in_batches(lessons: Sequence[Lesson], subwords: int, shuffler: random.Random) -> list[list[Lesson]]:
    """Of roughly like length, so that little is padding."""
    ordered = sorted(lessons, key=lambda lesson: len(lesson.sentence) * shuffler.uniform(1, 1.3))
    return list(batched(ordered, lambda lesson: len(lesson.passage.subwords), subwords))
