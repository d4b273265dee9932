"""The text with what it leaves unsaid put back. Everything else stays as it was."""

from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property

from kosoado.core.errors import check_probability
from kosoado.core.findings import Findings
from kosoado.core.prose import unmarked
from kosoado.output.formatting import Edit, Formatting, Wording

THRESHOLD = 0.8


@dataclass(frozen=True)
class Rewrite:
    original: str
    edits: list[Edit]  # in order, and never overlapping
    _findings: Findings = field(repr=False, compare=False)
    _of_prose: list[Edit] = field(repr=False, compare=False)  # the same edits, of the prose alone

    @cached_property
    def text(self) -> str:
        return _applied(self.original, self.edits, 0, len(self.original))

    @cached_property
    def sentences(self) -> list[str]:
        """Each rewritten sentence without its markup, to be read without the others."""
        prose = self._findings.document.text
        return [unmarked(_applied(prose, self._of_prose, *span)) for span in self._findings.prose_sentences()]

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


def _applied(text: str, edits: list[Edit], start: int, end: int) -> str:
    pieces: list[str] = []
    first, stop = (bisect_right(edits, offset - 1, key=lambda edit: edit.start) for offset in (start, end))
    for edit in edits[first:stop]:
        pieces += text[start : edit.start], edit.text
        start = edit.end
    return "".join([*pieces, text[start:end]])


def rewrite(result: Findings, wording: Wording, options: Formatting) -> Rewrite:
    least = THRESHOLD if options.threshold is None else options.threshold
    check_probability(least)
    links = [link for link in result.links if link.score >= least]
    edits = wording.edits(result, links, {"author": options.author, "reader": options.reader})
    of_prose: list[Edit] = []
    of_input: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        placed = result.document.prose.edit(edit.start, edit.end, edit.text)
        if placed and not (of_input and placed[0] < of_input[-1].end):
            of_prose.append(edit)
            of_input.append(Edit(*placed, edit.link, edit.source))
    return Rewrite(result.text, of_input, result, of_prose)


def write(result: Findings, wording: Wording, options: Formatting) -> str:
    text = rewrite(result, wording, options).text
    return text if options.is_alone or text.endswith("\n") else text + "\n"
