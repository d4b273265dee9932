"""What a Japanese base phrase's words say about it."""

from functools import lru_cache
from typing import Any

from kosoado.core.document import VERBAL, Shape, Traits, Word
from kosoado.lang.ja import lists
from kosoado.lang.ja.words import script_of

_NOUN_SUFFIXES = lists.LISTS.words("noun_suffix_tags")
_PUNCTUATION = {"読点": "comma", "句点": "stop"}
type Words = tuple[Word, ...]


@lru_cache(1 << 14)
def shape_of(words: Words) -> Shape:
    first = stem = 0
    while first + 1 < len(words) and words[first].pos == "特殊":
        first = stem = first + 1
    while stem + 1 < len(words) and words[stem].pos in ("接頭辞", "特殊"):
        stem += 1
    head = last = stem
    for index in range(stem + 1, len(words)):
        word = words[index]
        if word.subpos in _NOUN_SUFFIXES:
            last = index
            head = head if word.text in lists.OUTER_SUFFIXES else index
        elif word.pos in ("名詞", "未定義語") and words[last].pos != "動詞" and word.subpos not in lists.EMPTY_NOUNS:
            stem = head = last = index
        elif word.pos != "特殊":
            break
    core = _core(words[stem - 1].text if stem > first else "", words[stem : last + 1], head - stem)
    tail, auxiliaries = _tail(words[last], words[last + 1 :])
    traits = {**Traits._field_defaults, **core, **tail}  # in the order of the fields
    _set_predicate(traits, words[stem], words[last + 1 :])
    if first and words[first - 1].subpos == "括弧始":
        traits["bracket"] = "both" if tail["bracket"] else "open"
    return Shape(Traits._make(traits.values()), head, first, last, last + auxiliaries)


@lru_cache(1 << 14)
def _core(prefix: str, words: Words, head: int) -> dict[str, Any]:
    stem, last = words[0], words[-1]
    numeral = stem.subpos == "数詞"
    suffix = last.text if last.pos == "接尾辞" else ""
    lemma = ("0" if numeral else stem.key) + "".join([word.key for word in words[1 : head + 1]])
    category = (words[head].category or stem.category).partition(";")[0]
    pronoun = lists.PRONOUNS.get(stem.lemma, "") if stem.pos in ("名詞", "指示詞") else ""
    plural = suffix in lists.PLURAL_SUFFIXES or (bool(pronoun) and stem.text.endswith(("ら", "等", "々", "われ")))
    return {
        "word": "".join([word.text for word in words[: head + 1]]),
        "lemma": lemma,
        "pos": stem.pos,
        "subpos": stem.subpos,
        "category": category,
        "domain": stem.domain,
        "script": script_of(stem.text),
        "noun": stem.pos in ("名詞", "未定義語") or stem.subpos == "名詞形態指示詞" or last.subpos in _NOUN_SUFFIXES,
        "pronoun": pronoun,
        "agent": category in lists.AGENT_CATEGORIES
        or stem.subpos in ("人名", "組織名")
        or suffix in lists.PERSON_SUFFIXES
        or pronoun in ("first", "second", "third", "reflexive"),
        "numeral": numeral,
        "prefix": prefix,
        "suffix": suffix,
        "term": words[head].term,
        "term_type": words[head].term_type,
        "number": "pl" if plural and stem.text not in ("こちら", "そちら", "あちら", "自ら") else "",
    }


def _tail(last: Word, words: Words) -> tuple[dict[str, Any], int]:
    return _function_words(last.form if last.conjugation else "", words)


@lru_cache(1 << 14)
def _function_words(form: str, words: Words) -> tuple[dict[str, Any], int]:
    """The traits that follow the head, and how many of the words are auxiliaries."""
    inflected = [index for index, word in enumerate(words) if word.conjugation]
    auxiliaries = inflected[-1] + 1 if inflected else 0
    lemmas = [words[index].lemma for index in inflected]
    forms = [form, *[words[index].form for index in inflected]]
    particles = [word.text for word in words[auxiliaries:] if word.pos == "助詞"]
    cases = [particle for particle in particles if particle in lists.CASE_PARTICLES]
    marks = {word.subpos for word in words if word.pos == "特殊"}
    voices = [lists.VOICES[lemma] for lemma in lemmas if lemma in lists.VOICES]
    asks = any(word.text == "？" for word in words) or particles[-1:] == ["か"]
    polite = any(lemma == "ます" for lemma in lemmas) or any("デス" in form for form in forms)
    return {
        "case": cases[-1] if cases else "",
        "particle": "".join(particles),
        "topic": "は" in particles or "も" in particles,
        "ending": "".join([word.text for word in words if word.pos != "特殊"]),
        "form": forms[-1],
        "voice": "-".join(dict.fromkeys(voices)) or "active",
        "tense": "past" if any(form.endswith("タ形") for form in forms) else "present" if forms[-1] else "",
        "negated": sum(lemma in lists.NEGATIONS for lemma in lemmas) % 2 == 1,
        "modality": _modality(lemmas, forms[-1]) or ("question" if asks else ""),
        "benefactive": _first_class(lists.BENEFACTIVES, lemmas),
        "politeness": _first_class(lists.POLITENESS, lemmas) or ("polite" if polite else ""),
        "punctuation": _first_class(_PUNCTUATION, sorted(marks)) or ("symbol" if "記号" in marks else ""),
        "bracket": "close" if "括弧終" in marks else "",
    }, auxiliaries


def _modality(lemmas: list[str], form: str) -> str:
    if form == "命令形":
        return "request"
    if form == "意志形":
        return "volition"
    return "conjecture" if "推量" in form else _first_class(lists.MODALITIES, lemmas)


def _first_class(table: dict[str, str], words: list[str]) -> str:
    return next((table[word] for word in words if word in table), "")


def _set_predicate(traits: dict[str, Any], stem: Word, tail: Words) -> None:
    following = next((word for word in tail if word.pos != "特殊"), None)
    kind, frame = "", traits["lemma"]
    if stem.conjugation and stem.pos in ("動詞", "形容詞", "接尾辞") and not traits["noun"]:
        kind = "verb" if "動詞" in stem.conjugation else "adjective"
    elif following and following.lemma in lists.LIGHT_VERBS:
        kind, frame = "verb", stem.lemma if stem.form else frame + "する"
    elif following and following.subpos == "形容詞性名詞接尾辞":
        kind, frame = "adjective", frame + following.key
    elif any(word.pos == "判定詞" or word.subpos == "動詞性接尾辞" for word in tail):
        kind, frame = "copula", frame + "だ"
    elif stem.subpos == "サ変名詞" or (stem.form and traits["noun"]):
        kind, frame = "verbal_noun", stem.lemma if stem.form else stem.key + "する"
    if kind in ("verb", "adjective"):
        traits["noun"] = traits["agent"] = False
        traits["negated"] ^= stem.lemma in lists.NEGATIONS
        traits["politeness"] = lists.POLITENESS.get(stem.lemma, traits["politeness"])
    if (stem.pos == "副詞" or stem.form == "語幹") and traits["ending"] in ("が", "を", "は", "も"):
        traits["noun"] = stem.pos != "副詞" or traits["ending"] in ("が", "を")  # 詳細を, 全てが
    elif kind in VERBAL and traits["particle"] == "が":
        traits["case"] = ""  # "but"
    if kind:
        traits["predicate_type"] = kind
        traits["frame"] = frame if traits["voice"] == "active" else f"{frame}:{traits['voice']}"
