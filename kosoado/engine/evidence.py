"""What is known of each (anaphor, candidate) pair, as named numbers. A name's first word is its kind."""

from collections.abc import Sequence

import numpy as np

from kosoado.arrays import look_up, per_group
from kosoado.engine import case_analysis, dialogue
from kosoado.engine.case_analysis import FILLED_SLOTS
from kosoado.engine.pairs import Pairs
from kosoado.engine.table import Table, of
from kosoado.knowledge.frames import POOLED, SLOT, pack
from kosoado.rules.vocabulary import LOCATIONS
from kosoado.terms import SPECIALS

Evidence = dict[str, np.ndarray]
_DISTANCES = (-7, -4, -2, -1, 1, 2, 3, 4, 6, 9, 14, 22)


def matrix_of(evidence: Evidence) -> np.ndarray:
    """[pair, evidence]."""
    return np.array(list(evidence.values()), np.float32).T


def _one_hot(name: str, codes: np.ndarray, labels: Sequence[object]) -> Evidence:
    return dict(zip([f"{name} {label}" for label in labels], codes == np.arange(len(labels))[:, None], strict=True))


def _between(pairs: Pairs, mask: np.ndarray) -> np.ndarray:
    """How many phrases between the two satisfy `mask`."""
    counts = np.append(0, mask.cumsum())
    first, last = np.minimum(pairs.anaphor, pairs.other), np.maximum(pairs.anaphor, pairs.other)
    return np.asarray((counts[last] - counts[first + 1]).clip(0))


def position(pairs: Pairs) -> Evidence:
    table, anaphor, other, in_text = pairs.table, pairs.anaphor, pairs.other, pairs.in_text
    parent, theirs = table.parent[anaphor], table.parent[other]
    topics = np.log1p(_between(pairs, table.is_topic))
    return {
        **_one_hot("exophor", -1 - pairs.candidate, SPECIALS),
        **_one_hot("location", pairs.location, LOCATIONS),
        **_one_hot(
            "distance", np.where(in_text, np.searchsorted(_DISTANCES, pairs.distance), -1), (*_DISTANCES, "more")
        ),
        **_one_hot("distance in sentences", np.where(in_text, pairs.sentences_apart.clip(0, 3), -1), (0, 1, 2, "more")),
        "distance across a parenthesis": in_text & (pairs.sentences_apart == 0) & ~pairs.same(table.sentence),
        "distance in topics": topics,
        "distance in no topic": in_text & (topics == 0),
        "distance in subjects": np.log1p(_between(pairs, table.is_subject)),
        "distance in predicates": np.log1p(_between(pairs, table.is_verbal)),
        "distance in agents": np.log1p(_between(pairs, table.flag("agent"))),
        "distance in commas": np.log1p(_between(pairs, table["punctuation"].isin("comma"))),
        "syntax dependent": in_text & (theirs == anaphor),
        "syntax grandchild": in_text & (theirs >= 0) & (table.parent[theirs] == anaphor),
        "syntax grandparent": in_text & (parent >= 0) & (table.parent[parent] == other),
        "syntax sibling": pairs.same(table.parent) & (parent >= 0),
        "syntax uncle": in_text & (parent >= 0) & (theirs >= 0) & (table.parent[parent] == theirs),
        "syntax depends over the anaphor": (other < anaphor) & (theirs > anaphor),
        "syntax same clause": pairs.same(table.predicate) & pairs.same(table.sentence),
        "syntax same compound": pairs.same(table.compound_start),
        "syntax same coordination": pairs.same(table.last_conjunct),
        "syntax same quotation": pairs.same(table.quotation),
        "syntax same case": pairs.same(table["case"].codes),
        "syntax head of the clause": in_text
        & of(table.predicate[anaphor], table.flag("adnominal"))
        & (table.parent[table.predicate[anaphor]] == other),
        "string same lemma": pairs.same(table.lemma),
    }


