"""Hindi text to sentences of words."""

import re
from collections.abc import Iterator
from functools import lru_cache

from kosoado.core.document import Sentence, Word
from kosoado.core.prose import NOUN, NOUN_OPENS, unmarked
from kosoado.core.text import EMOJI, INVISIBLE, URL, fold
from kosoado.lang.hi.lists import ABBREVIATIONS, LETTERS
from kosoado.syntax.lines import LineBreaks, Wrapping, split_lines

MAX_SENTENCE = 120  # words
CACHED_WORDS = 1 << 16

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


def split_sentences(text: str, lines: LineBreaks) -> Iterator[Sentence]:
    for line in split_lines(text, _WRAPPING, lines):
        tokens: list[tuple[str, int, int]] = []
        ended = quoting = False
        for token, start, end in _tokens(line.text):
            closes = token in _CLOSERS or (token == '"' and quoting) or (token == "'" and start == _end_of(tokens))
            if (ended and not closes and token not in _STOPS) or len(tokens) >= MAX_SENTENCE:
                yield from _sentence([(form, line.starts[a], line.ends[b - 1]) for form, a, b in tokens])
                tokens, ended = [], False
            tokens.append((token, start, end))
            quoting ^= token == '"'
            ended |= token in _STOPS
        yield from _sentence([(form, line.starts[a], line.ends[b - 1]) for form, a, b in tokens])


def _end_of(tokens: list[tuple[str, int, int]]) -> int:
    return tokens[-1][2] if tokens else -1


def _tokens(text: str) -> Iterator[tuple[str, int, int]]:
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


def _sentence(tokens: list[tuple[str, int, int]]) -> Iterator[Sentence]:
    if any(form[0].isalnum() or form[0] == NOUN_OPENS for form, _, _ in tokens):
        forms, starts, ends = zip(*tokens, strict=True)
        yield Sentence(list(map(untagged, forms)), starts, ends, (starts[0], ends[-1]))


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
    cut, _, added = rule.partition(" ")
    lemma = word.text[: len(word.text) - int(cut)] + added if int(cut) <= len(word.text) else word.text
    lemma = lemma or word.text
    return Word(word.text, lemma, lemma, pos, form=case, gender=gender, number=number, person=person)


def parser_features(word: Word) -> dict[str, str]:
    text = re.sub(r"\d", "0", word.text)
    lexical = {"text": text, **{f"first {n}": text[:n] for n in (2, 3, 4)}, "all but the last": text[:-1]}
    shape = f"{'latin' if text.isascii() else 'devanagari'} {min(len(text), 9)}"
    return lexical | {f"last {n}": text[-n:] for n in (1, 2, 3, 4)} | {"shape": shape}
