"""A document as the context encoder reads it: its phrases in text order, as subwords and tags."""

import re
import unicodedata
import zlib
from collections.abc import Callable
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from kosoado.core.columns import Column
from kosoado.core.document import Document, Phrase, Sentence, Traits
from kosoado.core.text import INVISIBLE
from kosoado.core.voices import Voices
from kosoado.models.layout import TAG_ROWS, TRAIT_TAGS, Passage, Positions
from kosoado.models.subwords import END, UNKNOWN, Subwords, Vocabulary

_LONGEST_PHRASE = 24
_INVISIBLE = re.compile(f"[{INVISIBLE}]")


class EncoderStyle(NamedTuple):
    """How the encoder reads a language."""

    spell: Callable[[Document, Sentence, range], list[str]]  # some words, as the encoder was pretrained on them
    uses: Callable[[str], object]  # whether a subword of a pretrained model is of this language
    reparses: bool = False  # its head also learns dependencies, which run from left to right
    looks_ahead: bool = False  # a direct link may lead to a later phrase


class Passages:
    def __init__(self, vocabulary: Vocabulary, style: EncoderStyle) -> None:
        self._model, self._style = Subwords(vocabulary), style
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

    def _pieces(self, document: Document, sentence: Sentence) -> list[tuple[list[int], int]]:
        own = [self._split(*self._texts(document, sentence, phrase)) for phrase in sentence.phrases]
        if sentence.parenthetical:
            own[0] = self._open + own[0][0], own[0][1] + len(self._open)
            own[-1] = own[-1][0] + self._close, own[-1][1]
        return own

    def _texts(self, document: Document, sentence: Sentence, phrase: Phrase) -> tuple[str, str]:
        texts = self._style.spell(document, sentence, range(phrase.start, phrase.stop))
        return "".join(texts[: phrase.shape.head + 1]), "".join(texts[phrase.shape.head + 1 :])

    def of(self, document: Document) -> Passage:
        sentences = document.sentences
        order = np.argsort([s.starts[phrase.start] for s in sentences for phrase in s.phrases], kind="stable")
        unordered = [
            (p.shape.traits, piece)
            for s in sentences
            for p, piece in zip(s.phrases, self._pieces(document, s), strict=True)
        ]
        traits, pieces = map(list, zip(*map(unordered.__getitem__, order.tolist()), strict=True))
        voices = Voices(*(column[order] for column in Voices.of(document)))
        is_new_speaker = np.diff(voices.speaker, prepend=-1) != 0
        for phrase in np.flatnonzero(is_new_speaker).tolist():  # the pretrained model knows this as a separator
            pieces[phrase] = [END, *pieces[phrase][0]], pieces[phrase][1] + 1
        sizes, lemmas = [len(s.phrases) for s in sentences], Column.of(each.lemma for each in traits)
        hosts = np.cumsum([not sentence.parenthetical for sentence in sentences])
        last_letters = lemmas.map(lambda lemma: ord(lemma[-1:] or " "))
        tags = np.column_stack(
            [[_tags(each) for each in traits], *_voice_tags(document, voices, is_new_speaker, traits)]
        )
        return Passage(
            np.fromiter(chain.from_iterable(ids for ids, _ in pieces), np.int32),
            np.array([len(ids) for ids, _ in pieces]),
            np.array([head for _, head in pieces]),
            tags.astype(np.int32),
            order,
            Positions(
                np.arange(len(order)),
                hosts.repeat(sizes)[order],
                lemmas.codes,
                last_letters,
                voices.utterance,
                voices.speaker,
            ),
        )


@lru_cache(1 << 15)
def _tags(traits: Traits) -> list[int]:
    tags = ("".join([getattr(traits, name) for name in tag.split()]) for tag in TRAIT_TAGS)
    return [zlib.crc32(f"{index}{tag}".encode()) % TAG_ROWS for index, tag in enumerate(tags)]


def _voice_tags(
    document: Document, voices: Voices, is_new_speaker: np.ndarray, traits: list[Traits]
) -> tuple[np.ndarray, np.ndarray]:
    """Where a phrase stands in its turn or quotation; and whether it names its own speaker, or another."""
    opens = np.diff(voices.quotation, prepend=-1) > 0
    flags = (voices.turn >= 0, is_new_speaker, voices.quotation >= 0, opens, voices.closes >= 0)
    names = np.zeros(len(traits), np.int64)
    if labels := list(dict.fromkeys(turn.speaker for turn in document.prose.turns)):
        named = {label[:size]: index for index, label in enumerate(labels) for size in range(2, len(label) + 1)}
        speakers = np.array([named.get(each.word, -1) if each.noun else -1 for each in traits])
        names = np.where(speakers < 0, 0, np.where(speakers == voices.speaker, 1, 2))
    return TAG_ROWS + sum(flag << bit for bit, flag in enumerate(flags)), TAG_ROWS + (1 << len(flags)) + names
