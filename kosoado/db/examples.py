"""The key of a case frame's example: its predicate, frame, slot and noun in one number, which sorts by them."""

from typing import Any

import numpy as np

from kosoado.core.arrays import ranks
from kosoado.core.terms import Term


class Slot(Term):
    """`ALL` counts the predicate itself; `TOPIC` holds は-phrases, `HEAD` the nouns that it modifies, `OUTER` those
    that it modifies with no gap left, and `NO` the A of "AのB", with Bの in the predicate's place.
    `NOUN`, under `EVERY_PREDICATE`, counts each noun wherever it stands. A store names its slots, and has room for 64.
    """

    ALL, GA, WO, NI, DE, TO, KARA, HE, YORI, MADE, TOPIC, HEAD, OUTER, NO, NOUN = range(15)


CASE_SLOTS = [slot for slot in Slot if Slot.ALL < slot < Slot.TOPIC]
POOLED = 0  # the frame that sums all of a predicate's examples
MOST_FRAMES = 255
EVERY_PREDICATE = "*"
# Nouns 0 and 1 are markers: a slot counts all its examples under the first, and its agents under the second.
ANY, AGENT = 0, 1
MARKERS = ("<any>", "<agent>", "<person>", "<organization>", "<location>")
_FRAME_BITS, SLOT_BITS, _NOUN_BITS = 8, 6, 26
_UNRANKED = 255


def pack(predicate: Any, frame: Any, slot: Any, noun: Any = ANY) -> np.ndarray:
    return np.asarray(
        ((np.asarray(predicate, np.int64) << _FRAME_BITS | frame) << SLOT_BITS | slot) << _NOUN_BITS | noun
    )


def unpack(keys: np.ndarray, slot_bits: int = SLOT_BITS) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    slots, frames = keys >> _NOUN_BITS, keys >> _NOUN_BITS + slot_bits
    return frames >> _FRAME_BITS, frames & MOST_FRAMES, slots & (1 << slot_bits) - 1, keys & (1 << _NOUN_BITS) - 1


def slot_keys(keys: np.ndarray) -> np.ndarray:
    """The key under which each example's slot counts all of them."""
    return keys >> _NOUN_BITS << _NOUN_BITS


def rank_examples(keys: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Each noun's place in its slot, by count."""
    is_example = unpack(keys)[3] > AGENT
    places = ranks(counts.astype(np.int64) * is_example, slot_keys(keys)).clip(max=_UNRANKED)
    return np.where(is_example, places, _UNRANKED).astype(np.uint8)
