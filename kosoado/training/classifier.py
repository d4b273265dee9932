"""Trains a language's classifier, and the weights of its link rules with it."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch

from kosoado.core.terms import Exophor
from kosoado.db.schema import DIMENSIONS
from kosoado.language import Language
from kosoado.models.manifest import FittedOn
from kosoado.phrases.pairs import Pairs
from kosoado.scoring import classifier
from kosoado.scoring.classifier import NEIGHBOURS, Classifier, Phrases, Rows
from kosoado.scoring.conditions import Conditions
from kosoado.scoring.features import matrix_of
from kosoado.scoring.link_rules import LinkRules
from kosoado.scoring.profile import Profile
from kosoado.scoring.rule_weights import values_of
from kosoado.scoring.tasks import Task
from kosoado.scoring.trained import Models
from kosoado.training.batches import Batch, Labelled, in_batches
from kosoado.training.fitting import dropout, fit

# Whole kinds of feature are hidden now and then, so that the classifier copes without a case frame, and so that
# `evaluate` can take a kind away.
_HIDDEN_KINDS, _HIDING = ("frame", "location", "thesaurus"), 0.07


class _Choices(NamedTuple):
    """One task's pairs in one batch."""

    task: Task
    rows: Rows
    features: torch.Tensor
    kinds: torch.Tensor  # [hidden kind, feature]
    fired: torch.Tensor
    possible: torch.Tensor
    right: torch.Tensor
    is_none: torch.Tensor


class _Step(NamedTuple):
    phrases: Phrases
    choices: list[_Choices]


def train_classifier(
    train: Sequence[Labelled],
    dev: Sequence[Labelled],
    language: Language,
    models: Models,
    *,
    epochs: int,
    start: Classifier | None,
) -> Classifier:
    """With `start`, that classifier is adjusted gently; otherwise one is trained from nothing."""
    torch.manual_seed(0)
    profile, size, knowledge = language.profile, language.schooling, models.knowledge
    profile = profile._replace(tasks=tuple(task for task in profile.tasks if not start or start.knows(task)))
    rules = {
        task.name: LinkRules(knowledge.rules, profile.code, task, start.rules if start else {})
        for task in profile.tasks
    }
    train_batches, dev_batches = (
        [
            Batch.of(group, language, models)
            for group in in_batches(random.Random(0).sample(items, len(items)), size.characters_a_step)
        ]
        for items in (train, dev)
    )
    vocabulary = start.vocabulary if start else _vocabulary(train_batches, profile, size.least_count)
    stated: dict[str, Any] = {"neighbours": [*NEIGHBOURS], "features of phrases": [*vocabulary]}
    stated |= {f"roles of {task.name}": [role.label for role in task.roles] for task in profile.tasks}
    stated |= {"noun vectors": knowledge.store.space} if profile.has_vectors else {}
    fitted_on = FittedOn(start.fitted_on.path, start.fitted_on.stated | stated) if start else FittedOn(Path(), stated)
    steps, dev_steps = (
        [_step(batch, profile, vocabulary, rules, fitted_on) for batch in some] for some in (train_batches, dev_batches)
    )
    del train_batches
    widths = {choices.task: choices.features.shape[1] for step in steps for choices in step.choices}
    initial = (
        {name: torch.tensor(weight) for name, weight in start.weights.items()}
        if start
        else _initial(vocabulary, widths, *size.widths)
    )
    for name, own in rules.items():
        initial[f"{name} rules"] = torch.tensor(
            (own.figures.learnt + own.figures.edited if start else 0.3 * own.figures.by_hand).sum(1)
            / own.applies.sum(1)
        )
    weights = torch.nn.ParameterDict(initial)
    applies = {name: torch.tensor(own.applies) for name, own in rules.items()}

    def scored(step: _Step) -> list[tuple[_Choices, torch.Tensor]]:
        def drop(value: torch.Tensor) -> torch.Tensor:
            return dropout(value, size.dropout, weights.training)

        features = step.phrases.features * (torch.rand(step.phrases.features.shape) > 0.07 * weights.training)
        summed = torch.nn.functional.embedding_bag(features, weights["embedding"], mode="sum", padding_idx=0)
        phrases = drop(classifier.embed(weights, summed, step.phrases.vectors))
        results = []
        for choices in step.choices:
            name, rows = choices.task.name, choices.rows
            hidden_kinds = (torch.rand(len(_HIDDEN_KINDS), 1) < _HIDING * weights.training) & choices.kinds
            shown = choices.features.float() * ~hidden_kinds.any(0)
            anaphors, candidates = classifier.sides(weights, name, phrases, step.phrases.neighbours, rows)
            sides = anaphors.index_select(0, rows.anaphor), candidates.index_select(0, rows.candidate)
            hidden = classifier.first_layer(weights, name, *sides, shown)
            scores = classifier.score(weights, name, hidden, drop) + choices.fired.float() @ (
                weights[f"{name} rules"][:, None] * applies[name]
            )
            results.append((choices, scores.masked_fill(~choices.possible, -1e4)))
        return results

    def loss_of(step: _Step) -> torch.Tensor:
        total = 0 * weights["vectors"].sum()
        for choices, scores in scored(step):
            odds = (scores - _per_anaphor(scores.detach(), choices, "amax")[choices.rows.anaphor]).exp()
            right = _per_anaphor(odds * choices.right, choices, "sum")
            losses = (_per_anaphor(odds, choices, "sum") / (right + 1e-12)).log()
            total = total + losses[_per_anaphor(choices.right.float(), choices, "sum") > 0].sum()
        return total / 200

    def figures() -> dict[str, float]:
        """F1 over the anaphors that have a right candidate at all."""
        counts: defaultdict[str, torch.Tensor] = defaultdict(lambda: torch.zeros(2))
        for choices, scores in (pair for step in dev_steps for pair in scored(step)):
            is_link = ~choices.is_none[:, None]
            is_best = scores == _per_anaphor(scores, choices, "amax")[choices.rows.anaphor]
            known, answered, hit, optional = (
                _per_anaphor(mask.float(), choices, "amax") > 0
                for mask in (
                    choices.right,
                    is_best & is_link,
                    is_best & is_link & choices.right,
                    choices.right & ~is_link,
                )
            )
            for index, role in enumerate(choices.task.roles):
                counts[f"{choices.task.name} {role.label}"] += torch.stack(
                    [2 * hit, (answered & known) * 1 + (hit | (known & ~optional))]
                )[..., index].sum(1)
        return {role: round(float(100 * right / total.clamp(min=1)), 1) for role, (right, total) in counts.items()}

    groups = [{"params": list(weights.values()), "lr": 3e-4 if start else 4e-3, "weight_decay": 0.1}]
    fit(
        weights,
        groups,
        lambda shuffler: shuffler.sample(steps, len(steps)),
        loss_of,
        epochs=epochs,
        after_epoch=figures,
    )
    final = {name: weight.detach().numpy() for name, weight in weights.items()}
    learnt = {
        rule.id: {"weights": [round(float(weight), 3)], "values": values_of(rule)}
        for name, own in rules.items()
        for rule, weight in zip(own.rules, final.pop(f"{name} rules"), strict=True)
    }
    return Classifier(final, vocabulary, learnt, fitted_on)


