"""Direct links gather phrases into entities, each numbered by one of its phrases."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from kosoado.core.document import Document, Traits
from kosoado.core.findings import Entity, Link, Span
from kosoado.core.prose import Prose
from kosoado.core.terms import SPECIALS, Exophor
from kosoado.phrases.pairs import Found
from kosoado.phrases.table import Table

_EARLY = 50  # mentions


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
    is_party = np.isin(antecedents, [Exophor.AUTHOR, Exophor.READER])
    names[anaphors[is_party]] = antecedents[is_party]
    return names[chains_of(len(names), anaphors, antecedents)]


def by_candidate(referents: np.ndarray) -> np.ndarray:
    """Exophors lie below zero, so they stand at the end."""
    return np.append(referents, np.arange(-len(SPECIALS), 0))


class Conventions(NamedTuple):
    """What a language gives the discourse stage."""

    referents: Callable[[Table, np.ndarray, np.ndarray], np.ndarray] = linked_referents  # as the ranker sees them
    repeated_names: Callable[[Table], Found] = lambda table: (table.rows[:0], table.rows[:0])  # that no model links
    is_empty_noun: Callable[[Traits], bool] = lambda _: False
    longer_is_fuller: bool = False  # of nouns that are no names
    bare_name: Callable[[str], str] = str  # without its honorific
    agrees: Callable[[Document, Span, Span], bool] = lambda *_: True  # a pronoun, with its entity's name


def named_entity(index: int, mentions: Iterable[Span], document: Document, conventions: Conventions) -> Entity:
    """Called by a name if it has one; of those, by the fullest form of what the text calls it most often."""
    mentions = list(mentions)
    if mentions[0].is_label:
        return Entity(index, mentions[0].prose, sorted(mentions, key=lambda span: span.start), mentions[0])

    def informativeness(mention: Span) -> tuple[int, ...]:
        phrase = document.phrase_at(mention.place)
        traits, is_name = phrase.shape.traits, bool(phrase.name)
        return (
            traits.noun and not traits.pronoun and not conventions.is_empty_noun(traits),
            not document.sentences[mention.place.sentence].parenthetical,
            is_name,
            not traits.numeral,
            any(count > 1 and set(name) <= set(mention.prose) for name, count in usual),
            len(mention.prose) if is_name or conventions.longer_is_fuller else 0,
        )

    best = mentions[0]
    if len(mentions) > 1:
        usual = Counter(each.prose for each in mentions if not document.traits_at(each.place).pronoun).most_common(1)
        best = max(mentions, key=informativeness)
    return Entity(index, document.written(best.place), sorted(mentions, key=lambda span: span.start), best)


def takes_name(link: Link, entity: Entity, document: Document, conventions: Conventions) -> bool:
    """Whether the entity's name can stand where an argument was omitted, or for a pronoun.

    A chain drifts from link to link. So its name speaks only once the text has given it, for the mentions that it is
    a form of. A proper name that was given early speaks for pronouns and common nouns too.
    """
    name, antecedent = entity.named_by, link.antecedent or entity.named_by
    if name.is_label:
        return link.kind == "zero" or document.traits_at(link.anaphor.place).number != "pl"
    if _is_carried_down(document.prose, document.offsets(antecedent.place)[1], document.offsets(link.anaphor.place)[0]):
        return False
    if name.start > link.anaphor.start and name.prose != antecedent.prose:
        return False
    ours, theirs = document.phrase_at(antecedent.place), document.phrase_at(name.place)
    is_form = ours.shape.traits.lemma == theirs.shape.traits.lemma or set(antecedent.prose) <= set(name.prose)
    if not (is_form or (theirs.name and not ours.name and name.start <= entity.mentions[:_EARLY][-1].start)):
        return False
    return link.kind == "zero" or conventions.agrees(document, link.anaphor, name)


def _is_carried_down(prose: Prose, antecedent: int, anaphor: int) -> bool:
    """The models read a list or a table as running text, and carry a subject through items that do not share it."""
    is_listed = prose.blocks and prose.kind_at(anaphor) in ("item", "cell")
    return (
        bool(is_listed) and not prose.are_adjacent(antecedent, anaphor) and prose.kind_at(antecedent - 1) != "heading"
    )
