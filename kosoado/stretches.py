"""A long document goes through the engine in stretches. Each reads the end of the one before again, for context."""

from collections.abc import Iterator
from dataclasses import replace

from kosoado.core.batching import without_garbage_collection
from kosoado.core.document import Document
from kosoado.core.findings import Entity, Findings, Span
from kosoado.discourse.carrying import Carrier
from kosoado.engine import Engine
from kosoado.syntax.cuts import Cuts
from kosoado.syntax.quotations import in_order

STRETCH_CHARACTERS = 100_000  # of prose


def is_long(document: Document) -> bool:
    return len(document.text) > STRETCH_CHARACTERS and bool(document.sentences)


def stretches_of(pending: Findings, engine: Engine, explain: bool, threshold: float) -> Iterator[Findings]:
    """Lazily. Offsets, sentences and entities are numbered as in the whole, but each has only the parse it needs."""
    whole, parsed = pending.document, pending.document.sentences
    cuts, carrier = Cuts(whole, STRETCH_CHARACTERS), Carrier(engine.language.conventions.bare_name)
    for overlap, own in cuts.stretches():
        with without_garbage_collection():
            again = parsed[overlap : own.start]
            # The parser fills in the sentences that it is given.
            fresh = [replace(each, phrases=[*each.phrases]) for each in whole.sentences[own.start : own.stop]]
            (found,) = engine.resolve([cuts.between(overlap, own.stop, again + fresh)], explain, threshold)
            parsed = whole.sentences.copy()
            parsed[overlap : own.stop] = again + found.document.sentences[len(again) :]
            _renumber(found, overlap)
            cut = cuts.offset(own.start)
            start = whole.prose.in_source(cut, cut + 1)[0] if cut else 0
            quotations = [each for each in found.document.quotations if each.end > cut]
            stretch = Findings(
                pending.id,
                replace(whole, sentences=parsed, quotations=quotations),
                [link for link in found.links if link.anaphor.place.sentence in own],
                [noun for noun in found.noun_phrases if noun.place.sentence in own],
                found.entities,
                pending.meta,
                [replace(each, start=max(each.start, start)) for each in found.utterances if each.end > start],
                own_sentences=own,
            )
            carrier.carry(stretch, start)
        yield stretch


def _renumber(found: Findings, first_sentence: int) -> None:
    spans: list[Span] = [*found.noun_phrases, *(each for entity in found.entities for each in entity.mentions)]
    spans += (each for link in found.links for each in (link.anaphor, link.antecedent) if each)
    spans += [entity.named_by for entity in found.entities] + [member for span in spans for member in span.members]
    for span in {id(span): span for span in spans if not span.is_label}.values():
        span.place = span.place._replace(sentence=span.place.sentence + first_sentence)


def joined(stretches: list[Findings]) -> Findings:
    """An entity has the last name that it was given."""
    entities: dict[int, Entity] = {}
    for entity in (entity for each in stretches for entity in each.entities):
        earlier = entities[entity.id].mentions if entity.id in entities else []
        entities[entity.id] = replace(entity, mentions=earlier + entity.mentions)
    sentences = [each.document.sentences[index] for each in stretches for index in each.sentence_range()]
    quotations = in_order([quotation for each in stretches for quotation in each.document.quotations])
    return Findings(
        stretches[0].id,
        replace(stretches[0].document, sentences=sentences, quotations=quotations),
        [link for each in stretches for link in each.links],
        [noun for each in stretches for noun in each.noun_phrases],
        list(entities.values()),
        stretches[0].meta,
        [utterance for each in stretches for utterance in each.utterances],
        stretches=stretches,
    )
