"""Passages that can be read, indexed or translated without the rest of their document."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from typing import Any

from kosoado.core.document import QUANTITIES, Phrase
from kosoado.core.findings import Findings, Link
from kosoado.output import jsonl
from kosoado.output.formatting import Formatting, Wording
from kosoado.output.passages import Passage, Speakers, passages_by_stretch, unwrapped
from kosoado.output.rewriting import Rewriter, applied


@dataclass(slots=True)
class Chunk:
    id: Any  # the document's
    start: int  # in the input
    end: int
    text: str  # rewritten, and without markup
    headings: list[str]  # outermost first
    entities: list[str]
    speakers: list[str]

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _FIELDS}


_FIELDS = tuple(each.name for each in fields(Chunk))


def chunks_of(result: Findings, wording: Wording, options: Formatting) -> list[Chunk]:
    parts = passages_by_stretch(result.in_stretches(), options.chunk)
    return [chunk for stretch, passages in parts for chunk in _chunks(stretch, passages, wording, options)]


def _chunks(result: Findings, passages: list[Passage], wording: Wording, options: Formatting) -> list[Chunk]:
    rewriter, speakers = Rewriter(result, wording, options), Speakers(result)
    references = _references(result, rewriter.links, wording)
    title = result.meta.get("title") if isinstance(result.meta, Mapping) else None
    titles, chunks = [title] if title and isinstance(title, str) else [], []
    for passage in passages:
        first, end = passage[0], passage[-1].end
        start = min(first.start, first.turn.label[0]) if first.turn else first.start
        own = references[bisect_left(references, (start,)) : bisect_left(references, (end,))]
        headings, names = [*dict.fromkeys([*titles, *first.headings])], [*dict.fromkeys(name for _, name in own)]
        text = _text(result, rewriter, passage)
        chunks.append(Chunk(result.id, start, end, text, headings, names, speakers.within(start, end)))
    return chunks


def _text(result: Findings, rewriter: Rewriter, passage: Passage) -> str:
    document, parts = result.document, list[str]()
    labels = [piece.turn.speaker for piece in passage if piece.turn]
    edits = list(rewriter.edits_in((piece.sentence for piece in passage if piece.sentence), labels))
    for piece in passage:
        label = piece.turn.speaker + (": " if document.is_spaced else "：") if piece.turn else ""
        words = unwrapped(applied(document.text, edits, *piece.sentence), document) if piece.sentence else piece.code
        parts += piece.joint, label, words
    return "".join(parts[1:])


def _references(result: Findings, links: list[Link], wording: Wording) -> list[tuple[int, str]]:
    """Where each entity is mentioned or meant. A common noun counts only if the text comes back to it."""
    meant = [(link.anaphor.start, link.entity) for link in links if link.kind in ("zero", "direct")]
    recurring = {entity for _, entity in meant}
    kept = {
        entity.id: entity
        for entity in result.entities
        if entity.named_by.is_label
        or _is_worth_listing(result.document.phrase_at(entity.named_by.place), entity.id in recurring)
        if wording.stands_alone(result, entity)
    }
    doubted = {link.anaphor.start for link in result.links if link.kind == "direct"} - {start for start, _ in meant}
    mentions = [(each.start, own.name) for own in kept.values() for each in own.mentions if each.start not in doubted]
    return sorted([*mentions, *((start, kept[entity].name) for start, entity in meant if entity in kept)])


def _is_worth_listing(phrase: Phrase, recurs: bool) -> bool:
    return phrase.name not in QUANTITIES and (recurs or bool(phrase.name))


def stream(stretches: Iterable[Findings], wording: Wording, options: Formatting) -> Iterator[str]:
    for stretch, passages in passages_by_stretch(stretches, options.chunk):
        yield jsonl.lines_of(stretch, _chunks(stretch, passages, wording, options))
