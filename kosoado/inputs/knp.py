"""KNP format, read into rhoknp's sentences."""

import logging
import re
from collections.abc import Iterable, Iterator

import rhoknp

from kosoado.core.errors import InputError

MAX_PHRASES = 500  # in one sentence
_MALFORMED = (ValueError, IndexError, KeyError, AssertionError, AttributeError, RecursionError)
_SENTENCE_ID = re.compile(r"# S-ID: ?(\S*)")
_DOCUMENT_IDS = rhoknp.Sentence.SID_PAT_KWDLC, rhoknp.Sentence.SID_PAT_WAC, re.compile(r"(?P<did>.*?)-?\d*")
_SPACE_MORPHEME = re.compile(r"^(?:\\?  ){3}(?=特殊 )")  # as JUMAN and early Juman++ write it
_TAGGED = re.compile(r"([*+] -?\d+[DPAI] )(?=<)")
_NAME = re.compile(r"<NE:[^>]+>")

# rhoknp warns about every annotation that it does not know, and input annotations are not used.
logging.getLogger("rhoknp").setLevel(logging.ERROR)


def split_documents(lines: Iterable[str]) -> Iterator[tuple[str, int, list[str]]]:
    """Each document's id, first line at and lines. Sentences whose ids name the same document make one."""
    name, start, seen = "", 1, set[str]()
    own: list[str] = []
    for at, line in enumerate(map(_tidied, lines), 1):
        if sid := _SENTENCE_ID.match(line):
            found = next(match["did"] for pattern in _DOCUMENT_IDS if (match := pattern.fullmatch(sid[1])))
            if found != name or sid[1] in seen:
                if any(own):
                    yield name, start, own
                name, start, seen, own = found, at, set(), []
            seen.add(sid[1])
        own.append(line)
    if any(own):
        yield name, start, own


def _tidied(line: str) -> str:
    """In the form that rhoknp reads. KNP's own complaints, which begin with ;;, become blank lines."""
    line = _SPACE_MORPHEME.sub(r"\\␣ \\␣ \\␣ ", line).strip(" \t\r\n")
    return "" if line.startswith(";;") and not rhoknp.Morpheme.is_morpheme_line(line) else line


def read_sentences(lines: Iterable[str], source: str, first_line: int = 1) -> Iterator[rhoknp.Sentence]:
    """The parse alone. Tags other than names are dropped unread: rhoknp takes quadratic time to follow them."""
    bare = (
        tagged[1] + "".join(_NAME.findall(line)) if (tagged := _TAGGED.match(line)) else line
        for line in map(_tidied, lines)
    )
    return _sentences((line.rstrip(" ") for line in bare), source, first_line, alone=True)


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
    for at, line in enumerate(text, first_line):
        lines += [line] if line else []
        if line == "EOS":
            try:
                sentence = rhoknp.Sentence.from_knp("\n".join(lines) + "\n", post_init=alone)
            except _MALFORMED as error:
                cause = str(error).partition("\n")[0][:120]
                raise InputError(f"{source}, sentence ending on line {at}: not KNP format ({cause})") from None
            if sid := _SENTENCE_ID.match(lines[0]):  # rhoknp takes only some ASCII for an id
                sentence.sent_id, sentence.misc_comment = sid[1], lines[0][sid.end() :].strip()
            if sentence.morphemes:
                check_sentence(sentence, f"{source}, sentence ending on line {at}")
                yield sentence
            lines = []
    if lines:
        raise InputError(f"{source}: the last sentence has no EOS line; is the file KNP format, and whole?")


def check_sentence(sentence: rhoknp.Sentence, where: str) -> None:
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
