"""What a Japanese noun says of its entity: its type, gender, number and name."""

import unicodedata
from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from kosoado.core.arrays import first_that_holds, of
from kosoado.core.columns import Column
from kosoado.core.terms import ENTITY_TYPES
from kosoado.core.text import is_shortened
from kosoado.discourse.conventions import Fact, Mentions, Name, facts_of
from kosoado.lang.ja import actors
from kosoado.lang.ja.lists import EMPTY_NOUNS, LISTS, PERSON_SUFFIXES, PLURAL_SUFFIXES
from kosoado.lang.ja.words import script_of
from kosoado.phrases.pairs import Pairs
from kosoado.phrases.table import Table

_DIGITS = str.maketrans("一二三四五六七八九", "123456789")
_KINDS = {"person": "person", "organization": "organization", "location": "place", "optional": "place"}
_ENDINGS = {kind: tuple(LISTS.words(f"{kind}_endings")) for kind in ("event", "organization", "place")}
_COUNTRY_LETTERS = LISTS.words("country_letters")
_LINKING = ("成る", "なる", "する", "為る", "名乗る")  # whose subject and object can be one


def mentions_of(table: Table) -> Mentions:
    text, word = actors.compounds(table), table["word"]
    is_company = table.flag("party") & ~table.flag("pronoun")
    is_plural = table["number"].isin("pl") | text.isin(*LISTS.words("plurals"), *LISTS.words("pointing_pairs"))
    is_personal = table["pronoun"].isin("first", "second", "third")
    is_honoured = table["suffix"].isin(*PERSON_SUFFIXES - PLURAL_SUFFIXES) & table["name"].isin("person")
    is_one = ~is_plural & (
        (is_personal & ~text.isin("我", "われ")) | is_honoured | text.isin(*LISTS.words("pointing_people"))
    )
    facts = facts_of(
        (is_company | text.isin(*LISTS.words("pointing_bodies")), Fact.ORGANIZATION),
        (is_one, Fact.PERSON),
        (is_plural & (table.flag("agent") | text.isin(*LISTS.words("pointing_pairs"))), Fact.PLURAL),
        (is_one | table["name"].isin("person"), Fact.SINGULAR),
        (table.is_listed("ja/men") & ~is_plural, Fact.MASCULINE),
        (table.is_listed("ja/women") & ~is_plural, Fact.FEMININE),
    )
    is_empty = table["subpos"].isin(*EMPTY_NOUNS) | word.isin("の", "ん")
    leans = table.flag("pronoun") | table.flag("party") | table.derived(actors.is_pointing) | is_empty
    is_object = table["case"].isin("を", "に")
    has_seat = (table.is_subject | table["particle"].isin("は") | is_object) & ~table["pronoun"].isin("reflexive")
    has_seat &= of(table.parent, table["predicate_type"].isin("verb") & ~table["lemma"].isin(*_LINKING))
    goes_on = _is_title(table) | table["name"].isin("person")  # with a title, or a given name
    is_titled = table["name"].isin("person") & ~actors.is_whole(table) & of(table.next, goes_on)
    is_joined = np.append(table.rows[is_titled], described := _described(table))
    alike = table.derived(actors.other_forms)[0]
    is_repeated, of_its_kind = table["name"].isin("person", "organization") & ~leans, table.derived(actors.of_its_kind)
    alike = np.where(is_repeated, alike, of_its_kind)
    repeated = np.flatnonzero(alike >= 0)
    return Mentions(
        facts,
        _types(table, text),
        text,
        cache(partial(_name, table, leans)),
        np.where(has_seat & table.is_noun, 2 * table.parent + is_object, -1),
        leans,
        Column(np.where(is_company, 2, is_plural), ["", "group", "company"]),
        (is_joined, np.append(table.next[is_titled], table.parent[described])),
        (repeated, alike[repeated]),
        _is_of_its_kind,
    )


def _is_of_its_kind(pairs: Pairs) -> np.ndarray:
    """Where the text has named a 県, 同県 is one. And 同社 is no place."""
    table = pairs.table
    has_kind, letters = table.derived(actors.of_its_kind) >= 0, table.derived(actors.last_letters)
    is_body = actors.compounds(table).isin(*LISTS.words("pointing_bodies"))
    is_place = table["name"].isin("location") & ((table.opening == table.rows) | table.derived(actors.ends_in_kind))
    is_misplaced = is_body[pairs.anaphor] & is_place[pairs.other] & pairs.in_text
    return (~has_kind[pairs.anaphor] | pairs.same(letters)) & ~is_misplaced


