"""One shard of a corpus to counts of its reliable predicate-argument examples. This runs in the workers."""

import io
import zlib
from collections import Counter
from collections.abc import Iterable
from functools import cache

import numpy as np

from kosoado.batching import without_garbage_collection
from kosoado.document import Document, Phrase, Sentence
from kosoado.knowledge.corpus import Shard
from kosoado.knowledge.frames import CASE_SLOTS, EVERY_PREDICATE, SLOT
from kosoado.knowledge.thesaurus import AGENT, ANY, MARKERS, is_agent, noun_key
from kosoado.syntax.parser import Parser, segment

PARTITIONS = 32  # of the predicates; a build holds one in memory at a time
_VERBAL = ("verb", "adjective", "copula")
_CASE_SLOTS = {particle: SLOT[name] for particle, name in CASE_SLOTS.items()}

# predicate, closest slot, closest noun, slot, noun
Example = tuple[str, int, str, int, str]


@cache
def _parser() -> Parser:
    return Parser()


def count_shard(shard: Shard) -> tuple[str, bytes]:
    """The shard's name, and its counts as an .npz file: bytes, since workers need not share a disk."""
    counts: Counter[Example] = Counter()
    sentences = 0
    with without_garbage_collection():
        for document in _parsed(shard):
            sentences += sum(not sentence.parenthetical for sentence in document.sentences)
            counts.update([example for sentence in document.sentences for example in examples_of(sentence)])
    words: dict[str, int] = {marker: index for index, marker in enumerate(MARKERS)}
    number = words.setdefault
    rows = np.array(
        [
            (number(predicate, len(words)), closest, number(key, len(words)), slot, number(noun, len(words)), count)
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


def _parsed(shard: Shard) -> Iterable[Document]:
    if shard.is_knp:
        from kosoado.syntax.knp import read_knp

        return read_knp(shard.text.split("\n"), shard.corpus, shard.first_line)
    return _parser().parse([segment(shard.text, "ja", shard.lines)])


def examples_of(sentence: Sentence) -> list[Example]:
    """A phrase is reliable where it depends on the first predicate after it, and no comma offers a later one."""
    phrases = sentence.phrases
    examples: list[Example] = []
    arguments: list[tuple[int, Phrase]] = []  # since the last predicate
    for index, phrase in enumerate(phrases):
        traits = phrase.shape.traits
        parent = phrases[phrase.parent] if phrase.parent > index and phrase.relation == "D" else None
        modifies_noun = parent is not None and parent.shape.traits.noun
        if traits.predicate_type in _VERBAL:
            own = [(slot, argument) for slot, argument in arguments if argument.parent == index]
            if parent and modifies_noun and phrase.parent == index + 1 and not (traits.punctuation or traits.particle):
                is_full = {slot for slot, _ in own} >= {SLOT["ga"], SLOT["wo"]}
                own.insert(0, (SLOT["outer" if is_full else "head"], parent))
                examples += _bundle(EVERY_PREDICATE, own[:1])
            examples += _bundle(traits.frame, own)
            arguments = []
        elif parent and traits.noun and traits.particle and not traits.punctuation:
            if traits.particle == "の":
                if modifies_noun and phrase.parent == index + 1:
                    examples += _bundle(parent.shape.traits.lemma + "の", [(SLOT["no"], phrase)])
            elif traits.particle == "は":
                arguments.append((SLOT["topic"], phrase))
            elif traits.case in _CASE_SLOTS:
                arguments.append((_CASE_SLOTS[traits.case], phrase))
        if traits.noun:
            examples.append((EVERY_PREDICATE, 0, MARKERS[ANY], SLOT["noun"], noun_key(traits, phrase.name)))
    return examples


def _bundle(predicate: str, arguments: list[tuple[int, Phrase]]) -> list[Example]:
    """Examples are told apart by the predicate together with its closest case component."""
    nouns = [(slot, noun_key(phrase.shape.traits, phrase.name), phrase) for slot, phrase in arguments]
    closest, key = nouns[-1][:2] if nouns and nouns[-1][0] < SLOT["topic"] else (0, MARKERS[ANY])
    examples = [(predicate, closest, key, 0, MARKERS[ANY])]
    for slot, noun, phrase in nouns:
        examples.append((predicate, closest, key, slot, noun))
        if is_agent(phrase.shape.traits, phrase.name):
            examples.append((predicate, closest, key, slot, MARKERS[AGENT]))
    return examples
