"""A Hindi entity's name in the case and number that a place in the text needs."""

import re

from kosoado.core.document import Document, Traits
from kosoado.core.findings import Entity, Span
from kosoado.core.text import fold
from kosoado.core.wordlists import WordLists
from kosoado.lang.hi import lists

_LISTS = WordLists(__file__)
_UNCHANGING, _HONOURED = lists.LISTS.words("unchanging_nouns"), _LISTS.words("honoured_nouns")
_LOAN_PLURAL = re.compile(_LISTS["loan_plural"])
_PLURAL = re.compile("(?:ों|ओं|[ेए]ं|यां)$")
_DIRECT = {"े": "ा", "ए": "आ"}
_EVIDENCE = 20  # mentions


def name_in_case(document: Document, entity: Entity, *, oblique: bool, plural: bool | None) -> str:
    """`plural` is the number of the word that it replaces, which may only be honorific. Empty if it cannot be told."""
    span, name = entity.named_by, entity.name
    if span.is_label:
        return name
    traits = document.traits_at(span.place)
    if span.members:
        phrases = (document.phrase_at(member.place) for member in span.members)
        changes = any(phrase.shape.traits.word.endswith(("ा", "े", "ं")) and not phrase.name for phrase in phrases)
        return "" if changes and bool(traits.case) != oblique else name
    if traits.case and not (oblique or plural) and (direct := _DIRECT.get(name[-1])):
        is_declined = any(each.prose == name[:-1] + direct for each in entity.mentions[:_EVIDENCE])
        if is_declined or not (_is_invariant(document, span) or traits.lemma.endswith(direct)):
            return name[:-1] + direct if is_declined else ""  # the tagger does not know that कौए is of कौआ
    if _is_invariant(document, span) or (traits.word.endswith("ा") and _keeps_its_form(document, entity)):
        return name
    is_several = _is_several(document, entity, bool(plural))
    is_honoured = traits.lemma in _HONOURED or traits.lemma in _UNCHANGING
    if plural is not None and plural != is_several and not (plural and is_honoured):
        return ""
    *front, head = name.split()
    # An honoured बेटा is बेटे, as he is before a postposition.
    return " ".join(
        [*front, inflect(head, traits, oblique=oblique or bool(plural and not is_several), plural=is_several)]
    )


def _is_invariant(document: Document, noun: Span) -> bool:
    """Names, titles after them, and English plurals such as पैंथर्स."""
    traits = document.traits_at(noun.place)
    is_name = bool(document.phrase_at(noun.place).name) and not _PLURAL.search(traits.word)
    return is_name or bool(traits.suffix or _LOAN_PLURAL.search(traits.word)) or traits.script == "latin"


def _nouns_like_its_name(document: Document, entity: Entity) -> list[Traits]:
    lemma = document.traits_at(entity.named_by.place).lemma
    own = (document.traits_at(each.place) for each in entity.mentions[:_EVIDENCE] if not each.is_label)
    return [traits for traits in own if traits.lemma == lemma]


def _keeps_its_form(document: Document, entity: Entity) -> bool:
    """A word in ा that stays so before a postposition is a name, whatever its tag."""
    return any(
        each.case and each.word.endswith("ा") and each.lemma not in _UNCHANGING
        for each in _nouns_like_its_name(document, entity)
    )


def _is_several(document: Document, entity: Entity, has_plural_pronoun: bool) -> bool:
    """उन्होंने is also said of one honoured person, and विद्यार्थी is the same in both numbers."""
    traits = document.traits_at(entity.named_by.place)
    if _PLURAL.search(fold(entity.name)) and (traits.word != traits.lemma or traits.word.endswith("ों")):
        return True
    if traits.case or not has_plural_pronoun:  # before a postposition, a plural always shows
        return not traits.case and traits.number == "pl" and traits.word != traits.lemma
    if any(each.case and not _PLURAL.search(each.word) for each in _nouns_like_its_name(document, entity)):
        return False
    is_counted = traits.numeral and traits.prefix != "एक"
    return is_counted or (
        traits.lemma not in _HONOURED and traits.gender != "f" and traits.prefix != "एक" and traits.word[-1] != "ा"
    )


def inflect(word: str, traits: Traits, *, oblique: bool, plural: bool) -> str:
    """From the word as it was written, so that its spelling stays."""
    is_oblique_plural = word.endswith(("ों", "ओं"))
    if plural and oblique:
        pattern, ending = next(
            (pattern, ending) for pattern, ending in lists.LISTS["oblique_plurals"] if re.search(pattern, word)
        )
        return word if is_oblique_plural else re.sub(pattern, ending, word, count=1)
    declines = traits.gender == "m" and traits.lemma.endswith(("ा", "आ")) and traits.lemma not in _UNCHANGING
    if plural and is_oblique_plural:
        return _direct_plural(word, traits, declines)
    if declines and not plural:
        return re.sub("[ाे]$", "े" if oblique else "ा", re.sub("[आए]$", "ए" if oblique else "आ", word))
    return word


def _direct_plural(word: str, traits: Traits, declines: bool) -> str:
    if traits.gender == "f":
        return re.sub("ों$", "ें", re.sub("ओं$", "एँ", re.sub("(?<=[िइ])यों$", "याँ", word)))
    if word.endswith("यों") and traits.lemma[-1] in "ीिई":
        return word[:-4] + traits.lemma[-1]
    if word.endswith("ुओं") and traits.lemma.endswith("ू"):
        return word[:-3] + "ू"
    return word[:-2] + (("े" if word.endswith("ों") else "ए") if declines and not word.endswith("ाओं") else "")
