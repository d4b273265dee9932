"""The text with what it leaves unsaid put back. Everything else stays as it was."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

from kosoado.core.document import Offsets
from kosoado.core.errors import check_probability
from kosoado.core.findings import Findings
from kosoado.output.formatting import Edit, Formatting, Wording

THRESHOLD = 0.8


@dataclass(frozen=True)
class Rewrite:
    original: str
    edits: list[Edit]  # in order, and never overlapping
    _sentences: list[Offsets]

    @cached_property
    def text(self) -> str:
        return self._applied(0, len(self.original))

    @cached_property
    def sentences(self) -> list[str]:
        """Each rewritten sentence, to be read without the others."""
        return [self._applied(start, end) for start, end in self._sentences]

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

    def _applied(self, start: int, end: int) -> str:
        pieces: list[str] = []
        first, stop = (bisect_right(self.edits, offset - 1, key=lambda edit: edit.start) for offset in (start, end))
        for edit in self.edits[first:stop]:
            pieces += self.original[start : edit.start], edit.text
            start = edit.end
        return "".join([*pieces, self.original[start:end]])


def rewrite(result: Findings, wording: Wording, options: Formatting) -> Rewrite:
    least = THRESHOLD if options.threshold is None else options.threshold
    check_probability(least)
    links = [link for link in result.links if link.score >= least]
    edits = wording.edits(result, links, {"author": options.author, "reader": options.reader})
    kept: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        if not kept or edit.start >= kept[-1].end:
            kept.append(edit)
    return Rewrite(result.text, kept, result.sentences)


def write(result: Findings, wording: Wording, options: Formatting) -> str:
    text = rewrite(result, wording, options).text
    return text if options.is_alone or text.endswith("\n") else text + "\n"
