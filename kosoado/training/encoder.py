"""Trains a context encoder on labels, or distils it from a larger one."""

import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch

from kosoado.core.terms import SPECIALS, Exophor
from kosoado.models.layout import CLASSES
from kosoado.training.encoder_network import Body, Network
from kosoado.training.fitting import DEVICE, fit, half_precision
from kosoado.training.lesson_batches import IMPOSSIBLE, Batch, class_scores, in_batches, log_probabilities, pair_scores
from kosoado.training.lessons import Lesson

_NO_LINK = list(SPECIALS.values()).index(Exophor.NONE)  # among the columns
_STATE_WEIGHT = 3.0  # of matching the teacher's states, beside matching its answers
_GOLD_WEIGHT = 0.5
_RARE_WEIGHT = 8.0  # of a quotation's parties, which few phrases have
_RARE = ("speaker", "addressee")


class Course(NamedTuple):
    """What one language's networks learn from."""

    relations: Sequence[str]
    looks_ahead: bool
    labelled: Sequence[Lesson]
    dev: Sequence[Lesson] = ()
    raw: Sequence[Lesson] = ()

    def batches(self, lessons: Sequence[Lesson], subwords: int, seed: int = 0) -> list[Batch]:
        groups = in_batches(lessons, subwords, random.Random(seed))
        return [Batch(group, self.relations, self.looks_ahead) for group in groups]


class Schedule(NamedTuple):
    epochs: int
    subwords: int  # in a batch
    rate: float  # of the top layer
    head_rate: float
    decay: float = 1  # of the rate, from each layer to the one under it

    def groups(self, network: Network) -> list[dict[str, Any]]:
        groups = [
            {"params": own, "lr": self.rate * self.decay**depth, "weight_decay": 0.01}
            for depth, own in enumerate(network.body.tiers())
        ]
        return [*groups, {"params": [*network.head.parameters()], "lr": self.head_rate, "weight_decay": 0.05}]


def fine_tune(network: Network, course: Course, schedule: Schedule, checkpoint: Path | None = None) -> None:
    def loss_of(batch: Batch) -> torch.Tensor:
        with half_precision():
            output = network.head.output(network(batch))
            scores = pair_scores(output, batch.biases())
        return _gold_loss(output, scores, batch, batch.allowed()) / schedule.subwords

    def batches(shuffler: random.Random) -> list[Batch]:
        made = course.batches(course.labelled, schedule.subwords, shuffler.getrandbits(32))
        return shuffler.sample(made, len(made))

    dev = course.batches(course.dev, schedule.subwords)
    fit(
        network.to(DEVICE),
        schedule.groups(network),
        batches,
        loss_of,
        epochs=schedule.epochs,
        checkpoint=checkpoint,
        after_epoch=lambda: figures(network, dev),
    )


def _gold_loss(output: torch.Tensor, scores: torch.Tensor, batch: Batch, allowed: torch.Tensor) -> torch.Tensor:
    right, competing = batch.answers(allowed)
    # Any mention of the right entity will do, so their probabilities are summed.
    likelihoods = log_probabilities(scores, competing).masked_fill(~right, IMPOSSIBLE).logsumexp(3)
    losses = -(likelihoods * right.any(3)).sum((1, 2))
    for own, labels in zip(class_scores(output), batch.classes.unbind(1), strict=True):
        losses = losses + torch.nn.functional.cross_entropy(
            own.transpose(1, 2), labels, ignore_index=-1, reduction="none"
        ).sum(1)
    return losses @ batch.weights


class Teacher:
    """A trained network's states for a course's batches, each computed once. They take 1.6 kB a subword."""

    def __init__(self, network: Network, course: Course, subwords: int, repeats: int) -> None:
        """Each labelled batch comes `repeats` times in an epoch."""
        labelled, raw = (course.batches(lessons, subwords) for lessons in (course.labelled, course.raw))
        self.batches, self.dev = labelled * repeats + raw, course.batches(course.dev, subwords)
        self._network = network.to(DEVICE).eval().requires_grad_(False)
        self.output, self._states = network.head.output, dict[Batch, torch.Tensor]()

    def states(self, batch: Batch) -> torch.Tensor:
        if batch not in self._states:
            with half_precision():
                self._states[batch] = self._network(batch)[batch.is_phrase].bfloat16()
        own = self._states[batch]
        return (
            own.new_zeros(*batch.is_phrase.shape, own.shape[1]).masked_scatter(batch.is_phrase[..., None], own).float()
        )


