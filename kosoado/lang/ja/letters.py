"""The reader and the writer of a letter, from its salutation, its self-introduction and its signature."""

from collections.abc import Iterator

import numpy as np

from kosoado.core.arrays import group_starts, of
from kosoado.core.document import VERBAL
from kosoado.core.terms import Role
from kosoado.discourse.conventions import Correspondent
from kosoado.lang.ja.lists import LISTS
from kosoado.phrases.table import Table

_SALUTATIONS = (*LISTS.words("salutation_endings"), *LISTS.words("honorifics"))
_INTRODUCTIONS = tuple(LISTS.words("introduction_endings"))
_CLOSINGS = LISTS.words("closings")
_OPENING = 4  # sentences
_LONGEST_LINE = 40  # characters


def correspondents(table: Table) -> Iterator[Correspondent]:
    """Only a text that opens with a salutation is a letter."""
    is_unknown = ~table.flag("category") & table["script"].isin("kanji")  # as many a surname is
    is_person = np.append(table["name"].isin("person") | table["subpos"].isin("人名") | is_unknown, False)
    is_company = table["name"].isin("organization") & ~of(table.next, table["name"].isin("organization"))
    starts = group_starts(table.sentence)
    for rows in np.split(starts, group_starts(table.document[starts])[1:]):
        if len(rows) < _OPENING:
            continue
        lines = {row: _text(table, row) for row in rows[:_OPENING].tolist() if not table.flag("in_turn")[row]}
        greeting = next((row for row, text in lines.items() if text.endswith(_SALUTATIONS)), None)
        if greeting is None or not _is_bare(table, greeting):
            continue
        introduced = (
            _last_noun(table, row) for row, text in lines.items() if row > greeting and text.endswith(_INTRODUCTIONS)
        )
        is_signed = _is_bare(table, last := int(rows[-1])) and _text(table, last) not in _CLOSINGS
        writer = next(filter(is_person.__getitem__, introduced), _last_noun(table, last) if is_signed else -1)
        for role, row in ((Role.ADDRESSEE, _last_noun(table, greeting)), (Role.SPEAKER, writer)):
            if row >= 0:
                companies = (each for each in range(table.sentence_start[row], row) if is_company[each])
                yield Correspondent(role, row, next(companies, -1))


def _last_noun(table: Table, start: int) -> int:
    return next((row for row in reversed(range(start, table.sentence_stop[start])) if table.is_noun[row]), -1)


def _text(table: Table, row: int) -> str:
    return "".join(word.text for word in table.sentences[table.sentence[row]].words).rstrip("。 　")


def _is_bare(table: Table, start: int) -> bool:
    """A short line of nouns."""
    traits = table.traits[start : table.sentence_stop[start]]
    is_clause = any(each.predicate_type in VERBAL or each.topic for each in traits)
    return not is_clause and traits[-1].punctuation != "stop" and len(_text(table, start)) <= _LONGEST_LINE
