"""Why each link and each referential property was chosen."""

from collections.abc import Iterator
from functools import cache
from operator import itemgetter
from typing import Any

import numpy as np

from kosoado.core.arrays import best_rows, is_any_of
from kosoado.core.terms import CASES, LOCATIONS, PROPERTIES, Exophor
from kosoado.discourse.selection import Chosen
from kosoado.phrases.spans import Spans
from kosoado.phrases.table import Table
from kosoado.rules.compiling import Rule
from kosoado.scoring.case_analysis import nearest_frames
from kosoado.scoring.reading import Reading
from kosoado.scoring.settings import Settings
from kosoado.scoring.shortlist import Shortlist
from kosoado.scoring.tasks import Task

type Reasons = dict[str, Any]
_RUNNERS_UP = 3
_SHARE = itemgetter(1)
_LOCATIONS = {int(each): label for label, each in LOCATIONS.items()}
_EXOPHORS = {int(each): each.label for each in Exophor if each != Exophor.NONE}
_KINDS = {
    "frame": "case frames",
    "location": "location",
    "distance": "distance",
    "syntax": "syntax",
    "string": "same words",
    "thesaurus": "thesaurus",
    "agreement": "agreement",
    "dialogue": "dialogue",
    "entity": "entities",
    "encoder": "context encoder",
    "adapted": "your corpus and corrections",
    "tournament": "tournament",
    "exophor": "the phrases themselves",
    "classic": "the phrases themselves",
}


@cache
def _kind(name: str) -> str:
    return _KINDS.get(name.split()[0].rstrip(","), "rules")


def _rule(rule: Rule, **figures: object) -> Reasons:
    return {"id": rule.id, "description": rule.description, "file": rule.file, "line": rule.line, **figures}


def plain_reason(reason: str) -> Reasons:
    return {
        "reason": reason,
        "location_class": None,
        "case_frame": None,
        "shares": {},
        "rules": [],
        "gazetteers": [],
        "runners_up": [],
    }


