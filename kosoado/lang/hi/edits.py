"""Replaces Hindi pronouns with nouns in the right case."""

import re
from collections.abc import Iterator, Mapping

from kosoado.core.document import Document, Traits
from kosoado.core.findings import Findings, Link, Span
from kosoado.lang.hi.entities import is_invariant, is_plural
from kosoado.lang.hi.lists import LISTS, PRONOUNS
from kosoado.output.formatting import Edit

_LONGEST_FILLER = 5  # words
_REPLACED = ("third", "demonstrative", "locative")
_UNCHANGING = LISTS.words("unchanging_nouns")
_EMPHATIC = re.compile("^(?:वही|यही|उसी|इसी|उन्हीं|इन्हीं)")


def edits_of(result: Findings, links: list[Link], _: Mapping[str, str | None]) -> Iterator[Edit]:
    document = result.document
    for link in links:
        place, traits = link.anaphor.place, document.traits_at(link.anaphor.place)
        if not (link.takes_name and link.antecedent and link.entity is not None and traits.pronoun in _REPLACED):
            continue
        before = document.sentences[place.sentence].words[: place.first_word]
        is_correlative = any(word.text in PRONOUNS and PRONOUNS[word.text].kind == "relative" for word in before)
        is_resumptive = traits.pronoun == "demonstrative" and link.antecedent.place.sentence == place.sentence
        # A bare वहाँ needs a postposition that only the verb's sense could choose.
        if (
            is_correlative
            or _EMPHATIC.match(traits.word)
            or ((traits.pronoun == "locative" or is_resumptive) and not traits.case)
        ):
            continue
        if noun := _noun_phrase(document, name := result.entities[link.entity].named_by, traits):
            yield Edit(*document.offsets(place), f"{noun} {PRONOUNS[traits.word].postposition}".strip(), link, name)


def _noun_phrase(document: Document, span: Span, pronoun: Traits) -> str:
    if span.is_label:
        return span.prose
    traits, text, is_oblique = document.traits_at(span.place), document.written(span.place), bool(pronoun.case)
    if len(text.split()) > _LONGEST_FILLER + 3 * bool(span.members):
        return ""
    if span.members:
        phrases = (document.phrase_at(member.place) for member in span.members)
        changes = any(phrase.shape.traits.word.endswith(("ा", "े", "ं")) and not phrase.name for phrase in phrases)
        return "" if changes and bool(traits.case) != is_oblique else text
    if is_invariant(document, span):
        return text
    *front, head = text.split()
    return " ".join(
        [*front, inflect(head, traits, oblique=is_oblique, plural=is_plural(document, span) and pronoun.number != "sg")]
    )


def inflect(word: str, traits: Traits, *, oblique: bool, plural: bool) -> str:
    """From the word as it was written, so that its spelling stays."""
    is_oblique_plural = word.endswith(("ों", "ओं"))
    if plural and oblique:
        pattern, ending = next(
            (pattern, ending) for pattern, ending in LISTS["oblique_plurals"] if re.search(pattern, word)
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
