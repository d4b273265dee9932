"""Parsed documents to decisions: property, then direct links, then arguments and indirect links."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from kosoado.document import Document, Language
from kosoado.engine import selection
from kosoado.engine.conditions import Conditions
from kosoado.engine.entities import referents_of
from kosoado.engine.models import Models
from kosoado.engine.options import Options, Scorer
from kosoado.engine.properties import Properties, PropertyModel, Scoring
from kosoado.engine.ranker import DIRECT, JapaneseRanker, Ranking, likely_links, rank_hindi
from kosoado.engine.selection import Chosen, Variant
from kosoado.engine.table import Table
from kosoado.engine.tournament import Outcome

Method = Literal["full", "classic"]
Settings = dict[str, Any]  # what the ranker's trainer fits, for one method and language
_PHRASES_A_PART = 10_000


class Reading(NamedTuple):
    """The first pass, which depends on the text alone."""

    table: Table
    scorer: Scorer
    options: Options
    outcome: Outcome
    properties: Properties | None
    property_model: PropertyModel | None
    encoded_properties: np.ndarray | None


@dataclass(frozen=True)
class Engine:
    models: Models
    method: Method = "full"
    property_scoring: Scoring | None = None  # None: the method's own
    variant: Variant = Variant()  # noqa: RUF009

    @property
    def scorers(self) -> tuple[str, ...]:
        return ("classic", "encoder") if self.method == "full" else ("classic",)

    def settings(self, lang: Language) -> Settings:
        return dict(self.models.tables(f"{lang}-{self.method}"))

    def read(self, documents: Sequence[Document], lang: Language, settings: Settings) -> Reading:
        models, variant = self.models, self.variant
        encoding = models.encoder(lang).encode(documents, lang, models.head(lang)) if self.method == "full" else None
        if encoding and lang == "ja":
            encoding.reparse(documents)
        table = Table(documents, lang, models.knowledge)
        encoded = encoding.properties if encoding else None
        property_model = models.properties(self.property_scoring or "balanced") if lang == "ja" else None
        stacked = None if self.property_scoring else settings.get("property")
        properties = property_model.decide(table, Conditions(table), encoded, stacked) if property_model else None
        without = variant.without | ({"location"} if variant.distance == "flat" else set())
        scorer = Scorer(table, Conditions(table), models.classifier(lang), models.link_rules(lang), without)
        outcome = scorer.outcome(models.tournaments() if lang == "ja" else None)
        options = scorer.options(encoding, outcome, keep_all=lang == "hi" or variant.scoring == "similarity")
        return Reading(table, scorer, options, outcome, properties, property_model, encoded)

    def decide(self, reading: Reading, settings: Settings) -> Iterator[Chosen]:
        """In parts, so that a long document's evidence is never all in memory."""
        table, options = reading.table, reading.options
        if table.lang == "hi":
            ranking = self._hiding(rank_hindi(table, options, self.scorers))
            chosen = selection.choose(ranking, settings, variant=self.variant)
            yield chosen if self.variant.hindi == "learnt" else selection.choose_by_recency(chosen, self.variant)
            return
        is_direct = options.role == DIRECT
        links = []
        for chosen in self._choose(reading, settings, is_direct, likely_links(options.take(np.flatnonzero(is_direct)))):
            links.append(chosen.ranking.options.take(chosen.rows))
            yield chosen
        yield from self._choose(reading, settings, ~is_direct, Options.joined(links))

    def _choose(self, reading: Reading, settings: Settings, wanted: np.ndarray, direct: Options) -> Iterator[Chosen]:
        table, options, order = reading.table, reading.options, np.array(settings["order"], np.float32)
        referents = referents_of(len(table.rows), direct.anaphor, direct.candidate)
        ranker, rows = JapaneseRanker(table, options, referents, self.scorers, order), np.flatnonzero(wanted)
        cuts = np.searchsorted(options.anaphor[rows], table.rows[_PHRASES_A_PART::_PHRASES_A_PART])
        for part in np.split(rows, cuts):
            ranking = self._hiding(ranker.rank(options.take(part)))
            if self.method == "full":
                yield selection.choose(ranking, settings, variant=self.variant)
            else:
                chosen = selection.choose(ranking, settings, order=order, variant=self.variant)
                yield selection.follow_tournaments(chosen, reading.outcome)

    def _hiding(self, ranking: Ranking) -> Ranking:
        hidden = self.variant.without | ({"location class"} if self.variant.distance == "flat" else set())
        prefixes = tuple("location class" if kind == "location" else kind for kind in hidden)
        return ranking._replace(
            evidence={name: values for name, values in ranking.evidence.items() if not name.startswith(prefixes)}
        )
