"""Who speaks each labelled turn, and to whom."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from kosoado.discourse.decisions import BY_LABEL
from kosoado.discourse.entities import Entities
from kosoado.phrases.table import Table

_BY_NAME, _BY_ORDER = 0.8, 0.7  # the scores of an addressee who is called, or who speaks next to them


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
        self._is_modified = table.has_child(table.is_genitive)
        # Nouns in the prose, each with its speaker's label.
        self.named = dict(self._named_speakers()) if self._speakers else {}

    def _named_speakers(self) -> Iterator[tuple[int, int]]:
        table, mentions, labels = self._table, self._entities.mentions, dict[tuple[int, str, bool], list[int]]()
        is_candidate = table.is_noun_phrase & ~mentions.leans & np.isin(table.document, [*self._speakers])
        for row in np.flatnonzero(is_candidate & (table.flag("agent") | table.flag("name"))).tolist():
            owner = int(table.document[row])
            if (key := (owner, mentions.text.at(row), self._is_modified[row])) not in labels:
                labels[key] = self._labels_of(row, self._speakers[owner])
            if own := labels[key]:
                yield row, own[max(bisect_right(own, self._nodes.first_label + table.voices.turn[row]) - 1, 0)]

    def _labels_of(self, row: int, speakers: dict[str, list[int]]) -> list[int]:
        """Of the speaker that a noun is; or of the only one whose label begins with its name, as 鈴木課長 does."""
        mentions = self._entities.mentions
        if (text := self._bare_name(mentions.text.at(row))) in speakers:
            return speakers[text]
        titled = [labels for label, labels in speakers.items() if len(text) > 1 and label.endswith(text)]
        if len(titled) == 1 and not self._is_modified[row]:  # 先輩, but not 取引先の先輩
            return titled[0]
        name = mentions.name(row)
        core = "".join(name.parts) if name and name.kind == "person" and len(name.parts) > 1 else None
        alike = [
            labels for label, labels in speakers.items() if core and (label.startswith(core) or f"({core}" in label)
        ]
        return alike[0] if len(alike) == 1 and mentions.side.at(row) == "" else []

    def parties(self) -> Iterator[tuple[Party, Party | None]]:
        """Among several, a turn is for the one whom it calls; else whoever answers it; else whoever spoke before."""
        find, called, turns = self._entities.find, self._called(), self._nodes.turns
        asking = set(self._table.voices.turn[self._table["modality"].isin("question", "request")].tolist())
        addressee, last = None, (-1, -1)
        for index, (owner, _) in enumerate(turns):
            label, speakers = self._nodes.first_label + index, self._speakers[owner]
            is_answered = index + 1 < len(turns) and turns[index + 1][0] == owner and find(label + 1) != find(label)
            is_new = last != (owner, find(label))
            if len(speakers) == 2:
                addressee = Party(next(own[0] for own in speakers.values() if find(own[0]) != find(label)), BY_LABEL)
            elif label in called:
                addressee = Party(called[label], _BY_NAME)
            elif is_answered and (index in asking or last[0] != owner):
                addressee = Party(label + 1, _BY_ORDER)
            elif is_new:
                addressee = Party(label - 1, _BY_ORDER) if last[0] == owner else None
            last = owner, find(label)
            yield Party(label, BY_LABEL), addressee

    def _called(self) -> dict[int, int]:
        """For the turns that call another speaker by name, that one's label."""
        table, find, first = self._table, self._entities.find, self._nodes.first_label
        is_vocative = ~table.flag("case") & (table.flag("punctuation") | table.flag("topic")) & table.flag("in_turn")
        pairs = ((first + int(table.voices.turn[row]), label) for row, label in self.named.items() if is_vocative[row])
        return {own: label for own, label in pairs if find(own) != find(label)}
