"""The attached arguments beyond the core cases: by their particles, or as the encoder reads them."""

from collections.abc import Iterator

import numpy as np

from kosoado.core.arrays import best_rows, of
from kosoado.core.keys import pair_keys
from kosoado.core.terms import ADJUNCTS
from kosoado.discourse.decisions import Decision
from kosoado.discourse.reasons import plain_reason
from kosoado.phrases.table import Table

_BY_PARTICLE = 0.67  # the share of them that is right on KWDLC's dev split
_ROLES = np.array([-1, *ADJUNCTS])


def adjuncts(table: Table, classes: dict[str, np.ndarray], explain: bool) -> Iterator[Decision]:
    """At most one for each predicate and role: the likeliest, and of equals the nearest."""
    has_parent = table.parent >= 0
    if classes:
        (ours, sure), (theirs, sure_of_head) = (_likeliest(classes[name]) for name in ("adjunct", "adjunct as head"))
        rows = np.flatnonzero(
            (ours >= 0) & table.is_noun & of(table.parent, table.flag("predicate_type")) & (table.conjunct < 0)
        )
        clauses = np.flatnonzero((theirs >= 0) & table.is_verbal & of(table.parent, table.is_noun))
        roles, scores = np.append(ours[rows], theirs[clauses]), np.append(sure[rows], sure_of_head[clauses])
    else:
        rows, clauses = np.flatnonzero((table.adjunct >= 0) & has_parent), table.rows[:0]
        roles, scores = table.adjunct[rows], np.full(len(rows), _BY_PARTICLE)
    predicates, fillers = np.append(table.parent[rows], clauses), np.append(rows, table.parent[clauses])
    is_coordination = (table.first_conjunct[fillers] < fillers) & (fillers < predicates)
    keys = pair_keys(predicates, roles)
    order = np.lexsort((-fillers, keys))
    best = order[best_rows(scores[order], keys[order])] if len(order) else order
    columns = predicates, roles, fillers + is_coordination * len(table.rows), scores.astype(float).round(3)
    reason = (
        "the context encoder reads it as this case" if classes else "its particle, or its being a time, names the case"
    )
    for fields in zip(*(column[best].tolist() for column in columns), strict=True):
        yield Decision(*fields, True, plain_reason(reason) if explain else None)  # type: ignore[call-arg]


def _likeliest(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each phrase's role or -1, and its probability."""
    return _ROLES[scores.argmax(1)], 1 / np.exp(scores - scores.max(1, keepdims=True)).sum(1)
