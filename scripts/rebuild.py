"""Makes the store and every shipped model from the corpora in SOURCES and the project's labels.

OUT becomes a knowledge-base folder. Give the same command again to resume. docs/data.md lays out SOURCES.
"""

import argparse
import json
import logging
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import raw_text
import sources
import usage_weights
from kosoado.core.errors import InputError, KosoadoError
from kosoado.core.files import replacing, writing
from kosoado.db.folder import SHIPPED, STORE, Folder
from kosoado.db.store import Store, no_usage
from kosoado.knowledge.building import build
from kosoado.knowledge.corpus import Corpus
from kosoado.lang import FRAMING, LANGUAGES, has_frames
from kosoado.training.corpora import is_held_out
from kosoado.training.encoder_plan import LAYERS, STUDENT, TEACHER, EncoderPlan
from kosoado.training.recipes import Training
from kosoado.training.staging import adopt, staging_over

LABELS = Path(__file__).parent.parent / "labels"
STAGES = "stages"  # under OUT: a note of each finished stage, and what is made but does not ship
_ENCODER = "models/encoder.onnx"
_THINNED = 100  # a pruned encoder, which trains on a CPU, reads one raw passage in so many
log = logging.getLogger("kosoado")


class Stage(NamedTuple):
    name: str
    lang: str | None  # it stands on the earlier stages of this language, or of all
    files: Sequence[str]  # under OUT
    run: Callable[[], object]


@dataclass
class Rebuild:
    sources: sources.Sources
    out: Path
    plan: EncoderPlan | None  # for new encoders; without one, the earlier release's is pruned
    epochs: int | None
    jobs: int | None

    def __post_init__(self) -> None:
        self.notes = Folder(self.out / STAGES)
        # The bare thesaurus lies under OUT, so the store can always start from it again.
        self.folder = Folder(self.out, (self.notes.path, SHIPPED))

    def stages(self) -> list[Stage]:
        def trained(lang: str, part: str, *names: str, given: Sequence[Path] = ()) -> Stage:
            files = [f"models/{name}" for name in names]
            return Stage(f"{lang}-{part}", lang, files, partial(self._train_part, lang, part, *given))

        def sampled(lang: str) -> Stage:
            return Stage(f"{lang}-raw", lang, [_raw_file(lang)], partial(self._sample, lang))

        prune = partial(self._train_part, "ja", "pruned_encoder", self.sources.root / sources.EARLIER_ENCODER)
        pruned = [
            Stage("encoder", None, [_ENCODER, "models/ja-head.onnx"], prune),
            trained("hi", "head", "hi-head.onnx", given=[self.out / _ENCODER]),
        ]
        new = [trained(lang, "encoder", f"{lang}-encoder.onnx", f"{lang}-head.onnx") for lang in LANGUAGES]
        return [
            Stage("thesaurus", "ja", [f"{STAGES}/{STORE}"], self._thesaurus),
            trained("ja", "parser", "ja-parser.onnx"),
            Stage("store", "ja", [STORE], self._store),
            trained("ja", "property", "property.json"),
            trained("ja", "classifier", "ja-classifier.npz"),
            sampled("ja"),
            Stage("hi-parser", "hi", ["models/hi-parser.onnx"], self._hindi_parser),
            trained("hi", "classifier", "hi-classifier.npz"),
            sampled("hi"),
            *(new if self.plan else pruned),
            trained("ja", "ranker", "tournaments.json", "ja-classic.json", "ja-full.json"),
            Stage("ja-usage", "ja", [usage_weights.FILE], self._usage),
            trained("hi", "ranker", "hi-classic.json", "hi-full.json"),
        ]

    def run(self) -> None:
        stages = self.stages()
        with self.notes.locked():
            for at, stage in enumerate(stages):
                if self._note(stage).exists() and not self._missing(stage):
                    log.info("== %s: finished already", stage.name)
                    continue
                log.info("== %s", stage.name)
                for outdated in _standing_on(stages[at:]):
                    self._forget(outdated)
                started = time.monotonic()
                stage.run()
                if missing := self._missing(stage):  # the package's own would stand in, unnoticed
                    raise InputError(f"{stage.name} found no labels to make {', '.join(missing)} from")
                self.notes.write(self._note(stage).name, f"{time.monotonic() - started:.0f} seconds\n")

    def install(self, package: Path) -> None:
        for name in (name for stage in self.stages() for name in stage.files if not name.startswith(STAGES)):
            with replacing(package / name) as unfinished:
                (self.out / name).copy(unfinished)
            log.info("Wrote %s", package / name)

    def _note(self, stage: Stage) -> Path:
        return self.notes.path / f"{stage.name}.done"

    def _missing(self, stage: Stage) -> list[str]:
        return [name for name in stage.files if not (self.out / name).exists()]

    def _forget(self, stage: Stage) -> None:
        for path in (self._note(stage), *(self.out / name for name in stage.files)):
            path.unlink(missing_ok=True)

    def _train(self, folder: Folder, part: Callable[[Training], None]) -> None:
        """A stage's files arrive together, and its checkpoints last until they do."""
        training = Training(staging_over(folder), from_scratch=True, epochs=self.epochs)
        part(training)
        adopt(training.folder, training.written, folder)

    def _train_part(self, lang: str, part: str, *given: Path) -> None:
        def run(training: Training) -> None:
            training.train, training.dev = self.sources.splits(lang)
            raw = [self.out / _raw_file(each) for each in ([lang] if self.plan else LANGUAGES)]
            training.encoder_plan = (self.plan or EncoderPlan())._replace(raw=raw)
            getattr(training, part)(*given)

        self._train(self.folder, run)

    def _thesaurus(self) -> None:
        self._train(self.notes, lambda training: training.thesaurus(self.sources.root / sources.THESAURI))

    def _hindi_parser(self) -> None:
        *train, dev = (self.sources.root / name for name in (*sources.TREEBANK, sources.TREEBANK_DEV))
        self._train(self.folder, lambda training: training.hindi_parser(train, [dev]))

    def _store(self) -> None:
        corpus = Corpus(sorted((self.sources.root / sources.RAW).glob("*.txt*")), has_frames, "utf-8")
        learnt = build(self.folder, corpus, FRAMING, jobs=self.jobs, progress=log.info, kept=_as_shipped)
        if learnt.problems:
            raise InputError("\n".join(learnt.problems))

    def _sample(self, lang: str) -> None:
        items = self._raw_items(lang)
        with writing(self.out / _raw_file(lang)) as file:
            for item in items:
                print(json.dumps(item, ensure_ascii=False), file=file)

    def _raw_items(self, lang: str) -> Iterator[raw_text.Item]:
        # Japanese uses the pruned encoder too, so the Hindi treebank's licence must not reach it.
        if lang == "hi" and not self.plan:
            return ({"text": gold["text"]} for gold in self.sources.own_training(lang) if not is_held_out(gold))
        items = raw_text.SAMPLERS[lang](self.sources.root, raw_text.Labelled(self.sources.labelled_texts(lang)))
        return items if self.plan else islice(items, 0, None, _THINNED)

    def _usage(self) -> None:
        usage_weights.fit_usage(self.folder, self.sources.splits("ja").train)


