"""An input's prose alone, which is all that later stages read, and where each of its characters stood."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple

type Offsets = tuple[int, int]
# These enclose what is one noun however it is spelt, such as a code span.
NOUN_OPENS, NOUN_CLOSES = "\ufff9", "\ufffb"
LONGEST_NOUN = 80
NOUN = f"{NOUN_OPENS}[^{NOUN_OPENS}{NOUN_CLOSES}\\n]{{1,{LONGEST_NOUN}}}{NOUN_CLOSES}"
NOWHERE = -1
BREAK = "\n\n"


class Run(NamedTuple):
    """The prose from `at` to the next run stands for the source's `[start:end]`."""

    at: int
    start: int
    end: int
    is_verbatim: bool  # character for character
    before: int  # where an insertion in front of it goes in the source, outside the markup that opens it; or NOWHERE
    is_locked: bool  # nothing in it may be edited


class Block(NamedTuple):
    start: int  # in the prose
    kind: Literal["heading", "item", "cell"]
    level: int = 0  # of a heading, from 0 for the title; of a cell, its column


class Listing(NamedTuple):
    """A code block, which is no part of the prose."""

    start: int  # in the input
    end: int
    text: str


class Turn(NamedTuple):
    start: int  # in the prose
    end: int
    speaker: str
    label: Offsets  # in the input


@dataclass(frozen=True)
class Prose:
    """Blocks are parted by blank lines. Each step of reading lays its prose over that of the step before."""

    text: str
    under: Prose | None = None  # None where `text` is the input itself
    runs: Sequence[Run] = ()
    turns: Sequence[Turn] = ()
    blocks: Sequence[Block] = ()  # all but the paragraphs
    escape: Callable[[str], str] = str  # makes text safe to put into what lies under
    joins_lines: bool = False  # a line break in a block is only a wrap
    markup: str = ""  # the format of what it leaves out, if that is markup that a reader never sees
    listings: Sequence[Listing] = ()

    @property
    def source(self) -> str:
        return self.under.source if self.under else self.text

    @property
    def source_markup(self) -> str:
        """Empty for plain text."""
        return self.markup or (self.under.source_markup if self.under else "")

    @cached_property
    def _places(self) -> list[int]:
        return [run.at for run in self.runs]

    def _run(self, offset: int) -> Run:
        return self.runs[bisect_right(self._places, offset) - 1]

    def _below(self, start: int, end: int) -> Offsets:
        first, last = self._run(start), self._run(end - 1)
        return (
            first.start + start - first.at if first.is_verbatim else first.start,
            last.start + end - last.at if last.is_verbatim else last.end,
        )

    def in_source(self, start: int, end: int) -> Offsets:
        return self.under.in_source(*self._below(start, end)) if self.under else (start, end)

    def from_below(self, offset: int) -> int:
        """The first offset that stands for this one of the prose under it, or for a later one."""
        index = bisect_right(self.runs, offset, key=lambda run: run.end)
        if index == len(self.runs):
            return len(self.text)
        run = self.runs[index]
        return run.at + max(offset - run.start, 0) * run.is_verbatim

    def edit(self, start: int, end: int, text: str) -> tuple[int, int, str] | None:
        """The same edit of the input. None where it would touch markup, or what must stay as it is."""
        if not self.under:
            return start, end, text
        run = self._run(start)
        if start == end == run.at:
            return None if run.before == NOWHERE else self.under.edit(run.before, run.before, self.escape(text))
        runs = self.runs[bisect_right(self._places, start) - 1 : bisect_right(self._places, max(start, end - 1))]
        if any(each.is_locked for each in runs) or any(a.end != b.start for a, b in pairwise(runs)):
            return None
        first, last = self._below(start, max(end, start + 1))
        return self.under.edit(first, last if end > start else first, self.escape(text))

    def block_at(self, offset: int) -> Block | None:
        begun = bisect_right(self.blocks, offset, key=lambda block: block.start)
        is_inside = begun and self.text.find(BREAK, self.blocks[begun - 1].start, offset) < 0
        return self.blocks[begun - 1] if is_inside else None

    def kind_at(self, offset: int) -> str:
        return block.kind if (block := self.block_at(offset)) else "paragraph"

    def are_adjacent(self, first: int, second: int) -> bool:
        """Whether two offsets are in one block, or in one and the next."""
        parting = self.text.find(BREAK, first, second)
        return parting < 0 or self.text.find(BREAK, parting + len(BREAK), second) < 0

    def speaker_at(self, offset: int) -> str:
        begun = bisect_right(self.turns, offset, key=lambda turn: turn.start)
        return self.turns[begun - 1].speaker if begun and offset < self.turns[begun - 1].end else ""

    def shown(self, start: int, end: int) -> str:
        """Part of the input as its reader sees it: with its labels, and without its markup."""
        if self.markup:
            return unmarked(self.text[self.from_below(start) : self.from_below(end)])
        return self.under.shown(start, end) if self.under else self.text[start:end]


def unmarked(text: str) -> str:
    return text.replace(NOUN_OPENS, "").replace(NOUN_CLOSES, "") if NOUN_OPENS in text or NOUN_CLOSES in text else text
