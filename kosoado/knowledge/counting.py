"""One shard of a corpus to counts of its reliable predicate-argument examples. This runs in the workers."""

import hashlib
import io
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kosoado.batching import batched, without_garbage_collection
from kosoado.document import Document, Phrase, Sentence
from kosoado.files import ending_of, name_of, read_lines
from kosoado.knowledge.frames import CASE_SLOTS, EVERY_PREDICATE, SLOT
from kosoado.knowledge.thesaurus import AGENT, ANY, MARKERS, is_agent, noun_key
from kosoado.syntax.lines import Lines
from kosoado.syntax.parser import Parser, segment

PARTITIONS = 32  # of the predicates; a build holds one in memory at a time
SHARD_CHARACTERS = 250_000
_VERBAL = ("verb", "adjective", "copula")
_CASE_SLOTS = {particle: SLOT[name] for particle, name in CASE_SLOTS.items()}

# predicate, closest slot, closest noun, slot, noun
Example = tuple[str, int, str, int, str]


class Shard(NamedTuple):
    corpus: str
    first_line: int
    text: str
    is_knp: bool
    lines: Lines

    @property
    def hash(self) -> str:
        """Of the words alone, so that a corpus saved another way is still known."""
        return hashlib.sha256("".join(self.text.split()).encode()).hexdigest()[:32]


def shards_of(path: Path, encoding: str | None, lines: Lines) -> Iterator[Shard]:
    is_knp = ending_of(path) == ".knp"
    first_line = 1
    for batch in batched(
        _units(read_lines(path, encoding), is_knp),
        lambda unit: len(unit.strip()),
        SHARD_CHARACTERS * (10 if is_knp else 1),
    ):
        text = "".join(batch)
        yield Shard(name_of(path), first_line, text, is_knp, lines)
        first_line += text.count("\n")


def _units(lines: Iterable[str], is_knp: bool) -> Iterator[str]:
    """Runs of lines that end where a sentence does."""
    run: list[str] = []
    for line in lines:
        run.append(line.rstrip("\r\n") + "\n")
        bare = line.strip()
        if (bare == "EOS" if is_knp else not bare or bare[-1] in "。！？」") or len(run) >= 10_000:
            yield "".join(run)
            run = []
    yield "".join(run)


@cache
def _parser() -> Parser:
    return Parser()


def count_shard(shard: Shard) -> tuple[str, bytes]:
    """The shard's hash, and its counts as an .npz file: bytes, since workers need not share a disk."""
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
    return shard.hash, file.getvalue()


def partition_of(predicate: str) -> int:
    return zlib.crc32(predicate.encode()) % PARTITIONS


def _parsed(shard: Shard) -> Iterable[Document]:
    if shard.is_knp:
        from kosoado.syntax.knp import document_of, read_knp

        return map(document_of, read_knp(shard.text.split("\n"), shard.corpus, shard.first_line))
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
