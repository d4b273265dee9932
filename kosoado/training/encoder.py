"""Fine-tunes the context encoder, or fits a head on a frozen one."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from kosoado.core.document import Document
from kosoado.core.terms import PROPERTIES, SPECIALS, Exophor
from kosoado.lang import LANGUAGES
from kosoado.models.encoding import PAIR_SCALE
from kosoado.models.sessions import open_session
from kosoado.models.windows import BIASES, Positions, Window, Windows
from kosoado.scoring.profile import Profile
from kosoado.training.answers import Answers
from kosoado.training.batches import Labelled
from kosoado.training.encoder_network import Body, Head
from kosoado.training.fitting import fit, half_precision

_SUBWORDS_A_BATCH = 800
_FROZEN_LAYERS = 2
_LAYER_DECAY = 0.93
_IMPOSSIBLE = -1e4
_NO_LINK = list(SPECIALS.values()).index(Exophor.NONE)  # among a lesson's candidates


class Lesson(NamedTuple):
    """A window with its answers. Candidates are the specials, then the window's phrases."""

    lang: str
    subwords: torch.Tensor
    pooling: torch.Tensor
    tags: torch.Tensor
    biases: torch.Tensor  # [anaphor, candidate, 3]
    allowed: torch.Tensor  # [relation, anaphor, candidate]
    right: torch.Tensor
    properties: torch.Tensor


def lessons_of(labelled: Iterable[Labelled], body: Body) -> list[Lesson]:
    windows = Windows(body.vocabulary)
    lessons = (lesson for _, document, answers in labelled for lesson in _lessons(document, answers, windows))
    return [lesson for lesson in lessons if lesson.right.any() or (lesson.properties >= 0).any()]


def _lessons(document: Document, answers: Answers, windows: Windows) -> Iterator[Lesson]:
    if document.lang and document.sentences:
        positions, parts = windows.of(document, (profile := LANGUAGES[document.lang].profile).windows)
        own_sentence = np.repeat(range(len(document.sentences)), [len(s.phrases) for s in document.sentences])
        for window in parts:
            yield _lesson(window, positions, own_sentence, answers, profile)


def _lesson(
    window: Window, positions: Positions, own_sentence: np.ndarray, answers: Answers, profile: Profile
) -> Lesson:
    relations, phrases = profile.relations, window.phrases
    anaphors, candidates = phrases[:, None], phrases[None, :]
    columns = {int(exophor): index for index, exophor in enumerate(SPECIALS.values())}
    columns |= {phrase: len(SPECIALS) + index for index, phrase in enumerate(phrases.tolist())}
    allowed = np.ones((len(relations), len(phrases), len(columns)), bool)
    right = np.zeros_like(allowed)
    same_sentence = own_sentence[anaphors] == own_sentence[candidates]
    for index, relation in enumerate(relations):
        before, after = candidates < anaphors, (candidates > anaphors) & same_sentence
        by_relation = {"parent": after, "direct": candidates != anaphors if profile.windows.looks_ahead else before}
        allowed[index, :, len(SPECIALS) :] = by_relation.get(relation, before | after)
        for row, phrase in enumerate(phrases.tolist()):
            targets = answers.parents.get(phrase, ()) if relation == "parent" else answers.right(phrase, relation)
            right[index, row, [columns[target] for target in targets if target in columns]] = True
    properties = [answers.properties.get(phrase, -1) for phrase in phrases.tolist()]
    biases = positions.biases(anaphors, candidates).astype(np.uint8)
    arrays = (window.subwords, window.pooling, window.tags, biases, allowed, right & allowed, properties)
    return Lesson(profile.code, *map(torch.tensor, arrays))


def _scores(output: torch.Tensor, lesson: Lesson) -> torch.Tensor:
    """What `Encoding.scores` computes at run time, for every pair at once."""
    vectors = output[:, len(PROPERTIES) :].view(len(output), len(lesson.allowed), -1).transpose(0, 1)
    biases, (sources, targets) = vectors[..., :BIASES], vectors[..., BIASES:].chunk(2, -1)
    chosen = biases.gather(2, lesson.biases.long().flatten(1).expand(len(biases), -1, -1))
    pairs = PAIR_SCALE * sources @ targets.transpose(1, 2) + chosen.view(*sources.shape[:2], -1, 3).sum(3)
    return torch.cat([biases[..., : len(SPECIALS)], pairs], 2).masked_fill(~lesson.allowed, _IMPOSSIBLE)


