"""Parsed documents to decisions: property, then direct links, then arguments and indirect links."""

from collections.abc import Sequence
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
from kosoado.engine.ranker import DIRECT, Ranking, likely_links, rank_hindi, rank_japanese
from kosoado.engine.selection import Chosen, Variant
from kosoado.engine.table import Table
from kosoado.engine.tournament import Outcome

Method = Literal["full", "classic"]
Settings = dict[str, Any]  # what the ranker's trainer fits, for one method and language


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

    def settings(self, lang: Language) -> Settings:
        return dict(self.models.tables(f"{lang}-{self.method}"))

    def read(self, documents: Sequence[Document], lang: Language, settings: Settings) -> Reading:
        models, variant = self.models, self.variant
        encoding = models.encoder(lang).encode(documents, lang, models.head(lang)) if self.method == "full" else None
        if encoding and lang == "ja":
            encoding.reparse(documents)
        table = Table(documents, lang, models.knowledge)
        conditions = Conditions(table)
        encoded = encoding.properties if encoding else None
        property_model = models.properties(self.property_scoring or "balanced") if lang == "ja" else None
        stacked = None if self.property_scoring else settings.get("property")
        properties = property_model.decide(table, conditions, encoded, stacked) if property_model else None
        without = variant.without | ({"location"} if variant.distance == "flat" else set())
        scorer = Scorer(table, conditions, models.classifier(lang), models.link_rules(lang), without)
        outcome = scorer.outcome(models.tournaments() if lang == "ja" else None)
        options = scorer.options(encoding, outcome, keep_all=lang == "hi" or variant.scoring == "similarity")
        return Reading(table, scorer, options, outcome, properties, property_model, encoded)

    def decide(self, reading: Reading, settings: Settings) -> list[Chosen]:
        table, options = reading.table, reading.options
        scorers = ("classic", "encoder") if self.method == "full" else ("classic",)
        if table.lang == "hi":
            chosen = selection.choose(self._hiding(rank_hindi(table, options, scorers)), settings, variant=self.variant)
            return [chosen if self.variant.hindi == "learnt" else selection.choose_by_recency(chosen, self.variant)]
        order = np.array(settings["order"])

        def choose(rows: np.ndarray, direct: Options) -> Chosen:
            referents = referents_of(len(table.rows), direct.anaphor, direct.candidate)
            ranking = self._hiding(rank_japanese(table, options, np.flatnonzero(rows), referents, scorers, order))
            if self.method == "full":
                return selection.choose(ranking, settings, variant=self.variant)
            return selection.follow_tournaments(
                selection.choose(ranking, settings, order=order, variant=self.variant), reading.outcome
            )

        is_direct = options.role == DIRECT
        direct = choose(is_direct, likely_links(options.take(np.flatnonzero(is_direct))))
        return [direct, choose(~is_direct, direct.ranking.options.take(direct.rows))]

    def _hiding(self, ranking: Ranking) -> Ranking:
        hidden = self.variant.without | ({"location class"} if self.variant.distance == "flat" else set())
        prefixes = tuple("location class" if kind == "location" else kind for kind in hidden)
        return ranking._replace(
            evidence={name: values for name, values in ranking.evidence.items() if not name.startswith(prefixes)}
        )
