"""Replaces Hindi pronouns with nouns in the right case."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kosoado.document import Link, Span, Traits
from kosoado.output.edits import Edit, mention_for
from kosoado.syntax.cleaning import fold
from kosoado.syntax.hindi_tables import PRONOUNS

if TYPE_CHECKING:
    from kosoado.result import Result

_LONGEST_FILLER = 5  # words
_EMPHATIC = re.compile("^(?:वही|यही|उसी|इसी|उन्हीं|इन्हीं)")
_UNCHANGING = (
    "राजा महाराजा पिता नेता अभिनेता देवता चाचा दादा नाना मामा काका बाबा पापा भैया जीजा फूफा "
    "मौसा योद्धा वक्ता प्रवक्ता कार्यकर्ता विजेता निर्माता श्रोता दाता मुखिया लाला दरोगा युवा"
)
UNCHANGING = frozenset(_UNCHANGING.split())
# The first pattern that fits gives the other form.
_TO_OBLIQUE_PLURAL = (
    ("(?:ी|िया[ँं]?|ि)$", "ियों"),
    ("(?:ई|इया[ँं])$", "इयों"),
    ("(?:[एऐ][ँं]|यें|ए)$", "ओं"),
    ("ू$", "ुओं"),
    ("(?<=[ाु])$", "ओं"),
    ("(?:ें|े)?$", "ों"),
)


def edits_of(result: Result, links: list[Link]) -> Iterator[Edit]:
    document = result.document
    # A word that stays as it is before a postposition is a name, whatever its tag.
    fixed = {traits.word for noun in result.noun_phrases if (traits := document.traits_of(noun)).case}
    for link in links:
        sentence, traits = document.sentences[link.anaphor.place.sentence], document.traits_of(link.anaphor)
        if (
            link.antecedent is None
            or link.entity is None
            or traits.pronoun not in ("third", "demonstrative", "locative")
        ):
            continue
        before = sentence.words[: link.anaphor.place.first_word]
        is_correlative = any(word.text in PRONOUNS and PRONOUNS[word.text].kind == "relative" for word in before)
        # A bare वहाँ needs a postposition that only the verb's sense could choose.
        if is_correlative or _EMPHATIC.match(traits.word) or (traits.pronoun == "locative" and not traits.case):
            continue
        is_resumptive = traits.pronoun == "demonstrative" and link.antecedent.place[0] == link.anaphor.place[0]
        source = mention_for(result, link)
        if not (is_resumptive and not traits.case) and (noun := _noun_phrase(result, source, traits, fixed)):
            text = f"{noun} {PRONOUNS[traits.word].postposition}".strip()
            yield Edit(link.anaphor.start, link.anaphor.end, text, link, source)


def _noun_phrase(result: Result, span: Span, pronoun: Traits, fixed: set[str]) -> str:
    document = result.document
    traits, text = document.traits_of(span), document.written(span.place)
    if traits.pronoun or len(text.split()) > _LONGEST_FILLER + 3 * bool(span.members):
        return ""
    is_oblique = bool(pronoun.case)
    if span.members:
        changes = any(
            document.traits_of(member).word.endswith(("ा", "े", "ं")) and not document.phrase_of(member).name
            for member in span.members
        )
        return "" if changes and bool(traits.case) != is_oblique else text
    if (
        document.phrase_of(span).name
        or traits.suffix
        or traits.script == "latin"
        or (traits.word in fixed and traits.word.endswith("ा") and traits.number != "pl")
    ):
        return text
    *front, head = text.split()
    is_plural = traits.number == "pl" or fold(head).endswith(("ों", "ओं"))
    if is_plural != (pronoun.number == "pl") and (traits.word != traits.lemma or not is_plural) and pronoun.number:
        return ""  # the verb agrees with the pronoun, and an honoured noun cannot be told from a mistaken one
    return " ".join([*front, inflect(head, traits, oblique=is_oblique, plural=is_plural and pronoun.number != "sg")])


def inflect(word: str, traits: Traits, *, oblique: bool, plural: bool) -> str:
    """From the word as it was written, so that its spelling stays."""
    is_oblique_plural = word.endswith(("ों", "ओं"))
    if plural and oblique:
        pattern, ending = next((pattern, ending) for pattern, ending in _TO_OBLIQUE_PLURAL if re.search(pattern, word))
        return word if is_oblique_plural else re.sub(pattern, ending, word, count=1)
    declines = traits.gender == "m" and traits.lemma.endswith(("ा", "आ")) and traits.lemma not in UNCHANGING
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
