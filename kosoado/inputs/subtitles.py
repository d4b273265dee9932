"""SRT and WebVTT. A sentence may run over lines and cues, and a voice is a speaker."""

import html
import re
from collections.abc import Iterator
from itertools import islice

import webvtt

from kosoado.core.errors import InputError
from kosoado.core.prose import Offsets, Prose
from kosoado.inputs.builder import LINE, Builder, Script
from kosoado.inputs.html import Elements, escape

_TIMING = re.compile(r"\s*[\d:.,]+\s*-->")
_TAG = re.compile(
    r"<v(?:\.[^\s>]*)?\s+(?P<voice>[^<>]*[^\s<>])\s*>|<(?P<end>/?)(?P<name>[A-Za-z]+|\d)[^<>]*>|\{\\[^{}]*\}"
)
_LEADING_TAGS = re.compile(r"(?:\s|<[^<>]*>|\{\\[^{}]*\})*")
# A dash for a change of speaker, or a label for one.
_NEW_SPEAKER = re.compile(r"(?P<dash>[-‐–—－]\s*)|[^：:。、।]{1,20}(?:：|: )|[（(【]")
_STOP = re.compile(r"[。।]")
_PAUSE = 4000  # milliseconds of silence that end a sentence


def _cues(text: str, is_vtt: bool) -> Iterator[tuple[webvtt.Caption, list[Offsets]]]:
    """Each with where its lines stand. The library gives no offsets, but its cues come in their timing lines' order."""
    lines = list(LINE.finditer(text))
    try:
        parsed = webvtt.from_string(
            "\n".join(line[1] for line in lines).lstrip("\ufeff \n"), format="vtt" if is_vtt else "srt"
        )
    except webvtt.WebVTTError as error:
        raise InputError(f"line 1: not SRT or WebVTT ({error})") from None
    skipped = next(index for index, line in enumerate(lines) if line[1].strip("\ufeff "))
    for issue in parsed.parse_issues:
        if not _TIMING.match(issue.lines[-1]):  # a cue with no text is harmless
            raise InputError(f"line {skipped + issue.line}: not a cue with a timing line and text")
    empty = {skipped + issue.line + len(issue.lines) - 2 for issue in parsed.parse_issues}
    timings = [index for index, line in enumerate(lines) if _TIMING.match(line[1]) and index not in empty]
    captions = [caption for caption in parsed.captions if caption.lines]
    if len(captions) < len(timings):
        timings = [index for index in timings if lines[min(index + 1, len(lines) - 1)][1].strip()]
    if len(captions) != len(timings):
        raise InputError(f"line 1: {len(timings)} timing lines make {len(captions)} cues; part them with blank lines")
    for caption, timing in zip(captions, timings, strict=True):
        following = (lines[index] for index in range(timing + 1, len(lines)) if lines[index][1].strip())
        yield caption, [line.span(1) for line in islice(following, sum(bool(line.strip()) for line in caption.lines))]


def read(text: str, script: Script) -> Prose:
    is_vtt, builder = text.lstrip("\ufeff \r\n").startswith("WEBVTT"), Builder(Prose(text))
    cues = list(_cues(text, is_vtt)) if text.strip() else []
    # Where sentences have stops, only a stop ends one; elsewhere a cue does, unless it stops in mid-sentence.
    has_stops = 5 * len(_STOP.findall(text)) >= len(cues)
    elements, voice, silent_since = Elements(builder, script), "", 0
    for caption, lines in cues:
        for index, (start, end) in enumerate(lines):
            words = _LEADING_TAGS.match(text, start, end).end()  # type: ignore[union-attr]
            change = _NEW_SPEAKER.match(text, words, end)
            is_wrap = index and not script.is_speech(builder.last_line)
            goes_on = (has_stops or is_wrap or script.continues(builder.last_line)) and not change
            if not index and voice and "<v" not in text[start:end]:
                voice = ""
                builder.end_turn()
            if not goes_on or (not index and caption.start_in_milliseconds - silent_since > _PAUSE):
                elements.end_block()
            elif builder.last_line:
                builder.mark("\n")
            for tag in (*_TAG.finditer(text, start, end), None):
                stop = tag.start() if tag else end
                start = change.end() if change and change["dash"] and start <= words < stop else start
                elements.text(start, stop)
                if tag and tag["voice"] and html.unescape(tag["voice"]) != voice:
                    builder.begin_turn(voice := html.unescape(tag["voice"]), tag.span("voice"))
                elif tag and tag["name"]:
                    elements.tag(tag["name"].lower(), bool(tag["end"]), stop)
                start = tag.end() if tag else end
        silent_since = caption.end_in_milliseconds
    elements.end_block()
    return builder.prose(escape=escape if is_vtt else str, joins_lines=True, markup="subtitles")
