"""The first pass over parsed documents, which depends on the text alone."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from kosoado.core.document import Document
from kosoado.models.encoding import Encoding
from kosoado.phrases.table import Table
from kosoado.scoring.adaptation import Adaptation
from kosoado.scoring.conditions import Conditions
from kosoado.scoring.profile import Profile
from kosoado.scoring.properties import Properties, PropertyModel, PropertyScoring
from kosoado.scoring.scorer import Scorer
from kosoado.scoring.settings import Settings
from kosoado.scoring.shortlist import Shortlist
from kosoado.scoring.tasks import Task
from kosoado.scoring.tournament import Outcome
from kosoado.scoring.trained import Models
from kosoado.scoring.workings import Workings


class Reading(NamedTuple):
    profile: Profile
    table: Table
    scorer: Scorer
    shortlist: Shortlist
    outcome: Outcome
    properties: Properties | None
    property_model: PropertyModel | None
    classes: dict[str, np.ndarray]  # the encoder's scores of each phrase alone; empty without an encoder
    properties_follow: bool  # the entities, as they do unless one of the papers' scorings was asked for
    workings: Mapping[Task, Workings] = {}  # only where it is to be explained


def read(
    documents: Sequence[Document],
    encoding: Encoding | None,
    profile: Profile,
    models: Models,
    settings: Settings,
    property_scoring: PropertyScoring | None,
    scorer_of: Callable[..., Scorer],
    adaptation: Adaptation,
    explain: bool = False,
) -> Reading:
    """Referential properties come first, since they are evidence for the links."""
    conditions, encoded = (
        Conditions(profile.table(documents, models.knowledge)),
        encoding.classes["property"] if encoding else None,
    )
    model = models.properties(property_scoring or "balanced") if profile.has_properties else None
    properties = model.decide(conditions, encoded, None if property_scoring else settings.property) if model else None
    conditions = properties.conditions if properties else conditions
    scorer = scorer_of(conditions, models.classifiers(profile), models.link_rules(profile), profile.phrase_features)
    shortlist, outcome, workings = scorer.shortlist(encoding, models.tournaments, adaptation, explain)
    return Reading(
        profile,
        scorer.table,
        scorer,
        shortlist,
        outcome,
        properties,
        model,
        encoding.classes if encoding else {},
        not property_scoring,
        workings,
    )
