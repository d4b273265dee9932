"""`kosoado train`: which labels go to which trainer, and where each model is written."""

import hashlib
import json
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, get_args

from kosoado.db.folder import STORE, Folder
from kosoado.document import Language
from kosoado.engine.encoder import relations_of
from kosoado.engine.engine import Engine, Method
from kosoado.engine.models import Models
from kosoado.engine.stamps import hash_of, stamp
from kosoado.errors import InputError
from kosoado.files import replacing
from kosoado.knowledge.base import KnowledgeBase
from kosoado.syntax.cleaning import language_of
from kosoado.syntax.parser import Parser
from kosoado.training import ranker, tournaments
from kosoado.training.batches import Labelled, parse_gold
from kosoado.training.corpora import Gold, is_held_out
from kosoado.training.labels import LABELS
from kosoado.training.properties import train_properties
from kosoado.training.treebanks import Example, hindi_examples, japanese_examples, with_story_subjects

log = logging.getLogger("kosoado")
CONFIGURATION = "dS/C"
# From nothing; a model that is only adjusted takes _ADJUSTING.
_EPOCHS = {"ja-parser": 13, "hi-parser": 9, "ja-classifier": 8, "hi-classifier": 8, "encoder": 6, "hi-head": 5}
_ADJUSTING = 3
_SAMPLES = 160  # windows from which the encoder's quantisation is set


