"""The first pass: scores every pair, and keeps those that stand a chance."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from kosoado.core.arrays import log_softmax, look_up, per_group
from kosoado.core.batching import slices
from kosoado.core.keys import pair_keys
from kosoado.core.terms import Exophor, Role
from kosoado.models.encoding import Encoding
from kosoado.phrases.pairs import Found, Pairs
from kosoado.phrases.table import Table
from kosoado.scoring import classifier
from kosoado.scoring.adaptation import Adaptation
from kosoado.scoring.classifier import Classifier, PhraseFeatures, Rows
from kosoado.scoring.conditions import Conditions
from kosoado.scoring.features import Features, matrix_of
from kosoado.scoring.link_rules import LinkRules, Verdicts
from kosoado.scoring.rule_weights import VETOED
from kosoado.scoring.shortlist import FLOOR, Shortlist
from kosoado.scoring.tasks import Task
from kosoado.scoring.tournament import Contest, Outcome, Tournaments
from kosoado.scoring.workings import Workings

_LEAST = -4.5  # the log-probability from which a candidate is kept
_BLOCK = 768  # pairs whose hidden layer stays in the processor's cache
_SLOT_OF_ROLE = {Role.GA2: "ga", Role.INDIRECT: "no"}  # any other's has the role's name
type Embedded = dict[Classifier, tuple[np.ndarray, np.ndarray]]


class Scored(NamedTuple):
    features: Features
    matrix: np.ndarray  # [pair, feature], as the classifier reads them
    fired: np.ndarray
    verdicts: Verdicts
    first_layer: Callable[[Any], np.ndarray]  # the classifier's, for some rows
    possible: np.ndarray  # [pair, role]
    classic: np.ndarray


class Scorer:
    """For one table."""

    def __init__(
        self,
        conditions: Conditions,
        models: dict[Task, Classifier],
        rules: dict[Task, LinkRules],
        phrase_features: PhraseFeatures,
    ) -> None:
        self.table, self.models, self.rules = conditions.table, models, rules
        self.conditions, self._phrase_features = conditions, phrase_features

    def embed(self) -> Embedded:
        """Large, so it is passed around and not kept."""
        columns = self._phrase_features(self.table)
        return {model: model.read(self.table, columns) for model in dict.fromkeys(self.models.values())}

    def widened(self, task: Task) -> Task:
        """With the candidates that the user's rules add."""

        def candidates(table: Table, anaphors: np.ndarray) -> list[Found]:
            return [*task.candidates(table, anaphors), *self.rules[task].named_candidates(self.conditions, anaphors)]

        return task._replace(candidates=candidates)

    def features(self, task: Task, pairs: Pairs) -> Features:
        return task.features(pairs)

    def score(self, task: Task, pairs: Pairs, embedded: Embedded) -> Scored:
        features, rules, model = self.features(task, pairs), self.rules[task], self.models[task]
        fired = rules.fired(self.conditions, pairs)
        verdicts = rules.verdicts(fired)
        weights, rows, matrix = (
            model.matrices,
            Rows.of(pairs),
            matrix_of(features, model.names(task, features)),
        )
        anaphors, candidates = classifier.sides(weights, task.name, *embedded[model], rows)

        def first_layer(some: Any) -> np.ndarray:
            sides = anaphors.take(rows.anaphor[some], 0), candidates.take(rows.candidate[some], 0)
            return classifier.first_layer(weights, task.name, *sides, matrix[some])

        scores = np.concatenate(
            [classifier.score(weights, task.name, first_layer(block)) for block in slices(len(pairs), _BLOCK)]
        )
        possible = task.possible(pairs) & ~verdicts.vetoed
        classic = _normalised(scores + verdicts.learnt, possible, pairs)
        return Scored(features, matrix, fired, verdicts, first_layer, possible, classic)

    def contests(self, embedded: Embedded) -> Iterator[Contest]:
        for task in self.rules:
            for pairs in task.pairs(self.table, np.flatnonzero(self.table.determiner >= 0)) if task.contest else ():
                scored = self.score(task, pairs, embedded)
                scores = (scored.classic + scored.verdicts.edited)[:, _contested(task)]
                yield task.contest(pairs, scored.features, scores, ~scored.possible)  # type: ignore[misc]

    def shortlist(
        self, encoding: Encoding | None, tournaments: Callable[[], Tournaments], adaptation: Adaptation, explain: bool
    ) -> tuple[Shortlist, Outcome, dict[Task, Workings]]:
        """The workings are large, and are kept only to `explain`."""
        embedded = self.embed()
        empty = Outcome(np.zeros(0, np.int64), np.zeros((0, 3)), np.zeros((0, 2), np.int64))
        played = [tournaments().resolve(contest) for contest in self.contests(embedded)]
        outcome = Outcome(*map(np.concatenate, zip(empty, *played, strict=True)))
        parts, workings = [], {}
        for task in self.rules:
            steps = []
            for pairs in self.widened(task).pairs(self.table):
                scored = self.score(task, pairs, embedded)
                parts.append(self._shortlist(task, pairs, scored, encoding, outcome, adaptation))
                if explain:
                    steps.append(self._workings(task, pairs, scored, parts[-1]))
            if steps:
                workings[task] = Workings.joined(steps)
        return Shortlist.joined(parts), outcome, workings

    def _workings(self, task: Task, pairs: Pairs, scored: Scored, kept: Shortlist) -> Workings:
        keys = np.unique(pair_keys(kept.anaphor, kept.candidate))
        rows = pair_keys(pairs.anaphor, pairs.candidate).searchsorted(keys)
        vetoing = np.flatnonzero(self.rules[task].figures.vetoed.any(1))
        vetoed, by = np.nonzero(scored.fired[:, vetoing])
        return Workings(
            self.models[task].names(task, scored.features),
            keys,
            scored.matrix[rows],
            self.models[task].active_units(task.name, scored.first_layer(rows)),
            scored.fired[rows].astype(np.int8),
            np.column_stack([pairs.anaphor[vetoed], pairs.candidate[vetoed], vetoing[by]]),
        )

    def opinions(self, task: Task, pairs: Pairs, scored: Scored, encoding: Encoding | None) -> Sequence[np.ndarray]:
        """The classifier's log-probabilities and the encoder's. Without an encoder, the classifier stands in."""
        classic, possible = scored.classic.clip(FLOOR), scored.possible
        if not encoding:
            return classic, classic
        encoded = encoding.scores(pairs.anaphor, pairs.candidate, [role.label for role in task.roles])
        return classic, _normalised(encoded, possible, pairs).clip(FLOOR)

    def keeps_all(self, task: Task, pairs: Pairs) -> np.ndarray | bool:
        return task.keeps_all

    def _shortlist(
        self,
        task: Task,
        pairs: Pairs,
        scored: Scored,
        encoding: Encoding | None,
        outcome: Outcome,
        adaptation: Adaptation,
    ) -> Shortlist:
        features, verdicts, possible = scored.features, scored.verdicts, scored.possible
        classic, encoder = self.opinions(task, pairs, scored, encoding)
        tournament = np.zeros(classic.shape, np.float32)
        if task.contest and len(outcome.anaphors):
            at = look_up(outcome.anaphors, np.arange(len(outcome.anaphors)), pairs.anaphor, -1)
            rows = np.flatnonzero((at >= 0) & pairs.in_text)
            has_won = outcome.antecedents[at[rows]] == pairs.other[rows, None]
            tournament[np.ix_(rows, _contested(task))] = outcome.types[at[rows], :2] * has_won
        is_link = (pairs.candidate != Exophor.NONE)[:, None]
        kept = (
            (np.maximum(classic, encoder) + verdicts.edited > _LEAST) | (tournament > 0) | self.keeps_all(task, pairs)
        )
        adapted = adaptation.scores(pairs, task.roles)
        if adapted.any():
            kept |= _normalised(np.maximum(classic, encoder) + adapted, possible, pairs) > _LEAST
        # A rule that counts against the favourite must leave the others in the running.
        if verdicts.edited.any():
            kept |= per_group(np.logical_or, verdicts.edited < 0, pairs.anaphor)
        kept &= possible & is_link
        kept |= possible & ~is_link & per_group(np.logical_or, kept, pairs.anaphor)
        rows, roles = np.divmod(np.flatnonzero(kept), len(task.roles))

        def of_slot(name: str, for_direct: str = "") -> np.ndarray:
            keys = [
                for_direct if role == Role.DIRECT else f"frame {name} {_SLOT_OF_ROLE.get(role, role.label)}"
                for role in task.roles
            ]
            return np.choose(
                roles, [features[key][rows] if key in features else np.zeros(len(rows)) for key in keys]
            ).astype(np.float32)

        by_role = (
            each[rows, roles]
            for each in (classic, encoder, tournament, verdicts.learnt, verdicts.edited, adapted, verdicts.by_hand)
        )
        by_frames = of_slot("similarity", "thesaurus similarity"), of_slot("association"), of_slot("has")
        columns = [pairs.anaphor[rows], np.array(task.roles)[roles], pairs.candidate[rows], *by_role, *by_frames]
        return Shortlist(*columns)


def _contested(task: Task) -> list[int]:
    """Where the task has the tournaments' roles."""
    return [task.roles.index(role) for role in (Role.DIRECT, Role.INDIRECT)]


def _normalised(scores: np.ndarray, possible: np.ndarray, pairs: Pairs) -> np.ndarray:
    return log_softmax(np.where(possible, scores, np.float32(VETOED)), pairs.anaphor)
