"""KNP-format input, which keeps its own words, phrases and dependencies."""

import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate
from typing import Any

import rhoknp
from rhoknp.utils.comment import extract_did_and_sid

from kosoado.document import Document, Phrase, Sentence, Word
from kosoado.errors import InputError
from kosoado.syntax.cleaning import Mapped, fold
from kosoado.syntax.japanese_phrases import shape_of
from kosoado.syntax.japanese_sentences import Segment, widen
from kosoado.syntax.japanese_words import split_words

MAX_PHRASES = 500  # in one sentence
_MALFORMED = (ValueError, IndexError, KeyError, AssertionError, AttributeError, RecursionError)

# rhoknp warns about every annotation that it does not know, and input annotations are not used.
logging.getLogger("rhoknp").setLevel(logging.ERROR)


def read_knp(lines: Iterable[str], source: str, first_line: int = 1) -> Iterator[rhoknp.Document]:
    for _, start, own in split_documents(lines):
        yield parse_document(own, source, first_line + start - 1)


def split_documents(lines: Iterable[str]) -> Iterator[tuple[str, int, list[str]]]:
    """Each document's id, first line number and lines. Sentences whose ids name the same document make one."""
    name, start = "", 1
    own: list[str] = []
    for number, line in enumerate(lines, 1):
        if line.lstrip().startswith("# S-ID:") and (found := _document_id(line)) != name:
            if any(own):
                yield name, start, own
            name, start, own = found, number, []
        own.append(line.strip(" \t\r\n"))
    if any(own):
        yield name, start, own


def _document_id(comment: str) -> str:
    patterns = rhoknp.Sentence.SID_PAT_KWDLC, rhoknp.Sentence.SID_PAT_WAC, rhoknp.Sentence.SID_PAT
    return extract_did_and_sid(comment.strip(), list(patterns))[0] or ""


def parse_document(lines: Iterable[str], source: str, first_line: int = 1) -> rhoknp.Document:
    sentences = list(_sentences(lines, source, first_line))
    try:
        return rhoknp.Document.from_sentences(sentences)
    except _MALFORMED as error:
        raise InputError(
            f"{source}, from line {first_line}: the annotations do not fit the sentences ({error})"
        ) from None


def _sentences(text: Iterable[str], source: str, first_line: int) -> Iterator[rhoknp.Sentence]:
    lines: list[str] = []
    for number, line in enumerate(text, first_line):
        if line := line.strip(" \t\r\n"):
            lines.append(line)
        if line == "EOS":
            try:
                sentence = rhoknp.Sentence.from_knp("\n".join(lines) + "\n", post_init=False)
            except _MALFORMED as error:
                cause = str(error).partition("\n")[0][:120]
                raise InputError(f"{source}, sentence ending on line {number}: not KNP format ({cause})") from None
            if len(lines) > 1 + lines[0].startswith("#"):
                _check(sentence, f"{source}, sentence ending on line {number}")
                yield sentence
            lines = []
    if lines:
        raise InputError(f"{source}: the last sentence has no EOS line; is the file KNP format, and whole?")


def _check(sentence: rhoknp.Sentence, where: str) -> None:
    if sentence.is_knp_required():
        raise InputError(f"{where}: no base phrases; KNP input needs its * and + lines")
    phrases = sentence.base_phrases
    if len(phrases) > MAX_PHRASES:
        raise InputError(f"{where}: {len(phrases)} base phrases, and the limit is {MAX_PHRASES}; split the sentence")
    for index, phrase in enumerate(phrases):
        if phrase.parent_index is None or not -1 <= phrase.parent_index < len(phrases) or phrase.parent_index == index:
            raise InputError(f"{where}: base phrase {index} has no valid parent")
        if not phrase.morphemes:
            raise InputError(f"{where}: base phrase {index} has no words")


def as_rhoknp(parsed: Any) -> rhoknp.Document:
    """From a rhoknp document or sentence, a pyknp `BList`, or a list of sentences of either kind."""
    if isinstance(parsed, rhoknp.Document):
        return parsed
    items = parsed if isinstance(parsed, list | tuple) else [parsed]
    if not all(isinstance(item, rhoknp.Sentence) or hasattr(item, "bnst_list") for item in items):
        raise InputError(f"cannot resolve a {type(parsed).__name__}: give a str, a rhoknp Document or pyknp BLists")
    lines = "".join(item.to_knp() if isinstance(item, rhoknp.Sentence) else item.spec() for item in items).split("\n")
    return parse_document(lines, "the parsed input")


def document_of(parsed: rhoknp.Document) -> Document:
    sentences: list[Sentence] = []
    texts: list[str] = []
    offset = 0
    for sentence in parsed.sentences:
        _check(sentence, f"sentence {sentence.sid or len(sentences) + 1}")
        texts.append("".join(morpheme.text for morpheme in sentence.morphemes))
        sentences.append(_sentence_of(sentence, offset, bool(sentences) and "括弧始:" in sentence.comment))
        offset += len(texts[-1])
    return Document("".join(texts), "ja", sentences, keeps_parse=True)


def _sentence_of(parsed: rhoknp.Sentence, offset: int, parenthetical: bool) -> Sentence:
    morphemes = parsed.morphemes
    bounds = list(accumulate([len(morpheme.text) for morpheme in morphemes], initial=offset))
    # Corpora leave out the dictionary's categories and spellings, so borrow them where MeCab finds the same word.
    text = re.sub(r"[\s\x00]", "　", widen("".join(morpheme.text for morpheme in morphemes)))
    ours = split_words(Segment(Mapped.of(text, offset), (offset, bounds[-1])))
    known = dict(zip(zip(ours.starts, ours.ends, strict=True), ours.words, strict=True))
    words = [_word(m, known.get((start, end))) for m, start, end in zip(morphemes, bounds, bounds[1:], strict=False)]
    names = {m.index: entity.category.value.lower() for entity in parsed.named_entities for m in entity.morphemes}
    sentence = Sentence(words, bounds[:-1], bounds[1:], (offset, bounds[-1]), parenthetical)
    sentence.knp_comment = parsed.comment if parsed.sid else ""
    sentence.knp_words = [morpheme.to_knp().rstrip("\n") for morpheme in morphemes]
    for phrase in parsed.base_phrases:
        start, stop = phrase.morphemes[0].index, phrase.morphemes[-1].index + 1
        shape = shape_of(tuple(words[start:stop]))
        parent = -1 if phrase.parent_index is None else phrase.parent_index
        relation = phrase.dep_type.value if phrase.dep_type else "D"
        opens = phrase is phrase.phrase.base_phrases[0]
        sentence.phrases.append(Phrase(start, stop, shape, parent, relation, opens, names.get(start + shape.head, "")))
    return sentence


def _word(morpheme: rhoknp.Morpheme, known: Word | None) -> Word:
    pos, subpos, conjugation, form = (
        tag.strip("*") for tag in (morpheme.pos, morpheme.subpos, morpheme.conjtype, morpheme.conjform)
    )
    if known and (known.pos, known.subpos, known.form) == (pos, subpos, form):
        return known
    key = fold((morpheme.canon or morpheme.lemma).partition("/")[0]) or morpheme.text
    word = Word(widen(morpheme.text), morpheme.lemma, key, pos, subpos, conjugation, form, morpheme.reading)
    if known and known.pos == pos and known.lemma == morpheme.lemma:
        return replace(word, key=known.key, category=known.category, domain=known.domain)
    if known and pos == "名詞" and known.form == "基本連用形":
        return replace(word, lemma=known.lemma, form=known.form)
    return word
