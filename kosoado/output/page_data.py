"""A document's findings as the compact rows that `page/reading.js` reads. Offsets are the input's, in code points."""

import re
from bisect import bisect_right
from collections.abc import Hashable, Iterator
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any

from kosoado.core.findings import Findings, Link, NounPhrase, Span, Utterance
from kosoado.core.terms import CASES, SPECIALS
from kosoado.output import reasons
from kosoado.output.formatting import Wording
from kosoado.output.reasons import Evidence, Line
from kosoado.output.unsaid import are_unsaid, participants, turns_of

type Row = tuple[Any, ...]

_LINE = re.compile(r"\n*[^\n]+(?:\n(?:[ \t\r]*\n)*)?|\n+")
_LONGEST_PARAGRAPH = 4000  # the script marks up a paragraph at a time
TERMS = {
    "doubtful": reasons.DOUBTFUL,
    "roleLabels": reasons.ROLE_LABELS,
    "exophorWords": reasons.EXOPHOR_WORDS,
    "labelRoles": [role.label for role in CASES],
    "labelExophors": list(SPECIALS),
}


class _Numbered[Key: Hashable](dict[Key, int]):
    """Gives each key the next number when it is first looked up."""

    def __missing__(self, key: Key) -> int:
        self[key] = number = len(self)
        return number


class PageData:
    """`findings` is read as the page opens, and `evidence` only when someone asks for a reason."""

    def __init__(self, result: Findings, wording: Wording, name: str) -> None:
        self.id, self._result, self._prose = name, result, result.document.prose
        self.shown = self._prose.shown(0, len(result.text))
        self._spans = _Numbered[tuple[int, int, int]]()
        self._words = _Numbered[str]()
        self._lines = _Numbered[Line]()
        self.evidence = self._evidence()
        self.findings = self._findings(wording)
        self.paragraphs: list[tuple[int, int, bool]] = self.findings["paragraphs"]

    def _findings(self, wording: Wording) -> dict[str, Any]:
        result, prose, span = self._result, self._prose, self._span
        chips = {id(edit.link): (self._in_source(edit.start), edit.text) for edit in wording.chips(result)}
        unsaid = are_unsaid(result, wording)
        found = participants(result, [link for link, own in zip(result.links, unsaid, strict=True) if own])
        findings = {
            "id": self.id,
            "text": result.text,
            "links": [
                self._link(link, own) + chips.get(id(link), ()) for link, own in zip(result.links, unsaid, strict=True)
            ],
            "nouns": [(span(each), each.property, each.score) for each in result.noun_phrases],
            "entities": [(each.name, [span(mention) for mention in each.mentions]) for each in result.entities],
            "participants": [(each.entity.id, each.summary, each.wordings) for each in found],
            "utterances": [
                (each.start, each.end, each.speaker, each.addressee, each.score, turn and prose.shown(*turn.label))
                for each, turn in zip(result.utterances, turns_of(result), strict=True)
            ],
            "spans": list(self._spans),  # last, when every span has its number
        }
        sentences = [start for start, _ in result.sentences]
        headings = [self._in_source(block.start) for block in prose.blocks if block.kind == "heading"]
        if prose.source_markup:
            offsets = {*sentences, *headings, *(at for at, _ in chips.values())}
            offsets.update(*self._spans, *((each.start, each.end) for each in result.utterances))
            places = self._places(offsets)
            sentences, headings = [places[at] for at in sentences], [places[at] for at in headings]
            findings |= {"markup": prose.source_markup, "shown": self.shown, "places": list(places.items())}
        return findings | {"sentences": sentences, "paragraphs": list(_paragraphs(self.shown, sentences, headings))}

    def _span(self, span: Span) -> int:
        return self._spans[span.start, span.end, span.head[0]]

    def _link(self, link: Link, is_unsaid: bool) -> Row:
        target = self._span(link.antecedent) if link.antecedent else link.exophor
        name = reasons.name_of(self._result, link)
        return self._span(link.anaphor), link.kind, link.role, target, link.entity, name, link.score, int(is_unsaid)

    def _in_source(self, offset: int) -> int:
        return self._prose.in_source(offset, offset + 1)[0]

    def _places(self, offsets: set[int]) -> dict[int, int]:
        """Where each offset of the input lies once the markup is gone."""
        cuts = sorted(offsets | {0})
        lengths = (len(self._prose.shown(*piece)) for piece in pairwise(cuts))
        return dict(zip(cuts, accumulate(lengths, initial=0), strict=True))

    def _evidence(self) -> dict[str, Any]:
        result = self._result
        return {
            "links": [self._reasons(link.kind, link.role, link.score, link.evidence) for link in result.links],
            "nouns": list(map(self._property_reasons, result.noun_phrases)),
            "utterances": list(map(self._utterance_reasons, result.utterances)),
            "words": list(map(reasons.share_words, self._words)),  # last, as for the spans
            "lines": [(text, source, _without_folders(file)) for text, source, file in self._lines],
        }

    def _reasons(self, kind: str, role: str | None, score: float, evidence: Evidence | None) -> Row:
        words, lines = self._words, self._lines
        opening = words[reasons.opening(kind, role, score, evidence)]
        if not evidence:
            return (opening,)
        return (
            opening,
            [lines[line] for line in reasons.link_lines(evidence)],
            [(self._candidate(other), other["score"]) for other in evidence["runners_up"]],
            [words[name] for name in evidence["shares"]],
            list(evidence["shares"].values()),
        )

    def _utterance_reasons(self, utterance: Utterance) -> Row:
        return self._reasons("utterance", None, utterance.score, utterance.evidence)

    def _property_reasons(self, phrase: NounPhrase) -> Row:
        if not phrase.property:
            return ()
        lines = [self._lines[line] for line in reasons.property_lines(phrase)]
        return self._words[reasons.property_opening(phrase)], lines, reasons.property_runners_up(phrase)

    def _candidate(self, candidate: Evidence) -> int | str:
        if span := candidate["antecedent"]:
            return self._spans[span["start"], span["end"], span["head"][0]]
        return candidate["exophor"] or "none"


@lru_cache(1 << 12)
def _without_folders(file: str) -> str:
    """A page is passed around, so it does not show the folders of the machine that made it."""
    return file.replace("\\", "/").rpartition("/")[2]


def _paragraphs(text: str, sentences: list[int], headings: list[int]) -> Iterator[tuple[int, int, bool]]:
    """Each line with the blank ones after it. A very long line is cut between sentences."""
    for line in _LINE.finditer(text):
        start, end = line.span()
        while end - start > _LONGEST_PARAGRAPH:
            following = bisect_right(sentences, start + _LONGEST_PARAGRAPH // 2)
            if following == len(sentences) or sentences[following] >= end:
                break
            yield start, sentences[following], False
            start = sentences[following]
        yield start, end, bisect_right(headings, start - 1) < bisect_right(headings, end - 1)
