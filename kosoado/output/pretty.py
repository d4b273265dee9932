"""The terminal view: each sentence, with its links in aligned columns."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from rich.cells import cell_len

from kosoado.core.findings import Findings, Link, NounPhrase
from kosoado.core.prose import unmarked
from kosoado.output.formatting import Formatting, Wording
from kosoado.output.reasons import label_of, link_reasons, property_reasons, target_of

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")


def printable(text: str) -> str:
    """Text must not be able to command the terminal."""
    return text if text.isprintable() else _CONTROLS.sub(" ", text)


def aligned(rows: list[list[str]]) -> list[str]:
    sizes = [list(map(cell_len, row)) for row in rows]
    widths = list(map(max, zip(*sizes, strict=True)))
    return [
        "  ".join([cell + " " * (width - size) for cell, size, width in zip(row, own, widths, strict=True)]).rstrip()
        for row, own in zip(rows, sizes, strict=True)
    ]


def write(result: Findings, wording: Wording, options: Formatting) -> str:
    sentences = result.sentences
    starts = [start for start, _ in sentences]
    links: list[list[Link]] = [[] for _ in sentences]
    phrases: list[list[NounPhrase]] = [[] for _ in sentences]
    for link in result.links:
        links[bisect_right(starts, link.anaphor.start) - 1].append(link)
    for phrase in result.noun_phrases:
        phrases[bisect_right(starts, phrase.start) - 1] += [phrase] if phrase.property else []
    lines = [] if options.is_alone else [f"# {result.id}"]
    for (start, end), own_links, own_phrases in zip(result.prose_sentences(), links, phrases, strict=True):
        speaker = f"{name}: " if (name := result.document.prose.speaker_at(start)) else ""
        lines += [
            speaker + unmarked(result.document.text[start:end]),
            *_links(own_links),
            *_noun_phrases(own_phrases),
            "",
        ]
    return "".join(printable(line) + "\n" for line in lines)


def _links(links: list[Link]) -> Iterator[str]:
    rows = [
        [
            printable(link.anaphor.prose),
            f"{label_of(link)} = {printable(target_of(link))}",
            link.kind if link.role else "",
            f"{link.score:.2f}",
        ]
        for link in links
    ]
    for link, row in zip(links, aligned(rows), strict=True):
        yield f"  {row}"
        yield from (f"      {reason}" for reason in (link_reasons(link.evidence) if link.evidence else ()))


def _noun_phrases(phrases: list[NounPhrase]) -> Iterator[str]:
    if any(phrase.evidence for phrase in phrases):
        for phrase in phrases:
            yield f"  {phrase.prose} is {phrase.property}  {phrase.score:.2f}"
            yield from (f"      {reason}" for reason in property_reasons(phrase.evidence or {}))
    elif phrases:
        yield "  " + ", ".join(f"{phrase.prose} ({phrase.property})" for phrase in phrases)
