"""Why each link and each referential property was chosen."""

from typing import Any

import numpy as np

from kosoado.engine import case_analysis
from kosoado.engine.engine import Reading, Settings
from kosoado.engine.evidence import matrix_of
from kosoado.engine.pairs import NOWHERE, Pairs
from kosoado.engine.selection import Chosen
from kosoado.engine.spans import Spans
from kosoado.engine.tasks import TASKS, Task
from kosoado.knowledge.frames import POOLED, SLOT, pack
from kosoado.knowledge.thesaurus import ANY
from kosoado.rules.language import Rule
from kosoado.rules.vocabulary import LOCATIONS
from kosoado.terms import NONE, PROPERTIES, ROLES, SPECIALS

Reasons = dict[str, Any]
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
    "tournament": "tournament",
    "exophor": "the phrases themselves",
    "classic": "the phrases themselves",
}


def _kind(name: str) -> str:
    return _KINDS.get(name.split()[0].rstrip(","), "rules")


def _rule(rule: Rule, **figures: object) -> Reasons:
    return {"id": rule.id, "description": rule.description, "file": rule.file, "line": rule.line, **figures}


class Explainer:
    """A share is in log-odds against having no link, and a link's shares sum to the ranker's whole margin."""

    def __init__(self, reading: Reading, settings: Settings, spans: Spans) -> None:
        self._reading, self._table, self._settings, self._spans = reading, reading.table, settings, spans

    @staticmethod
    def plain(reason: str) -> Reasons:
        return {
            "reason": reason,
            "location_class": None,
            "case_frame": None,
            "shares": {},
            "rules": [],
            "gazetteers": [],
            "runners_up": [],
        }

    def links(self, chosen: Chosen, scores: np.ndarray) -> list[Reasons]:
        ranking, rows = chosen.ranking, chosen.rows
        options = ranking.options
        starts, stops = (np.searchsorted(options.slot, options.slot[rows], side) for side in ("left", "right"))
        # Where a rule has vetoed having no link, the slot's weakest option is the base.
        totals = ranking.scores(self._settings["weights"])
        bases = np.array(
            [
                a + np.where(options.candidate[a:b] == NONE, -np.inf, totals[a:b]).argmin()
                for a, b in zip(starts, stops, strict=True)
            ],
            np.int64,
        )
        shares: dict[str, np.ndarray] = {}
        for name, values in ranking.shares(self._settings["weights"]):
            shares[_kind(name)] = shares.get(_kind(name), 0) + values[rows] - values[bases]
        reasons = [
            self.plain("ranked first of the candidates")
            | {
                "location_class": None if ranking.location[row] == NOWHERE else LOCATIONS[ranking.location[row]],
                "gazetteers": self._entries(options.anaphor[row], options.candidate[row]),
                "runners_up": self._runners_up(chosen, scores, row, np.arange(start, stop)),
            }
            for row, start, stop in zip(rows, starts, stops, strict=True)
        ]
        roles = ROLES[self._table.lang]
        for task in TASKS[self._table.lang]:
            own = np.flatnonzero(np.isin(options.role[rows], [roles.index(role) for role in task.roles]))
            for first in range(0, len(own), _LINKS_A_STEP):
                some = own[first : first + _LINKS_A_STEP]
                self._open_classifier(task, chosen, some, options.candidate[bases[some]], shares, reasons)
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
        """Splits the classifier's share among its evidence and the rules."""
        table, scorer = self._table, self._reading.scorer
        options = chosen.ranking.options.take(chosen.rows[links])
        names = [ROLES[table.lang][role] for role in options.role]
        roles = np.array([task.roles.index(name) for name in names])
        anaphors = np.unique(options.anaphor)
        pairs = Pairs.gather(table, anaphors, task.candidates(table, anaphors), task.specials)
        scored = scorer.score(task, pairs)
        keys = (pairs.anaphor << 32) + pairs.candidate
        ours, theirs = (np.searchsorted(keys, (options.anaphor << 32) + each) for each in (options.candidate, bases))
        evidence, model = matrix_of(scored.evidence), scorer.model
        parts = [model.gradient(task.name, scored.first_layer(at), roles) * evidence[at] for at in (ours, theirs)]
        weights = [self._settings["weights"][name] for name in names]
        trust = np.array([own.get("classic", 0) + own.get("classic, for the whole entity", 0) for own in weights])
        for name, part in zip(scored.evidence, (parts[0] - parts[1]).T * trust, strict=True):
            shares.setdefault(_kind(name), np.zeros(len(reasons)))[links] += part
            shares[_KINDS["classic"]][links] -= part
        rules = scorer.rules[task.name]
        by_rule = (scored.fired[ours] - scored.fired[theirs]) * rules.figures.learnt.T[roles]
        shares["rules"][links] += by_rule.sum(1) * trust
        shares[_KINDS["classic"]][links] -= by_rule.sum(1) * trust
        by_rule *= (trust + [own.get("rules", 0) for own in weights])[:, None]
        by_rule += (scored.fired[ours] - scored.fired[theirs]) * rules.figures.edited.T[roles]
        starts, stops = (np.searchsorted(pairs.anaphor, options.anaphor, side) for side in ("left", "right"))
        for index, link in enumerate(links.tolist()):
            applies = rules.applies[:, roles[index]] > 0
            for number in np.flatnonzero(applies & (scored.fired[ours[index]] + scored.fired[theirs[index]] > 0)):
                possibility, value = rules.rules[number].outcomes[0]
                reasons[link]["rules"].append(
                    _rule(
                        rules.rules[number],
                        possibility=possibility,
                        value=value,
                        share=round(float(by_rule[index, number]), 2),
                    )
                )
            vetoes = scored.fired[starts[index] : stops[index]] * rules.figures.vetoed[:, roles[index]]
            reasons[link]["vetoed"] = [
                self._candidate(pairs.candidate[starts[index] + row])
                | {
                    "rule": _rule(rules.rules[number]),
                    "gazetteers": self._entries(pairs.candidate[starts[index] + row]),
                }
                for row, number in np.argwhere(vetoes)[-_RUNNERS_UP:]
            ]
        if task.name == "arguments":
            for link, frame in zip(
                links.tolist(), self._frames(options.anaphor, names, options.candidate), strict=True
            ):
                reasons[link]["case_frame"] = frame

    def _frames(self, predicates: np.ndarray, roles: list[str], candidates: np.ndarray) -> list[Reasons | None]:
        """Where the closest case component selects no frame, the one that fits all the predicate's links best."""
        table = self._table
        frames, thesaurus = table.knowledge.case_frames, table.knowledge.thesaurus
        slots = np.array([SLOT["topic" if role == "ga2" else role] for role in roles])
        nouns = np.where(candidates >= 0, table.noun_id[candidates.clip(0)], ANY)
        selected, last = case_analysis.select_frames(table, predicates), frames.last_frames(table.frame_id[predicates])
        found: list[Reasons | None] = []
        for own in np.split(np.arange(len(predicates)), np.flatnonzero(np.diff(predicates)) + 1):
            predicate, first = table.frame_id[predicates[own[0]]], own[0]
            numbers = np.array([selected[first]]) if selected[first] != POOLED else np.arange(1, last[first] + 1)
            if not len(numbers):
                found += [None] * len(own)
                continue
            examples = frames.examples(pack(predicate, numbers[:, None], slots[own]).ravel()).reshape(
                len(numbers), len(own), -1
            )
            similarity = thesaurus.similarity(examples, nouns[own, None]) + 1e-4 * (examples != ANY)
            best = (similarity.max(2).sum(1) + 0.01 * np.log1p(frames.count(pack(predicate, numbers, 0)))).argmax()
            for row, nearest in zip(
                similarity[best], examples[best, np.arange(len(own)), similarity[best].argmax(1)], strict=True
            ):
                example = thesaurus.words[nearest] if nearest != ANY else None
                found.append(
                    {
                        "predicate": frames.names[predicate],
                        "number": int(numbers[best]),
                        "nearest_example": example,
                        "similarity": round(float(row.max()), 2),
                    }
                )
        return found

    def _candidate(self, candidate: int) -> Reasons:
        if candidate >= 0:
            return {"antecedent": self._spans.mention(int(candidate)).to_dict(), "exophor": None}
        return {"antecedent": None, "exophor": SPECIALS[-1 - candidate] if candidate != NONE else None}

    def _runners_up(self, chosen: Chosen, scores: np.ndarray, winner: int, rows: np.ndarray) -> list[Reasons]:
        ranking = chosen.ranking
        others = {int(ranking.referent[row]): row for row in rows if ranking.referent[row] != ranking.referent[winner]}
        best = sorted(others.values(), key=lambda row: -scores[row])[:_RUNNERS_UP]
        return [
            self._candidate(ranking.options.candidate[row]) | {"score": round(float(scores[row]), 3)} for row in best
        ]

    def _entries(self, *rows: int) -> list[Reasons]:
        files = self._table.knowledge.gazetteers.files
        entries = (entry for row in rows if row >= 0 for entry in self._table.entries.at(row))
        return [
            {"gazetteer": name, "word": word, "file": str(files[name]), "line": line} for name, word, line in entries
        ]

    def noun_phrases(self, rows: list[int]) -> list[Reasons]:
        decided, model = self._reading.properties, self._reading.property_model
        if not (decided and model):
            return [{"rules": [], "gazetteers": self._entries(row)} for row in rows]

        def by_class(values: Any) -> dict[str, Any]:
            return dict(zip(PROPERTIES, np.asarray(values, float).round(2).tolist(), strict=True))

        rules = [
            _rule(rule, figures=dict(zip(PROPERTIES, rule.outcomes, strict=True)), share=by_class(weights))
            for rule, weights in zip(model.rules, decided.weights, strict=True)
        ]
        return [
            {
                "rules": [rules[number] for number in np.flatnonzero(decided.fired[index])],
                "gazetteers": self._entries(row),
                "context_encoder": None if decided.by_encoder is None else by_class(decided.by_encoder[index]),
                "totals": by_class(decided.scores[index]),
                "probabilities": by_class(decided.probabilities[index]),
            }
            for index, row in enumerate(rows)
        ]
