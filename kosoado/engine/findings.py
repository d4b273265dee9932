"""The engine's decisions as each document's links, noun phrases and entities."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from kosoado.document import Entity, Link, NounPhrase, Span
from kosoado.engine.engine import Reading, Settings
from kosoado.engine.entities import entities_of, repeated_names
from kosoado.engine.explanations import Explainer
from kosoado.engine.selection import Chosen, calibrated
from kosoado.engine.spans import Spans
from kosoado.engine.table import Table, of
from kosoado.terms import CASES, PROPERTIES, ROLES, SPECIALS


class Findings(NamedTuple):
    links: list[Link]
    noun_phrases: list[NounPhrase]
    entities: list[Entity]


class _Decision(NamedTuple):
    anaphor: int
    role: str
    target: int  # a phrase; the table's size more, for the coordination that it ends; or a special
    score: float
    is_attached: bool = False
    evidence: dict[str, object] | None = None


_UNSURE = 0.5  # of a noun that joined a chain of pronouns only after it had begun
_OUTSIDE = -1 - len(SPECIALS)
_EXOPHORS = (*SPECIALS, "outside")


def findings_of(
    reading: Reading, parts: Iterable[Chosen], settings: Settings, *, explain: bool, threshold: float
) -> list[Findings]:
    table = reading.table
    spans = Spans(table)
    explainer = Explainer(reading, settings, spans) if explain else None
    decisions: list[_Decision] = []
    likeliest = np.zeros(len(table.rows))  # of each noun's antecedents in the text
    for chosen in parts:
        decisions += _decisions(chosen, settings, spans, explainer)
        options = chosen.ranking.options
        rows = chosen.ranking.pairs.in_text & (options.role >= len(CASES))
        np.maximum.at(likeliest, options.anaphor[rows], chosen.probabilities[rows])
    is_japanese = table.lang == "ja"
    decisions += _outside(reading, likeliest, decisions, explain) if is_japanese else _names(table, settings, explain)
    decisions.sort(key=lambda decision: (decision.anaphor, ROLES["ja"].index(decision.role)))
    decisions = [decision for decision in _led_to_nouns(table, decisions) if decision.score >= threshold]
    found = [Findings([], [], []) for _ in table.documents]
    _add_links(table, spans, decisions, found)
    _add_noun_phrases(reading, spans, explainer, found)
    return found


def _decisions(chosen: Chosen, settings: Settings, spans: Spans, explainer: Explainer | None) -> list[_Decision]:
    options, pairs, rows = chosen.ranking.options, chosen.ranking.pairs, chosen.rows
    table, anaphor = pairs.table, options.anaphor[rows]
    roles = np.array(ROLES[table.lang], object)[options.role[rows]]
    # Conjuncts share their predicate, but 花子 in 太郎と花子 is taken up alone by 彼女,
    # or by a word inside the coordination.
    target = np.where(pairs.is_dependent[rows], table.last_conjunct[pairs.other[rows]], options.candidate[rows])
    # 佐藤氏 means all of 佐藤一郎氏, though it repeats only a part.
    is_part = table["name"].isin("person") & table.flag("in_compound") & (table.conjunct < 0)
    is_part &= of(table.next, table["name"].isin("person"))
    for _ in range(2):
        target = target + (of(target, is_part) & ~is_part[anaphor] & (anaphor != target + 1))
    opening = np.array([spans.conjuncts.get(row, [-1])[0] for row in target.tolist()], np.int64)
    is_whole = (
        (opening >= 0)
        & ((anaphor > target) | (anaphor < opening))
        & ((roles != "direct") | table["number"].isin("pl")[anaphor])
    )
    scores = calibrated(chosen, settings)
    evidence = explainer.links(chosen, scores) if explainer else [None] * len(rows)
    columns = anaphor, roles, target + is_whole * len(table.rows), scores[rows].round(3), pairs.is_attached[rows]
    return list(map(_Decision, *(column.tolist() for column in columns), evidence, strict=True))


def _outside(reading: Reading, likeliest: np.ndarray, decisions: list[_Decision], explain: bool) -> list[_Decision]:
    """A noun after この, その or あの that points to nothing in the text points outside it."""
    linked = {decision.anaphor for decision in decisions if decision.role not in CASES}
    return [
        _Decision(
            noun,
            "direct",
            _OUTSIDE,
            round((1 - float(likeliest[noun]) + types[2]) / 2, 3),
            evidence=Explainer.plain("no candidate in the text is likely enough") if explain else None,
        )
        for noun, types in zip(reading.outcome.anaphors.tolist(), reading.outcome.types.tolist(), strict=True)
        if noun not in linked
    ]


def _names(table: Table, settings: Settings, explain: bool) -> list[_Decision]:
    pairs = zip(*(each.tolist() for each in repeated_names(table)), strict=True)
    reason = "the name, or part of it, is repeated"
    return [
        _Decision(
            name, "direct", earlier, settings["repeated name"], evidence=Explainer.plain(reason) if explain else None
        )
        for name, earlier in pairs
    ]


def _chains(table: Table, decisions: list[_Decision]) -> tuple[list[int], dict[int, list[int]]]:
    size = len(table.rows)
    direct = {each.anaphor: each.target for each in decisions if each.role == "direct" and each.target >= 0}
    roots = entities_of(2 * size, np.array(list(direct), np.int64), np.array(list(direct.values()), np.int64)).tolist()
    members: dict[int, list[int]] = {}
    for node in sorted(
        {*direct, *(decision.target for decision in decisions if decision.target >= 0)},
        key=lambda node: (node % size, node),
    ):
        members.setdefault(roots[node], []).append(node)
    return roots, members


def _led_to_nouns(table: Table, decisions: list[_Decision]) -> Iterator[_Decision]:
    """A chain of pronouns leads to the noun that its first one took, and is no surer than that link."""

    def is_pronoun(node: int) -> bool:
        return 0 <= node < len(table.rows) and bool(table.traits[node].pronoun)

    roots, members = _chains(table, decisions)
    nouns = {root: [node for node in own if not is_pronoun(node)] for root, own in members.items()}
    stood_for: dict[int, tuple[int, float]] = {}  # each pronoun's noun, and its score
    for decision in decisions:
        anaphor, role, target, score = decision[:4]
        if role == "direct" and is_pronoun(anaphor):
            if is_pronoun(target) and (named := nouns[roots[target]]):
                target, surest = stood_for.get(target, (named[0], _UNSURE))
                decision = decision._replace(target=target, score=min(score, surest))
            if target >= 0 and not is_pronoun(target):
                stood_for[anaphor] = target, decision.score
        yield decision


def _add_links(table: Table, spans: Spans, decisions: list[_Decision], found: list[Findings]) -> None:
    size, documents = len(table.rows), table.document.tolist()
    roots, members = _chains(table, decisions)
    mentions = {
        node: spans.mention(node) if node < size else spans.coordination(node - size)
        for own in members.values()
        for node in own
    }
    ids = {}
    for root, own in members.items():
        entities = found[documents[root % size]].entities
        ids[root] = len(entities)
        best = own[0] if len(own) == 1 else _most_informative(table, own, mentions)
        entities.append(
            Entity(
                len(entities),
                table.documents[documents[best % size]].written(mentions[best].place),
                sorted((mentions[node] for node in own), key=lambda span: span.start),
            )
        )
    for anaphor, role, target, score, is_attached, evidence in decisions:
        is_case = role in CASES
        link = Link(
            ("argument" if is_attached else "zero") if is_case else role,
            role if is_case else None,
            score,
            spans.predicate(anaphor) if is_case else spans.mention(anaphor),
            mentions.get(target),
            _EXOPHORS[-1 - target] if target < 0 else None,
            ids[roots[target]] if target >= 0 else None,
            evidence,
        )
        found[documents[anaphor]].links.append(link)


def _most_informative(table: Table, nodes: list[int], mentions: dict[int, Span]) -> int:
    """A name if there is one; of those, the fullest form of what the text calls the entity most often."""
    size = len(table.rows)
    usual = Counter(mentions[node].text for node in nodes if not table.traits[node % size].pronoun).most_common(1)

    def informativeness(node: int) -> tuple[int, ...]:
        row, text = node % size, mentions[node].text
        traits, is_name = table.traits[row], bool(table.phrases[row].name)
        return (
            traits.noun and not traits.pronoun and traits.subpos != "形式名詞",
            not table.sentences[table.sentence[row]].parenthetical,
            is_name,
            not traits.numeral,
            any(count > 1 and set(name) <= set(text) for name, count in usual),
            len(text) if is_name or table.lang == "ja" else 0,
        )

    return max(nodes, key=informativeness)


def _add_noun_phrases(reading: Reading, spans: Spans, explainer: Explainer | None, found: list[Findings]) -> None:
    table, decided = reading.table, reading.properties
    rows = (decided.rows if decided else np.flatnonzero(table.is_noun)).tolist()
    nothing = [None] * len(rows)
    classes = [PROPERTIES[index] for index in decided.probabilities.argmax(1).tolist()] if decided else nothing
    scores = decided.probabilities.max(1).astype(float).round(3).tolist() if decided else nothing
    evidence = explainer.noun_phrases(rows) if explainer else nothing
    documents = table.document[rows].tolist()
    for row, document, name, score, reasons in zip(rows, documents, classes, scores, evidence, strict=True):
        span = spans.mention(row)
        phrase = NounPhrase(span.start, span.end, span.text, span.head, span.place, (), name, score, reasons)
        found[document].noun_phrases.append(phrase)
