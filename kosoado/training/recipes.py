"""`kosoado train`: which labels go to which trainer, and where each model is written."""

import json
import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from kosoado.core.errors import InputError
from kosoado.core.files import replacing
from kosoado.core.gold import Gold
from kosoado.db.folder import STORE, Folder
from kosoado.discourse.methods import METHODS
from kosoado.engine import Engine
from kosoado.lang import LANGUAGES
from kosoado.language import Language
from kosoado.models.layout import HEAD_LAYOUT
from kosoado.models.stamps import hash_of, stamp
from kosoado.resolver import knowledge_of
from kosoado.scoring.trained import Models
from kosoado.syntax.parser import Example
from kosoado.training import ranker, tournaments
from kosoado.training.batches import Labelled, parse_gold, read_all
from kosoado.training.corpora import is_held_out
from kosoado.training.corrections import added, train_corrections
from kosoado.training.encoder_plan import EncoderPlan
from kosoado.training.labels import LABELS
from kosoado.training.properties import train_properties

log = logging.getLogger("kosoado")
CONFIGURATION = "dS/C"
_EPOCHS, _ADJUSTING = 6, 3  # of a classifier from nothing, and of the present one


@dataclass
class Training:
    """Each method trains one part, from the labels that suit it."""

    folder: Folder
    train: Sequence[Gold] = ()
    dev: Sequence[Gold] = ()
    from_scratch: bool = False
    epochs: int | None = None
    encoder_plan: EncoderPlan = field(default_factory=EncoderPlan)
    written: list[Path] = field(default_factory=list)
    tallies: dict[str, Counter[str]] = field(default_factory=dict)  # of the corrections, by language and method

    def _models(self) -> Models:
        return Models(knowledge_of(self.folder))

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

    def _splits(self, *keys: str) -> Iterator[tuple[Language, list[Labelled], list[Labelled], list[Labelled]]]:
        """Each language's documents with any of these labels: for networks, held out from them, and dev."""
        models = self._models()
        for language in LANGUAGES.values():
            train, dev = (
                parse_gold([gold for gold in golds if gold.keys() & keys], language, models)
                for golds in (self.train, self.dev)
            )
            held_out = [item for item in train if is_held_out(item.gold)]
            if train:
                yield language, [item for item in train if not is_held_out(item.gold)] or held_out, held_out, dev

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

    def hindi_parser(self, corpora: list[Path], dev: list[Path]) -> None:
        from kosoado.lang.hi import record, treebank

        examples = list(treebank.hindi_examples(corpora))
        examples += treebank.with_story_subjects(examples, self._models().knowledge.gazetteers.lists)
        self._parser(record.HINDI, examples, list(treebank.hindi_examples(dev)))

    def parser(self) -> None:
        for language in LANGUAGES.values():
            train = language.schooling.examples_of(
                gold for gold in self.train if "words" in gold and not is_held_out(gold)
            )
            self._parser(
                language,
                list(train),
                list(language.schooling.examples_of(gold for gold in self.dev if "words" in gold)),
            )

    def _parser(self, language: Language, train: list[Example], dev: list[Example]) -> None:
        from kosoado.training.parser import train_parser

        if not self.from_scratch:
            raise InputError(
                "a parser is always trained anew, from this corpus alone: add --from-scratch if you mean that"
            )
        if train:
            write = partial(
                train_parser, language.grammar, train, dev, epochs=self.epochs or language.schooling.parser_epochs
            )
            self._write(
                f"{language.code}-parser.onnx",
                write,
                features=[*language.grammar.word_features(train[0].sentence.words[0])],
            )

    def property(self) -> None:
        for language, train, held_out, dev in (own for own in self._splits("nouns") if own[0].profile.has_properties):
            models, everything = self._models(), train if train is held_out else train + held_out
            start = None if self.from_scratch else models.tables("property")
            self._write_json("property", train_properties(everything, dev, language.profile, models.knowledge, start))

    def corrections(self) -> None:
        for language, train, held_out, _ in self._splits("anaphors", "pronouns"):
            models, layers, file = self._models(), {}, f"{language.code}-corrections"
            for name, method in METHODS.items():
                fitted = train_corrections(
                    Engine(models, language, method), train if train is held_out else train + held_out
                )
                layers[name] = added(models.tables(file)[name] if models.has(file) else {}, fitted.layers)
                self.tallies[f"{language.code} {name}"] = fitted.tally
            if any(layers.values()):
                self._write_json(file, layers)

    def classifier(self) -> None:
        for language, train, _, dev in self._splits("relations", "pronouns", "anaphors"):
            from kosoado.training.classifier import train_classifier

            models = self._models()
            start = None if self.from_scratch else models.classifier(language.profile)
            trained = train_classifier(
                train, dev, language, models, epochs=self.epochs or (_ADJUSTING if start else _EPOCHS), start=start
            )
            self._write(f"{language.code}-classifier.npz", trained.save)

    def encoder(self) -> None:
        from kosoado.training.encoder_recipe import trained_files

        for language, train, _, dev in self._splits(*LABELS):
            plan = self.encoder_plan._replace(epochs=self.epochs, is_new=self.from_scratch)
            if writers := trained_files(plan, language, self._models(), train, dev):
                self._write(f"{language.code}-encoder.onnx", writers[0])
                self._write_head(language, writers[1], self.written[-1])

    def pruned_encoder(self, earlier: Path) -> None:
        """One that all the languages share, from the labels of one."""
        from kosoado.training.pruning_recipe import pruned_files

        language, train, _, dev = next(self._splits(*LABELS))
        plan = self.encoder_plan._replace(epochs=self.epochs)
        body, head = pruned_files(earlier, plan, language, self._models(), train, dev)
        self._write("encoder.onnx", body)
        self._write_head(language, head, self.written[-1])

    def head(self, encoder: Path | None = None) -> None:
        """By default, over the encoder that the present head is on."""
        from kosoado.training.encoder_recipe import trained_head

        for language, train, _, dev in self._splits(*LABELS):
            plan, models = EncoderPlan(epochs=self.epochs, is_new=self.from_scratch), self._models()
            under = encoder or models.encoder_path(language.code)
            if writer := trained_head(under, plan, language, models, train, dev):
                self._write_head(language, writer, under)

    def _write_head(self, language: Language, write: Callable[[Path], object], encoder: Path) -> None:
        fitted_on = HEAD_LAYOUT | {"relations": language.profile.relations, "encoder": hash_of(encoder)}
        self._write(f"{language.code}-head.onnx", write, **fitted_on)

    def ranker(self) -> None:
        for language, train, held_out, dev in self._splits(*LABELS):
            if self.from_scratch and any(item.gold.get("definite_nps") for item in train):
                cases = tournaments.cases_of(train, language, models := self._models())
                fitted_on = cases.contest.names | {"noun vectors": models.knowledge.store.space}
                self._write_json(
                    "tournaments", tournaments.train_tournaments(cases, CONFIGURATION) | {"fitted on": fitted_on}
                )
            for name in sorted(METHODS) if any(item.answers.links for item in held_out) else ():
                log.info("fitting the %s ranker for %s on %d held-out documents", name, language.code, len(held_out))
                engine = Engine(self._models(), language, METHODS[name])
                start = None if self.from_scratch else engine.settings()
                reads = [read_all(engine, items, start or ranker.untrained(engine)) for items in (held_out, dev)]
                self._write_json(f"{language.code}-{name}", ranker.train_ranker(engine, reads[0], reads[1], start))
