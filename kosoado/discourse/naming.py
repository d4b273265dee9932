"""What an entity is called, what type it has, and where its name can stand."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from kosoado.core.arrays import of
from kosoado.core.document import QUANTITIES, Document
from kosoado.core.findings import Entity, Link, Span
from kosoado.core.prose import Prose
from kosoado.core.terms import ENTITY_TYPES
from kosoado.core.text import is_shortened, squeezed
from kosoado.discourse.conventions import TYPES, Conventions
from kosoado.discourse.terms import has_aliases
from kosoado.phrases.table import Table

_MOST_FORMS = 24
_NO_NAMES = ("", *QUANTITIES)
_OUTWEIGHS = 4  # a noun that so many more 私 have joined is more likely a wrong link than their name
_SURNAME = 3  # letters, at most
_PERSON, _ORGANIZATION, _PLACE = map(ENTITY_TYPES.index, ("person", "organization", "place"))


class _Standing(NamedTuple):
    """What makes a form a better name, the weightiest first."""

    stands_alone: bool
    is_noun: bool
    is_single: bool  # a coordination that has a noun of its own may be a misread one
    is_no_aside: bool
    is_proper: bool
    is_no_number: bool


class Namer:
    def __init__(self, table: Table, conventions: Conventions) -> None:
        self._table, self._conventions = table, conventions
        self._mentions = table.derived(conventions.mentions)
        self._aliased = set(table.rows[has_aliases(table)].tolist())
        self._size, self._leans = len(table.rows), self._mentions.leans.tolist()
        self._types, self._facts = self._mentions.type.tolist(), self._mentions.facts.tolist()
        is_definition = table.flag("first_sentence") & of(table.main_predicate, table.is_noun)
        is_defined = is_definition & table.is_topic & (table.parent == table.main_predicate) & ~self._mentions.leans
        self._defined = set(table.rows[is_defined].tolist())

    def entity(
        self, index: int, nodes: Sequence[int], span_of: Callable[[int], Span], document: Document, *, speaks: bool
    ) -> Entity:
        """`nodes` are in order, labels first."""
        node = nodes[0] if len(nodes) == 1 or nodes[0] >= 2 * self._size else self._most_telling(nodes, span_of)
        if aliased := [each for each in nodes if each in self._aliased]:
            main_name = self._table.traits[aliased[0]].term
            node = max(aliased, key=lambda each: squeezed(span_of(each).prose) == squeezed(main_name))
        best = span_of(node)
        name = best.prose if best.is_label else document.written(best.place)
        name = self._without_title(name, node) if node < self._size else name
        mentions = sorted(map(span_of, nodes), key=lambda span: span.start)
        return Entity(
            index,
            main_name if aliased else name,
            mentions,
            best,
            self._type([node % self._size for node in nodes if node < 2 * self._size], speaks),
            is_nameless=node < self._size and self._leans[node],
        )

    def _without_title(self, written: str, row: int) -> str:
        """山田太郎 needs none, and may have several."""
        name = self._mentions.name(row) if self._table.traits[row].agent else None
        if not (name and name.kind == "person" and len(name.parts) > _SURNAME):
            return written
        own = "".join(name.parts)
        is_whole = written.find(own) not in (-1, 1)  # one letter in front is more likely a part of it
        return own if is_whole and own != self._conventions.bare_name(written) else written

    def _most_telling(self, nodes: Sequence[int], span_of: Callable[[int], Span]) -> int:
        """What the text opens by defining; or a name, and of those the first full form of the commonest."""
        table, mentions = self._table, self._mentions
        if defined := self._defined.intersection(nodes):
            return min(defined)
        texts = [self._conventions.bare_name(span_of(node).prose) for node in nodes]
        first = dict(zip(texts[::-1], nodes[::-1], strict=True))
        if len(first) == 1:
            return nodes[0]
        counts = Counter(texts)

        def standing(text: str) -> _Standing:
            row = first[text] % self._size
            traits, name = table.traits[row], mentions.name(row)
            is_proper = any(table.phrases[each].name not in _NO_NAMES for each in range(table.opening[row], row + 1))
            is_proper |= bool(name and name.kind in ENTITY_TYPES)
            return _Standing(
                not self._leans[row],
                traits.noun,
                first[text] < self._size,
                not (table.sentences[table.sentence[row]].parenthetical or traits.bracket == "open"),
                is_proper,
                not traits.numeral,
            )

        standings = {text: standing(text) for text in first}
        best = max(standings.values())
        forms = sorted((text for text in first if standings[text] == best), key=first.__getitem__)[:_MOST_FORMS]

        def uses(full: str) -> int:
            """A text shortens what it has said, so a later, longer form (バンド内) is another word, or a person's."""
            name = mentions.name(first[full] % self._size)
            shorter = forms if name and name.kind == "person" else forms[forms.index(full) :]
            return sum(counts[other] for other in shorter if is_shortened(other, full))

        usual, commonest = max(forms, key=uses), max(counts, key=counts.__getitem__)
        is_narrator = table.party[first[commonest] % self._size] and counts[commonest] > _OUTWEIGHS * uses(usual)
        return first[commonest if is_narrator and not best.is_proper else usual]

    def _type(self, rows: list[int], speaks: bool) -> str:
        if listed := next(filter(None, (self._table.traits[row].term_type for row in rows)), None):
            return listed
        if len(rows) == 1 and not speaks and self._facts[rows[0]] & TYPES == TYPES:
            return ENTITY_TYPES[self._types[rows[0]]] if self._types[rows[0]] >= 0 else "thing"
        possible = TYPES
        for row in rows:
            possible = possible & self._facts[row] or possible
        votes = Counter(self._types[row] for row in rows if self._types[row] >= 0 and possible >> self._types[row] & 1)
        if speaks:
            votes = Counter({_PERSON: 0.5 + votes[_PERSON], _ORGANIZATION: votes[_ORGANIZATION] + votes[_PLACE] / 2})
        if possible.bit_count() == 1:
            return ENTITY_TYPES[possible.bit_length() - 1]
        return ENTITY_TYPES[votes.most_common(1)[0][0]] if votes else "thing"

    def takes_name(self, link: Link, entity: Entity, document: Document) -> bool:
        """Whether the entity's name can stand where an argument was omitted, or for a referring word."""
        name, antecedent = entity.named_by, link.antecedent or entity.named_by
        if name.is_label:
            return True
        if entity.is_nameless and document.traits_at(name.place).pronoun not in ("first", "second"):
            return False
        if not antecedent.is_label and _is_carried_down(
            document.prose, document.offsets(antecedent.place)[1], document.offsets(link.anaphor.place)[0]
        ):
            return False
        if name.start > link.anaphor.start and name.prose != antecedent.prose:  # the text has not given it yet
            return False
        return (
            link.kind == "zero"
            or not document.traits_at(link.anaphor.place).pronoun
            or self._conventions.agrees(document, link.anaphor, name)
        )


def _is_carried_down(prose: Prose, antecedent: int, anaphor: int) -> bool:
    """The models read a list or a table as running text, and carry a subject through items that do not share it."""
    is_listed = prose.blocks and prose.kind_at(anaphor) in ("item", "cell")
    return (
        bool(is_listed) and not prose.are_adjacent(antecedent, anaphor) and prose.kind_at(antecedent - 1) != "heading"
    )
