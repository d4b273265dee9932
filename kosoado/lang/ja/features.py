"""What is known of a Japanese predicate's or noun's candidates."""

import numpy as np

from kosoado.core.arrays import of, per_group
from kosoado.core.columns import Column
from kosoado.core.terms import PARTIES
from kosoado.db.examples import POOLED, Slot, pack
from kosoado.lang.ja import actors
from kosoado.phrases.pairs import Pairs
from kosoado.phrases.table import Table
from kosoado.scoring import case_analysis
from kosoado.scoring.features import Features, position

FILLED_SLOTS = [Slot.GA, Slot.WO, Slot.NI]


def arguments(pairs: Pairs) -> Features:
    table = pairs.table
    predicates, owner = pairs.anaphors
    ids = table.frame_id[predicates]
    frame = case_analysis.select_frames(table, predicates)
    fit = case_analysis.fit_slots(pairs, ids, frame, FILLED_SLOTS)
    nouns = table.noun_id[pairs.other] * pairs.in_text
    hidden = case_analysis.association(
        table, pack(ids[:, None], POOLED, np.array([Slot.TOPIC, Slot.HEAD])), owner, nouns * pairs.is_attached
    )
    overt = table.overt_slot
    vacant = np.stack([~table.has_child(overt == slot)[predicates] for slot in FILLED_SLOTS], 1)[owner]
    # A topic or a relative clause's head hides its case, and is matched with the vacant slot that it fits best.
    hides_case = pairs.is_attached & ((overt[pairs.other] == 0) | ~pairs.is_dependent)
    matched = np.where(hides_case, ((fit.similarity + 0.01) * vacant).argmax(1), -1)
    counts = table.knowledge.case_frames.count
    pooled = counts(pack(ids[:, None], POOLED, np.array([0, *FILLED_SLOTS])))
    features = (
        position(pairs)
        | _discourse(pairs)
        | {
            "frame selected": (frame != POOLED)[owner],
            "frame frequency": np.log1p(pooled[owner, 0]) / 5,
            "frame association as topic": hidden[:, 0] / 2,
            "frame association as head": hidden[:, 1] / 2,
            "frame non-gapping head": 4
            * case_analysis.non_gapping(table, nouns * (pairs.candidate == table.parent[pairs.anaphor])),
            "syntax same predicate": pairs.in_text
            & of(table.parent[pairs.other], table.flag("frame"))
            & (table["frame"].codes[table.parent[pairs.other]] == table["frame"].codes[pairs.anaphor]),
        }
    )
    for index, name in enumerate(slot.label for slot in FILLED_SLOTS):
        features |= {
            f"frame similarity {name}": fit.similarity[:, index],
            f"frame association {name}": fit.association[:, index] / 2,
            f"frame has {name}": np.sqrt(fit.filled[:, index]),
            f"frame of any has {name}": np.sqrt(pooled[:, index + 1] / (pooled[:, 0] + 2))[owner],
            f"frame takes agents as {name}": fit.agents[:, index],
            f"frame matches {name}": matched == index,
            f"syntax vacant {name}": vacant[:, index],
        }
    return features


def nouns(pairs: Pairs) -> Features:
    table, anaphor, other = pairs.table, pairs.anaphor, pairs.other
    thesaurus, frames = table.knowledge.thesaurus, table.knowledge.case_frames
    anaphors, owner = pairs.anaphors
    ours, theirs = table.noun_id[anaphor], table.noun_id[other] * pairs.in_text
    similarity = thesaurus.similarity(ours, theirs)
    related = np.zeros((3, len(pairs)), bool)
    close = np.flatnonzero(similarity > 0.3)
    related[:, close] = (
        thesaurus.are_synonyms(ours[close], theirs[close]),
        thesaurus.is_kind_of(theirs[close], ours[close]),
        thesaurus.is_kind_of(ours[close], theirs[close]),
    )
    modified = table.derived(_modified_ids)[anaphors]
    fit = case_analysis.fit_slots(pairs, modified, POOLED, [Slot.NO])
    as_modified = frames.count(pack(modified, POOLED, 0)) / (frames.noun_counts[table.noun_id[anaphors]] + 5)
    clauses = np.flatnonzero(table.is_verbal[other] & pairs.in_text)
    by_clause = np.zeros(len(pairs), np.float32)
    slots = pack(table.frame_id[other[clauses], None], POOLED, Slot.HEAD)
    by_clause[clauses] = case_analysis.association(table, slots, np.arange(len(clauses)), ours[clauses])[:, 0]
    forms, is_pointing = table.derived(actors.other_forms), table.derived(actors.is_pointing)
    return position(pairs) | _discourse(pairs) | _strings(pairs) | {
        "string same compound": pairs.same(actors.compounds(table).codes),
        "string other form of the name": forms[1, anaphor] == np.where(pairs.in_text, other, -2),
        "entity pointed at": is_pointing[anaphor],
        "entity named, and pointed at": is_pointing[anaphor] & pairs.in_text & table.derived(actors.has_name)[other],
        "entity pointed at before": pairs.in_text & is_pointing[other],
        "thesaurus similarity": similarity,
        "thesaurus synonym": related[0],
        "thesaurus hyponym": related[1],
        "thesaurus hypernym": related[2],
        "thesaurus same category": pairs.same(table["category"].codes) & table.flag("category")[anaphor],
        "thesaurus same kind of name": pairs.same(table["name"].codes) & table.flag("name")[anaphor],
        "frame similarity no": fit.similarity[:, 0],
        "frame association no": fit.association[:, 0] / 2,
        "frame takes agents as no": fit.agents[:, 0],
        "frame has no": 2 * np.sqrt(as_modified.clip(0, 1))[owner],
        "frame association as head": by_clause / 2,
        "frame frequency": np.log1p(frames.noun_counts[ours]) / 8,
    }  # fmt: skip


