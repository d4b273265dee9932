"""What each task's anaphors and candidates are, and which evidence counts."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from kosoado.arrays import ranks, spread
from kosoado.engine import dialogue, evidence
from kosoado.engine.pairs import Found, Pairs, earliest, latest, nearby
from kosoado.engine.table import Table, of
from kosoado.terms import CASES, SPECIALS

_CHARACTERS = 6
# Steps bound the memory that a long document takes. Each also reads whole columns, so their number is bounded too.
_ANAPHORS_A_STEP, _MOST_STEPS = 768, 160


class Task(NamedTuple):
    name: str
    roles: tuple[str, ...]
    anaphors: Callable[[Table], np.ndarray]
    candidates: Callable[[Table, np.ndarray], list[Found]]
    evidence: Callable[[Pairs], evidence.Evidence]
    specials: int  # how many of SPECIALS are candidates

    def pairs(self, table: Table, anaphors: np.ndarray | None = None) -> Iterator[Pairs]:
        anaphors = np.flatnonzero(self.anaphors(table)) if anaphors is None else anaphors
        step = max(_ANAPHORS_A_STEP, len(anaphors) // _MOST_STEPS)
        for start in range(0, len(anaphors), step):
            some = anaphors[start : start + step]
            yield Pairs.gather(table, some, self.candidates(table, some), self.specials)

    def possible(self, pairs: Pairs) -> np.ndarray:
        """[pair, role]. Direct links lead backwards, so entities have no cycles; but a Hindi noun may follow."""
        follows = pairs.candidate > pairs.anaphor
        if pairs.table.lang == "hi":  # and narration is resolved before speech, whose speaker may follow it
            turn = pairs.table.rows + pairs.table.flag("quoted") * len(pairs.table.rows)
            follows = (turn[pairs.other] > turn[pairs.anaphor]) & pairs.table.flag("pronoun")[pairs.other]
        return np.stack([~(follows & (role == "direct")) for role in self.roles], 1)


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
        latest(table, anaphors, np.flatnonzero(subjects & table.flag("agent")), limits, 3),
        earliest(table, anaphors, np.flatnonzero(table.is_topic), 1),
    ]


def _japanese_candidates(table: Table, anaphors: np.ndarray) -> list[Found]:
    # The inner parts of compounds are candidates only from close by.
    is_whole = table.is_noun & ~(table.flag("in_compound") & (table.conjunct < 0) & ~table.flag("name"))
    found, limits = nearby(table, anaphors, np.flatnonzero(is_whole), sentences=2, before=22, after=6)
    parts, _ = nearby(table, anaphors, np.flatnonzero(table.is_noun & ~is_whole), sentences=1, before=3, after=1)
    children = np.flatnonzero(np.isin(table.parent, anaphors))
    mains = table.main_predicate[anaphors]
    return [
        found,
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
    personal = anaphors[table["pronoun"].isin("third")[anaphors]]
    people = latest(
        table, personal, np.flatnonzero(table["name"].isin("person") & ~table.flag("in_compound")), personal, 4
    )
    same = table.previous_mention[anaphors]
    return [
        *_japanese_candidates(table, anaphors),
        events,
        people,
        (anaphors, same),
        (anaphors, np.where(same >= 0, table.previous_mention[same], -1)),
    ]


def _characters(table: Table) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each document's most mentioned actors: their documents and lemmas, and every phrase keyed by lemma."""
    is_actor = (
        table.is_noun
        & ~table.flag("pronoun")
        & (table.flag("agent") | table.flag("name") | table["case"].isin("ने") | dialogue.is_vocative(table))
    )
    lemmas, first, counts = np.unique(table.lemma[is_actor], return_index=True, return_counts=True)
    documents = table.document[is_actor][first]
    is_main = ranks(counts * len(table.rows) - first, documents) < _CHARACTERS  # of equals, the one named first
    nouns = np.flatnonzero(table.is_noun)
    return documents[is_main], lemmas[is_main], np.sort(table.lemma[nouns] << 32 | nouns)


def _main_characters(table: Table, anaphors: np.ndarray) -> Found:
    """Each one's latest mention, or its first if it is yet to be named."""
    documents, lemmas, keys = table.derived(_characters)
    owners, which = spread(*(np.searchsorted(documents, table.document[anaphors], side) for side in ("left", "right")))
    at = np.maximum(
        np.searchsorted(keys, lemmas[which] << 32 | anaphors[owners]) - 1, np.searchsorted(keys, lemmas[which] << 32)
    )
    return anaphors[owners], keys[at] & (1 << 32) - 1


def _pronoun_candidates(table: Table, anaphors: np.ndarray) -> list[Found]:
    found, limits = nearby(table, anaphors, np.flatnonzero(table.is_noun), sentences=3, before=30, after=10)
    nouns = table.is_noun & ~table.flag("pronoun")
    actors = nouns & (table.flag("agent") | table.flag("name"))
    acts = table["case"].isin("ने")
    speakers, places = (anaphors[table["pronoun"].isin(kind)[anaphors]] for kind in ("first", "locative"))
    return [
        found,
        latest(table, anaphors, np.flatnonzero(actors & table.is_subject), limits, 6),
        latest(table, anaphors, np.flatnonzero(nouns & acts), limits, 5),
        latest(table, anaphors, np.flatnonzero(nouns & table.flag("coordinated") & actors), limits, 3),
        latest(table, anaphors, np.flatnonzero(nouns & actors & table["number"].isin("pl")), limits, 2),
        latest(table, speakers, np.flatnonzero(table["pronoun"].isin("first") & ~table.flag("quoted")), speakers, 2),
        latest(table, places, np.flatnonzero(nouns & table["relation"].isin("k7p", "k2p")), places, 4),
        _main_characters(table, anaphors),
        latest(table, anaphors, np.flatnonzero(actors & (table.earlier_mentions == 0)), limits, 5),
        earliest(table, anaphors, np.flatnonzero(actors), 3),
        *((anaphors, party[anaphors]) for party in table.derived(dialogue.parties_of)),
    ]


ARGUMENTS = Task("arguments", tuple(CASES), _predicates, _japanese_candidates, evidence.arguments, len(SPECIALS))
NOUNS = Task(
    "nouns", ("direct", "indirect"), lambda table: table.is_noun, _noun_candidates, evidence.nouns, len(SPECIALS)
)
PRONOUNS = Task("pronouns", ("direct",), lambda table: table.flag("pronoun"), _pronoun_candidates, evidence.pronouns, 1)
TASKS = {"ja": (ARGUMENTS, NOUNS), "hi": (PRONOUNS,)}
