"""From a large encoder to a smaller one that answers as it does."""

import random
from collections.abc import Sequence
from copy import deepcopy
from functools import partial
from pathlib import Path

import torch

from kosoado.lang import LANGUAGES
from kosoado.language import Language
from kosoado.scoring.trained import Models
from kosoado.training import encoder_files as files
from kosoado.training.batches import Labelled
from kosoado.training.courses import course_of
from kosoado.training.encoder import Schedule, Teacher, distil, fine_tune
from kosoado.training.encoder_network import Head, Network
from kosoado.training.encoder_plan import EncoderPlan
from kosoado.training.encoder_recipe import NEW_HEAD, Writer, frozen_body, quantised_for, stages_of
from kosoado.training.fitting import DEVICE
from kosoado.training.lesson_batches import Batch
from kosoado.training.pruning import Pruner
from kosoado.training.whitening import whitened

_SHARE = 0.5  # of the layers' weights that stay
_FOR_PRUNING, _FOR_WHITENING = 180, 30  # lessons
_DISTILLING = Schedule(1, 1500, 1.1e-4, 1.2e-4)


def pruned_files(
    earlier: Path,
    plan: EncoderPlan,
    language: Language,
    models: Models,
    train: Sequence[Labelled],
    dev: Sequence[Labelled],
) -> tuple[Writer, Writer]:
    """What writes the encoder and this language's head. Raw text keeps it fit for the other languages too."""
    torch.manual_seed(0)
    large, stage = files.read_body(earlier).to(DEVICE), stages_of(plan, models, train)
    course = course_of(large.vocabulary, language, models, train, dev)
    raw = (course_of(large.vocabulary, each, models, (), (), plan.raw).raw for each in LANGUAGES.values())
    course = course._replace(raw=[lesson for own in raw for lesson in own])
    teacher = Network(frozen_body(earlier, language), Head(large.width, len(course.relations)))
    fine_tune(teacher, course, *stage("head", NEW_HEAD))

    lessons = [*course.labelled, *course.raw]
    random.Random(0).shuffle(lessons)
    torch.manual_seed(0)  # a resumed run must find the shape that its checkpoint has
    head, samples = deepcopy(teacher.head), course.batches(lessons[:_FOR_PRUNING], _DISTILLING.subwords)
    body = Pruner(large, head, samples).pruned(_SHARE)
    body.subwords.requires_grad_(False)
    student = Network(body, head)
    with whitened(body, partial(body, Batch(lessons[:_FOR_WHITENING], course.relations, course.looks_ahead))):
        distil(student, Teacher(teacher, course, _DISTILLING.subwords, repeats=1), *stage("pruned", _DISTILLING))
    quantised = quantised_for(student, course._replace(labelled=lessons))
    return partial(files.write_body, body, quantised), partial(files.write_head, head, quantised)