def _described(table: Table) -> np.ndarray:
    """Nouns that say what the bracketed name after them is: 運営会社「青葉」."""
    is_bare = (
        table.is_noun
        & ~table.flag("ending")
        & ~table.flag("punctuation")
        & ~table.flag("quoted")
        & ~table.flag("numeral")
    )
    is_title = table.is_noun & table["bracket"].isin("close", "both") & (table.voices.closes >= 0)
    follows = table.quotation_start[table.voices.closes[table.parent]] == table.rows + 1
    return np.flatnonzero(is_bare & ~table["category"].isin("時間") & of(table.parent, is_title) & follows)


def _is_title(table: Table) -> np.ndarray:
    return (
        table["category"].isin("人")
        & ~table.flag("name")
        & actors.is_whole(table)
        & ~table.is_listed("ja/kin")
        & ~table["number"].isin("pl")
        & ~table["word"].isin(*LISTS.words("plurals"))
    )


def _types(table: Table, text: Column) -> np.ndarray:
    category, name, has_name = table["category"], table["name"], table.derived(actors.has_name)
    ends = {kind: text.map(lambda each, own=own: each.endswith(own), bool) for kind, own in _ENDINGS.items()}  # type: ignore[misc]
    is_person = (
        category.isin("人") | table["suffix"].isin(*PERSON_SUFFIXES) | table["pronoun"].isin("first", "second", "third")
    )
    hints = [
        (name.isin("organization"), "organization"),
        (
            name.isin("person")
            | is_person
            | of(table.previous, name.isin("person") & table.flag("in_compound")) & table.flag("agent"),
            "person",
        ),
        (ends["event"] & (text.map(len) > 2), "event"),
        (ends["organization"] & (has_name | table.flag("agent")), "organization"),
        (name.isin("location") | table["pronoun"].isin("locative") | (ends["place"] & has_name), "place"),
        (category.isin("組織・団体"), "organization"),
        (category.map(lambda each: each.startswith("場所"), bool), "place"),
        (
            table.is_verbal & ~table.is_noun | table["predicate_type"].isin("verbal_noun") & category.isin("抽象物"),
            "event",
        ),
        (table.flag("category") & ~category.isin("動物"), "thing"),
    ]
    return first_that_holds(((mask, ENTITY_TYPES.index(kind)) for mask, kind in hints), -1)


def _name(table: Table, leans: np.ndarray, row: int) -> Name | None:
    """Its proper name; or else what tells one thing from another of its kind, as 子 does in 子狐."""
    if leans[row] or not table.traits[row].noun:
        return None
    rows, traits, text = range(table.opening[row], row + 1), table.traits[row], actors.compounds(table).at(row)
    kinds = [_KINDS.get(table.phrases[each].name) for each in rows]
    is_kind = traits.category == "動物" and len(rows) > 1  # whatever the tagger makes of it
    if "person" in kinds and not is_kind and (kinds[-1] == "person" or traits.agent):
        return Name(
            "person",
            "".join(table.traits[each].word for each, kind in zip(rows, kinds, strict=True) if kind == "person"),
        )
    if (kinds[-1] and not is_kind) or (any(kinds) and traits.category in ("組織・団体", "場所-施設")):
        return Name("organization", text) if actors.is_whole(table)[row] else None
    head = traits.word[-1:] if traits.category == "動物" else traits.word
    if traits.numeral:
        return Name("number", unicodedata.normalize("NFKC", traits.word).translate(_DIGITS))
    if traits.category == "人" and not head.endswith("長"):  # 男性 and 無職 can describe one person
        return None
    modifier = text.rpartition(head)[0]
    return Name(f"kind of {head}", modifier) if modifier.strip("おご御") else None


def side_name(side: str, label: str) -> str:
    """田中の会社; but a label that is a company already needs no more."""
    return label if label.endswith(_ENDINGS["organization"]) else str(LISTS["sides"][side]).format(label)


def names_differ(ours: Sequence[str], theirs: Sequence[str]) -> bool:
    """Names in two scripts may be one name, as an acronym, a reading or 米国 can be."""
    scripts = {script_of(ours[0]), script_of(theirs[0])}
    is_comparable = len(scripts) == 1 or (
        scripts == {"kanji", "katakana"} and not {ours[0], theirs[0]} & _COUNTRY_LETTERS
    )
    short, full = sorted((ours, theirs), key=len)
    is_country = short != full and short in actors.COUNTRIES and not full[-1].endswith("国")  # 日本 is not 日本銀行
    return is_comparable and (is_country or not is_shortened(short, full))
