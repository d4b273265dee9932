"""A user's veto of what a candidate is holds for every mention of its entity."""

import numpy as np

from kosoado.core.terms import Role
from kosoado.db.folder import is_shipped
from kosoado.discourse.entities import Entities
from kosoado.phrases.pairs import Pairs
from kosoado.rules.compiling import Condition
from kosoado.scoring.scorer import Scorer

# A veto of where a mention stands, or of its particle, says nothing of the entity's other mentions.
_IDENTITY = frozenset(
    "word lemma list class category domain name animacy gender number noun pronoun spelt term term_type".split()
)
_FIRST, _LATEST = 8, 24  # mentions of an entity that are tried


class Vetoes:
    def __init__(self, scorer: Scorer, entities: Entities) -> None:
        rules = {rule.id: rule for own in scorer.rules.values() for rule in own.rules}.values()
        own = (rule for rule in rules if not rule.outcomes[0][0] and not is_shipped(rule.file))
        self._rules, self._scorer, self._entities = (
            [rule for rule in own if _is_of_identity(rule.when)],
            scorer,
            entities,
        )

    def __bool__(self) -> bool:
        return bool(self._rules)

    def forbid(self, anaphors: np.ndarray, roles: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        """Whether each anaphor is kept from its node's entity."""
        forbidden, table = np.zeros(len(nodes), bool), self._scorer.table
        tried = {node: self._mentions(node) for node in set(nodes.tolist())}
        found = [(index, row) for index, node in enumerate(nodes.tolist()) for row in tried[node]]
        owners, rows = np.array(found, np.int64).reshape(-1, 2).T
        for rule in self._rules if found else ():
            applies = np.isin(roles[owners], [role for role in Role if role.label in rule.roles])
            fires = self._scorer.conditions.of_pairs(rule.when, Pairs(table, anaphors[owners], rows))
            forbidden[owners[applies & fires]] = True
        return forbidden

    def forbid_joining(self, anaphor: int, node: int) -> bool:
        return bool(self and self.forbid(*np.array([[anaphor], [Role.DIRECT], [node]]))[0])

    def _mentions(self, node: int) -> list[int]:
        members = self._entities.members(node) if node >= 0 else []
        size, leans = self._entities.nodes.size, self._entities.mentions.leans
        return [row for row in {*members[:_FIRST], *members[-_LATEST:]} if row < size and not leans[row]]


def _is_of_identity(condition: Condition, *, of_candidate: bool = False) -> bool:
    key, operand = condition
    if key in ("all", "any"):
        return all(_is_of_identity(part, of_candidate=of_candidate) for part in operand)
    if of_candidate:
        return key in _IDENTITY
    if key == "not":
        return bool(operand[0] == "anaphor")
    return key in ("anaphor", "entity") or (key == "candidate" and _is_of_identity(operand, of_candidate=True))
