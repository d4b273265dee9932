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
    r"[？?！!]|(?<=[ぁ-ん])[ねよなわか][ぇえあー〜]*(?:[。…]|\s*$)|^(?:はい|ええ|うん|いいえ|いや)|私|僕|俺|ありがとう|お願いします|こんにちは|おはよう"
)
_POLITE = re.compile(r"(?:[でま]す|[でま]した|ません|ましょう|ください)[かがねよ]?(?:[。．、]|\s*$)")
_CLAUSE = re.compile(r"[一-鿿ァ-ー][をはが][^ぁ-ん]|を")
_PROSE = re.compile(
    r"[ぁ-んァ-ー一-鿿ｦ-ﾟ][」）)]?[。！？｡]|^(?=.{8})(?=.*[^ぁ-ん][がをはにで]).*[ぁ-ん]\W*$|^(?=.{25}).*[ぁ-ん]{3}",
    re.MULTILINE,
)


@lru_cache(1 << 14)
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
    last, categories = words[-1], set(words[-1].category.split(";"))
    if _CLAUSE.search(bare):
        return "field"
    if bare.rstrip("ABCDEF").endswith(_TITLES) or (len(words) == 1 and last.subpos == "人名" and last.reading):
        return "person"
    if any(word.subpos == "人名" for word in words) or categories & AGENT_CATEGORIES or last.subpos == "地名":
        return "thing" if bare.isascii() and len(bare) > 1 else "unknown"
    is_abstract = last.subpos in ("サ変名詞", "時相名詞") or categories & {"抽象物", "時間", "数量"}
    if (is_abstract and last.text >= "一" and len(bare) > 1) or (any(map(str.isdigit, label)) and not bare.isascii()):
        return "field"
    return "thing" if last.category or (bare.isascii() and len(bare) > 1) else "unknown"


SCRIPT = Script(_CONTINUES.search, _SPEECH.search, _TALK.search, _POLITE.search, _label_kind, _PROSE.search)
