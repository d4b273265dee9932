"""Word lists: a word a line, with # before a comment."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from kosoado.errors import KnowledgeError
from kosoado.syntax.cleaning import fold
from kosoado.syntax.hindi_tables import dictionary_forms

Words = dict[str, int]  # to the line that holds each

_EXCLUSIVE = (
    ("hi/animate-nouns", "hi/inanimate-nouns"),
    ("hi/animate-pronouns", "hi/inanimate-pronouns"),
    ("hi/animate-pronouns", "hi/either-pronouns"),
    ("hi/inanimate-pronouns", "hi/either-pronouns"),
)


class Entry(NamedTuple):
    gazetteer: str
    word: str
    line: int


def compile_gazetteer(text: str) -> Words:
    lines = (" ".join(line.partition("#")[0].split()) for line in fold(text).split("\n"))
    return {word: number for number, word in reversed(list(enumerate(lines, 1))) if word}


class Gazetteers:
    def __init__(self, lists: dict[str, Words], files: dict[str, Path]) -> None:
        self.lists, self.files = lists, files
        self.entries = lru_cache(1 << 14)(self._entries)
        for first, second in _EXCLUSIVE:
            if both := sorted(lists.get(first, {}).keys() & lists.get(second, {}).keys()):
                places = [
                    f"{w} is in {files[first]}, line {lists[first][w]}, and in {files[second]}, line {lists[second][w]}"
                    for w in both[:10]
                ]
                more = f" (and {len(both) - 10} more)" if len(both) > 10 else ""
                raise KnowledgeError(f"{'; '.join(places)}{more}: keep a word in only one of them")

    def _entries(self, lang: str, word: str, lemma: str) -> tuple[Entry, ...]:
        """A word that is listed as it stands is no inflection of another: खाना is not खान."""
        word, lemma = fold(word), fold(lemma)
        forms = dictionary_forms(word) if lang == "hi" else [word]
        lists = {name: words for name, words in self.lists.items() if name.startswith(lang)}
        for form in (word, *([lemma] if lemma in forms else []), *forms[1:], lemma):
            if found := tuple(Entry(name, form, words[form]) for name, words in lists.items() if form in words):
                return found
        return ()
