"""Who speaks each labelled turn, and to whom."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from kosoado.discourse.decisions import BY_LABEL
from kosoado.discourse.entities import Entities
from kosoado.phrases.table import Table

_BY_NAME, _BY_REPLY = 0.8, 0.55  # how often the one who is called, or who speaks next to them, is the one addressed


class Party(NamedTuple):
    node: int
    score: float


class Turns:
    def __init__(self, table: Table, entities: Entities, bare_name: Callable[[str], str]) -> None:
        self._table, self._entities, self._bare_name, self._nodes = table, entities, bare_name, entities.nodes
        self._speakers: dict[int, dict[str, list[int]]] = {}  # each document's, with their labels
        self.joins: list[tuple[int, int]] = []
        for label, (owner, turn) in enumerate(self._nodes.turns, self._nodes.first_label):
            (own := self._speakers.setdefault(owner, {}).setdefault(bare_name(turn.speaker), [])).append(label)
            self.joins.append((label, own[0]))
            entities.join(label, own[0])
        self.named = dict(self._named_speakers())  # nouns in the prose, each with its speaker's label

    def _named_speakers(self) -> Iterator[tuple[int, int]]:
        table, mentions, labels = self._table, self._entities.mentions, dict[tuple[int, str], list[int]]()
        is_candidate = table.is_noun_phrase & ~mentions.leans & np.isin(table.document, [*self._speakers])
        for row in np.flatnonzero(is_candidate & (table.flag("agent") | table.flag("name"))).tolist():
            owner, text = int(table.document[row]), mentions.text.at(row)
            if (owner, text) not in labels:
                labels[owner, text] = self._labels_of(row, self._speakers[owner])
            if own := labels[owner, text]:
                yield row, own[max(bisect_right(own, self._nodes.first_label + table.voices.turn[row]) - 1, 0)]

    def _labels_of(self, row: int, speakers: dict[str, list[int]]) -> list[int]:
        """Of the speaker that a noun is; or of the only one whose label begins with its name, as 鈴木課長 does."""
        mentions = self._entities.mentions
        if (text := self._bare_name(mentions.text.at(row))) in speakers:
            return speakers[text]
        name = mentions.name(row)
        core = "".join(name.parts) if name and name.kind == "person" and len(name.parts) > 1 else None
        alike = [
            labels for label, labels in speakers.items() if core and (label.startswith(core) or f"({core}" in label)
        ]
        return alike[0] if len(alike) == 1 and mentions.side.at(row) == "" else []

    def parties(self) -> Iterator[tuple[Party, Party | None]]:
        find, called = self._entities.find, dict[int, int]()
        is_vocative = ~self._table.flag("case") & (self._table.flag("punctuation") | self._table.flag("topic"))
        for row, label in self.named.items():
            own = self._nodes.first_label + int(self._table.voices.turn[row])
            if is_vocative[row] and own >= self._nodes.first_label and find(label) != find(own):
                called[own] = label
        addressee, last = None, (-1, -1)
        for label, (owner, _) in enumerate(self._nodes.turns, self._nodes.first_label):
            speakers = self._speakers[owner]
            if len(speakers) == 2:
                addressee = Party(next(own[0] for own in speakers.values() if find(own[0]) != find(label)), BY_LABEL)
            elif label in called:
                addressee = Party(called[label], _BY_NAME)
            elif last != (owner, find(label)):
                neighbours = [label - 1] if last[0] == owner else [own[0] for own in speakers.values()][1:2]
                addressee = Party(neighbours[0], _BY_REPLY) if neighbours else None
            last = owner, find(label)
            yield Party(label, BY_LABEL), addressee
