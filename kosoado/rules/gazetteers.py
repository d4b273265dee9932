"""Word lists: a word a line, with # before a comment."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from kosoado.core.document import Phrase, Sentence
from kosoado.core.errors import KnowledgeError
from kosoado.core.text import fold, squeezed
from kosoado.rules.spellings import Spellings
from kosoado.rules.vocabulary import Scopes

type Words = dict[str, tuple[Path, int]]  # to the file and line that hold each


class Entry(NamedTuple):
    gazetteer: str
    word: str
    line: int
    file: str


def compile_gazetteer(text: str, file: Path) -> Words:
    lines = (" ".join(line.partition("#")[0].split()) for line in fold(text).split("\n"))
    return {word: (file, line) for line, word in reversed(list(enumerate(lines, 1))) if word}


class Gazetteers:
    def __init__(self, lists: dict[str, Words], scopes: Scopes, own: Iterable[Entry] = ()) -> None:
        """`own` are the entries that the user added."""
        self.lists, self._scopes = lists, scopes
        self._by_language = {
            lang: [(name, words) for name, words in lists.items() if name.startswith(f"{lang}/")] for lang in scopes
        }
        self.own: dict[str, list[Entry]] = {}
        for entry in own:
            self.own.setdefault(squeezed(entry.word), []).append(entry)
        self._spellings = Spellings(self.own)
        self.entries = lru_cache(1 << 14)(self._entries)
        for names in (pair for scope in scopes.values() for pair in scope.exclusive_lists):
            first, second = (lists.get(name, {}) for name in names)
            if both := sorted(first.keys() & second.keys()):
                places = [
                    "{} is in {}, line {}, and in {}, line {}".format(w, *first[w], *second[w]) for w in both[:10]
                ]
                more = f" (and {len(both) - 10} more)" if len(both) > 10 else ""
                raise KnowledgeError(f"{'; '.join(places)}{more}: keep a word in only one of them")

    def _entries(self, lang: str, word: str, lemma: str) -> tuple[Entry, ...]:
        """A word that is listed as it stands is no inflection of another: खाना is not खान."""
        word, lemma = fold(word), fold(lemma)
        forms = self._scopes[lang].dictionary_forms(word)
        lists = self._by_language[lang]
        for form in dict.fromkeys((word, *([lemma] if lemma in forms else []), *forms[1:], lemma)):
            if found := [
                Entry(name, form, words[form][1], str(words[form][0])) for name, words in lists if form in words
            ]:
                return tuple(found)
        return ()

    def of_phrase(self, lang: str, sentence: Sentence, phrase: Phrase) -> tuple[Entry, ...]:
        """The head's entries, and the user's that spell the phrase in any other way."""
        traits, scope = phrase.shape.traits, self._scopes[lang]
        of_head = self.entries(lang, traits.word, traits.lemma)
        words = self._spellings.naming(sentence, phrase, scope.citation_forms)
        spelt = [
            entry
            for word in words
            for entry in self.own[word]
            if entry.gazetteer.startswith(f"{lang}/") and entry.word not in (fold(traits.word), fold(traits.lemma))
        ]
        # What the user says of a whole name overrules what its last word is alone.
        kinds = {name for pair in scope.exclusive_lists for name in pair}
        if any(entry.gazetteer in (*kinds, *scope.overruling_lists) for entry in spelt):
            of_head = tuple(entry for entry in of_head if entry.gazetteer not in kinds)
        return tuple(dict.fromkeys((*of_head, *spelt)))
