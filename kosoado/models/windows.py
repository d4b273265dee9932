"""A document as the context encoder reads it: phrases in text order, as subwords, in overlapping windows."""

import re
import unicodedata
import zlib
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from kosoado.core.document import Document, Phrase, Sentence, Traits
from kosoado.core.terms import SPECIALS
from kosoado.core.text import INVISIBLE
from kosoado.models.subwords import BEGIN, END, UNKNOWN, Subwords, Vocabulary

TAG_ROWS = 1024
TAGS = (
    "pos subpos",
    "particle",
    "predicate_type voice",
    "form punctuation",
    "pronoun politeness person",
    "category gender number",
)
POSITIONS = 320
_LONGEST_PHRASE = 24

_DISTANCES = np.array([-9.5, -5.5, -3.5, -2.5, -1.5, -0.5, 0.5, 1.5, 2.5, 3.5, 5.5, 9.5, 16.5])
_DISTANCE = len(SPECIALS)
_SENTENCES = _DISTANCE + len(_DISTANCES) + 1
_SAME = _SENTENCES + 4
BIASES = _SAME + 3
_INVISIBLE = re.compile(f"[{INVISIBLE}]")


class WindowStyle(NamedTuple):
    """How the encoder reads a language."""

    size: int  # subwords new to a window
    overlap: int  # and repeated from the one before
    spell: Callable[[Document, Sentence, range], list[str]]  # some words, as the encoder was pretrained on them
    reparses: bool = False  # its head also learns dependencies, which run from left to right
    looks_ahead: bool = False  # a direct link may lead to a later phrase


class Window(NamedTuple):
    subwords: np.ndarray
    pooling: np.ndarray  # [2, phrase, subword]: a phrase's mean, and its head
    tags: np.ndarray
    phrases: np.ndarray  # their rows in the document
    context: int  # how many of them only repeat the window before


class Positions(NamedTuple):
    """For each phrase, what the biases of a pair depend on."""

    rank: np.ndarray  # in text order, where a parenthesis stands inside its sentence
    sentence: np.ndarray
    lemma: np.ndarray
    last_letter: np.ndarray

    def biases(self, anaphors: np.ndarray, candidates: np.ndarray) -> np.ndarray:
        distance = np.searchsorted(_DISTANCES, self.rank[anaphors] - self.rank[candidates])
        sentences = np.clip(self.sentence[anaphors] - self.sentence[candidates], 0, 3)
        same_letter = self.last_letter[anaphors] == self.last_letter[candidates]
        same = np.where(self.lemma[anaphors] == self.lemma[candidates], 2, same_letter)
        return np.stack([_DISTANCE + distance, _SENTENCES + sentences, _SAME + same], -1)


class Windows:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._model = Subwords(vocabulary)
        self._split = lru_cache(1 << 16)(self._subwords)
        self._open, self._close = (self._subwords(mark, "")[0] for mark in "()")

    def _subwords(self, through_head: str, rest: str) -> tuple[list[int], int]:
        """A phrase's subwords, and which of them ends its head."""
        through_head, rest = (
            unicodedata.normalize("NFKC", _INVISIBLE.sub("", part)).replace(" ", "▁") for part in (through_head, rest)
        )
        tokens = self._model.split(through_head + rest)
        head = next((index for index, (_, end) in enumerate(tokens) if end >= len(through_head)), 0)
        first = max(head + 4 - _LONGEST_PHRASE, 0)
        return [subword for subword, _ in tokens[first : first + _LONGEST_PHRASE]] or [UNKNOWN], head - first

    def of(self, document: Document, style: WindowStyle) -> tuple[Positions, Iterator[Window]]:
        pieces: list[tuple[list[int], int]] = []
        starts: list[int] = []
        for sentence in document.sentences:
            own = [self._split(*_texts(style, document, sentence, phrase)) for phrase in sentence.phrases]
            if sentence.parenthetical:
                own[0] = self._open + own[0][0], own[0][1] + len(self._open)
                own[-1] = own[-1][0] + self._close, own[-1][1]
            pieces += own
            starts += [sentence.starts[phrase.start] for phrase in sentence.phrases]
        traits = [phrase.shape.traits for sentence in document.sentences for phrase in sentence.phrases]
        order = np.argsort(starts, kind="stable")
        hosts = np.cumsum([not sentence.parenthetical for sentence in document.sentences])
        positions = Positions(
            order.argsort(),
            np.repeat(hosts, [len(sentence.phrases) for sentence in document.sentences]),
            np.array([hash(each.lemma) for each in traits]),
            np.array([ord(each.lemma[-1:] or " ") for each in traits]),
        )
        sizes = [len(pieces[phrase][0]) for phrase in order]
        bounds = _bounds(sizes, positions.sentence[order].tolist(), style.size, style.overlap)
        return positions, (_window(order[first:stop], start - first, pieces, traits) for first, start, stop in bounds)


def _texts(style: WindowStyle, document: Document, sentence: Sentence, phrase: Phrase) -> tuple[str, str]:
    texts = style.spell(document, sentence, range(phrase.start, phrase.stop))
    return "".join(texts[: phrase.shape.head + 1]), "".join(texts[phrase.shape.head + 1 :])


def _bounds(sizes: list[int], sentences: list[int], window: int, overlap: int) -> Iterator[tuple[int, int, int]]:
    """Where each window's context and new phrases start, and where it stops: after a sentence, if it can."""
    totals = list(accumulate(sizes, initial=0))
    start = 0
    while start < len(sizes):
        stop = start + 1
        while stop < len(sizes) and totals[stop + 1] - totals[start] <= window:
            stop += 1
        if stop < len(sizes):
            stop = next((end for end in range(stop, start, -1) if sentences[end] != sentences[end - 1]), stop)
        first = start
        while first and totals[start] - totals[first - 1] <= overlap:
            first -= 1
        yield first, start, stop
        start = stop


def _window(phrases: np.ndarray, context: int, pieces: list[tuple[list[int], int]], traits: list[Traits]) -> Window:
    chosen = [pieces[phrase] for phrase in phrases.tolist()]
    subwords = np.array([BEGIN, *(subword for ids, _ in chosen for subword in ids), END], np.int32)
    sizes = np.array([len(ids) for ids, _ in chosen])
    rows = np.arange(len(chosen))
    pooling = np.zeros((2, len(chosen), len(subwords)), np.float32)
    pooling[0, rows.repeat(sizes), np.arange(1, len(subwords) - 1)] = (1 / sizes).repeat(sizes)
    pooling[1, rows, 1 + sizes.cumsum() - sizes + [head for _, head in chosen]] = 1
    tags = np.array([_tags(traits[phrase]) for phrase in phrases.tolist()], np.int32)
    return Window(subwords, pooling, tags, phrases, context)


@lru_cache(1 << 15)
def _tags(traits: Traits) -> list[int]:
    tags = ("".join([getattr(traits, name) for name in tag.split()]) for tag in TAGS)
    return [zlib.crc32(f"{index}{tag}".encode()) % TAG_ROWS for index, tag in enumerate(tags)]
