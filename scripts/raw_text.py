"""A sample of unlabelled text for each language, on which its encoder imitates the teacher."""

import json
import random
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import batched, groupby
from pathlib import Path
from typing import Any, NamedTuple

from kosoado.core.files import read_lines, read_text
from kosoado.lang.hi.treebank import hindi_examples
from sources import LITERARY, PUD, RAW, TRANSCRIPTS, TREEBANK

type Item = dict[str, Any]  # with "text" or "turns"
_SENTENCE_END = re.compile(r"[。!?।\n:「」]")  # after NFKC; a turn's label and a quotation's frame are cut off too
_NOT_COMPARED = re.compile(r"\([^()]*\)|\W")
_TELLING = 20  # letters, from which a sentence is not repeated by chance
_LONGEST = 2500  # characters in a passage
_MIXED = 1300, 1300, 1300, 1300, 600, 100
_QUOTING = 1 / 200  # quotations a character, from which a passage is dialogue
_STORY_LINES, _PUD_SENTENCES = 70, 3  # in a passage


class Labelled:
    """Knows a labelled document by its sentences, since corpora differ in their spacing, widths and parentheses."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._sentences: set[str] = set()
        for sentences in map(_sentences_of, texts):
            least = min(_TELLING, max(map(len, sentences), default=0))
            self._sentences.update(sentence for sentence in sentences if len(sentence) >= least)

    def overlaps(self, text: str) -> bool:
        return not self._sentences.isdisjoint(_sentences_of(text))


def _sentences_of(text: str) -> list[str]:
    sentences = _SENTENCE_END.split(unicodedata.normalize("NFKC", text))
    return [letters for sentence in sentences if (letters := _NOT_COMPARED.sub("", sentence))]


def _is_dialogue(passage: str) -> bool:
    return passage.count("「") >= _QUOTING * len(passage)


class Share(NamedTuple):
    """What is drawn from some files of the raw corpus."""

    names: Sequence[str]
    characters: int
    lengths: Sequence[int] = _MIXED  # from which each passage's is drawn
    most: int | None = None  # passages of a document; None where one is only a year's or a block's worth of text
    is_wanted: Callable[[str], bool] = bool


_AOZORA = "aozora-1", "aozora-2"
_SHARES = (
    Share(_AOZORA, 5_500_000, most=14, is_wanted=_is_dialogue),
    Share(_AOZORA, 1_700_000, most=14, is_wanted=lambda passage: not _is_dialogue(passage)),
    Share(["wikinews"], 3_600_000, [1300], most=9),
    Share(["kyoto-wiki"], 2_000_000, most=2),
    Share(["jaquad"], 2_000_000, most=9),
    Share(["jnlp"], 600_000, most=5),
    Share(["ict-whitepaper"], 800_000),
    Share(["realpersonachat"], 1_500_000, [60, 100, 400], most=9),
    Share(["tatoeba"], 1_000_000, [1, 30, 60]),
)
FILES = {name: f"{RAW}/{name}.txt.xz" for share in _SHARES for name in share.names}


def japanese(root: Path, labelled: Labelled) -> Iterator[Item]:
    for share in _SHARES:
        yield from ({"text": passage} for passage in _drawn(share, root, labelled))
    for name in TRANSCRIPTS:
        for line in filter(str.strip, read_lines(root / name, "utf-8")):
            turns = [{"speaker": turn["speaker"], "text": turn["text"]} for turn in json.loads(line)["turns"]]
            if not labelled.overlaps("\n".join(turn["text"].replace("\n", " ") for turn in turns)):
                yield {"turns": turns}


def _drawn(share: Share, root: Path, labelled: Labelled) -> Iterator[str]:
    chance, passages = random.Random(0), list[str]()
    for lines in (lines for name in share.names for lines in _documents(root / FILES[name])):
        if share.most is None:
            passages += [each for each in _passages(lines, share.lengths, chance) if not labelled.overlaps(each)]
        elif not labelled.overlaps("\n".join(lines)):
            passages += [*_passages(lines, share.lengths, chance)][: share.most]
    chance.shuffle(passages)
    room = share.characters
    for passage in passages:
        if room > 0 and len(passage) < _LONGEST and share.is_wanted(passage):
            room -= len(passage)
            yield passage


def _documents(path: Path) -> Iterator[list[str]]:
    runs = groupby(map(str.strip, read_lines(path, "utf-8")), bool)
    return (list(lines) for has_text, lines in runs if has_text)


def _passages(lines: Sequence[str], lengths: Sequence[int], chance: random.Random) -> Iterator[str]:
    first, room = 0, chance.choice(lengths)
    for stop, line in enumerate(lines, 1):
        room -= len(line)
        if room < 0 or stop == len(lines):
            yield "\n".join(lines[first:stop])
            first, room = stop, chance.choice(lengths)


def hindi(root: Path, labelled: Labelled) -> Iterator[Item]:
    """There is little, so all of it is taken."""
    for passages in _hindi_documents(root):
        if not labelled.overlaps("\n".join(passages)):
            yield from ({"text": passage} for passage in passages)


def _hindi_documents(root: Path) -> Iterator[list[str]]:
    for file in sorted(file for name in TREEBANK for file in (root / name).iterdir()):
        words = (word.text for example in hindi_examples([file]) for word in example.sentence.words)
        yield [re.sub(r" (?=[।,?.])", "", " ".join(words))]
    records = json.loads(read_text(root / LITERARY, "utf-8")).values()
    for _, story in groupby(records, lambda record: record["Story_no"]):
        lines = (record["Sentence"] for record in story)
        yield ["\n".join(some) for some in batched(lines, _STORY_LINES, strict=False)]
    sentences = re.findall(r"^# text = (.*)", read_text(root / PUD, "utf-8"), re.MULTILINE)
    yield from ([" ".join(some)] for some in batched(sentences, _PUD_SENTENCES, strict=False))


SAMPLERS = {"ja": japanese, "hi": hindi}
