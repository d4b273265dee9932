"""What a language gives the discourse stage."""

from collections.abc import Callable, Iterable, Sequence
from enum import IntFlag
from typing import NamedTuple

import numpy as np

from kosoado.core.arrays import is_any_of
from kosoado.core.columns import Column
from kosoado.core.document import Document
from kosoado.core.findings import Span
from kosoado.core.terms import PARTIES, Role
from kosoado.phrases.pairs import Found, Pairs
from kosoado.phrases.table import Table


class Fact(IntFlag):
    """What a mention can be. An entity can be only what all its mentions can."""

    PERSON, ORGANIZATION, PLACE, THING, EVENT, MASCULINE, FEMININE, SINGULAR, PLURAL = (1 << bit for bit in range(9))


TYPES = int(Fact.PERSON | Fact.ORGANIZATION | Fact.PLACE | Fact.THING | Fact.EVENT)
GENDERS, NUMBERS = int(Fact.MASCULINE | Fact.FEMININE), int(Fact.SINGULAR | Fact.PLURAL)


def of_terms[Types: (int, np.ndarray)](types: Types) -> Types:
    """A fact of another kind: the types that a term of the user's dictionary can have, if it is in the entity."""
    return types << len(Fact)


TERM_TYPES = of_terms(TYPES)
KINDS = TYPES, GENDERS, NUMBERS, TERM_TYPES
ANYTHING = sum(KINDS)


def only(fact: Fact) -> int:
    """Rules out the others of its kind."""
    return next(ANYTHING & ~kind | int(fact) for kind in KINDS if fact & kind)


def facts_of(*known: tuple[np.ndarray, Fact]) -> np.ndarray:
    """Where two contradict each other, the earlier one holds."""
    facts = np.full(len(known[0][0]), ANYTHING)
    for mask, fact in known:
        facts[mask & (facts & int(fact) > 0)] &= only(fact)
    return facts


class Name(NamedTuple):
    kind: str  # only names of one kind can contradict each other
    parts: Sequence[str]  # letters or words


class Mentions(NamedTuple):
    """What each phrase says of its entity."""

    facts: np.ndarray
    type: np.ndarray  # the likeliest, as a place in `ENTITY_TYPES`; -1 if it gives no hint
    text: Column  # the whole noun
    name: Callable[[int], Name | None]
    seat: np.ndarray  # twice its verb's row, and one more for an object; or -1. A subject is not its own object
    leans: np.ndarray  # on its context, as a pronoun does, so it names nothing
    side: Column  # of a word for a party: "" for that very person, or else "group" or "company"
    joins: Found  # phrases that syntax makes one, such as a name and its title
    repeats: Found  # names, each with an earlier form of it: linked even where no model does
    fits: Callable[[Pairs], np.ndarray | bool] = lambda _: True  # whether a candidate is of the kind that is asked for


def plain_mentions(table: Table) -> Mentions:
    """For a language that says no more."""
    nothing, is_plural = np.full(len(table.rows), -1), table["number"].isin("pl")
    no_pairs = nothing[:0], nothing[:0]
    side = Column(is_plural * 1, ["", "group"])
    facts = np.full(len(table.rows), ANYTHING)
    return Mentions(
        facts, nothing, table["word"], lambda _: None, nothing, table.flag("pronoun"), side, no_pairs, no_pairs
    )


def chains_of(size: int, anaphors: np.ndarray, antecedents: np.ndarray) -> np.ndarray:
    """Each phrase has at most one link. Where links go round in a circle, its first phrase numbers the entity."""
    chains, lowest = np.arange(size), np.arange(size)
    chains[anaphors[antecedents >= 0]] = antecedents[antecedents >= 0]
    for _ in range(len(anaphors).bit_length()):
        chains, lowest = chains[chains], np.minimum(lowest, lowest[chains])
    return lowest[chains]


def linked_referents(table: Table, anaphors: np.ndarray, antecedents: np.ndarray) -> np.ndarray:
    """As `chains_of`, but a chain that leads to the author or the reader is that party."""
    names = table.rows.copy()
    is_party = is_any_of(antecedents, PARTIES.values())
    names[anaphors[is_party]] = antecedents[is_party]
    return names[chains_of(len(names), anaphors, antecedents)]


class Correspondent(NamedTuple):
    """The writer or the reader of a letter."""

    role: Role
    row: int
    company: int  # the phrase that names theirs, or -1


class Conventions(NamedTuple):
    # From the first pass's likely links: a guess at the entities, for ranking the direct links.
    referents: Callable[[Table, np.ndarray, np.ndarray], np.ndarray] = linked_referents
    mentions: Callable[[Table], Mentions] = plain_mentions
    names_differ: Callable[[Sequence[str], Sequence[str]], bool] = lambda *_: False
    # Where no model is asked: for each quotation that is speech, the phrases of its speaker and addressee, or -1.
    guess_parties: Callable[[Table], dict[int, tuple[int, int]]] = lambda _: {}
    trusts_marks: bool = False  # speech is nearly always marked, so all the 私 of a quotation are one
    bare_name: Callable[[str], str] = str  # without its honorific
    side_name: Callable[[str, str], str] = lambda _, label: label  # from a side and its speaker's label
    agrees: Callable[[Document, Span, Span], bool] = lambda *_: True  # a pronoun, with its entity's name
    correspondents: Callable[[Table], Iterable[Correspondent]] = lambda _: ()
