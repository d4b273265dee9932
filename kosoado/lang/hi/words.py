"""Hindi text to sentences of words."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate

from kosoado.core.dictionary import NO_TERMS, Dictionary, Listing
from kosoado.core.document import Sentence, Word
from kosoado.core.prose import NOUN, NOUN_OPENS, unmarked
from kosoado.core.text import EMOJI, INVISIBLE, URL, fold, squeezed
from kosoado.lang.hi.lists import ABBREVIATIONS, LETTERS, PRONOUNS, dictionary_forms
from kosoado.syntax.lines import LineBreaks, Wrapping, split_lines

MAX_SENTENCE = 120  # words
CACHED_WORDS = 1 << 16
_INFLECTION = 3  # letters that an ending may add to a term

_WRAPPING = Wrapping(
    cannot_end=re.compile(r"(?:[,(]|\s(?:ने|को|से|में|का|के|और|कि))$"),
    cannot_start=re.compile(r"(?:ने|को|से|में|का|की|के)\s"),
    can_end=re.compile(r"(?:है|हैं|था|थी|थे|:)$"),
    long=50,
    narrowest=20,
    is_spaced=True,
)
_WORD = rf"[{LETTERS}](?:[{LETTERS}]|[{INVISIBLE}]+(?=[{LETTERS}]))*"
# A Latin l typed for ।, or an I after a verb.
_LATIN_DANDA = (
    rf"(?:(?:(?<=[{LETTERS}])|(?<=[{LETTERS}] ))ll?"
    r"|(?:(?<=है )|(?<=हैं )|(?<=थ[ाीे] )|(?<=य[ाी] )|(?<=है)|(?<=हैं))I)(?![A-Za-z0-9.])"
)
_TOKEN = re.compile(
    rf"[{EMOJI}{INVISIBLE}]"
    rf"|(?P<token>{NOUN}|{URL}|{_LATIN_DANDA}|[A-Z][a-z]+!(?= (?:ने|को|से|में|पर|का|की|के)(?![{LETTERS}]))"
    rf"|\d+(?:[.,:/]\d+)*(?:व[ाीे][ंँ])?|{_WORD}|[^\W\d_{LETTERS}][^\W_{LETTERS}]*|\.{{2,}}|\S)"
)
_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_STOPS = frozenset("।॥|.?!")
_CLOSERS = frozenset(")]”’")
_AS_IN_TREEBANK = {"|": "।", "॥": "।", ".": "।", "“": '"', "”": '"', "‘": "'", "’": "'"}
type Token = tuple[str, int, int]


def split_sentences(text: str, lines: LineBreaks, dictionary: Dictionary = NO_TERMS) -> Iterator[Sentence]:
    for line in split_lines(text, _WRAPPING, lines):
        tokens: list[Token] = []
        ended = quoting = False
        for token, start, end in _with_whole_terms(list(_tokens(line.text)), line.text, dictionary):
            closes = token in _CLOSERS or (token == '"' and quoting) or (token == "'" and start == _end_of(tokens))
            if (ended and not closes and token not in _STOPS) or len(tokens) >= MAX_SENTENCE:
                yield from _sentence([(form, line.starts[a], line.ends[b - 1]) for form, a, b in tokens], dictionary)
                tokens, ended = [], False
            tokens.append((token, start, end))
            quoting ^= token == '"'
            ended |= token in _STOPS
        yield from _sentence([(form, line.starts[a], line.ends[b - 1]) for form, a, b in tokens], dictionary)


def _end_of(tokens: list[Token]) -> int:
    return tokens[-1][2] if tokens else -1


def _tokens(text: str) -> Iterator[Token]:
    done = 0
    for match in _TOKEN.finditer(text):
        token, (start, end) = match["token"], match.span()
        if token and start >= done:
            if token in ("l", "ll", "I") and re.compile(_LATIN_DANDA).match(text, start):
                token = "।"
            is_initial = len(token) == 1 and token.isascii() and token.isupper()
            if (
                text[end : end + 1] == "."
                and text[end : end + 2] != ".."
                and (is_initial or fold(token) in ABBREVIATIONS)
            ):
                token, end = token + ".", end + 1
            done = end
            yield token, start, end


def _with_whole_terms(tokens: list[Token], text: str, dictionary: Dictionary) -> Iterator[Token]:
    """The words of a term become one token, with any stop or hyphen among them."""
    keys, at = [squeezed(token) for token, _, _ in tokens] if dictionary else [], 0
    while at < len(tokens):
        longest = max(dictionary.lengths_from("".join(keys[at : at + 2])), default=0)
        sizes = accumulate(map(len, keys[at : at + longest]))
        stops = [stop for stop, size in enumerate(sizes, at + 1) if stop > at + 1 and size <= longest + _INFLECTION]
        stop = max((stop for stop in stops if _listing("".join(keys[at:stop]), dictionary)), default=at + 1)
        start, end = tokens[at][1], tokens[stop - 1][2]
        yield tokens[at] if stop == at + 1 else (" ".join(text[start:end].split()), start, end)
        at = stop


def _listing(word: str, dictionary: Dictionary) -> Listing | None:
    return next(filter(None, map(dictionary.get, dictionary_forms(word))), None)


def _with_term(word: Word, dictionary: Dictionary) -> Word:
    listing = _listing(word.text, dictionary) if word.text not in PRONOUNS else None
    return _term(word, listing) if listing else word


@lru_cache(CACHED_WORDS)
def _term(word: Word, listing: Listing) -> Word:
    """An alias has its main name's lemma."""
    return replace(word, lemma=fold(listing.name), key=fold(listing.name), term=listing.name, term_type=listing.type)


