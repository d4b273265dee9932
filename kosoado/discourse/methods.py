"""A method is a scorer and a search order. Under any, entities are decided before arguments."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from kosoado.core.terms import Role
from kosoado.discourse import selection
from kosoado.discourse.entities import Conventions, by_candidate
from kosoado.discourse.selection import Chosen
from kosoado.scoring.ranking import Ranking
from kosoado.scoring.reading import Reading
from kosoado.scoring.scorer import Scorer
from kosoado.scoring.settings import Settings
from kosoado.scoring.shortlist import Shortlist
from kosoado.scoring.tournament import Outcome

_PHRASES_A_PART = 10_000


class Method(NamedTuple):
    name: str  # of its settings
    models: tuple[str, ...]  # of the first pass
    select: Callable[[Ranking, Settings, Outcome], Chosen]
    scorer: Callable[..., Scorer] = Scorer

    def choose(self, reading: Reading, settings: Settings, conventions: Conventions) -> Iterator[Chosen]:
        """In parts, so that a long document's features are never all in memory."""
        table, whole = reading.table, reading.shortlist

        def parts(rows: np.ndarray, direct: Shortlist) -> Iterator[Chosen]:
            referents = by_candidate(conventions.referents(table, direct.anaphor, direct.candidate))
            rank = reading.profile.ranker(table, whole, referents, self.models, settings.order)
            for part in np.split(
                rows, np.searchsorted(whole.anaphor[rows], table.rows[_PHRASES_A_PART::_PHRASES_A_PART])
            ):
                yield self.select(rank(part), settings, reading.outcome)

        is_direct, links = whole.role == Role.DIRECT, []
        for chosen in parts(np.flatnonzero(is_direct), whole.take(is_direct).likely_links()):
            links.append(chosen.ranking.shortlist.take(chosen.rows))
            yield chosen
        if not is_direct.all():
            yield from parts(np.flatnonzero(~is_direct), Shortlist.joined(links))


METHODS = {
    "full": Method("full", ("classic", "encoder"), selection.likeliest),
    "classic": Method("classic", ("classic",), selection.closest),
}
