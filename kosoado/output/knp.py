"""KNP format, with links as <rel> tags."""

import re
from collections import defaultdict
from typing import TYPE_CHECKING

from kosoado.document import Link, Sentence, Word
from kosoado.errors import InputError
from kosoado.output.formats import Options
from kosoado.terms import CASES, EXOPHORS

if TYPE_CHECKING:
    from kosoado.result import Result

# JUMAN numbers its parts of speech, and the kinds of each, from 1 in this order.
_PARTS_OF_SPEECH = {
    "特殊": "句点 読点 括弧始 括弧終 記号 空白",
    "動詞": "",
    "形容詞": "",
    "判定詞": "",
    "助動詞": "",
    "名詞": "普通名詞 サ変名詞 固有名詞 地名 人名 組織名 数詞 形式名詞 副詞的名詞 時相名詞",
    "指示詞": "名詞形態指示詞 連体詞形態指示詞 副詞形態指示詞",
    "副詞": "",
    "助詞": "格助詞 副助詞 接続助詞 終助詞",
    "接続詞": "",
    "連体詞": "",
    "感動詞": "",
    "接頭辞": "名詞接頭辞 動詞接頭辞 イ形容詞接頭辞 ナ形容詞接頭辞",
    "接尾辞": "名詞性述語接尾辞 名詞性名詞接尾辞 名詞性名詞助数辞 名詞性特殊接尾辞 "
    "形容詞性述語接尾辞 形容詞性名詞接尾辞 動詞性接尾辞",
    "未定義語": "その他 カタカナ アルファベット",
}
_POS_NUMBERS = {pos: number for number, pos in enumerate(_PARTS_OF_SPEECH, 1)}
_KIND_NUMBERS = {(pos, kind): n for pos, kinds in _PARTS_OF_SPEECH.items() for n, kind in enumerate(kinds.split(), 1)}
_RELATIONS = {**CASES, "direct": "=", "indirect": "ノ"}


def safe_id(result: Result, options: Options) -> str:
    """An id that KNP and CoNLL-U readers accept."""
    name = str(result.id if result.id is not None else "")
    return name if re.fullmatch(r"[A-Za-z0-9_][A-Za-z0-9_-]*", name) else f"document{options.number}"


def write(result: Result, options: Options) -> str:
    if result.lang == "hi":
        raise InputError("KNP format is for Japanese, and this text is Hindi: use --to conllu")
    sentences = result.document.sentences
    comments = [
        sentence.knp_comment or f"# S-ID:{safe_id(result, options)}-{n}" for n, sentence in enumerate(sentences, 1)
    ]
    ids = [comment.split()[1].removeprefix("S-ID:") for comment in comments]
    tags: defaultdict[tuple[int, int], str] = defaultdict(str)
    for link in result.links:
        tags[link.anaphor.place[:2]] += _tag(link, sentences, ids)
    for phrase in result.noun_phrases:
        tags[phrase.place[:2]] += f"<指示性:{phrase.property}>"
    return "".join(
        f"{comment}\n{_sentence(sentences[index], index, tags)}EOS\n" for index, comment in enumerate(comments)
    )


def _tag(link: Link, sentences: list[Sentence], ids: list[str]) -> str:
    kind = _RELATIONS[link.role or link.kind]
    if link.antecedent is None:
        return f'<rel type="{kind}" target="{EXOPHORS[link.exophor]}"/>' if link.exophor in EXOPHORS else ""
    index, number = link.antecedent.place[:2]
    phrase = sentences[index].phrases[number]
    head = sentences[index].words[phrase.start + phrase.shape.head]
    return f'<rel type="{kind}" target="{head.text}" sid="{ids[index]}" id="{number}"/>'


def _sentence(sentence: Sentence, index: int, tags: dict[tuple[int, int], str]) -> str:
    phrases = sentence.phrases
    bunsetsu, number = [], -1
    for phrase in phrases:
        number += phrase.opens_bunsetsu
        bunsetsu.append(number)
    last = dict(zip(bunsetsu, phrases, strict=True))
    lines = []
    for number, phrase in enumerate(phrases):
        if phrase.opens_bunsetsu:
            head = last[bunsetsu[number]]
            lines.append(f"* {bunsetsu[head.parent] if head.parent >= 0 else -1}{head.relation}")
        lines.append(f"+ {phrase.parent}{phrase.relation} {tags.get((index, number), '')}".rstrip())
        lines += sentence.knp_words[phrase.start : phrase.stop] or map(
            _morpheme, sentence.words[phrase.start : phrase.stop]
        )
    return "\n".join([*lines, ""])


def _morpheme(word: Word) -> str:
    kind = _KIND_NUMBERS.get((word.pos, word.subpos), 0)
    tags = f"{word.pos} {_POS_NUMBERS.get(word.pos, 0)} {word.subpos or '*'} {kind}"
    lemma, form = (word.lemma, word.form) if word.conjugation or not word.form else (word.text, "")
    return f"{word.text} {word.reading or word.text} {lemma} {tags} {word.conjugation or '*'} 0 {form or '*'} 0 NIL"
