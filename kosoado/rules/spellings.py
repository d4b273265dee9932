"""Finds a user's words as they were written, whatever the parser's lemmas and phrase boundaries are."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from kosoado.core.document import Phrase, Sentence, Shape, Word
from kosoado.core.text import squeezed
from kosoado.rules.compiling import Condition
from kosoado.rules.vocabulary import CitationForms

_squeezed = lru_cache(1 << 15)(squeezed)


class Spellings:
    """A word names the phrase in which it ends: 気を付ける names 付けた, and 山田太郎 names 太郎さんが."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = frozenset(words)  # squeezed
        self._tails = {word[start:] for word in self.words for start in range(len(word))}

    def naming(self, sentence: Sentence, phrase: Phrase, citation_forms: CitationForms) -> Iterator[str]:
        for form in _from_the_head(tuple(sentence.words[phrase.start : phrase.stop]), phrase.shape, citation_forms):
            at = phrase.start + phrase.shape.head
            while form in self._tails:
                if form in self.words:
                    yield form
                if (at := at - 1) < 0:
                    break
                form = _squeezed(sentence.words[at].text) + form


@lru_cache(1 << 14)
def _from_the_head(words: tuple[Word, ...], shape: Shape, citation_forms: CitationForms) -> tuple[str, ...]:
    """With any number of its affixes and auxiliaries, the last as it stands or as a dictionary has it."""
    traits, before = shape.traits, ""
    forms = [traits.lemma, traits.frame.partition(":")[0], traits.term]
    for word in words[shape.head : max(shape.noun_last, shape.predicate_last) + 1]:
        forms += [before + form for form in (word.text, *citation_forms(word))]
        before += word.text
    return tuple(filter(None, dict.fromkeys(map(_squeezed, forms))))


def as_written(condition: Condition) -> Condition:
    """The same, with each `word`, `lemma` and `frame` also holding wherever the text spells it."""
    key, operand = condition
    if key in ("all", "any"):
        return [key, list(map(as_written, operand))]
    if key in ("word", "lemma", "frame"):
        spelt = [_spelt(key, word) for word in operand.get("is", ()) if word]
        return ["any", [condition, *spelt]] if spelt else condition
    return [key, as_written(operand)] if is_condition(operand) else condition


def _spelt(key: str, word: str) -> Condition:
    if key != "frame":
        return ["spelt", [squeezed(word)]]
    predicate, _, voice = word.partition(":")
    tests = [["spelt", [squeezed(predicate)]], ["voice", {"is": [voice or "active"]}], ["predicate_type", {"any": []}]]
    return ["all", tests]


def is_condition(operand: object) -> bool:
    return isinstance(operand, list) and len(operand) == 2 and operand[0] == "all" and isinstance(operand[1], list)


def tests_in(condition: Condition) -> Iterator[Condition]:
    """Those that hold no other."""
    key, operand = condition
    if key in ("all", "any"):
        yield from (test for part in operand for test in tests_in(part))
    else:
        yield from tests_in(operand) if is_condition(operand) else [condition]


def words_of(condition: Condition) -> Iterator[str]:
    return (word for key, words in tests_in(condition) if key in ("spelt", "entity") for word in words)
