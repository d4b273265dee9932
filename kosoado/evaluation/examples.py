"""Runs a rule on its own example."""

import re

import numpy as np

from kosoado.core.terms import Exophor
from kosoado.evaluation.probing import Probe
from kosoado.lang import segment
from kosoado.resolver import Engines
from kosoado.rules.compiling import Rule

_MARKS = re.compile(r"[][{}]")


def example_faults(rule: Rule, engines: Engines) -> list[str]:
    """Why it does not fire; nothing if it does. Where the example marks no phrase, the nearest miss speaks."""
    document = segment(_MARKS.sub("", rule.example), rule.lang, dictionary=engines.models.knowledge.dictionary)
    if not document.sentences:
        return ["the example has no sentence"]
    probe = Probe(document, engines)
    marked = {
        mark: probe.row_before(len(_MARKS.sub("", rule.example.partition(mark)[0])))
        for mark in "]}"
        if mark in rule.example
    }
    rows = np.array([marked["]"]]) if "]" in marked else probe.table.rows
    if rule.roles:
        return _link_faults(rule, probe, rows, marked.get("}"))
    nouns = rows[probe.table.is_noun_phrase[rows]].tolist()
    misses = (list(probe.phrase_faults(rule.when, row)) for row in nouns)
    return min(misses, key=len, default=[f"{probe.text_of(rows[-1])} is no noun phrase"])


def _link_faults(rule: Rule, probe: Probe, rows: np.ndarray, candidate: int | None) -> list[str]:
    found: list[tuple[int, int]] = []
    for task, rules in probe.scorer.rules.items():
        if rule in rules.rules and len(anaphors := rows[task.anaphors(probe.table)[rows]]):
            for pairs in probe.scorer.widened(task).pairs(probe.table, anaphors):
                is_covered = (pairs.candidate != Exophor.NONE) | (
                    rules.fired(probe.conditions, pairs)[:, rules.rules.index(rule)] > 0
                )
                found += zip(pairs.anaphor[is_covered].tolist(), pairs.candidate[is_covered].tolist(), strict=True)
    if not found:
        return [f"{probe.text_of(rows[-1])} is no anaphor in the roles {', '.join(rule.roles)}"]
    if candidate is not None and not (found := [pair for pair in found if pair[1] == candidate]):
        return [f"{probe.text_of(candidate)} is not among the candidates; `when.entity` would add it"]
    return min((list(probe.pair_faults(rule.when, *pair)) for pair in reversed(found)), key=len)
