"""What the parser learns from: each word's tags and head, from the Hindi treebank."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import accumulate
from pathlib import Path

from kosoado.core.document import Sentence, Word
from kosoado.core.errors import InputError
from kosoado.core.files import read_text
from kosoado.core.text import fold
from kosoado.lang.hi import words as hindi_words
from kosoado.syntax.parser import Example

_SHORT, _COPIES, _COORDINATED = 18, 12, 0.25


def hindi_examples(paths: Iterable[Path]) -> Iterator[Example]:
    """From the Hindi treebank's CoNLL files."""
    for path in paths:
        for file in sorted(path.iterdir()) if path.is_dir() else [path]:
            for block in read_text(file).replace("\r\n", "\n").split("\n\n"):
                rows = [line.split("\t") for line in block.split("\n") if line.strip()]
                if any(len(row) < 8 or not row[6].isdigit() for row in rows):
                    raise InputError(f"{file} is not in the Hindi treebank's CoNLL format")
                if any(row[1] != "NULL" for row in rows):
                    yield _hindi_example(rows)


def _hindi_example(rows: list[list[str]]) -> Example:
    parents = {row[0]: row[6] for row in rows}
    kept = [row for row in rows if row[1] != "NULL"]
    positions = {row[0]: index for index, row in enumerate(kept)}
    words = [hindi_words.untagged(row[1]) for row in kept]
    tags: dict[str, list[str | None]] = {}
    heads, chunk = [], ""
    for index, (row, word) in enumerate(zip(kept, words, strict=True)):
        features = dict(feature.partition("-")[::2] for feature in row[5].split("|"))
        parent = row[6]
        for _ in rows:  # a dropped NULL hands its dependents to its own head
            parent = parent if parent in positions else parents.get(parent, "0")
        heads.append(positions.get(parent, index))
        values = {
            "opens": "chunk" if features.get("chunkId") != chunk else "",
            "pos": row[4],
            "lemma": hindi_words.lemma_rule(word.text, fold(row[2]) if row[4] != "SYM" else word.text),
            "gender": _one_of(features.get("gen"), "m", "f"),
            "number": _one_of(features.get("num"), "sg", "pl"),
            "person": _one_of(features.get("pers"), "1", "2", "2h", "3", "3h"),
            "case": _one_of(features.get("case"), "d", "o"),
            "relation": row[7],
        }
        chunk = features.get("chunkId", "")
        for name, value in values.items():
            tags.setdefault(name, []).append(value)
    return _example_of(words, tags, heads)


def _example_of(words: list[Word], tags: dict[str, list[str | None]], heads: list[int]) -> Example:
    sentence = Sentence(words, range(len(words)), range(1, len(words) + 1), (0, len(words)))
    return Example(sentence, tags, heads, [True] * len(words))


def with_story_subjects(examples: list[Example], lists: Mapping[str, Iterable[str]]) -> list[Example]:
    """Short sentences again, with a given name or a living being as their subject, and other things as their object.

    In the news a given name is nearly always followed by a surname, so a parser that has read nothing else takes
    मोहन बाज़ार for one name.
    """
    shuffler = random.Random(0)
    names = {"m": sorted(lists["hi/masculine-names"]), "f": sorted(lists["hi/feminine-names"])}
    beings = sorted(set(lists["hi/animate-nouns"]).difference(*names.values()))
    things = sorted(lists["hi/inanimate-nouns"])
    # Commoner words are drawn more often, so that these sentences are about everyday things.
    counts = Counter(word.text for example in examples for word in example.sentence.words)
    weights = list(accumulate(min(counts[thing], 10) + 1 for thing in things))
    made = []
    for example in (example for example in examples if len(example.heads) <= _SHORT):
        tags = example.tags
        for at in filter(partial(_is_bare_subject, example), range(len(example.heads) - 2)):
            gender = tags["gender"][example.heads[at]] or "m"
            has_object = tags["pos"][at + 1] == "NN" and bool(tags["opens"][at + 2])
            for copy in range(_COPIES * (1 + 3 * has_object) if tags["pos"][at + 1] in ("NN", "NNP") else 2):
                is_name = shuffler.random() < 0.7
                subject = shuffler.choice(names[gender] if is_name else beings)
                changed = _with_noun(example, at, subject, "NNP" if is_name else "NN", gender if is_name else None)
                if copy >= _COPIES:
                    changed = _with_noun(changed, at + 1, shuffler.choices(things, cum_weights=weights)[0], "NN", None)
                if shuffler.random() < _COORDINATED:
                    other = shuffler.choice("mf")
                    changed = _with_conjunct(changed, at, shuffler.choice(names[other]), other)
                made.append(changed)
    return made


def _is_bare_subject(example: Example, at: int) -> bool:
    tags = example.tags
    is_alone = bool(tags["opens"][at] and tags["opens"][at + 1]) and tags["pos"][at] in ("PRP", "NNP")
    return is_alone and tags["relation"][at] == "k1" and not example.sentence.words[at].text.endswith(("ने", "से"))


def _with_noun(example: Example, at: int, noun: str, pos: str, gender: str | None) -> Example:
    words = [*example.sentence.words[:at], hindi_words.untagged(noun), *example.sentence.words[at + 1 :]]
    own = {"pos": pos, "lemma": "0 ", "gender": gender, "number": "sg", "person": "3", "case": "d"}
    tags = {name: [*row[:at], own.get(name, row[at]), *row[at + 1 :]] for name, row in example.tags.items()}
    return _example_of(words, tags, example.heads)


def _with_conjunct(example: Example, at: int, name: str, gender: str) -> Example:
    """Puts a name and और before a noun. The conjunction heads both, and takes over the noun's role."""
    words = [*example.sentence.words[:at], *map(hindi_words.untagged, (name, "और")), *example.sentence.words[at:]]
    first = {"pos": "NNP", "gender": gender, "relation": "ccof"}
    conjunction = {"pos": "CC", **dict.fromkeys(("gender", "number", "person", "case"), "")}
    tags = {
        key: [*row[:at], first.get(key, row[at]), conjunction.get(key, row[at]), *row[at:]]
        for key, row in example.tags.items()
    }
    tags["relation"][at + 2] = "ccof"
    heads = [head + 2 * (head >= at) for head in example.heads]
    heads[at : at + 1] = at + 1, heads[at], at + 1
    return _example_of(words, tags, heads)


def _one_of(value: str | None, *allowed: str) -> str:
    return value if value and value in allowed else ""
