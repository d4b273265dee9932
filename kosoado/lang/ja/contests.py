"""What the tournaments know of この, その or あの + noun, and of its candidates."""

import numpy as np

from kosoado.core.arrays import group_starts
from kosoado.core.terms import Exophor, LocationClass
from kosoado.phrases.pairs import Pairs
from kosoado.scoring.features import Features, matrix_of
from kosoado.scoring.tournament import Contest

_OF_CANDIDATES = (
    *("thesaurus similarity", "thesaurus synonym", "thesaurus hyponym", "thesaurus same category"),
    *("frame similarity no", "frame association no", "frame association as head"),
    *("string same lemma", "string same ending", "string letters of the anaphor"),
    *("distance in sentences 0", "distance in sentences 1"),
    *("distance in topics", "distance in predicates", "distance in commas"),
)


def contest_of(pairs: Pairs, features: Features, scores: np.ndarray, vetoed: np.ndarray) -> Contest:
    """`scores` are the classifier's log-probabilities for a direct and an indirect link."""
    table, other = pairs.table, pairs.other
    anaphors, owner = pairs.anaphors
    determiner, verbal = table.determiner[pairs.anaphor], table.is_verbal[other]
    gap = table.rank[determiner] - table.rank[other]
    theirs = {
        **dict(zip(("direct score", "indirect score"), scores.T.clip(-10) / 3 + 1, strict=True)),
        **{name: features[name] for name in _OF_CANDIDATES},
        "gap": np.log(gap.clip(1)) / 2,
        "adjacent": gap == 1,
        "verbal": verbal,
        "previous main predicate": verbal & (table.previous_main_predicate[pairs.anaphor] == other),
        "topic": table.is_topic[other],
        "subject": table.is_subject[other],
        **{f"case {case}": table["case"].isin(case)[other] for case in "をの"},
        **{
            name: table.flag(name)[other]
            for name in ("main", "name", "agent", "in_compound", "adnominal", "parenthetical")
        },
        "L15": pairs.location == LocationClass.L15,
        "after その": table["lemma"].isin("その")[determiner],
        "frame has no": features["frame has no"],
        "abstract and verbal": table["category"].isin("抽象物", "")[pairs.anaphor] * (verbal - 0.5),
    }
    nothing = np.flatnonzero(pairs.candidate == Exophor.NONE)
    marks = ("topic", "agent", "numeral", "predicate_type", "first_sentence", "name")
    ours = {
        **{word: table["lemma"].isin(word)[table.determiner[anaphors]] for word in ("この", "その")},
        **{f"case {case}": table["case"].isin(case)[anaphors] for case in (*"がをにでの", "")},
        **{name: table.flag(name)[anaphors] for name in marks},
        "frame has no": features["frame has no"][nothing],
        "opens its sentence": (table.determiner == table.sentence_start)[anaphors],
        **{
            f"axis {n}": 2 * axis for n, axis in enumerate(table.knowledge.thesaurus.vectors(table.noun_id[anaphors]).T)
        },
    }
    rows = np.flatnonzero(pairs.in_text & (other < determiner) & ~vetoed.all(1))
    rows = rows[np.lexsort((gap[rows], owner[rows]))]
    matrix = matrix_of(theirs)[rows]
    best = np.zeros((len(anaphors), len(theirs)), np.float32)
    best[np.unique(owner[rows])] = np.maximum.reduceat(matrix, group_starts(owner[rows]))
    lemmas = [table.traits[anaphor].lemma for anaphor in anaphors.tolist()]
    context = np.column_stack([best, scores[nothing].clip(-6) / 3])
    names = {"features of anaphors": [*ours], "features of candidates": [*theirs]}
    return Contest(anaphors, lemmas, matrix_of(ours), context, owner[rows], other[rows], matrix, names)
