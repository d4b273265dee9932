"""A Japanese predicate's dictionary form, and what its ending says."""

import re
from functools import lru_cache
from typing import NamedTuple

from kosoado.core.document import Document, Place, Sentence, Word
from kosoado.core.wordlists import WordLists
from kosoado.lang.ja import lists
from kosoado.lang.ja.words import plain_verb
from kosoado.output.clauses import Grammar

LISTS = WordLists(__file__)
_AUXILIARIES, _CHANGES, _POLITE_VERBS = map(LISTS.words, ("auxiliaries", "changes_of_state", "polite_verbs"))
_NOT_POTENTIAL, _SPELLINGS = LISTS.words("not_potential"), LISTS.classes("spellings")
_WHOLE_VERBS, _SURU_VERBS = LISTS.words("whole_verbs"), LISTS.words("suru_verbs")
_PREFIXES = lists.LISTS.words("honorific_prefixes")
_STEM_ENDINGS = tuple("きしちみりい")  # 出し|忘れる is one verb
_FURTHEST = 3  # phrases that an ending can run on into
type Words = tuple[Word, ...]


def _any_of(patterns: list[str]) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{'|'.join(patterns)})(?!\S)")


_ENDINGS = [(each["means"], _any_of(each["match"])) for each in LISTS["endings"]]
_VOICES = [(voice, _any_of(patterns)) for voice, patterns in LISTS["voices"].items()]
_SPANNING = [_any_of(LISTS["joins"]), *(pattern for _, pattern in _ENDINGS)]
_ENDING_WORDS = frozenset(re.findall(r"\w+", " ".join(pattern.pattern for pattern in _SPANNING)))


class Stem(NamedTuple):
    """The dictionary form is the phrase's words `[first:stop]` as written, and then `last`."""

    first: int
    stop: int
    last: str
    ending: str


class Predicate(NamedTuple):
    text: str
    grammar: Grammar
    last_phrase: int


def predicate_at(document: Document, index: int, at: int, *, is_action: bool = False) -> Predicate:
    """`is_action` makes a verb of a bare verbal noun: 新製品を発売。"""
    sentence = document.sentences[index]
    phrase = sentence.phrases[at]
    stem = _stem(tuple(sentence.words[phrase.start : phrase.stop]), phrase.shape.first, is_action)
    ending, last_phrase = stem.ending, at
    while more := _runs_on(sentence, ending, last_phrase):
        ending, last_phrase = _spaced(ending, *more), last_phrase + len(more)
    is_alone = phrase.opens_bunsetsu or (phrase.shape.traits.noun and stem.first == stem.stop)  # 東京|生まれ
    is_alone |= follows_bare_noun(sentence, at)
    first = phrase.start + stem.first if is_alone else _compound_start(sentence, at)
    stop = phrase.start + stem.stop
    written = document.written(Place(index, at, first, stop - 1)) if first < stop else ""
    return Predicate(written + stem.last, _grammar(ending), last_phrase)


def follows_bare_noun(sentence: Sentence, at: int) -> bool:
    """Talk drops particles, and the parser then takes 服|着る for one word."""
    phrase, before = sentence.phrases[at], sentence.phrases[at - 1].shape.traits
    own = phrase.shape.traits
    is_verb = sentence.words[phrase.start].pos == "動詞" and bool(own.ending or own.form != "基本連用形")
    return is_verb and not phrase.opens_bunsetsu and before.noun and not before.word.endswith(_STEM_ENDINGS)


def _compound_start(sentence: Sentence, at: int) -> int:
    phrases = sentence.phrases
    while at and not phrases[at].opens_bunsetsu:
        at -= 1
    return phrases[at].start + phrases[at].shape.first


