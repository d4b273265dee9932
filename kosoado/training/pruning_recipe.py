"""From a large encoder that all the languages share to a smaller one, with a head for each."""

import random
from collections.abc import Sequence
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import NamedTuple

import torch

from kosoado.core.batching import batched
from kosoado.language import Language
from kosoado.models.encoder import Encoder
from kosoado.scoring.trained import Models
from kosoado.training import encoder_files as files
from kosoado.training.batches import Labelled
from kosoado.training.courses import course_of
from kosoado.training.encoder import Course, Schedule, Student, Teacher, distil, fine_tune
from kosoado.training.encoder_network import Body, FrozenBody, Head, Network
from kosoado.training.encoder_plan import EncoderPlan
from kosoado.training.encoder_recipe import NEW_HEAD, Writer, stages_of
from kosoado.training.fitting import DEVICE
from kosoado.training.lesson_batches import Batch
from kosoado.training.lessons import Lesson
from kosoado.training.pruning import Pruner
from kosoado.training.quantising import Quantised, quantise
from kosoado.training.whitening import whitened

_SHARE = 0.5  # of the layers' weights that stay
_FOR_PRUNING, _FOR_WHITENING, _FOR_QUANTISING = 45_000, 7500, 20_000  # subwords of samples
_DISTILLING = Schedule(1, 1500, 1.1e-4, 1.2e-4)


class Labels(NamedTuple):
    language: Language
    train: Sequence[Labelled]
    dev: Sequence[Labelled]


def pruned_files(earlier: Path, plan: EncoderPlan, models: Models, labels: Sequence[Labels]) -> list[Writer]:
    """What writes the encoder, and then each language's head."""
    torch.manual_seed(0)
    large, courses, teachers = files.read_body(earlier).to(DEVICE), list[Course](), list[Network]()
    stage = stages_of(plan, models, [item for own in labels for item in own.train])
    for language, train, dev in labels:
        courses.append(course := course_of(large.vocabulary, language, models, train, dev, plan.raw))
        frozen = FrozenBody(Encoder(earlier, language.profile.encoder, torch.get_num_threads()))
        teachers.append(Network(frozen, Head(large.width, len(course.relations))))
        fine_tune(teachers[-1], course, *stage(f"{language.code}-head", NEW_HEAD))
    heads = [deepcopy(teacher.head) for teacher in teachers]
    body = _pruned(large, heads, courses)
    body.subwords.requires_grad_(False)
    students = [
        Student(Network(body, head), Teacher(teacher, course, _DISTILLING.subwords, repeats=1))
        for head, teacher, course in zip(heads, teachers, courses, strict=True)
    ]
    with whitened(body, partial(body, _mixed(courses, _FOR_WHITENING))):
        distil(students, *stage("pruned", _DISTILLING))
    return writers_of(body, heads, courses)


def _pruned(large: Body, heads: Sequence[Head], courses: Sequence[Course]) -> Body:
    torch.manual_seed(0)  # a resumed run must find the shape that its checkpoint has
    samples = [
        (Network(large, head), batch)
        for head, course, lessons in zip(heads, courses, _samples(courses, _FOR_PRUNING), strict=True)
        for batch in course.batches(lessons, _DISTILLING.subwords)
    ]
    return Pruner(large, samples).pruned(_SHARE)


def writers_of(body: Body, heads: Sequence[Head], courses: Sequence[Course]) -> list[Writer]:
    of_body = quantise(body.eval(), partial(body, _mixed(courses, _FOR_QUANTISING)))
    writers: list[Writer] = [partial(files.write_body, body, of_body)]
    for head, course in zip(heads, courses, strict=True):
        writers.append(partial(files.write_head, head, _quantised(head, body, _mixed([course], _FOR_QUANTISING // 2))))
        head.cpu()
    body.cpu()
    return writers


def _quantised(head: Head, body: Body, samples: Batch) -> dict[torch.nn.Module, Quantised]:
    return quantise(head.eval(), lambda: head.output(head(body(samples), samples)[samples.is_phrase]))


def _samples(courses: Sequence[Course], subwords: int) -> list[list[Lesson]]:
    """Each course has its share by its size."""
    pools = [[*course.labelled, *course.raw] for course in courses]
    sizes = [sum(map(_size, pool)) for pool in pools]
    return [
        next(batched(random.Random(0).sample(pool, len(pool)), _size, subwords * size // sum(sizes)))
        for pool, size in zip(pools, sizes, strict=True)
    ]


def _mixed(courses: Sequence[Course], subwords: int) -> Batch:
    """To be read, and not scored."""
    return Batch([lesson for own in _samples(courses, subwords) for lesson in own], (), looks_ahead=False)


def _size(lesson: Lesson) -> int:
    return len(lesson.passage.subwords)
