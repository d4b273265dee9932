"""KNP input as a parsed document, which keeps its own words, phrases and dependencies."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate
from typing import Any

import rhoknp

from kosoado.core.document import Document, Phrase, Sentence, Word
from kosoado.core.errors import InputError
from kosoado.core.prose import Prose
from kosoado.core.text import Mapped, fold
from kosoado.inputs.knp import check_sentence, read_sentences, split_documents
from kosoado.lang.ja.phrases import shape_of
from kosoado.lang.ja.sentences import Segment, widen
from kosoado.lang.ja.words import split_words


def read_knp(lines: Iterable[str], source: str, first_line: int = 1) -> Iterator[Document]:
    for _, start, own in split_documents(lines):
        yield document_of(read_sentences(own, source, first_line + start - 1))


def from_objects(parsed: Any) -> Document | str:
    """From a rhoknp document or sentence, a pyknp `BList`, or a list of either's sentences. Unparsed, it is text."""
    if isinstance(parsed, rhoknp.Document):
        return parsed.text if parsed.is_knp_required() else document_of(parsed.sentences)
    items = parsed if isinstance(parsed, list | tuple) else [parsed]
    if not all(isinstance(item, rhoknp.Sentence) or hasattr(item, "bnst_list") for item in items):
        raise InputError(f"cannot resolve a {type(parsed).__name__}: give a str, a rhoknp Document or pyknp BLists")
    if all(isinstance(item, rhoknp.Sentence) and item.is_knp_required() for item in items):
        return "\n".join(item.text for item in items)
    lines = "".join(item.to_knp() if isinstance(item, rhoknp.Sentence) else item.spec() for item in items).split("\n")
    return document_of(read_sentences(lines, "the parsed input"))


def document_of(parsed: Iterable[rhoknp.Sentence]) -> Document:
    sentences: list[Sentence] = []
    texts: list[str] = []
    offset = 0
    for sentence in parsed:
        check_sentence(sentence, f"sentence {sentence.sid or len(sentences) + 1}")
        texts.append("".join(morpheme.text for morpheme in sentence.morphemes))
        sentences.append(_sentence_of(sentence, offset, bool(sentences) and "括弧始:" in sentence.comment))
        offset += len(texts[-1])
    return Document(Prose("".join(texts)), "ja", sentences, keeps_parse=True)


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
    word = Word(
        widen(morpheme.text).replace(" ", "　"), morpheme.lemma, key, pos, subpos, conjugation, form, morpheme.reading
    )
    if known and known.pos == pos and known.lemma == morpheme.lemma:
        return replace(word, key=known.key, category=known.category, domain=known.domain)
    if known and pos == "名詞" and known.form == "基本連用形":
        return replace(word, lemma=known.lemma, form=known.form)
    return word