def _per_anaphor(values: torch.Tensor, choices: _Choices, reduction: str) -> torch.Tensor:
    empty = values.new_zeros(len(choices.rows.anaphors), values.shape[1])
    if reduction == "sum":
        return empty.index_add(0, choices.rows.anaphor, values)
    return empty.scatter_reduce(
        0, choices.rows.anaphor[:, None].expand_as(values), values, reduction, include_self=False
    )


def _vocabulary(batches: list[Batch], profile: Profile, least_count: int) -> dict[str, dict[str, int]]:
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for batch in batches:
        for name, column in profile.phrase_features(batch.table).items():
            for value, count in zip(column.values, np.bincount(column.codes).tolist(), strict=False):
                counts[name][str(value)] += min(count, 2)  # a name that fills one story is no use in another
    rows = iter(range(1, 1 << 30))
    return {
        name: {value: next(rows) for value, count in sorted(counter.items()) if count >= least_count}
        for name, counter in counts.items()
    }


def _step(
    batch: Batch,
    profile: Profile,
    vocabulary: dict[str, dict[str, int]],
    rules: dict[str, LinkRules],
    fitted_on: FittedOn,
) -> _Step:
    conditions, phrases = (
        Conditions(batch.table),
        Phrases.of(batch.table, profile.phrase_features(batch.table), vocabulary),
    )
    choices = [
        _choices(batch, task, pairs, rules[task.name], conditions, fitted_on)
        for task in profile.tasks
        for pairs in task.pairs(batch.table, batch.labelled(task))
    ]
    return _Step(Phrases(*map(torch.tensor, phrases)), [each for each in choices if each.right.any()])


def _choices(
    batch: Batch, task: Task, pairs: Pairs, rules: LinkRules, conditions: Conditions, fitted_on: FittedOn
) -> _Choices:
    features = task.features(pairs)
    fitted_on.stated.setdefault(f"features of {task.name}", [*features])
    names = fitted_on.known(f"features of {task.name}", features)
    fired = rules.fired(conditions, pairs)
    possible = task.possible(pairs) & ~rules.verdicts(fired).vetoed
    right = np.stack([batch.right(pairs.anaphor, pairs.candidate, role) for role in task.roles], 1) & possible
    if task.contest:  # the tournament is stacked on these scores, so they must not have seen its answers
        right &= (batch.table.determiner[pairs.anaphor] < 0)[:, None]
    kinds = np.array([[name.startswith(kind) for name in names] for kind in _HIDDEN_KINDS])
    arrays = (
        np.ascontiguousarray(matrix_of(features, names), np.float16),
        kinds,
        fired > 0,
        possible,
        right,
        pairs.candidate == Exophor.NONE,
    )
    return _Choices(task, Rows(*map(torch.tensor, Rows.of(pairs))), *map(torch.tensor, arrays))


def _initial(
    vocabulary: dict[str, dict[str, int]], widths: dict[Task, int], phrase: int, hidden: int, second: int
) -> dict[str, torch.Tensor]:
    def normal(rows: int, columns: int, fan_in: float = 0) -> torch.Tensor:
        return torch.randn(rows, columns) / (fan_in or rows) ** 0.5

    weights = {
        "embedding": normal(1 + sum(map(len, vocabulary.values())), phrase, 400),
        "vectors": normal(DIMENSIONS, phrase, 16),
    }
    weights["embedding"][0] = 0
    for task, width in widths.items():
        for side in (f"{task.name} anaphor", f"{task.name} candidate"):
            weights[f"{side} self"] = normal(phrase, hidden)
            weights[f"{side} neighbours"] = normal(len(NEIGHBOURS) * phrase, hidden, 40 * phrase)
            weights[f"{side} children"] = normal(phrase, hidden, 20 * phrase)
        weights[f"{task.name} evidence"] = normal(width, hidden, 25)
        weights[f"{task.name} second"] = normal(hidden, second)
        weights[f"{task.name} bias"] = torch.zeros(second)
        weights[f"{task.name} output"] = normal(second, len(task.roles))
    return weights