@lru_cache(1 << 14)
def _stem(words: Words, first: int, is_action: bool) -> Stem:
    is_polite = words[first].text in _PREFIXES and first + 1 < len(words)
    is_set = is_polite and words[first].text + words[first + 1].text in _POLITE_VERBS
    last = first + is_polite
    while last + 1 < len(words) and _is_lexical(words[last], words[last + 1]):
        last += 1
    if last + 2 < len(words) and words[last + 1].lemma == "する" and _is_lexical(*words[last + 1 : last + 3]):
        last += 2  # 確認しにくい
    word, rest = words[last], [each for each in words[last + 1 :] if each.pos != "特殊" or each.text == "？"]
    is_light = bool(rest) and rest[0].lemma in lists.LIGHT_VERBS
    ending = _tokens(rest)
    if word.conjugation == "母音動詞" and rest and rest[0].lemma == "れる":  # 見れる can only be a potential
        ending = ending.replace("れる", "できる", 1)
    if is_set and (is_light or is_action):
        return Stem(first, last + 1, "する", ending)
    if not (word.conjugation or (word.form and (is_action or (is_polite and is_light)))):
        if is_light or is_action:
            return Stem(first + is_polite, last + 1, "する", _spaced("お" * (is_polite and not is_light), ending))
        return Stem(first, last + 1, "だ", ending)
    first += is_polite
    ending = _spaced("お" * (is_polite and not word.conjugation), _form(word), ending)
    if word.lemma in lists.NEGATIONS:  # ない is the negative of ある
        return Stem(first, last, "ある", _spaced("ない", ending))
    if word.pos == "動詞" and word.lemma not in _NOT_POTENTIAL and (plain := plain_verb(word.lemma)):
        return Stem(first, last, plain, _spaced("できる", ending))
    if word.lemma in _SURU_VERBS:
        return Stem(first, last, word.lemma + "る", ending)
    is_modern = word.lemma.endswith("ずる") and "じ" in word.text  # the dictionary files 信じる under 信ずる
    return Stem(first, last, word.lemma[:-2] + "じる" if is_modern else word.lemma, ending)


def _is_lexical(word: Word, following: Word) -> bool:
    if following.pos in ("助詞", "判定詞", "助動詞", "特殊"):
        return False
    if not word.conjugation:
        return following.lemma not in _AUXILIARIES or not following.conjugation
    if word.text + following.lemma in _WHOLE_VERBS:
        return True
    if word.form == "語幹" and following.lemma == "れる":  # MeCab reads 壊れて as 壊 and a passive
        return True
    if "形容詞" in word.conjugation and following.lemma in _CHANGES:
        return word.form.endswith("基本連用形")
    return word.form in ("基本連用形", "語幹") and following.lemma not in _AUXILIARIES


def _form(word: Word) -> str:
    if "形容詞" in word.conjugation and word.form.endswith("基本連用形") and word.lemma not in lists.NEGATIONS:
        return "連用"
    return next((mark for name, mark in LISTS["forms"].items() if name in word.form), "")


@lru_cache(1 << 14)
def _token(word: Word) -> str:
    if word.lemma == "そうだ" and word.pos == "助動詞":  # 降るそうだ, and not 降りそうだ
        return "伝聞"
    if word.text == "なくちゃ":
        return "ない きゃ"
    if word.text == "ない" and word.pos == "接尾辞":  # MeCab also files it under a verb なう
        return "ない"
    lemma, form = _SPELLINGS.get(word.lemma, word.lemma), _form(word)
    return lemma if form == lemma else f"{lemma} {form}".strip()


def _tokens(words: list[Word]) -> str:
    return _spaced(*map(_token, words))


def _spaced(*tokens: str) -> str:
    return " ".join(filter(None, tokens))


def _runs_on(sentence: Sentence, ending: str, at: int) -> tuple[str, ...]:
    """The phrases after this one that only finish its ending: 行かざるを | 得ない."""
    phrases, words = sentence.phrases, sentence.words
    if (
        at + 1 == len(phrases)
        or words[phrases[at].stop - 1].pos == "特殊"
        or phrases[at].shape.traits.bracket in ("close", "both")
    ):
        return ()
    if _token(words[phrases[at + 1].start]).partition(" ")[0] not in _ENDING_WORDS:
        return ()
    following = phrases[at + 1 : at + 1 + _FURTHEST]
    own = (_tokens([word for word in words[each.start : each.stop] if word.pos != "特殊"]) for each in following)
    return _joined(ending, tuple(own), following[-1] is phrases[-1])


@lru_cache(1 << 12)
def _joined(ending: str, following: tuple[str, ...], is_last: bool) -> tuple[str, ...]:
    whole = _spaced(ending, *following, "" if is_last else "…")
    matches = (match for pattern in _SPANNING for match in pattern.finditer(whole))
    reach = max((match.end() for match in matches if match.start() <= len(ending) + 1), default=0)
    return tuple(each for count, each in enumerate(following) if len(_spaced(ending, *following[:count])) < reach)


@lru_cache(1 << 12)
def _grammar(ending: str) -> Grammar:
    voice, modality = _voice(ending), None
    for means, pattern in _ENDINGS:
        ending, count = pattern.subn("_", ending)
        modality = modality or (means if count else None)
    if ending == "な":
        return Grammar(voice, True, "present", "prohibition")
    rest = ending.split()
    is_negated = (rest.count("ない") + rest.count("まい") + rest.count("かねる")) % 2 == 1
    return Grammar(voice, is_negated, "past" if "た" in rest else "present", modality)


def _voice(ending: str) -> str:
    own = f" {ending}".partition(" と ")[0]  # the passive of 〜とみられる is not this verb's
    return next((voice for voice, pattern in _VOICES if pattern.search(own)), "active")
