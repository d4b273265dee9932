"""Nouns: their thesaurus classes, and one vector space that makes any two comparable."""

from functools import cached_property

import numpy as np

from kosoado.core.batching import slices
from kosoado.db.examples import ANY
from kosoado.db.store import Columns

_GROUPS_A_BLOCK, _PAIRS_A_BLOCK = 16, 768  # so that their vectors stay in the processor's cache
_TYPES = {  # the first class that holds a noun
    "person.n.01": "person",
    "social_group.n.01": "organization",
    "location.n.01": "place",
    "event.n.01": "event",
}


class Thesaurus:
    def __init__(self, nouns: Columns, classes: Columns) -> None:
        self.words: list[str] = nouns["word"]
        self.ids = dict(zip(self.words, range(len(self.words)), strict=True))
        self._senses: np.ndarray = nouns["senses"]  # below 0 where its contexts only suggest the class
        self.class_names: list[str] = classes["name"]
        self._vectors: np.ndarray = nouns["vector"]
        self.last: np.ndarray = classes["last"]

    @cached_property
    def senses(self) -> np.ndarray:
        """0 where a noun has no more. Two nouns that were guessed to be in one class are no synonyms."""
        return self._senses.clip(0)

    def id_of(self, key: str) -> int:
        """An unknown compound is a kind of its ending: 研究者 of 者. `ANY` if that is unknown too."""
        if (known := self.ids.get(key)) is not None:
            return known
        endings = (key[start:] for start in range(max(len(key) - 8, 1), len(key)))
        return next((self.ids[end] for end in endings if end in self.ids and (len(end) > 2 or end[0] >= "一")), ANY)

    def vectors(self, ids: np.ndarray) -> np.ndarray:
        """Of about unit length, or zero for an unknown noun."""
        vectors = self._vectors.take(ids, 0).astype(np.float32)
        vectors *= 1 / 127
        return vectors

    def nearest(self, lists: np.ndarray, nouns: np.ndarray) -> np.ndarray:
        """[group, list, noun]: each noun's highest cosine with the members of each of its group's lists.

        Products of whole numbers are exact, so a tie is a tie in any batch.
        """
        groups, count, members = lists.shape
        by_member = lists.transpose(0, 2, 1).reshape(groups, -1)
        highest = np.empty((groups, count * nouns.shape[1]), np.float32)
        for some in slices(groups, _GROUPS_A_BLOCK):
            ours, theirs = (self._vectors.take(ids[some], 0).astype(np.float32) for ids in (by_member, nouns))
            highest[some] = (ours @ theirs.transpose(0, 2, 1)).reshape(len(ours), members, -1).max(1)
        highest *= 1 / 127**2
        return highest.reshape(groups, count, -1)

    def similarity(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        first, second = np.broadcast_arrays(first, second)
        are_known = (first != ANY) & (second != ANY)
        ours, theirs = first[are_known], second[are_known]
        cosines, result = np.empty(len(ours), np.float32), np.zeros(first.shape, np.float32)
        for some in slices(len(ours), _PAIRS_A_BLOCK):
            cosines[some] = np.einsum("pd,pd->p", self.vectors(ours[some]), self.vectors(theirs[some]))
        result[are_known] = np.where(ours == theirs, np.float32(1), cosines.clip(0, 1))
        return result

    def are_synonyms(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        ours, theirs = self._each_with_each(first, second)
        return np.asarray(((ours == theirs) & (ours > 0)).any((0, 1)))

    def is_kind_of(self, narrow: np.ndarray, broad: np.ndarray) -> np.ndarray:
        lower, upper = self._each_with_each(narrow, broad)
        return np.asarray(((upper < lower) & (lower <= self.last[upper])).any((0, 1)))

    def _each_with_each(self, first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Senses that broadcast to [first's, second's, pair]. NumPy is quick where the longest axis is the last."""
        ours, theirs = (self.senses.take(ids, 0).T.copy() for ids in (first, second))
        return ours[:, None], theirs[None]

    def in_class(self, ids: np.ndarray, name: str) -> np.ndarray:
        """By a noun's commonest sense: the rarer ones put almost any noun in almost any class."""
        first, senses = self.class_ids[name], abs(self._senses[ids, 0])
        return np.asarray((first <= senses) & (senses <= self.last[first]))

    def ids_above(self, sense: int) -> np.ndarray:
        """The class itself, then each broader one."""
        return np.flatnonzero(self.last[: sense + 1] >= sense)[::-1]

    def classes_of(self, noun: int) -> list[list[str]]:
        """For each sense, from the narrowest class to the broadest."""
        senses = abs(self._senses[noun])
        return [[self.class_names[above] for above in self.ids_above(sense)] for sense in senses[senses > 0]]

    def types_of(self, ids: np.ndarray) -> np.ndarray:
        """As the dictionary names types; blank for a noun with no class."""
        classes = {name: self.in_class(ids, name) for name in _TYPES if name in self.class_ids}
        return np.select([self._senses[ids, 0] == 0, *classes.values()], ["", *map(_TYPES.get, classes)], "thing")

    def type_of(self, noun: int) -> str:
        return str(self.types_of(np.array(noun)))

    def neighbours(self, noun: int, count: int) -> list[tuple[str, float]]:
        cosines = self.vectors(np.arange(len(self.words))) @ self.vectors(np.array(noun))
        cosines[noun] = 0
        best = np.argsort(-cosines, kind="stable")[:count]
        return [(self.words[other], round(min(float(cosines[other]), 1), 2)) for other in best if cosines[other] > 0]

    @cached_property
    def class_ids(self) -> dict[str, int]:
        return dict(zip(self.class_names, range(len(self.class_names)), strict=True))
