"""What `Resolver.resolve` returns."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from kosoado.document import Document, Entity, Language, Link, NounPhrase, Offsets

if TYPE_CHECKING:
    import networkx

    from kosoado.output.rewriting import Rewrite


@dataclass
class Result:
    id: Any
    document: Document = field(repr=False, compare=False)  # the parse
    links: list[Link] = field(default_factory=list)
    noun_phrases: list[NounPhrase] = field(default_factory=list)
    entities: list[Entity] = field(default_factory=list)
    meta: Any = None

    @property
    def text(self) -> str:
        return self.document.text

    @property
    def lang(self) -> Language | None:
        return self.document.lang

    @property
    def sentences(self) -> list[Offsets]:
        return [s.span for s in self.document.sentences if self.document.keeps_parse or not s.parenthetical]

    def to_dict(self) -> dict[str, Any]:
        items = {
            name: [item.to_dict() for item in getattr(self, name)] for name in ("links", "noun_phrases", "entities")
        }
        return self.fields() | items

    def fields(self) -> dict[str, Any]:
        """As `to_dict`, but with links, noun phrases and entities still objects."""
        fields = {
            "id": self.id,
            "lang": self.lang,
            "text": self.text,
            "sentences": [list(span) for span in self.sentences],
            "links": self.links,
            "noun_phrases": self.noun_phrases,
            "entities": self.entities,
        }
        return fields if self.meta is None else fields | {"meta": self.meta}

    def to_records(self) -> list[dict[str, Any]]:
        """A flat row for each link."""
        from kosoado.output.tsv import records_of

        return records_of(self)

    def to_networkx(self) -> networkx.MultiDiGraph:
        """Entities, predicates and exophors as nodes, and links as edges from the anaphor."""
        from kosoado.output.graph import graph_of

        return graph_of(self)

    def rewrite(
        self, *, threshold: float | None = None, author: str | None = None, reader: str | None = None
    ) -> Rewrite:
        """The text with omitted arguments put back and pronouns replaced, by links that score `threshold` or more."""
        from kosoado.output.rewriting import rewrite

        return rewrite(self, threshold, {"author": author, "reader": reader})

    def _repr_html_(self) -> str:
        from kosoado.output.html import fragment_of

        return fragment_of(self)
