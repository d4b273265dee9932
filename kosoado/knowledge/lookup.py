"""The knowledge base, asked by word."""

from dataclasses import dataclass

import numpy as np

from kosoado.core.document import Phrase
from kosoado.core.text import fold
from kosoado.db.examples import ANY, MARKERS, POOLED, Slot, unpack
from kosoado.db.folder import Folder
from kosoado.knowledge.base import KnowledgeBase
from kosoado.knowledge.counting import Framing
from kosoado.knowledge.frames import CaseFrame
from kosoado.rules.vocabulary import Scopes
from kosoado.syntax.parser import Parser


@dataclass(frozen=True)
class Noun:
    word: str
    category: str
    agent: bool
    classes: list[list[str]]  # for each sense, from the narrowest class to the broadest
    neighbours: list[tuple[str, float]]
    modifiers: dict[str, int]  # the A of "AのB"
    type: str


class Knowledge(KnowledgeBase):
    def __init__(self, folder: Folder, scopes: Scopes, framing: Framing) -> None:
        super().__init__(folder, scopes)
        self._framing, self._parser = framing, Parser(folder)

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
        noun, phrase = self._noun_id(word), self._phrase(word + self._framing.genitive)
        if noun == ANY or phrase is None or (not phrase.shape.traits.noun and fold(word) not in self.thesaurus.ids):
            return None
        key, traits, genitive = self.thesaurus.words[noun], phrase.shape.traits, self._framing.genitive
        # A noun that is too rare for a vector of its own stands as its ending, but may have its own associations.
        pooled = self.case_frames.of(f"{traits.lemma}{genitive}", POOLED, POOLED) or self.case_frames.of(
            f"{key}{genitive}", POOLED, POOLED
        )
        modifiers = pooled[0].slots["no"].examples if pooled and "no" in pooled[0].slots else {}
        return Noun(
            key,
            traits.category,
            self._framing.is_agent(traits, phrase.name),
            self.thesaurus.classes_of(noun),
            self.thesaurus.neighbours(noun, 10),
            modifiers,
            traits.term_type or self.thesaurus.type_of(noun),
        )

    def associations(self, count: int) -> list[tuple[str, str, int]]:
        """The commonest "AのB", as A, B and how often."""
        frames = self.case_frames
        heads, _, slots, nouns = unpack(frames.keys)
        rows = np.flatnonzero((slots == Slot.NO) & (nouns >= len(MARKERS)))
        rows = rows[np.argsort(-frames.counts[rows].astype(np.int64), kind="stable")[:count]]
        return [
            (self.thesaurus.words[nouns[row]], frames.names[heads[row]][:-1], int(frames.counts[row])) for row in rows
        ]

    def _noun_id(self, word: str) -> int:
        """Read before a genitive, since alone いぬ reads as a verb."""
        phrase, ids = self._phrase(word + self._framing.genitive), self.thesaurus.ids
        if phrase is None or not phrase.shape.traits.noun:
            return ids.get(fold(word), ANY)
        traits = phrase.shape.traits
        if known := (traits.word == word and ids.get(traits.lemma)) or ids.get(fold(word)):
            return known
        # Out of context, only the dictionary can say that a word is a name.
        is_listed = all(
            each.reading for sentence in self._framing.grammar.segment(word).sentences for each in sentence.words
        )
        return self.thesaurus.id_of(self._framing.noun_key(traits, "") if is_listed else traits.lemma)

    def _phrase(self, word: str) -> Phrase | None:
        document = self._framing.grammar.segment(word, dictionary=self.dictionary)
        sentences = self._parser.parse([document], self._framing.grammar)[0].sentences
        return sentences[0].phrases[-1] if sentences else None
