"""What each task's anaphors and candidates are, and which evidence counts."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from kosoado.engine import evidence
from kosoado.engine.pairs import Found, Pairs, earliest, latest, nearby
from kosoado.engine.table import Table, of
from kosoado.terms import CASES, SPECIALS

_ANAPHORS_A_STEP = 512  # bounds the memory that a long document takes


class Task(NamedTuple):
    name: str
    roles: tuple[str, ...]
    anaphors: Callable[[Table], np.ndarray]
    candidates: Callable[[Table, np.ndarray], list[Found]]
    evidence: Callable[[Pairs], evidence.Evidence]
    specials: int  # how many of SPECIALS are candidates

    def pairs(self, table: Table, anaphors: np.ndarray | None = None) -> Iterator[Pairs]:
        anaphors = np.flatnonzero(self.anaphors(table)) if anaphors is None else anaphors
        for start in range(0, len(anaphors), _ANAPHORS_A_STEP):
            some = anaphors[start : start + _ANAPHORS_A_STEP]
            yield Pairs.gather(table, some, self.candidates(table, some), self.specials)

    def possible(self, pairs: Pairs) -> np.ndarray:
        """[pair, role]. Direct links lead backwards, so entities have no cycles; only a Hindi noun may follow its pronoun."""
        follows = pairs.candidate > pairs.anaphor
        if pairs.table.lang == "hi":
            follows &= pairs.table.flag("pronoun")[pairs.other]
        return np.stack([~(follows & (role == "direct")) for role in self.roles], 1)


def _predicates(table: Table) -> np.ndarray:
    has_subject = table.has_child(table.is_subject | table.flag("topic"))
    is_nominal = table.is_noun & (table.flag("main") | has_subject | of(table.last_conjunct, table.is_verbal))
    return np.asarray(table.flag("predicate_type") | is_nominal)


def _salient(table: Table, anaphors: np.ndarray, limits: np.ndarray) -> list[Found]:
    """What stays in mind beyond the sentences that the location classes cover."""
    subjects = table.is_noun & (table.is_topic | table.is_subject)
    return [
        latest(table, anaphors, np.flatnonzero(subjects), limits, 2),
        latest(table, anaphors, np.flatnonzero(subjects & table.flag("agent")), limits, 3),
        earliest(table, anaphors, np.flatnonzero(table.is_topic), 1),
    ]


def _japanese_candidates(table: Table, anaphors: np.ndarray) -> list[Found]:
    found, limits = nearby(table, anaphors, np.flatnonzero(table.is_noun), sentences=2, before=32, after=12)
    everything, _ = nearby(table, anaphors, table.rows, sentences=0, before=40, after=0)
    is_dependent = table.parent[everything[1]] == everything[0]
    dependents = everything[0][is_dependent], everything[1][is_dependent]
    mains = table.main_predicate[anaphors]
    return [found, dependents, (anaphors, table.parent[anaphors]), (anaphors, np.where(table.is_noun[mains], mains, -1)), *_salient(table, anaphors, limits)]


def _noun_candidates(table: Table, anaphors: np.ndarray) -> list[Found]:
    # Events are antecedents too, of the nouns that can stand for one.
    pointing = anaphors[((table.determiner >= 0) | table["pronoun"].isin("demonstrative"))[anaphors]]
    events, _ = nearby(table, pointing, np.flatnonzero(table.is_verbal), sentences=2, before=8, after=0)
    personal = anaphors[table["pronoun"].isin("third")[anaphors]]
    people = latest(table, personal, np.flatnonzero(table["name"].isin("person") & ~table.flag("in_compound")), personal, 4)
    same = table.previous_mention[anaphors]
    return [
        *_japanese_candidates(table, anaphors),
        events,
        people,
        (anaphors, same),
        (anaphors, np.where(same >= 0, table.previous_mention[same], -1)),
    ]


def _pronoun_candidates(table: Table, anaphors: np.ndarray) -> list[Found]:
    found, limits = nearby(table, anaphors, np.flatnonzero(table.is_noun), sentences=3, before=30, after=10)
    nouns = table.is_noun & ~table.flag("pronoun")
    actors = nouns & (table.flag("agent") | table.flag("name"))
    following = np.flatnonzero(nouns & table.is_subject)
    # A speaker is often named after the words: "…," राम ने कहा.
    after = np.append(following, -1)[np.searchsorted(following, anaphors)]
    is_near = (table.document[after] == table.document[anaphors]) & (table.number[after] - table.number[anaphors] <= 3)
    return [
        found,
        latest(table, anaphors, np.flatnonzero(actors & table.is_subject), limits, 8),
        latest(table, anaphors, np.flatnonzero(actors & (table.earlier_mentions == 0)), limits, 5),
        earliest(table, anaphors, np.flatnonzero(actors), 3),
        (anaphors, np.where(is_near & table.flag("quoted")[anaphors], after, -1)),
    ]


ARGUMENTS = Task("arguments", tuple(CASES), _predicates, _japanese_candidates, evidence.arguments, len(SPECIALS))
NOUNS = Task("nouns", ("direct", "indirect"), lambda table: table.is_noun, _noun_candidates, evidence.nouns, len(SPECIALS))
PRONOUNS = Task("pronouns", ("direct",), lambda table: table.flag("pronoun"), _pronoun_candidates, evidence.pronouns, 1)
TASKS = {"ja": (ARGUMENTS, NOUNS), "hi": (PRONOUNS,)}
