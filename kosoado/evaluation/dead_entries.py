"""What a folder says that can never match any text."""

from collections.abc import Iterator
from pathlib import Path

from kosoado.core.document import Document
from kosoado.core.text import squeezed
from kosoado.db.folder import DICTIONARY, GAZETTEERS, SHIPPED
from kosoado.lang import FRAMING, LANGUAGES, language_of
from kosoado.rules.compiling import rule_error, suggestion
from kosoado.rules.gazetteers import compile_gazetteer
from kosoado.rules.loading import shipped_words, text_of
from kosoado.rules.spellings import Spellings, tests_in, words_of
from kosoado.scoring.trained import Models

_CURE = "write one word a line, without particles; a name that is cut wrongly belongs in dictionary.tsv too"


def dead_entries(models: Models) -> Iterator[str]:
    """A message for each, with its file and line."""
    for check in (_in_rules, _in_gazetteers, _in_dictionary):
        yield from (str(rule_error(*fault)) for fault in check(models))


type Fault = tuple[object, int, str | None, str]  # file, line, rule and cause


def _in_rules(models: Models) -> Iterator[Fault]:
    for rule in models.knowledge.own_rules:
        values = models.knowledge.scopes[rule.lang].values
        for key, operand in tests_in(rule.when):
            for value in operand.get("is", ()) if key in values else ():
                if value and value not in values[key]:
                    cure = suggestion(value, values[key]) if values[key] else "this language has none"
                    yield rule.file, rule.line, rule.id, f"{key} is never {value!r}; {cure}"
        for word in _unmatched(list(words_of(rule.when)), rule.lang, models):
            yield rule.file, rule.line, rule.id, f"no phrase is {word}: give a word without its particles"


def _in_gazetteers(models: Models) -> Iterator[Fault]:
    knowledge = models.knowledge
    asked_for = {name for rule in knowledge.rules for key, name in rule.look_ups if key == "list"}
    for file, (*_, path) in knowledge.folder.files(GAZETTEERS).items():
        name = file.removeprefix("gazetteers/").removesuffix(".txt")
        if path.is_relative_to(SHIPPED) or not (words := compile_gazetteer(text_of(path), path)):
            continue
        lang, shipped = Path(name).parent.name, shipped_words(name)
        if lang not in LANGUAGES:
            yield path, 1, None, f"no language is {lang!r}; {suggestion(lang, LANGUAGES)}"
            continue
        if not shipped and name not in asked_for:
            yield path, 1, None, f'no rule uses this list: add one with list = "{name}"'
        removals = {word for word in words if shipped and word.startswith("-")}
        for word in sorted(removals):
            if word[1:].strip() not in shipped:
                yield *words[word], None, f"{word[1:].strip()} is not in the shipped list, so it cannot be taken out"
        for word in _unmatched([word for word in words if word not in shipped and word not in removals], lang, models):
            yield *words[word], None, f"no phrase is {word}: {_CURE}"


def _unmatched(words: list[str], lang: str, models: Models) -> Iterator[str]:
    """Those that name no phrase even of a text that is the word alone, or the word as a noun."""
    language, knowledge = LANGUAGES[lang], models.knowledge
    for ending in ("", FRAMING.genitive * (language.grammar is FRAMING.grammar)):
        documents = [language.grammar.segment(word + ending, dictionary=knowledge.dictionary) for word in words]
        parsed = models.parser.parse(documents, language.grammar)
        words = [word for word, own in zip(words, parsed, strict=True) if not _names_a_phrase(word, own, models)]
    return iter(words)


def _names_a_phrase(word: str, document: Document, models: Models) -> bool:
    lang, spellings = document.lang or "", Spellings([squeezed(word)])
    if language_of(word) not in (None, LANGUAGES[lang]) or (not document.is_spaced and _is_several(word)):
        return False
    forms = models.knowledge.scopes[lang].citation_forms
    return any(
        any(spellings.naming(sentence, phrase, forms)) for sentence in document.sentences for phrase in sentence.phrases
    )


def _is_several(word: str) -> bool:
    """A row of a table, or a list on one line."""
    return (
        any(mark in word for mark in "、,;")
        or word.count(" ") > (4 if word.isascii() else 1)
        or (" " in word and word.split()[-1].isascii() and not word.isascii())
    )


def _in_dictionary(models: Models) -> Iterator[Fault]:
    """Letters alone are always read as they are written."""
    dictionary = models.knowledge.dictionary
    for key, listing in dictionary.listings.items():
        if not key.isalpha():
            languages = [own] if (own := language_of(key)) else LANGUAGES.values()
            documents = (each.grammar.segment(listing.term, dictionary=dictionary) for each in languages)
            words = (word for document in documents for sentence in document.sentences for word in sentence.words)
            if not any(word.term == listing.name for word in words):
                cause = f"{listing.term} is never read as a word: it is a pronoun, or has an address or a sign in it"
                yield models.knowledge.folder.find(DICTIONARY), listing.line, None, cause
