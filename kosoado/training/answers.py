"""Gold labels laid over our own phrases, which need not be the annotators'."""

from collections import defaultdict
from typing import NamedTuple

from kosoado.core.document import Document
from kosoado.core.gold import Gold, phrase_at
from kosoado.core.terms import PROPERTIES, ROLES, SPECIALS, Exophor


class Answers(NamedTuple):
    links: dict[tuple[int, str], set[int]]  # (anaphor, role) to the right candidates
    is_complete: bool  # whether an anaphor that is not listed has no link
    parents: dict[int, set[int]]
    properties: dict[int, int]

    def right(self, anaphor: int, role: str) -> set[int]:
        """Empty where the labels do not say."""
        return self.links.get((anaphor, role), {Exophor.NONE} if self.is_complete else set())


def answers_of(gold: Gold, document: Document) -> Answers:
    pairs = [(sentence, phrase) for sentence in document.sentences for phrase in sentence.phrases]
    anchors = document.anchors()
    if "relations" in gold:
        return _from_relations(gold, anchors)
    by_anchor = {anchor: index for index, anchor in enumerate(anchors)}
    holders = {
        offset: index
        for index, (sentence, phrase) in enumerate(pairs)
        for word in range(phrase.start, phrase.stop)
        for offset in range(*document.prose.in_source(sentence.starts[word], sentence.ends[word]))
    }

    def headed_in(spans: list[list[int]]) -> set[int]:
        return {by_anchor[offset] for start, end in spans for offset in range(start, end) if offset in by_anchor}

    links: dict[tuple[int, str], set[int]] = {}
    for span in gold.get("non_referring", []):
        links |= {(anaphor, "direct"): {Exophor.NONE} for anaphor in headed_in([span])}
    for pronoun in gold.get("pronouns", []):
        for anaphor in headed_in([[pronoun["start"], pronoun["end"]]]):
            links[anaphor, "direct"] = headed_in(pronoun["antecedents"])
    # Pronouns with an antecedent in common are antecedents of each other.
    nouns_of = {anaphor: right - {Exophor.NONE} for (anaphor, _), right in links.items()}
    for anaphor, own in nouns_of.items():
        links[anaphor, "direct"] |= {other for other, theirs in nouns_of.items() if own & theirs}
    for item in gold.get("anaphors", []):
        if (holder := holders.get(item["end"] - 1)) is not None:
            exophor = item.get("exophor")
            right: set[int] = {SPECIALS[exophor]} if exophor else headed_in(gold["entities"][item["entity"]])
            links[holder, item.get("role", "ga") if item["kind"] == "zero" else item["kind"]] = right
    nouns = (noun for noun in gold.get("nouns", []) if noun["end"] - 1 in holders)
    properties = {holders[noun["end"] - 1]: PROPERTIES.index(noun["property"]) for noun in nouns}
    return Answers(links, False, {}, properties)


def _from_relations(gold: Gold, anchors: list[int]) -> Answers:
    ours: defaultdict[int, list[int]] = defaultdict(list)
    for index, anchor in enumerate(anchors):
        ours[phrase_at(gold, anchor)].append(index)
    links: dict[tuple[int, str], set[int]] = {}
    for relation in gold["relations"]:
        right: set[int] = set() if relation["required"] else {Exophor.NONE}
        for target in relation["accept"]:
            right |= set(ours[int(target)]) if target.isdigit() else {SPECIALS[target]}
        if relation["role"] in ROLES:
            links |= {(anaphor, relation["role"]): right for anaphor in ours[relation["phrase"]][:1]}
    parents: dict[int, set[int]] = {
        ours[phrase][-1]: set(ours[parent]) if parent >= 0 else {Exophor.NONE}
        for phrase, (parent, *_) in enumerate(gold["phrases"])
        if ours[phrase]
    }
    return Answers(links, True, parents, {})
