"""The people and bodies of a Japanese text: which nouns name them, and which are other forms of an earlier name."""

from itertools import islice
from typing import cast

import numpy as np

from kosoado.core.arrays import is_any_of, of
from kosoado.core.columns import Column
from kosoado.core.text import is_shortened
from kosoado.lang.ja.lists import LISTS
from kosoado.lang.ja.table import JapaneseTable
from kosoado.phrases.candidates import InMind
from kosoado.phrases.table import Table

_NAMES = ("person", "organization", "location", "artifact")
_POINTING = tuple(LISTS.words("pointing_prefixes"))
_LISTED = LISTS.words("pointing_people") | LISTS.words("pointing_bodies") | LISTS.words("pointing_pairs")
_PLAIN = LISTS.words("not_pointing")
_KIND_LETTERS = [*map(ord, LISTS.words("kinds_of_names"))]
COUNTRIES = LISTS.words("countries")
_FORMS_KEPT = 6  # of the names that begin with one letter


def compounds(table: Table) -> Column:
    return cast(JapaneseTable, table).compound


def is_whole(table: Table) -> np.ndarray:
    return cast(JapaneseTable, table).is_whole


def has_name(table: Table) -> np.ndarray:
    """Whether a noun's compound holds a name, up to it."""
    is_name = table["name"].isin(*_NAMES) | table["subpos"].isin("人名", "組織名", "地名", "固有名詞")
    counts = np.append(0, is_name.cumsum())
    return table.is_noun & (counts[table.rows + 1] > counts[table.opening])


def is_pointing(table: Table) -> np.ndarray:
    """同社, 本製品, 両者 and their kind."""
    is_prefix = table["word"].isin(*_POINTING) | table["prefix"].isin(*_POINTING)
    is_fused = table["word"].map(lambda word: len(word) == 2 and word[0] == "同" and word not in _PLAIN, bool)
    is_listed = compounds(table).isin(*_LISTED)
    has_prefix = is_prefix[table.opening] & ((table.opening < table.rows) | table.flag("prefix"))
    is_complete = table.derived(_is_same_kind)  # so 同社本社 is not 同社, and points nowhere itself
    is_whole_noun = is_whole(table) & ~is_complete[table.opening]
    return is_complete | (is_whole_noun & (is_listed | has_prefix | is_fused[table.opening]))


def _is_same_kind(table: Table) -> np.ndarray:
    """同 and one letter that names a kind, also inside a compound."""
    is_short = compounds(table).map(lambda text: len(text.removesuffix("内")) == 2 and text[0] == "同", bool)
    return is_short & (table.derived(ends_in_kind) | compounds(table).isin(*_LISTED))


def must_refer(table: Table) -> np.ndarray:
    """彼 and 同球団 nearly always have an antecedent. 同日 and 同7% have one too, but it is no entity."""
    says_same = (table["word"].isin("同") | table["prefix"].isin("同"))[table.opening] | table.derived(_is_same_kind)
    is_measure = table["category"].isin("時間", "数量") | table.flag("numeral") | table["subpos"].isin("時相名詞")
    return (table.derived(is_pointing) & says_same & ~is_measure) | table["pronoun"].isin("third")


def is_actor(table: Table) -> np.ndarray:
    is_alive = table.flag("agent") | table["category"].isin("動物") | table.derived(has_name)
    is_unknown = (
        ~table.flag("category") & table["script"].isin("katakana", "latin") & (table.is_topic | table.is_subject)
    )
    return is_whole(table) & (is_alive | is_unknown) & ~table["pronoun"].isin("reflexive", "interrogative")


def subjects_in_mind(table: Table) -> InMind:
    is_subject = (table.is_topic | table.is_subject) & ~(table.flag("party") & (table.voices.utterance != 0))
    return InMind(table, np.flatnonzero(table.derived(is_actor) & is_subject), 5)


def names_in_mind(table: Table) -> InMind:
    is_named = table.derived(has_name) & (is_whole(table) | ~of(table.next, table.flag("name")))
    return InMind(table, np.flatnonzero(is_named), 10)


def other_forms(table: Table) -> np.ndarray:
    """For each named compound, the latest that is written alike, and the latest that it shortens or spells out."""
    found, texts = np.full((2, len(table.rows)), -1), compounds(table)
    rows = np.flatnonzero(is_whole(table) & (table.derived(has_name) | table["script"].isin("latin", "katakana")))
    by_initial: dict[tuple[int, str], dict[str, int]] = {}
    for row, document, code in zip(
        rows.tolist(), table.document[rows].tolist(), texts.codes[rows].tolist(), strict=True
    ):
        text = texts.values[code]
        earlier = by_initial.setdefault((document, text[:1]), {})
        found[0, row] = earlier.pop(text, -1)
        for other in islice(reversed(earlier), _FORMS_KEPT):
            if is_shortened(text, other) or is_shortened(other, text):
                found[1, row] = earlier[other]
                break
        earlier[text] = row
    return found


def last_letters(table: Table) -> np.ndarray:
    """Which say a name's kind. A country counts as ending in 国, and 福井県内 in 県."""
    return table["word"].map(lambda word: ord("国" if word in COUNTRIES else word.removesuffix("内")[-1:] or " "))


def ends_in_kind(table: Table) -> np.ndarray:
    return is_any_of(table.derived(last_letters), _KIND_LETTERS) & table.is_noun


def of_its_kind(table: Table) -> np.ndarray:
    """For 同県, 同校 and the like, the latest name that ends in that letter; or -1."""
    letters, found = table.derived(last_letters), np.full(len(table.rows), -1)
    is_same, is_law = table.derived(_is_same_kind), (compounds(table).map(len) > 3) & (letters == ord("法"))
    latest: dict[tuple[int, int], int] = {}
    for row in np.flatnonzero(table.derived(ends_in_kind) & (is_same | table.derived(has_name) | is_law)).tolist():
        if is_same[row]:
            found[row] = latest.get((table.document[row], letters[row]), -1)
        else:
            latest[table.document[row], letters[row]] = row
    return found
