"""Passages with their answers, as the encoder learns from them."""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kosoado.core.document import Document
from kosoado.core.terms import PARTIES, SPECIALS
from kosoado.core.voices import Voices
from kosoado.models.layout import CLASSES, Passage
from kosoado.models.subwords import Vocabulary
from kosoado.training.answers import NO_PARTY, Answers

_EARLIER, _LATER = 4, 2  # an entity's nearest mentions, which are the ones that resolving offers as candidates
_CONTENT = re.compile("▁?[ァ-ー一-鿿]+")
_INVENTED = re.compile("[ァ-ヶ]{1,2}")


class Lesson(NamedTuple):
    """Its links are rows of (relation, anaphor, column). Columns are the specials, and then the passage's phrases."""

    passage: Passage
    sentence: np.ndarray  # of each phrase; a parenthesis is one of its own
    is_noun: np.ndarray
    closes_quotation: np.ndarray
    right: np.ndarray = np.zeros((0, 3), np.int64)  # a column may be `NO_PARTY`
    ignored: np.ndarray = np.zeros((0, 3), np.int64)  # right too, but neither taught nor held against the network
    classes: np.ndarray = np.zeros((0, 3), np.int64)  # rows of (kind, phrase, class)
    weight: float = 1


def lessons_of(
    document: Document, passages: Iterable[Passage], answers: Answers | None = None, relations: Sequence[str] = ()
) -> Iterator[Lesson]:
    sentence = np.repeat(range(len(document.sentences)), [len(each.phrases) for each in document.sentences])
    is_noun = np.array([phrase.shape.traits.noun for each in document.sentences for phrase in each.phrases])
    closes = Voices.of(document).closes >= 0
    for passage in passages:
        lesson = Lesson(passage, *(column[passage.rows] for column in (sentence, is_noun, closes)))
        yield _with_answers(lesson, answers, relations) if answers else lesson


def _with_answers(lesson: Lesson, answers: Answers, relations: Sequence[str]) -> Lesson:
    rows, utterance = lesson.passage.rows.tolist(), lesson.passage.positions.utterance.tolist()
    places = {row: place for place, row in enumerate(rows)}
    specials = {int(exophor): column for column, exophor in enumerate(SPECIALS.values())} | {NO_PARTY: NO_PARTY}
    right, ignored = [], []
    for index, relation in enumerate(relations):
        for place, row in enumerate(rows):
            targets = answers.parents.get(row, set()) if relation == "parent" else answers.right(row, relation)
            mentions = sorted(places[target] for target in targets if target in places)
            taught = [each for each in mentions if each < place][-_EARLIER:]
            taught += [each for each in mentions if each > place][:_LATER]
            # A party is told by the utterance's own forms, whoever turns out to be speaking.
            if utterance[place] and not lesson.closes_quotation[place] and not targets.isdisjoint(PARTIES.values()):
                taught = [each for each in taught if utterance[each] == utterance[place]]
            right += [(index, place, specials[target]) for target in targets if target in specials]
            right += [(index, place, len(SPECIALS) + each) for each in taught]
            ignored += [(index, place, len(SPECIALS) + each) for each in mentions if each not in taught]
    classes = [
        (kind, places[row], label)
        for kind, name in enumerate(CLASSES)
        for row, label in answers.classes.get(name, {}).items()
        if row in places
    ]
    arrays = (np.array(each, np.int64).reshape(-1, 3) for each in (right, ignored, classes))
    # Where only the hard cases are labelled, each says more.
    return Lesson(*lesson[:4], *arrays)._replace(weight=1 if answers.complete else 2)


class Masker:
    """Turns content words into invented ones, so that the encoder is unsure where it does not know the words."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._is_content = np.array([bool(_CONTENT.fullmatch(piece)) for piece, _ in vocabulary])
        self._invented = [index for index, (piece, _) in enumerate(vocabulary) if _INVENTED.fullmatch(piece)]

    def masked(self, lesson: Lesson, shuffler: random.Random) -> Lesson:
        """A word becomes the same invention throughout the passage."""
        subwords, share = lesson.passage.subwords, shuffler.uniform(0.2, 0.9)
        distinct, which = np.unique(subwords, return_inverse=True)
        for index in np.flatnonzero(self._is_content[distinct]) if self._invented else ():
            if shuffler.random() < share:
                distinct[index] = shuffler.choice(self._invented)
        return lesson._replace(passage=lesson.passage._replace(subwords=distinct[which]))

    def some_masked(self, lessons: Sequence[Lesson], share: float) -> list[Lesson]:
        shuffler = random.Random(0)
        chosen = shuffler.sample(lessons, int(share * len(lessons))) if self._invented else []
        return [self.masked(lesson, shuffler) for lesson in chosen]
