"""Gold labels laid over our own phrases, which need not be the annotators'."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kosoado.core.document import Document
from kosoado.core.gold import Gold, phrase_at
from kosoado.core.terms import CASES, PARTIES, PROPERTIES, ROLES, SPECIALS, Exophor, Role
from kosoado.core.voices import Voices
from kosoado.models.layout import CLASSES

type Links = dict[tuple[int, str], set[int]]  # (anaphor, role) to the right candidates
NO_PARTY = -100  # as a right candidate: any but the speaker, the addressee and none
_IN_KNP = {role.label for role in (*CASES, Role.DIRECT, Role.INDIRECT)}
_UNSPECIFIC = {Exophor.NONE, Exophor.SOMEONE, Exophor.SOMETHING}


class Answers(NamedTuple):
    links: Links
    complete: set[str]  # the roles in which an anaphor that is not listed has no link
    parents: dict[int, set[int]]
    classes: dict[str, dict[int, int]]

    def right(self, anaphor: int, role: str) -> set[int]:
        """Empty where the labels do not say."""
        return self.links.get((anaphor, role), {Exophor.NONE} if role in self.complete else set())


class _Phrases:
    """A document's phrases, found by their offsets in the input."""

    def __init__(self, document: Document) -> None:
        pairs = [(sentence, phrase) for sentence in document.sentences for phrase in sentence.phrases]
        self.traits, self.voices = [phrase.shape.traits for _, phrase in pairs], Voices.of(document)
        self.anchors = document.anchors()
        self._by_anchor = {anchor: row for row, anchor in enumerate(self.anchors)}
        self.holders = {
            offset: row
            for row, (sentence, phrase) in enumerate(pairs)
            for word in range(phrase.start, phrase.stop)
            for offset in range(*document.prose.in_source(sentence.starts[word], sentence.ends[word]))
        }
        self.parents: list[int] = []
        for sentence in document.sentences:
            first = len(self.parents)
            self.parents += [first + phrase.parent if phrase.parent >= 0 else -1 for phrase in sentence.phrases]
        self.closing = {  # by where its quotation starts
            document.prose.in_source(*document.quotations[index][:2])[0]: row
            for row, index in enumerate(self.voices.closes.tolist())
            if index >= 0
        }

    def headed_in(self, spans: Iterable[Sequence[int]]) -> set[int]:
        return {self._by_anchor[at] for start, end in spans for at in range(start, end) if at in self._by_anchor}

    def heads_of(self, spans: Iterable[Sequence[int]]) -> set[int]:
        """The last of each span's phrases: a compound is one mention."""
        return {max(rows) for span in spans if (rows := self.headed_in([span]))}

    def is_person_word(self, row: int, *kinds: str) -> bool:
        return self.traits[row].pronoun in kinds


def answers_of(gold: Gold, document: Document) -> Answers:
    phrases = _Phrases(document)
    if "relations" in gold:
        return _from_relations(gold, phrases)
    links = _from_chains(gold, phrases) | _from_pronouns(gold, phrases) | _from_anaphors(gold, phrases)
    nouns = (noun for noun in gold.get("nouns", []) if noun["end"] - 1 in phrases.holders)
    properties = {phrases.holders[noun["end"] - 1]: PROPERTIES.index(noun["property"]) for noun in nouns}
    return Answers(links, set(), {}, {"property": properties})


def _from_chains(gold: Gold, phrases: _Phrases) -> Links:
    """A noun takes up any earlier mention of its chain, and one that is in no chain takes up nothing."""
    nouns = [row for row, traits in enumerate(phrases.traits) if traits.noun and not traits.pronoun]
    earlier = {
        row: {each for each in rows if each < row}
        for rows in map(phrases.headed_in, gold.get("chains", ()))
        for row in rows
    }
    return {(row, "direct"): earlier.get(row) or {Exophor.NONE} for row in nouns} if "chains" in gold else {}


def _from_pronouns(gold: Gold, phrases: _Phrases) -> Links:
    nouns_of = {
        anaphor: phrases.headed_in(pronoun["antecedents"])
        for pronoun in gold.get("pronouns", [])
        for anaphor in phrases.headed_in([[pronoun["start"], pronoun["end"]]])
    }
    links: Links = {(row, "direct"): {Exophor.NONE} for row in phrases.headed_in(gold.get("non_referring", []))}
    # Pronouns with an antecedent in common are antecedents of each other.
    return links | {
        (anaphor, "direct"): own | {other for other, theirs in nouns_of.items() if own & theirs}
        for anaphor, own in nouns_of.items()
    }


