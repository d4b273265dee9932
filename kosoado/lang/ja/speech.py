"""Who could speak a Japanese quotation or hear it, and what speaks for each. Its last phrase is the anaphor."""

from typing import NamedTuple

import numpy as np

from kosoado.core.arrays import of
from kosoado.core.keys import PairSums
from kosoado.lang.ja import actors
from kosoado.phrases.candidates import InMind, earliest, following, latest, nearby
from kosoado.phrases.pairs import Found, Pairs
from kosoado.phrases.table import Table
from kosoado.scoring.features import Features, between, position


class _Pools(NamedTuple):
    closing: np.ndarray  # as a candidate, each stands for its quotation's speaker
    told: np.ndarray  # actors in the narration
    subjects: np.ndarray  # of any kind, in the narration
    quoted: np.ndarray
    in_mind: InMind
    is_vocative: np.ndarray
    words: PairSums  # of each quotation
    vocatives: PairSums
    manner: np.ndarray  # [kind, quotation]: its first-person word, its second-person word, and its politeness


def _pools(table: Table) -> _Pools:
    voices, is_actor = table.voices, table.derived(actors.is_actor)
    is_quoted, is_open = voices.quotation >= 0, voices.closes < 0
    is_set_off = table.flag("punctuation") | table["bracket"].isin("close", "both")
    is_vocative = is_actor & is_quoted & is_set_off & table["particle"].isin("", "や", "よ") & ~table.flag("party")
    manner = np.zeros((3, len(table.quotation_start)), np.int64)
    for kind, party in enumerate(("speaker", "addressee")):
        rows = table["party"].isin(party) & is_quoted
        manner[kind, voices.quotation[rows]] = 1 + table["word"].codes[rows]
    manner[2] = 1 + (np.bincount(voices.quotation + 1, table.flag("politeness"), manner.shape[1] + 1)[1:] > 0)
    told, quoted = (
        np.flatnonzero(is_actor & ~is_quoted),
        np.flatnonzero(is_actor & is_quoted & is_open & ~table.flag("party")),
    )
    words, vocatives = (
        PairSums(voices.quotation[rows], table.lemma[rows], np.ones(rows.sum()))
        for rows in (is_actor & is_quoted, is_vocative)
    )
    subjects = np.flatnonzero((table.is_subject | table.is_topic) & ~is_quoted)
    return _Pools(
        np.flatnonzero(~is_open), told, subjects, quoted, InMind(table, told, 8), is_vocative, words, vocatives, manner
    )


def candidates(table: Table, anaphors: np.ndarray) -> list[Found]:
    pools, starts = table.derived(_pools), table.quotation_start[table.voices.closes[anaphors]]
    own, _ = nearby(
        table, anaphors, np.flatnonzero(actors.is_whole(table) & ~table.flag("quoted")), sentences=0, before=8, after=4
    )
    return [
        own,
        latest(table, anaphors, pools.closing, anaphors, 5),
        latest(table, anaphors, pools.subjects, starts, 3),
        latest(table, anaphors, pools.quoted, anaphors, 5),
        pools.in_mind.before(anaphors, starts),
        following(table, anaphors, pools.told, 4, sentences=6),
        following(table, anaphors, pools.subjects, 1, sentences=1),
        following(table, anaphors, pools.quoted, 1, sentences=4),
        earliest(table, anaphors, pools.subjects, 1),
    ]


def features(pairs: Pairs) -> Features:
    table, anaphor, other, in_text = pairs.table, pairs.anaphor, pairs.other, pairs.in_text
    pools, voices = table.derived(_pools), table.voices
    own, theirs = voices.closes[anaphor], voices.closes[other]
    start, is_told = table.quotation_start[own], voices.quotation < 0
    is_quotation, is_after = in_text & (theirs >= 0), in_text & (other > anaphor)
    quotations = between(pairs, voices.closes >= 0)
    narration, subjects = (
        between(pairs, is_told & mask) for mask in (table.flag("main"), table.is_subject | table.is_topic)
    )
    is_subject = in_text & (is_told & (table.is_subject | table.is_topic))[other]
    verb, asks = table.predicate[anaphor], table["modality"].isin("question", "request")
    is_framed = table["case"].isin("と")[anaphor] | table["particle"].isin("って")[anaphor]
    found = position(pairs) | {
        "dialogue quotation": is_quotation,
        **{f"dialogue quotation {count + 1} back": is_quotation & (quotations == count) for count in range(4)},
        **{
            f"dialogue {count} quotations between": in_text & ~is_quotation & (quotations == count)
            for count in range(4)
        },
        "dialogue no narration between": in_text & (narration == 0),
        "dialogue narration between": np.log1p(narration),
        "dialogue answers it": is_quotation & (quotations == 0) & asks[other],
        "dialogue inside": in_text & (other >= start) & ~is_after,
        "dialogue vocative": in_text & pools.is_vocative[other],
        "dialogue nearest subject before": is_subject & ~is_after & (subjects == 0),
        "dialogue nearest subject after": is_subject & is_after & (subjects == 0),
        "dialogue in the opening sentence": in_text & (table.host[other] == table.host[start]),
        "dialogue in the sentence before": in_text & (table.host[other] == table.host[start] - 1),
        "dialogue in the sentence after": pairs.sentences_apart == -1,
        "dialogue just after": pairs.distance == -1,
        "dialogue before the next quotation": is_after & (voices.quotation[table.sentence_stop[other] - 1] >= 0),
        "dialogue subject of its verb": is_subject & is_framed & (table.predicate[other] == verb) & (verb >= 0),
        "dialogue its verb has a subject": of(verb, table.has_child(table.is_subject | table.is_topic)),
        "dialogue mentions": in_text * np.log1p(table.earlier_mentions[other]) / 2,
        "dialogue length": np.log1p(abs(anaphor - start)) / 2,
        "dialogue opens a sentence": table.sentence_start[start] == start,
        "dialogue first quotation": pools.closing[np.searchsorted(pools.closing, table.document_start[anaphor])]
        == anaphor,
    }
    for name, step in (("it", 0), ("the one before", -1), ("the one after", 1)):
        for kind, sums in (("named", pools.words), ("called", pools.vocatives)):
            found[f"dialogue {kind} in {name}"] = (
                in_text & ~is_quotation & (sums.of(own + step, table.lemma[other]) > 0)
            )
    for name, manner in zip(("first person", "second person", "politeness"), pools.manner, strict=True):
        is_known = is_quotation & (manner[own] > 0) & (manner[theirs] > 0)
        found[f"dialogue same {name}"] = is_known & (manner[own] == manner[theirs])
        found[f"dialogue other {name}"] = is_known & (manner[own] != manner[theirs])
    return found
