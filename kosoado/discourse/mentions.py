"""Decides, from left to right, which entity each noun joins: on the evidence of all its mentions, within hard facts."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kosoado.core.arrays import is_any_of, of, per_group
from kosoado.core.terms import PARTIES, Exophor
from kosoado.discourse.conventions import Conventions
from kosoado.discourse.decisions import targets_of
from kosoado.discourse.entities import Entities
from kosoado.discourse.selection import Chosen
from kosoado.discourse.vetoes import Vetoes
from kosoado.phrases.pairs import Pairs
from kosoado.phrases.table import Table
from kosoado.scoring.settings import Settings

_NEGLIGIBLE = 0.005
_MOST_REMOVED = 0.7  # where the facts rule out more than this, the models have not understood the text
_OWN_LINK = 0.5  # from which a word for a party is believed to repeat a noun
_REFERS = 0.3  # under which 私たち is people in general, or part of a title


class _Option(NamedTuple):
    probability: float
    row: int
    node: int
    is_beside: bool  # in apposition, in brackets or as a predicate
    is_asked_for: bool  # by a user's rule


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
        is_sure = self._is_party_word & (table.flag("in_turn") | entities.mentions.side.isin("company"))
        self.party_words = dict.fromkeys(np.flatnonzero(is_sure).tolist(), 1.0)
        self.waiting: set[int] = set()

    def decide(self, chosen: Chosen, settings: Settings) -> tuple[Chosen, np.ndarray]:
        """The links that stand, and their nodes."""
        ranking, probabilities = chosen.ranking, chosen.probabilities.copy()
        targets = targets_of(ranking, self._entities.mentions)
        referents = self._with_own_words_as_parties(ranking.pairs, targets)
        waits = is_any_of(referents, PARTIES.values()) | of(ranking.shortlist.candidate, self._is_party_word)
        is_party = self._note_party_words(chosen, waits)
        least = np.where(ranking.is_pronoun, _NEGLIGIBLE, ranking.by_class(settings.thresholds))
        rows = []
        for row, options in zip(chosen.rows.tolist(), self._options(chosen, referents), strict=True):
            anaphor = int(ranking.shortlist.anaphor[row])
            if is_party[row] or anaphor in self._settled:
                continue
            best, probability = self._best(anaphor, options, bool(ranking.is_pronoun[row]))
            if best < 0 or (probability < least[best] and referents[best] != referents[row]):
                continue
            rows.append(best)
            probabilities[best] = probability
            if waits[best]:
                self.waiting.add(anaphor)
            elif targets[best] >= 0:
                self._entities.join(anaphor, int(targets[best]))
        return chosen._replace(rows=np.array(rows, np.int64), probabilities=probabilities), targets[rows]

    def _with_own_words_as_parties(self, pairs: Pairs, targets: np.ndarray) -> np.ndarray:
        """The speaker's own 私 is the same answer as the speaker."""
        is_own_word = pairs.has_same_speaker & self._is_party_word[pairs.other]
        return np.select([is_own_word & pairs.is_party(role) for role in PARTIES], [*PARTIES.values()], targets)

    def _note_party_words(self, chosen: Chosen, waits: np.ndarray) -> np.ndarray:
        """Which rows' anaphors mean a party, and repeat no noun."""
        shortlist, in_text = chosen.ranking.shortlist, chosen.ranking.pairs.in_text
        refers, repeats = (
            per_group(np.add, chosen.own * mask, shortlist.question)
            for mask in (shortlist.is_link & (shortlist.candidate != Exophor.SOMEONE), in_text & ~waits)
        )
        is_party = self._is_party_word[shortlist.anaphor] & (refers > _REFERS)
        is_party &= self._is_bound[shortlist.anaphor] | (repeats < _OWN_LINK)
        self.party_words |= zip(shortlist.anaphor[is_party].tolist(), refers[is_party].tolist(), strict=True)
        return is_party | (self._is_bound & self._table.flag("in_turn"))[shortlist.anaphor]

    def _options(self, chosen: Chosen, referents: np.ndarray) -> Iterator[list[_Option]]:
        """For each chosen row, its question's candidates."""
        table, shortlist, pairs = self._table, chosen.ranking.shortlist, chosen.ranking.pairs
        is_apposed = ~table.flag("particle")[pairs.other] | table.flag("parenthetical")[shortlist.anaphor]
        is_beside = (pairs.sentences_apart == 0) & ((is_apposed & (abs(pairs.distance) <= 2)) | pairs.is_attached)
        is_beside &= ~pairs.same(table.last_conjunct)
        is_third = (table["pronoun"].isin("third") & (table.voices.utterance != 0))[shortlist.anaphor]
        is_possible = shortlist.is_link & ~(is_third & is_any_of(referents, PARTIES.values()))
        is_possible &= self._entities.mentions.fits(pairs) | shortlist.is_favoured
        # A paper's search may take a candidate that is not the likeliest, and then it is the only one.
        likeliest = per_group(np.maximum, chosen.probabilities * shortlist.is_link, shortlist.question)
        imposed = chosen.rows[(chosen.probabilities < likeliest - 1e-6)[chosen.rows]]
        is_live = (chosen.own > _NEGLIGIBLE) & is_possible & ~np.isin(shortlist.question, shortlist.question[imposed])
        is_live[imposed], own = True, chosen.own.copy()
        own[imposed] = chosen.probabilities[imposed]
        live = np.flatnonzero(is_live)
        columns = (each[live].tolist() for each in (referents, is_beside, shortlist.is_favoured))
        options = list(map(_Option, own[live].tolist(), live.tolist(), *columns, strict=True))
        questions, wanted = shortlist.question[live], shortlist.question[chosen.rows]
        bounds = (np.searchsorted(questions, wanted, side).tolist() for side in ("left", "right"))
        return (options[first:stop] for first, stop in zip(*bounds, strict=True))

    def _best(self, anaphor: int, options: list[_Option], is_pronoun: bool) -> tuple[int, float]:
        """The likeliest row of the likeliest entity that it can join, and that entity's probability."""
        entities, by_entity = self._entities, defaultdict[int, list[_Option]](list)
        for option in options:
            by_entity[entities.find(option.node)].append(option)
        masses = {root: sum(each.probability for each in own) for root, own in by_entity.items()}
        removed = 0.0
        for root in sorted(masses, key=masses.__getitem__, reverse=True):
            best = max(by_entity[root])
            is_possible = root < 0 or best.is_asked_for or entities.can_join(anaphor, root, is_alias=best.is_beside)
            if is_possible and not self._vetoes.forbid_joining(anaphor, root):
                return best.row, min(masses[root] / (1 - min(removed, _MOST_REMOVED)), 1)
            removed += masses[root] * is_pronoun  # a noun whose favourite is ruled out is more likely new
        return -1, 0
