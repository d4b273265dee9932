"""A row for each clause: its predicate, and who does what to what."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any

from kosoado.core.batching import without_garbage_collection
from kosoado.core.document import Place
from kosoado.core.errors import check_probability
from kosoado.core.findings import Findings, Link, Span
from kosoado.output import jsonl, tsv
from kosoado.output.clauses import Argument, Clause
from kosoado.output.formatting import Formatting, Wording
from kosoado.output.passages import Speakers, sentence_numbers

THRESHOLD = 0.4
type Filler = tuple[str, dict[str, Any]]
_UNSPECIFIED = ("someone", "something", "outside")
_BRACKETS = dict(zip("「『“‘(（【\"'", "」』”’)）】\"'", strict=True))
_OPENINGS = {closing: opening for opening, closing in _BRACKETS.items()}


@dataclass(slots=True)
class Event:
    """A filler is a whole noun phrase, or a name. `spans` has the offsets, score and entity of each."""

    id: Any
    sentence: int
    predicate: str
    voice: str
    negated: bool
    tense: str | None
    modality: str | None
    speaker: str | None
    agent: str | None = None
    patient: str | None = None
    ga: str | None = None
    wo: str | None = None
    ni: str | None = None
    ga2: str | None = None
    de: str | None = None
    to: str | None = None
    kara: str | None = None
    he: str | None = None
    yori: str | None = None
    made: str | None = None
    time: str | None = None
    complement: str | None = None
    spans: dict[str, dict[str, Any]] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        return dict(zip(_FIELDS, _values_of(self), strict=True))


_FIELDS = tuple(each.name for each in fields(Event))
_values_of = attrgetter(*_FIELDS)
COLUMNS = (*_FIELDS[:-1], "start", "end", "agent_score", "patient_score")


class Events:
    def __init__(self, result: Findings, wording: Wording, options: Formatting) -> None:
        least = THRESHOLD if options.threshold is None else options.threshold
        check_probability(least)
        self._result, self._wording, self._words = result, wording, {"author": options.author, "reader": options.reader}
        self._links = [link for link in result.links if link.score >= least or link.kind == "argument"]
        self._referents = {link.anaphor.place[:2]: link for link in self._links if link.kind == "direct"}
        self._entities = {each.place[:2]: entity.id for entity in result.entities for each in entity.mentions}
        self._speakers, self._numbers = Speakers(result), sentence_numbers(result.document)

    def with_clauses(self) -> Iterator[tuple[Event, Clause]]:
        return ((self._event(clause), clause) for clause in self._wording.clauses(self._result, self._links))

    def _event(self, clause: Clause) -> Event:
        start, end = self._offsets(clause.place)
        number, speaker = self._numbers[clause.place.sentence], self._speakers.at(start)
        event = Event(self._result.id, number, clause.predicate, *clause.grammar, speaker)
        event.spans["predicate"] = {"start": start, "end": end}
        fillers = {id(argument): self._filler(argument) for argument in clause.arguments.values()}
        for name, argument in (("agent", clause.agent), ("patient", clause.patient), *clause.arguments.items()):
            if argument and (filler := fillers.get(id(argument)) or self._filler(argument)):
                setattr(event, name, filler[0])
                event.spans[name] = filler[1]
        return event

    def _filler(self, argument: Argument) -> Filler | None:
        if argument.place:
            return self._said(argument.place, argument)
        link = argument.link
        if not link or link.exophor in _UNSPECIFIED:
            return None
        mention = link.antecedent
        start, end = (mention.start, mention.end) if mention else (None, None)
        text = self._name(link) or (self._written(mention) if mention else str(link.exophor))
        return text, _span(start, end, link, link.entity, is_omitted=True)

    def _written(self, mention: Span) -> str:
        return mention.prose if mention.is_label else _unbracketed(self._result.document.written(mention.place))

    def _said(self, place: Place, argument: Argument) -> Filler:
        referent = self._referents.get(place[:2]) if argument.is_pointer else None
        name = referent and self._name(referent)
        text = name or _unbracketed(self._result.document.written(place))
        for phrase in () if name else argument.inner_pointers:
            if (inner := self._referents.get((place.sentence, phrase))) and (own := self._name(inner)):
                text = text.replace(inner.anaphor.prose, own, 1)
        return text, _span(*self._offsets(place), referent if name else argument.link, self._entities.get(place[:2]))

    def _name(self, link: Link) -> str | None:
        word = self._words.get(link.exophor or "")
        if word or link.entity is None:
            return word
        entity = self._result.entities[link.entity]
        return entity.name if link.takes_name and self._wording.stands_alone(self._result, entity) else None

    def _offsets(self, place: Place) -> tuple[int, int]:
        document = self._result.document
        return document.prose.in_source(*document.offsets(place))


def _span(
    start: int | None, end: int | None, link: Link | None, entity: int | None, *, is_omitted: bool = False
) -> dict[str, Any]:
    return {"start": start, "end": end, "score": link.score if link else None, "entity": entity, "omitted": is_omitted}


def _unbracketed(text: str) -> str:
    """Without marks around the whole, or one at its edge whose partner is outside it. One inside it is closed."""
    if closing := _BRACKETS.get(text[0]):
        closes = text.find(closing, 1)
        if closes in (-1, len(text) - 1):
            return text[1 : closes if closes > 0 else None].strip() or text
    is_stray = text[-1] in _OPENINGS and _OPENINGS[text[-1]] not in text[:-1]
    text = (text[:-1] or text) if is_stray else text
    return text + "".join(_BRACKETS[mark] for mark in "『「" if text.count(mark) > text.count(_BRACKETS[mark]))


def events_of(result: Findings, wording: Wording, options: Formatting) -> list[Event]:
    with without_garbage_collection():
        return [event for own in result.in_stretches() for event, _ in Events(own, wording, options).with_clauses()]


def write(result: Findings, wording: Wording, options: Formatting) -> str:
    return jsonl.lines_of(result, events_of(result, wording, options))


def write_table(result: Findings, wording: Wording, options: Formatting, *, is_csv: bool = False) -> str:
    def record(event: Event) -> dict[str, Any]:
        scores = {f"{name}_score": event.spans.get(name, {}).get("score") for name in ("agent", "patient")}
        return event.to_dict() | event.spans["predicate"] | scores

    return tsv.table_of(result, map(record, events_of(result, wording, options)), COLUMNS, options, is_csv=is_csv)
