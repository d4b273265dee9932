"""From a language's labels to its encoder's files: adjusted, trained anew, or distilled from a teacher."""

import hashlib
import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import torch

from kosoado.language import Language
from kosoado.models.encoder import Encoder
from kosoado.models.sessions import loading
from kosoado.scoring.trained import Models
from kosoado.training import encoder_files as files
from kosoado.training.batches import Labelled
from kosoado.training.courses import course_of
from kosoado.training.encoder import Course, Schedule, Teacher, distil, fine_tune
from kosoado.training.encoder_network import Body, FrozenBody, Head, Network
from kosoado.training.encoder_plan import EncoderPlan
from kosoado.training.fitting import DEVICE
from kosoado.training.lesson_batches import Batch
from kosoado.training.pretrained import pretrained_body
from kosoado.training.quantising import Quantised, quantise

_FROZEN = 0.4  # of the layers, where there is no teacher: it saves a third of the time
_TEACHERS_WINDOW = 380, 128
_SAMPLES = 60  # lessons from which the quantisation is set
_BATCH = 4000 if DEVICE.type == "cuda" else 800
_ADJUSTING, _FROM_NOTHING = Schedule(3, _BATCH, 6e-5, 5e-4, 0.93), Schedule(6, _BATCH, 2e-4, 2e-3, 0.93)
_TEACHING, _DISTILLING = Schedule(6, _BATCH, 5e-5, 1e-3, 0.95), Schedule(8, 6 * _BATCH, 4e-4, 1.6e-3)
NEW_HEAD, _ADJUSTING_HEAD = Schedule(5, 2000, 0, 1e-3), Schedule(2, 2000, 0, 7e-4)
type Writer = Callable[[Path], None]


def trained_files(
    plan: EncoderPlan, language: Language, models: Models, train: Sequence[Labelled], dev: Sequence[Labelled]
) -> tuple[Writer, Writer] | None:
    """What writes the encoder and its head; None if the labels teach it nothing."""
    torch.manual_seed(0)
    profile = language.profile
    if plan.is_new:
        network = _new(body := pretrained_body(plan.pretrained, profile.encoder.uses), profile.relations)
    else:
        body = files.read_body(models.encoder_path(profile.code))
        network = Network(body, files.read_head(models.head_path(profile.code), profile.relations))
    course = course_of(body.vocabulary, language, models, train, dev, plan.raw)
    if not course.labelled:
        return None
    stage = stages_of(plan, models, train)
    if plan.teacher:
        large_body = pretrained_body(plan.teacher, profile.encoder.uses, like=body)
        large_body.window, large = _TEACHERS_WINDOW, _new(large_body, profile.relations)
        fine_tune(large, course, *stage("teacher", _TEACHING))
        teacher = Teacher(large, course, _DISTILLING.subwords, repeats=2)
        # A student that loses layers after it has learnt does better than one that never had them.
        for layers in sorted({len(body.layers), min(plan.layers, len(body.layers))}, reverse=True):
            body.keep_layers(layers)
            distil(network, teacher, *stage(f"student-{layers}", _DISTILLING))
    else:
        body.keep_layers(plan.layers if plan.is_new else len(body.layers))
        body.freeze_lowest(_FROZEN)
        fine_tune(network, course, *stage("encoder", _FROM_NOTHING if plan.is_new else _ADJUSTING))
    quantised = quantised_for(network, course)
    return partial(files.write_body, body, quantised), partial(files.write_head, network.head, quantised)


def trained_head(
    encoder: Path,
    plan: EncoderPlan,
    language: Language,
    models: Models,
    train: Sequence[Labelled],
    dev: Sequence[Labelled],
) -> Writer | None:
    """Over the encoder as it is, which then reads each text only once."""
    torch.manual_seed(0)
    profile, body = language.profile, frozen_body(encoder, language)
    if plan.is_new:
        head = Head(files.read_body(encoder).width, len(profile.relations))
    else:
        head = files.read_head(models.head_path(profile.code), profile.relations)
    course = course_of(body.vocabulary, language, models, train, dev)
    if not course.labelled:
        return None
    schedule = NEW_HEAD if plan.is_new else _ADJUSTING_HEAD
    fine_tune(network := Network(body, head), course, schedule._replace(epochs=plan.epochs or schedule.epochs))
    return partial(files.write_head, head, quantised_for(network, course))


def frozen_body(encoder: Path, language: Language) -> FrozenBody:
    with loading(encoder):
        return FrozenBody(Encoder(encoder, language.profile.encoder, torch.get_num_threads()))


def stages_of(
    plan: EncoderPlan, models: Models, train: Sequence[Labelled]
) -> Callable[[str, Schedule], tuple[Schedule, Path]]:
    """Gives a stage the plan's epochs, and a checkpoint that only the same run resumes."""
    run = hashlib.sha256(json.dumps([[item.gold for item in train], plan], default=str).encode()).hexdigest()[:16]

    def stage(name: str, schedule: Schedule) -> tuple[Schedule, Path]:
        checkpoint = models.knowledge.folder.path / f"{run}-{name}.pt"
        return schedule._replace(epochs=plan.epochs or schedule.epochs), checkpoint

    return stage


def quantised_for(network: Network, course: Course) -> dict[torch.nn.Module, Quantised]:
    samples = Batch(course.labelled[:: len(course.labelled) // _SAMPLES + 1], course.relations, course.looks_ahead)
    quantised = quantise(network.eval(), lambda: network.head.output(network(samples)[samples.is_phrase]))
    network.cpu()
    return quantised


def _new(body: Body, relations: Sequence[str]) -> Network:
    return Network(body, Head(body.width, len(relations)))
