"""What a user's corpora and corrections add to the ranker's scores. With neither, that is nothing."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kosoado.core.terms import Role
from kosoado.phrases.pairs import Pairs
from kosoado.scoring.corrections import Corrections
from kosoado.scoring.usage_features import SLOTS, usage_features


class Adaptation(NamedTuple):
    """For one language and method."""

    usage: dict[str, float]  # weights by feature
    corrections: dict[Role, Corrections]

    def by_usage(self, pairs: Pairs, role: Role) -> np.ndarray:
        features = usage_features(pairs, role) if self.usage and role in SLOTS else {}
        return sum((values * self.usage[name] for name, values in features.items()), np.zeros(len(pairs), np.float32))

    def by_corrections(self, pairs: Pairs, role: Role) -> np.ndarray:
        return self.corrections[role].scores(pairs) if role in self.corrections else np.zeros(len(pairs), np.float32)

    def scores(self, pairs: Pairs, roles: Sequence[Role]) -> np.ndarray:
        """[pair, role]."""
        if not (self.usage or self.corrections):
            return np.zeros((len(pairs), len(roles)), np.float32)
        return np.stack([self.by_usage(pairs, role) + self.by_corrections(pairs, role) for role in roles], 1)
