"""Decisions and their evidence in words, for the terminal and the page.

An opening sentence has blanks, such as `{anaphor}`, so that a page holds each wording once however many links it has.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from kosoado.core.findings import Findings, Link, NounPhrase
from kosoado.core.terms import ADJUNCTS, CASES

type Evidence = dict[str, Any]

DOUBTFUL = 0.6  # a score below this is marked
_SURE = 0.85
_KEPT_LINES = 1 << 14
ROLE_LABELS = {role.label: name for role, name in (CASES | ADJUNCTS).items()}
EXOPHOR_WORDS = {
    "author": "the author",
    "reader": "the reader",
    "speaker": "the speaker",
    "addressee": "the addressee",
    "someone": "someone",
    "something": "something",
    "outside": "something outside the text",
}
_ROLE_WORDS = {
    "ga": "subject",
    "wo": "object",
    "ni": "indirect object or goal",
    "ga2": "outer subject",
    "de": "place or means",
    "to": "partner or quotation",
    "kara": "source",
    "he": "direction",
    "yori": "standard of comparison",
    "made": "limit",
}
_CLAIMS = {
    "zero": "The omitted {role} of {anaphor} is {hedge}{target}",
    "argument": "The {role} of {anaphor} is {hedge}{target}",
    "direct": "{anaphor} {hedge}refers to {target}",
    "indirect": "{anaphor} {hedge}belongs to or depends on {target}",
    "utterance": "This is {hedge}said by {speaker} to {addressee}",
}
_PROPERTY_WORDS = {
    "definite": "a particular one, which the reader can identify",
    "indefinite": "one that the reader cannot yet identify",
    "generic": "the kind as a whole",
}
_SHARE_WORDS = {
    "context encoder": "the surrounding words",
    "the phrases themselves": "the words themselves",
    "case frames": "what the predicate usually takes",
    "location": "where it stands",
    "distance": "how near it is",
    "syntax": "the sentence's structure",
    "same words": "the words in common",
    "thesaurus": "the words' meanings",
    "agreement": "gender, number and person",
    "dialogue": "who is speaking",
    "entities": "its other mentions",
    "tournament": "contests with other candidates",
    "rules": "the rules",
}
_LOCATION_WORDS = {
    "L1": "in the main clause, which this clause depends on",
    "L2": "in the clause that this one depends on",
    "L3": "in the main clause, which this clause is coordinated with",
    "L4": "in a later clause that this one is coordinated with",
    "L5": "in a clause that depends on this one",
    "L6": "in an earlier clause that is coordinated with this one",
    "L7": "in the main clause, with the noun that this clause modifies",
    "L8": "in the clause of the noun that this clause modifies",
    "L9": "in the main clause, two clauses up",
    "L10": "two clauses up",
    "L11": "in this sentence's main clause",
    "L12": "in another clause under this sentence's main clause",
    "L13": "later in this sentence",
    "L14": "earlier in this sentence",
    "L15": "in the main clause of the sentence before",
    "L16": "in a subordinate clause of the sentence before",
    "L17": "in the sentence before",
    "L18": "in the main clause two sentences before",
    "L19": "in a subordinate clause two sentences before",
    "L20": "two sentences before",
    "own": "in the same clause",
    "head": "as the word that this one modifies",
    "far": "more than two sentences before",
}


class Line(NamedTuple):
    text: str
    source: str = ""  # what to look up or edit: a rule, a frame or a class
    file: str = ""  # with the line's number


def label_of(link: Link) -> str:
    return ROLE_LABELS.get(link.role, link.role) if link.role else link.kind


def name_of(result: Findings, link: Link) -> str | None:
    """An attached argument is called as its clause has it, and any other antecedent by its entity's name."""
    if link.entity is None or link.kind == "argument":
        return link.antecedent.prose if link.antecedent else None
    return result.entities[link.entity].name


def filled(opening: str, **words: str) -> str:
    return re.sub(r"\{(\w+)\}", lambda blank: words.get(blank[1], blank[0]), opening)


def opening(kind: str, role: str | None, score: float, evidence: Evidence | None) -> str:
    """Of a link, or of the kind `utterance`."""
    hedge = "perhaps " if score < DOUBTFUL else "probably " if score < _SURE else ""
    if not evidence:
        return _opening(kind, role, hedge, "")
    if not (shares := evidence["shares"]):
        return _opening(kind, role, hedge, f": {evidence['reason']}")
    strongest = max(shares, key=shares.get)
    return _opening(kind, role, hedge, f", going mainly by {share_words(strongest)}" if shares[strongest] > 0 else "")


