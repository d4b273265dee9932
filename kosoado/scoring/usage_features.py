"""What the user's exact counts say about each candidate. All are zero for a slot that the user's corpora never fill."""

from functools import partial
from typing import NamedTuple

import numpy as np

from kosoado.core.terms import Role
from kosoado.db.examples import EVERY_PREDICATE, POOLED, Slot, pack
from kosoado.knowledge.usage import EVERY_NOUN, code_of, head_code, slot_code
from kosoado.phrases.pairs import Pairs
from kosoado.phrases.table import Table
from kosoado.scoring.features import Features

SLOTS = {Role.GA: Slot.GA, Role.WO: Slot.WO, Role.NI: Slot.NI}
_BY_CHANCE = 0.02  # that a noun of the corpus is among a predicate's candidates
_ANYWHERE = slot_code(EVERY_PREDICATE, Slot.ALL)


class _Words(NamedTuple):
    """For each phrase: the codes under which it is counted, and how much of all that is known of it is the user's."""

    compound: np.ndarray
    head: np.ndarray
    slots: dict[Slot, np.ndarray]
    new_predicate: np.ndarray
    new_noun: np.ndarray


def _words(table: Table) -> _Words:
    usage, frames, every = table.knowledge.usage, table.knowledge.case_frames, code_of(EVERY_NOUN)
    of_whole, of_frame = (
        {slot: names.map(partial(slot_code, slot=slot)) for slot in SLOTS.values()}
        for names in (table.whole_predicates, table["frame"])
    )
    # A compound predicate's last word stands in for it in the slots that the corpora never fill.
    slots = {slot: np.where(usage.count(own, every) > 0, own, of_frame[slot]) for slot, own in of_whole.items()}
    head, nouns = table["lemma"].map(head_code), table.knowledge.thesaurus.ids
    predicate_uses = sum(usage.count(own, every) for own in of_frame.values())
    all_predicate_uses = frames.count(pack(table.frame_id, POOLED, Slot.ALL))
    all_noun_uses = table["lemma"].map(lambda lemma: frames.noun_counts[nouns[lemma]] if lemma in nouns else 0)
    return _Words(
        table.compounds.map(code_of),
        head,
        slots,
        (predicate_uses / (all_predicate_uses + 1)).clip(0, 1),
        (usage.count(_ANYWHERE, head) / (all_noun_uses + 1)).clip(0, 1),
    )


def exact_counts(pairs: Pairs, role: Role) -> np.ndarray:
    words, usage = pairs.table.derived(_words), pairs.table.knowledge.usage
    return usage.count(words.slots[SLOTS[role]][pairs.anaphor], words.compound[pairs.other]) * pairs.in_text


def usage_features(pairs: Pairs, role: Role) -> Features:
    words, usage, every = pairs.table.derived(_words), pairs.table.knowledge.usage, code_of(EVERY_NOUN)
    slot, head = words.slots[SLOTS[role]][pairs.anaphor], words.head[pairs.other]
    total, kinds = usage.count(slot, every), usage.kinds(slot)
    as_compound, as_head = usage.count(slot, words.compound[pairs.other]), usage.count(slot, head)
    expected = total * usage.count(_ANYWHERE, head) / (usage.count(_ANYWHERE, every) + 1)
    # Witten and Bell: a slot takes a new noun about as often as it has done so far.
    features = {
        "room for a new noun": np.log((kinds + 1e-6) / (total + kinds + 1e-6)),
        "compound in the slot": np.log1p(as_compound / kinds.clip(1) / _BY_CHANCE),
        "head in the slot": np.log1p(as_head / kinds.clip(1) / _BY_CHANCE),
    }
    # The models know a word as far as the package's corpus has it.
    is_new, is_new_noun = words.new_predicate[pairs.anaphor], words.new_noun[pairs.other]
    features |= {f"{name}, of a new predicate": values * is_new for name, values in features.items()}
    features["association, of a known predicate"] = np.log((as_head + 0.5) / (expected + 0.5)) * (1 - is_new)
    features["new noun in the slot of a known predicate"] = (
        features["compound in the slot"] * is_new_noun * (1 - is_new)
    )
    features["once in the slot of a known predicate"] = features["compound in the slot"] * (as_head == 1) * (1 - is_new)
    features["room for an attached noun"] = features["room for a new noun"] * pairs.is_attached
    is_open = _is_open(pairs, SLOTS[role])
    return {name: (values * is_open).astype(np.float32) for name, values in features.items()}


def _is_open(pairs: Pairs, slot: Slot) -> np.ndarray:
    """No corpus overrules a particle."""
    table = pairs.table
    is_filled = table.has_child(table.overt_slot == slot)[pairs.anaphor]
    has_case = pairs.is_dependent & (table.overt_slot[pairs.other] > 0)
    return np.asarray(pairs.in_text & ~is_filled & ~has_case & ~table.flag("pronoun")[pairs.other])