def arguments(pairs: Pairs) -> Evidence:
    table = pairs.table
    predicates, owner = pairs.anaphors
    ids = table.frame_id[predicates]
    frame = case_analysis.select_frames(table, predicates)
    fit = case_analysis.fit_slots(pairs, ids, frame, FILLED_SLOTS)
    nouns = table.noun_id[pairs.other] * pairs.in_text
    hidden = case_analysis.association(
        table, pack(ids[:, None], POOLED, np.array([SLOT["topic"], SLOT["head"]])), owner, nouns * pairs.is_attached
    )
    overt = case_analysis.overt_slots(table)
    vacant = np.stack([~table.has_child(overt == SLOT[name])[predicates] for name in FILLED_SLOTS], 1)[owner]
    # A topic or a relative clause's head hides its case, and is matched with the vacant slot that it fits best.
    hides_case = pairs.is_attached & ((overt[pairs.other] == 0) | ~pairs.is_dependent)
    matched = np.where(hides_case, ((fit.similarity + 0.01) * vacant).argmax(1), -1)
    counts = table.knowledge.case_frames.count
    pooled = counts(pack(ids[:, None], POOLED, np.array([0, *(SLOT[name] for name in FILLED_SLOTS)])))
    evidence = position(pairs) | {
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
    for index, name in enumerate(FILLED_SLOTS):
        evidence |= {
            f"frame similarity {name}": fit.similarity[:, index],
            f"frame association {name}": fit.association[:, index] / 2,
            f"frame has {name}": np.sqrt(fit.filled[:, index]),
            f"frame of any has {name}": np.sqrt(pooled[:, index + 1] / (pooled[:, 0] + 2))[owner],
            f"frame takes agents as {name}": fit.agents[:, index],
            f"frame matches {name}": matched == index,
            f"syntax vacant {name}": vacant[:, index],
        }
    return evidence


def nouns(pairs: Pairs) -> Evidence:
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
    modified = table.modified_id[anaphors]
    fit = case_analysis.fit_slots(pairs, modified, POOLED, ("no",))
    as_modified = frames.count(pack(modified, POOLED, 0)) / (frames.noun_counts[table.noun_id[anaphors]] + 5)
    clauses = np.flatnonzero(table.is_verbal[other] & pairs.in_text)
    by_clause = np.zeros(len(pairs), np.float32)
    slots = pack(table.frame_id[other[clauses], None], POOLED, SLOT["head"])
    by_clause[clauses] = case_analysis.association(table, slots, np.arange(len(clauses)), ours[clauses])[:, 0]
    return position(pairs) | _strings(pairs) | {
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


def _outer_letters(table: Table) -> np.ndarray:
    return table["lemma"].map(lambda lemma: (ord(lemma[:1] or " "), ord(lemma[-1:] or " "))).T.copy()


def _strings(pairs: Pairs) -> Evidence:
    table, anaphor, other = pairs.table, pairs.anaphor, pairs.other
    same = pairs.same(table.lemma)
    ours, theirs = table.letters[anaphor], table.letters[other] * pairs.in_text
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


def pronouns(pairs: Pairs) -> Evidence:
    table, anaphor, other, in_text = pairs.table, pairs.anaphor, pairs.other, pairs.in_text
    speaks = of(table.predicate, table.is_listed("hi/speech-verbs"))
    speakers = _between(pairs, speaks & table.is_subject)
    is_noun = table.is_noun & ~table.flag("pronoun")
    animate = table["animacy"].isin("animate")
    evidence = position(pairs) | {
        "distance in speakers": np.log1p(speakers),
        "distance in nouns": np.log1p(_between(pairs, is_noun)),
        "distance in animate subjects": np.log1p(_between(pairs, is_noun & animate & table.is_subject)),
        "distance in names": np.log1p(_between(pairs, table.flag("name") & animate)),
        "syntax speaker": in_text & (speaks & table.is_subject)[other],
        "syntax nearest speaker": in_text & (speaks & table.is_subject)[other] & (speakers == 0),
        "distance in ergatives": np.log1p(_between(pairs, table["case"].isin("ने"))),
        "distance in unquoted subjects": np.log1p(
            _between(pairs, table.is_subject & ~table.flag("quoted") & ~table["animacy"].isin("inanimate"))
        ),
        "syntax same role": pairs.same(table["relation"].codes),
        "syntax same person": pairs.same(table["pronoun"].codes),
        "syntax subject above": in_text & table.is_subject[other] & _is_above(table, table.predicate[other], anaphor),
        "string mentions": in_text * np.log1p(table.earlier_mentions[other]),
        "string mentioned again": in_text & (table.next_mention[other] < anaphor),
    }
    for name, party in table.derived(dialogue.parties_of)._asdict().items():
        is_party = in_text & (party[anaphor] >= 0) & (table.lemma[party[anaphor]] == table.lemma[other])
        evidence |= {f"dialogue {name}": is_party & (party[anaphor] == other), f"dialogue word of the {name}": is_party}
    clause_words = table.derived(_clause_words)
    evidence["distance in sentences back"] = np.log1p(pairs.sentences_apart.clip(0)) / 2
    evidence["distance in sentences ahead"] = np.log1p((-pairs.sentences_apart).clip(0)) / 2
    evidence["string in the pronoun's clause"] = in_text & look_up(
        clause_words, clause_words >= 0, table.predicate[anaphor] << 32 | table["lemma"].codes[other]
    )
    evidence["dialogue vocative"] = in_text & table.derived(dialogue.is_vocative)[other] & pairs.same(table.quotation)
    evidence |= {name: in_text * values[other] for name, values in table.derived(_throughout).items()}
    evidence["agreement with the word's verbs"] = (
        evidence["entity feminine verbs"] * (table["gender"].isin("f") * 1 - table["gender"].isin("m"))[anaphor]
    )
    for name in ("gender", "number", "animacy"):
        known = table.flag(name)[anaphor] & table.flag(name)[other] & in_text
        same = pairs.same(table[name].codes)
        evidence |= {f"agreement in {name}": known & same, f"agreement lacking in {name}": known & ~same}
    return evidence


def _clause_words(table: Table) -> np.ndarray:
    rows = table.is_noun & (table.predicate >= 0)
    return np.unique(table.predicate[rows] << 32 | table["lemma"].codes[rows])


def _throughout(table: Table) -> Evidence:
    """How the whole text uses each noun: a kite that speaks and acts is a character, whatever the word means."""
    _, words = np.unique(table.lemma, return_inverse=True)
    speakers = np.isin(table.rows, table.derived(dialogue.parties_of).speaker)
    uses = {
        "mentions": table.is_noun,
        "ergatives": table["case"].isin("ने"),
        "subjects": table.is_subject,
        "speeches": speakers,
        "vocatives": dialogue.is_vocative(table),
        "honours": table.flag("politeness") | table["number"].isin("pl"),
    }
    is_noun = ~table.flag("pronoun")
    evidence = {
        f"entity {name}": np.log1p(np.bincount(words, mask & is_noun))[words] / 2 for name, mask in uses.items()
    }
    genders = np.bincount(words, (table["verb_gender"].isin("f") * 1 - table["verb_gender"].isin("m")) * is_noun)
    return evidence | {"entity feminine verbs": np.tanh(genders / 2)[words]}


def _is_above(table: Table, upper: np.ndarray, lower: np.ndarray) -> np.ndarray:
    found = np.zeros(len(lower), bool)
    for _ in range(4):
        lower = np.where(lower >= 0, table.predicate[lower], -1)
        found |= (lower == upper) & (upper >= 0)
    return found
