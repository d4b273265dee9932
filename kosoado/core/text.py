"""Normalised text that remembers where each character stood."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

type Edit = tuple[int, int, str]

EMOJI = "\U0001f000-\U0001faff\u2600-\u27bf\u2b00-\u2bff\u231a-\u23ff"
INVISIBLE = "\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff"
INVISIBLE += "\ufe00-\ufe0f\u20e3\ud800-\udfff\ufffd\U000e0000-\U000e01ef"
URL = r"(?:https?://|www\.)[!#-'*-;=?-~]+(?<![.,;:?!])"


def fold(word: str) -> str:
    """The spelling under which lists and rules compare words: any width, with or without nukta or candrabindu."""
    return unicodedata.normalize("NFKC", word).translate(_FOLDS)


def squeezed(words: str) -> str:
    """Folded, and without spaces, on which writers disagree."""
    return "".join(fold(words).split())


_FOLDS = str.maketrans({"\u093c": "", "\u200c": "", "\u200d": "", "ँ": "ं", "ऩ": "न", "ऱ": "र", "ऴ": "ळ"})


class Mapped(NamedTuple):
    """`text[i]` stands for `original[starts[i]:ends[i]]`."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    @classmethod
    def of(cls, text: str, offset: int = 0) -> Mapped:
        return cls(text, range(offset, offset + len(text)), range(offset + 1, offset + len(text) + 1))

    def cut(self, start: int, end: int) -> Mapped:
        return Mapped(self.text[start:end], self.starts[start:end], self.ends[start:end])

    def edited(self, edits: Iterable[Edit]) -> Mapped:
        """Apply edits that are in order and do not overlap."""
        pieces: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        done = 0
        for start, end, replacement in edits:
            pieces += self.text[done:start], replacement
            starts += self.starts[done:start]
            ends += self.ends[done:start]
            starts += [self.starts[start]] * len(replacement)
            ends += [self.ends[end - 1]] * len(replacement)
            done = end
        if not pieces:
            return self
        starts += self.starts[done:]
        ends += self.ends[done:]
        return Mapped("".join(pieces) + self.text[done:], starts, ends)

    def replaced(self, pattern: re.Pattern[str], replacement: str | Callable[[re.Match[str]], str]) -> Mapped:
        return self.edited(
            (match.start(), match.end(), replacement if isinstance(replacement, str) else replacement(match))
            for match in pattern.finditer(self.text)
        )

    def stripped(self) -> Mapped:
        return self.cut(len(self.text) - len(self.text.lstrip()), len(self.text.rstrip()))


def is_shortened(short: Iterable[object], full: Iterable[object]) -> bool:
    """Whether its letters or words stand in the full form in order, as 日経 does in 日本経済新聞."""
    parts = iter(full)
    return all(part in parts for part in short)