@lru_cache(_KEPT_LINES)
def _opening(kind: str, role: str | None, hedge: str, cause: str) -> str:
    return f"{filled(_CLAIMS[kind], role=_ROLE_WORDS.get(role or '', role or ''), hedge=hedge)}{cause}."


def property_opening(phrase: NounPhrase) -> str:
    return f"{{anaphor}} is {phrase.property}: it means {_PROPERTY_WORDS[phrase.property or '']}."


def share_words(name: str) -> str:
    return _SHARE_WORDS.get(name, name)


def link_lines(evidence: Evidence) -> Iterator[Line]:
    """All but the shares and the runners-up, which each view lays out in its own way."""
    if location := evidence["location_class"]:
        yield _location_line(location)
    if frame := evidence["case_frame"]:
        yield _frame_line(frame["predicate"], frame["number"], frame["nearest_example"], frame["similarity"])
    for rule in evidence["rules"]:
        yield _rule_line(rule["id"], rule["description"], rule["file"], rule["line"], rule["share"])
    yield from map(_entry_line, evidence["gazetteers"])
    vetoes: dict[str, list[Evidence]] = {}
    for veto in evidence.get("vetoed", ()):
        vetoes.setdefault(veto["rule"]["id"], []).append(veto)
    for own in vetoes.values():
        rule, names = own[0]["rule"], ", ".join(map(candidate_words, own))
        yield Line(f"Ruled out: {names}. {rule['description'] or ''}".strip(), f"rule {rule['id']}", _place(rule))
        yield from (_entry_line(entry) for veto in own for entry in veto["gazetteers"])


def property_lines(phrase: NounPhrase) -> Iterator[Line]:
    """What counts for and against the property that was chosen."""
    if not (evidence := phrase.evidence):
        return
    for rule in evidence["rules"]:
        yield _rule_line(rule["id"], rule["description"], rule["file"], rule["line"], rule["share"][phrase.property])
    yield from map(_entry_line, evidence["gazetteers"])
    if by_encoder := evidence.get("context_encoder"):
        yield Line(f"The context counts {_weight(by_encoder[phrase.property])}.", "context encoder")
    if (by_discourse := evidence.get("discourse")) and by_discourse[phrase.property]:
        yield Line(f"Being a name or a later mention counts {_weight(by_discourse[phrase.property])}.", "entities")


def property_runners_up(phrase: NounPhrase) -> list[tuple[str, float]]:
    chances = (phrase.evidence or {}).get("probabilities", {})
    return [(name, chance) for name, chance in chances.items() if name != phrase.property and chance]


def candidate_words(candidate: Evidence) -> str:
    if span := candidate["antecedent"]:
        return str(span.get("prose", span["text"]))
    return EXOPHOR_WORDS.get(candidate["exophor"], "no link")


@lru_cache
def _location_line(location: str) -> Line:
    return Line(f"It is mentioned or implied {_LOCATION_WORDS[location]}.", f"location class {location}")


@lru_cache(_KEPT_LINES)
def _frame_line(predicate: str, number: int, example: str | None, similarity: float) -> Line:
    source = f"case frame {predicate} {number}"
    if not example:
        return Line(f"The closest known use of {predicate} has no example in this role.", source)
    likeness = ", which matches it" if similarity >= 0.995 else f", which is {similarity:.0%} like it"
    return Line(f"{predicate} has been seen with {example} in this role{likeness * (similarity > 0)}.", source)


@lru_cache(_KEPT_LINES)
def _rule_line(name: str, description: str | None, file: str, line: int, share: float) -> Line:
    return Line(f"{description or 'A rule applies.'} That counts {_weight(share)}.", f"rule {name}", f"{file}:{line}")


def _entry_line(entry: Evidence) -> Line:
    return Line(f"{entry['word']} is in the list {entry['gazetteer']}.", "gazetteer entry", _place(entry))


def _place(entry: Evidence) -> str:
    return f"{entry['file']}:{entry['line']}"


def _weight(share: float) -> str:
    if not share:
        return "neither way"
    degree = "a little " if abs(share) < 0.5 else "strongly " if abs(share) >= 2 else ""
    return f"{degree}{'for' if share > 0 else 'against'} it ({share:+.2f})"
