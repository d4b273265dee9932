"""A method is a scorer and a search order."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from kosoado.discourse import selection
from kosoado.discourse.selection import Chosen
from kosoado.scoring.ranking import Ranking, Referents
from kosoado.scoring.reading import Reading
from kosoado.scoring.scorer import Scorer
from kosoado.scoring.settings import Settings
from kosoado.scoring.tournament import Outcome

_PHRASES_A_PART = 10_000


class Method(NamedTuple):
    name: str  # of its settings
    models: tuple[str, ...]  # of the first pass
    select: Callable[[Ranking, Settings, Outcome], Chosen]
    scorer: Callable[..., Scorer] = Scorer

    def choose(self, reading: Reading, settings: Settings, rows: np.ndarray, referents: Referents) -> Iterator[Chosen]:
        """Among these rows of the shortlist."""
        table, whole = reading.table, reading.shortlist
        if len(rows):
            rank = reading.profile.ranker(table, whole, referents, self.models, settings.order)
            cuts = np.searchsorted(whole.anaphor[rows], table.rows[_PHRASES_A_PART::_PHRASES_A_PART])
            for part in filter(len, np.split(rows, cuts)):
                yield self.select(rank(part), settings, reading.outcome)


METHODS = {
    "full": Method("full", ("classic", "encoder"), selection.likeliest),
    "classic": Method("classic", ("classic",), selection.closest),
}