def frozen(path: Path) -> Callable[[Lesson], torch.Tensor]:
    """The shipped encoder's own states, quantised as they will be when resolving, and computed once."""
    session, states = open_session(path, torch.get_num_threads()), {}

    def states_of(lesson: Lesson) -> torch.Tensor:
        if (key := lesson.subwords.numpy().tobytes()) not in states:
            states[key] = torch.tensor(session.run(None, {"subwords": lesson.subwords.numpy()})[0][0]).bfloat16()
        return states[key].float()

    return states_of


def train_encoder(
    body: Body | Callable[[Lesson], torch.Tensor],
    heads: Mapping[str, Head],
    lessons: list[Lesson],
    dev: list[Lesson],
    *,
    epochs: int,
    rate: float = 1.0,
    checkpoint: Path | None = None,
) -> None:
    """A function in place of the body gives states that are not to change, and then only the heads learn."""
    model = torch.nn.ModuleList(heads.values())
    groups = [{"params": list(model.parameters()), "lr": 1.5e-3 * rate, "weight_decay": 0.05}]
    model.extend([body] if isinstance(body, Body) else [])
    layers = list(body.layers) if isinstance(body, Body) else []
    for depth, layer in enumerate(reversed(layers)):
        layer.requires_grad_(depth < max(len(layers) - _FROZEN_LAYERS, 1))
        if parameters := [parameter for parameter in layer.parameters() if parameter.requires_grad]:
            groups.append({"params": parameters, "lr": 1.1e-4 * rate * _LAYER_DECAY**depth, "weight_decay": 0.01})

    def outputs(batch: list[Lesson]) -> list[tuple[torch.Tensor, Lesson]]:
        found: list[tuple[torch.Tensor, Lesson]] = []
        with half_precision():
            states = body([lesson.subwords for lesson in batch]) if isinstance(body, Body) else list(map(body, batch))
            for lang, head in heads.items():
                if own := [pair for pair in zip(states, batch, strict=True) if pair[1].lang == lang]:
                    theirs, taught = zip(*own, strict=True)
                    inputs = [lesson.pooling for lesson in taught], [lesson.tags for lesson in taught]
                    found += zip(head(theirs, *inputs), taught, strict=True)
        return found

    def loss_of(batch: list[Lesson]) -> torch.Tensor:
        total = torch.zeros(())
        for output, lesson in outputs(batch):
            # Any mention of the right entity will do, so their probabilities are summed.
            likelihoods = _scores(output, lesson).log_softmax(2).masked_fill(~lesson.right, _IMPOSSIBLE).logsumexp(2)
            total = total - LANGUAGES[lesson.lang].schooling.label_weight * likelihoods[lesson.right.any(2)].sum()
            classes = output[:, : len(PROPERTIES)]
            total = total + torch.nn.functional.cross_entropy(
                classes, lesson.properties, ignore_index=-1, reduction="sum"
            )
        return total / (_SUBWORDS_A_BATCH / 3)

    def figures() -> dict[str, float]:
        """F1 for each relation, and accuracy for the property, over our own phrases."""
        right: Counter[str] = Counter()
        total: Counter[str] = Counter()
        for batch in _batches(dev, random.Random(0)):
            for output, lesson in outputs(batch):
                names = [f"{lesson.lang} {relation}" for relation in LANGUAGES[lesson.lang].profile.relations]
                best = _scores(output, lesson).argmax(2, keepdim=True)
                answered = (best[..., 0] != _NO_LINK) & lesson.right.any(2)
                hit = lesson.right.gather(2, best)[..., 0] & answered
                wanted = hit | (lesson.right.any(2) & ~lesson.right[..., _NO_LINK])
                right.update(dict(zip(names, (2 * hit.sum(1)).tolist(), strict=True)))
                total.update(dict(zip(names, (answered.sum(1) + wanted.sum(1)).tolist(), strict=True)))
                right["property"] += int((output[:, : len(PROPERTIES)].argmax(1) == lesson.properties).sum())
                total["property"] += int((lesson.properties >= 0).sum())
        return {name: round(100 * right[name] / count, 1) for name, count in total.items() if count}

    fit(
        model,
        groups,
        lambda shuffler: _batches(lessons, shuffler),
        loss_of,
        epochs=epochs,
        checkpoint=checkpoint,
        after_epoch=figures,
    )


def _batches(lessons: list[Lesson], shuffler: random.Random) -> list[list[Lesson]]:
    batches: list[list[Lesson]] = []
    size = _SUBWORDS_A_BATCH
    for lesson in shuffler.sample(lessons, len(lessons)):
        if size >= _SUBWORDS_A_BATCH:
            batches.append([])
            size = 0
        batches[-1].append(lesson)
        size += len(lesson.subwords)
    return batches
