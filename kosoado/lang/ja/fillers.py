"""The words that stand for an entity in rewritten Japanese."""

import re
from collections.abc import Mapping

from kosoado.core.document import Document, Place
from kosoado.core.findings import Entity, Findings, Link
from kosoado.core.wordlists import WordLists
from kosoado.lang.ja import lists
from kosoado.lang.ja.tree import Tree, is_pointing
from kosoado.output.formatting import Edit

_TITLE_MARKS = ("「」", "『』")
_BRACKETS = (*_TITLE_MARKS, "“”", "（）", "()")
_NO_NAME = re.compile(r"^[^\w「『]|[。！？を]|[ぁ-ん]、")
_KANJI = re.compile("[一-龥]")
_LONGEST, _LONGEST_OWNER = 28, 8
_VAGUE = WordLists(__file__).words("vague_nouns")


def stands_alone(result: Findings, entity: Entity) -> bool:
    """Whether its name is a noun phrase that says what it is."""
    span = entity.named_by
    if span.is_label:
        return True
    traits, words = result.document.traits_at(span.place), result.document.sentences[span.place.sentence].words
    is_empty = traits.subpos in lists.EMPTY_NOUNS or traits.pronoun or entity.name.isdigit()
    is_whole = (
        is_balanced(entity.name)
        and not _NO_NAME.search(entity.name)
        and words[span.place.first_word].pos not in ("接尾辞", "助詞")
    )
    phrases, at = result.document.sentences[span.place.sentence].phrases, span.place.phrase
    is_cut = _is_cut_name(result.document, entity) or all(
        _is_front_of_compound(result.document, each.place) for each in entity.mentions if not each.is_label
    )
    points = is_pointing(words, span.place.first_word) and not phrases[at].name
    return traits.noun and is_whole and not (is_empty or is_cut or points) and len(entity.name) <= _LONGEST


def _is_cut_name(document: Document, entity: Entity) -> bool:
    """The tagger has left one letter of it on the wrong side: 沢|尻エリカ, 唐僧・鑑|真."""
    span, phrase = entity.named_by, document.phrase_at(entity.named_by.place)
    left_out, found, _ = span.prose.partition(entity.name)
    if found and _KANJI.fullmatch(left_out.rpartition("・")[2]):
        return True
    ends_in_letter = len(phrase.shape.traits.word) == 1 and span.place.first_word < phrase.start
    return ends_in_letter and bool(_KANJI.match(document.text, document.offsets(span.place)[1]))


def _is_front_of_compound(document: Document, noun: Place) -> bool:
    """Only its end makes sense of it: FIFA倫理|委員会, 活動停止|処分."""
    own, *following = document.sentences[noun.sentence].phrases[noun.phrase : noun.phrase + 2]
    traits = own.shape.traits
    if traits.agent or traits.ending or traits.bracket or traits.subpos not in ("普通名詞", "サ変名詞"):
        return False
    return any(not each.opens_bunsetsu and own.name in ("", each.name) for each in following)


def _owner(document: Document, noun: Place) -> str:
    """The plain noun and の just before a common noun, if nothing modifies it in turn."""
    tree = Tree(document.sentences[noun.sentence])
    opening = tree.bunsetsu_start(noun.phrase)
    if not opening or any(phrase.name for phrase in tree.phrases[opening : noun.phrase + 1]):
        return ""
    before, first = tree.traits[opening - 1], tree.bunsetsu_start(opening - 1)
    is_plain = before.noun and before.ending == "の" and not (before.pronoun or before.bracket or before.punctuation)
    is_own = opening <= tree.phrases[opening - 1].parent <= noun.phrase and tree.leftmost[opening - 1] >= first
    is_relative = before.numeral or tree.is_time(opening - 1) or tree.is_pointing_compound(opening - 1)
    if not (is_plain and is_own) or is_relative or before.subpos in lists.EMPTY_NOUNS:
        return ""
    owner = document.written(noun._replace(first_word=tree.phrases[first].start, last_word=noun.first_word - 1))
    return owner if len(owner) <= _LONGEST_OWNER else ""


def is_balanced(text: str) -> bool:
    are_paired = all(text.count(pair[0]) == text.count(pair[1]) for pair in _BRACKETS)
    return are_paired and text.count('"') % 2 == 0


class Fillers:
    def __init__(self, result: Findings, words: Mapping[str, str | None]) -> None:
        self._result, self._words = result, words
        self._names: dict[int, str] = {}

    def of(self, link: Link) -> str:
        """Empty where there is nothing that could be said."""
        word = self._words.get(link.exophor or "") or ""
        if word or link.entity is None:
            return word
        if link.entity not in self._names:
            self._names[link.entity] = self._name(self._result.entities[link.entity])
        return self._names[link.entity] if link.takes_name else ""

    def _name(self, entity: Entity) -> str:
        """A title keeps its marks, and a common noun the one that tells it from others: 取引先の部長."""
        if not stands_alone(self._result, entity):
            return ""
        if entity.named_by.is_label:
            return entity.name
        start, end = self._result.document.offsets(entity.named_by.place)
        marks = self._result.document.text[start - 1 : start] + self._result.document.text[end : end + 1]
        if marks in _TITLE_MARKS:
            return marks[0] + entity.name + marks[1]
        name = _owner(self._result.document, entity.named_by.place) + entity.name
        return "" if name in _VAGUE else name

    def edit(self, start: int, end: int, text: str, link: Link) -> Edit:
        source = None if link.entity is None else self._result.entities[link.entity].named_by
        return Edit(start, end, text, link, source)
