"""KNP-format input, which keeps its own words, phrases and dependencies."""

import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate
from typing import Any

import rhoknp

from kosoado.document import Document, Phrase, Sentence, Word
from kosoado.errors import InputError
from kosoado.syntax.cleaning import Mapped, fold
from kosoado.syntax.japanese_phrases import shape_of
from kosoado.syntax.japanese_sentences import Segment, widen
from kosoado.syntax.japanese_words import split_words

MAX_PHRASES = 500  # in one sentence
_MALFORMED = (ValueError, IndexError, KeyError, AssertionError, AttributeError, RecursionError)
_SENTENCE_ID = re.compile(r"# S-ID: ?(\S*)")
_DOCUMENT_IDS = rhoknp.Sentence.SID_PAT_KWDLC, rhoknp.Sentence.SID_PAT_WAC, re.compile(r"(?P<did>.*?)-?\d*")
_SPACE_MORPHEME = re.compile(r"^(?:\\?  ){3}(?=特殊 )")  # as JUMAN and early Juman++ write it
_TAGGED = re.compile(r"([*+] -?\d+[DPAI] )(?=<)")
_NAME = re.compile(r"<NE:[^>]+>")

# rhoknp warns about every annotation that it does not know, and input annotations are not used.
logging.getLogger("rhoknp").setLevel(logging.ERROR)


def read_knp(lines: Iterable[str], source: str, first_line: int = 1) -> Iterator[Document]:
    for _, start, own in split_documents(lines):
        yield read_document(own, source, first_line + start - 1)


def split_documents(lines: Iterable[str]) -> Iterator[tuple[str, int, list[str]]]:
    """Each document's id, first line number and lines. Sentences whose ids name the same document make one."""
    name, start, seen = "", 1, set[str]()
    own: list[str] = []
    for number, line in enumerate(map(_tidied, lines), 1):
        if sid := _SENTENCE_ID.match(line):
            found = next(match["did"] for pattern in _DOCUMENT_IDS if (match := pattern.fullmatch(sid[1])))
            if found != name or sid[1] in seen:
                if any(own):
                    yield name, start, own
                name, start, seen, own = found, number, set(), []
            seen.add(sid[1])
        own.append(line)
    if any(own):
        yield name, start, own


def _tidied(line: str) -> str:
    """In the form that rhoknp reads. KNP's own complaints, which begin with ;;, become blank lines."""
    line = _SPACE_MORPHEME.sub(r"\\␣ \\␣ \\␣ ", line).strip(" \t\r\n")
    return "" if line.startswith(";;") and not rhoknp.Morpheme.is_morpheme_line(line) else line


def read_document(lines: Iterable[str], source: str, first_line: int = 1) -> Document:
    """The parse alone. Tags other than names are dropped unread: rhoknp takes quadratic time to follow them."""
    bare = (tagged[1] + "".join(_NAME.findall(line)) if (tagged := _TAGGED.match(line)) else line for line in lines)
    return document_of(_sentences((line.rstrip(" ") for line in bare), source, first_line, alone=True))


def read_annotated(lines: Iterable[str], source: str, first_line: int = 1) -> rhoknp.Document:
    document = rhoknp.Document()  # `from_sentences` would parse them again, and lose their ids
    document.sentences = list(_sentences(lines, source, first_line, alone=False))
    try:
        document.__post_init__()
    except _MALFORMED as error:
        raise InputError(
            f"{source}, from line {first_line}: the annotations do not fit the sentences ({error})"
        ) from None
    return document


def _sentences(text: Iterable[str], source: str, first_line: int, *, alone: bool) -> Iterator[rhoknp.Sentence]:
    lines: list[str] = []
    for number, line in enumerate(text, first_line):
        lines += [line] if line else []
        if line == "EOS":
            try:
                sentence = rhoknp.Sentence.from_knp("\n".join(lines) + "\n", post_init=alone)
            except _MALFORMED as error:
                cause = str(error).partition("\n")[0][:120]
                raise InputError(f"{source}, sentence ending on line {number}: not KNP format ({cause})") from None
            if sid := _SENTENCE_ID.match(lines[0]):  # rhoknp takes only some ASCII for an id
                sentence.sent_id, sentence.misc_comment = sid[1], lines[0][sid.end() :].strip()
            if sentence.morphemes:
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
    return read_document(map(_tidied, lines), "the parsed input")


def document_of(parsed: Iterable[rhoknp.Sentence]) -> Document:
    sentences: list[Sentence] = []
    texts: list[str] = []
    offset = 0
    for sentence in parsed:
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
    word = Word(
        widen(morpheme.text).replace(" ", "　"), morpheme.lemma, key, pos, subpos, conjugation, form, morpheme.reading
    )
    if known and known.pos == pos and known.lemma == morpheme.lemma:
        return replace(word, key=known.key, category=known.category, domain=known.domain)
    if known and pos == "名詞" and known.form == "基本連用形":
        return replace(word, lemma=known.lemma, form=known.form)
    return word
