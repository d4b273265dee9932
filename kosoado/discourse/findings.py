"""A table's decisions as each document's links, noun phrases and entities."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache

import numpy as np

from kosoado.core.document import LABEL
from kosoado.core.findings import Entity, Findings, Link, NounPhrase, Span, Utterance
from kosoado.core.partition import Partition
from kosoado.core.terms import PARTIES, PROPERTIES, Exophor, Role
from kosoado.discourse.conventions import Conventions
from kosoado.discourse.decisions import Decision, Speech
from kosoado.discourse.entities import Nodes
from kosoado.discourse.methods import Method
from kosoado.discourse.naming import Namer
from kosoado.discourse.properties import followed
from kosoado.discourse.reasons import Explainer, plain_reason, property_reasons
from kosoado.discourse.stage import Discourse
from kosoado.phrases.spans import Spans
from kosoado.phrases.table import Table
from kosoado.scoring.reading import Reading
from kosoado.scoring.settings import Settings

_ROLES, _EXOPHORS = ({int(term): term.label for term in terms} for terms in (Role, Exophor))
_NOMINAL = (Role.DIRECT, Role.INDIRECT)


def findings_of(
    reading: Reading, settings: Settings, method: Method, conventions: Conventions, explain: bool, threshold: float
) -> list[Findings]:
    spans = Spans(reading.table)
    discourse = Discourse(
        reading, settings, method, conventions, Explainer(reading, settings, spans) if explain else None
    )
    for _ in discourse.choices():
        pass
    sure = [each for each in discourse.decisions if each.score >= threshold]
    by_label = plain_reason("the turn's label says who speaks") if explain else None
    speeches = list(discourse.parties.speeches(discourse.quotation_reasons, by_label))
    found = linked(reading.table, spans, sure, conventions, discourse.joins, speeches, discourse.parties.side_owners())
    if reading.properties and reading.properties_follow:
        reading = reading._replace(properties=followed(reading.properties, discourse.decisions))
    _add_noun_phrases(reading, spans, explain, found)
    return found


def _chains(
    nodes: Nodes, decisions: list[Decision], joins: Iterable[tuple[int, int]], speeches: Sequence[Speech]
) -> list[list[int]]:
    """The nodes that links and utterances point to, grouped by the direct links that stand."""
    partition, chains = Partition[int](), dict[int, list[int]]()
    shown = {party for speech in speeches for party in (speech.speaker, speech.addressee) if party is not None}
    for each in decisions:
        if (node := each.target if each.target >= 0 else each.entity) is not None:
            shown.add(node)
            if each.role == Role.DIRECT:
                shown.add(each.anaphor)
                partition.join(each.anaphor, node)
    for node, other in joins:
        shown.update([node] * nodes.is_label(node))
        partition.join(node, other)
    for node in sorted(shown, key=nodes.in_order):
        chains.setdefault(partition.find(node), []).append(node)
    return list(chains.values())


def linked(
    table: Table,
    spans: Spans,
    decisions: list[Decision],
    conventions: Conventions,
    joins: Iterable[tuple[int, int]] = (),
    speeches: Sequence[Speech] = (),
    sides: Mapping[int, tuple[str, int]] = {},
) -> list[Findings]:
    nodes, namer, owners = Nodes(table), Namer(table, conventions), table.document.tolist()
    found = [Findings(None, document) for document in table.documents]
    node_owners = [*owners, *owners, *(owner for owner, _ in nodes.turns)]

    @cache
    def span_of(node: int) -> Span:
        if node < nodes.first_label:
            return spans.mention(node) if node < nodes.size else spans.coordination(node - nodes.size)
        owner, turn = nodes.turns[node - nodes.first_label]
        text = table.documents[owner].prose.source[slice(*turn.label)]
        return Span(*turn.label, text, turn.label, LABEL, unmarked=None if text == turn.speaker else turn.speaker)

    entities: dict[int | None, Entity] = {}
    speakers = {speech.speaker for speech in speeches}
    for chain in _chains(nodes, decisions, joins, speeches):
        own = found[node_owners[chain[0]]]
        entity = namer.entity(len(own.entities), chain, span_of, own.document, speaks=not speakers.isdisjoint(chain))
        if chain[0] in sides and entity.is_nameless:
            side, label = sides[chain[0]]
            entity.named_by, entity.is_nameless = span_of(label), False
            entity.name = conventions.side_name(side, entity.named_by.prose)
        own.entities.append(entity)
        entities |= dict.fromkeys(chain, entity)
    for speech in sorted(speeches, key=lambda speech: speech.span):
        prose, (start, end) = table.documents[speech.document].prose, speech.span
        if words := (said := prose.text[start:end]).strip():
            speaker, addressee = (
                None if each is None else entities[each].id for each in (speech.speaker, speech.addressee)
            )
            span = prose.in_source(start + said.index(words), start + said.index(words) + len(words))
            found[speech.document].utterances.append(
                Utterance(*span, speaker, addressee, speech.score, speech.is_quotation, speech.reasons)
            )
    for row, role, target, score, is_attached, reasons, party, node in decisions:
        own, referent = found[owners[row]], entities.get(target if target >= 0 else node)
        ends = span_of(target) if target >= 0 else None, _EXOPHORS.get(target), referent.id if referent else None
        if role in _NOMINAL:
            link = Link(_ROLES[role], None, score, spans.mention(row), *ends, reasons, party)
        else:
            link = Link(
                "argument" if is_attached else "zero", _ROLES[role], score, spans.predicate(row), *ends, reasons, party
            )
        if referent and link.kind in ("zero", "direct"):
            link.takes_name = namer.takes_name(link, referent, own.document)
        if referent and role == Role.DIRECT and target in PARTIES.values():
            referent.voice = f"{link.exophor} {table.derived(conventions.mentions).side.at(row)}"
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
