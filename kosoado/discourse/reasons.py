"""Why each link and each referential property was chosen."""

from typing import Any

import numpy as np

from kosoado.core.batching import slices
from kosoado.core.keys import pair_keys
from kosoado.core.terms import CASES, PROPERTIES, Exophor, LocationClass
from kosoado.discourse.selection import Chosen
from kosoado.phrases.pairs import Pairs
from kosoado.phrases.spans import Spans
from kosoado.phrases.table import Table
from kosoado.rules.compiling import Rule
from kosoado.scoring.case_analysis import nearest_frames
from kosoado.scoring.features import matrix_of
from kosoado.scoring.reading import Reading
from kosoado.scoring.settings import Settings
from kosoado.scoring.tasks import Task

type Reasons = dict[str, Any]
_RUNNERS_UP = 3
_LINKS_A_STEP = 512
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
        self._embedded = reading.scorer.embed()

    def links(self, chosen: Chosen, scores: np.ndarray) -> list[Reasons]:
        ranking, rows = chosen.ranking, chosen.rows
        shortlist = ranking.shortlist
        starts, stops = (
            np.searchsorted(shortlist.question, shortlist.question[rows], side) for side in ("left", "right")
        )
        # Where a rule has vetoed having no link, the question's weakest candidate is the base.
        totals = ranking.scores(self._settings)
        bases = np.array(
            [
                a + np.where(shortlist.candidate[a:b] == Exophor.NONE, -np.inf, totals[a:b]).argmin()
                for a, b in zip(starts, stops, strict=True)
            ],
            np.int64,
        )
        shares: dict[str, np.ndarray] = {}
        for name, values in ranking.shares(self._settings):
            shares[_kind(name)] = shares.get(_kind(name), 0) + values[rows] - values[bases]
        reasons = [
            plain_reason("ranked first of the candidates")
            | {
                "location_class": None
                if ranking.location[row] == LocationClass.NOWHERE
                else LocationClass(ranking.location[row]).label,
                "gazetteers": _entries(self._table, shortlist.anaphor[row], shortlist.candidate[row]),
                "runners_up": self._runners_up(chosen, scores, row, np.arange(start, stop)),
            }
            for row, start, stop in zip(rows, starts, stops, strict=True)
        ]
        for task in self._reading.profile.tasks:
            own = np.flatnonzero(
                np.isin(shortlist.role[rows], task.roles) & self._table.derived(task.anaphors)[shortlist.anaphor[rows]]
            )
            for some in map(own.__getitem__, slices(len(own), _LINKS_A_STEP)):
                self._open_classifier(task, chosen, some, shortlist.candidate[bases[some]], shares, reasons)
        for index, own_reasons in enumerate(reasons):
            rounded = ((name, round(float(values[index]), 2)) for name, values in shares.items())
            own_reasons["shares"] = dict(
                sorted(((name, share) for name, share in rounded if share), key=lambda item: -item[1])
            )
        return reasons

    def _open_classifier(
        self,
        task: Task,
        chosen: Chosen,
        links: np.ndarray,
        bases: np.ndarray,
        shares: dict[str, np.ndarray],
        reasons: list[Reasons],
    ) -> None:
        """Splits the classifier's share among its features and the rules."""
        table, scorer = self._table, self._reading.scorer
        shortlist = chosen.ranking.shortlist.take(chosen.rows[links])
        roles = np.array([task.roles.index(role) for role in shortlist.role])
        anaphors = np.unique(shortlist.anaphor)
        pairs = Pairs.gather(table, anaphors, scorer.widened(task).candidates(table, anaphors), task.exophors)
        scored = scorer.score(task, pairs, self._embedded)
        keys = pair_keys(pairs.anaphor, pairs.candidate)
        ours, theirs = (
            np.searchsorted(keys, pair_keys(shortlist.anaphor, each)) for each in (shortlist.candidate, bases)
        )
        names = scorer.models[task].names(task, scored.features)
        features = matrix_of(scored.features, names)
        parts = [
            scorer.models[task].gradient(task.name, scored.first_layer(at), roles) * features[at]
            for at in (ours, theirs)
        ]
        weights = [self._settings.weights[task.roles[role].label] for role in roles]
        trust = np.array([own.get("classic", 0) + own.get("classic, for the whole entity", 0) for own in weights])
        for name, part in zip(names, (parts[0] - parts[1]).T * trust, strict=True):
            shares.setdefault(_kind(name), np.zeros(len(reasons)))[links] += part
            shares[_KINDS["classic"]][links] -= part
        rules = scorer.rules[task]
        by_rule = (scored.fired[ours] - scored.fired[theirs]) * rules.figures.learnt.T[roles]
        shares["rules"][links] += by_rule.sum(1) * trust
        shares[_KINDS["classic"]][links] -= by_rule.sum(1) * trust
        by_rule *= (trust + [own.get("rules", 0) for own in weights])[:, None]
        by_rule += (scored.fired[ours] - scored.fired[theirs]) * rules.figures.edited.T[roles]
        starts, stops = (np.searchsorted(pairs.anaphor, shortlist.anaphor, side) for side in ("left", "right"))
        for index, link in enumerate(links.tolist()):
            applies = rules.applies[:, roles[index]] > 0
            for fired in np.flatnonzero(applies & (scored.fired[ours[index]] + scored.fired[theirs[index]] > 0)):
                possibility, value = rules.rules[fired].outcomes[0]
                reasons[link]["rules"].append(
                    _rule(
                        rules.rules[fired],
                        possibility=possibility,
                        value=value,
                        share=round(float(by_rule[index, fired]), 2),
                    )
                )
            vetoes = scored.fired[starts[index] : stops[index]] * rules.figures.vetoed[:, roles[index]]
            reasons[link]["vetoed"] = [
                self._candidate(pairs.candidate[starts[index] + row])
                | {
                    "rule": _rule(rules.rules[fired]),
                    "gazetteers": _entries(self._table, pairs.candidate[starts[index] + row]),
                }
                for row, fired in np.argwhere(vetoes)[-_RUNNERS_UP:]
            ]
        if task.roles[0] in CASES:
            for link, frame in zip(
                links, nearest_frames(table, shortlist.anaphor, shortlist.role, shortlist.candidate), strict=True
            ):
                reasons[link]["case_frame"] = frame

    def _candidate(self, candidate: int) -> Reasons:
        if candidate >= 0:
            return {"antecedent": self._spans.mention(int(candidate)).to_dict(), "exophor": None}
        return {"antecedent": None, "exophor": Exophor(candidate).label if candidate != Exophor.NONE else None}

    def _runners_up(self, chosen: Chosen, scores: np.ndarray, winner: int, rows: np.ndarray) -> list[Reasons]:
        ranking = chosen.ranking
        others = {int(ranking.referent[row]): row for row in rows if ranking.referent[row] != ranking.referent[winner]}
        best = sorted(others.values(), key=lambda row: -scores[row])[:_RUNNERS_UP]
        return [
            self._candidate(ranking.shortlist.candidate[row]) | {"score": round(float(scores[row]), 3)} for row in best
        ]


