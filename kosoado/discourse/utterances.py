"""Decides who speaks each quotation and to whom, and joins 私, あなた and 弊社 to those parties."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from kosoado.core.terms import PARTIES, Exophor, Role
from kosoado.discourse.conventions import Conventions
from kosoado.discourse.decisions import Decision
from kosoado.discourse.entities import Entities
from kosoado.discourse.turns import Party, Turns
from kosoado.phrases.table import Table

type Odds = dict[int, float]  # by candidate or by node
_GUESS, _DOUBT = 0.7, 0.3  # the weight of a guess from the frame alone, and of its being nobody that is known
_LEAST_ADDRESSEE = 0.2
_OTHER_MANNER, _SAME_MANNER = 0.4, 2.0  # for a speaker who has called themselves something else, or the same


class Utterances:
    """A context is a document's narration, a turn or a quotation, numbered in that order."""

    def __init__(self, table: Table, entities: Entities, turns: Turns, conventions: Conventions) -> None:
        self._table, self._entities, self._conventions = table, entities, conventions
        narrations, voices = len(table.documents), table.voices
        self.first_turn, self.first_quotation = narrations, narrations + len(entities.nodes.turns)
        self._outside = np.where(voices.turn >= 0, self.first_turn + voices.turn, table.document)
        self.context = np.where(voices.quotation >= 0, self.first_quotation + voices.quotation, self._outside)
        self.parties = [{role: self._unknown() for role in PARTIES} for _ in table.documents]
        self.parties += [
            {Role.SPEAKER: ours, Role.ADDRESSEE: theirs or self._unknown()} for ours, theirs in turns.parties()
        ]
        self.spoken: dict[int, int] = {}  # the quotations that are speech, each with its document
        self.sides: dict[tuple[int, str], int] = {}  # by a party's node and the kind of side
        self._beliefs: dict[int, Odds] = {}  # of each spoken quotation's speaker
        self._manners: defaultdict[int, Counter[str]] = defaultdict(Counter)  # what each speaker calls themselves

    def _unknown(self, score: float = 1) -> Party:
        return Party(self._entities.unsaid(), score)

    def decide(self, odds: dict[tuple[int, Role], Odds], words: Iterable[int], links: list[Decision]) -> None:
        """`odds` has the candidates of each quotation's last phrase, `words` mean a party, and `links` are direct."""
        table, by_context = self._table, defaultdict[int, list[int]](list)
        for row in sorted(words):
            by_context[int(self.context[row])].append(row)
        for context in range(self.first_quotation):
            self._bind(context, by_context[context])
        closing = {index: row for row, index in enumerate(table.voices.closes.tolist()) if index >= 0}
        odds = odds | self._guesses(closing, links)
        quotations = [(owner, each) for owner, document in enumerate(table.documents) for each in document.quotations]
        around: list[int] = []
        for index, (owner, quotation) in enumerate(quotations):
            while around and (quotations[around[-1]][0], quotations[around[-1]][1].end) <= (owner, quotation.start):
                around.pop()
            context, row = self.first_quotation + index, closing.get(index, -1)
            outer = self.parties[
                self.first_quotation + around[-1] if around else self._outside[row] if row >= 0 else owner
            ]
            speakers = odds.get((row, Role.SPEAKER), {Exophor.NONE: 1})
            if speakers.get(Exophor.NONE, 0) >= 0.5:
                self.parties.append(outer)
            else:
                self.spoken[index] = owner
                self.parties.append(
                    self._parties(index, speakers, odds.get((row, Role.ADDRESSEE), {}), outer, by_context[context])
                )
            self._bind(context, by_context[context])
            around.append(index)

    def _guesses(self, closing: dict[int, int], links: list[Decision]) -> dict[tuple[int, Role], Odds]:
        """From the words around a quotation, and from what its own मैं and तुम were linked to."""
        table, odds = self._table, dict[tuple[int, Role], Odds]()
        for index, rows in self._conventions.guess_parties(table).items():
            for role, row in zip(PARTIES, rows, strict=True):
                odds[closing[index], role] = {Exophor.SOMEONE: _DOUBT} | ({row: _GUESS} if row >= 0 else {})
        for link in (link for link in links if link.target >= 0 and table.party[link.anaphor]) if odds else ():
            question = closing.get(table.voices.quotation[link.anaphor], -1), [*PARTIES][table.party[link.anaphor] - 1]
            if question in odds and not self._entities.mentions.side.at(link.anaphor):
                odds[question][link.target] = odds[question].get(link.target, 0) + 2 * link.score
        return odds

    def _parties(
        self, index: int, speakers: Odds, addressees: Odds, outer: dict[Role, Party], words: list[int]
    ) -> dict[Role, Party]:
        belief = self._by_entity(speakers, outer)
        for word in {self._manner(row) for row in words} - {""}:
            for node in (node for node in belief if self._manners[node]):
                belief[node] *= _SAME_MANNER if self._manners[node][word] else _OTHER_MANNER
        total = sum(belief.values()) or 1
        self._beliefs[index] = belief = {node: mass / total for node, mass in belief.items() if mass > 0.01 * total}
        speaker = Party(*max(belief.items(), key=lambda item: item[1])) if belief else self._unknown(0)
        hearers = self._by_entity(addressees, outer)
        hearers.pop(speaker.node, None)
        addressee = Party(*max(hearers.items(), key=lambda item: item[1], default=(-1, 0)))
        share = addressee.score / (sum(hearers.values()) or 1)
        is_known = addressee.score >= _LEAST_ADDRESSEE
        return {Role.SPEAKER: speaker, Role.ADDRESSEE: Party(addressee.node, share) if is_known else self._unknown()}

    def _by_entity(self, odds: Odds, outer: dict[Role, Party]) -> Odds:
        """An earlier quotation hands its probability on to those who may have spoken it."""
        masses, closes, entities = defaultdict[int, float](float), self._table.voices.closes, self._entities
        for candidate, probability in odds.items():
            if candidate == Exophor.NONE:
                continue
            if candidate < 0:
                nodes = {outer[Role.SPEAKER].node if candidate == Exophor.AUTHOR else entities.unsaid(): 1.0}
            elif candidate < len(closes) and closes[candidate] >= 0:
                nodes = self._beliefs.get(int(closes[candidate]), {candidate: 1.0})
            else:
                nodes = {candidate: 1.0}
            for node, share in nodes.items():
                masses[entities.find(node)] += probability * share
        return masses

    def _manner(self, row: int) -> str:
        is_self = self._table["party"].at(row) == Role.SPEAKER.label and not self._entities.mentions.side.at(row)
        return self._table.traits[row].word if is_self else ""

    def _bind(self, context: int, words: list[int]) -> None:
        for row in words:
            self._entities.join(row, self.node_of(row, self.role_of(row)))
            if manner := self._manner(row):
                self._manners[self._entities.find(row)][manner] += 1

    def role_of(self, word: int) -> Role:
        return [*PARTIES][self._table.party[word] - 1]

    def party_at(self, row: int, role: Role) -> Party:
        return self.parties[self.context[row]][role]

    def node_of(self, row: int, role: Role, side: str | None = None) -> int:
        """Of the party, or of the party's side where that is what the phrase means."""
        node, side = self.party_at(row, role).node, self._entities.mentions.side.at(row) if side is None else side
        key = self._entities.find(node), side
        if side and key not in self.sides:
            self.sides[key] = self._entities.unsaid()
        return self.sides[key] if side else node

    def of_phrases(self, role: Role) -> np.ndarray:
        """The entity that is this party to each phrase's utterance."""
        return np.array([self._entities.find(own[role].node) for own in self.parties])[self.context]
