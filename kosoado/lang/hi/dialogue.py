"""Who probably speaks each Hindi quotation, and to whom. These are evidence, not verdicts."""

from itertools import groupby
from typing import NamedTuple

import numpy as np

from kosoado.core.arrays import of
from kosoado.phrases.table import Table


class Parties(NamedTuple):
    """For each phrase inside a quotation; -1 where there is none."""

    speaker: np.ndarray
    introducer: np.ndarray  # the subject before the quotation
    attribution: np.ndarray  # the subject after it
    addressee: np.ndarray
    previous_speaker: np.ndarray
    next_speaker: np.ndarray


def parties_of(table: Table) -> Parties:
    parties = np.full((len(Parties._fields), len(table.rows)), -1)
    is_word = ~table["pos"].isin("SYM") & np.isin(table.document, table.document[table.quotation > 0])
    narration = _Narration(table)
    for _, own in groupby(np.flatnonzero(is_word).tolist(), key=table.document.tolist().__getitem__):
        runs = [(bool(quotation), list(rows)) for quotation, rows in groupby(own, key=narration.quotation.__getitem__)]
        runs = [(False, []), *runs, (False, [])]
        turns: list[tuple[list[int], tuple[int, int, int, int]]] = []
        for (was_quoted, before), (is_quoted, rows), (will_be_quoted, after) in zip(
            runs, runs[1:], runs[2:], strict=False
        ):
            if is_quoted:
                earlier = [speaker for _, (speaker, *_) in turns[-2:]]
                turns.append(
                    (
                        rows,
                        narration.parties([] if was_quoted else before, rows, [] if will_be_quoted else after, earlier),
                    )
                )
        speakers = [-1, *(speaker for _, (speaker, *_) in turns), -1]
        for index, (rows, own_parties) in enumerate(turns):
            parties[:, rows] = np.array([*own_parties, speakers[index], speakers[index + 2]])[:, None]
    return Parties(*parties)


def guess_parties(table: Table) -> dict[int, tuple[int, int]]:
    """A quotation is speech if it has a verb or is called out. With no marks, its own sentence names its parties."""
    if not len(rows := np.flatnonzero(table.voices.closes >= 0)):
        return {}
    parties, narration = table.derived(parties_of), _Narration(table)
    is_spoken = table.is_verbal | table["punctuation"].isin("exclamation", "question", "comma", "stop")
    spoken = set(table.voices.quotation[is_spoken].tolist())
    quotations = [each for document in table.documents for each in document.quotations]
    guesses = {}
    for row, index in zip(rows.tolist(), table.voices.closes[rows].tolist(), strict=True):
        first = int(table.quotation_start[index])
        if not quotations[index].is_marked:
            speaker, _, _, addressee = narration.parties(
                [*range(table.sentence_start[first], first)], [first, row], [], []
            )
            guesses[index] = speaker, addressee
        elif index in spoken:
            guesses[index] = int(parties.speaker[first : row + 1].max()), int(parties.addressee[first : row + 1].max())
    return guesses


class _Narration:
    def __init__(self, table: Table) -> None:
        self.quotation, self._sentence = table.quotation.tolist(), table.sentence.tolist()
        is_bare = table.is_noun & ~table.flag("case")
        may_act = ~table["animacy"].isin("inanimate")
        self._subjecthood = np.select(
            [
                table.is_noun & table["case"].isin("ने"),
                is_bare & table.is_subject & may_act,
                is_bare & table.flag("agent"),
            ],
            [3, 2, 1],
        ).tolist()
        self._is_addressed = (table.is_noun & may_act & table["case"].isin("से", "को")).tolist()
        self._speaks = table.is_listed("hi/speech-verbs").tolist()
        self._leads_on = (table["punctuation"].isin("comma", "colon") & table.is_verbal).tolist()

    def parties(
        self, before: list[int], quoted: list[int], after: list[int], earlier_speakers: list[int]
    ) -> tuple[int, int, int, int]:
        sentence = self._sentence
        last = [row for row in before if sentence[row] == sentence[before[-1]]]
        first = [row for row in after if sentence[row] == sentence[after[0]]]
        introducer, attribution = self._subject(last[::-1]), self._subject(first)
        is_introduced = bool(last) and (sentence[last[0]] == sentence[quoted[0]] or self._leads_on[last[-1]])
        introduces_next = bool(first) and self._leads_on[first[-1]] and sentence[first[0]] != sentence[quoted[-1]]
        is_attributed = any(self._speaks[row] for row in first) and not introduces_next
        if is_introduced and introducer >= 0:
            speaker, frame = introducer, last
        elif is_attributed and attribution >= 0:
            speaker, frame = attribution, first
        elif not before and len(earlier_speakers) == 2:  # two speakers take turns
            speaker, frame = earlier_speakers[0], []
        else:
            speaker, frame = introducer if introducer >= 0 else self._subject(before[:-30:-1]), last
        return speaker, introducer, attribution, next((row for row in frame if self._is_addressed[row]), -1)

    def _subject(self, rows: list[int]) -> int:
        best = max(rows, key=self._subjecthood.__getitem__, default=-1)
        return best if best >= 0 and self._subjecthood[best] else -1


def is_vocative(table: Table) -> np.ndarray:
    is_set_off = table["punctuation"].isin("comma", "exclamation", "question") | of(
        table.next, table["pos"].isin("SYM")
    )
    return table.is_noun & table.flag("quoted") & is_set_off & ~table.flag("case") & ~table["animacy"].isin("inanimate")