def _sentence(tokens: list[Token], dictionary: Dictionary) -> Iterator[Sentence]:
    if any(form[0].isalnum() or form[0] == NOUN_OPENS for form, _, _ in tokens):
        forms, starts, ends = zip(*tokens, strict=True)
        words = [_with_term(untagged(form), dictionary) if dictionary else untagged(form) for form in forms]
        yield Sentence(words, starts, ends, (starts[0], ends[-1]))


@lru_cache(CACHED_WORDS)
def untagged(form: str) -> Word:
    if form.startswith(NOUN_OPENS) and (noun := unmarked(form)):
        return Word(noun, noun, noun, "NNP", is_whole=True)
    text = fold(_INVISIBLE.sub("", _AS_IN_TREEBANK.get(form, form))).strip() or form
    return Word(text, text, text, "")


def lemma_rule(text: str, lemma: str) -> str:
    """How many letters to cut and what to add, so that the parser can predict a lemma as a tag."""
    shared = next((i for i, (a, b) in enumerate(zip(text, lemma, strict=False)) if a != b), min(len(text), len(lemma)))
    return f"{len(text) - shared} {lemma[shared:]}"


@lru_cache(CACHED_WORDS)
def tagged(word: Word, pos: str, rule: str, gender: str, number: str, person: str, case: str) -> Word:
    if word.is_whole:
        return word
    if word.term:
        pos = pos if pos.startswith("NN") else "NNP"
        return replace(word, pos=pos, form=case, gender=gender, number=number, person=person)
    cut, _, added = rule.partition(" ")
    lemma = word.text[: len(word.text) - int(cut)] + added if int(cut) <= len(word.text) else word.text
    lemma = lemma or word.text
    return Word(word.text, lemma, lemma, pos, form=case, gender=gender, number=number, person=person)


def parser_features(word: Word) -> dict[str, str]:
    text = re.sub(r"\d", "0", word.text)
    lexical = {"text": text, **{f"first {n}": text[:n] for n in (2, 3, 4)}, "all but the last": text[:-1]}
    shape = f"{'latin' if text.isascii() else 'devanagari'} {min(len(text), 9)}"
    return lexical | {f"last {n}": text[-n:] for n in (1, 2, 3, 4)} | {"shape": shape}
