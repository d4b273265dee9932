"""Pronouns are candidates in the first pass. Here each hands on its probability to the nouns that it stands for."""

import numpy as np

from kosoado.core.arrays import group_starts, of
from kosoado.core.terms import Exophor
from kosoado.phrases.pairs import Pairs
from kosoado.phrases.table import Table
from kosoado.scoring.ranking import Ranker, Ranking, Referents, by_referent, first_pass
from kosoado.scoring.shortlist import Shortlist


def ranker(table: Table, whole: Shortlist, referents: Referents, models: tuple[str, ...], _: np.ndarray) -> Ranker:
    is_pronoun = of(whole.candidate, table.flag("pronoun"))
    chained = {
        name: _through_pronouns(table, whole, referents, is_pronoun, np.exp(getattr(whole, name))) for name in models
    }

    def rank(rows: np.ndarray) -> Ranking:
        shortlist = whole.take(rows := rows[~is_pronoun[rows]])
        pairs, referent = Pairs(table, shortlist.anaphor, shortlist.candidate), referents.of(shortlist)
        features = first_pass(shortlist, pairs, {name: values[rows] for name, values in chained.items()})
        is_party = table["pronoun"].isin("first", "second")[shortlist.anaphor]
        features |= {
            "entity candidates": np.log(by_referent(shortlist, referent, np.ones(len(rows)))),
            "entity mentions": pairs.in_text * np.log1p(table.earlier_mentions[pairs.other]),
            **{
                f"{name}, if a party to the speech": features[f"{name}, for the whole entity"] * is_party
                for name in models
            },
        }
        # A noun's question is another matter, so its features have weights of their own.
        is_noun = ~table.flag("pronoun")[shortlist.anaphor]
        features = {name: values * ~is_noun for name, values in features.items()}
        features |= {f"{name}, for a noun": getattr(shortlist, name) * is_noun for name in models}
        features["entity, for a noun"] = is_noun & pairs.in_text
        return Ranking(
            shortlist, pairs, referent, pairs.location, features, {"pronoun": ~is_noun, "noun": is_noun}, ~is_noun
        )

    return rank


def _through_pronouns(
    table: Table, whole: Shortlist, referents: Referents, is_pronoun: np.ndarray, probabilities: np.ndarray
) -> np.ndarray:
    """The left-to-right pass: each candidate's referent's probability, directly or through earlier pronouns."""
    rows = list(
        zip(
            whole.candidate.tolist(),
            referents.of(whole).tolist(),
            is_pronoun.tolist(),
            probabilities.tolist(),
            strict=True,
        )
    )
    starts = group_starts(whole.question).tolist()
    resolved: dict[int, dict[int, float]] = {}
    result = [0.0] * len(rows)
    for _, start, stop in sorted(
        zip(table.flag("quoted")[whole.anaphor[starts]].tolist(), starts, [*starts[1:], len(rows)], strict=False)
    ):
        mass: dict[int, float] = {}
        for candidate, referent, through, probability in rows[start:stop]:
            for noun, share in resolved.get(candidate, {}).items() if through else [(referent, 1.0)]:
                mass[noun] = mass.get(noun, 0) + probability * share
        resolved[int(whole.anaphor[start])] = {
            noun: share for noun, share in mass.items() if share > 0.01 and noun != Exophor.NONE
        }
        result[start:stop] = [mass.get(referent, 0) for _, referent, _, _ in rows[start:stop]]
    return np.array(result)
