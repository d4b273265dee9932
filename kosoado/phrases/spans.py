"""A table's phrases as spans of the untouched text."""

import numpy as np

from kosoado.core.document import Place
from kosoado.core.findings import Span
from kosoado.core.prose import unmarked
from kosoado.phrases.table import Table


class Spans:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._sentence, self._document, self._first_phrase = (
            each.tolist() for each in (table.sentence, table.document, table.sentence_start)
        )
        self._first_sentence = table.sentence[table.document_start].tolist()
        self._opening = table.opening.tolist()
        self._nouns: dict[int, Span] = {}
        self._predicates: dict[int, Span] = {}
        self.conjuncts: dict[int, list[int]] = {}  # by the last of them
        for row in np.flatnonzero(table.conjunct >= 0).tolist():
            self.conjuncts.setdefault(int(table.last_conjunct[row]), []).append(row)

    def mention(self, row: int) -> Span:
        if row not in self._nouns:
            phrase, opening = self._table.phrases[row], self._table.phrases[self._opening[row]]
            if not phrase.shape.traits.noun:
                return self.predicate(row)
            # An opening bracket belongs to the span only if the closing one falls inside it.
            closes_inside = opening is not phrase and any(
                t.bracket in ("close", "both") for t in self._table.traits[self._opening[row] : row]
            )
            first = opening.start + (0 if closes_inside else opening.shape.first)
            self._nouns[row] = self._span(row, first, phrase.start + phrase.shape.noun_last)
        return self._nouns[row]

    def predicate(self, row: int) -> Span:
        if row not in self._predicates:
            phrase = self._table.phrases[row]
            first = (
                self.mention(row).place.first_word if phrase.shape.traits.noun else phrase.start + phrase.shape.first
            )
            self._predicates[row] = self._span(row, first, phrase.start + phrase.shape.predicate_last)
        return self._predicates[row]

    def coordination(self, row: int) -> Span:
        members = tuple(map(self.mention, [*self.conjuncts[row], row]))
        span = self._span(row, min(member.place.first_word for member in members), members[-1].place.last_word)
        span.members = members
        return span

    def _span(self, row: int, first: int, last: int) -> Span:
        table, index = self._table, self._sentence[row]
        sentence, phrase = table.sentences[index], table.phrases[row]
        head = phrase.start + phrase.shape.head
        start, end = sentence.starts[first], sentence.ends[last]
        place = Place(index - self._first_sentence[row], row - self._first_phrase[row], first, last)
        prose, stem = (
            table.documents[self._document[row]].prose,
            (sentence.starts[table.stem(sentence, head, first)], sentence.ends[head]),
        )
        words = prose.text[start:end]
        if not prose.under:
            return Span(start, end, words, stem, place)
        start, end = prose.in_source(start, end)
        text, words = prose.source[start:end], unmarked(words)
        return Span(start, end, text, prose.in_source(*stem), place, unmarked=None if words == text else words)
