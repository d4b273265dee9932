"""Japanese text to sentences, normalised to the full-width form that the dictionary knows."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from kosoado.core.dictionary import NO_TERMS, Dictionary
from kosoado.core.prose import NOUN, Offsets, unmarked
from kosoado.core.text import EMOJI, INVISIBLE, URL, Mapped
from kosoado.lang.ja.lists import LETTERS, LISTS
from kosoado.syntax.lines import LineBreaks, Wrapping, split_lines

MAX_SENTENCE = 300
_MAX_QUOTATION = 200
_BREAK = "\n"
_WRAPPING = Wrapping(
    cannot_end=re.compile(r"[、，,､「『（(を]$"),
    cannot_start=re.compile(r"[、。，．」』）ーんをっゃゅょァィゥェォッャュョン]|[がはにのでともるた][^ぁ-ゖ]"),
    can_end=re.compile(r"(?:[でま]す|[でま]した|ません|ください|である|[：:])$"),
    long=30,
    narrowest=8,
    is_spaced=False,
)

_PLAIN = "ぁ-ゖァ-ヺ・ー一-鿿、。「」『』々！-～"
_ALL_PLAIN = re.compile(f"[{_PLAIN}]*")
_LATIN = "A-Za-zＡ-Ｚａ-ｚ\u00c0-\u024f\u0370-\u052f"
_MARKS = "\u3099\u309aﾞﾟ\u0300-\u036f"  # that combine with the letter before
_FACE = rf"[^\s0-9０-９{LETTERS}{_LATIN}（）()、。「」『』]"
_NOISE = re.compile(
    rf"(?![ぁ-ゖァ-ヺ一-鿿][^{_MARKS}])"  # only for speed: no noise begins with a plain letter
    rf"(?:(?P<url>{URL})|(?P<noun>{NOUN})"
    rf"|(?P<laugh>[(（](?:{'|'.join(LISTS['laughs'].split())})[)）]|(?<=[ぁ-んー。、！？!?])[wｗ]+(?![{_LATIN}\d.])|(?<=[{LETTERS}])[wｗ]{{2,}}(?![{_LATIN}\d.]))"
    rf"|(?P<face>[\\＼ヽ]?[(（](?=[^)）]{{0,6}}{_FACE})"
    rf"(?:{_FACE}|[ 　ω・ﾟДд]|[oOTvxm](?![A-Za-z])){{2,14}}[)）]{_FACE}{{0,3}}"
    rf"|[{EMOJI}][{EMOJI}{INVISIBLE}]*)"
    rf"|(?P<gap>(?<=[{_LATIN}])\s+(?=[{_LATIN}])|(?<=\d)\s+(?=\d))"
    rf"|[\s{INVISIBLE}]+"
    rf"|(?P<letter>.[{_MARKS}]{{1,4}}|[゛゜]|[^{_PLAIN}!-~…“”]))"
)
_WIDEN = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
_NAMES = "|".join(re.escape(name.translate(_WIDEN)) for name in LISTS["names_with_stops"].split())
_PARTICLE = r"(?:を|[のがはにへもで](?=[^ぁ-んー、。…！？]))"
# What is one noun whatever the dictionary makes of it: a name with a stop in it, and a Latin word with digits or signs.
_WHOLE_WORD = re.compile(
    rf"(?:{_NAMES})(?![。！？]|$)|(?:[ァ-ー]{{2,20}}[一-鿿]?|[Ａ-Ｚ][Ａ-ｚ]{{1,20}})[。！]{{1,2}}(?={_PARTICLE})"
    r"|(?<=[はがをのにでと])[Ａ-Ｚ][ａ-ｚ]{2,20}！(?=[ァ-ヶ])"
    r"|(?<![Ａ-Ｚａ-ｚ０-９])[Ａ-Ｚａ-ｚ]+(?:(?:[０-９]+|＿|[．－](?=[ａ-ｚ]))[Ａ-Ｚａ-ｚ]+)+[０-９]*"
)
_ASCII_QUOTATION = re.compile(rf"＂([^＂]{{1,{_MAX_QUOTATION}}})＂")
# After a number or a Latin word, where the line has no 。: 価格は1200.次の日
_LATIN_STOP = re.compile(rf"(?<=[ぁ-ん])(?:[０-９][０-９，]*|[Ａ-Ｚａ-ｚ]{{3,}})．(?=[ぁ-ヶ一-鿿])(?!{_PARTICLE}|と)")
# A noun's characters are moved into a private plane, where no pattern takes them for punctuation.
_MASK = 0xF0000
MASKED = re.compile("[\U000f0000-\U000ffffd]+")
_ENDS_A_CLAUSE = re.compile(r"(?:[たるすいだねようんぞわくむぶつ]|かな)$")
_ACADEMIC_STOP = re.compile(r"(?<![０-９Ａ-ｚ．])．(?!．)|(?<=[０-９Ａ-ｚ])．$|(?<![０-９])，|，(?![０-９]{3})")
_PARENTHESES = re.compile(r"（(?:[^（）]|（(?:[^（）]|（[^（）]*+）)*+）){0,300}）")  # three deep
_QUOTATION = rf"(?:「[^「」]{{0,{_MAX_QUOTATION}}}」|『[^『』]{{0,{_MAX_QUOTATION}}}』|“[^“”]{{0,{_MAX_QUOTATION}}}”)"
_CONTINUES = r"(?=[とをがはのにやでもへ、。]|って|など|から|より|まで|だ[。っとがろ])"
_SENTENCE_END = re.compile(
    rf"{_PARENTHESES.pattern}|{_QUOTATION}{_CONTINUES}|[「『][^「」『』。]{{0,30}}[！？][^「」『』。]{{0,30}}[」』](?![「『])"
    r"|(?P<end>(?:。[。！？]*|[！？][。！？]*(?![！？」』]|と[言い思聞、]|って))[」』）”]*|(?<=[ぁ-ん…！？])」(?=「)|\n)"
)
_PAUSE = re.compile(r".*(?:。|、)|.*[ぁ-ん](?<=[てでしりが])(?=[^ぁ-ん])|.*", re.DOTALL)
_LETTER = re.compile(r"[\w\U000f0000-\U000ffffd]")


class Segment(NamedTuple):
    mapped: Mapped
    span: Offsets
    parenthetical: bool = False


def split_sentences(text: str, lines: LineBreaks, dictionary: Dictionary = NO_TERMS) -> Iterator[Segment]:
    for line in split_lines(text, _WRAPPING, lines):
        line = normalise(line, dictionary)
        start = 0
        ends = [match.end() for match in _SENTENCE_END.finditer(line.text) if match.lastgroup]
        for end in [*ends, len(line.text)]:
            while end - start > MAX_SENTENCE:
                pause = _PAUSE.match(line.text, start + MAX_SENTENCE // 3, start + MAX_SENTENCE)
                assert pause
                yield from _without_parentheses(line.cut(start, pause.end()))
                start = pause.end()
            if start < end:
                yield from _without_parentheses(line.cut(start, end))
            start = end


def normalise(line: Mapped, dictionary: Dictionary = NO_TERMS) -> Mapped:
    if not _ALL_PLAIN.fullmatch(line.text) or "（" in line.text or "ｗ" in line.text:
        line = line.replaced(_NOISE, _tidy)
    text = widen(line.text)  # each step keeps the length
    for start, end, _ in dictionary.punctuated.occurrences(text) if dictionary.punctuated else ():
        text = text[:start] + masked(text[start:end]) + text[end:]
    text = _WHOLE_WORD.sub(lambda word: masked(word[0]), text)
    text = _ASCII_QUOTATION.sub(r"“\1”", text) if "＂" in text else text
    text = _LATIN_STOP.sub(lambda stop: stop[0][:-1] + "。", text) if "．" in text and "。" not in text else text
    return Mapped(_ACADEMIC_STOP.sub(lambda stop: "。" if stop[0] == "．" else "、", text), line.starts, line.ends)


def masked(word: str) -> str:
    return "".join(chr(_MASK + ord(letter)) if ord(letter) < 0xFFFE else letter for letter in word)


def unmasked(text: str) -> str:
    return MASKED.sub(lambda run: "".join(chr(ord(letter) - _MASK) for letter in run[0]), text)


def widen(text: str) -> str:
    return text.translate(_WIDEN)


def _tidy(match: re.Match[str]) -> str:
    match match.lastgroup:
        case "url":
            return "URL"
        case "noun":
            return masked(widen(unmarked(match[0])).replace(" ", "　"))
        case "laugh":
            return (
                ""
                if re.match(rf"[。、」』！？!?と]|{_PARTICLE}", match.string[match.end() : match.end() + 2])
                else _BREAK
            )
        case "gap":
            return "　"
        case "face":  # after a predicate, a face or an emoji does the work of a full stop
            before = match.string[max(match.start() - 8, 0) : match.start()].rstrip()
            after = match.string[match.end() : match.end() + 1]
            return _BREAK if _ENDS_A_CLAUSE.search(before) and after not in tuple("。、」』！？と") else ""
        case "letter":
            return "".join(unicodedata.normalize("NFKC", match.group()).split())
    return ""


def _without_parentheses(sentence: Mapped) -> Iterator[Segment]:
    """The corpora cut parentheses out into sentences of their own, and the parser has learnt from them."""
    sentence = sentence.stripped()
    if not _LETTER.search(sentence.text):
        return
    span = sentence.starts[0], sentence.ends[-1]
    asides = list(_PARENTHESES.finditer(sentence.text)) if "（" in sentence.text else []
    host = sentence.edited((*aside.span(), "") for aside in asides)
    if not _LETTER.search(host.text):
        host, asides = sentence, []
    yield Segment(host, span)
    for aside in asides:
        inner = sentence.cut(aside.start() + 1, aside.end() - 1).stripped()
        if _LETTER.search(inner.text):
            yield Segment(inner, (inner.starts[0], inner.ends[-1]), parenthetical=True)
