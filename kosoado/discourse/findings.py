"""A table's decisions as each document's links, noun phrases and entities."""

from collections.abc import Iterable

import numpy as np

from kosoado.core.findings import Entity, Findings, Link, NounPhrase, Span, Utterance
from kosoado.core.terms import CASES, PROPERTIES, Exophor, Role
from kosoado.discourse.decisions import Decision, chains, decide
from kosoado.discourse.entities import Conventions, named_entity, takes_name
from kosoado.discourse.reasons import Explainer, property_reasons
from kosoado.discourse.selection import Chosen
from kosoado.discourse.speakers import BY_LABEL, Speakers
from kosoado.phrases.spans import Spans
from kosoado.phrases.table import Table
from kosoado.scoring.reading import Reading
from kosoado.scoring.settings import Settings

_ROLES, _EXOPHORS = ({int(term): term.label for term in terms} for terms in (Role, Exophor))


def findings_of(
    reading: Reading,
    parts: Iterable[Chosen],
    settings: Settings,
    conventions: Conventions,
    explain: bool,
    threshold: float,
) -> list[Findings]:
    spans = Spans(reading.table)
    decisions = decide(
        reading, parts, settings, conventions, spans, Explainer(reading, settings, spans) if explain else None
    )
    speakers = Speakers(reading.table, conventions.bare_name)
    sure = [each for each in speakers.with_parties(decisions, explain) if each.score >= threshold]
    found = linked(reading.table, spans, sure, conventions, speakers)
    _add_noun_phrases(reading, spans, explain, found)
    return found


def linked(
    table: Table, spans: Spans, decisions: list[Decision], conventions: Conventions, speakers: Speakers | None = None
) -> list[Findings]:
    size, owners, speakers = len(table.rows), table.document.tolist(), speakers or Speakers(table)
    found = [Findings(None, document) for document in table.documents]
    node_owners = [*owners, *owners, *(owner for owner, _ in speakers.turns)]
    mentions: dict[int, Span] = {}
    entities: dict[int, Entity] = {}
    for chain in chains(table, decisions, speakers.same_labels()):
        own = found[node_owners[chain[0]]]
        for node in chain:
            mentions[node] = (
                spans.mention(node)
                if node < size
                else spans.coordination(node - size)
                if node < 2 * size
                else speakers.label(node)
            )
        own.entities.append(
            named_entity(len(own.entities), map(mentions.__getitem__, chain), own.document, conventions)
        )
        entities |= dict.fromkeys(chain, own.entities[-1])
    for index, (owner, turn) in enumerate(speakers.turns):
        prose, addressee = table.documents[owner].prose, speakers.addressee(index)
        if words := (said := prose.text[turn.start : turn.end]).strip():
            parties = entities[speakers.first_node + index].id, None if addressee is None else entities[addressee].id
            start = turn.start + said.index(words)
            found[owner].utterances.append(Utterance(*prose.in_source(start, start + len(words)), *parties, BY_LABEL))
    for row, role, target, score, is_attached, reasons, party in decisions:
        own, entity, label = found[owners[row]], entities.get(target), _ROLES[role]
        if role in CASES:
            link = Link(
                "argument" if is_attached else "zero",
                label,
                score,
                spans.predicate(row),
                mentions.get(target),
                _EXOPHORS.get(target),
            )
        else:
            link = Link(label, None, score, spans.mention(row), mentions.get(target), _EXOPHORS.get(target))
        link.entity, link.evidence, link.party = entity.id if entity else None, reasons, party
        if entity and (link.kind == "zero" or (role == Role.DIRECT and table.traits[row].pronoun)):
            link.takes_name = takes_name(link, entity, own.document, conventions)
        own.links.append(link)
    return found


def _add_noun_phrases(reading: Reading, spans: Spans, explain: bool, found: list[Findings]) -> None:
    table, decided = reading.table, reading.properties
    rows = np.flatnonzero(table.is_noun_phrase).tolist()
    nothing = [None] * len(rows)
    classes = [PROPERTIES[index] for index in decided.probabilities.argmax(1).tolist()] if decided else nothing
    scores = decided.probabilities.max(1).astype(float).round(3).tolist() if decided else nothing
    reasons = property_reasons(reading, rows) if explain else nothing
    for row, owner, name, score, own in zip(rows, table.document[rows].tolist(), classes, scores, reasons, strict=True):
        span = spans.mention(row)
        found[owner].noun_phrases.append(
            NounPhrase(
                span.start, span.end, span.text, span.head, span.place, (), name, score, own, unmarked=span.unmarked
            )
        )