def _from_anaphors(gold: Gold, phrases: _Phrases) -> Links:
    items = [(phrases.holders.get(item["end"] - 1), item) for item in gold.get("anaphors", [])]
    named = [phrases.heads_of(spans) for spans in gold.get("entities", [])]
    mentions = [set(rows) for rows in named]
    for row, item in items:
        if row is not None and item["kind"] == "direct" and item.get("entity") is not None:
            mentions[item["entity"]].add(row)
    links = _implied(phrases, named, mentions) if gold.get("complete") else {}
    for row, item in items:
        if row is not None:
            right = set() if item.get("entity") is None else mentions[item["entity"]] - {row}
            right |= {SPECIALS[item["exophor"]]} if item.get("exophor") else set()
            # 弊社 is plainly the speaker's, so what is left to learn is which company that is.
            is_named = item["kind"] == "direct" and not phrases.traits[row].pronoun and min(right, default=row) < row
            right |= {PARTIES[ROLES[item["party"]]]} if item.get("party") and not is_named else set()
            role = (item.get("role") or "ga") if item["kind"] == "zero" else item["kind"]
            links[row, role] = right or ({NO_PARTY} if "party" in item else set())
    return links | _from_utterances(gold, phrases, mentions)


def _implied(phrases: _Phrases, named: list[set[int]], mentions: list[set[int]]) -> Links:
    """Where all omitted arguments are labelled, the others are attached or unspecific."""
    attached: defaultdict[int, set[int]] = defaultdict(set)
    for row, parent in enumerate(phrases.parents):
        if parent >= 0:
            attached[parent].add(row)
            attached[row].add(parent)
    links: Links = {}
    for row in (row for row, traits in enumerate(phrases.traits) if traits.predicate_type == "verb"):
        links |= {(row, role): attached[row] | _UNSPECIFIC for role in ("wo", "ni")}
        if subjects := {each for each in attached[row] if each < row and phrases.traits[each].case == "が"}:
            links[row, "ga"] = subjects
    for names, rows in zip(named, mentions, strict=True):
        links |= {(row, "direct"): {each for each in rows if each < row} or {Exophor.NONE} for row in names}
    return links


def _from_utterances(gold: Gold, phrases: _Phrases, mentions: list[set[int]]) -> Links:
    """As a candidate, another quotation's last phrase stands for that quotation's speaker."""
    links: Links = {}
    for key, speaker in (("not_spoken", Exophor.NONE), ("unattributed", Exophor.SOMEONE)):
        links |= {
            (phrases.closing[start], "speaker"): {speaker} for start, _ in gold.get(key, ()) if start in phrases.closing
        }
    spoken = {
        phrases.closing[item["start"]]: item for item in gold.get("utterances", ()) if item["start"] in phrases.closing
    }

    def stands_for_itself(row: int) -> bool:
        is_party = phrases.voices.quotation[row] >= 0 and phrases.is_person_word(row, "first", "second")
        return not is_party and phrases.voices.closes[row] < 0

    for row, item in spoken.items():
        for role in (role.label for role in PARTIES if role.label in item):
            if (entity := item[role]) is None:
                links[row, role] = {Exophor.NONE}
                continue
            right = {other for other, theirs in spoken.items() if other < row and theirs["speaker"] == entity}
            right |= set(filter(stands_for_itself, mentions[entity]))
            links[row, role] = right | ({Exophor.AUTHOR} if entity == gold.get("narrator") else set())
    return links


def _from_relations(gold: Gold, phrases: _Phrases) -> Answers:
    ours: defaultdict[int, list[int]] = defaultdict(list)
    for row, anchor in enumerate(phrases.anchors):
        ours[phrase_at(gold, anchor)].append(row)
    links: Links = {}
    for relation in gold["relations"]:
        right: set[int] = set() if relation["required"] else {Exophor.NONE}
        for target in relation["accept"]:
            right |= set(ours[int(target)]) if target.isdigit() else {SPECIALS[target]}
        # One corpus links to the writer's 私 where another has the author.
        if any(
            row >= 0 and phrases.is_person_word(row, "first") and not phrases.voices.utterance[row] for row in right
        ):
            right.add(Exophor.AUTHOR)
        links |= {(anaphor, relation["role"]): right for anaphor in ours[relation["phrase"]][:1]}
    parents: dict[int, set[int]] = {
        ours[phrase][-1]: set(ours[parent]) if parent >= 0 else {Exophor.NONE}
        for phrase, (parent, *_) in enumerate(gold["phrases"])
        if ours[phrase]
    }
    classes = {name: dict.fromkeys(parents, 0) for name in ("adjunct", "adjunct as head") if "adjuncts" in gold}
    for predicate, argument, role in gold.get("adjuncts", ()):
        name, dependent = ("adjunct", argument) if argument < predicate else ("adjunct as head", predicate)
        classes[name] |= dict.fromkeys(ours[dependent][-1:], CLASSES[name].index(role))
    return Answers(links, _IN_KNP, parents, classes)