class Explainer:
    """A share is in log-odds against having no link, and a link's shares sum to the ranker's whole margin."""

    def __init__(self, reading: Reading, settings: Settings, spans: Spans) -> None:
        self._reading, self._table, self._settings, self._spans = reading, reading.table, settings, spans

    def links(self, chosen: Chosen, scores: np.ndarray) -> list[Reasons]:
        ranking, rows = chosen.ranking, chosen.rows
        shortlist = ranking.shortlist
        links, by_feature = shortlist.take(rows), dict(ranking.shares(self._settings))
        # Where a rule has vetoed having no link, the question's weakest candidate is the base.
        weakest = best_rows(np.where(shortlist.is_link, -sum(by_feature.values()), np.inf), shortlist.question)
        bases = weakest[shortlist.question[weakest].searchsorted(links.question)]
        shares: dict[str, np.ndarray] = {}
        for name, values in by_feature.items():
            shares[_kind(name)] = shares.get(_kind(name), 0) + values[rows] - values[bases]
        ends = zip(links.anaphor.tolist(), links.candidate.tolist(), strict=True)
        reasons = [
            plain_reason("ranked first of the candidates")
            | {
                "location_class": _LOCATIONS.get(location),
                "gazetteers": _entries(self._table, *own),
                "runners_up": rest,
            }
            for location, own, rest in zip(
                ranking.location[rows].tolist(), ends, self._runners_up(chosen, scores), strict=True
            )
        ]
        for task in self._reading.workings:
            own = np.flatnonzero(is_any_of(links.role, task.roles) & self._table.derived(task.anaphors)[links.anaphor])
            if len(own):
                found, by_kind = self._open_classifier(task, links.take(own), shortlist.candidate[bases[own]])
                for kind, values in by_kind.items():
                    shares.setdefault(kind, np.zeros(len(rows)))[own] += values
                for link, more in zip(own.tolist(), found, strict=True):
                    reasons[link] |= more
        rounded = np.array([*shares.values()], float).T.round(2).tolist()
        for own_reasons, own_shares in zip(reasons, rounded, strict=True):
            named = filter(_SHARE, zip(shares, own_shares, strict=True))
            own_reasons["shares"] = dict(sorted(named, key=_SHARE, reverse=True))
        return reasons

    def _open_classifier(
        self, task: Task, links: Shortlist, bases: np.ndarray
    ) -> tuple[list[Reasons], dict[str, np.ndarray]]:
        """Each link's rules and case frame; and what moves from the classifier's share to each other kind."""
        workings, scorer = self._reading.workings[task], self._reading.scorer
        model, rules = scorer.models[task], scorer.rules[task]
        roles = (links.role[:, None] == np.array(task.roles)).argmax(1)
        ours, theirs = (workings.rows_of(links.anaphor, each) for each in (links.candidate, bases))
        of_ours, of_theirs = (
            model.gradient(task.name, workings.is_active[at], roles) * workings.features[at] for at in (ours, theirs)
        )
        weights = self._settings.by_role
        trust = (weights["classic"] + weights["classic, for the whole entity"])[links.role].astype(float)
        fired = workings.fired[ours] - workings.fired[theirs]
        by_rule = fired * rules.figures.learnt.T[roles]
        moved: dict[str, np.ndarray] = {}
        for name, part in (*zip(workings.names, (of_ours - of_theirs).T, strict=True), ("rules", by_rule.sum(1))):
            moved[_kind(name)] = moved.get(_kind(name), 0) + part * trust
        moved[_KINDS["classic"]] = moved.get(_KINDS["classic"], 0) - sum(moved.values())
        by_rule = by_rule * (trust + weights["rules"][links.role])[:, None] + fired * rules.figures.edited.T[roles]

        found: list[Reasons] = [{"rules": [], "vetoed": each} for each in self._vetoed(task, links.anaphor, roles)]
        counts = (workings.fired[ours] + workings.fired[theirs]) * rules.applies.T[roles] > 0
        for (link, index), share in zip(np.argwhere(counts).tolist(), by_rule[counts].tolist(), strict=True):
            possibility, value = rules.rules[index].outcomes[0]
            found[link]["rules"].append(
                _rule(rules.rules[index], possibility=possibility, value=value, share=round(share, 2))
            )
        if task.roles[0] in CASES:
            frames = nearest_frames(self._table, links.anaphor, links.role, links.candidate)
            for own, frame in zip(found, frames, strict=True):
                own["case_frame"] = frame
        return found, moved

    def _vetoed(self, task: Task, anaphors: np.ndarray, roles: np.ndarray) -> Iterator[list[Reasons]]:
        """For each question, the last few candidates that a rule has ruled out."""
        rules, vetoes = self._reading.scorer.rules[task], self._reading.workings[task].vetoes
        starts, stops = (vetoes[:, 0].searchsorted(anaphors, side).tolist() for side in ("left", "right"))
        binds = rules.figures.vetoed.T.tolist()
        for role, start, stop in zip(roles.tolist(), starts, stops, strict=True):
            own = [(candidate, rule) for _, candidate, rule in vetoes[start:stop].tolist() if binds[role][rule]]
            yield [
                self._candidate(candidate)
                | {"rule": _rule(rules.rules[rule]), "gazetteers": _entries(self._table, candidate)}
                for candidate, rule in own[-_RUNNERS_UP:]
            ]

    def _candidate(self, candidate: int) -> Reasons:
        if candidate >= 0:
            return {"antecedent": self._spans.mention(candidate).to_dict(), "exophor": None}
        return {"antecedent": None, "exophor": _EXOPHORS.get(candidate)}

    def _runners_up(self, chosen: Chosen, scores: np.ndarray) -> Iterator[list[Reasons]]:
        """For each link, its question's best other referents."""
        shortlist, winners = chosen.ranking.shortlist, chosen.rows
        question = shortlist.question
        starts, stops = (question.searchsorted(question[winners], side).tolist() for side in ("left", "right"))
        referents, candidates, figures = (
            each.tolist() for each in (chosen.ranking.referent, shortlist.candidate, scores)
        )
        for winner, start, stop in zip(winners.tolist(), starts, stops, strict=True):
            others = {referents[row]: row for row in range(start, stop) if referents[row] != referents[winner]}
            best = sorted(others.values(), key=figures.__getitem__, reverse=True)[:_RUNNERS_UP]
            yield [self._candidate(candidates[row]) | {"score": round(figures[row], 3)} for row in best]


def _entries(table: Table, *rows: int) -> list[Reasons]:
    entries = (entry for row in rows if row >= 0 for entry in table.entries.at(row))
    return [{"gazetteer": name, "word": word, "file": file, "line": line} for name, word, line, file in entries]


def property_reasons(reading: Reading, rows: list[int]) -> list[Reasons]:
    table, decided, model = reading.table, reading.properties, reading.property_model
    if not (decided and model):
        return [{"rules": [], "gazetteers": _entries(table, row)} for row in rows]

    def by_class(values: np.ndarray | None) -> list[Any]:
        if values is None:
            return [None] * len(rows)
        return [dict(zip(PROPERTIES, own, strict=True)) for own in values.astype(float).round(2).tolist()]

    rules = [
        _rule(rule, figures=dict(zip(PROPERTIES, rule.outcomes, strict=True)), share=share)
        for rule, share in zip(model.rules, by_class(decided.weights), strict=True)
    ]
    reasons: list[Reasons] = [{"rules": [], "gazetteers": _entries(table, row)} for row in rows]
    for phrase, rule in np.argwhere(decided.fired).tolist():
        reasons[phrase]["rules"].append(rules[rule])
    figures = {
        "context_encoder": decided.by_encoder,
        "discourse": decided.by_discourse,
        "totals": decided.scores,
        "probabilities": decided.probabilities,
    }
    for name, values in figures.items():
        for own, figure in zip(reasons, by_class(values), strict=True):
            own[name] = figure
    return reasons
