"""Spans, links and entities: what the engine decided, and what every output is a view of."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from kosoado.core.document import LABEL, Document, Place
from kosoado.core.prose import Offsets


@dataclass(slots=True)
class Span:
    """`text` is the input's `[start:end]`, in code points."""

    start: int
    end: int
    text: str
    head: Offsets
    place: Place = field(repr=False, compare=False)
    members: tuple[Span, ...] = ()  # the conjuncts of a coordination
    unmarked: str | None = field(default=None, kw_only=True, repr=False)  # only where `text` holds markup

    @property
    def prose(self) -> str:
        return self.unmarked or self.text

    @property
    def is_label(self) -> bool:
        return self.place == LABEL

    def to_dict(self) -> dict[str, Any]:
        fields: dict[str, Any] = {"start": self.start, "end": self.end, "text": self.text, "head": list(self.head)}
        if self.unmarked:
            fields["prose"] = self.unmarked
        return fields | {"members": [member.to_dict() for member in self.members]} if self.members else fields


@dataclass(slots=True)
class Link:
    """Has an antecedent or an exophor, never both."""

    kind: str  # argument, zero, direct or indirect
    role: str | None
    score: float
    anaphor: Span
    antecedent: Span | None
    exophor: str | None
    entity: int | None = None
    evidence: dict[str, Any] | None = None
    party: str | None = None  # speaker or addressee, where the referent is that party to the anaphor's utterance
    takes_name: bool = field(default=False, repr=False)  # its entity's name could stand in the anaphor's place

    def to_dict(self) -> dict[str, Any]:
        fields = {
            "kind": self.kind,
            "role": self.role,
            "score": self.score,
            "anaphor": self.anaphor.to_dict(),
            "antecedent": self.antecedent and self.antecedent.to_dict(),
            "exophor": self.exophor,
            "entity": self.entity,
            "party": self.party,
        }
        return fields if self.evidence is None else fields | {"evidence": self.evidence}


@dataclass(slots=True)
class NounPhrase(Span):
    property: str | None = None  # generic, definite or indefinite; None in Hindi
    score: float | None = None
    evidence: dict[str, Any] | None = None

    def to_dict(self) -> dict[str, Any]:
        fields = Span.to_dict(self) | {"property": self.property, "score": self.score}
        return fields if self.evidence is None else fields | {"evidence": self.evidence}


@dataclass(slots=True)
class Entity:
    id: int
    name: str
    mentions: list[Span]
    named_by: Span = field(repr=False, compare=False)  # the mention that `name` is, or the label that it is made from
    type: str = "thing"
    is_nameless: bool = field(default=False, repr=False, compare=False)  # `name` only points, as a pronoun does
    voice: str = field(default="", repr=False, compare=False)  # which of the author, the reader and their sides it is

    def to_dict(self) -> dict[str, Any]:
        mentions = [mention.to_dict() for mention in self.mentions]
        return {"id": self.id, "name": self.name, "type": self.type, "mentions": mentions}


class SomeEntities(list[Entity]):
    """Those of one stretch. They are looked up by `id`, as a whole document's are."""

    @cached_property
    def _by_id(self) -> dict[int, Entity]:
        return {entity.id: entity for entity in self}

    def __getitem__(self, number: Any) -> Any:
        return self._by_id[number]


@dataclass(slots=True)
class Utterance:
    """A turn without its label, or a spoken quotation with its marks. The parties are places in `entities`."""

    start: int
    end: int
    speaker: int | None
    addressee: int | None
    score: float  # of its speaker
    is_quotation: bool = field(default=False, repr=False)
    evidence: dict[str, Any] | None = None

    def to_dict(self) -> dict[str, Any]:
        fields = {name: getattr(self, name) for name in ("start", "end", "speaker", "addressee", "score")}
        return fields if self.evidence is None else fields | {"evidence": self.evidence}


class Cells(dict[str, str]):
    """The `meta` of a table's row, which comes out again in table output."""


@dataclass
class Findings:
    id: Any
    document: Document = field(repr=False, compare=False)  # the parse
    links: list[Link] = field(default_factory=list)
    noun_phrases: list[NounPhrase] = field(default_factory=list)
    entities: list[Entity] = field(default_factory=list)
    meta: Any = None
    utterances: list[Utterance] = field(default_factory=list)
    stretches: list[Findings] = field(default_factory=list, repr=False, compare=False)  # of a long document
    own_sentences: range | None = field(default=None, repr=False, compare=False)  # of one such stretch

    def in_stretches(self) -> list[Findings]:
        return self.stretches or [self]

    def sentence_range(self) -> range:
        """The document's sentences that these findings are about."""
        return self.own_sentences or range(len(self.document.sentences))

    @property
    def text(self) -> str:
        return self.document.prose.source

    @property
    def lang(self) -> str | None:
        return self.document.lang

    @property
    def sentences(self) -> list[Offsets]:
        return [self.document.prose.in_source(*span) for span in self.prose_sentences()]

    def prose_sentences(self, among: range | None = None) -> list[Offsets]:
        sentences = self.document.sentences[among.start : among.stop] if among else self.document.sentences
        return [each.span for each in sentences if self.document.keeps_parse or not each.parenthetical]

    def to_dict(self) -> dict[str, Any]:
        items = {
            name: [item.to_dict() for item in getattr(self, name)]
            for name in ("links", "noun_phrases", "entities", "utterances")
        }
        return self.fields() | items

    def fields(self) -> dict[str, Any]:
        """As `to_dict`, but with links, noun phrases and the like still objects."""
        fields = {
            "id": self.id,
            "lang": self.lang,
            "text": self.text,
            "sentences": [list(span) for span in self.sentences],
            "links": self.links,
            "noun_phrases": self.noun_phrases,
            "entities": self.entities,
            "utterances": self.utterances,
        }
        return fields if self.meta is None else fields | {"meta": self.meta}