def distil(student: Network, teacher: Teacher, schedule: Schedule, checkpoint: Path | None = None) -> None:
    """The student learns the teacher's probabilities and states on all the text, and the labels where there are any."""
    widths = student.head.output.in_features, teacher.output.in_features
    widen = torch.nn.Identity() if widths[0] == widths[1] else torch.nn.Linear(*widths)
    assert isinstance(student.body, Body)
    student.body.dropout = student.head.dropout = 0  # the teacher's answers on so much text leave little to overfit
    weights = torch.tensor(
        [_RARE_WEIGHT if each in _RARE else 1 for each in teacher.batches[0].relations], device=DEVICE
    )

    def loss_of(batch: Batch) -> torch.Tensor:
        allowed, biases, wanted = batch.allowed(), batch.biases(), teacher.states(batch)
        with half_precision():
            states = student(batch)
            ours, theirs, widened = student.head.output(states), teacher.output(wanted), widen(states)
            scores, taught = (pair_scores(each, biases) for each in (ours, theirs))
        surprise = -(log_probabilities(taught, allowed).exp() * log_probabilities(scores, allowed)).sum(3)
        by_phrase = _STATE_WEIGHT * (1 - torch.cosine_similarity(widened.float(), wanted, 2))
        for own, other in zip(class_scores(ours), class_scores(theirs), strict=True):
            by_phrase = by_phrase - (other.softmax(2) * own.log_softmax(2)).sum(2)
        loss = (surprise * batch.asked()).sum((0, 2)) @ weights.float() + (by_phrase * batch.is_phrase).sum()
        if batch.has_answers:
            loss = loss + _GOLD_WEIGHT * _gold_loss(ours, scores, batch, allowed)
        return loss / schedule.subwords

    groups = [*schedule.groups(student), {"params": [*widen.parameters()], "lr": schedule.head_rate}]
    fit(
        torch.nn.ModuleList([student, widen]).to(DEVICE),
        groups,
        lambda shuffler: shuffler.sample(teacher.batches, len(teacher.batches)),
        loss_of,
        epochs=schedule.epochs,
        checkpoint=checkpoint,
        after_epoch=lambda: figures(student, teacher.dev),
    )


@torch.no_grad()
def figures(network: Network, batches: Sequence[Batch]) -> dict[str, float]:
    """F1 for each relation and each kind of class, over our own phrases."""
    right: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for batch in batches:
        with half_precision():
            output = network.head.output(network(batch))
            scores = pair_scores(output, batch.biases())
        is_right, competing = batch.answers(batch.allowed())
        best = scores.masked_fill(~competing, IMPOSSIBLE).argmax(3, keepdim=True)
        answered = (best[..., 0] != _NO_LINK) & is_right.any(3)
        hit = is_right.gather(3, best)[..., 0] & answered
        wanted = hit | (is_right.any(3) & ~is_right[..., _NO_LINK])
        right.update(dict(zip(batch.relations, (2 * hit.sum((0, 2))).tolist(), strict=True)))
        total.update(dict(zip(batch.relations, (answered.sum((0, 2)) + wanted.sum((0, 2))).tolist(), strict=True)))
        for (name, names), own, labels in zip(
            CLASSES.items(), class_scores(output), batch.classes.unbind(1), strict=True
        ):
            first, chosen = int(not names[0]), own.argmax(2)  # a nameless first class means none
            right[name] += 2 * int(((chosen == labels) & (labels >= first)).sum())
            total[name] += int((labels >= first).sum() + ((chosen >= first) & (labels >= 0)).sum())
    return {name: round(100 * right[name] / count, 1) for name, count in total.items() if count}
