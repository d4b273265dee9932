"""Everything in a knowledge-base folder, read at one moment."""

import shutil
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from sqlalchemy import func, select

from kosoado.db import schema
from kosoado.db.folder import SHIPPED, STORE, Folder
from kosoado.db.store import damaged, open_store, read_columns
from kosoado.document import Phrase
from kosoado.files import replacing
from kosoado.knowledge.frames import POOLED, SLOT, CaseFrame, Frames, unpack
from kosoado.knowledge.thesaurus import ANY, MARKERS, Thesaurus, is_agent, noun_key
from kosoado.rules.loading import CompiledFiles
from kosoado.syntax.cleaning import fold
from kosoado.syntax.parser import Parser, segment

_AS_NOUN = "の"  # alone, いぬ reads as a verb


@dataclass(frozen=True)
class Noun:
    word: str
    category: str
    agent: bool
    classes: list[list[str]]  # for each sense, from the narrowest class to the broadest
    neighbours: list[tuple[str, float]]
    modifiers: dict[str, int]  # the A of "AのB"


class KnowledgeBase:
    def __init__(self, folder: Folder, parser: Parser | None = None) -> None:
        self.folder = folder
        self._parser = parser or Parser()
        with open_store(folder.find(STORE)) as connection:
            self.thesaurus = Thesaurus(read_columns(connection, schema.nouns), read_columns(connection, schema.classes))
            self._columns = read_columns(connection, schema.predicates), read_columns(connection, schema.examples)
            self._files = CompiledFiles(folder, connection, lambda: self.thesaurus.class_ids)
            totals = select(schema.sources.c.corpus, func.sum(schema.sources.c.sentences)).group_by("corpus")
            self.corpora: dict[str, int] = dict(connection.execute(totals).all())
        self.rules, self.gazetteers = self._files.rules, self._files.gazetteers

    @cached_property
    def case_frames(self) -> Frames:
        return Frames(*self._columns, self.thesaurus)

    def frames(self, predicate: str) -> list[CaseFrame]:
        """A predicate's case frames in every voice, or in the one that its form shows (積まれる)."""
        phrase = self._phrase(predicate)
        name = fold(predicate.strip())
        if name not in self.case_frames.ids and phrase:
            name = phrase.shape.traits.frame
        names = [known for known in self.case_frames.names if known == name or known.startswith(f"{name}:")]
        frames = [frame for known in names for frame in self.case_frames.of(known)]
        return sorted(frames, key=lambda frame: (frame.voice != "active", frame.voice, -frame.count))

    def similarity(self, first: str, second: str) -> float:
        """From 0 to 1. A word that the store knows nothing about is similar only to itself."""
        if fold(first) == fold(second):
            return 1.0
        nouns = np.array([self._noun_id(first)]), np.array([self._noun_id(second)])
        return round(float(self.thesaurus.similarity(*nouns)[0]), 3)

    def noun(self, word: str) -> Noun | None:
        noun, phrase = self._noun_id(word), self._phrase(word + _AS_NOUN)
        if noun == ANY or phrase is None or (not phrase.shape.traits.noun and fold(word) not in self.thesaurus.ids):
            return None
        key, traits = self.thesaurus.words[noun], phrase.shape.traits
        classes = [self.thesaurus.classes_above(sense) for sense in self.thesaurus.senses[noun] if sense]
        # A noun that is too rare for a vector of its own stands as its ending, but may have its own associations.
        pooled = self.case_frames.of(f"{traits.lemma}の", POOLED, POOLED) or self.case_frames.of(
            f"{key}の", POOLED, POOLED
        )
        modifiers = pooled[0].slots["no"].examples if pooled and "no" in pooled[0].slots else {}
        return Noun(
            key, traits.category, is_agent(traits, phrase.name), classes, self.thesaurus.neighbours(noun, 10), modifiers
        )

    def associations(self, count: int) -> list[tuple[str, str, int]]:
        """The commonest "AのB", as A, B and how often."""
        frames = self.case_frames
        heads, _, slots, nouns = unpack(frames.keys)
        rows = np.flatnonzero((slots == SLOT["no"]) & (nouns >= len(MARKERS)))
        rows = rows[np.argsort(-frames.counts[rows].astype(np.int64), kind="stable")[:count]]
        return [
            (self.thesaurus.words[nouns[row]], frames.names[heads[row]][:-1], int(frames.counts[row])) for row in rows
        ]

    def _noun_id(self, word: str) -> int:
        phrase, ids = self._phrase(word + _AS_NOUN), self.thesaurus.ids
        if phrase is None or not phrase.shape.traits.noun:
            return ids.get(fold(word), ANY)
        traits = phrase.shape.traits
        if known := (traits.word == word and ids.get(traits.lemma)) or ids.get(fold(word)):
            return known
        # Out of context, only the dictionary can say that a word is a name.
        is_listed = all(each.reading for sentence in segment(word, "ja").sentences for each in sentence.words)
        return self.thesaurus.id_of(noun_key(traits, "") if is_listed else traits.lemma)

    def _phrase(self, word: str) -> Phrase | None:
        sentences = self._parser.parse([segment(word, "ja")])[0].sentences
        return sentences[0].phrases[-1] if sentences else None

    def check(self) -> dict[str, int]:
        """Reads the whole store for damage, and says what it holds."""
        with open_store(self.folder.find(STORE)) as connection:
            verdict = connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar()
        keys = self.case_frames.keys
        predicates, frames, slots, nouns = unpack(keys)
        if verdict != "ok":
            raise damaged(self.folder.find(STORE), verdict)
        if (
            (np.diff(keys) <= 0).any()
            or (nouns >= len(self.thesaurus.words)).any()
            or (predicates >= len(self.case_frames.names)).any()
        ):
            raise damaged(self.folder.find(STORE), "examples are out of order or range")
        is_frame = (frames != POOLED) & (slots == 0)
        return {
            "corpus sentences": sum(self.corpora.values()),
            "predicates": len(np.unique(predicates[is_frame])),
            "case frames": int(is_frame.sum()),
            "nouns": len(self.thesaurus.words),
            "thesaurus classes": len(self.thesaurus.class_names) - 1,
            "property rules": sum(not rule.roles for rule in self.rules),
            "link rules": sum(bool(rule.roles) for rule in self.rules),
            **{f"gazetteer {name}": len(words) for name, words in self.gazetteers.lists.items()},
        }

    def update_store(self) -> None:
        """Brings the folder's own store up to date with its rule and gazetteer files."""
        store = self.folder.path / STORE
        if self._files.store_is_stale and store.exists() and self.folder.path != SHIPPED:
            with self.folder.locked(), replacing(store) as copy:
                shutil.copyfile(store, copy)
                with open_store(copy, "rw") as connection:
                    self._files.update_store(connection)
