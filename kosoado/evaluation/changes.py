"""The links that one knowledge base gives and another does not, and what in the folder is behind each."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kosoado.core.findings import Findings, Link, Span
from kosoado.core.terms import ROLES, SPECIALS, Exophor
from kosoado.db.folder import DICTIONARY
from kosoado.lang import LANGUAGES
from kosoado.phrases.pairs import Pairs
from kosoado.resolver import Engines
from kosoado.rules.compiling import Rule
from kosoado.scoring.conditions import Conditions
from kosoado.scoring.usage_features import SLOTS, exact_counts

_NOTICEABLE = 0.3  # log-odds
_WITHOUT = "without the "
_NAMING = "term"  # the only cause that names an entity


class Answer(NamedTuple):
    referent: str  # the entity's name, or an exophor in brackets
    antecedent: str | None
    score: float


class Change(NamedTuple):
    sentence: str
    anaphor: Span
    role: str
    before: Answer | None
    after: Answer | None
    causes: list[str]


class Side:
    """A document, as one knowledge base resolves it."""

    def __init__(self, result: Findings, engines: Engines) -> None:
        self.result, self.models, self.knowledge = result, engines.models, engines.models.knowledge
        self.adaptation = self.models.adaptation(result.lang or "", engines.method.name)
        self.links = {(link.anaphor.head[1], link.role or link.kind): link for link in result.links}

    def answer(self, link: Link | None) -> Answer | None:
        if link is None:
            return None
        antecedent = link.antecedent.prose if link.antecedent else None
        name = antecedent if link.entity is None else self.result.entities[link.entity].name
        return Answer(name or f"[{link.exophor}]", antecedent, link.score)

    def referred_to(self, link: Link | None) -> list[Span]:
        """Any mention may have won the link for its entity."""
        if link is None or link.antecedent is None:
            return []
        others = [] if link.entity is None else self.result.entities[link.entity].mentions
        return [each for span in (link.antecedent, *others) for each in span.members or [span] if not each.is_label]

    @cached_property
    def conditions(self) -> Conditions:
        profile = LANGUAGES[self.result.lang or ""].profile
        conditions = Conditions(profile.table([self.result.document], self.knowledge))
        return (
            self.models.properties("balanced").decide(conditions).conditions if profile.has_properties else conditions
        )

    @cached_property
    def _starts(self) -> tuple[np.ndarray, np.ndarray]:
        """Of the phrases in the input, in order, and their rows."""
        prose, phrases = self.result.document.prose, self.conditions.table.in_sentences()
        starts = np.array([prose.in_source(own.starts[each.start], own.ends[each.start])[0] for own, each in phrases])
        return np.sort(starts), starts.argsort()

    def rows_of(self, spans: list[Span]) -> np.ndarray:
        """By offset, since the other side's phrases may be cut differently."""
        starts, rows = self._starts
        return rows[(np.searchsorted(starts, [span.head[1] for span in spans]) - 1).clip(0)]


