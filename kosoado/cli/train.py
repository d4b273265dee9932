"""`kosoado train`."""

import logging
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kosoado.cli import common
from kosoado.core.errors import InputError, KnowledgeError
from kosoado.training.encoder_plan import LAYERS, STUDENT, EncoderPlan

if TYPE_CHECKING:
    from kosoado.db.folder import Folder
    from kosoado.training.recipes import Training


class Part(StrEnum):
    """In the order in which they build on each other."""

    THESAURUS = "thesaurus"
    HINDI_PARSER = "hindi-parser"
    PARSER = "parser"
    PROPERTY = "property"
    CLASSIFIER = "classifier"
    ENCODER = "encoder"
    HEAD = "head"
    RANKER = "ranker"
    CORRECTIONS = "corrections"


_USUAL = (Part.PROPERTY, Part.CLASSIFIER, Part.RANKER)
_CORRECTING = [Part.PROPERTY, Part.CORRECTIONS]


def train(
    directory: common.Directory,
    corpora: common.Corpora,
    part: Annotated[list[Part] | None, typer.Option(help="What to train; by default, what the labels suit.")] = None,
    ids: common.Ids = None,
    dev: Annotated[
        list[Path] | None, typer.Option(metavar="CORPUS", exists=True, help="Documents to calibrate and report on.")
    ] = None,
    dev_ids: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", exists=True, help="The KNP documents of CORPUS that are dev.")
    ] = None,
    texts: common.Texts = None,
    from_scratch: Annotated[
        bool, typer.Option("--from-scratch", help="Train new models. By default the present ones are adjusted.")
    ] = False,
    epochs: Annotated[int | None, typer.Option(min=1, metavar="N")] = None,
    pretrained: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            show_default="multilingual MiniLM",
            help="The pretrained model, or its folder, for a new encoder.",
        ),
    ] = STUDENT,
    layers: Annotated[int, typer.Option(min=1, max=24, metavar="N", help="How many of its layers to keep.")] = LAYERS,
    teacher: Annotated[
        str | None, typer.Option(metavar="NAME", help="A larger pretrained model, to train first and then distil.")
    ] = None,
    raw: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", exists=True, help="Unlabelled documents to distil on.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Keep the new weights even if the guard set's figures fall.")
    ] = False,
) -> None:
    """Fit models to annotated documents, into a knowledge-base folder."""
    from kosoado.db.folder import Folder
    from kosoado.training.recipes import Training
    from kosoado.training.staging import adopt, staging_over

    log = logging.getLogger("kosoado")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    folder = Folder.open_or_create(directory)
    parts = [each for each in Part if each in (part or _USUAL)]
    if len(parts) > 1 and parts[0] in (Part.THESAURUS, Part.HINDI_PARSER):
        raise InputError(f"--part {parts[0]} reads a corpus of its own kind: run it alone")
    with folder.locked():
        training = Training(
            staging_over(folder),
            from_scratch=from_scratch,
            epochs=epochs,
            encoder_plan=EncoderPlan(pretrained, layers, teacher, raw or ()),
        )
        try:
            if parts == [Part.THESAURUS]:
                training.thesaurus(corpora[0])
            elif parts == [Part.HINDI_PARSER]:
                training.hindi_parser(corpora, dev or [])
            else:
                _read(training, corpora, ids or [], dev or [], dev_ids or [], texts)
                parts = _CORRECTING if not part and not from_scratch and _are_corrections(training) else parts
                for each in parts:
                    getattr(training, each)()
        except ModuleNotFoundError as error:
            raise InputError(f'this training needs {error.name}: install kosoado with its "train" extra') from None
        if not training.written:
            raise InputError(
                f"the corpus has no labels to train {', '.join(parts)} on: docs/training.md gives the formats"
            )
        _report_corrections(folder, training)
        if not _holds_up(folder, training) and not force:
            raise InputError(
                f"the new weights do worse on the guard set, so {directory} keeps its old ones. "
                "Give more labels, or add --force if the loss on general text is intended"
            )
        for path in adopt(training.folder, training.written, folder):
            print(f"Wrote {path}", file=sys.stderr)


def _are_corrections(training: Training) -> bool:
    keys = {key for gold in training.train for key, labels in gold.items() if labels}
    return "anaphors" in keys and not keys & {"relations", "pronouns"}


def _report_corrections(folder: Folder, training: Training) -> None:
    from kosoado.discourse.methods import METHODS
    from kosoado.evaluation import reports
    from kosoado.evaluation.metrics import percent
    from kosoado.output.pretty import aligned
    from kosoado.resolver import Engines

    rows = [
        [name, *(str(percent(own[when], own["all"])) for when in ("before", "after")), str(own["all"])]
        for name, own in training.tallies.items()
    ]
    if not rows:
        return
    print(*aligned([["your labels, each held out", "before", "after", "items"], *rows]), sep="\n", file=sys.stderr)
    if lost := max(own["all"] - own["reachable"] for own in training.tallies.values()):
        common.complain(f"{lost} of the answers are vetoed, or are not candidates: a rule with `entity` can add one")
    for method in METHODS if training.dev else ():
        sides = {f"dev, {method}, before": folder, "after": training.folder}
        common.report_figures(
            {name: reports.figures(training.dev, Engines.open(own, method)) for name, own in sides.items()}
        )


def _holds_up(folder: Folder, training: Training) -> bool:
    from kosoado.evaluation.guard import guard_figures
    from kosoado.lang import FRAMING, LANGUAGES
    from kosoado.output.pretty import aligned

    names = [path.name for path in training.written]
    languages = sorted(
        {code if (code := name.partition("-")[0]) in LANGUAGES else FRAMING.grammar.code for name in names}
    )
    figures = []
    for when, own in (("before", folder), ("after", training.folder)):
        try:
            figures.append(guard_figures(own, languages))
        except KnowledgeError as error:
            common.complain(f"no figures {when} training: {error}")
            figures.append({})
    before, after = figures
    worse = [name for name in before if name not in after or not after[name].holds_up_to(before[name])]
    rows = [
        [name, *(str(own[name].percent) if name in own else "-" for own in figures), "worse" * (name in worse)]
        for name in before | after
    ]
    print(*aligned([["guard set", "before", "after", ""], *rows]), sep="\n", file=sys.stderr)
    return bool(after) and not worse


def _read(
    training: Training, corpora: list[Path], ids: list[Path], dev: list[Path], dev_ids: list[Path], texts: Path | None
) -> None:
    """Labels that name their split go where they say, and a test split is never read."""
    from kosoado.training.corpora import is_knp, read_gold

    split = read_gold([path for path in corpora if not is_knp(path)], texts=texts, split="dev")
    training.dev = [
        *(gold for gold in split if "split" in gold),
        *read_gold(dev, texts=texts, split="dev"),
        *read_gold(filter(is_knp, corpora) if dev_ids else (), ids=dev_ids),
    ]
    is_dev = {(gold["id"], gold["text"]) for gold in training.dev}
    training.train = [
        gold
        for gold in read_gold(corpora, ids=ids, texts=texts, split="train")
        if (gold["id"], gold["text"]) not in is_dev
    ]
