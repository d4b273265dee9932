"""Every link of a table, as rows and scores."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kosoado.core.arrays import of
from kosoado.core.terms import CASES, Exophor, Role
from kosoado.discourse.entities import Conventions, chains_of
from kosoado.discourse.reasons import Explainer, Reasons, plain_reason
from kosoado.discourse.selection import Chosen
from kosoado.phrases.spans import Spans
from kosoado.phrases.table import Table
from kosoado.scoring.reading import Reading
from kosoado.scoring.settings import Settings
from kosoado.scoring.tournament import TYPES

_UNSURE = 0.5  # of a noun that joined a chain of pronouns only after it had begun


class Decision(NamedTuple):
    anaphor: int
    role: int
    target: int  # an exophor, or a node: a phrase; the table's size more, for the coordination that it ends; or a label
    score: float
    is_attached: bool = False
    reasons: Reasons | None = None
    party: str | None = None


def decide(
    reading: Reading,
    parts: Iterable[Chosen],
    settings: Settings,
    conventions: Conventions,
    spans: Spans,
    explainer: Explainer | None,
) -> list[Decision]:
    table, decisions = reading.table, list[Decision]()
    likeliest = np.zeros(len(table.rows))  # of each noun's antecedents in the text
    for chosen in parts:
        shortlist, rows, scores = chosen.ranking.shortlist, chosen.rows, chosen.calibrated(settings)
        columns = (
            shortlist.anaphor[rows],
            shortlist.role[rows],
            _targets(chosen, spans),
            scores[rows].round(3),
            chosen.ranking.pairs.is_attached[rows],
        )
        reasons = explainer.links(chosen, scores) if explainer else [None] * len(rows)
        decisions += map(Decision, *(column.tolist() for column in columns), reasons, strict=True)
        nominal = chosen.ranking.pairs.in_text & ~shortlist.is_case
        np.maximum.at(likeliest, shortlist.anaphor[nominal], chosen.probabilities[nominal])

    def add(noun: int, target: int, score: float, reason: str) -> None:
        decisions.append(
            Decision(noun, Role.DIRECT, target, score, reasons=plain_reason(reason) if explainer else None)
        )

    linked = {decision.anaphor for decision in decisions if decision.role not in CASES}
    for noun, types in zip(reading.outcome.anaphors.tolist(), reading.outcome.types.tolist(), strict=True):
        if noun not in linked:  # a determined noun that points to nothing in the text points outside it
            score = round((1 - float(likeliest[noun]) + types[TYPES.index("exophoric")]) / 2, 3)
            add(noun, Exophor.OUTSIDE, score, "no candidate in the text is likely enough")
    for name, earlier in np.transpose(table.derived(conventions.repeated_names)).tolist():
        add(name, earlier, settings.repeated_name, "the name, or part of it, is repeated")
    return list(_led_to_nouns(table, sorted(decisions, key=lambda decision: decision[:2])))


def _targets(chosen: Chosen, spans: Spans) -> np.ndarray:
    """Conjuncts share their predicate, but 彼女, or a word inside 太郎と花子, takes up 花子 alone."""
    shortlist, pairs, rows = chosen.ranking.shortlist, chosen.ranking.pairs, chosen.rows
    table, anaphor = pairs.table, shortlist.anaphor[rows]
    target = np.where(pairs.is_dependent[rows], table.last_conjunct[pairs.other[rows]], shortlist.candidate[rows])
    target = _whole_name(table, anaphor, _whole_name(table, anaphor, target))
    opening = np.array([spans.conjuncts.get(row, [-1])[0] for row in target.tolist()], np.int64)
    is_outside = (opening >= 0) & ((anaphor > target) | (anaphor < opening))
    takes_all = (shortlist.role[rows] != Role.DIRECT) | table["number"].isin("pl")[anaphor]
    return np.where(is_outside & takes_all, target + len(table.rows), target)


def _whole_name(table: Table, anaphor: np.ndarray, target: np.ndarray) -> np.ndarray:
    """One part further along a person's name: 佐藤氏 means all of 佐藤一郎氏, though it repeats only a part."""
    is_person = table["name"].isin("person")
    is_part = is_person & table.flag("in_compound") & (table.conjunct < 0) & of(table.next, is_person)
    return np.where(of(target, is_part) & ~is_part[anaphor] & (anaphor != target + 1), target + 1, target)


def chains(table: Table, decisions: list[Decision], labels: Sequence[tuple[int, int]] = ()) -> list[list[int]]:
    """The nodes that direct links join, in text order. `labels` joins speakers' labels, which come first."""
    size = len(table.rows)
    links = [(each.anaphor, each.target) for each in decisions if each.role == Role.DIRECT and each.target >= 0]
    direct = np.array([*links, *labels], np.int64).reshape(-1, 2)
    roots, members = chains_of(2 * size + len(labels), direct[:, 0], direct[:, 1]).tolist(), dict[int, list[int]]()
    nodes = {*direct[:, 0].tolist(), *(decision.target for decision in decisions if decision.target >= 0)}
    for node in sorted(nodes, key=lambda node: (node % size if node < 2 * size else -1, node)):
        members.setdefault(roots[node], []).append(node)
    return list(members.values())


def _led_to_nouns(table: Table, decisions: list[Decision]) -> Iterator[Decision]:
    """A chain of pronouns leads to the noun that its first one took, and is no surer than that link."""
    pronouns = set(np.flatnonzero(table.flag("pronoun")).tolist())
    first_noun: dict[int, int] = {}
    for chain in chains(table, [decision for decision in decisions if decision.role == Role.DIRECT]):
        if nouns := [node for node in chain if node not in pronouns]:
            first_noun |= dict.fromkeys(pronouns.intersection(chain), nouns[0])
    stood_for: dict[int, tuple[int, float]] = {}  # each pronoun's noun, and its score
    for decision in decisions:
        if decision.role == Role.DIRECT and decision.anaphor in pronouns:
            if decision.target in first_noun:
                noun, surest = stood_for.get(decision.target, (first_noun[decision.target], _UNSURE))
                decision = decision._replace(target=noun, score=min(decision.score, surest))
            if decision.target >= 0 and decision.target not in pronouns:
                stood_for[decision.anaphor] = decision.target, decision.score
        yield decision
