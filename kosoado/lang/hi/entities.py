"""Which Hindi nouns are one entity, and which pronouns its name can stand in for."""

from collections.abc import Sequence

import numpy as np

from kosoado.core.arrays import first_that_holds, of
from kosoado.core.document import Document
from kosoado.core.findings import Span
from kosoado.core.terms import ENTITY_TYPES
from kosoado.discourse.conventions import Fact, Mentions, Name, chains_of, facts_of, plain_mentions
from kosoado.lang.hi import nouns
from kosoado.phrases.pairs import Found
from kosoado.phrases.table import Table


def referents(table: Table, *_: np.ndarray) -> np.ndarray:
    """Only pronouns have links, so nouns are one by their name or their lemma."""
    first_mention = table.by_lemma[np.searchsorted(table.lemma[table.by_lemma], table.lemma)]
    entities = np.where(table.flag("name"), chains_of(len(table.rows), *table.derived(repeated_names)), first_mention)
    return np.where(table.flag("coordinated"), table.rows, entities)


def repeated_names(table: Table) -> tuple[np.ndarray, np.ndarray]:
    """Hindi names, each with the latest earlier name that holds all its words: लालू after लालू प्रसाद यादव."""
    latest: dict[tuple[int, str], list[tuple[int, frozenset[str], bool]]] = {}
    links = []
    is_person = ~table["animacy"].isin("inanimate", "organisation")
    for row in np.flatnonzero(table.flag("name") & table.is_noun & ~table.flag("pronoun")).tolist():
        phrase, document = table.phrases[row], int(table.document[row])
        own = table.sentences[table.sentence[row]].words[
            phrase.start + phrase.shape.first : phrase.start + phrase.shape.head + 1
        ]
        words = frozenset(word.text for word in own)
        for earlier, theirs, both_people in reversed(latest.get((document, own[-1].text), [])[-8:]):
            # Only a person goes by part of a name: भारत is not भारत सरकार.
            if words == theirs or (words < theirs and both_people and is_person[row]):
                links.append((row, earlier))
                words = theirs
                break
        for word in words:
            latest.setdefault((document, word), []).append((row, words, bool(is_person[row])))
    anaphors, antecedents = np.array(links, np.int64).reshape(-1, 2).T
    return anaphors, antecedents


def mentions_of(table: Table) -> Mentions:
    """The plural of respect, and nouns that keep one form, leave number no hard fact."""
    words, animacy, is_noun = table.derived(nouns.nouns_of).words, table["animacy"], nouns.is_plain_noun(table)
    is_person = animacy.isin("animate") | table.flag("party") | table.flag("suffix")
    is_named = is_noun & table.flag("name") & is_person & ~table.is_listed("hi/animate-nouns")
    hints = [
        (is_person, "person"),
        (animacy.isin("organisation") | table.derived(nouns.nouns_of).is_acronym, "organization"),
        (table["relation"].isin("k7p", "k2p") | table["pronoun"].isin("locative"), "place"),
        (table.is_verbal, "event"),
        (animacy.isin("inanimate"), "thing"),
        (table["case"].isin("ने"), "person"),
    ]
    is_object = table["relation"].isin("k2", "k4")
    has_seat = (table["relation"].isin("k1") | is_object) & of(table.parent, table.is_verbal) & is_noun

    is_acronym, is_bracketed = table.derived(nouns.nouns_of).is_acronym, table["bracket"].isin("open")

    def name(row: int) -> Name | None:
        phrase = table.phrases[row]
        own = words[row][phrase.shape.first - phrase.shape.head - 1 :]
        return Name("person", own) if is_named[row] else None

    return plain_mentions(table)._replace(
        facts=facts_of(
            (is_named & table.is_listed("hi/masculine-names") & table["verb_gender"].isin("m"), Fact.MASCULINE),
            (is_named & table.is_listed("hi/feminine-names") & table["verb_gender"].isin("f"), Fact.FEMININE),
        ),
        type=first_that_holds(((mask, ENTITY_TYPES.index(kind)) for mask, kind in hints), -1),
        name=name,
        seat=np.where(has_seat, 2 * table.parent + is_object, -1),
        joins=(explained := np.flatnonzero(is_acronym & is_bracketed & of(table.previous, is_noun)), explained - 1),
        repeats=_repeats(table),
    )


def _repeats(table: Table) -> Found:
    """Names; and a bare title or noun for a person, after a mention that holds it."""
    words, holders, *_ = table.derived(nouns.nouns_of)
    is_bare = (
        table.flag("agent") & ~table.flag("prefix") & ~table["number"].isin("pl") & ~table.has_child(table.is_genitive)
    )
    latest = holders[:, : holders.shape[1] // 2].max(1)
    found = {
        row: int(latest[row])
        for row in np.flatnonzero(is_bare & (latest >= 0)).tolist()
        if len(words[row]) == 1 and words[row][0] in (words[latest[row]][0], words[latest[row]][-1])
    }
    found |= zip(*(each.tolist() for each in table.derived(repeated_names)), strict=True)
    rows, earlier = np.array(sorted(found.items()), np.int64).reshape(-1, 2).T
    return rows, earlier


def names_differ(ours: Sequence[str], theirs: Sequence[str]) -> bool:
    """Spellings vary, so words are told apart by their first letters."""
    short, full = sorted(([word[:2] for word in name] for name in (ours, theirs)), key=len)
    return short[-1] not in full or (len(short) > 1 and short[0] not in full and short[-2] not in full)


def agrees(document: Document, pronoun: Span, name: Span) -> bool:
    """A plural pronoun may honour one person, so only the name's inflection can tell whether their numbers agree."""
    return not document.traits_at(name.place).pronoun