def _discourse(pairs: Pairs) -> Features:
    table, other, in_text = pairs.table, pairs.other, pairs.in_text
    return {
        "dialogue same speaker": pairs.has_same_speaker,
        "dialogue in a turn": table.flag("in_turn")[pairs.anaphor],
        **{f"dialogue {role.label}": pairs.is_party(role) for role in PARTIES},
        "dialogue narrator": table.derived(_has_narrator)[pairs.anaphor],
        "entity name": in_text & table.derived(actors.has_name)[other],
        "entity whole": in_text & actors.is_whole(table)[other],
        "entity mentioned again": in_text & (table.next_mention[other] < pairs.anaphor),
    }


def _has_narrator(table: Table) -> np.ndarray:
    """Whether the narration has said 私 so far."""
    said = np.append(0, (table["party"].isin("speaker") & (table.voices.utterance == 0)).cumsum())
    return said[table.rows] > said[table.document_start]


def _outer_letters(table: Table) -> np.ndarray:
    return table["lemma"].map(lambda lemma: (ord(lemma[:1] or " "), ord(lemma[-1:] or " "))).T.copy()


def _strings(pairs: Pairs) -> Features:
    table, anaphor, other = pairs.table, pairs.anaphor, pairs.other
    same = pairs.same(table.lemma)
    ours, theirs = table.derived(_letters)[anaphor], table.derived(_letters)[other] * pairs.in_text
    shared = np.bitwise_count(ours & theirs)
    beginnings, endings = table.derived(_outer_letters)
    has_part = table.compound_start < table.rows

    def same_at(others: np.ndarray) -> np.ndarray:
        return np.asarray(pairs.same(table.lemma[others]) & (others[anaphor] >= 0) & (others[other] >= 0))

    return {
        "string nearest same lemma": same & (table.previous_mention[anaphor] == other),
        "string lemma occurred": per_group(np.logical_or, same & (other < anaphor), anaphor),
        "string same word before": same_at(table.previous),
        "string same word after": same_at(table.next),
        "string same parent": same_at(table.parent),
        "string same compound start": pairs.same(table.lemma[table.compound_start])
        & (has_part[anaphor] | has_part[other]),
        "string same ending": pairs.same(endings),
        "string same beginning": pairs.same(beginnings),
        "string same text": pairs.same(table["word"].codes),
        "string letters of the anaphor": shared / np.bitwise_count(ours).clip(1),
        "string letters of the candidate": shared / np.bitwise_count(theirs).clip(1),
    }


def _modified_ids(table: Table) -> np.ndarray:
    """Where the store keeps the A of "AのB" for each noun as B."""
    ids, words = table.knowledge.case_frames.ids, table.knowledge.thesaurus.words
    own = table["lemma"].map(lambda lemma: ids.get(f"{lemma}の", -1))
    return np.where(own >= 0, own, Column.of(table.noun_id.tolist()).map(lambda noun: ids.get(f"{words[noun]}の", -1)))


def _letters(table: Table) -> np.ndarray:
    """A bit for each letter of the head, to compare many at once."""
    return table["word"].map(lambda word: sum({1 << ord(letter) % 61 for letter in word}))
