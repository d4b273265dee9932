"""`kosoado train`."""

import logging
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kosoado.cli import common
from kosoado.errors import InputError

if TYPE_CHECKING:
    from kosoado.training.recipes import Training


class Part(StrEnum):
    """In the order in which they build on each other."""

    THESAURUS = "thesaurus"
    HINDI_PARSER = "hindi-parser"
    PARSER = "parser"
    PROPERTY = "property"
    CLASSIFIER = "classifier"
    ENCODER = "encoder"
    RANKER = "ranker"


_USUAL = (Part.PROPERTY, Part.CLASSIFIER, Part.RANKER)


def train(
    directory: common.Directory,
    corpora: common.Corpora,
    part: Annotated[
        list[Part] | None, typer.Option(help="What to train; by default property, classifier and ranker.")
    ] = None,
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
        str, typer.Option(metavar="NAME", help="The XLM-R model, or its folder, for a new encoder.")
    ] = "FacebookAI/xlm-roberta-base",
    layers: Annotated[int, typer.Option(min=1, max=24, metavar="N", help="How many of its layers to keep.")] = 10,
    share_hindi: Annotated[
        bool, typer.Option("--share-hindi", help="Let the Hindi labels change the encoder, and not only its head.")
    ] = False,
) -> None:
    """Fit models to annotated documents, into a knowledge-base folder."""
    from kosoado.db.folder import Folder
    from kosoado.training.recipes import Training

    log = logging.getLogger("kosoado")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    folder = Folder.open_or_create(directory)
    training = Training(
        folder, from_scratch=from_scratch, epochs=epochs, pretrained=pretrained, layers=layers, share_hindi=share_hindi
    )
    parts = [each for each in Part if each in (part or _USUAL)]
    if len(parts) > 1 and parts[0] in (Part.THESAURUS, Part.HINDI_PARSER):
        raise InputError(f"--part {parts[0]} reads a corpus of its own kind: run it alone")
    try:
        with folder.locked():
            if parts == [Part.THESAURUS]:
                training.thesaurus(corpora[0])
            elif parts == [Part.HINDI_PARSER]:
                training.hindi_parser(corpora, dev or [])
            else:
                _read(training, corpora, ids or [], dev or [], dev_ids or [], texts)
                for each in parts:
                    getattr(training, each)()
    except ModuleNotFoundError as error:
        raise InputError(f'this training needs {error.name}: install kosoado with its "train" extra') from None
    finally:
        print(*(f"Wrote {path}\n" for path in training.written), sep="", end="", file=sys.stderr)
    if not training.written:
        raise InputError(f"the corpus has no labels to train {', '.join(parts)} on: docs/training.md gives the formats")


def _read(
    training: "Training", corpora: list[Path], ids: list[Path], dev: list[Path], dev_ids: list[Path], texts: Path | None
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