def _standing_on(stages: Sequence[Stage]) -> Iterator[Stage]:
    """The first, and those of the later ones that it outdates."""
    outdates_all = False
    for stage in stages:
        outdates_all |= stage.lang is None
        if outdates_all or stage.lang == stages[0].lang:
            yield stage


def _raw_file(lang: str) -> str:
    return f"{STAGES}/{lang}-raw.jsonl"


def _as_shipped(store: Store) -> Store:
    """Whole, even if its thesaurus is the package's. Exact counts and sentences' hashes are for users' corpora."""
    return replace(store, usage=no_usage(), counted=[])


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", metavar="SOURCES", type=Path)
    parser.add_argument("out", metavar="OUT", type=Path)
    parser.add_argument("--install", action="store_true", help="at the end, put the files into the package")
    parser.add_argument("--labels", metavar="DIR", type=Path, default=LABELS, help="in place of the project's")
    parser.add_argument("--new-encoders", action="store_true", help="distil one for each language; it needs a GPU")
    parser.add_argument("--pretrained", metavar="NAME", default=STUDENT, help="the student, or its folder")
    parser.add_argument("--teacher", metavar="NAME", default=TEACHER, help="the teacher, or its folder")
    parser.add_argument("--epochs", metavar="N", type=int, help="for every network, in place of its own number")
    parser.add_argument("--jobs", metavar="N", type=int, help="that count the raw corpus; by default, one a core")
    options = parser.parse_args(arguments)
    try:
        corpora = sources.Sources(options.sources, options.labels)
        corpora.check(*raw_text.FILES.values(), *([] if options.new_encoders else [sources.EARLIER_ENCODER]))
        plan = EncoderPlan(options.pretrained, LAYERS, options.teacher) if options.new_encoders else None
        rebuild = Rebuild(corpora, _opened(options.out), plan, options.epochs, options.jobs)
        rebuild.run()
        if options.install:
            rebuild.install(SHIPPED)
    except (KosoadoError, OSError) as error:
        sys.exit(f"rebuild: {error}")


def _opened(out: Path) -> Path:
    """Never a user's own folder, whose models would be lost and whose rules would be trained on."""
    if not (out / STAGES).is_dir():
        if out.is_dir() and any(out.iterdir()):
            raise InputError(f"{out} is not from an earlier rebuild, and nothing was changed: choose a new folder")
        (Folder.create(out).path / STAGES).mkdir()
    return out.absolute()


if __name__ == "__main__":
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    main()
