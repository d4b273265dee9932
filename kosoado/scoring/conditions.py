"""Evaluates the rules' conditions for all of a table's phrases, or all of some pairs, at once."""

from collections.abc import Callable
from copy import copy
from functools import lru_cache
from typing import Any

import numpy as np

from kosoado.core.arrays import is_any_of, of
from kosoado.core.columns import Column
from kosoado.core.terms import LOCATIONS, ROLES, SPECIALS
from kosoado.core.text import fold
from kosoado.phrases.pairs import Pairs
from kosoado.phrases.table import Table
from kosoado.rules import vocabulary
from kosoado.rules.compiling import Condition

_NEARBY = 5  # sentences, as in Murata's rule on earlier mentions
_RECENT, _RECENT_NOUNS = 3, 16
_TEXTS, _FLAGS = frozenset(vocabulary.TEXTS), frozenset(vocabulary.FLAGS)
_folded = lru_cache(1 << 14)(fold)


class Conditions:
    def __init__(self, table: Table) -> None:
        self.table = table
        self._known: dict[int, np.ndarray] = {}  # by the condition's identity
        self._codes: dict[str, dict[str, list[int]]] = {}
        self._flags: dict[tuple[str, bool], np.ndarray] = {}
        self._asks_property = False
        # In a short text most tests hold of no phrase. They all give this mask, which is quick to recognise.
        self._nothing = np.zeros(len(table.rows), bool)

    def given(self, properties: Column) -> Conditions:
        """Once each phrase has this referential property. What does not ask for it is not worked out again."""
        conditions = copy(self)
        conditions.table = self.table.with_column("property", properties)
        return conditions

    def of_phrases(self, condition: Condition) -> np.ndarray:
        if (known := self._known.get(id(condition))) is not None:
            return known
        asked_before, self._asks_property = self._asks_property, False
        mask = self._evaluated(condition)
        if not self._asks_property:  # properties change as they are decided
            self._known[id(condition)] = mask
        self._asks_property |= asked_before
        return mask

    def _evaluated(self, condition: Condition) -> np.ndarray:
        key, operand = condition
        if key in _TEXTS:
            return self._matches(key, operand)
        if key in vocabulary.LOGIC:
            return _logic(condition, self._evaluated, self._nothing)
        if key not in _FLAGS:
            return _or_nothing(self._phrase_test(key, operand), self._nothing)
        if (mask := self._flags.get((key, operand))) is None:
            mask = self._flags[key, operand] = _or_nothing(self.table.flag(key) == operand, self._nothing)
        return mask

    def _phrase_test(self, key: str, operand: Any) -> np.ndarray:
        table = self.table
        if key in vocabulary.RELATIONS:
            mask = self._evaluated(operand)
            return mask if mask is self._nothing else self.related(key, mask)
        if key == "list":
            return table.is_listed(*operand)
        if key == "spelt":
            return table.is_spelt(*operand)
        return np.asarray(np.any([table.knowledge.thesaurus.in_class(table.noun_id, name) for name in operand], 0))

    def _matches(self, key: str, matchers: dict[str, list[str]]) -> np.ndarray:
        if key == "property":
            self._asks_property = True
            self._codes.pop(key, None)
        if (codes := self._codes.get(key)) is None:
            codes = self._codes[key] = {}
            for code, value in enumerate(self.table[key].values):
                codes.setdefault(_folded(value), []).append(code)
        if not (found := _matching(codes, matchers)):
            return self._nothing
        column = self.table[key]
        matches = np.zeros(len(column.values), bool)
        matches[[code for value in found for code in codes[value]]] = True
        return matches[column.codes]

    def related(self, relation: str, mask: np.ndarray) -> np.ndarray:
        """Whether any phrase so related satisfies `mask`."""
        table = self.table
        match relation:
            case "child":
                return table.has_child(mask)
            case "modifier":
                return table.has_child(
                    mask
                    & ~table.flag("in_compound")
                    & (table.conjunct < 0)
                    & ~table.flag("topic")
                    & (~table.flag("case") | table.is_genitive | ~table.is_verbal[table.parent])
                )
            case "clause":
                return table.has_child(mask & table.flag("adnominal"))
            case "sibling":
                return np.asarray((table.count_children(mask)[table.parent] > mask) & (table.parent >= 0))
            case "compound" | "left" | "recent":
                before = mask.cumsum() - mask
                recent = np.maximum(np.searchsorted(table.host, table.host - _RECENT), table.document_start)
                return np.asarray(
                    before
                    > before[
                        {"compound": table.compound_start, "left": table.sentence_start, "recent": recent}[relation]
                    ]
                )
            case "most_recent":
                is_counted = table.is_noun & ~table.flag("in_compound")
                nouns, hits = is_counted.cumsum() - is_counted, np.append(0, mask[is_counted].cumsum())
                first = np.maximum(nouns - _RECENT_NOUNS, nouns[table.document_start])
                return np.asarray(2 * (hits[nouns] - hits[first]) >= np.maximum(nouns - first, 3))
            case "inside":
                found = table.has_child(mask)
                while (more := found | table.has_child(found)).sum() > found.sum():
                    found = more
                return found
            case "earlier" | "earlier_nearby":
                latest = table.latest_same(mask)
                return np.asarray(
                    (latest >= 0) & ((table.host - table.host[latest] <= _NEARBY) | (relation == "earlier"))
                )
        return of(getattr(table, relation), mask)

    def of_pairs(self, condition: Condition, pairs: Pairs) -> np.ndarray:
        key, operand = condition
        if key in vocabulary.LOGIC:
            return _logic(condition, lambda part: self.of_pairs(part, pairs), pairs.nothing)
        if key not in ("anaphor", "candidate"):
            return self._pair_test(key, operand, pairs)
        if (mask := self.of_phrases(operand)) is self._nothing:
            return pairs.nothing
        return np.asarray(mask[pairs.anaphor] if key == "anaphor" else mask[pairs.other] & pairs.in_text)

    def _pair_test(self, key: str, operand: Any, pairs: Pairs) -> np.ndarray:
        table = self.table
        match key:
            case "entity":
                return np.asarray(table.is_spelt(*operand)[pairs.other] & pairs.in_text)
            case "exophor":
                return is_any_of(pairs.candidate, map(SPECIALS.__getitem__, operand))
            case "location":
                return is_any_of(pairs.location, map(LOCATIONS.__getitem__, operand))
            case "sentences_apart":
                return is_any_of(pairs.sentences_apart, operand) & pairs.in_text
            case "same" | "different":
                # An attribute that either phrase lacks is neither the same nor different.
                known = [table.flag(name) | (name in vocabulary.FLAGS) for name in operand]
                agree = [pairs.same(table[name].codes) == (key == "same") for name in operand]
                return np.asarray(
                    np.all([*agree, *(each[pairs.anaphor] & each[pairs.other] for each in known)], 0) & pairs.in_text
                )
            case "before":
                return np.asarray(((pairs.distance > 0) == operand) & pairs.in_text)
            case "same_clause":
                # A predicate heads a clause of its own.
                ours = np.where(table.is_verbal[pairs.anaphor], pairs.anaphor, table.predicate[pairs.anaphor])
                is_same = (table.predicate[pairs.other] == ours) & pairs.same(table.sentence)
                return np.asarray((is_same == operand) & pairs.in_text)
            case "party":
                return np.asarray(np.any([pairs.is_party(ROLES[name]) for name in operand], 0))
            case "same_speaker":
                return np.asarray((pairs.has_same_speaker == operand) & pairs.in_text)
        assert key == "same_quotation"
        return np.asarray((pairs.same(table.quotation) == operand) & pairs.in_text)


def _logic(condition: Condition, evaluate: Callable[[Condition], np.ndarray], nothing: np.ndarray) -> np.ndarray:
    key, operand = condition
    if key == "not":
        return ~evaluate(operand)
    if not operand:
        return ~nothing
    mask = evaluate(operand[0])
    for part in operand[1:]:
        if key == "all" and mask is nothing:
            break
        if (more := evaluate(part)) is nothing:
            mask = nothing if key == "all" else mask
        else:
            mask = _or_nothing(mask & more, nothing) if key == "all" else mask | more
    return mask


def _or_nothing(mask: np.ndarray, nothing: np.ndarray) -> np.ndarray:
    return mask if np.count_nonzero(mask) else nothing


def _matching(values: dict[str, list[int]], matchers: dict[str, list[str]]) -> list[str]:
    if "is" in matchers:
        return [word for word in matchers["is"] if word in values]
    found = [value for value in values if value]
    for matcher, listed in matchers.items():
        words = tuple(listed)
        if matcher == "starts":
            found = [value for value in found if value.startswith(words)]
        elif matcher == "ends":
            found = [value for value in found if value.endswith(words)]
        elif matcher == "contains":
            found = list({value: None for word in words for value in found if word in value})
    return found
