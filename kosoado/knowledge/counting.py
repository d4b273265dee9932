"""One shard of a corpus to counts of its reliable predicate-argument examples. This runs in the workers."""

import io
import json
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from kosoado.core.batching import without_garbage_collection
from kosoado.core.dictionary import Dictionary
from kosoado.core.document import Document, Sentence, Traits
from kosoado.core.errors import InputError
from kosoado.db.examples import MARKERS
from kosoado.db.folder import SHIPPED, Folder
from kosoado.knowledge.corpus import Shard
from kosoado.knowledge.usage import Use, usage_of
from kosoado.syntax.parser import Grammar, Parser, parser_file

PARTITIONS = 32  # of the predicates; a build holds one in memory at a time
type Example = tuple[str, int, str, int, str]  # predicate, closest slot, closest noun, slot, noun
type Compound = tuple[str, str, str]  # as it is written, its head, and its type if that shows
type Labeller = Callable[[str], list[str]]  # what the dictionary says of a noun
_COMPOUNDS = 1000  # of a shard, from which terms are suggested
_shipped_parser = cache(Parser)


class Framing(NamedTuple):
    """How the language that has case frames is counted into the store, and looked up there."""

    grammar: Grammar
    examples_of: Callable[[Sentence], list[Example]]
    uses_of: Callable[[Sentence], Iterable[Use]]
    compounds_of: Callable[[Sentence], Iterable[Compound]]  # that may be terms
    labels_of: Labeller
    noun_key: Callable[[Traits, str], str]  # of a phrase, with the kind of name that it is
    is_agent: Callable[[Traits, str], bool]
    genitive: str
    read_knp: Callable[[Iterable[str], str, int], Iterable[Document]]


def own_parser(folder: Folder, grammar: Grammar) -> bytes | None:
    """The folder's parser as it travels to the workers; None if it uses the package's, which they have."""
    if (path := folder.find(parser_file(grammar))).is_relative_to(SHIPPED):
        return None
    Parser(folder).network(grammar)  # a damaged file is reported here, under its own name
    return path.read_bytes()


def _parser(grammar: Grammar, own: bytes | None) -> Parser:
    if own is None:
        return _shipped_parser()
    with TemporaryDirectory() as scratch:
        (path := Path(scratch, parser_file(grammar))).parent.mkdir()
        path.write_bytes(own)
        (parser := Parser(Folder(Path(scratch)))).network(grammar)
    return parser


def count_shard(framing: Framing, dictionary: Dictionary, parser: bytes | None, shard: Shard) -> tuple[str, bytes]:
    """The shard's name, and its counts as an .npz file: bytes, since workers need not share a disk."""
    problems: list[str] = []
    with without_garbage_collection():
        documents = _parsed(framing, dictionary, parser, shard, problems)
        parsed = [sentence for document in documents for sentence in document.sentences]
        counts = Counter(example for sentence in parsed for example in framing.examples_of(sentence))
        usage = usage_of(use for sentence in parsed for use in framing.uses_of(sentence))
        compounds = Counter(compound for sentence in parsed for compound in framing.compounds_of(sentence))
    notes = {"compounds": compounds.most_common(_COMPOUNDS), "problems": problems}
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
        sentences=sum(not sentence.parenthetical for sentence in parsed),
        usage_keys=usage["key"],
        usage_counts=usage["count"],
        notes=np.frombuffer(json.dumps(notes).encode(), np.uint8),
        **arrays,
    )
    return shard.name, file.getvalue()


def partition_of(predicate: str) -> int:
    return zlib.crc32(predicate.encode()) % PARTITIONS


def notes_of(shards: Sequence[Path]) -> tuple[Counter[Compound], list[str]]:
    """The counted shards' compounds, and what was malformed in them."""
    compounds, problems = Counter[Compound](), []
    for path in shards:
        with np.load(path) as shard:
            notes = json.loads(shard["notes"].tobytes())
        compounds.update({tuple(compound): count for compound, count in notes["compounds"]})
        problems += notes["problems"]
    return compounds, problems


def _parsed(
    framing: Framing, dictionary: Dictionary, parser: bytes | None, shard: Shard, problems: list[str]
) -> Iterable[Document]:
    if not shard.is_knp:
        segmented = framing.grammar.segment(shard.text, shard.lines, "text", dictionary)
        return _parser(framing.grammar, parser).parse([segmented], framing.grammar)
    try:
        return list(framing.read_knp(shard.text.split("\n"), shard.corpus, shard.first_line))
    except InputError:
        return _sound_sentences(framing, shard, problems)


def _sound_sentences(framing: Framing, shard: Shard, problems: list[str]) -> Iterator[Document]:
    line = shard.first_line
    for sentence in re.split(r"(?<=^EOS\n)", shard.text, flags=re.MULTILINE):
        try:
            yield from framing.read_knp(sentence.split("\n"), shard.corpus, line)
        except InputError as error:
            problems.append(str(error))
        line += sentence.count("\n")
