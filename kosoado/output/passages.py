"""A document cut into sentences, paragraphs or passages of about some length."""

import re
from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from kosoado.core.document import Document
from kosoado.core.errors import InputError
from kosoado.core.findings import Findings
from kosoado.core.prose import BREAK, Block, Offsets, Turn, unmarked

UNITS = ("sentence", "paragraph")
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_WRAP = re.compile(r"\s*[\r\n]\s*")
_LATIN_WRAP = re.compile(rf"(?<=[!-~]){_WRAP.pattern}(?=[!-~])")


class Piece(NamedTuple):
    """A sentence or a code block, which is never cut."""

    start: int  # in the input
    end: int
    sentence: Offsets | None  # in the prose
    code: str
    headings: tuple[str, ...]
    joint: str  # between it and the piece before
    opens_paragraph: bool
    turn: Turn | None = None  # that it opens

    def size(self) -> int:
        return self.sentence[1] - self.sentence[0] if self.sentence else len(self.code)


type Passage = list[Piece]


def passages_by_stretch(stretches: Iterable[Findings], size: str | int) -> Iterator[tuple[Findings, list[Passage]]]:
    """A passage that runs on into the next stretch is cut in two."""
    waiting: deque[Passage] | None = None
    for stretch in stretches:
        waiting = deque(_passages(stretch, size)) if waiting is None else waiting
        document, stop, own = stretch.document, stretch.sentence_range().stop, []
        is_last = stop == len(document.sentences)
        end = len(stretch.text) if is_last else document.prose.in_source(*document.sentences[stop].span)[0]
        while waiting and waiting[0][0].start < end:
            passage = waiting.popleft()
            cut = bisect_left(passage, end, key=lambda piece: piece.start)
            own.append(passage[:cut])
            waiting.extendleft(filter(None, [passage[cut:]]))
        yield stretch, own


def _passages(result: Findings, size: str | int) -> Iterator[Passage]:
    if size not in UNITS and not (type(size) is int and size > 0):
        raise InputError(f"size={size!r} is not known: choose 'sentence', 'paragraph' or a number of characters from 1")
    # A document in neither language has no sentences, and must not drop out of an index for that.
    sentences = result.prose_sentences() or [line.span() for line in _LINE.finditer(result.document.text)]
    pieces = _with_code(result.document, list(_under_headings(result.document, sentences)))
    if size == "sentence":
        return ([piece._replace(turn=None)] for piece in pieces)
    paragraphs: list[Passage] = []
    for piece in pieces:
        if piece.opens_paragraph or not paragraphs:
            paragraphs.append([])
        paragraphs[-1].append(piece)
    return _packed(paragraphs, size) if isinstance(size, int) else iter(paragraphs)


def _packed(paragraphs: list[Passage], size: int) -> Iterator[Passage]:
    """Whole paragraphs while they fit, and never across a heading. Only a longer paragraph is cut."""
    passage, length = list[Piece](), 0
    for paragraph in paragraphs:
        fits = sum(map(Piece.size, paragraph)) <= size
        for part in [paragraph] if fits else ([piece] for piece in paragraph):
            more = sum(map(Piece.size, part))
            if passage and (length + more > size or part[0].headings != passage[0].headings):
                yield passage
                passage, length = [], 0
            passage += part
            length += more
    if passage:
        yield passage


def _under_headings(document: Document, sentences: list[Offsets]) -> Iterator[tuple[Piece, Block | None]]:
    """Each sentence, with the heading that it is part of."""
    prose, turns = document.prose, document.prose.turns
    done, done_in_input, last_block, last_turn = 0, 0, None, None
    for start, end in sentences:
        block, (first, last) = prose.block_at(start), prose.in_source(start, end)
        begun = bisect_right(turns, start, key=lambda turn: turn.start)
        turn = turns[begun - 1] if begun and start < turns[begun - 1].end else None
        joint, opens = _joint(document, prose.text[done:start], prose.source[done_in_input:first], last_block, block)
        if turn is not last_turn:
            joint, opens = "\n", True
        piece = Piece(first, last, (start, end), "", (), joint, opens, None if turn is last_turn else turn)
        yield piece, block if block and block.kind == "heading" else None
        done, done_in_input, last_block, last_turn = end, last, block, turn


