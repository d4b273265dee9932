"""The terminal view: each sentence with what it leaves unsaid, and then the entities."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import compress

from rich.cells import cell_len

from kosoado.core.findings import Findings, Link, NounPhrase, Utterance
from kosoado.core.prose import unmarked
from kosoado.output import reasons
from kosoado.output.formatting import Formatting, Wording
from kosoado.output.reasons import Evidence, Line
from kosoado.output.unsaid import Participant, amount, are_unsaid, participants, turns_of

_MOST_ENTITIES = 30
_LONGEST_QUOTATION = 16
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
    starts = [start for start, _ in result.sentences]

    def by_sentence[Item](items: Iterable[Item], start_of: Callable[[Item], int]) -> dict[int, list[Item]]:
        grouped = defaultdict(list)
        for item in items:
            grouped[max(bisect_right(starts, start_of(item)) - 1, 0)].append(item)
        return grouped

    unsaid = list(compress(result.links, are_unsaid(result, wording)))
    links = by_sentence(result.links if options.shows_all else unsaid, lambda link: link.anaphor.start)
    spoken = (each for each, turn in zip(result.utterances, turns_of(result), strict=True) if not turn)
    quotations = by_sentence(spoken, lambda each: each.start)
    with_property = (each for each in result.noun_phrases if each.property) if options.shows_all else ()
    phrases = by_sentence(with_property, lambda each: each.start)
    lines = [] if options.is_alone else [f"# {result.id}"]
    for index, (start, end) in enumerate(result.prose_sentences()):
        speaker = f"{name}: " if (name := result.document.prose.speaker_at(start)) else ""
        lines += [
            speaker + unmarked(result.document.text[start:end]),
            *_quotations(result, quotations[index]),
            *_links(result, links[index], options.shows_all),
            *_noun_phrases(phrases[index]),
            "",
        ]
    lines += _entities(participants(result, unsaid), options.shows_all)
    if options.is_alone and not options.shows_all and (hidden := len(result.links) - len(unsaid)):
        lines.append(f"--all shows {amount(hidden, 'more link')}.")
    return "".join(printable(line) + "\n" for line in lines)


def _links(result: Findings, links: list[Link], shows_kinds: bool) -> Iterator[str]:
    rows = [
        [
            printable(link.anaphor.prose),
            f"{reasons.label_of(link)} = {printable(_target(result, link))}",
            *([link.kind if link.role else ""] if shows_kinds else []),
            _score(link.score),
        ]
        for link in links
    ]
    for link, row in zip(links, aligned(rows), strict=True):
        yield f"  {row}"
        if link.evidence:
            target = reasons.name_of(result, link) or reasons.EXOPHOR_WORDS[link.exophor or ""]
            opening = reasons.opening(link.kind, link.role, link.score, link.evidence)
            yield from _explained(reasons.filled(opening, anaphor=link.anaphor.prose, target=target), link.evidence)


def _target(result: Findings, link: Link) -> str:
    if not link.antecedent:
        return f"[{link.exophor}]"
    name, mention = reasons.name_of(result, link), link.antecedent.prose
    return mention if name == mention else f"{name} (via {mention})"


def _score(score: float) -> str:
    return f"{score:.2f}{' ?' * (score < reasons.DOUBTFUL)}"


def _quotations(result: Findings, quotations: list[Utterance]) -> Iterator[str]:
    for said in quotations:
        words = result.document.prose.shown(said.start, said.end)
        words = words if len(words) <= _LONGEST_QUOTATION else f"{words[:_LONGEST_QUOTATION]}…"
        speaker, addressee = (
            "someone" if party is None else result.entities[party].name for party in (said.speaker, said.addressee)
        )
        yield f"  {words}  said by {speaker} to {addressee}  {_score(said.score)}"
        if evidence := said.evidence:
            opening = reasons.opening("utterance", None, said.score, evidence)
            yield from _explained(reasons.filled(opening, speaker=speaker, addressee=addressee), evidence)


def _explained(opening: str, evidence: Evidence) -> Iterator[str]:
    shares = [f"{reasons.share_words(name)} {share:+.2f}" for name, share in evidence["shares"].items()]
    others = [(reasons.candidate_words(other), other["score"]) for other in evidence["runners_up"]]
    return _reasons(opening, reasons.link_lines(evidence), shares, others)


def _reasons(opening: str, lines: Iterable[Line], shares: list[str], others: list[tuple[str, float]]) -> Iterator[str]:
    yield f"      {opening}"
    for text, *sources in lines:
        yield f"      {text} [{', '.join(filter(None, sources))}]"
    if shares:
        yield f"      For and against: {'; '.join(shares)}"
    if others:
        yield "      Runners-up: " + ", ".join(f"{name} {score:.2f}" for name, score in others)


def _noun_phrases(phrases: list[NounPhrase]) -> Iterator[str]:
    if any(phrase.evidence for phrase in phrases):
        for phrase in phrases:
            yield f"  {phrase.prose} is {phrase.property}  {phrase.score:.2f}"
            opening = reasons.filled(reasons.property_opening(phrase), anaphor=phrase.prose)
            yield from _reasons(opening, reasons.property_lines(phrase), [], reasons.property_runners_up(phrase))
    elif phrases:
        yield "  " + ", ".join(f"{phrase.prose} ({phrase.property})" for phrase in phrases)


def _entities(found: list[Participant], shows_all: bool) -> list[str]:
    if not found:
        return []
    shown = found if shows_all else found[:_MOST_ENTITIES]
    rows = [[printable(each.entity.name), each.summary, each.wordings and f"also {each.wordings}"] for each in shown]
    more = [f"  and {len(found) - len(shown):,} more"] if len(shown) < len(found) else []
    return ["Entities", *(f"  {row}" for row in aligned(rows)), *more, ""]
