"""What a language gives the scoring stage."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from kosoado.core.document import Document
from kosoado.core.terms import Role
from kosoado.knowledge.base import KnowledgeBase
from kosoado.models.passages import EncoderStyle
from kosoado.phrases.table import Table
from kosoado.scoring.classifier import PhraseFeatures
from kosoado.scoring.ranking import Ranker, Referents
from kosoado.scoring.shortlist import Shortlist
from kosoado.scoring.tasks import Task


class Profile(NamedTuple):
    code: str
    table: Callable[[Sequence[Document], KnowledgeBase], Table]
    tasks: tuple[Task, ...]
    phrase_features: PhraseFeatures
    # From the table, its whole shortlist, each candidate's referent, the first pass's models and the order of classes.
    ranker: Callable[[Table, Shortlist, Referents, tuple[str, ...], np.ndarray], Ranker]
    link_classes: tuple[str, ...]  # that its rankings have
    encoder: EncoderStyle
    has_properties: bool = False
    has_adjuncts: bool = False
    has_vectors: bool = False  # its models stand on the thesaurus's vector space

    @property
    def roles(self) -> tuple[Role, ...]:
        return tuple(dict.fromkeys(role for task in self.tasks for role in task.roles))

    @property
    def relations(self) -> list[str]:
        """What the encoder's head scores."""
        return [role.label for role in self.roles] + ["parent"] * self.encoder.reparses
