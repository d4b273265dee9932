"""The candidates that stand a chance, for each question: an anaphor in a role."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from kosoado.core.arrays import best_rows, log_softmax
from kosoado.core.terms import CASES, Exophor, Role

FLOOR = -8.0  # of a log-probability, so that no model's certainty can outweigh an edited rule
_DECISIVE = 1.0  # log-odds


def question_of(anaphor: np.ndarray, role: Any) -> np.ndarray:
    return anaphor * len(Role) + role


@dataclass
class Shortlist:
    """Sorted by question."""

    anaphor: np.ndarray
    role: np.ndarray
    candidate: np.ndarray
    classic: np.ndarray  # log-probabilities
    encoder: np.ndarray
    tournament: np.ndarray  # the probability of the anaphora type, for a tournament's winner
    rules: np.ndarray
    edits: np.ndarray
    adapted: np.ndarray  # by the user's corpora and corrections
    by_hand: np.ndarray
    similarity: np.ndarray
    association: np.ndarray
    filled: np.ndarray

    def __len__(self) -> int:
        return len(self.anaphor)

    def take(self, rows: np.ndarray) -> Shortlist:
        return Shortlist(*(getattr(self, field.name)[rows] for field in fields(self)))

    @classmethod
    def joined(cls, parts: Sequence[Shortlist]) -> Shortlist:
        if not parts:
            return cls(*(np.zeros(0, np.int64) for _ in fields(cls)))
        order = np.argsort(np.concatenate([question_of(part.anaphor, part.role) for part in parts]), kind="stable")
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts])[order] for field in fields(cls)))

    @cached_property
    def question(self) -> np.ndarray:
        return question_of(self.anaphor, self.role)

    @cached_property
    def is_link(self) -> np.ndarray:
        return self.candidate != Exophor.NONE

    @cached_property
    def is_case(self) -> np.ndarray:
        return self.role <= max(CASES)

    @property
    def is_favoured(self) -> np.ndarray:
        """By the user, whose word overrules the paper's filters."""
        return np.asarray((self.edits > 0) | (self.adapted > _DECISIVE))

    @cached_property
    def likelihoods(self) -> np.ndarray:
        """The first pass's probabilities, with the user's edits."""
        return np.exp(log_softmax(np.logaddexp(self.classic, self.encoder) + self.edits + self.adapted, self.question))

    @cached_property
    def likely_links(self) -> Shortlist:
        best = best_rows(self.likelihoods, self.question)
        return self.take(best[self.is_link[best]])
