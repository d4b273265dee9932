"""The discourse stage. Each decision is made once, and is evidence for the next: entities, speakers, arguments."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from kosoado.core.arrays import is_any_of, of
from kosoado.core.terms import CASES, PARTIES, Exophor, Role
from kosoado.discourse.adjuncts import adjuncts
from kosoado.discourse.conventions import Conventions, Fact
from kosoado.discourse.conversation import Odds
from kosoado.discourse.decisions import BY_LABEL, Decision, targets_of
from kosoado.discourse.entities import Entities
from kosoado.discourse.mentions import Joiner
from kosoado.discourse.methods import Method
from kosoado.discourse.parties import ROLES_OF, Parties
from kosoado.discourse.reasons import Explainer, Reasons, plain_reason
from kosoado.discourse.selection import Chosen
from kosoado.discourse.terms import BY_DICTIONARY, aliases
from kosoado.discourse.turns import Turns
from kosoado.discourse.utterances import Utterances
from kosoado.discourse.vetoes import Vetoes
from kosoado.scoring.ranking import Referents, by_referent
from kosoado.scoring.reading import Reading
from kosoado.scoring.settings import Settings
from kosoado.scoring.tournament import TYPES

_REPEATED = 0.6  # the score of a repeated name that the models left alone
_SURE_ENOUGH = 0.5  # of a party, for a noun that is linked to it to bring its whole entity along


class Discourse:
    """For one table. Going through `choices` fills `decisions`, `joins` and `quotation_reasons`."""

    def __init__(
        self,
        reading: Reading,
        settings: Settings,
        method: Method,
        conventions: Conventions,
        explainer: Explainer | None = None,
    ) -> None:
        self._reading, self._settings, self._method, self._conventions = reading, settings, method, conventions
        self._table, self._explainer = reading.table, explainer
        self.entities = Entities(self._table, conventions)
        self._turns = Turns(self._table, self.entities, conventions.bare_name)
        self._utterances = Utterances(self._table, self.entities, self._turns, conventions)
        self._vetoes = Vetoes(reading.scorer, self.entities)
        self._aliases = {row: other for row, other in aliases(self._table).items() if row not in self._turns.named}
        self._likeliest = np.zeros(len(self._table.rows))  # of each noun's antecedents in the text
        self._certainty = np.ones(len(self._table.rows))  # that a pronoun is the entity that it joined
        self.decisions: list[Decision] = []
        self.joins = [*self._turns.joins, *map(tuple, np.transpose(self.entities.mentions.joins).tolist())]
        self.quotation_reasons: dict[int, Reasons] = {}

    @cached_property
    def parties(self) -> Parties:
        return Parties(self._table, self.entities, self._utterances)

    def choices(self) -> Iterator[Chosen]:
        """In parts, so that a long document's features are never all in memory."""
        table, role = self._table, self._reading.shortlist.role
        joiner = Joiner(table, self.entities, self._vetoes, self._conventions, {*self._turns.named, *self._aliases})
        yield from self._mentions(joiner, np.flatnonzero(role == Role.DIRECT))
        yield from self._speakers(joiner, np.flatnonzero(is_any_of(role, PARTIES)))
        self._settle(joiner)
        yield from self._arguments(np.flatnonzero(is_any_of(role, [*CASES, Role.INDIRECT])))
        self.decisions += self._pointing_outside()
        if self._reading.profile.has_adjuncts:
            self.decisions += map(self.parties.placed, adjuncts(table, self._reading.classes, bool(self._explainer)))
        self.decisions.sort(key=lambda decision: decision[:2])

    def _reason(self, reason: str) -> Reasons | None:
        return plain_reason(reason) if self._explainer else None

    def _decisions(self, chosen: Chosen, targets: np.ndarray, certainty: np.ndarray | float = 1) -> list[Decision]:
        shortlist, pairs, rows = chosen.ranking.shortlist, chosen.ranking.pairs, chosen.rows
        scores, is_nominal = chosen.calibrated(self._settings) * certainty, pairs.in_text & ~shortlist.is_case
        np.maximum.at(self._likeliest, shortlist.anaphor[is_nominal], chosen.probabilities[is_nominal])
        columns = shortlist.anaphor[rows], shortlist.role[rows], targets, scores[rows].round(3), pairs.is_attached[rows]
        reasons = self._explainer.links(chosen, scores) if self._explainer and len(rows) else [None] * len(rows)
        return list(map(Decision, *(column.tolist() for column in columns), reasons, strict=True))

    def _mentions(self, joiner: Joiner, rows: np.ndarray) -> Iterator[Chosen]:
        for row, label in self._turns.named.items():
            self.entities.join(row, label)
            self.decisions.append(
                Decision(row, Role.DIRECT, label, BY_LABEL, reasons=self._reason("a speaker's label has this name"))
            )
        for row, earlier in self._aliases.items():
            self.entities.join(row, earlier)
            reasons = self._reason("the dictionary makes them one entity")
            self.decisions.append(Decision(row, Role.DIRECT, earlier, BY_DICTIONARY, reasons=reasons))
        likely = self._reading.shortlist.take(rows).likely_links
        referents = Referents(self._conventions.referents(self._table, likely.anaphor, likely.candidate))
        for ranked in self._method.choose(self._reading, self._settings, rows, referents):
            chosen, targets = joiner.decide(ranked, self._settings)
            self.decisions += self._decisions(chosen, targets)
            yield chosen
        self.decisions += self._repeated_names()

    def _repeated_names(self) -> list[Decision]:
        entities, linked, found = self.entities, {each.anaphor for each in self.decisions}, []
        for row, earlier in np.transpose(entities.mentions.repeats).tolist():
            is_free = row not in linked and entities.find(row) != entities.find(earlier)
            if is_free and entities.can_join(row, earlier) and not self._vetoes.forbid_joining(row, earlier):
                entities.join(row, earlier)
                reasons = self._reason("it repeats an earlier name, or part of one")
                found.append(Decision(row, Role.DIRECT, earlier, _REPEATED, reasons=reasons))
        return found

    def _speakers(self, joiner: Joiner, rows: np.ndarray) -> Iterator[Chosen]:
        table, odds = self._table, dict[tuple[int, Role], Odds]()
        referents = Referents(
            np.where(table.voices.closes >= 0, -len(Exophor) - 1 - table.rows, self.entities.of_phrases())
        )
        for chosen in self._method.choose(self._reading, self._settings, rows, referents):
            shortlist = chosen.ranking.shortlist
            targets = np.where(
                of(shortlist.candidate, table.voices.closes >= 0),
                shortlist.candidate,
                targets_of(chosen.ranking, self.entities.mentions),
            )
            for row, role, target, probability in zip(
                *(each.tolist() for each in (shortlist.anaphor, shortlist.role, targets, chosen.own)), strict=True
            ):
                own = odds.setdefault((row, Role(role)), {})
                own[target] = own.get(target, 0) + probability
            if self._explainer and len(spoken := chosen.rows[shortlist.role[chosen.rows] == Role.SPEAKER]):
                reasons = self._explainer.links(chosen._replace(rows=spoken), chosen.calibrated(self._settings))
                self.quotation_reasons |= zip(
                    table.voices.closes[shortlist.anaphor[spoken]].tolist(), reasons, strict=True
                )
            yield chosen
        linked = {each.anaphor for each in self.decisions}
        self._utterances.decide(odds, joiner.party_words.keys() - linked, self.decisions)

    def _settle(self, joiner: Joiner) -> None:
        """Joins what waited for the parties, and makes the direct links final."""
        linked, utterances = {each.anaphor for each in self.decisions}, self._utterances
        standing = [each for each in self.decisions if self._has_joined(each, each.anaphor in joiner.waiting)]
        for row, refers in joiner.party_words.items():
            if row not in linked:
                role = utterances.role_of(row)
                reasons = self._reason(f"this word means the {role.label} of its utterance")
                standing.append(Decision(row, Role.DIRECT, PARTIES[role], min(refers, 0.99), reasons=reasons))
        self.decisions = [
            *self._led_to_nouns(sorted(map(self.parties.placed, standing), key=lambda each: each.anaphor))
        ]

    def _has_joined(self, link: Decision, has_waited: bool) -> bool:
        entities, utterances, row = self.entities, self._utterances, link.anaphor
        if not has_waited:
            names_side = self._table.party[row] and entities.mentions.side.at(row) and link.target >= 0  # as 弊社 can
            if names_side and entities.can_join(row, side := utterances.node_of(row, utterances.role_of(row))):
                entities.join(row, side)
            return True
        node = link.target
        if role := ROLES_OF.get(link.target):
            is_body = entities.mentions.type[row] == Fact.ORGANIZATION.bit_length() - 1
            node = utterances.node_of(row, role, "company" if is_body else None)
            if len(entities.members(row)) > 1 and utterances.party_at(row, role).score * link.score < _SURE_ENOUGH:
                return False
        if is_possible := entities.can_join(row, node):
            entities.join(row, node)
        return is_possible

    def _led_to_nouns(self, decisions: list[Decision]) -> Iterator[Decision]:
        """A chain of pronouns leads to the noun that its first one took, and is no surer than that link."""
        size, leans, nouns = len(self._table.rows), self.entities.mentions.leans, dict[int, int]()
        for decision in decisions:
            if leans[decision.anaphor] and decision.target >= 0:
                if decision.target < size:
                    score = min(decision.score, float(self._certainty[decision.target]))
                    decision = decision._replace(target=nouns.get(decision.target, decision.target), score=score)
                if decision.target >= size or not leans[decision.target]:
                    nouns[decision.anaphor], self._certainty[decision.anaphor] = decision.target, decision.score
            yield decision

    def _arguments(self, rows: np.ndarray) -> Iterator[Chosen]:
        referents = Referents(self.entities.of_phrases(), *map(self._utterances.of_phrases, PARTIES))
        if self._vetoes:
            own = self._reading.shortlist.take(rows)
            rows = rows[~self._vetoes.forbid(own.anaphor, own.role, referents.of(own))]
        for chosen in self._method.choose(self._reading, self._settings, rows, referents):
            ranking = chosen.ranking
            # An entity is as likely as its mentions together, each by how surely it is that entity.
            sure = chosen.own * np.where(ranking.pairs.in_text, self._certainty[ranking.pairs.other], 1)
            certainty = by_referent(ranking.shortlist, ranking.referent, sure) / chosen.probabilities.clip(1e-9)
            targets = targets_of(ranking, self.entities.mentions)[chosen.rows]
            decisions = self._decisions(chosen, targets, np.where(ranking.pairs.is_attached, 1, certainty.clip(0, 1)))
            self.decisions += map(self.parties.placed, decisions)
            yield chosen

    def _pointing_outside(self) -> Iterator[Decision]:
        """A determined noun that points to nothing in the text points outside it."""
        outcome = self._reading.outcome
        linked = {decision.anaphor for decision in self.decisions if decision.role not in CASES}
        for noun, types in zip(outcome.anaphors.tolist(), outcome.types.tolist(), strict=True):
            if noun not in linked:
                score = round((1 - float(self._likeliest[noun]) + types[TYPES.index("exophoric")]) / 2, 3)
                yield Decision(
                    noun,
                    Role.DIRECT,
                    Exophor.OUTSIDE,
                    score,
                    reasons=self._reason("no candidate in the text is likely enough"),
                )
