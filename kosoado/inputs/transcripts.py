"""Speaker labels and time stamps at the start of a line. A label is no part of a sentence."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from kosoado.core.errors import InputError
from kosoado.core.prose import NOUN_OPENS, NOWHERE, Offsets, Prose
from kosoado.inputs.builder import LINE, Builder, Script

_CLOCK = r"\d{1,2}[:：]\d\d(?:[:：]\d\d)?(?:[.,]\d{1,3})?(?: ?[APap][Mm])?"
_TIME = rf"(?:\d{{1,4}}[-/.]\d{{1,2}}[-/.]\d{{1,4}}(?:\(.\))?,?[ T])?(?:午[前後])?{_CLOCK}"
_LETTER = rf'[^\s：:。、，,！？!?।「」『』【】（）()<>\[\]"“{NOUN_OPENS}]'
_NAME = rf"(?![\d#>*-]){_LETTER}{{1,20}}(?:[ 　]{_LETTER}{{1,15}}){{0,2}}?"
_ASIDE = r"(?: ?[（(](?P<{}>[^（）()\n]{{1,30}})[）)])?"
_LINE_START = re.compile(
    rf"[\ufeff \t　]*(?P<time>[\[(（［]{_TIME}[\])）］][ \t　]*"
    rf"|{_TIME}(?:\s*[-~〜～]\s*{_CLOCK})?(?: - |\t|[ \t　]+(?![にのはかまで頃ご]|बजे|पर |से )|$))?"
    rf"(?:(?<=\t)(?P<chat>[^\t]{{1,30}})\t"
    rf"|[○◯〇](?P<minutes>{_NAME}){_ASIDE.format('member')}(?:[　 \t：:]+|$)"
    rf"|(?:[-*・] ?)?(?:[【\[](?P<bracket>{_NAME})[】\]](?!\()[：:]?"
    rf"|(?P<colon>{_NAME}){_ASIDE.format('note')} ?(?:：|:(?!//|\d)))[ \t　]*"
    rf"|(?P<script>{_LETTER}{{1,10}}){_ASIDE.format('direction')}[ 　]?「(?=.*」\s*$))?"
)
_ROLE_TURNS = 3
_STYLES = ("chat", "minutes", "bracket", "colon", "script")
_RULE = re.compile(r"#{1,6}\s|[\s]*[-=_＝━─―*＊◇]{3,}\s*$|[■□◆◇●【]")


class _Line(NamedTuple):
    start: int
    words: int  # where its own words begin, and end
    end: int
    stop: int  # after its line break
    time_end: int
    style: str = ""
    name: str = ""
    label: Offsets = (0, 0)


def _lines(text: str, script: Script) -> Iterable[_Line]:
    for line in LINE.finditer(text):
        start, end = line.span(1)
        found = _LINE_START.match(text, start, end)
        assert found
        time_end = found.end("time") if found["time"] else start
        style = next((style for style in _STYLES if found[style]), "")
        if not style or (not found["time"] if style == "chat" else script.continues(found[style])):
            yield _Line(start, time_end, end, line.end(), time_end)
            continue
        # In minutes, an office has its holder in brackets.
        group = "member" if found["member"] and script.label_kind(found["member"]) == "person" else style
        end = text.rindex("」", start, end) if style == "script" else end
        yield _Line(start, found.end(), end, line.end(), time_end, style, found[group].strip(), found.span(group))


def _speakers(text: str, lines: list[_Line], script: Script) -> set[str]:
    """A person who says a sentence is a speaker. The less a label looks like one, the more it must talk."""
    said: dict[str, list[str]] = {}
    sure: set[str] = set()
    for line, following in pairwise([*lines, lines[-1]]):
        if line.style:
            words = text[line.words : line.end].strip() or text[following.start : following.end] * (not following.style)
            said.setdefault(line.name, []).append(words)
            sure |= {line.name} if line.style == "chat" else set()
    kinds = {name: script.label_kind(name) for name in said}
    taken = Counter(name for name, _ in groupby(line.name for line in lines if line.style))
    for name in (name for name, kind in kinds.items() if kind == "field" and taken[name] >= _ROLE_TURNS):
        if sum(bool(script.is_talk(words)) for words in said[name]) > 1:  # 窓口担当 looks like a field, and converses
            kinds[name] = "unknown"
    speaking = {name for name, words in said.items() if kinds[name] != "field" and any(map(script.is_speech, words))}
    people = sure | {name for name in speaking if kinds[name] == "person"}
    talking = {name for name in speaking if any(map(script.is_talk, said[name]))}
    order = [line.name for line in lines if line.name in speaking]
    turns = Counter(name for name, before in zip(order, ["", *order], strict=False) if name != before)
    unknown = {name for name in speaking if kinds[name] == "unknown"}
    addressing = {name for name in unknown if name in talking or any(map(script.is_polite, said[name]))}
    returning = {name for name in speaking if turns[name] > 1}
    if people:
        return people | addressing | (returning & (talking | unknown))
    is_dialogue = len(addressing | talking) > 1 or (len(speaking) > 1 and returning & (talking | addressing))
    is_list = len(speaking) > 4 and not returning and 2 * len(talking) < len(speaking)
    return (
        returning | addressing | talking | (unknown if returning else set()) if is_dialogue and not is_list else set()
    )


def with_turns(under: Prose, script: Script) -> Prose:
    text, headings = under.text, {block.start for block in under.blocks if block.kind == "heading"}
    lines = [
        line._replace(words=line.start, style="") if line.start in headings else line for line in _lines(text, script)
    ]
    if all(line.words == line.start for line in lines):
        return under
    speakers = set() if under.turns else _speakers(text, lines, script)
    is_blank = [not text[line.start : line.stop].strip() for line in lines]
    labelled = [index for index, line in enumerate(lines) if line.style and line.name in speakers]
    # Where blank lines part the turns, they do not end one.
    is_spaced = 2 * sum(is_blank[index - 1] for index in labelled[1:]) > len(labelled[1:])
    builder, runs_on = Builder(under), False
    for line, blank in zip(lines, is_blank, strict=True):
        if line.style and line.name in speakers:
            builder.begin_turn(line.name, line.label)
            builder.keep(line.words, line.end if line.style == "script" else line.stop)
            runs_on = is_spaced or line.style == "minutes" or line.words == line.end
            if line.style == "script":
                builder.end_turn()
            continue
        is_field = line.style in ("colon", "bracket", "minutes") and script.label_kind(line.name) == "field"
        if (blank and not runs_on) or is_field or line.start in headings or _RULE.match(text, line.start, line.end):
            builder.end_turn()
        if line.time_end > line.start or is_field:
            builder.end_block()
        if is_field:  # its name is a block of its own, and no part of its value's first noun
            builder.locked(NOWHERE, *line.label)
            builder.end_block()
        builder.keep(line.words if is_field else line.time_end, line.stop)
    return builder.prose()


def from_turns(turns: Any) -> Prose:
    """A `speaker：text` line for each, with nothing left to guess."""
    if not isinstance(turns, list | tuple) or not all(
        isinstance(turn, Mapping)
        and isinstance(turn.get("text"), str)
        and isinstance(turn.get("speaker"), str | int | None)
        for turn in turns
    ):
        raise InputError('"turns" needs a list of objects, each with a "speaker" and a "text" that are strings')
    names = ["" if turn.get("speaker") is None else " ".join(str(turn["speaker"]).split()) for turn in turns]
    text = "\n".join(f"{name}：" * bool(name) + turn["text"] for name, turn in zip(names, turns, strict=True))
    builder, at = Builder(Prose(text)), 0
    for name, turn in zip(names, turns, strict=True):
        builder.end_turn()
        builder.begin_turn(name, (at, at + len(name))) if name else builder.end_block()
        at += len(name) + bool(name)
        builder.keep(at, at := at + len(turn["text"]))
        at += 1
    return builder.prose()
