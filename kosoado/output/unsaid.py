"""What a reader cannot see in the text itself, which the terminal view and the page put first."""

from bisect import bisect_left
from collections import Counter
from functools import cache
from typing import NamedTuple

from kosoado.core.findings import Entity, Findings, Link, Span
from kosoado.core.prose import Turn
from kosoado.core.terms import Exophor
from kosoado.output.formatting import Wording

_MOST_WORDINGS = 4


class Participant(NamedTuple):
    """An entity that the text comes back to."""

    entity: Entity
    omissions: int
    utterances: int  # that it speaks

    @property
    def mentions(self) -> list[Span]:
        """Without those that only begin the next, as 山田 does 山田社長."""
        own = self.entity.mentions
        return [
            each for each, after in zip(own, [*own[1:], None], strict=True) if not after or after.start > each.start
        ]

    @property
    def summary(self) -> str:
        counted = (len(self.mentions), "mention"), (self.omissions, "omission"), (self.utterances, "utterance")
        return ", ".join(
            filter(None, [self.entity.type, *(amount(number, noun) for number, noun in counted if number)])
        )

    @property
    def wordings(self) -> str:
        """What else it is most often called."""
        others = Counter(each.prose for each in self.mentions if each.prose != self.entity.name)
        commonest = [words for words, _ in others.most_common(_MOST_WORDINGS)]
        return ", ".join(commonest + ["…"] * (len(others) > _MOST_WORDINGS))


def amount(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def are_unsaid(result: Findings, wording: Wording) -> list[bool]:
    """For each link: an omitted argument of a clause, a pronoun, or a reference in other words to another sentence."""
    clause_heads = cache(lambda sentence: wording.clause_heads(result.document.sentences[sentence]))
    return [
        link.anaphor.place.phrase in clause_heads(link.anaphor.place.sentence)
        if link.kind == "zero"
        else link.kind != "argument" and _is_news(result, link)
        for link in result.links
    ]


def _is_inside_a_compound(result: Findings, span: Span) -> bool:
    return not span.is_label and result.document.sentences[span.place.sentence].is_in_compound(span.place.phrase)


def _is_news(result: Findings, link: Link) -> bool:
    anaphor = link.anaphor
    if result.document.traits_at(anaphor.place).pronoun:
        return True
    if link.antecedent is None or link.entity is None:
        return link.kind == "direct" and link.exophor != Exophor.OUTSIDE.label
    is_repeated = anaphor.prose in (link.antecedent.prose, result.entities[link.entity].name)
    is_repeated |= _is_inside_a_compound(result, anaphor) and link.antecedent.prose.endswith(anaphor.prose[-2:])
    is_gloss = result.document.sentences[anaphor.place.sentence].parenthetical
    return link.antecedent.place.sentence != anaphor.place.sentence and not (is_repeated or is_gloss)


def participants(result: Findings, unsaid: list[Link]) -> list[Participant]:
    """The most present first."""
    omissions = Counter(link.entity for link in unsaid if link.kind == "zero")
    utterances = Counter(utterance.speaker for utterance in result.utterances)
    meant = {link.entity for link in unsaid} | {*utterances} | {each.addressee for each in result.utterances}
    found = [
        each
        for each in (Participant(entity, omissions[entity.id], utterances[entity.id]) for entity in result.entities)
        if each.entity.id in meant
        or (len(own := each.mentions) > 1 and not all(_is_inside_a_compound(result, span) for span in own))
    ]
    return sorted(found, key=lambda each: -len(each.entity.mentions) - each.omissions - each.utterances)


def turns_of(result: Findings) -> list[Turn | None]:
    """For each utterance, the labelled turn that it is. A quotation has None."""
    prose, utterances = result.document.prose, result.utterances
    outermost_first = sorted((each.start, -each.end, index) for index, each in enumerate(utterances))
    turns: list[Turn | None] = [None] * len(utterances)
    for turn in prose.turns:
        if prose.text[turn.start : turn.end].strip():
            start, _ = prose.in_source(turn.start, turn.end)
            if (first := bisect_left(outermost_first, (start,))) < len(utterances):
                turns[outermost_first[first][-1]] = turn
    return turns
