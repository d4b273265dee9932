"""Which line breaks end a sentence, in any language."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from kosoado.core.text import EMOJI, INVISIBLE, Edit, Mapped

Lines = Literal["auto", "break", "join"]
type LineBreaks = Lines | Literal["wrapped"]  # the format says that a line break is only a wrap

_LINE = re.compile(r"[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")
_SECTION = r"(?:\d{1,2}\.){2,5}(?:\d{1,2})?\s|第\w{1,3}[章節条]\s"
_MARKER = re.compile(rf"(?:#{{1,6}}\s|[*+>@-]\s|[・•●○■□◆◇▼▲※①-⑳]|[(（]?\d{{1,2}}[.)．）](?!\d)|{_SECTION})\s*")
_FINISHED = re.compile(rf"[。．.！？!?｡।॥|…:：{EMOJI}][」』｣）)\"”'’]*$|[ऀ-ॿ] ?l$")
_HAS_STOP = re.compile(r"[。．.！？!?｡।॥|]")
_BLANK = " \t\u3000\xa0\ufeff\u200b\x00"
_UNCOUNTED = re.compile(f"[\u3099\u309a{INVISIBLE}]")


class Wrapping(NamedTuple):
    """How a language's lines are wrapped."""

    cannot_end: re.Pattern[str]
    cannot_start: re.Pattern[str]
    can_end: re.Pattern[str]  # with no stop
    long: int  # a line this long that stops mid-sentence is wrapped even if no other line shows the margin
    narrowest: int
    is_spaced: bool


def split_lines(text: str, style: Wrapping, lines: LineBreaks) -> Iterator[Mapped]:
    """The stretches that no sentence crosses, with wrapped lines joined and list markers left out."""
    for block in _blocks(text):
        contents = [text[start:end] for start, end in block]
        wrapped = (
            [lines == "join"] * (len(block) - 1)
            if lines in ("join", "break")
            else _wrapped(contents, style, lines == "wrapped")
        )
        first = 0
        for index, continues in enumerate([*wrapped, False]):
            if continues:
                continue
            marker = _MARKER.match(contents[first])
            start = block[first][0] + (marker.end() if marker else 0)
            joints: list[Edit] = [
                (block[line][1] - start, block[line + 1][0] - start, " ") for line in range(first, index)
            ]
            yield Mapped.of(text[start : block[index][1]], start).edited(joints)
            first = index + 1


def _blocks(text: str) -> Iterator[list[tuple[int, int]]]:
    """Runs of lines between blank lines, each line without its margins."""
    block: list[tuple[int, int]] = []
    previous_end = 0
    for line in _LINE.finditer(text):
        content = line.group().strip(_BLANK)
        if not content:
            continue
        if block and text[previous_end : line.start()] not in ("\n", "\r\n", "\r"):
            yield block
            block = []
        start = line.start() + line.group().index(content)
        block.append((start, start + len(content)))
        previous_end = line.end()
    if block:
        yield block


def _wrapped(lines: list[str], style: Wrapping, is_stated: bool) -> list[bool]:
    if len(lines) == 1:
        return []
    widths = [_width(line, style.is_spaced) for line in lines]
    margin = max(widths)
    # With spaces, a line is full when the next word would not have fitted; without, it breaks anywhere.
    reaches = [
        width + (len(following.split(" ", 1)[0]) + 1 + margin // 10 if style.is_spaced else 2) >= margin
        for width, following in zip(widths, lines[1:], strict=False)
    ]
    shown = margin >= style.long or (margin >= style.narrowest and Counter(reaches)[True] >= 2)
    is_prose = any(_HAS_STOP.search(line) for line in lines)
    return [
        not (_FINISHED.search(line[-8:]) or line.startswith("#") or _MARKER.match(following))
        and bool(
            style.cannot_end.search(line[-5:])
            or style.cannot_start.match(following)
            or (is_stated and not style.can_end.search(line[-8:]))
            or (full and shown and is_prose and not (line.endswith("」") and line.startswith("「")))
        )
        for line, following, full in zip(lines, lines[1:], reaches, strict=False)
    ]


def _width(line: str, is_spaced: bool) -> int:
    """Without spaces, in full-width letters, whether the margin was set in letters or in columns."""
    letters = len(_UNCOUNTED.sub("", line))
    return letters if is_spaced else letters - len(line.encode("ascii", "ignore")) // 2
