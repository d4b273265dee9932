"""The way through: syntax, scores, decisions."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kosoado.core.document import Document
from kosoado.core.findings import Findings
from kosoado.discourse.findings import findings_of
from kosoado.discourse.methods import Method
from kosoado.discourse.selection import Chosen
from kosoado.discourse.stage import Discourse
from kosoado.language import Language
from kosoado.scoring.properties import PropertyScoring
from kosoado.scoring.reading import Reading, read
from kosoado.scoring.settings import Settings
from kosoado.scoring.trained import Models
from kosoado.syntax.reparse import reparsed


class Engine(NamedTuple):
    models: Models
    language: Language
    method: Method
    property_scoring: PropertyScoring | None = None  # None: the method's own

    def resolve(self, documents: Sequence[Document], explain: bool = False, threshold: float = 0) -> list[Findings]:
        """The documents are segmented, and each has a sentence."""
        settings = self.settings()
        reading = self.read(documents, settings, explain)
        return findings_of(reading, settings, self.method, self.language.conventions, explain, threshold)

    def settings(self) -> Settings:
        return self.models.settings(self.language.profile, self.method.name)

    def read(self, documents: Sequence[Document], settings: Settings, explain: bool = False) -> Reading:
        models, profile, encoding = self.models, self.language.profile, None
        documents = models.parser.parse(documents, self.language.grammar)
        if "encoder" in self.method.models:
            encoding = models.encoder(profile).encode(documents, models.head(profile))
            documents = reparsed(documents, encoding) if profile.encoder.reparses else documents
        adaptation = models.adaptation(profile.code, self.method.name)
        return read(
            documents,
            encoding,
            profile,
            models,
            settings,
            self.property_scoring,
            self.method.scorer,
            adaptation,
            explain,
        )

    def choose(self, reading: Reading, settings: Settings) -> Iterator[Chosen]:
        return Discourse(reading, settings, self.method, self.language.conventions).choices()
