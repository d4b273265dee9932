"""What the user's exact counts say about each candidate. All are zero for a slot that the user's corpora never fill."""

from functools import partial

import numpy as np

from kosoado.core.terms import Role
from kosoado.db.examples import EVERY_PREDICATE, POOLED, Slot, pack
from kosoado.knowledge.usage import EVERY_NOUN, code_of, head_code, slot_code
from kosoado.phrases.pairs import Pairs
from kosoado.phrases.table import Table
from kosoado.scoring.features import Features

SLOTS = {Role.GA: Slot.GA, Role.WO: Slot.WO, Role.NI: Slot.NI}
_BY_CHANCE = 0.02  # that a noun of the corpus is among a predicate's candidates


def _codes(table: Table) -> tuple[np.ndarray, np.ndarray, dict[Slot, np.ndarray]]:
    """Of each phrase as a compound and as a head, and of its slots."""
    slots = {slot: table["frame"].map(partial(slot_code, slot=slot)) for slot in SLOTS.values()}
    return table.compounds.map(code_of), table["lemma"].map(head_code), slots


def exact_counts(pairs: Pairs, role: Role) -> np.ndarray:
    compounds, _, slots = pairs.table.derived(_codes)
    return pairs.table.knowledge.usage.count(slots[SLOTS[role]][pairs.anaphor], compounds[pairs.other]) * pairs.in_text


def usage_features(pairs: Pairs, role: Role) -> Features:
    table, usage, every = pairs.table, pairs.table.knowledge.usage, code_of(EVERY_NOUN)
    compounds, heads, slots = table.derived(_codes)
    slot, anywhere = slots[SLOTS[role]][pairs.anaphor], slot_code(EVERY_PREDICATE, Slot.ALL)
    total, kinds = usage.count(slot, every), usage.kinds(slot)
    as_compound, as_head = (usage.count(slot, nouns[pairs.other]) for nouns in (compounds, heads))
    expected = total * usage.count(anywhere, heads[pairs.other]) / (usage.count(anywhere, every) + 1)
    # Witten and Bell: a slot takes a new noun about as often as it has done so far.
    features = {
        "room for a new noun": np.log((kinds + 1e-6) / (total + kinds + 1e-6)),
        "compound in the slot": np.log1p(as_compound / kinds.clip(1) / _BY_CHANCE),
        "head in the slot": np.log1p(as_head / kinds.clip(1) / _BY_CHANCE),
    }
    # The models know a predicate as far as the package's corpus has it.
    in_all = table.knowledge.case_frames.count(pack(table.frame_id[pairs.anaphor], POOLED, Slot.ALL))
    novelty = (sum(usage.count(own[pairs.anaphor], every) for own in slots.values()) / (in_all + 1)).clip(0, 1)
    features |= {f"{name}, of a new predicate": values * novelty for name, values in features.items()}
    features["association, of a known predicate"] = np.log((as_head + 0.5) / (expected + 0.5)) * (1 - novelty)
    is_open = _is_open(pairs, SLOTS[role])
    return {name: (values * is_open).astype(np.float32) for name, values in features.items()}


def _is_open(pairs: Pairs, slot: Slot) -> np.ndarray:
    """No corpus overrules a particle."""
    table = pairs.table
    is_filled = table.has_child(table.overt_slot == slot)[pairs.anaphor]
    has_case = pairs.is_dependent & (table.overt_slot[pairs.other] > 0)
    return np.asarray(pairs.in_text & ~is_filled & ~has_case & ~table.flag("pronoun")[pairs.other])
