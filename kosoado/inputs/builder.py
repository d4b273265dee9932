"""Builds prose over a text, from left to right. Whatever a reader does not keep is markup."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from kosoado.core.prose import (
    BREAK,
    LONGEST_NOUN,
    NOUN_CLOSES,
    NOUN_OPENS,
    NOWHERE,
    Block,
    Listing,
    Offsets,
    Prose,
    Run,
    Turn,
    unmarked,
)

LINE = re.compile(r"([^\r\n]*)(?:\r\n|[\r\n]|\Z)")


class Script(NamedTuple):
    """What a language tells the readers."""

    continues: Callable[[str], object] = lambda _: False  # a line that stops in mid-sentence
    is_speech: Callable[[str], object] = lambda _: True  # a sentence, and no mere value of a field
    is_talk: Callable[[str], object] = lambda _: False  # said to someone
    is_polite: Callable[[str], object] = lambda _: False
    label_kind: Callable[[str], str] = lambda _: "unknown"  # person, field, thing or unknown
    is_prose: Callable[[str], object] = lambda _: False  # a table's cell


class Builder:
    def __init__(self, under: Prose) -> None:
        self.under, self.source = under, under.text
        self.locks = 0  # while above 0, nothing that is added may be edited
        self.length = 0
        self.blocks: list[Block] = []
        self._listings: list[Listing] = []
        self._pieces: list[str] = []
        self._runs: list[Run] = []
        self._turns: list[Turn] = []
        self._is_in_turn = False
        self._before: int | None = None

    def opens(self, at: int) -> None:
        """Markup opens here, and an insertion before the next prose belongs outside it."""
        if self._before is None and not self.locks:
            self._before = at

    def closes(self) -> None:
        self._before = None

    def put(self, text: str, start: int, end: int, *, is_verbatim: bool = False) -> None:
        if text:
            before = self._before if self._before is not None else NOWHERE if self.locks else start
            self._runs.append(Run(self.length, start, end, is_verbatim, before, self.locks > 0))
            self._pieces.append(text)
            self.length += len(text)
            self._before = None

    def keep(self, start: int, end: int) -> None:
        self.put(self.source[start:end], start, end, is_verbatim=True)

    def locked(self, opening: int, start: int, end: int) -> None:
        self.opens(opening)
        self.locks += 1
        self.keep(start, end)
        self.locks -= 1

    def noun(self, opening: int, start: int, end: int, text: str | None = None) -> None:
        """One word that is never edited."""
        if text := " ".join(unmarked(self.source[start:end] if text is None else text).split())[:LONGEST_NOUN]:
            self.opens(opening)
            self.locks += 1
            self.put(NOUN_OPENS + text + NOUN_CLOSES, start, end)
            self.locks -= 1

    def listing(self, start: int, end: int, text: str) -> None:
        if text.strip():
            self._listings.append(Listing(*self.under.in_source(start, end), text.strip("\r\n")))

    @property
    def last_line(self) -> str:
        return "".join(piece[-20:] for piece in self._pieces[-8:]).rpartition("\n")[2].strip()

    def mark(self, text: str) -> None:
        """A break, which stands for nothing."""
        at = self._runs[-1].end if self._runs else 0
        self._before = None
        self.put(text, at, at)

    def end_block(self) -> None:
        if self._pieces and self._pieces[-1] != BREAK:
            self.mark(BREAK)
        self._before = None

    def begin_turn(self, speaker: str, label: Offsets) -> None:
        self.end_turn()
        self.end_block()
        self._turns.append(Turn(self.length, self.length, speaker, self.under.in_source(*label)))
        self._is_in_turn = True

    def end_turn(self) -> None:
        if self._is_in_turn:
            self._turns[-1], self._is_in_turn = self._turns[-1]._replace(end=self.length), False
            self.end_block()

    def prose(self, **traits: Any) -> Prose:
        """With the turns and blocks of the prose under it."""
        self.end_turn()
        text, under = "".join(self._pieces), self.under
        moved = Prose(text, under, self._runs).from_below
        turns = [turn._replace(start=moved(turn.start), end=moved(turn.end)) for turn in under.turns]
        blocks = sorted([*(block._replace(start=moved(block.start)) for block in under.blocks), *self.blocks])
        traits.setdefault("joins_lines", under.joins_lines)
        return Prose(
            text,
            under,
            self._runs,
            turns or self._turns,
            blocks,
            listings=sorted([*under.listings, *self._listings]),
            **traits,
        )


def line_starts(text: str) -> list[int]:
    return [*(line.start() for line in LINE.finditer(text)), len(text)]
