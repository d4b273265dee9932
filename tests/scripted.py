"""The discourse stage over probabilities that a test gives it, with no trained model."""

from dataclasses import fields
from types import SimpleNamespace

import numpy as np
from handmade import row

from kosoado.core.terms import Exophor, Role
from kosoado.discourse.findings import findings_of
from kosoado.discourse.methods import Method
from kosoado.discourse.selection import likeliest
from kosoado.lang import LANGUAGES
from kosoado.phrases.pairs import Pairs
from kosoado.scoring.ranking import Ranking
from kosoado.scoring.settings import Settings
from kosoado.scoring.shortlist import Shortlist
from kosoado.scoring.tournament import Outcome

GA, WO, DIRECT, INDIRECT = Role.GA, Role.WO, Role.DIRECT, Role.INDIRECT
CLASSES = ("zero", "pronoun", "other")
# Under these, a link's score is the probability that a test gives it.
SETTINGS = Settings(
    weights={role.label: {"classic": 1} for role in Role},
    thresholds=dict.fromkeys(CLASSES, 0.3),
    calibration={name: [1, 0] for name in CLASSES},
)
NO_TOURNAMENTS = Outcome(np.zeros(0, np.int64), np.zeros((0, 3)), np.zeros((0, 2), np.int64))


def shortlist_of(table, questions, **columns):
    """`questions` has `{candidate: probability}` by anaphor and role; what is left over goes to having no link.

    `columns` give some candidates other figures.
    """
    rows = sorted(
        (row(table, anaphor), role, row(table, candidate), probability)
        for (anaphor, role), own in questions.items()
        for candidate, probability in (own | {Exophor.NONE: max(1 - sum(own.values()), 1e-9)}).items()
    )
    if not rows:
        return Shortlist.joined([])
    anaphor, role, candidate, probability = map(np.array, zip(*rows, strict=True))
    figures = {
        each.name: _by_candidate(table, candidate, columns.get(each.name, {}), 0 * probability)
        for each in fields(Shortlist)
    }
    return Shortlist(
        **figures | {"anaphor": anaphor, "role": role, "candidate": candidate, "classic": np.log(probability)}
    )


def _by_candidate(table, candidates, values, default):
    values = {row(table, name): value for name, value in values.items()}
    return np.array([values.get(each, other) for each, other in zip(candidates, default, strict=True)])


def _ranking(table, shortlist, referent):
    pairs = Pairs(table, shortlist.anaphor, shortlist.candidate)
    is_zero = shortlist.is_case & pairs.in_text & ~pairs.is_attached
    is_pronoun = table.flag("pronoun")[shortlist.anaphor]
    classes = dict(zip(CLASSES, (is_zero, is_pronoun, ~is_zero & ~is_pronoun), strict=True))
    return Ranking(shortlist, pairs, referent, pairs.location, {"classic": shortlist.classic}, classes, is_pronoun)


def ranking_of(table, questions, same=None, **columns):
    """`same` names the candidates that stand for another."""
    shortlist = shortlist_of(table, questions, **columns)
    others = {name: row(table, other) for name, other in (same or {}).items()}
    return _ranking(table, shortlist, _by_candidate(table, shortlist.candidate, others, shortlist.candidate))


def found_in(table, questions, threshold=0, outcome=NO_TOURNAMENTS):
    def ranker(table, whole, referents, *_):
        return lambda rows: _ranking(table, whole.take(rows), referents.of(whole.take(rows)))

    reading = SimpleNamespace(
        table=table,
        shortlist=shortlist_of(table, questions),
        outcome=outcome,
        properties=None,
        classes={},
        scorer=SimpleNamespace(rules={}),
        profile=SimpleNamespace(ranker=ranker, has_adjuncts=False),
    )
    conventions = LANGUAGES[table.documents[0].lang].conventions
    [found] = findings_of(reading, SETTINGS, Method("", (), likeliest), conventions, explain=False, threshold=threshold)
    return found


def links(found):
    return [(each.anaphor.text, each.exophor or each.antecedent.text, each.score) for each in found.links]


def mentions(found):
    return [[mention.text for mention in entity.mentions] for entity in found.entities]
