"""What the readers need to know of Japanese: where a line goes on, and which labels are speakers."""

import re
from functools import lru_cache

from kosoado.core.text import Mapped, fold
from kosoado.inputs.builder import Script
from kosoado.lang.ja.lists import AGENT_CATEGORIES, LISTS
from kosoado.lang.ja.sentences import Segment, normalise
from kosoado.lang.ja.words import split_words

_FIELDS, _TITLES = LISTS.words("field_labels"), tuple(LISTS.words("titles"))
_CONTINUES = re.compile(r"(?:[、，,「『（(→➡を]|[^ぁ-ん][はがにのともへで]|[にでとへ][はもの]|[^ぁ-ん]から)$")
_SPEECH = re.compile(r"[。．！？!?…｡]|[ぁ-ん][ー〜～wｗ♪」.]*\s*$|[ぁ-ん]{4}|\.\s*$")
_TALK = re.compile(
    r"[？?！!]|[ねよなわか][ぇえあー〜]*(?:[。、…]|\s*$)|^(?:はい|ええ|うん|いいえ|いや)|私|僕|俺|ありがとう|お願いします|こんにちは|おはよう"
)
_PROSE = re.compile(
    r"[ぁ-んァ-ー一-鿿ｦ-ﾟ][」）)]?[。！？｡]|^(?=.{8})(?=.*[^ぁ-ん][がをはにで]).*[ぁ-ん]\W*$|^(?=.{25}).*[ぁ-ん]{3}",
    re.MULTILINE,
)


def bare_name(name: str) -> str:
    name = fold(name).replace(" ", "")
    return (
        next((name.removesuffix(title) for title in LISTS["honorifics"].split() if name.endswith(title)), name) or name
    )


@lru_cache(1 << 12)
def _label_kind(label: str) -> str:
    bare = fold(label).rstrip("0123456789 ")
    if bare.lower() in _FIELDS or not (text := normalise(Mapped.of(label))).text:
        return "field"
    words = split_words(Segment(text, (0, 0))).words
    last = words[-1]
    if bare.rstrip("ABCDEF").endswith(_TITLES) or any(word.subpos == "人名" and word.reading for word in words):
        return "person" if not any(word.pos == "助詞" for word in words[1:-1]) else "unknown"
    categories = set(last.category.split(";"))
    if len(words) <= 3 and (categories & AGENT_CATEGORIES or last.subpos == "地名"):
        return "person" if "人" in categories else "unknown"
    is_abstract = last.subpos in ("サ変名詞", "時相名詞") or categories & {"抽象物", "時間", "数量"}
    return "field" if is_abstract and last.text >= "一" and len(bare) > 1 else "thing" if last.category else "unknown"


SCRIPT = Script(_CONTINUES.search, _SPEECH.search, _TALK.search, _label_kind, _PROSE.search)
