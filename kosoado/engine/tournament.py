"""この, その or あの + noun (Inoue and others): tournaments select antecedents, and a classifier the anaphora type."""

from typing import Any, NamedTuple

import numpy as np

from kosoado.arrays import group_starts
from kosoado.engine.evidence import Evidence, matrix_of
from kosoado.engine.pairs import LOCATION, Pairs
from kosoado.terms import DETERMINERS, NONE

TYPES = ("direct", "indirect", "exophoric")
# Which tournaments' winners the type classifier sees. aC/S sees the anaphor alone, and cC/S every candidate at once.
CONFIGURATIONS = {
    "aC/S": (),
    "cC/S": (),
    "sS/C": ("single",),
    "dS/C": ("direct",),
    "iS/C": ("indirect",),
    "pS/C": ("direct", "indirect"),
}
_OF_CANDIDATES = (
    *("thesaurus similarity", "thesaurus synonym", "thesaurus hyponym", "thesaurus same category"),
    *("frame similarity no", "frame association no", "frame association as head"),
    *("string same lemma", "string same ending", "string letters of the anaphor"),
    *("distance in sentences 0", "distance in sentences 1"),
    *("distance in topics", "distance in predicates", "distance in commas"),
)  # fmt: skip


class Contest(NamedTuple):
    """Some determined nouns, and for each the candidates before its determiner, nearest first."""

    anaphors: np.ndarray
    lemmas: list[str]
    own: np.ndarray  # [anaphor, feature]
    context: np.ndarray  # [anaphor, feature]
    owner: np.ndarray
    candidates: np.ndarray
    features: np.ndarray  # [candidate, feature]

    @classmethod
    def of(cls, pairs: Pairs, evidence: Evidence, scores: np.ndarray, vetoed: np.ndarray) -> Contest:
        """`scores` are the classifier's log-probabilities for a direct and an indirect link."""
        table, other = pairs.table, pairs.other
        anaphors, owner = pairs.anaphors
        determiners = np.array([table["lemma"].isin(word)[table.determiner] for word in DETERMINERS[:2]])
        verbal = table.is_verbal[other]
        gap = table.rank[table.determiner[pairs.anaphor]] - table.rank[other]
        features = np.column_stack(
            [
                scores.clip(-10) / 3 + 1,
                matrix_of({name: evidence[name] for name in _OF_CANDIDATES}),
                np.log(gap.clip(1)) / 2,
                gap == 1,
                verbal,
                verbal & (table.previous_main_predicate[pairs.anaphor] == other),
                *(
                    mask[other]
                    for mask in (table.is_topic, table.is_subject, table["case"].isin("を"), table["case"].isin("の"))
                ),
                *(
                    table.flag(name)[other]
                    for name in ("main", "name", "agent", "in_compound", "adnominal", "parenthetical")
                ),
                pairs.location == LOCATION["L15"],
                determiners[1][pairs.anaphor],
                evidence["frame has no"],
                table["category"].isin("抽象物", "")[pairs.anaphor] * (verbal - 0.5),
            ]
        ).astype(np.float32)
        rows = np.flatnonzero(pairs.in_text & (other < table.determiner[pairs.anaphor]) & ~vetoed.all(1))
        rows = rows[np.lexsort((gap[rows], owner[rows]))]
        nothing = np.flatnonzero(pairs.candidate == NONE)
        cases = (table["case"].isin(case)[anaphors] for case in ("が", "を", "に", "で", "の", ""))
        marks = (
            table.flag(name)[anaphors]
            for name in ("topic", "agent", "numeral", "predicate_type", "first_sentence", "name")
        )
        own = [
            *determiners[:, anaphors],
            *cases,
            *marks,
            evidence["frame has no"][nothing],
            (table.determiner - table.sentence_start == 0)[anaphors],
        ]
        context = np.zeros((len(anaphors), features.shape[1]), np.float32)
        context[np.unique(owner[rows])] = np.maximum.reduceat(features[rows], group_starts(owner[rows]))
        return cls(
            anaphors,
            [table.traits[anaphor].lemma for anaphor in anaphors.tolist()],
            np.column_stack([*own, 2 * table.knowledge.thesaurus.vectors(table.noun_id[anaphors])]),
            np.column_stack([context, scores[nothing].clip(-6) / 3]),
            owner[rows],
            other[rows],
            features[rows],
        )

    def type_features(self, configuration: str, winners: dict[str, np.ndarray]) -> np.ndarray:
        padded = np.vstack([self.features, np.zeros(self.features.shape[1])])  # row -1: no candidate at all
        seen = [padded[winners[model]] for model in CONFIGURATIONS[configuration]]
        return np.column_stack(
            [self.own, *seen, *([self.context] if configuration == "cC/S" else []), np.ones(len(self.own))]
        )


class Outcome(NamedTuple):
    anaphors: np.ndarray
    types: np.ndarray  # [anaphor, type], probabilities
    antecedents: np.ndarray  # [anaphor, direct or indirect]; NONE where there is no candidate


def play(contest: Contest, crosses: np.ndarray) -> np.ndarray:
    """Each anaphor's winning row, or -1. The nearest candidate meets the next, the winner the one after, and so on.

    A match is a quadratic form over [1, the earlier candidate, the later one], and the earlier wins if it is positive.
    """
    starts = group_starts(contest.owner)
    sizes = np.diff(starts, append=len(contest.owner))
    holders = starts.copy()
    for turn in range(1, sizes.max(initial=0)):
        playing = np.flatnonzero(sizes > turn)
        match = matches(contest, starts[playing] + turn, holders[playing])
        beaten = playing[np.einsum("mf,mf->m", match @ crosses, match) > 0]
        holders[beaten] = starts[beaten] + turn
    winners = np.full(len(contest.anaphors), -1)
    winners[contest.owner[starts]] = holders
    return winners


def matches(contest: Contest, earlier: np.ndarray, later: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(earlier), np.float32), contest.features[earlier], contest.features[later]])


class Tournaments:
    def __init__(self, learnt: dict[str, Any]) -> None:
        self.configuration: str = learnt["configuration"]
        self._crosses = {name: np.array(matrix) for name, matrix in learnt["tournaments"].items()}
        self._types = np.array(learnt["types"])
        self._heads: dict[str, list[float]] = learnt["heads"]

    def resolve(self, contest: Contest) -> Outcome:
        winners = {name: play(contest, crosses) for name, crosses in self._crosses.items()}
        heads = np.array([self._heads.get(lemma, [0] * len(TYPES)) for lemma in contest.lemmas])
        odds = np.exp(contest.type_features(self.configuration, winners) @ self._types + heads)
        models = ("single", "single") if self.configuration == "sS/C" else TYPES[:2]
        antecedents = np.stack([np.append(contest.candidates, NONE)[winners[model]] for model in models], 1)
        odds[:, :2] *= antecedents != NONE
        return Outcome(contest.anaphors, odds / odds.sum(1, keepdims=True), antecedents)
