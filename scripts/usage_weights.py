"""Fits the weights of a user's exact counts, on documents that no network was trained on.

They are used twice: as they are, with a store built from other texts of their kinds; and with invented words for most
nouns and する verbs, with a store built to match. There a slot's nouns are drawn from a Chinese restaurant process and
the labelled one is the next draw, so the store has it only as often as a real one would.
"""

import json
import random
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from kosoado.core.document import Document, Word
from kosoado.core.gold import Gold
from kosoado.db.folder import Folder
from kosoado.discourse.methods import METHODS
from kosoado.knowledge.building import build
from kosoado.knowledge.corpus import Corpus
from kosoado.lang import FRAMING, LANGUAGES, has_frames
from kosoado.lang.ja.frames import compound_keys, predicate_keys
from kosoado.lang.ja.phrases import shape_of
from kosoado.resolver import Engines
from kosoado.scoring.features import matrix_of
from kosoado.scoring.usage_features import SLOTS, usage_features
from kosoado.training.batches import Labelled, parse_gold
from kosoado.training.corpora import is_held_out
from kosoado.training.maxent import fit_maxent
from kosoado.training.questions import groups_of, questions_of

FILE = "models/ja-usage.json"
PARTICLES = {"ga": "が", "wo": "を", "ni": "に"}
LETTERS = "ガギグゲゴザズゼゾダデドバビブベボパピプペポヌネモヨ"
LENGTH = 4
INVENTED = 0.7  # of the common nouns and する verbs
MOST_USES = 40  # of a slot
RIVALS = 0.15  # of a slot's other nouns, the share that stand in the same document
PENALTY = 1.0
chance = random.Random(0)


def invented() -> str:
    return "".join(chance.choices(LETTERS, k=LENGTH))


def is_invented(compound: str) -> bool:
    return set(compound[-LENGTH:]) <= set(LETTERS)


def in_jargon(document: Document) -> Document:
    names: dict[str, Word | None] = {}

    def renamed(word: Word) -> Word:
        if word.subpos not in ("普通名詞", "サ変名詞") or word.form:
            return word
        if word.key not in names:
            is_renamed, name = chance.random() < INVENTED, invented()
            names[word.key] = Word(name, name, name, "名詞", word.subpos) if is_renamed else None
        return names[word.key] or word

    sentences = []
    for sentence in document.sentences:
        words = list(map(renamed, sentence.words))
        phrases = [each._replace(shape=shape_of(tuple(words[each.start : each.stop]))) for each in sentence.phrases]
        sentences.append(replace(sentence, words=words, phrases=phrases))
    return replace(document, sentences=sentences)


def matching_corpus(item: Labelled) -> Iterator[str]:
    traits = [phrase.shape.traits for sentence in item.document.sentences for phrase in sentence.phrases]
    keys = [key for sentence in item.document.sentences for key in compound_keys(sentence)]
    nouns = {row: key for row, key in enumerate(keys) if traits[row].noun and not traits[row].pronoun}
    frames = [key for sentence in item.document.sentences for key in predicate_keys(sentence)]
    verbs = {
        frames[row]: row for row, own in enumerate(traits) if own.frame.removesuffix("する") not in ("", own.frame)
    }
    for verb, row in verbs.items():
        for role, particle in PARTICLES.items():
            right = [nouns[each] for each in sorted(item.answers.right(row, role)) if each in nouns]
            is_jargon = is_invented(verb.removesuffix("する")) or all(map(is_invented, right))
            if is_jargon and (right or chance.random() < RIVALS * 2):
                rivals = [noun for noun in nouns.values() if noun not in right]
                yield from (f"{noun}{particle}{verb}。\n" for noun in drawn(right, rivals))


def drawn(right: list[str], rivals: list[str]) -> list[str]:
    variety, tables = 10 ** chance.uniform(-1, 1.3), list[int]()
    for count in range(1 + round(MOST_USES ** chance.random())):
        tables.append(count if chance.random() < variety / (count + variety) else chance.choice(tables))
    names = {table: chance.choice(rivals) if rivals and chance.random() < RIVALS else invented() for table in tables}
    names |= {tables[-1]: chance.choice(right)} if right else {}
    return [names[table] for table in tables[:-1]]


def built(path: Path, over: Folder, texts: Iterable[str]) -> Folder:
    """With weights of zero, so that the scores are those that the weights will be added to."""
    folder = Folder(path, (over.path, *over.below))
    folder.write(FILE, json.dumps({method: {} for method in METHODS}))
    folder.write("corpus.txt", "".join(texts))
    # A layer could lie only on the package's store.
    build(folder, Corpus([path / "corpus.txt"], has_frames), FRAMING, jobs=1, kept=lambda whole: whole)
    return folder


def weights(method: str, cases: list[tuple[Folder, list[Labelled]]]) -> dict[str, float]:
    parts = [
        part for folder, items in cases for part in questions_of(Engines.open(folder, method).of("ja"), items, [*SLOTS])
    ]
    features = [usage_features(part.pairs, part.role) for part in parts]
    scores, right = (np.concatenate([getattr(part, name) for part in parts]) for name in ("scores", "right"))
    matrix = np.concatenate([*map(matrix_of, features)]).astype(float)
    fitted = fit_maxent(matrix, groups_of(parts), right, penalty=PENALTY, offsets=scores)
    return dict(zip(features[0], fitted.round(3).tolist(), strict=True))


def fit_usage(folder: Folder, train: Sequence[Gold]) -> None:
    chance.seed(0)
    items = parse_gold(filter(is_held_out, train), LANGUAGES["ja"], Engines.open(folder, "classic").models)
    jargon = [item._replace(document=in_jargon(item.document)) for item in items]
    others = (f"{gold['text']}\n\n" for gold in train if not is_held_out(gold))
    matching = (line for item in jargon for line in matching_corpus(item))
    with tempfile.TemporaryDirectory() as scratch:
        cases = [
            (built(Path(scratch, "real"), folder, others), items),
            (built(Path(scratch, "invented"), folder, matching), jargon),
        ]
        folder.write(FILE, json.dumps({method: weights(method, cases) for method in METHODS}, indent=1) + "\n")
