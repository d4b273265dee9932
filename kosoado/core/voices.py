"""Which turn and which quotation each phrase of a document stands in."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kosoado.core.columns import Column
from kosoado.core.document import Document


class Voices(NamedTuple):
    """For each phrase: places in the document's turns and quotations, or -1."""

    turn: np.ndarray
    speaker: np.ndarray  # turns with the same label have the same
    quotation: np.ndarray  # the innermost
    marked: np.ndarray  # the outermost that has quotation marks
    closes: np.ndarray  # the quotation that it is the last phrase of. That phrase stands for the quotation

    @classmethod
    def of(cls, document: Document) -> Voices:
        size, turns = sum(len(sentence.phrases) for sentence in document.sentences), document.prose.turns
        voices = cls(*np.full((len(cls._fields), size), -1))
        if not (turns or document.quotations):
            return voices
        heads = np.array(
            [s.starts[phrase.start + phrase.shape.head] for s in document.sentences for phrase in s.phrases]
        )
        order = np.argsort(heads, kind="stable")
        speakers = Column.of(turn.speaker for turn in turns).codes
        for index, (first, stop) in enumerate(np.searchsorted(heads[order], [turn[:2] for turn in turns]).tolist()):
            voices.turn[order[first:stop]], voices.speaker[order[first:stop]] = index, speakers[index]
        bounds = np.searchsorted(heads[order], [each[:2] for each in document.quotations]).tolist()
        for index, (first, stop) in enumerate(bounds):
            if first < stop and voices.closes[order[stop - 1]] < 0:
                voices.closes[order[stop - 1]] = index
            voices.quotation[rows := order[first:stop]] = index
            if first < stop and document.quotations[index].is_marked and voices.marked[rows[0]] < 0:
                voices.marked[rows] = index
        return voices

    @classmethod
    def joined(cls, documents: Sequence[Document]) -> Voices:
        parts, turns, quotations = [], 0, 0
        for document in documents:
            own = np.array(cls.of(document))
            parts.append(np.where(own < 0, -1, own + np.array([turns, turns, *[quotations] * 3])[:, None]))
            turns, quotations = turns + len(document.prose.turns), quotations + len(document.quotations)
        return cls(*np.hstack(parts))

    @property
    def utterance(self) -> np.ndarray:
        """Quotations count up from 1, and turns down from -1. Narration is 0."""
        return np.where(self.quotation >= 0, self.quotation + 1, np.where(self.turn >= 0, -1 - self.turn, 0))
