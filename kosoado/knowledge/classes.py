"""A new noun's thesaurus class, from the known nouns that share its contexts."""

import numpy as np

from kosoado.core.batching import slices
from kosoado.knowledge.thesaurus import Thesaurus

_NEIGHBOURS = 25
_AGREEMENT = 0.6  # the share of them that must have one type, and of those that the class must hold
_LEAST_COSINE = 0.4
_NOUNS_A_STEP = 512


def guessed_classes(vectors: np.ndarray, thesaurus: Thesaurus, known: np.ndarray) -> np.ndarray:
    """By its neighbours among the `known` nouns; 0 where they are far, or disagree."""
    known = known[thesaurus.senses[known, 0] > 0]
    guesses, theirs = np.zeros(len(vectors), np.int32), thesaurus.vectors(known)
    types = np.unique(thesaurus.types_of(known), return_inverse=True)[1]
    for some in slices(len(vectors) if len(known) > _NEIGHBOURS else 0, _NOUNS_A_STEP):
        cosines = vectors[some] / np.float32(127) @ theirs.T
        nearest = np.argpartition(-cosines, _NEIGHBOURS, 1)[:, :_NEIGHBOURS]
        for row in np.flatnonzero(np.take_along_axis(cosines, nearest, 1).mean(1) >= _LEAST_COSINE):
            alike = nearest[row, types[nearest[row]] == np.bincount(types[nearest[row]]).argmax()]
            if len(alike) >= _AGREEMENT * _NEIGHBOURS:
                guesses[some.start + row] = _common_class(np.sort(thesaurus.senses[known[alike], 0]), thesaurus)
    return guesses


def _common_class(senses: np.ndarray, thesaurus: Thesaurus) -> int:
    """Classes are in depth-first order, so one that holds most of the sorted senses holds the middle one."""
    above = thesaurus.ids_above(senses[len(senses) // 2])
    held = np.searchsorted(senses, thesaurus.last[above], "right") - np.searchsorted(senses, above)
    return int(next(iter(above[held > _AGREEMENT * len(senses)]), 0))
