"""The user's terms as Japanese words, however MeCab would cut them."""

import re
from bisect import bisect_right
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, pairwise

from kosoado.core.dictionary import Dictionary, Listing
from kosoado.core.document import Sentence, Word
from kosoado.core.text import fold
from kosoado.lang.ja.lists import AGENT_CATEGORIES, LISTS
from kosoado.lang.ja.sentences import Segment, masked
from kosoado.lang.ja.words import CACHED_WORDS, script_of, sentence_of, whole_noun, words_of

_BY_TYPE = LISTS["term_types"]
_NAME_TAGS = {own["tag"] for own in _BY_TYPE.values()}
_DISTINCTIVE = 4  # letters, which seldom stand together by chance
_ENDS_A_NOUN = re.compile(r"[はがをにのともでへやだ\W]|から|より|まで|さん|ちゃん|くん|$")
type Found = dict[tuple[int, int], Word]


def split_with_terms(segment: Segment, dictionary: Dictionary) -> Sentence:
    words = words_of(segment.mapped.text)
    if dictionary and (terms := _terms_in(words, dictionary)):
        words = _around(terms, segment.mapped.text, words)
    return sentence_of(segment, words)


def _bounds(words: list[Word]) -> list[int]:
    return list(accumulate((len(word.text) for word in words), initial=0))


def _terms_in(words: list[Word], dictionary: Dictionary) -> Found:
    text, bounds, done = "".join(word.text for word in words), _bounds(words), 0
    found: Found = {}
    for start, end, listing in dictionary.occurrences(text):
        first, last = (bisect_right(bounds, at) - 1 for at in (start, end - 1))
        cuts = [(words[index], at - bounds[index]) for index, at in ((first, start), (last, end)) if at not in bounds]
        is_distinct = end - start >= _DISTINCTIVE or bool(first < last and _ENDS_A_NOUN.match(text, end))
        is_inflected = words[last].conjugation and [word.subpos for word in words[last + 1 :][:1]] == ["動詞性接尾辞"]
        if start >= done and not is_inflected and all(is_distinct and _may_cut(*cut) for cut in cuts):
            head = words[last] if words[last].pos == "名詞" and end in bounds else None
            found[start, end], done = _term(text[start:end], listing, head), end
    return found


def _may_cut(word: Word, at: int) -> bool:
    """MeCab goes astray in hiragana, and runs unknown katakana together. But 京都 is not in 東京都, nor AI in MAIL."""
    before, after = script_of(word.text[at - 1]), script_of(word.text[at])
    if word.is_whole:
        return False
    if not word.reading:
        return before != after or (
            before != "latin" and before != "digit" and word.text[at] not in "ーァィゥェォッャュョン"
        )
    return script_of(word.text[0]) == "hiragana" or before != after


@lru_cache(CACHED_WORDS)
def _term(text: str, listing: Listing, head: Word | None) -> Word:
    """It is what its last word is, unless its type says otherwise. An alias has its main name's lemma."""
    category = head.category if head else ""
    is_agent = category.partition(";")[0] in AGENT_CATEGORIES
    if listing.type and (is_agent or not category or listing.type not in ("thing", "event")):
        category = _BY_TYPE[listing.type]["category"]
    is_plain = not head or (head.text != text and head.subpos != "サ変名詞")
    word = Word(text, text, fold(listing.name), "名詞", "普通名詞" if is_plain or not head else head.subpos)
    word.category, word.domain, word.is_whole = category, head.domain if head else "", True
    word.term, word.term_type = listing.name, listing.type
    return as_its_type(word)


def _around(terms: Found, text: str, words: list[Word]) -> list[Word]:
    """The words beside a term were misread along with it, so they are read again, beside a noun."""
    if len(terms.keys() & set(pairwise(_bounds(words)))) < len(terms) or any(
        word.pos != "名詞" for span, word in zip(pairwise(_bounds(words)), words, strict=True) if span in terms
    ):
        for start, end in terms:
            text = text[:start] + masked(text[start:end]) + text[end:]
        words = words_of(text)
    plain, kept = "".join(word.text for word in words), dict(zip(pairwise(_bounds(words)), words, strict=True))
    cuts = {at for at in _bounds(words) if not any(start < at < end for start, end in terms)}
    spans = pairwise(sorted(cuts.union(*terms)))
    return [terms.get(span) or kept.get(span) or whole_noun(plain[slice(*span)]) for span in spans]


@lru_cache(CACHED_WORDS)
def as_its_type(word: Word) -> Word:
    """A tagger may say that a term is a name, but its type says of what."""
    is_typed_name = word.term_type and word.subpos in _NAME_TAGS
    return replace(word, subpos=_BY_TYPE[word.term_type]["tag"]) if is_typed_name else word


def name_kind(word: Word, parsed: str) -> str:
    return str(_BY_TYPE[word.term_type]["name"]) if parsed and word.term_type else parsed


def openings_at_terms(words: list[Word]) -> list[int]:
    """A term heads a base phrase, so one begins with it, unless a prefix or a bracket does."""
    return [
        at
        for at, word in enumerate(words)
        if word.term and words[at - 1].pos != "接頭辞" and words[at - 1].subpos not in ("括弧始", "記号")
    ]