def _entries(table: Table, *rows: int) -> list[Reasons]:
    entries = (entry for row in rows if row >= 0 for entry in table.entries.at(row))
    return [{"gazetteer": name, "word": word, "file": file, "line": line} for name, word, line, file in entries]


def property_reasons(reading: Reading, rows: list[int]) -> list[Reasons]:
    table, decided, model = reading.table, reading.properties, reading.property_model
    if not (decided and model):
        return [{"rules": [], "gazetteers": _entries(table, row)} for row in rows]

    def by_class(values: Any) -> dict[str, Any]:
        return dict(zip(PROPERTIES, np.asarray(values, float).round(2).tolist(), strict=True))

    rules = [
        _rule(rule, figures=dict(zip(PROPERTIES, rule.outcomes, strict=True)), share=by_class(weights))
        for rule, weights in zip(model.rules, decided.weights, strict=True)
    ]
    return [
        {
            "rules": [rules[fired] for fired in np.flatnonzero(decided.fired[index])],
            "gazetteers": _entries(table, row),
            "context_encoder": None if decided.by_encoder is None else by_class(decided.by_encoder[index]),
            "discourse": None if decided.by_discourse is None else by_class(decided.by_discourse[index]),
            "totals": by_class(decided.scores[index]),
            "probabilities": by_class(decided.probabilities[index]),
        }
        for index, row in enumerate(rows)
    ]
