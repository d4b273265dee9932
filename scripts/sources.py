"""The folder of corpora that docs/data.md lays out, and each language's labelled documents."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from kosoado.core.errors import InputError
from kosoado.core.files import read_text
from kosoado.core.gold import Gold
from kosoado.lang import LANGUAGES, language_of
from kosoado.training.corpora import read_gold

THESAURI, RAW = "thesauri", "raw-ja"
EARLIER_ENCODER = "encoder.onnx"  # of version 0.1.0
TREEBANK, TREEBANK_DEV = ("hdtb/Training", "hdtb/conversation"), "hdtb/Development"
TRANSCRIPTS = "transcripts/realpersonachat.jsonl", "transcripts/multipartychat.jsonl"
LITERARY, PUD = "hindi-text/literary/discourse_dataset.json", "hindi-text/pud/hi_pud-ud-test.conllu"
_SPLITS = "train", "dev"
_CONVERTED = {"ja": "parties", "hi": "hindi"}  # under gold/
_KNP = {"KWDLC": "id/split_for_pas", "WikipediaAnnotatedCorpus": "id", "KNB": "id", "J-CRe3": "id"}  # with their lists


class Splits(NamedTuple):
    train: list[Gold]
    dev: list[Gold]


@dataclass
class Sources:
    root: Path
    labels: Path
    _read: dict[str, Splits] = field(default_factory=dict)

    def check(self, *more: str) -> None:
        """Names all that is missing at once, and not hours into the run."""
        names = [THESAURI, RAW, *TREEBANK, TREEBANK_DEV, *TRANSCRIPTS, LITERARY, PUD, *more]
        names += [f"{corpus}/knp" for corpus in _KNP]
        names += [f"{corpus}/{ids}/{split}.id" for corpus, ids in _KNP.items() for split in _SPLITS]
        paths = [self.labels, *(self.root / name for name in names)]
        paths += [self._converted(lang, split) for lang in _CONVERTED for split in _SPLITS]
        if missing := [str(path) for path in paths if not path.exists()]:
            raise InputError("\n  ".join(["these are missing; docs/data.md says what they are:", *missing]))

    def splits(self, lang: str) -> Splits:
        """A language's stages see no other language's documents."""
        if lang not in self._read:
            train, dev = (
                read_gold([*self._own_labels(lang), self._converted(lang, split)], texts=self.root, split=split)
                for split in _SPLITS
            )
            for corpus in self._knp_corpora() if lang == "ja" else ():
                train += corpus.train
                dev += corpus.dev
            self._read[lang] = Splits(
                *([gold for gold in own if language_of(gold["text"]) is LANGUAGES[lang]] for own in (train, dev))
            )
        return self._read[lang]

    def own_training(self, lang: str) -> list[Gold]:
        return read_gold(self._own_labels(lang), texts=self.root, split="train")

    def labelled_texts(self, lang: str) -> list[str]:
        """Of every split, and of every evaluation set under gold/."""
        others = read_gold([*self._own_labels(lang), *self.root.glob("gold/*.jsonl*")], texts=self.root)
        return [gold["text"] for golds in (*self.splits(lang), others) for gold in golds]

    def _own_labels(self, lang: str) -> list[Path]:
        return sorted(self.labels.glob(f"{lang}-*.jsonl"))

    def _converted(self, lang: str, split: str) -> Path:
        plain = self.root / f"gold/{_CONVERTED[lang]}-{split}.jsonl"
        return min(plain.parent.glob(f"{plain.name}*"), default=plain)  # it may be compressed

    def _knp_corpora(self) -> Iterator[Splits]:
        for corpus, ids in _KNP.items():
            train_ids, dev_ids = (self.root / corpus / ids / f"{split}.id" for split in _SPLITS)
            golds = read_gold([self.root / corpus / "knp"], ids=[train_ids, dev_ids])
            dev = set(read_text(dev_ids).split())
            yield Splits(
                [gold for gold in golds if gold["id"] not in dev], [gold for gold in golds if gold["id"] in dev]
            )
