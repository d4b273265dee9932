"""What the ranker's trainer fits, for one method and language."""

from collections import defaultdict
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from kosoado.core.terms import LOCATIONS, ROLES, LocationClass, Role
from kosoado.models.manifest import FittedOn


@dataclass(frozen=True)
class Settings:
    weights: dict[str, dict[str, float]]  # by role, then by feature
    thresholds: dict[str, float]  # by link class
    calibration: dict[str, list[float]]
    least_similarity: float = 0
    least_class_score: float = 0
    property: dict[str, Any] | None = None  # mixes the encoder's referential property with the rules'
    # [role, location class]: how likely each class is to hold the antecedent.
    order: np.ndarray = field(default_factory=lambda: np.zeros((len(Role), len(LocationClass)), np.float32))
    fitted_on: FittedOn | None = None

    @cached_property
    def by_role(self) -> dict[str, np.ndarray]:
        """Each feature's weight in every role; 0 where it has none."""
        weights = defaultdict[str, np.ndarray](lambda: np.zeros(len(Role), np.float32))
        for role in Role:
            for name, weight in self.weights.get(role.label, {}).items():
                weights[name][role] = weight
        return weights

    @classmethod
    def from_json(cls, tables: dict[str, Any], path: Path) -> Settings:
        fitted_on = FittedOn(path, tables.get("fitted on"))
        plain = (each.name for each in fields(cls) if each.name not in ("order", "fitted_on"))
        own = {name: tables[key] for name in plain if (key := name.replace("_", " ")) in tables}
        settings = cls(**own, fitted_on=fitted_on)
        columns = [LOCATIONS[name] for name in fitted_on.names("location classes", LOCATIONS)]
        for role, scores in zip(fitted_on.stated["roles"], tables["order"], strict=True):
            settings.order[ROLES[role], columns] = scores[: len(columns)]
        return settings

    def over(self, other: Settings) -> Settings:
        """With the other's values for the features, roles and link classes that these were not fitted on."""
        known = self.fitted_on.stated["features"] if self.fitted_on else ()
        return replace(
            self,
            weights={
                role: {name: weight for name, weight in own.items() if role not in self.weights or name not in known}
                | self.weights.get(role, {})
                for role, own in other.weights.items()
            },
            thresholds=other.thresholds | self.thresholds,
            calibration=other.calibration | self.calibration,
            order=np.where(np.array([role.label in self.weights for role in Role])[:, None], self.order, other.order),
        )

    def to_json(self, features: list[str]) -> dict[str, Any]:
        order = [self.order[ROLES[role], : len(LOCATIONS)].astype(float).round(4).tolist() for role in self.weights]
        fitted_on = {"features": features, "roles": [*self.weights], "location classes": [*LOCATIONS]}
        return {each.name.replace("_", " "): getattr(self, each.name) for each in fields(self)} | {
            "order": order,
            "fitted on": fitted_on,
        }