class Comparison:
    def __init__(self, before: Side, after: Side) -> None:
        self._before, self._after = before, after

    def changes(self) -> Iterator[Change]:
        before, after = self._before, self._after
        for key in sorted(before.links.keys() | after.links.keys(), key=lambda key: (key[0], ROLES[key[1]])):
            old, new = before.links.get(key), after.links.get(key)
            was, now = before.answer(old), after.answer(new)
            if was and now and was.referent == now.referent:
                continue
            anaphor = (new or before.links[key]).anaphor
            causes = list(dict.fromkeys(self._causes(anaphor, key[1], old, new)))
            # An entity that gains or loses a mention may change its name, and that mention's link is shown.
            is_renamed = was and now and was.antecedent and was.antecedent == now.antecedent
            if not is_renamed or any(cause.removeprefix(_WITHOUT).startswith(_NAMING) for cause in causes):
                yield Change(self._sentence_of(anaphor), anaphor, key[1], was, now, causes or [self._by_default()])

    def _sentence_of(self, anaphor: Span) -> str:
        start, end = next(span for span in self._sentences if span[1] > anaphor.start)
        return self._after.result.document.prose.shown(start, end)

    @cached_property
    def _sentences(self) -> list[tuple[int, int]]:
        return [*self._after.result.sentences, (0, len(self._after.result.text))]

    def _causes(self, anaphor: Span, role: str, old: Link | None, new: Link | None) -> Iterator[str]:
        spans = [*self._after.referred_to(new), *self._before.referred_to(old)]
        exophors = [SPECIALS.get(link.exophor or "", Exophor.NONE) if link else Exophor.NONE for link in (old, new)]
        for ours, theirs, mood in ((self._after, self._before, ""), (self._before, self._after, _WITHOUT)):
            candidates = np.unique(np.append(ours.rows_of(spans), exophors))
            pairs = Pairs(ours.conditions.table, ours.rows_of([anaphor]).repeat(len(candidates)), candidates)
            for cause in (
                *_rules(ours, theirs, pairs, role),
                *_entries(ours, theirs, pairs),
            ):
                yield mood + cause
            yield from _learnt(ours, theirs, pairs, role) if ours is self._after else ()

    def _by_default(self) -> str:
        before, after = self._before.knowledge, self._after.knowledge
        if before.folder.files("models/*") != after.folder.files("models/*"):
            return "the folder's models, or another link that changed"
        return (
            "the folder's case frames, or another link that changed"
            if (before.corpora != after.corpora)
            else "another link or word that changed"
        )


def _rules(ours: Side, theirs: Side, pairs: Pairs, role: str) -> Iterator[str]:
    """Those that fire here, and that the other side lacks."""
    others = {rule.id: _meaning(rule) for rule in theirs.knowledge.rules}
    for rule in ours.knowledge.rules:
        is_asked = role in rule.roles and rule.lang == pairs.table.lang and others.get(rule.id) != _meaning(rule)
        if is_asked and ours.conditions.of_pairs(rule.when, pairs).any():
            yield f"rule {rule.id} [{rule.file}:{rule.line}]"


def _meaning(rule: Rule) -> object:
    return rule.when, rule.outcomes, rule.roles


def _entries(ours: Side, theirs: Side, pairs: Pairs) -> Iterator[str]:
    table, dictionary = pairs.table, ours.knowledge.dictionary
    for row in dict.fromkeys([*pairs.anaphor.tolist(), *pairs.other.tolist()]):
        for gazetteer, word, line, file in table.entries.at(row):
            if word not in theirs.knowledge.gazetteers.lists.get(gazetteer, ()):
                yield f"gazetteer entry {word} [{file}:{line}]"
        traits = table.traits[row]
        if traits.term and (listing := dictionary.get(traits.word) or dictionary.get(traits.term)):
            other = theirs.knowledge.dictionary.get(listing.term)
            if other is None or (other.name, other.type) != (listing.name, listing.type):
                yield f"{_NAMING} {listing.term} [{ours.knowledge.folder.find(DICTIONARY)}:{listing.line}]"


def _learnt(ours: Side, theirs: Side, pairs: Pairs, role: str) -> Iterator[str]:
    """What the corpus and the corrections say here, where the other side's say something else."""
    table, own = pairs.table, ROLES[role]
    if own in SLOTS and ours.knowledge.corpora != theirs.knowledge.corpora and ours.adaptation.usage:
        frame, counts = table.traits[pairs.anaphor[0]].frame, exact_counts(pairs, own)
        for row in np.flatnonzero(counts):
            noun = table.compounds.at(pairs.other[row])
            yield f"corpus: {noun} is the {role} of {frame} {counts[row]:,.0f} time{'s' * int(counts[row] > 1)}"
        if not counts.any() and np.ptp(ours.adaptation.by_usage(pairs, own)) > _NOTICEABLE:
            yield f"corpus: the nouns that are the {role} of {frame}"
    change = ours.adaptation.by_corrections(pairs, own) - theirs.adaptation.by_corrections(pairs, own)
    if own in ours.adaptation.corrections and np.ptp(change) > _NOTICEABLE:
        yield "corrections"
