"""What goes into the context encoder and what comes out of its head, for both resolving and training."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from kosoado.core.terms import ADJUNCTS, PROPERTIES, SPECIALS

type Array = Any  # NumPy's or torch's
TRAIT_TAGS = (
    "pos subpos",
    "particle",
    "predicate_type voice",
    "form punctuation",
    "pronoun politeness person",
    "category gender number",
    "modality benefactive",
)
TAGS = (*TRAIT_TAGS, "place in the utterance", "names a speaker")
TAG_ROWS = 1024  # for the traits, which are hashed
ALL_TAG_ROWS = TAG_ROWS + 64
POSITIONS = 512
WINDOW, OVERLAP = 160, 24  # subwords new to a window, and repeated from the one before
PAIR_WIDTH = 64
PAIR_SCALE = 0.25

_ADJUNCTS = ["", *(role.label for role in ADJUNCTS)]
# What the head says of a phrase alone: its property, its adjunct case in its parent, and its parent's in it.
CLASSES = {"property": [*PROPERTIES], "adjunct": _ADJUNCTS, "adjunct as head": _ADJUNCTS}
CLASS_BOUNDS = np.cumsum([0, *map(len, CLASSES.values())]).tolist()
HEAD_LAYOUT = {"classes": CLASSES, "exophors": [*SPECIALS], "tags": [*TAGS]}

_FARTHEST = 200
_STEPS = np.arange(-_FARTHEST, _FARTHEST + 1)
_BY_PHRASES = np.searchsorted([-40, -20, -10, -6, -4, -3, -2, -1, 0, 1, 2, 3, 5, 9, 16, 26, 45, 80, 160], _STEPS)
_BY_SENTENCES = np.searchsorted([-2, -1, 0, 1, 2, 4, 8], _STEPS)
_BY_UTTERANCES = np.searchsorted([-3, -2, -1, 0, 1, 2, 3, 4], _STEPS)
_WIDTHS = (len(SPECIALS), _BY_PHRASES[-1] + 1, _BY_SENTENCES[-1] + 1, 3, _BY_UTTERANCES[-1] + 5)
*_FIRST_BIASES, BIASES = np.cumsum(_WIDTHS).tolist()


class Positions(NamedTuple):
    """For each phrase, what the biases of a pair depend on."""

    rank: Array  # in text order, where a parenthesis stands inside its sentence
    sentence: Array
    lemma: Array
    last_letter: Array
    utterance: Array
    speaker: Array

    def biases(
        self, anaphors: Array, candidates: Array, as_array: Callable[[np.ndarray], Array] = np.asarray
    ) -> list[Array]:
        """Which of its anaphor's biases each pair takes, one of each kind."""
        ours, theirs = (Positions(*(column[rows] for column in self)) for rows in (anaphors, candidates))

        def step(table: np.ndarray, apart: Array) -> Array:
            return as_array(table)[apart.clip(-_FARTHEST, _FARTHEST) + _FARTHEST]

        both_speak = (ours.utterance * theirs.utterance > 0) & ((ours.speaker != theirs.speaker) | (ours.utterance > 0))
        same_speaker = (ours.utterance < 0) & (theirs.utterance < 0) & (ours.speaker == theirs.speaker)
        one_speaks = (ours.utterance != 0) * 1 + ((theirs.utterance != 0) & (ours.utterance == 0)) * 2
        utterances = 4 + step(_BY_UTTERANCES, abs(ours.utterance) - abs(theirs.utterance))
        kinds = (
            step(_BY_PHRASES, ours.rank - theirs.rank),
            step(_BY_SENTENCES, ours.sentence - theirs.sentence),
            (ours.last_letter == theirs.last_letter) * 1 + (ours.lemma == theirs.lemma) * 1,
            both_speak * utterances + ~both_speak * (one_speaks + 2 * same_speaker),
        )
        return [first + kind for first, kind in zip(_FIRST_BIASES, kinds, strict=True)]


class Passage(NamedTuple):
    """Phrases in text order."""

    subwords: np.ndarray
    sizes: np.ndarray  # of each phrase, in subwords
    heads: np.ndarray  # which of its subwords ends its head
    tags: np.ndarray  # [phrase, tag]
    rows: np.ndarray  # in the document
    positions: Positions

    @property
    def bounds(self) -> np.ndarray:
        return np.append(0, self.sizes.cumsum())

    def cuts(self, size: int) -> Iterator[slice]:
        """Its phrases in runs of at most `size` subwords, which end with a sentence if they can."""
        bounds, start = self.bounds, 0
        sentence_starts = np.flatnonzero(np.diff(self.positions.sentence, prepend=-1))
        while start < len(self.sizes):
            stop = int(bounds.searchsorted(bounds[start] + size, "right")) - 1
            whole = int(sentence_starts[sentence_starts.searchsorted(stop, "right") - 1])
            stop = whole if start < whole and stop < len(self.sizes) else max(stop, start + 1)
            yield slice(start, stop)
            start = stop

    def parts(self, size: int) -> Iterator[Passage]:
        bounds = self.bounds
        for some in self.cuts(size):
            sizes, heads, tags, rows = (each[some] for each in (self.sizes, self.heads, self.tags, self.rows))
            positions = Positions(*(column[some] for column in self.positions))
            yield Passage(self.subwords[bounds[some.start] : bounds[some.stop]], sizes, heads, tags, rows, positions)

    def windows(self, size: int = WINDOW, overlap: int = OVERLAP) -> list[tuple[int, int, int]]:
        """In subwords: where each window's repeated context starts, where its own start, and where they stop."""
        bounds = self.bounds
        spans = ((int(bounds[some.start]), int(bounds[some.stop])) for some in self.cuts(size))
        return [(max(start - overlap, 0), start, stop) for start, stop in spans]
