"""Annotated documents as the engine's tables, so that training sees exactly what resolving will."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from kosoado.core.arrays import of
from kosoado.core.batching import batched
from kosoado.core.document import Document
from kosoado.core.gold import Gold
from kosoado.core.keys import pair_keys
from kosoado.core.terms import PARTIES, Exophor, Role
from kosoado.engine import Engine
from kosoado.lang import language_of
from kosoado.language import Language
from kosoado.phrases.table import Table
from kosoado.scoring.conditions import Conditions
from kosoado.scoring.reading import Reading
from kosoado.scoring.settings import Settings
from kosoado.scoring.shortlist import Shortlist
from kosoado.scoring.tasks import Task
from kosoado.scoring.trained import Models
from kosoado.training.answers import NO_PARTY, Answers, answers_of


class Labelled(NamedTuple):
    gold: Gold
    document: Document
    answers: Answers


def parse_gold(golds: Iterable[Gold], language: Language, models: Models) -> list[Labelled]:
    """Those that are in this language."""
    own = [gold for gold in golds if language_of(gold["text"]) is language]
    segment = partial(language.grammar.segment, dictionary=models.knowledge.dictionary)
    documents = models.parser.parse(
        [segment(gold["text"], markup=gold.get("markup", "text")) for gold in own], language.grammar
    )
    return [
        Labelled(gold, each, answers_of(gold, each))
        for gold, each in zip(own, documents, strict=True)
        if each.sentences
    ]


class Batch(NamedTuple):
    items: Sequence[Labelled]
    table: Table

    @classmethod
    def of(cls, items: Sequence[Labelled], language: Language, models: Models) -> Batch:
        """With the referential properties that `classic` gives."""
        table = language.profile.table([item.document for item in items], models.knowledge)
        if language.profile.has_properties:
            table = models.properties("balanced").decide(Conditions(table)).conditions.table
        return cls(items, table)

    def right(self, anaphors: np.ndarray, candidates: np.ndarray, role: Role) -> np.ndarray:
        pairs = []
        for anaphor in np.unique(anaphors).tolist():
            start, answers = int(self.table.document_start[anaphor]), self.items[self.table.document[anaphor]].answers
            pairs += [
                (anaphor, target + start * (target >= 0)) for target in answers.right(anaphor - start, role.label)
            ]
        right = pair_keys(*np.array(pairs, np.int64).reshape(-1, 2).T)
        is_other = ~np.isin(candidates, [Exophor.NONE, *PARTIES.values()]) & ~of(candidates, self.table.flag("party"))
        return np.isin(pair_keys(anaphors, candidates), right) | (
            is_other & np.isin(pair_keys(anaphors, NO_PARTY), right)
        )

    def labelled(self, task: Task) -> np.ndarray:
        """The task's anaphors that the labels speak of."""
        anaphors = np.flatnonzero(task.anaphors(self.table))
        return anaphors[np.any([self.has_answers(anaphors, [role] * len(anaphors)) for role in task.roles], 0)]

    def right_in(self, shortlist: Shortlist) -> np.ndarray:
        right = np.zeros(len(shortlist), bool)
        for role in Role:
            rows = shortlist.role == role
            right[rows] = self.right(shortlist.anaphor[rows], shortlist.candidate[rows], role)
        return right

    def is_labelled(self, shortlist: Shortlist) -> np.ndarray:
        return self.has_answers(shortlist.anaphor, shortlist.role)

    def has_answers(self, anaphors: np.ndarray, roles: Iterable[int]) -> np.ndarray:
        answers = (self.items[owner].answers for owner in self.table.document[anaphors])
        questions = zip(answers, (anaphors - self.table.document_start[anaphors]).tolist(), roles, strict=True)
        return np.array([bool(own.right(anaphor, Role(role).label)) for own, anaphor, role in questions], bool)

    def properties(self, rows: np.ndarray) -> np.ndarray:
        """-1 where there is no label."""
        pairs = zip(self.table.document[rows].tolist(), (rows - self.table.document_start[rows]).tolist(), strict=True)
        return np.array(
            [self.items[document].answers.classes.get("property", {}).get(phrase, -1) for document, phrase in pairs],
            np.int64,
        )


def in_batches(items: Sequence[Labelled], characters: int) -> Iterator[list[Labelled]]:
    return batched(items, lambda item: len(item.document.text), characters)


type Read = tuple[Batch, Reading]


def read_all(engine: Engine, items: Sequence[Labelled], settings: Settings) -> list[Read]:
    readings = [
        (group, engine.read([item.document for item in group], settings)) for group in in_batches(items, 20_000)
    ]
    return [(Batch(group, reading.table), reading) for group, reading in readings]
