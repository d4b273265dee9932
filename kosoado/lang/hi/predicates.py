"""A Hindi verb's dictionary form, and what its auxiliaries say."""

import re
from functools import lru_cache

from kosoado.core.document import Document, Phrase, Place, Sentence, Word
from kosoado.core.text import fold
from kosoado.core.wordlists import WordLists
from kosoado.lang.hi import lists
from kosoado.output.clauses import Grammar

LISTS = WordLists(__file__)
TENSES, _STEMS, _MODALS = map(LISTS.classes, ("tenses", "irregular_stems", "modal_auxiliaries"))
_INTRANSITIVE, _OBLIGING = map(LISTS.words, ("intransitive", "obliging"))
_IRREGULAR, _CONDITIONS = LISTS.classes("irregular_forms"), lists.LISTS.words("conditions")
_FORMS = [(name, re.compile(pattern)) for name, pattern in LISTS["forms"]]
_SURE_ENDING = re.compile(LISTS["sure_ending"])
_TENSE_OF_FORM = {"future": "future", "perfective": "past", "subjunctive": None}
type Words = tuple[Word, ...]


def infinitive(document: Document, verb: Place) -> str:
    """Words are folded, so the stem's own spelling is taken from the text: पकड़ना."""
    sentence, at = document.sentences[verb.sentence], verb.first_word
    stem, written = _stem(sentence.words[at]), document.text[sentence.starts[at] : sentence.ends[at]]
    if stem in LISTS["infinitives"]:
        return LISTS["infinitives"][stem]
    if written != sentence.words[at].text:
        spellings = (written[:length] for length in range(len(written), 0, -1))
        stem = next((each for each in spellings if fold(each) == stem), stem)
    return stem + "ना"


def grammar_of(sentence: Sentence, at: int, children: list[int]) -> Grammar:
    phrase = sentence.phrases[at]
    traits, group = phrase.shape.traits, _group(sentence, phrase)
    voice, _, tense, modality = _of_group(group)
    others = (sentence.phrases[child].shape.traits for child in children)
    is_negated = (
        traits.negated or "बिना" in traits.case or any(each.negated and not each.predicate_type for each in others)
    )
    if not is_finite(sentence, phrase):
        return Grammar(voice, is_negated, None, modality)
    return Grammar(voice, is_negated, tense, modality or _mood(sentence, at, group[-1]))


def is_finite(sentence: Sentence, phrase: Phrase) -> bool:
    last = _group(sentence, phrase)[-1]
    is_adverbial = phrase.relation in ("vmod", "adv") and last.text not in TENSES
    return not (phrase.shape.traits.case or is_adverbial or _form(last) in ("infinitive", "conjunctive"))


def _group(sentence: Sentence, phrase: Phrase) -> Words:
    verb, *rest = sentence.words[phrase.start + phrase.shape.head : phrase.stop]
    return verb, *(word for word in rest if word.pos in ("VM", "VAUX"))


@lru_cache(1 << 12)
def _of_group(group: Words) -> Grammar:
    (verb, *auxiliaries), forms = map(_stem, group), [_form(word) for word in group]
    modal = next((_MODALS[stem] for stem in auxiliaries if stem in _MODALS), None)
    if forms[0] == "infinitive" and _OBLIGING.intersection(auxiliaries[:1]):
        modal = "duty"
    if verb not in _INTRANSITIVE and ("perfective", "जा") in zip(forms, auxiliaries, strict=False):
        voice = "passive"
    elif verb.endswith("वा") and len(verb) > 3:
        voice = "causative"
    else:
        voice = "potential" if modal == "potential" else "active"
    tense = TENSES.get(group[-1].text) or _TENSE_OF_FORM.get(forms[-1], "present")
    return Grammar(voice, False, tense, None if modal == "potential" else modal)


def _mood(sentence: Sentence, at: int, last: Word) -> str | None:
    parent = sentence.phrases[at].parent
    if _form(last) == "imperative" and last.text not in TENSES:
        return "request"
    if parent >= 0 and sentence.phrases[parent].shape.traits.word in _CONDITIONS:
        return "condition"
    asks = any(each.shape.traits.punctuation == "question" for each in sentence.phrases[at : at + 2])
    return "question" if asks else None


@lru_cache(1 << 12)
def _stem(word: Word) -> str:
    """The parser guesses a lemma, which some endings make needless."""
    ending = _SURE_ENDING.search(word.text)
    return _STEMS.get(word.text) or (word.text[: ending.start()] if ending else word.lemma)


@lru_cache(1 << 12)
def _form(word: Word) -> str:
    """By what follows the stem."""
    stem = _stem(word)
    ending = word.text.removeprefix(stem) if word.text.startswith(stem) else word.text[1:]
    return _IRREGULAR.get(word.text) or next((name for name, pattern in _FORMS if pattern.fullmatch(ending)), "")
