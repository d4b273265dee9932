"""Scores every pair, and keeps for each slot (an anaphor in a role) the options that stand a chance."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from kosoado.arrays import log_softmax, look_up, per_group
from kosoado.engine import classifier
from kosoado.engine.classifier import Classifier, Rows
from kosoado.engine.conditions import Conditions
from kosoado.engine.encoder import Encoding
from kosoado.engine.evidence import Evidence, matrix_of
from kosoado.engine.link_rules import LinkRules, Verdicts
from kosoado.engine.maxent import VETOED
from kosoado.engine.pairs import Pairs
from kosoado.engine.table import Table
from kosoado.engine.tasks import NOUNS, TASKS, Task
from kosoado.engine.tournament import Contest, Outcome, Tournaments
from kosoado.terms import NONE, ROLES

FLOOR = -8.0  # of a log-probability, so that no model's certainty can outweigh an edited rule
_LEAST = -4.5  # the log-probability from which an option is kept
_BLOCK = 768  # pairs whose hidden layer stays in the processor's cache
_SLOT_OF_ROLE = {"ga": "ga", "wo": "wo", "ni": "ni", "ga2": "ga", "indirect": "no"}


@dataclass
class Options:
    """Sorted by slot. Roles are numbered as in `ROLES`."""

    anaphor: np.ndarray
    role: np.ndarray
    candidate: np.ndarray
    classic: np.ndarray  # log-probabilities
    encoder: np.ndarray
    tournament: np.ndarray  # the probability of the anaphora type, for a tournament's winner
    rules: np.ndarray
    edits: np.ndarray
    by_hand: np.ndarray
    similarity: np.ndarray
    association: np.ndarray
    filled: np.ndarray

    def __len__(self) -> int:
        return len(self.anaphor)

    def take(self, rows: np.ndarray) -> Options:
        return Options(*(getattr(self, field.name)[rows] for field in fields(self)))

    @classmethod
    def joined(cls, parts: Iterable[Options]) -> Options:
        parts = list(parts)
        if not parts:
            return cls(*(np.zeros(0, np.int64) for _ in fields(cls)))
        order = np.argsort(np.concatenate([slot_of(part.anaphor, part.role) for part in parts]), kind="stable")
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts])[order] for field in fields(cls)))

    @cached_property
    def slot(self) -> np.ndarray:
        return slot_of(self.anaphor, self.role)


def slot_of(anaphor: np.ndarray, role: np.ndarray | int) -> np.ndarray:
    return np.asarray(anaphor * 8 + role)


class Scored(NamedTuple):
    pairs: Pairs
    evidence: Evidence
    fired: np.ndarray
    verdicts: Verdicts
    first_layer: Callable[[Any], np.ndarray]  # the classifier's, for some rows
    possible: np.ndarray  # [pair, role]
    classic: np.ndarray


class Scorer:
    """For one table. `without` names kinds of evidence to hide."""

    def __init__(
        self,
        table: Table,
        conditions: Conditions,
        model: Classifier,
        rules: dict[str, LinkRules],
        without: frozenset[str] = frozenset(),
    ) -> None:
        self.table, self.model, self.rules = table, model, rules
        self._conditions, self._without = conditions, without

    @cached_property
    def _phrases(self) -> tuple[np.ndarray, np.ndarray]:
        return self.model.read(self.table)

    def score(self, task: Task, pairs: Pairs) -> Scored:
        evidence = task.evidence(pairs)
        evidence |= {name: 0 * values for name, values in evidence.items() if name.partition(" ")[0] in self._without}
        rules = self.rules[task.name]
        fired = rules.fired(self._conditions, pairs)
        if "rules" in self._without:
            fired[:] = 0
        verdicts = rules.verdicts(fired)
        weights, rows, matrix = self.model.matrices, Rows.of(pairs), matrix_of(evidence)
        anaphors, candidates = classifier.sides(weights, task.name, *self._phrases, rows)

        def first_layer(some: Any) -> np.ndarray:
            sides = anaphors.take(rows.anaphor[some], 0), candidates.take(rows.candidate[some], 0)
            return classifier.first_layer(weights, task.name, *sides, matrix[some])

        blocks = (slice(start, start + _BLOCK) for start in range(0, len(pairs), _BLOCK))
        scores = np.concatenate([classifier.score(weights, task.name, first_layer(block)) for block in blocks])
        scores += verdicts.learnt
        possible = task.possible(pairs) & ~verdicts.vetoed
        return Scored(pairs, evidence, fired, verdicts, first_layer, possible, _normalised(scores, possible, pairs))

    def contests(self) -> Iterable[Contest]:
        for pairs in NOUNS.pairs(self.table, np.flatnonzero(self.table.determiner >= 0)):
            scored = self.score(NOUNS, pairs)
            yield Contest.of(pairs, scored.evidence, scored.classic + scored.verdicts.edited, ~scored.possible)

    def outcome(self, tournaments: Tournaments | None) -> Outcome:
        empty = Outcome(np.zeros(0, np.int64), np.zeros((0, 3)), np.zeros((0, 2), np.int64))
        parts = [tournaments.resolve(contest) for contest in self.contests()] if tournaments else []
        return Outcome(*map(np.concatenate, zip(empty, *parts, strict=True)))

    def options(self, encoding: Encoding | None, outcome: Outcome, *, keep_all: bool = False) -> Options:
        parts = [
            self._options(task, pairs, encoding, outcome, keep_all)
            for task in TASKS[self.table.lang]
            for pairs in task.pairs(self.table)
        ]
        vars(self).pop("_phrases", None)  # large, and wanted again only for reasons
        return Options.joined(parts)

    def _options(
        self, task: Task, pairs: Pairs, encoding: Encoding | None, outcome: Outcome, keep_all: bool
    ) -> Options:
        _, evidence, _, verdicts, _, possible, classic = self.score(task, pairs)
        encoder = classic = classic.clip(FLOOR)
        if encoding:
            encoded = encoding.scores(pairs.anaphor, pairs.candidate, task.roles)
            # The encoder learns from short texts, so the classifier judges a word repeated from beyond its window.
            is_seen = (encoding.sees(pairs.anaphor, pairs.candidate) | ~pairs.same(self.table.lemma))[:, None]
            unseen = per_group(np.add, np.exp(classic) * (possible & ~is_seen), pairs.anaphor).clip(max=0.99)
            encoded = _normalised(encoded, possible & is_seen, pairs) + np.log1p(-unseen)
            encoder = np.where(is_seen, encoded.clip(FLOOR), classic)
        # One model stands in for the other, so that the ranker's weights keep their scale.
        classic = encoder if "classifier" in self._without else classic
        encoder = classic if "context" in self._without else encoder
        tournament = np.zeros(classic.shape, np.float32)
        if task is NOUNS:
            at = look_up(outcome.anaphors, np.arange(len(outcome.anaphors)), pairs.anaphor, -1)
            rows = np.flatnonzero(at >= 0)
            tournament[rows] = outcome.types[at[rows], :2] * (
                (outcome.antecedents[at[rows]] == pairs.other[rows, None]) & pairs.in_text[rows, None]
            )
        is_link = (pairs.candidate != NONE)[:, None]
        kept = (np.maximum(classic, encoder) + verdicts.edited > _LEAST) | (tournament > 0) | keep_all
        # A rule that counts against the favourite must leave the others in the running.
        if verdicts.edited.any():
            kept |= per_group(np.logical_or, verdicts.edited < 0, pairs.anaphor)
        kept &= possible & is_link
        kept |= possible & ~is_link & per_group(np.logical_or, kept, pairs.anaphor)
        rows, roles = np.nonzero(kept)

        def of_slot(name: str, otherwise: str = "") -> np.ndarray:
            keys = [
                f"frame {name} {_SLOT_OF_ROLE[role]}" if role in _SLOT_OF_ROLE else otherwise for role in task.roles
            ]
            by_role = [evidence[key][rows] if key in evidence else np.zeros(len(rows)) for key in keys]
            return np.choose(roles, by_role).astype(np.float32)

        first_role = ROLES[self.table.lang].index(task.roles[0])
        by_role = classic, encoder, tournament, verdicts.learnt, verdicts.edited, verdicts.by_hand
        columns = [
            pairs.anaphor[rows],
            roles + first_role,
            pairs.candidate[rows],
            *(each[rows, roles] for each in by_role),
        ]
        columns += of_slot("similarity", "thesaurus similarity"), of_slot("association"), of_slot("has")
        return Options(*columns)


def _normalised(scores: np.ndarray, possible: np.ndarray, pairs: Pairs) -> np.ndarray:
    return log_softmax(np.where(possible, scores, np.float32(VETOED)), pairs.anaphor)
