"""Hindi pronouns as anaphors, and their candidates."""

import numpy as np

from kosoado.core.arrays import ranks, spread
from kosoado.core.keys import pair_keys, split_keys
from kosoado.core.terms import Role
from kosoado.lang.hi import dialogue, features
from kosoado.lang.hi import nouns as plain_nouns
from kosoado.phrases.candidates import earliest, latest, nearby
from kosoado.phrases.pairs import Found, Pairs
from kosoado.phrases.table import Table
from kosoado.scoring.tasks import Task

_CHARACTERS = 6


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
    return documents[is_main], lemmas[is_main], np.sort(pair_keys(table.lemma[nouns], nouns))


def _main_characters(table: Table, anaphors: np.ndarray) -> Found:
    """Each one's latest mention, or its first if it is yet to be named."""
    documents, lemmas, keys = table.derived(_characters)
    owners, which = spread(*(np.searchsorted(documents, table.document[anaphors], side) for side in ("left", "right")))
    own = lemmas[which]
    before, first = (
        np.searchsorted(keys, pair_keys(own, anaphors[owners])) - 1,
        np.searchsorted(keys, pair_keys(own, 0)),
    )
    return anaphors[owners], split_keys(keys[np.maximum(before, first)])[1]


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


def _leads_to_later_pronoun(pairs: Pairs) -> np.ndarray:
    """A noun may follow. Narration is resolved before speech, whose speaker may follow it."""
    table = pairs.table
    turn = table.rows + table.flag("quoted") * len(table.rows)
    return (turn[pairs.other] > turn[pairs.anaphor]) & table.flag("pronoun")[pairs.other]


PRONOUNS = Task(
    "pronouns",
    (Role.DIRECT,),
    lambda table: table.flag("pronoun"),
    _pronoun_candidates,
    features.pronouns,
    leads_forward=_leads_to_later_pronoun,
    keeps_all=True,
)
NOUNS = Task("nouns", (Role.DIRECT,), plain_nouns.is_plain_noun, plain_nouns.candidates, plain_nouns.features)
