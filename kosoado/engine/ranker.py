"""The maximum-entropy ranker: the scores of the first pass, with what its likely links say about each other."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kosoado.arrays import best_rows, group_starts, log_softmax, look_up, sum_by_key
from kosoado.engine.entities import entities_of, repeated_names
from kosoado.engine.evidence import Evidence
from kosoado.engine.options import FLOOR, Options, slot_of
from kosoado.engine.pairs import LOCATION, NOWHERE, Pairs
from kosoado.engine.table import Table
from kosoado.terms import CASES, EXOPHORS, NONE, ROLES, SPECIALS

GA, DIRECT, INDIRECT = (ROLES["ja"].index(role) for role in ("ga", "direct", "indirect"))
Weights = dict[str, dict[str, float]]  # by role, then by evidence


class Ranking(NamedTuple):
    """For some options."""

    options: Options
    pairs: Pairs
    referent: np.ndarray  # options of a slot that mean the same have the same
    location: np.ndarray
    evidence: Evidence

    def scores(self, weights: Weights) -> np.ndarray:
        return np.asarray(sum(share for _, share in self.shares(weights)))

    def shares(self, weights: Weights) -> Iterator[tuple[str, np.ndarray]]:
        roles = ROLES[self.pairs.table.lang]
        for name, values in self.evidence.items():
            yield name, values * np.array([weights[role].get(name, 0) for role in roles], np.float32)[self.options.role]
        yield "edits", self.options.edits

    def probabilities(self, weights: Weights) -> tuple[np.ndarray, np.ndarray]:
        """Of each option, and of its referent by any option."""
        own = np.exp(log_softmax(self.scores(weights), self.options.slot))
        return own, _Mass(self.options.slot, self.referent, own).of(self.options.slot, self.referent)


class _Mass:
    """How likely it is that a slot is filled by a referent."""

    def __init__(self, slots: np.ndarray, referents: np.ndarray, probabilities: np.ndarray) -> None:
        self._keys, self._sums = sum_by_key((slots << 32) + referents, probabilities)

    def of(self, slots: np.ndarray, referents: np.ndarray) -> np.ndarray:
        return look_up(self._keys, self._sums, (slots << 32) + referents)


def likely(options: Options) -> np.ndarray:
    """The first pass's probabilities, with the user's edits."""
    return np.exp(log_softmax(np.logaddexp(options.classic, options.encoder) + options.edits, options.slot))


def likely_links(options: Options) -> Options:
    best = best_rows(likely(options), options.slot)
    return options.take(best[options.candidate[best] != NONE])


def _log(probabilities: np.ndarray) -> np.ndarray:
    return np.asarray(np.log(probabilities + np.exp(FLOOR)), np.float32)


def _first_pass(options: Options, pairs: Pairs, by_referent: dict[str, np.ndarray]) -> Evidence:
    is_exophor = options.candidate < NONE
    scores = {name: getattr(options, name) for name in by_referent}
    return {
        **scores,
        **{f"{name}, for the whole entity": _log(values) for name, values in by_referent.items()},
        **{f"{name}, if attached": values * pairs.is_attached for name, values in scores.items()},
        **{f"{name}, if an exophor": values * is_exophor for name, values in scores.items()},
        **{f"{name}, if far": values * (pairs.location == LOCATION["far"]) for name, values in scores.items()},
        **{f"{name}, if no link": values * (options.candidate == NONE) for name, values in scores.items()},
        **{f"exophor {name}": options.candidate == -1 - SPECIALS.index(name) for name in EXOPHORS},
        "location in the text": pairs.in_text,
        "location attached": pairs.is_attached,
        "location far": pairs.location == LOCATION["far"],
        "location in the sentence": pairs.in_text & (pairs.sentences_apart == 0),
        "rules": options.rules,
    }


class JapaneseRanker:
    """`order` is [role, location class]: how likely each class is to hold the antecedent."""

    def __init__(
        self, table: Table, everything: Options, referents: np.ndarray, models: tuple[str, ...], order: np.ndarray
    ) -> None:
        self._table, self._referents, self._models, self._order = table, referents, models, order
        probabilities = likely(everything) * (everything.candidate != NONE)
        self._mass = _Mass(everything.slot, referents[everything.candidate], probabilities)
        self._verbals = np.append(np.flatnonzero(table.is_verbal), -1)
        # Every mention of every referent, zero pronouns included.
        links, nouns = likely_links(everything), np.flatnonzero(table.is_noun)
        zeros = (links.role < len(CASES)) & ((links.candidate < 0) | (table.parent[links.candidate.clip(0)] != links.anaphor))
        mentioned = np.concatenate([referents[nouns], referents[links.candidate[zeros]]])
        self._mentions = np.sort((mentioned << 32) + np.concatenate([nouns, links.anaphor[zeros]]))

    def rank(self, options: Options) -> Ranking:
        table, order, mass = self._table, self._order, self._mass
        anaphor, role, referent = options.anaphor, options.role, self._referents[options.candidate]
        pairs = Pairs(table, anaphor, options.candidate)
        masses = {name: _Mass(options.slot, referent, np.exp(getattr(options, name))) for name in self._models}
        evidence = _first_pass(options, pairs, {name: own.of(options.slot, referent) for name, own in masses.items()})
        location = pairs.location.copy()
        for name, others in self._neighbours(anaphor).items():
            subject = mass.of(slot_of(others, GA), referent)
            same = mass.of(slot_of(others, role), referent) * (role != GA)
            evidence |= {f"entity subject of the {name}": subject, f"entity in this role at the {name}": same}
            # A resolved zero stands among its predicate's case components, and lends the antecedent that place.
            if len(held := np.flatnonzero((subject + same > 0.5) & pairs.in_text & ~pairs.is_attached)):
                lent = Pairs(table, anaphor[held], others[held]).location_of(anaphor[held], others[held], is_zero=True)
                is_better = order[role[held], lent] > order[role[held], location[held]]
                location[held[is_better]] = lent[is_better]
        other_cases = sum(mass.of(slot_of(anaphor, case), referent) * (role != case) for case in range(len(CASES)))
        count, latest = self._mentions_before(anaphor, referent)
        is_determined = table.determiner[anaphor] >= 0
        evidence |= {
            "location class": np.where(location == NOWHERE, 0, np.log(order[role, location] + 0.01) / 2),
            "frame similarity": options.similarity * pairs.in_text,
            "frame association": options.association,
            "entity fills another case": np.asarray(other_cases),
            "entity is the anaphor's own": pairs.in_text & (role != DIRECT) & (referent == self._referents[anaphor]),
            "entity mentions": np.log1p(count) * (options.candidate != NONE),
            "entity mentioned lately": (count > 0) / (1 + table.number[anaphor] - table.number[latest]).clip(1),
            "tournament": options.tournament,
            "tournament, no link": is_determined & (options.candidate == NONE),
            **{f"{name}, if determined": getattr(options, name) * is_determined for name in self._models},
        }
        return Ranking(options, pairs, referent, location, evidence)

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
        stop = np.searchsorted(self._mentions, (referents << 32) + anaphors)
        count = stop - np.searchsorted(self._mentions, (referents << 32) + self._table.document_start[anaphors])
        return count, np.append(self._mentions, 0)[stop - 1] & (1 << 32) - 1


def rank_hindi(table: Table, everything: Options, models: tuple[str, ...]) -> Ranking:
    """Pronouns are candidates in the first pass. Here each hands on its probability to the nouns that it stands for."""
    size = len(table.rows)
    first_mention = table.by_lemma[np.searchsorted(table.lemma[table.by_lemma], table.lemma)]
    entities = np.where(table.flag("name"), entities_of(size, *repeated_names(table)), first_mention)
    referents = np.append(np.where(table.flag("coordinated"), table.rows, entities), np.arange(-len(SPECIALS), 0))
    is_pronoun = np.append(table.flag("pronoun"), [False] * len(SPECIALS))[everything.candidate]
    chained = {
        name: _through_pronouns(table, everything, referents, is_pronoun, np.exp(getattr(everything, name)))
        for name in models
    }
    options = everything.take(np.flatnonzero(~is_pronoun))
    pairs = Pairs(table, options.anaphor, options.candidate)
    evidence = _first_pass(options, pairs, {name: values[~is_pronoun] for name, values in chained.items()})
    referent = referents[options.candidate]
    evidence["entity candidates"] = np.log(
        _Mass(options.slot, referent, np.ones(len(options))).of(options.slot, referent)
    )
    evidence["entity mentions"] = pairs.in_text * np.log1p(table.earlier_mentions[pairs.other])
    is_party = table["pronoun"].isin("first", "second")[options.anaphor]
    evidence |= {
        f"{name}, if a party to the speech": evidence[f"{name}, for the whole entity"] * is_party for name in models
    }
    return Ranking(options, pairs, referent, pairs.location, evidence)


def _through_pronouns(
    table: Table, options: Options, referents: np.ndarray, is_pronoun: np.ndarray, probabilities: np.ndarray
) -> np.ndarray:
    """The left-to-right pass: each option's referent's probability, directly or through earlier pronouns."""
    rows = list(
        zip(
            options.candidate.tolist(),
            referents[options.candidate].tolist(),
            is_pronoun.tolist(),
            probabilities.tolist(),
            strict=True,
        )
    )
    starts = group_starts(options.slot).tolist()
    resolved: dict[int, dict[int, float]] = {}
    result = [0.0] * len(rows)
    for _, start, stop in sorted(
        zip(table.flag("quoted")[options.anaphor[starts]].tolist(), starts, [*starts[1:], len(rows)], strict=False)
    ):
        mass: dict[int, float] = {}
        for candidate, referent, through, probability in rows[start:stop]:
            for noun, share in resolved.get(candidate, {}).items() if through else [(referent, 1.0)]:
                mass[noun] = mass.get(noun, 0) + probability * share
        resolved[int(options.anaphor[start])] = {
            noun: share for noun, share in mass.items() if share > 0.01 and noun != NONE
        }
        result[start:stop] = [mass.get(referent, 0) for _, referent, _, _ in rows[start:stop]]
    return np.array(result)
