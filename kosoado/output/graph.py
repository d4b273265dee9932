"""A result as a graph."""

import networkx

from kosoado.core.findings import Findings
from kosoado.output.clauses import Clause
from kosoado.output.events import Event, Events
from kosoado.output.formatting import Formatting, Wording


def graph_of(result: Findings, wording: Wording) -> networkx.MultiDiGraph:
    """No attribute is None, which GraphML and GEXF cannot hold."""
    graph = networkx.MultiDiGraph()
    for entity in result.entities:
        graph.add_node(f"entity {entity.id}", kind="entity", label=entity.name, mentions=len(entity.mentions))
    for event, clause in Events(result, wording, Formatting()).with_clauses():
        _add_event(graph, result, event, clause)
    entity_at = {(m.start, m.end): entity.id for entity in result.entities for m in entity.mentions}
    for link in (link for link in result.links if not link.role):
        span = link.anaphor
        if link.kind != "direct" and (span.start, span.end) in entity_at:
            source = f"entity {entity_at[span.start, span.end]}"
        else:
            source = f"mention {span.head[0]}-{span.head[1]}"
            graph.add_node(source, kind="mention", label=span.prose, start=span.start, end=span.end)
        target = _exophor(graph, link.exophor) if link.exophor else f"entity {link.entity}"
        graph.add_edge(source, target, kind=link.kind, role="", score=link.score)
    return graph


def _add_event(graph: networkx.MultiDiGraph, result: Findings, event: Event, clause: Clause) -> None:
    span = event.spans["predicate"]
    source = f"predicate {span['start']}-{span['end']}"
    texts = {name: getattr(event, name) or "" for name in ("predicate", "voice", "tense", "modality", "speaker")}
    graph.add_node(
        source, kind="predicate", label=result.document.written(clause.place), negated=event.negated, **texts, **span
    )
    parts = {id(clause.patient): "patient", id(clause.agent): "agent"}
    roles = dict(clause.arguments)
    if clause.agent and clause.agent not in roles.values():
        roles["agent"] = clause.agent
    for role, argument in roles.items():
        if not (filler := event.spans.get(role)):
            continue
        if filler["entity"] is not None:
            target = f"entity {filler['entity']}"
        elif filler["start"] is None:
            target = _exophor(graph, getattr(event, role))
        else:
            target = f"phrase {filler['start']}-{filler['end']}"
            graph.add_node(target, kind="phrase", label=getattr(event, role), start=filler["start"], end=filler["end"])
        kind, score = "zero" if filler["omitted"] else "argument", 1.0 if filler["score"] is None else filler["score"]
        graph.add_edge(
            source,
            target,
            kind=kind,
            role=role,
            score=score,
            part=parts.get(id(argument), ""),
            text=getattr(event, role),
        )


def _exophor(graph: networkx.MultiDiGraph, name: str) -> str:
    graph.add_node(name, kind="exophor", label=name)
    return name
