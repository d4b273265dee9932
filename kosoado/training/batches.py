"""Annotated documents as the engine's tables, so that training sees exactly what resolving will."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kosoado.batching import batched
from kosoado.document import Document
from kosoado.engine.table import Table
from kosoado.knowledge.base import KnowledgeBase
from kosoado.syntax.parser import Parser, segment
from kosoado.training.answers import Answers, answers_of
from kosoado.training.corpora import Gold


class Labelled(NamedTuple):
    gold: Gold
    document: Document
    answers: Answers


def parse_gold(golds: Sequence[Gold], parser: Parser) -> list[Labelled]:
    documents = parser.parse([segment(gold["text"]) for gold in golds])
    return [
        Labelled(gold, each, answers_of(gold, each))
        for gold, each in zip(golds, documents, strict=True)
        if each.sentences
    ]


class Batch:
    def __init__(self, items: Sequence[Labelled], table: Table) -> None:
        self.items, self.table = items, table

    def right(self, anaphors: np.ndarray, candidates: np.ndarray, role: str) -> np.ndarray:
        keys = []
        for anaphor in np.unique(anaphors).tolist():
            start = int(self.table.document_start[anaphor])
            for target in self.items[self.table.document[anaphor]].answers.right(anaphor - start, role):
                keys.append((anaphor << 32) + (target if target < 0 else target + start))
        return np.isin((anaphors << 32) + candidates, keys)

    def properties(self, rows: np.ndarray) -> np.ndarray:
        """-1 where there is no label."""
        pairs = zip(self.table.document[rows].tolist(), (rows - self.table.document_start[rows]).tolist(), strict=True)
        return np.array(
            [self.items[document].answers.properties.get(phrase, -1) for document, phrase in pairs], np.int64
        )


def groups_of(items: Sequence[Labelled], characters: int) -> Iterator[list[Labelled]]:
    return batched(items, lambda item: len(item.document.text), characters)


def batch_of(items: Sequence[Labelled], knowledge: KnowledgeBase) -> Batch:
    lang = items[0].document.lang
    assert lang
    return Batch(items, Table([item.document for item in items], lang, knowledge))