def _joint(document: Document, gap: str, in_input: str, before: Block | None, block: Block | None) -> tuple[str, bool]:
    """What joins a sentence to the one before, and whether it opens a paragraph. A list or a table is one paragraph."""
    if BREAK not in gap:
        is_new_line = "\n" in gap and not document.prose.joins_lines
        return ("\n", True) if is_new_line else (unwrapped(gap, document), False)
    if before and block and before.kind == block.kind != "heading":
        return " | " if block.kind == "cell" and block.level > before.level else "\n", False
    is_value = in_input.strip() in (":", "：")  # of a field, whose name is a block of its own
    return (in_input, False) if is_value and "\n" not in in_input else (BREAK, True)


def _with_code(document: Document, sentences: list[tuple[Piece, Block | None]]) -> Iterator[Piece]:
    """A heading is carried by what stands under it, and is a piece only if nothing does."""
    listings = ((Piece(*each[:2], None, each.text, (), BREAK, True), None) for each in document.prose.listings)
    ordered = sorted([*sentences, *listings], key=lambda each: each[0].start)
    path: list[tuple[int, str]] = []
    childless: list[Piece] = []
    heading, follows_prose = None, False
    for piece, block in ordered:
        if block and piece.sentence:
            if block is not heading:
                yield from childless if path and block.level <= path[-1][0] else ()
                path, childless, heading = [each for each in path if each[0] < block.level], [], block
                end = document.text.find(BREAK, block.start)
                path.append(
                    (block.level, unwrapped(document.text[block.start : end if end >= 0 else None], document).strip())
                )
            childless.append(piece._replace(headings=_names(path[:-1])))
        else:
            own = piece if follows_prose else piece._replace(joint=BREAK, opens_paragraph=True)
            yield own._replace(headings=_names(path))
            childless = []
        follows_prose = bool(piece.sentence) and not block
    yield from childless


def _names(path: list[tuple[int, str]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for _, name in path))


def unwrapped(prose: str, document: Document) -> str:
    """On one line. Where no spaces part a language's words, they still part Latin ones."""
    prose = unmarked(prose)
    if "\n" not in prose and "\r" not in prose:
        return prose
    return _WRAP.sub(" ", prose) if document.is_spaced else _WRAP.sub("", _LATIN_WRAP.sub(" ", prose))


def sentence_numbers(document: Document) -> list[int]:
    """Each one's place in the result's `sentences`, where a parenthesis is part of its host."""
    counted = (document.keeps_parse or not sentence.parenthetical for sentence in document.sentences)
    return [max(count - 1, 0) for count in accumulate(counted)]


class Speakers:
    def __init__(self, result: Findings) -> None:
        self._starts: list[int] = [0]
        self._names: list[str | None] = [None]
        bounds = sorted(
            (offset, offset == each.start, -each.end, at)
            for at, each in enumerate(result.utterances)
            for offset in (each.start, each.end)
        )
        opened: dict[int, None] = {}
        for offset, opens, _, at in bounds:
            opened.update({at: None}) if opens else opened.pop(at, None)
            speaker = result.utterances[next(reversed(opened))].speaker if opened else None
            self._starts.append(offset)
            self._names.append(None if speaker is None else result.entities[speaker].name)

    def at(self, offset: int) -> str | None:
        """Of the innermost utterance that holds an offset of the input."""
        return self._names[bisect_right(self._starts, offset) - 1]

    def within(self, start: int, end: int) -> list[str]:
        names = self._names[bisect_right(self._starts, start) - 1 : bisect_right(self._starts, end - 1)]
        return [name for name in dict.fromkeys(names) if name]
