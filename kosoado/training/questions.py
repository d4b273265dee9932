"""Questions with all their candidates and the ranker's scores, to fit a layer on top of those."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kosoado.core.terms import Role
from kosoado.engine import Engine
from kosoado.phrases.pairs import Pairs
from kosoado.scoring.scorer import Scorer
from kosoado.scoring.tasks import Task
from kosoado.training.batches import Batch, Labelled, in_batches

_CHARACTERS = 12_000


class Questions(NamedTuple):
    """Some of one batch, in one role."""

    role: Role
    pairs: Pairs
    scores: np.ndarray
    right: np.ndarray


def questions_of(
    engine: Engine, items: Sequence[Labelled], roles: Sequence[Role], *, unlabelled: bool = False
) -> Iterator[Questions]:
    settings = engine.settings()
    for group in in_batches(items, _CHARACTERS):

        def is_asked(pairs: Pairs, role: Role, group: Sequence[Labelled] = group) -> np.ndarray:
            if unlabelled or role not in roles:
                return np.full(len(pairs), role in roles)
            anaphors, owners = pairs.anaphors
            return np.asarray(Batch(group, pairs.table).has_answers(anaphors, [role] * len(anaphors))[owners])

        wide = engine._replace(method=engine.method._replace(scorer=_keeping(is_asked)))
        reading = wide.read([item.document for item in group], settings)
        for ranking in (chosen.ranking for chosen in wide.choose(reading, settings)):
            shortlist, scores = ranking.shortlist, ranking.scores(settings)
            for role in roles:
                rows = np.flatnonzero((shortlist.role == role) & is_asked(ranking.pairs, role))
                if len(rows):
                    pairs = Pairs(reading.table, shortlist.anaphor[rows], shortlist.candidate[rows])
                    right = Batch(group, reading.table).right(pairs.anaphor, pairs.candidate, role)
                    yield Questions(role, pairs, scores[rows], right)


def _keeping(is_asked: Callable[[Pairs, Role], np.ndarray]) -> type[Scorer]:
    """A layer may raise a candidate that the first pass would drop."""

    class Keeping(Scorer):
        def keeps_all(self, task: Task, pairs: Pairs) -> np.ndarray | bool:
            return np.stack([is_asked(pairs, role) for role in task.roles], 1) | task.keeps_all

    return Keeping


def groups_of(parts: Sequence[Questions]) -> np.ndarray:
    """A number for each question, for each of its candidates."""
    return np.concatenate([np.diff(part.pairs.anaphor, prepend=-1) != 0 for part in parts]).cumsum()
