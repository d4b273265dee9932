"""Entities as they grow, each with the hard facts that its mentions have given it."""

from dataclasses import dataclass, field

import numpy as np

from kosoado.core.partition import Partition
from kosoado.discourse.conventions import (
    ANYTHING,
    GENDERS,
    KINDS,
    NUMBERS,
    TERM_TYPES,
    TYPES,
    Conventions,
    Fact,
    Name,
    only,
)
from kosoado.discourse.terms import with_terms
from kosoado.phrases.table import Table

_MOST_NAMES = 12  # of one entity, so that a join's cost is bounded


class Nodes:
    """What can stand for an entity: a phrase, the coordination that a phrase ends, a turn's label, or nothing said."""

    def __init__(self, table: Table) -> None:
        self.size = len(table.rows)
        self.turns = [(owner, turn) for owner, document in enumerate(table.documents) for turn in document.prose.turns]
        self.first_label = 2 * self.size
        self.first_unsaid = self.first_label + len(self.turns)

    def is_label(self, node: int) -> bool:
        return self.first_label <= node < self.first_unsaid

    def in_order(self, node: int) -> tuple[int, int]:
        """Labels come first."""
        return node % self.size if node < self.first_label else -1, node


@dataclass(slots=True)
class _Known:
    members: list[int]
    facts: int = ANYTHING
    names: set[Name] = field(default_factory=set)
    seats: set[int] = field(default_factory=set)


class Entities(Partition[int]):
    def __init__(self, table: Table, conventions: Conventions) -> None:
        super().__init__()
        self.nodes, self.mentions = Nodes(table), with_terms(table.derived(conventions.mentions), table)
        self._differ, self._known = conventions.names_differ, dict[int, _Known]()
        self._facts, self._seats = self.mentions.facts.tolist(), self.mentions.seat.tolist()
        self._next_unsaid = self.nodes.first_unsaid
        for ours, theirs in np.transpose(self.mentions.joins).tolist():
            self.join(ours, theirs)

    def unsaid(self) -> int:
        """A new entity that nothing has mentioned yet."""
        self._next_unsaid += 1
        return self._next_unsaid - 1

    def _of(self, node: int) -> _Known:
        root = self.find(node)
        if root not in self._known:
            self._known[root] = known = _Known([root] * (root < self.nodes.first_unsaid))
            if root < self.nodes.size:
                known.facts = self._facts[root]
                known.names.update(filter(None, [self.mentions.name(root)]))
                known.seats.update([self._seats[root]] * (self._seats[root] >= 0))
            elif root < self.nodes.first_label:
                known.facts = only(Fact.PLURAL)
            elif self.nodes.is_label(root):
                known.seats.add(-1)  # so that no two labels are joined by a guess
        return self._known[root]

    def members(self, node: int) -> list[int]:
        return self._of(node).members

    def can_join(self, node: int, other: int, *, is_alias: bool = False) -> bool:
        """With `is_alias`, the text itself sets the two names side by side."""
        ours, theirs = self._of(node), self._of(other)
        if ours is theirs:
            return True
        facts, (fewer, more) = ours.facts & theirs.facts, sorted((ours.seats, theirs.seats), key=len)
        if not (facts & TYPES and facts & GENDERS and facts & NUMBERS and facts & TERM_TYPES):
            return False
        if any((seat if seat < 0 else seat ^ 1) in more for seat in fewer):
            return False
        verdicts = [self._differ(a.parts, b.parts) for a in ours.names for b in theirs.names if a.kind == b.kind]
        return is_alias or not verdicts or not all(verdicts)

    def join(self, node: int, into: int) -> None:
        """Whether they can or not. Of facts that contradict each other, the larger entity's hold."""
        smaller, larger = sorted((self.find(node), self.find(into)), key=lambda root: len(self.members(root)))
        if smaller == larger:
            return
        gone, kept = self._known.pop(smaller), self._known[larger]
        super().join(smaller, larger)
        kept.members += gone.members
        kept.seats |= gone.seats
        kept.facts = sum(gone.facts & kept.facts & kind or kept.facts & kind for kind in KINDS)
        if len(kept.names) < _MOST_NAMES and gone.names - kept.names:
            kept.names = self._fullest(kept.names | gone.names)

    def _fullest(self, names: set[Name]) -> set[Name]:
        """Without the short forms: 山田 would let 山田花子 join 山田太郎."""

        def shortens(short: Name, full: Name) -> bool:
            is_shorter = short.kind == full.kind and len(short.parts) < len(full.parts)
            return is_shorter and not self._differ(short.parts, full.parts)

        return {name for name in names if not any(shortens(name, other) for other in names)}

    def of_phrases(self) -> np.ndarray:
        roots = np.arange(self.nodes.size)
        joined = [node for node in self._parents if node < self.nodes.size]
        roots[joined] = [*map(self.find, joined)]
        return roots
