"""One shard of a corpus to counts of its reliable predicate-argument examples. This runs in the workers."""

import io
import zlib
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

import numpy as np

from kosoado.core.batching import without_garbage_collection
from kosoado.core.document import Document, Sentence, Traits
from kosoado.db.examples import MARKERS
from kosoado.knowledge.corpus import Shard
from kosoado.syntax.parser import Grammar, Parser

PARTITIONS = 32  # of the predicates; a build holds one in memory at a time
type Example = tuple[str, int, str, int, str]  # predicate, closest slot, closest noun, slot, noun
type Labeller = Callable[[str], list[str]]  # what the dictionary says of a noun
_parser = cache(Parser)


class Framing(NamedTuple):
    """How the language that has case frames is counted into the store, and looked up there."""

    grammar: Grammar
    examples_of: Callable[[Sentence], list[Example]]
    labels_of: Labeller
    noun_key: Callable[[Traits, str], str]  # of a phrase, with the kind of name that it is
    is_agent: Callable[[Traits, str], bool]
    genitive: str
    read_knp: Callable[[Iterable[str], str, int], Iterable[Document]]


def count_shard(framing: Framing, shard: Shard) -> tuple[str, bytes]:
    """The shard's name, and its counts as an .npz file: bytes, since workers need not share a disk."""
    counts: Counter[Example] = Counter()
    sentences = 0
    with without_garbage_collection():
        for document in _parsed(framing, shard):
            sentences += sum(not sentence.parenthetical for sentence in document.sentences)
            counts.update([example for sentence in document.sentences for example in framing.examples_of(sentence)])
    words: dict[str, int] = {marker: index for index, marker in enumerate(MARKERS)}
    id_of = words.setdefault
    rows = np.array(
        [
            (id_of(predicate, len(words)), closest, id_of(key, len(words)), slot, id_of(noun, len(words)), count)
            for (predicate, closest, key, slot, noun), count in counts.items()
        ],
        np.int32,
    ).reshape(-1, 6)
    partitions = np.array([partition_of(word) for word in words])[rows[:, 0]]
    arrays = {f"rows{index}": rows[partitions == index] for index in range(PARTITIONS)}
    file = io.BytesIO()
    np.savez(
        file,
        allow_pickle=False,
        words=np.frombuffer("\n".join(words).encode(), np.uint8),
        sentences=sentences,
        **arrays,
    )
    return shard.name, file.getvalue()


def partition_of(predicate: str) -> int:
    return zlib.crc32(predicate.encode()) % PARTITIONS


def _parsed(framing: Framing, shard: Shard) -> Iterable[Document]:
    if shard.is_knp:
        return framing.read_knp(shard.text.split("\n"), shard.corpus, shard.first_line)
    return _parser().parse([framing.grammar.segment(shard.text, shard.lines)], framing.grammar)
