"""What the first pass's likely links say about each other, in Japanese."""

import numpy as np

from kosoado.core.arrays import is_any_of
from kosoado.core.keys import PairSums, pair_keys, split_keys
from kosoado.core.terms import CASES, PARTIES, Exophor, LocationClass, Role
from kosoado.lang.ja.actors import must_refer
from kosoado.phrases.pairs import Pairs
from kosoado.phrases.table import Table
from kosoado.scoring.features import Features
from kosoado.scoring.ranking import Ranking, Referents, by_referent, first_pass
from kosoado.scoring.shortlist import Shortlist, question_of

_LEAD = 3  # sentences
_CASES = np.array([*CASES])[:, None]


class JapaneseRanker:
    def __init__(
        self, table: Table, whole: Shortlist, referents: Referents, models: tuple[str, ...], order: np.ndarray
    ) -> None:
        self._table, self._whole, self._referents, self._models, self._order = table, whole, referents, models, order
        self._referent = referent = referents.of(whole)
        self._mass = PairSums(whole.question, referent, whole.likelihoods * whole.is_link)
        self._as_subject = PairSums(
            table.document[whole.anaphor], referent, whole.likelihoods * (whole.role == Role.GA)
        )
        self._verbals = np.append(np.flatnonzero(table.is_verbal), -1)
        # Every mention of every referent, zero pronouns included.
        links, nouns = whole.likely_links, np.flatnonzero(table.is_noun)
        zeros = links.is_case & ((links.candidate < 0) | (table.parent[links.candidate.clip(0)] != links.anaphor))
        mentioned = np.concatenate([referents.of_phrase[nouns], referents.of(links)[zeros]])
        self._mentions = np.sort(pair_keys(mentioned, np.concatenate([nouns, links.anaphor[zeros]])))

    def __call__(self, rows: np.ndarray) -> Ranking:
        table, order, mass, shortlist = self._table, self._order, self._mass, self._whole.take(rows)
        anaphor, role, referent = shortlist.anaphor, shortlist.role, self._referent[rows]
        pairs = Pairs(table, anaphor, shortlist.candidate)
        features = first_pass(
            shortlist,
            pairs,
            {name: by_referent(shortlist, referent, np.exp(getattr(shortlist, name))) for name in self._models},
        )
        neighbours = self._neighbours(anaphor)
        others = np.array([*neighbours.values()])
        subjects = mass.of(question_of(others, Role.GA), referent)
        alike = mass.of(question_of(others, role), referent) * (role != Role.GA)
        for name, subject, same in zip(neighbours, subjects, alike, strict=True):
            features |= {f"entity subject of the {name}": subject, f"entity in this role at the {name}": same}
        location = self._best_location(pairs, role, others, subjects + alike > 0.5)
        other_cases = sum(mass.of(question_of(anaphor, _CASES), referent) * (role != _CASES))
        count, latest = self._mentions_before(anaphor, referent)
        is_determined = table.determiner[anaphor] >= 0
        features |= {
            "location class": np.where(location == LocationClass.NOWHERE, 0, np.log(order[role, location] + 0.01) / 2),
            "frame similarity": shortlist.similarity * pairs.in_text,
            "frame association": shortlist.association,
            "entity fills another case": np.asarray(other_cases),
            "entity is the anaphor's own": pairs.in_text
            & (role != Role.DIRECT)
            & (referent == self._referents.of_phrase[anaphor]),
            "entity mentions": np.log1p(count) * shortlist.is_link,
            "entity mentioned lately": (count > 0) / (1 + table.host[anaphor] - table.host[latest]).clip(1),
            **self._in_a_long_text(shortlist, referent),
            "tournament": shortlist.tournament,
            "tournament, no link": is_determined & ~shortlist.is_link,
            **{f"{name}, if determined": getattr(shortlist, name) * is_determined for name in self._models},
        }
        classes = {
            "argument": shortlist.is_case & pairs.is_attached,
            "zero": shortlist.is_case & ~pairs.is_attached & pairs.in_text,
            "exophoric zero": shortlist.is_case & ~pairs.in_text,
            "direct": role == Role.DIRECT,
            "indirect": role == Role.INDIRECT,
            "utterance": is_any_of(role, PARTIES),
        }
        is_pronoun = classes["direct"] & table.derived(must_refer)[anaphor]
        return Ranking(shortlist, pairs, referent, location, features, classes, is_pronoun)

    def _best_location(self, pairs: Pairs, role: np.ndarray, others: np.ndarray, has_zero: np.ndarray) -> np.ndarray:
        """A resolved zero stands among its predicate's case components, and lends the antecedent that place.

        `others` are [neighbour, pair] predicates, and `has_zero` says where one has a zero for the pair's referent.
        """
        lenders, held = np.nonzero(has_zero & pairs.in_text & ~pairs.is_attached)
        if not len(held):
            return pairs.location
        anaphor, predicate = pairs.anaphor[held], others[lenders, held]
        places = np.tile(pairs.location, (1 + len(others), 1))
        places[1 + lenders, held] = Pairs(self._table, anaphor, predicate).location_of(anaphor, predicate, is_zero=True)
        return places[self._order[role, places].argmax(0), np.arange(len(role))]

    def _in_a_long_text(self, shortlist: Shortlist, referent: np.ndarray) -> Features:
        """Most labels are of a text's first three sentences, where little is known yet of who it is about."""
        table, anaphor = self._table, shortlist.anaphor
        is_far_in = ((table.host - table.host[table.document_start] >= _LEAD) | (table.voices.utterance != 0))[anaphor]
        as_subject = self._as_subject.of(table.document[anaphor], referent)
        return {
            **{f"{name}, further in": getattr(shortlist, name) * is_far_in for name in self._models},
            "exophor someone, further in": is_far_in & (shortlist.candidate == Exophor.SOMEONE),
            "entity at all, further in": is_far_in & shortlist.is_link,
            "entity is often a subject": np.log1p(as_subject) * is_far_in * (shortlist.candidate >= 0),
        }

    def _neighbours(self, anaphor: np.ndarray) -> dict[str, np.ndarray]:
        table, verbals = self._table, self._verbals
        before = verbals[np.searchsorted(verbals[:-1], anaphor) - 1]
        after = verbals[np.searchsorted(verbals[:-1], anaphor, "right")]
        return {
            "predicate above": table.predicate[anaphor],
            "predicate before": np.where(before >= table.document_start[anaphor], before, -1),
            "predicate after": np.where(after < table.sentence_stop[anaphor], after, -1),
            "main predicate": np.where(table.main_predicate[anaphor] == anaphor, -1, table.main_predicate[anaphor]),
            "main predicate before": table.previous_main_predicate[anaphor],
        }

    def _mentions_before(self, anaphors: np.ndarray, referents: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How often each referent was mentioned before its anaphor, and where last."""
        stop = np.searchsorted(self._mentions, pair_keys(referents, anaphors))
        count = stop - np.searchsorted(self._mentions, pair_keys(referents, self._table.document_start[anaphors]))
        return count, split_keys(np.append(self._mentions, pair_keys(0, 0))[stop - 1])[1]
