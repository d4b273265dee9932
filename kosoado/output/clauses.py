"""A clause as its language reads it, which events are made from."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kosoado.core.document import Place
from kosoado.core.findings import Link


class Grammar(NamedTuple):
    """What a predicate's auxiliaries say."""

    voice: str = "active"
    negated: bool = False
    tense: str | None = None
    modality: str | None = None


class Argument(NamedTuple):
    place: Place | None  # of its whole phrase; None where it was omitted
    link: Link | None = None  # that gave it its role, where no particle did
    is_pointer: bool = False  # its words only point at something, as a pronoun does
    inner_pointers: Sequence[int] = ()  # phrases inside it that do, as in 同社の社長


class Clause(NamedTuple):
    place: Place  # of the predicate, with its auxiliaries
    predicate: str
    grammar: Grammar
    arguments: dict[str, Argument]  # by role
    agent: Argument | None
    patient: Argument | None


def links_by_phrase(links: Iterable[Link]) -> dict[tuple[int, int], list[Link]]:
    """By their anaphors' sentence and phrase."""
    found: dict[tuple[int, int], list[Link]] = {}
    for link in links:
        found.setdefault(link.anaphor.place[:2], []).append(link)
    return found
