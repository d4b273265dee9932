"""Decides who speaks each quotation and to whom, and joins 私, あなた and 弊社 to those parties."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby

import numpy as np

from kosoado.core.terms import PARTIES, Exophor, Role
from kosoado.discourse.conventions import Conventions
from kosoado.discourse.conversation import Odds, Said, Side, weigh
from kosoado.discourse.decisions import Decision
from kosoado.discourse.entities import Entities
from kosoado.discourse.turns import Party, Turns
from kosoado.phrases.table import Table

_GUESS, _DOUBT = 0.7, 0.3  # the weight of a guess from the frame alone, and of its being nobody that is known
_STRANGER = 0.3  # the models say "someone" where they are lost, and the conversation may know better
_BY_CONVENTION = 0.9  # that a letter's salutation or signature names a party
_LEAST_ADDRESSEE = 0.2
_NEGLIGIBLE = 0.002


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
        for role, row, company in conventions.correspondents(table):
            self.parties[table.document[row]][role] = Party(row, _BY_CONVENTION)
            self.sides |= {(entities.find(row), "company"): company} if company >= 0 else {}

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
        outers: list[int] = []  # the context around each
        around: list[int] = []
        for index, (owner, quotation) in enumerate(quotations):
            while around and (quotations[around[-1]][0], quotations[around[-1]][1].end) <= (owner, quotation.start):
                around.pop()
            row = closing.get(index, -1)
            outers.append(
                self.first_quotation + around[-1] if around else int(self._outside[row]) if row >= 0 else owner
            )
            if odds.get((row, Role.SPEAKER), {Exophor.NONE: 1}).get(Exophor.NONE, 0) < 0.5:
                self.spoken[index] = owner
            around.append(index)
        conversation = self._conversation(closing, odds, outers, by_context)
        for _, own in groupby(conversation, self.spoken.__getitem__):
            weigh([*map(conversation.__getitem__, own)])
        for index, outer in enumerate(outers):
            said, context = conversation.get(index), self.first_quotation + index
            self.parties.append(self._parties(said, self.parties[outer]) if said else self.parties[outer])
            self._bind(context, by_context[context])

    def _conversation(
        self,
        closing: dict[int, int],
        odds: dict[tuple[int, Role], Odds],
        outers: list[int],
        words: dict[int, list[int]],
    ) -> dict[int, Said]:
        table, found, latest = self._table, dict[int, Said](), dict[int, int]()
        narration = np.append(0, ((table.voices.quotation < 0) & ~table["pos"].isin("SYM")).cumsum())
        for index in self.spoken:
            row, outer = closing[index], outers[index]
            # The speaker of a quotation around this one is not known yet, so its exophor stands for it.
            narrator = self.parties[outer][Role.SPEAKER].node if outer < self.first_quotation else Exophor.AUTHOR
            speaker, addressee = (self._side(odds.get((row, role), {}), narrator, found) for role in PARTIES)
            own = (each for each in words[self.first_quotation + index] if self.role_of(each) == Role.SPEAKER)
            manner = next((table.traits[each].word for each in own if not self._entities.mentions.side.at(each)), "")
            found[index] = said = Said(speaker, addressee, manner)
            if outer in latest and narration[row] == narration[closing[latest[outer]]] and outer < self.first_quotation:
                said.neighbours.append(found[latest[outer]])
                found[latest[outer]].neighbours.append(said)
            latest[outer] = index
        return found

    def _side(self, odds: Odds, narrator: int, earlier: dict[int, Said]) -> Side:
        side, closes, entities = Side(defaultdict(float), {}), self._table.voices.closes, self._entities
        for candidate, probability in odds.items():
            if 0 <= candidate < len(closes) and closes[candidate] in earlier:
                side.as_speaker_of[earlier[closes[candidate]]] = probability
            elif candidate != Exophor.NONE and probability > _NEGLIGIBLE:
                node = narrator if candidate == Exophor.AUTHOR else entities.unsaid() if candidate < 0 else candidate
                side.named[entities.find(node)] += probability * (_STRANGER if candidate == Exophor.SOMEONE else 1)
        return side

    def _parties(self, said: Said, outer: dict[Role, Party]) -> dict[Role, Party]:
        def likeliest(odds: Odds) -> Party:
            node = max(odds, key=odds.__getitem__)
            share = odds[node] / sum(odds.values())
            return Party(outer[Role.SPEAKER].node if node == Exophor.AUTHOR else node, share)

        speakers = said.speaker.belief
        speaker = likeliest(speakers) if speakers else self._unknown(0)
        hearers = {node: mass for node, mass in said.addressee.belief.items() if node != speaker.node}
        is_known = max(hearers.values(), default=0) >= _LEAST_ADDRESSEE
        return {Role.SPEAKER: speaker, Role.ADDRESSEE: likeliest(hearers) if is_known else self._unknown()}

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

    def _bind(self, context: int, words: list[int]) -> None:
        for row in words:
            self._entities.join(row, self.node_of(row, self.role_of(row)))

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
