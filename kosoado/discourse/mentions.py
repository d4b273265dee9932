"""Decides, from left to right, which entity each noun joins: on the evidence of all its mentions, within hard facts."""

from collections import defaultdict

import numpy as np

from kosoado.core.arrays import per_group
from kosoado.core.terms import PARTIES, Exophor
from kosoado.discourse.conventions import Conventions
from kosoado.discourse.decisions import targets_of
from kosoado.discourse.entities import Entities
from kosoado.discourse.selection import Chosen
from kosoado.discourse.vetoes import Vetoes
from kosoado.phrases.table import Table
from kosoado.scoring.settings import Settings

_NEGLIGIBLE = 0.005
_MOST_REMOVED = 0.7  # where the facts rule out more than this, the models have not understood the text
_OWN_LINK = 0.5  # from which a word for a party is believed to repeat a noun


class Joiner:
    """Links to a party, or to a word for one, wait until the utterances are decided."""

    def __init__(
        self, table: Table, entities: Entities, vetoes: Vetoes, conventions: Conventions, settled: set[int]
    ) -> None:
        self._table, self._entities, self._vetoes, self._settled = table, entities, vetoes, settled
        is_side = entities.mentions.side.is_set
        is_marked = table.flag("in_turn") | (table.flag("quoted") & conventions.trusts_marks)
        self._is_party_word = table.flag("party") & (conventions.trusts_marks | table.flag("in_turn"))
        self._is_bound = self._is_party_word & is_marked & ~is_side
        # The words that mean a party to their utterance, with the probability that they refer at all.
        self.party_words = dict.fromkeys(np.flatnonzero(self._is_party_word & table.flag("in_turn")).tolist(), 1.0)
        self.waiting: set[int] = set()

    def decide(self, chosen: Chosen, settings: Settings) -> tuple[Chosen, np.ndarray]:
        """The links that stand, and their nodes."""
        ranking, probabilities = chosen.ranking, chosen.probabilities.copy()
        shortlist, pairs, targets = ranking.shortlist, ranking.pairs, targets_of(ranking, self._entities.mentions)
        referents = targets
        for role, exophor in PARTIES.items():
            is_own_word = pairs.is_party(role) & pairs.has_same_speaker & self._is_party_word[pairs.other]
            referents = np.where(is_own_word, exophor, referents)
        is_waiting = np.isin(referents, [*PARTIES.values()]) | (pairs.in_text & self._is_party_word[pairs.other])
        refers, repeats = (
            per_group(np.add, chosen.own * mask, shortlist.question)
            for mask in (shortlist.is_link & (shortlist.candidate != Exophor.SOMEONE), pairs.in_text & ~is_waiting)
        )
        is_party = self._is_party_word[shortlist.anaphor] & (self._is_bound[shortlist.anaphor] | (repeats < _OWN_LINK))
        is_party &= refers > 0.3
        self.party_words |= dict(zip(shortlist.anaphor[is_party].tolist(), refers[is_party].tolist(), strict=True))
        is_apposed = ~self._table.flag("particle")[pairs.other] | self._table.flag("parenthetical")[shortlist.anaphor]
        is_beside = (pairs.sentences_apart == 0) & ((is_apposed & (abs(pairs.distance) <= 2)) | pairs.is_attached)
        is_pronoun = ranking.classes.get("pronoun", np.zeros(len(shortlist), bool))
        least = np.where(is_pronoun, _NEGLIGIBLE, ranking.by_class(settings.thresholds))
        # A paper's search may take a candidate that is not the likeliest.
        is_imposed = probabilities < per_group(np.maximum, probabilities * shortlist.is_link, shortlist.question) - 1e-6
        is_third = (
            self._table["pronoun"].isin("third")[shortlist.anaphor]
            & (self._table.voices.utterance != 0)[shortlist.anaphor]
        )
        is_possible = shortlist.is_link & ~(is_third & np.isin(referents, [*PARTIES.values()]))
        live = np.flatnonzero((chosen.own > _NEGLIGIBLE) & is_possible)
        bounds = (
            np.searchsorted(shortlist.question[live], shortlist.question[chosen.rows], side)
            for side in ("left", "right")
        )
        options = list(
            zip(live.tolist(), *(each[live].tolist() for each in (referents, chosen.own, is_beside)), strict=True)
        )
        rows = []
        for row, first, stop in zip(chosen.rows.tolist(), *bounds, strict=True):
            anaphor = int(shortlist.anaphor[row])
            if is_party[row] or anaphor in self._settled:
                continue
            own = (
                [(row, int(referents[row]), float(probabilities[row]), True)]
                if is_imposed[row]
                else options[first:stop]
            )
            best, probability = self._best(anaphor, own)
            if best < 0 or (probability < least[best] and referents[best] != referents[row]):
                continue
            rows.append(best)
            probabilities[best] = probability
            if is_waiting[best]:
                self.waiting.add(anaphor)
            elif targets[best] >= 0:
                self._entities.join(anaphor, int(targets[best]))
        return chosen._replace(rows=np.array(rows, np.int64), probabilities=probabilities), targets[rows]

    def _best(self, anaphor: int, options: list[tuple[int, int, float, bool]]) -> tuple[int, float]:
        """The likeliest row of the likeliest entity that it can join, and that entity's probability."""
        entities, by_entity = self._entities, defaultdict[int, list[tuple[float, int, bool]]](list)
        for row, node, probability, is_beside in options:
            by_entity[entities.find(node)].append((probability, row, is_beside))
        masses = {root: sum(each[0] for each in own) for root, own in by_entity.items()}
        removed = 0.0
        for root in sorted(masses, key=masses.__getitem__, reverse=True):
            _, row, is_beside = max(by_entity[root])
            is_possible = root < 0 or entities.can_join(anaphor, root, is_alias=is_beside)
            if is_possible and not self._vetoes.forbid_joining(anaphor, root):
                return row, min(masses[root] / (1 - min(removed, _MOST_REMOVED)), 1)
            removed += masses[root]
        return -1, 0
