"""Japanese predicates and nouns as anaphors, and their candidates."""

import numpy as np

from kosoado.core.arrays import of
from kosoado.core.terms import CASES, PARTIES, SPECIALS, Exophor, Role
from kosoado.lang.ja import actors, features, speech
from kosoado.lang.ja.contests import contest_of
from kosoado.phrases.candidates import earliest, latest, nearby
from kosoado.phrases.pairs import Found
from kosoado.phrases.table import Table
from kosoado.scoring.tasks import Task

_PLAIN_BEFORE, _PLAIN_AFTER = 9, 3  # nouns


def _predicates(table: Table) -> np.ndarray:
    """Besides verbs, adjectives and verbal nouns: nouns that predicate (鍵を手に), and 新 of 新製品."""
    has_argument = table.has_child(table.is_subject | table.flag("topic") | table["case"].isin("を"))
    is_parallel = table["relation"].isin("P") & table["punctuation"].isin("comma")
    is_loanword = table["script"].isin("katakana") & ~table.flag("name") & ~table.flag("category")
    predicates = (
        table.flag("main") | has_argument | is_parallel | is_loanword | of(table.last_conjunct, table.is_verbal)
    )
    return table.flag("predicate_type") | (table.is_noun & predicates) | table["pos"].isin("接頭辞", "感動詞")


def _salient(table: Table, anaphors: np.ndarray, limits: np.ndarray) -> list[Found]:
    """What stays in mind beyond the sentences that the location classes cover."""
    subjects = table.is_noun & (table.is_topic | table.is_subject)
    return [
        latest(table, anaphors, np.flatnonzero(subjects), limits, 2),
        table.derived(actors.subjects_in_mind).before(anaphors, limits),
        earliest(table, anaphors, np.flatnonzero(table.is_topic), 1),
    ]


def _within_reach(table: Table, pool: np.ndarray, found: Found) -> Found:
    """The models all but never pick a plain noun past many others, so it is not worth scoring."""
    anaphors, candidates = found
    between = pool.searchsorted(anaphors) - pool.searchsorted(candidates)
    is_near = (between >= -_PLAIN_AFTER) & (between <= _PLAIN_BEFORE)
    is_inner = table.is_noun & ~actors.is_whole(table) & ~table.flag("name")
    stands_out = table.is_topic | table.is_subject | table.flag("listed_by_user")
    is_earlier_actor = (table.flag("agent") | table.flag("name"))[candidates] & (between > 0)
    is_kept = is_near | stands_out[candidates] | (is_earlier_actor & ~is_inner[anaphors])
    return anaphors[is_kept], candidates[is_kept]


def _candidates(table: Table, anaphors: np.ndarray) -> list[Found]:
    # The inner parts of compounds, but for names, are candidates only from close by.
    is_whole = table.is_noun & ~(table.flag("in_compound") & (table.conjunct < 0) & ~table.flag("name"))
    found, limits = nearby(table, anaphors, nouns := np.flatnonzero(is_whole), sentences=2, before=22, after=6)
    parts, _ = nearby(table, anaphors, np.flatnonzero(table.is_noun & ~is_whole), sentences=1, before=3, after=1)
    children = np.flatnonzero(of(table.parent, table.mask_of(anaphors)))
    mains = table.main_predicate[anaphors]
    return [
        _within_reach(table, nouns, found),
        parts,
        (table.parent[children], children),
        (anaphors, table.parent[anaphors]),
        (anaphors, np.where(table.is_noun[mains], mains, -1)),
        *_salient(table, anaphors, limits),
    ]


def _noun_candidates(table: Table, anaphors: np.ndarray) -> list[Found]:
    # Events are antecedents too, of the nouns that can stand for one.
    pointing = anaphors[((table.determiner >= 0) | table["pronoun"].isin("demonstrative"))[anaphors]]
    events, _ = nearby(table, pointing, np.flatnonzero(table.is_verbal), sentences=2, before=8, after=0)
    needs_name = anaphors[(table["pronoun"].isin("third") | table.derived(actors.is_pointing))[anaphors]]
    same = table.previous_mention[anaphors]
    return [
        *_candidates(table, anaphors),
        events,
        table.derived(actors.names_in_mind).before(needs_name, needs_name),
        *((anaphors, others[anaphors]) for others in table.derived(actors.other_forms)),
        (anaphors, table.derived(actors.of_its_kind)[anaphors]),
        (anaphors, same),
        (anaphors, np.where(same >= 0, table.previous_mention[same], -1)),
    ]


_EXOPHORS = tuple(SPECIALS.values())
ARGUMENTS = Task("arguments", tuple(CASES), _predicates, _candidates, features.arguments, _EXOPHORS)
NOUNS = Task(
    "nouns",
    (Role.DIRECT, Role.INDIRECT),
    lambda table: table.is_noun,
    _noun_candidates,
    features.nouns,
    _EXOPHORS,
    contest=contest_of,
)
QUOTATIONS = Task(
    "quotations",
    tuple(PARTIES),
    lambda table: table.voices.closes >= 0,
    speech.candidates,
    speech.features,
    (Exophor.NONE, Exophor.AUTHOR, Exophor.SOMEONE),
    keeps_all=True,
)
