"""Where a long document is cut into stretches."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from enum import IntEnum

import numpy as np

from kosoado.core.document import Document, Sentence
from kosoado.core.prose import Offsets
from kosoado.syntax.quotations import marked_quotations

_LEEWAY = 0.2  # the share of a stretch that may be given up for a better cut
_OVERLAP = 0.03  # the share that the next one reads again; up to twice that, for a better cut


class _Gap(IntEnum):
    """What lies before a sentence, from the worst place for a cut to the best."""

    IN_QUOTATION, IN_TURN, IN_LINE, BESIDE_SPEECH, LINE, PARAGRAPH, HEADING = range(7)


class Cuts:
    """A cut is the index of the sentence that follows it. A parenthesis stays with its host."""

    def __init__(self, document: Document, size: int) -> None:
        self._document, self._size = document, size
        self._hosts = [index for index, each in enumerate(document.sentences) if not (index and each.parenthetical)]
        quotations = marked_quotations(document)
        self._marks = {offset for each in quotations for offset in (each.start, each.end)}
        self._is_quoted = np.zeros(len(document.text) + 1, bool)
        for start, end, _ in quotations:
            self._is_quoted[start + 1 : end] = True

    def stretches(self) -> Iterator[tuple[int, range]]:
        """Where each one's overlap with the one before begins, and its own sentences."""
        overlap, first, size = 0, 0, self._size
        while len(self._document.text) - (start := self.offset(first)) > size:
            stop = self._best(start + size * (1 - _LEEWAY), start + size, first)
            if stop is None:
                break
            yield overlap, range(first, stop)
            end = self.offset(stop)
            again = self._best(end - 2 * size * _OVERLAP, end - size * _OVERLAP, first)
            overlap, first = again if again and again < stop else self._host_before(stop), stop
        yield overlap, range(first, len(self._document.sentences))

    def offset(self, cut: int) -> int:
        """In the prose. A list marker or a mark that opens the sentence's line comes after the cut."""
        sentences, text = self._document.sentences, self._document.text
        if not 0 < cut < len(sentences):
            return len(text) if cut else 0
        before, start = self._gap(cut)
        return text.rfind("\n", before, start) + 1 or start

    def between(self, first: int, stop: int, sentences: list[Sentence]) -> Document:
        """Those sentences as a document of their own, with the offsets of the whole."""
        prose, start, end = self._document.prose, self.offset(first), self.offset(stop)
        turns = [turn._replace(end=min(turn.end, end)) for turn in prose.turns if turn.end > start and turn.start < end]
        return replace(
            self._document, prose=replace(prose, turns=turns), sentences=sentences, quotations=[], extent=(start, end)
        )

    def _best(self, start: float, end: float, after: int) -> int | None:
        """The last of the best cuts between two offsets; or else the first beyond them."""
        hosts, sentences = self._hosts, self._document.sentences
        least = bisect_left(hosts, after + 1)
        first, stop = (bisect_left(hosts, at, least, key=lambda cut: sentences[cut].span[0]) for at in (start, end))
        return max(reversed(hosts[first : max(stop, first + 1)]), key=self._kind, default=None)

    def _host_before(self, cut: int) -> int:
        return self._hosts[bisect_left(self._hosts, cut) - 1]

    def _gap(self, cut: int) -> Offsets:
        sentences = self._document.sentences
        return sentences[self._host_before(cut)].span[1], sentences[cut].span[0]

    def _kind(self, cut: int) -> _Gap:
        prose, (before, start) = self._document.prose, self._gap(cut)
        if self._is_quoted[self.offset(cut)]:
            return _Gap.IN_QUOTATION
        turn = bisect_left(prose.turns, before, key=lambda turn: turn.start) - 1
        if turn >= 0 and prose.turns[turn].end > start:
            return _Gap.IN_TURN
        if not (breaks := prose.text.count("\n", before, start)):
            return _Gap.IN_LINE
        if not self._marks.isdisjoint((before, start)):  # the line beside speech often says whose it is
            return _Gap.BESIDE_SPEECH
        kind = prose.kind_at(start)
        return (
            _Gap.HEADING if kind == "heading" else _Gap.PARAGRAPH if breaks > 1 and kind == "paragraph" else _Gap.LINE
        )