@dataclass
class Training:
    """Each method trains one part, from the labels that suit it."""

    folder: Folder
    train: Sequence[Gold] = ()
    dev: Sequence[Gold] = ()
    from_scratch: bool = False
    epochs: int | None = None
    pretrained: str = ""
    layers: int = 0
    share_hindi: bool = False
    written: list[Path] = field(default_factory=list)

    def _models(self) -> Models:
        return Models(KnowledgeBase(self.folder))

    def _epochs(self, name: str) -> int:
        return self.epochs or (_EPOCHS[name] if self.from_scratch else _ADJUSTING)

    def _write(self, name: str, write: Callable[[Path], object], **fitted_on: object) -> None:
        path = self.folder.path / "models" / name
        path.parent.mkdir(exist_ok=True)
        with replacing(path) as unfinished:
            write(unfinished)
            if path.suffix == ".onnx":
                stamp(unfinished, fitted_on)
        self.written.append(path)

    def _write_json(self, name: str, tables: dict[str, Any]) -> None:
        self._write(
            f"{name}.json", lambda path: path.write_text(json.dumps(tables, ensure_ascii=False) + "\n", "utf-8")
        )

    def _split(self, lang: Language, *keys: str) -> tuple[list[Labelled], list[Labelled], list[Labelled]]:
        """For networks, held out from them, and dev: the documents with any of these labels."""
        parser = Parser(self.folder)
        train, dev = (
            parse_gold([gold for gold in golds if gold.keys() & keys and language_of(gold["text"]) == lang], parser)
            for golds in (self.train, self.dev)
        )
        held_out = [item for item in train if is_held_out(item.gold)]
        return [item for item in train if not is_held_out(item.gold)] or held_out, held_out, dev

    def thesaurus(self, sources: Path) -> None:
        from kosoado.training.thesaurus import read_synonyms, read_wordnet, write_thesaurus

        if not ((sources / "nltk_data").is_dir() and (synonyms := next(sources.rglob("synonyms.txt"), None))):
            raise InputError(f"{sources} needs a folder nltk_data with both WordNets, and Sudachi's synonyms.txt")
        if not self.from_scratch:
            raise InputError(
                "a new thesaurus starts a new store, with no case frames: add --from-scratch if you mean that"
            )
        write_thesaurus(self.folder.path / STORE, *read_wordnet(sources / "nltk_data"), read_synonyms(synonyms))
        self.written.append(self.folder.path / STORE)

    def hindi_parser(self, treebank: list[Path], dev: list[Path]) -> None:
        examples = list(hindi_examples(treebank))
        examples += with_story_subjects(examples, self._models().knowledge.gazetteers.lists)
        self._parser("hi", examples, list(hindi_examples(dev)))

    def parser(self) -> None:
        train = japanese_examples(gold for gold in self.train if "words" in gold and not is_held_out(gold))
        self._parser("ja", list(train), list(japanese_examples(gold for gold in self.dev if "words" in gold)))

    def _parser(self, lang: Language, train: list[Example], dev: list[Example]) -> None:
        from kosoado.training.parser import train_parser

        if not self.from_scratch:
            raise InputError(
                "a parser is always trained anew, from this corpus alone: add --from-scratch if you mean that"
            )
        if train:
            self._write(
                f"{lang}-parser.onnx", lambda path: train_parser(lang, train, dev, path, self._epochs(f"{lang}-parser"))
            )

    def property(self) -> None:
        train, held_out, dev = self._split("ja", "nouns")
        if train:
            models = self._models()
            start = None if self.from_scratch else models.tables("property")
            self._write_json(
                "property",
                train_properties(train if train is held_out else train + held_out, dev, models.knowledge, start),
            )

    def classifier(self) -> None:
        for lang in get_args(Language):
            train, _, dev = self._split(lang, "relations", "pronouns", "anaphors")
            if train:
                from kosoado.training.classifier import train_classifier

                models, name = self._models(), f"{lang}-classifier"
                properties = models.properties("balanced") if lang == "ja" else None
                start = None if self.from_scratch else models.classifier(lang)
                self._write(
                    f"{name}.npz",
                    train_classifier(
                        train, dev, models.knowledge, properties, epochs=self._epochs(name), start=start
                    ).save,
                )

    def encoder(self) -> None:
        """Hindi changes the shared weights only if asked to: the treebank's licence must not reach them."""
        splits = {lang: self._split(lang, *LABELS) for lang in get_args(Language)}
        labelled = {lang: (train, dev) for lang, (train, _, dev) in splits.items() if train}
        if shared := {lang: own for lang, own in labelled.items() if lang == "ja" or self.share_hindi}:
            self._encoder(shared, is_frozen=False)
        if apart := {lang: own for lang, own in labelled.items() if lang not in shared}:
            self._encoder(apart, is_frozen=True)

    def _encoder(self, labelled: dict[Language, tuple[list[Labelled], list[Labelled]]], *, is_frozen: bool) -> None:
        import torch

        from kosoado.training import encoder_files as files
        from kosoado.training.encoder import frozen, lessons_of, train_encoder
        from kosoado.training.encoder_network import Body, Head

        def present(lang: Language) -> Head:
            return files.read_head(self.folder.find(f"models/{lang}-head.onnx"), len(relations_of(lang)))

        torch.manual_seed(0)
        path = self._models().encoder_path("hi" if is_frozen and not self.from_scratch else "ja")
        is_new = self.from_scratch and "ja" in labelled
        body = Body.pretrained(self.pretrained, self.layers) if is_new else files.read_body(path)
        japanese = Head(body.subwords.shape[1], len(relations_of("ja"))) if is_new else present("ja")
        # The present Hindi head knows the treebank, and would teach it to the shared weights.
        keeps_hindi_head = is_frozen and not self.from_scratch
        hindi = present("hi") if keeps_hindi_head else japanese.only(relations_of("ja").index("direct"))
        heads = {lang: japanese if lang == "ja" else hindi for lang in labelled}
        train, dev = ([item for own in labelled.values() for item in own[part]] for part in (0, 1))
        lessons, epochs = lessons_of(train, body), self._epochs("hi-head" if is_frozen else "encoder")
        # A checkpoint is resumed only by the run that made it.
        run = [[item.gold for item in train], is_frozen, self.from_scratch, self.pretrained, self.layers, epochs]
        checkpoint = self.folder.path / f"{hashlib.sha256(json.dumps(run).encode()).hexdigest()[:16]}.pt"
        states, rate = frozen(path) if is_frozen else body, 1 if self.from_scratch else 0.25
        train_encoder(states, heads, lessons, lessons_of(dev, body), epochs=epochs, rate=rate, checkpoint=checkpoint)
        if not is_frozen:
            samples = [lesson.subwords for lesson in lessons[:: len(lessons) // _SAMPLES + 1]]
            self._write("encoder.onnx", partial(files.write_body, body, samples))
            path = self.written[-1]
        for lang, head in heads.items():
            self._write(f"{lang}-head.onnx", partial(files.write_head, head), encoder=hash_of(path))

    def ranker(self, methods: Sequence[Method] = get_args(Method)) -> None:
        for lang in get_args(Language):
            train, held_out, dev = self._split(lang, *LABELS)
            if (
                lang == "ja"
                and self.from_scratch
                and "classic" in methods
                and any(item.gold.get("definite_nps") for item in train)
            ):
                self._write_json(
                    "tournaments",
                    tournaments.train_tournaments(tournaments.cases_of(train, self._models()), CONFIGURATION),
                )
            for method in sorted(methods) if any(item.answers.links for item in held_out) else ():
                log.info("fitting the %s ranker for %s on %d held-out documents", method, lang, len(held_out))
                engine = Engine(self._models(), method)
                start = None if self.from_scratch else engine.settings(lang)
                reads = [
                    ranker.read_all(engine, items, lang, start or ranker.untrained(engine, lang))
                    for items in (held_out, dev)
                ]
                self._write_json(f"{lang}-{method}", ranker.train_ranker(engine, reads[0], reads[1], lang, start))
