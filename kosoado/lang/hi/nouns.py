"""Hindi nouns as anaphors: repeated names and nouns, titles and acronyms."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from kosoado.core.text import is_shortened
from kosoado.lang.hi.lists import LISTS
from kosoado.phrases.candidates import InMind, latest
from kosoado.phrases.pairs import Found, Pairs
from kosoado.phrases.table import Table
from kosoado.scoring.features import Features, position

_DETERMINERS = LISTS.words("determiners")
_LETTER_NAMES = sorted(LISTS["letter_names"].items(), key=lambda item: -len(item[0]))
_SHARED_WITH = 3  # earlier nouns that hold a word


class Nouns(NamedTuple):
    words: list[tuple[str, ...]]  # each noun's, from its chunk's start to its head
    holders: np.ndarray  # [phrase, place]: the latest earlier nouns that hold its head or its first word
    genitive: np.ndarray  # the lemma of its possessor, or -1
    is_determined: np.ndarray
    is_acronym: np.ndarray
    in_mind: InMind


def is_plain_noun(table: Table) -> np.ndarray:
    return table.is_noun & ~table.flag("pronoun")


def nouns_of(table: Table) -> Nouns:
    size, is_noun = len(table.rows), is_plain_noun(table)
    words: list[tuple[str, ...]] = [()] * size
    holders = np.full((size, 2 * _SHARED_WITH), -1)
    latest_holders: dict[tuple[int, str], list[int]] = {}
    for row, document in zip(np.flatnonzero(is_noun).tolist(), table.document[is_noun].tolist(), strict=True):
        phrase = table.phrases[row]
        own = table.sentences[table.sentence[row]].words[phrase.start : phrase.start + phrase.shape.head + 1]
        words[row] = tuple(word.text for word in own if word.pos != "SYM") or (own[-1].text,)
        for place, word in enumerate((own[-1].text, own[phrase.shape.first].text)):
            earlier = latest_holders.get((document, word), [])[-_SHARED_WITH:]
            holders[row, place * _SHARED_WITH : place * _SHARED_WITH + len(earlier)] = earlier
        for word in set(words[row]):
            latest_holders.setdefault((document, word), []).append(row)
    genitive = np.full(size + 1, -1)
    genitive[table.parent[table.is_genitive]] = table.lemma[table.is_genitive]
    is_acronym = is_noun & table["word"].map(lambda word: len(initials_of(word)) > 1, bool)
    in_mind = InMind(table, np.flatnonzero(is_noun & (table.flag("agent") | table.flag("name"))), 6)
    return Nouns(words, holders, genitive[:-1], table["prefix"].isin(*_DETERMINERS), is_acronym, in_mind)


@lru_cache(1 << 14)
def initials_of(word: str) -> list[str]:
    """For a word that spells out Latin letters, as आरबीआई does: how a word with each initial could begin."""
    if word.isascii():
        return [""] * len(word) * word.isupper()
    initials = []
    while word:
        name, letters = next((item for item in _LETTER_NAMES if word.startswith(item[0])), ("", ""))
        if not name:
            return []
        initials.append(letters)
        word = word[len(name) :]
    return initials


def candidates(table: Table, anaphors: np.ndarray) -> list[Found]:
    nouns, same = table.derived(nouns_of), table.previous_mention[anaphors]
    is_actor = table.flag("agent") | table.flag("name") | nouns.is_acronym | table["case"].isin("ने")
    actors, determined = anaphors[(is_actor | nouns.is_determined)[anaphors]], anaphors[nouns.is_determined[anaphors]]
    pool = np.flatnonzero(is_plain_noun(table))
    return [
        (anaphors, same),
        (anaphors, np.where(same >= 0, table.previous_mention[same], -1)),
        *((anaphors, holders[anaphors]) for holders in nouns.holders.T),
        latest(table, actors, pool, actors, 2),
        latest(table, determined, pool, determined, 8),
        nouns.in_mind.before(actors, actors),
    ]


def _compared(ours: tuple[str, ...], theirs: tuple[str, ...]) -> tuple[bool, ...]:
    initials = initials_of(ours[-1])
    return (
        ours == theirs,
        ours[-1] == theirs[-1],
        ours[-1] in theirs[:-1],
        theirs[-1] in ours[:-1],
        is_shortened(ours, theirs),
        is_shortened(theirs, ours),
        min(len(ours), len(theirs)) > 1 and ours[-2] != theirs[-2],
        min(len(ours), len(theirs)) > 1 and ours[-2] == theirs[-2],
        len(initials) > 1
        and sum(any(word[0] in letters for word in theirs) for letters in initials) > len(initials) / 2,
        len(theirs) > 2 and is_shortened([word[0] for word in theirs], ours[-1]),
    )


_COMPARISONS = (
    *("same words", "same head", "head is inside", "holds its head", "shortens it", "spells it out"),
    *("other word before", "same word before", "its initials", "its first letters"),
)


def features(pairs: Pairs) -> Features:
    table, anaphor, other, in_text = pairs.table, pairs.anaphor, pairs.other, pairs.in_text
    nouns, compared = table.derived(nouns_of), np.zeros((len(pairs), len(_COMPARISONS)), bool)
    rows = np.flatnonzero(in_text & is_plain_noun(table)[other])
    if len(rows):
        compared[rows] = [
            _compared(nouns.words[a], nouns.words[b])
            for a, b in zip(anaphor[rows].tolist(), other[rows].tolist(), strict=True)
        ]
    both_owned = in_text & (nouns.genitive[anaphor] >= 0) & (nouns.genitive[other] >= 0)
    follows_bracket = table["bracket"].isin("open") | np.roll(table["bracket"].isin("open"), 1)
    found = position(pairs) | {f"string {name}": values for name, values in zip(_COMPARISONS, compared.T, strict=True)}
    found |= {
        "string nearest same lemma": table.previous_mention[anaphor] == np.where(in_text, other, -2),
        "string same possessor": both_owned & pairs.same(nouns.genitive),
        "string other possessor": both_owned & ~pairs.same(nouns.genitive),
        "string words": np.log1p([len(nouns.words[row]) for row in pairs.anaphors[0].tolist()])[pairs.anaphors[1]],
        "string acronym": nouns.is_acronym[anaphor],
        "syntax bracket after it": in_text & follows_bracket[anaphor] & (pairs.distance <= 2),
        "syntax determined": nouns.is_determined[anaphor],
        "syntax has a possessor": nouns.genitive[anaphor] >= 0,
        "entity mentions": np.log1p(table.earlier_mentions[anaphor]) / 2,
        "distance in sentences back": np.log1p(pairs.sentences_apart.clip(0)) / 2,
    }
    for name in ("gender", "number", "animacy"):
        found[f"agreement in {name}"] = pairs.same(table[name].codes) & table.flag(name)[anaphor]
    return found
