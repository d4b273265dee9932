"""Once the utterances are decided: gives each link its party, and a party's link a mention of that party."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from kosoado.core.terms import PARTIES, Exophor, Role
from kosoado.discourse.decisions import Decision, Speech
from kosoado.discourse.entities import Entities
from kosoado.discourse.reasons import Reasons
from kosoado.discourse.utterances import Utterances
from kosoado.phrases.table import Table

ROLES_OF: dict[int, Role] = {exophor: role for role, exophor in PARTIES.items()}


class _Said(NamedTuple):
    """An entity's mentions, each kind in order."""

    labels: list[int]
    nouns: list[int]
    told: list[int]  # the narration's own 私 or あなた
    any: int | None


class Parties:
    def __init__(self, table: Table, entities: Entities, utterances: Utterances) -> None:
        self._table, self._entities, self._utterances, self._nodes = table, entities, utterances, entities.nodes
        self._said = cache(self._mentions_of)
        self._owners: dict[int, set[int]] = {}  # of each side
        for (party, _), side in utterances.sides.items():
            self._owners.setdefault(entities.find(side), set()).add(entities.find(party))
        self._of_phrases = {role.label: utterances.of_phrases(role).tolist() for role in PARTIES}
        # A quotation that is no speech has the parties of what is around it.
        self._narrations = {id(own) for own in utterances.parties[: utterances.first_turn]}

    def _mentions_of(self, root: int) -> _Said:
        nodes, leans = self._nodes, self._entities.mentions.leans
        members = sorted(self._entities.members(root), key=nodes.in_order)
        phrases = [node for node in members if not nodes.is_label(node)]
        labels = members[: len(members) - len(phrases)]
        nouns = [node for node in phrases if node >= nodes.size or not leans[node]]
        return _Said(
            labels,
            nouns,
            [node for node in phrases if node < nodes.size and self._table.party[node] and self._is_told(node)],
            next(iter(labels or nouns or members), None),
        )

    def _is_told(self, row: int) -> bool:
        return id(self._utterances.parties[self._utterances.context[row]]) in self._narrations

    def to_party(self, decision: Decision, role: Role, node: int) -> Decision:
        """The link as one to that party, or to its side."""
        row, said = decision.anaphor, self._said(self._entities.find(node))
        before = bisect_left(said.told, row)
        if said.labels:
            own = self._nodes.first_label + int(self._table.voices.turn[row])
            target = said.labels[max(bisect_right(said.labels, own) - 1, 0)]
        elif self._is_told(row):
            target = said.told[before - 1] if before else PARTIES[role]
        elif others := [each for each in self._nearest(said.nouns or said.told, row) if each != row]:
            target = others[0]
        else:
            target = Exophor[role.name]
        is_named = target >= 0 and not self._is_told(row)
        score = decision.score * (self._utterances.party_at(row, role).score if is_named else 1)
        entity = said.any if target < 0 else None
        return decision._replace(
            target=target, score=round(score, 3), is_attached=False, party=role.label, entity=entity
        )

    def _nearest(self, nodes: list[int], row: int) -> list[int]:
        """The latest before a phrase, and the first after it."""
        at = bisect_left(nodes, row, key=lambda node: node % self._nodes.size)
        return nodes[max(at - 1, 0) : at + 2]

    def placed(self, decision: Decision) -> Decision:
        if role := ROLES_OF.get(decision.target):
            node = self._utterances.party_at(decision.anaphor, role).node
            return self.to_party(decision, role, decision.anaphor if decision.role == Role.DIRECT else node)
        root = self._entities.find(decision.target)
        for party, nodes in self._of_phrases.items():
            if root == nodes[decision.anaphor]:
                return decision._replace(party=party)
        for party, nodes in self._of_phrases.items() if root in self._owners else ():
            if nodes[decision.anaphor] in self._owners[root]:
                return decision._replace(party=party)
        return decision

    def side_owners(self) -> dict[int, tuple[str, int]]:
        """For a mention of each side whose party has a label: the kind of side, and that label."""
        find, sides = self._entities.find, self._utterances.sides.items()
        known = ((self._said(find(node)).any, side, self._said(find(party)).labels) for (party, side), node in sides)
        return {node: (side, labels[0]) for node, side, labels in known if node is not None and labels}

    def speeches(self, reasons: dict[int, Reasons], by_label: Reasons | None) -> Iterator[Speech]:
        """`reasons` are by quotation."""
        utterances, quotations = self._utterances, [each for own in self._table.documents for each in own.quotations]
        spans = [
            (utterances.first_turn + index, owner, turn[:2], by_label)
            for index, (owner, turn) in enumerate(self._nodes.turns)
        ]
        spans += [
            (utterances.first_quotation + index, owner, quotations[index][:2], reasons.get(index))
            for index, owner in utterances.spoken.items()
        ]
        for context, owner, span, own in spans:
            parties = utterances.parties[context]
            speaker, addressee = (self._known(parties[role].node) for role in PARTIES)
            score = round(parties[Role.SPEAKER].score, 3)
            yield Speech(owner, span, speaker, addressee, score, context >= utterances.first_quotation, own)

    def _known(self, node: int) -> int | None:
        said = self._said(self._entities.find(node))
        return next(iter(said.labels or said.nouns or said.told), None)
