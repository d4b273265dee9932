"""A result as a graph."""

import networkx

from kosoado.core.findings import Findings


def graph_of(result: Findings) -> networkx.MultiDiGraph:
    graph = networkx.MultiDiGraph()
    for entity in result.entities:
        graph.add_node(f"entity {entity.id}", kind="entity", label=entity.name, mentions=len(entity.mentions))
    entity_at = {(m.start, m.end): entity.id for entity in result.entities for m in entity.mentions}
    for link in result.links:
        span = link.anaphor
        if not link.role and link.kind != "direct" and (span.start, span.end) in entity_at:
            source = f"entity {entity_at[span.start, span.end]}"
        else:
            kind = "predicate" if link.role else "mention"
            source = f"{kind} {span.head[0]}-{span.head[1]}"
            graph.add_node(source, kind=kind, label=span.prose, start=span.start, end=span.end)
        if link.exophor:
            graph.add_node(link.exophor, kind="exophor", label=link.exophor)
        graph.add_edge(
            source, link.exophor or f"entity {link.entity}", kind=link.kind, role=link.role or "", score=link.score
        )
    return graph
