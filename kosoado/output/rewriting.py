"""The text with what it leaves unsaid put back. Everything else stays as it was."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter

from kosoado.core.document import Document
from kosoado.core.errors import check_probability
from kosoado.core.findings import Entity, Findings, Span
from kosoado.core.prose import Offsets, unmarked
from kosoado.output.formatting import Edit, Formatting, Wording

_PERSONAL = ("first", "second", "third")


@dataclass(frozen=True)
class Rewrite:
    original: str
    edits: list[Edit]  # in order, and never overlapping
    _findings: Findings = field(repr=False, compare=False)
    _of_prose: list[Edit] = field(repr=False, compare=False)  # the same edits, of the prose alone

    @cached_property
    def text(self) -> str:
        return applied(self.original, self.edits, 0, len(self.original))

    @cached_property
    def sentences(self) -> list[str]:
        """Each rewritten sentence without its markup, to be read without the others."""
        prose = self._findings.document.text
        return [unmarked(applied(prose, self._of_prose, *span)) for span in self._findings.prose_sentences()]

    def original_offset(self, offset: int) -> int:
        """Where an offset of `text` lies in the original. One inside an edit maps to the edit's start."""
        if not 0 <= offset <= len(self.text):
            raise IndexError(f"offset {offset} is outside the rewritten text, which has {len(self.text)} characters")
        index = bisect_right(self._new_starts, offset) - 1
        if index < 0:
            return offset
        edit = self.edits[index]
        beyond = offset - self._new_starts[index] - len(edit.text)
        return edit.end + beyond if beyond >= 0 else edit.start

    @cached_property
    def _new_starts(self) -> list[int]:
        starts, growth = [], 0
        for edit in self.edits:
            starts.append(edit.start + growth)
            growth += len(edit.text) - (edit.end - edit.start)
        return starts


def applied(text: str, edits: list[Edit], start: int, end: int) -> str:
    pieces: list[str] = []
    for edit in _within(edits, start, end):
        pieces += text[start : edit.start], edit.text
        start = edit.end
    return "".join([*pieces, text[start:end]])


def _within(edits: list[Edit], start: int, end: int) -> list[Edit]:
    first, stop = (bisect_left(edits, offset, key=attrgetter("start")) for offset in (start, end))
    return edits[first:stop]


class Rewriter:
    """A language says what could be put back in each sentence. A passage takes only what it has not yet named."""

    def __init__(self, result: Findings, wording: Wording, options: Formatting) -> None:
        least = wording.threshold if options.threshold is None else options.threshold
        check_probability(least)
        self._result, self._quoted = result, _Quoted(result.document)
        self.links = [link for link in result.links if link.score >= least]
        unquoted = [
            link for link in self.links if not self._quoted.holds(result.document.offsets(link.anaphor.place)[0])
        ]
        proposed = wording.edits(result, unquoted, {"author": options.author, "reader": options.reader})
        self._edits: list[Edit] = []
        for edit in sorted(proposed, key=attrgetter("start", "end")):
            is_free = not (self._edits and edit.start < self._edits[-1].end) and not self._quoted.holds(edit.start)
            if is_free and result.document.prose.edit(edit.start, edit.end, edit.text):
                self._edits.append(edit)
        self._namings: dict[int, list[int]] = {}

    def edits_in(self, sentences: Iterable[Offsets], labels: Iterable[str] = ()) -> Iterator[Edit]:
        """Of the prose of one passage, in order. `labels` are those of the speakers that it shows."""
        named, opening = set(labels), None
        for start, end in sentences:
            opening, own, kept = start if opening is None else opening, _within(self._edits, start, end), set()
            # A word that is there is replaced, rather than another put in beside it.
            for at, edit in sorted(enumerate(own), key=lambda each: each[1].start == each[1].end):
                if (name := self._name(edit)) not in named and not self._is_named(edit.link.entity, opening, end):
                    named.add(name)
                    kept.add(at)
            yield from (edit for at, edit in enumerate(own) if at in kept)

    def edits_of_text(self) -> Iterator[Edit]:
        """Each sentence is a passage, but one that kept some of its personal pronouns would seem to mean two people."""
        document = self._result.document
        for sentence in self._result.prose_sentences(self._result.own_sentences):
            if own := _within(self._edits, *sentence):
                needed = list(self.edits_in([sentence]))
                yield from (
                    e for e in own if e in needed or document.traits_at(e.link.anaphor.place).pronoun in _PERSONAL
                )

    def _name(self, edit: Edit) -> str:
        return str(edit.link.exophor) if edit.link.entity is None else self._result.entities[edit.link.entity].name

    def _is_named(self, entity: int | None, start: int, end: int) -> bool:
        if entity is None:
            return False
        document, own = self._result.document, self._result.entities[entity]
        if entity not in self._namings:
            forms = (each for each in own.mentions if not each.is_label and _is_form_of_name(document, each, own))
            self._namings[entity] = sorted(document.offsets(each.place)[0] for each in forms)
        is_mentioned = bisect_left(self._namings[entity], start) < bisect_left(self._namings[entity], end)
        # A name of one letter is also a part of many other words.
        return is_mentioned or (
            len(own.name) > 1 and not document.is_spaced and document.text.find(own.name, start, end) >= 0
        )


def _is_form_of_name(document: Document, mention: Span, entity: Entity) -> bool:
    """The name itself, however it is inflected."""
    name = entity.named_by
    if entity.name in mention.prose or name.is_label or not document.is_spaced:
        return entity.name in mention.prose
    is_as_long = mention.place.last_word - mention.place.first_word == name.place.last_word - name.place.first_word
    return is_as_long and document.traits_at(mention.place).lemma == document.traits_at(name.place).lemma


class _Quoted:
    """What stands between quotation marks is someone's own words, or a title."""

    def __init__(self, document: Document) -> None:
        self._bounds: list[int] = []
        for each in document.quotations:
            if each.is_marked and not (self._bounds and each.start < self._bounds[-1]):
                self._bounds += each.start + 1, each.end

    def holds(self, offset: int) -> bool:
        return bisect_right(self._bounds, offset) % 2 == 1


def rewrite(result: Findings, wording: Wording, options: Formatting) -> Rewrite:
    of_prose = [edit for own in result.in_stretches() for edit in Rewriter(own, wording, options).edits_of_text()]
    prose = result.document.prose
    placed = ((prose.edit(edit.start, edit.end, edit.text), edit) for edit in of_prose)
    return Rewrite(result.text, [Edit(*own, edit.link, edit.source) for own, edit in placed if own], result, of_prose)


def stream(stretches: Iterable[Findings], wording: Wording, options: Formatting) -> Iterator[str]:
    text, done = "", 0
    for stretch in stretches:
        text = stretch.text
        pieces: list[str] = []
        for edit in rewrite(stretch, wording, options).edits:
            pieces += text[done : edit.start], edit.text
            done = edit.end
        yield "".join(pieces)
    yield text[done:] + "\n" * (not options.is_alone and not text.endswith("\n"))
