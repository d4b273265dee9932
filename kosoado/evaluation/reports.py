"""What `kosoado evaluate` can report."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from kosoado.core.document import Document
from kosoado.core.errors import InputError
from kosoado.core.findings import Findings, Link
from kosoado.core.gold import Gold
from kosoado.core.prose import Prose
from kosoado.core.terms import CASES, Exophor, LocationClass
from kosoado.evaluation.inoue import cross_validate
from kosoado.evaluation.metrics import Scores, percent
from kosoado.evaluation.restoring import restoring
from kosoado.lang import FRAMING, LANGUAGES, segment
from kosoado.lang.hi.grammar import GRAMMAR
from kosoado.resolver import Engines
from kosoado.result import Result
from kosoado.scoring.reading import Reading
from kosoado.scoring.rule_weights import values_of
from kosoado.syntax.parser import Example, Parser
from kosoado.training.answers import answers_of
from kosoado.training.batches import Batch, parse_gold, read_all
from kosoado.training.tournaments import cases_of

type Report = dict[str, Any]


def _resolved(golds: Sequence[Gold], engines: Engines) -> list[Result]:
    """A gold document that carries its parse is resolved on that."""
    read = partial(segment, dictionary=engines.models.knowledge.dictionary)
    return list(
        engines.resolve(
            Findings(gold["id"], gold.get("parse") or read(gold["text"], markup=gold.get("markup", "text")))
            for gold in golds
        )
    )


def figures(golds: Sequence[Gold], engines: Engines) -> Report:
    scores = Scores()
    for gold, result in zip(golds, _resolved(golds, engines), strict=True):
        scores.add(gold, result)
    return scores.figures()


def rewriting(golds: Sequence[Gold], engines: Engines) -> Report:
    """What is restored by default; then for each threshold that again, and the share of edits whose filler is right."""
    results = _resolved(golds, engines)
    report = {}
    for threshold in (0, 0.5, 0.6, 0.7, 0.8, 0.9):
        scores, edits = Scores(), 0
        for gold, result in zip(golds, results, strict=True):
            made = result.rewrite(threshold=threshold).edits
            links = [Link(e.link.kind, e.link.role, e.link.score, e.link.anaphor, e.source, None) for e in made]
            scores.add(gold, Findings(result.id, result.document, links))
            edits += len(made)
        right = sum(is_right for _, is_right in scores.verdicts)
        report[str(threshold)] = {
            "edits": edits,
            "judged": len(scores.verdicts),
            "right": percent(right, len(scores.verdicts)),
        } | restoring(zip(golds, results, strict=True), threshold)
    return restoring(zip(golds, results, strict=True)) | {
        threshold: row | {"coverage": percent(row["edits"], report["0"]["edits"])} for threshold, row in report.items()
    }


def cross_validation(golds: Sequence[Gold], engines: Engines) -> Report:
    if not any(gold.get("definite_nps") for gold in golds):
        raise InputError("the corpus has no annotated この, その or あの + noun to cross-validate on")
    language = LANGUAGES[FRAMING.grammar.code]
    items = parse_gold([gold for gold in golds if gold.get("definite_nps")], language, engines.models)
    return cross_validate(cases_of(items, language, engines.models))


def orders(golds: Sequence[Gold], engines: Engines) -> Report:
    settings, report = engines.of(FRAMING.grammar.code).settings(), dict[str, Any]()
    for role in [*CASES][:3]:
        scores = {
            each.label: round(float(settings.order[role, each]), 4)
            for each in LocationClass
            if each < LocationClass.OWN
        }
        report[role.label] = dict(sorted(scores.items(), key=lambda item: -item[1]))
    return report | {
        "least similarity": settings.least_similarity,
        "least class score": settings.least_class_score,
        "thresholds": settings.thresholds,
    }


def rules(golds: Sequence[Gold], engines: Engines) -> Report:
    """A property rule is right where the label is a class that it favours most; a link rule, where the link is."""
    counts: dict[str, Counter[str]] = {rule.id: Counter() for rule in engines.models.knowledge.rules}
    lost: Counter[str] = Counter()
    for engine in map(engines.of, LANGUAGES):
        items = parse_gold(golds, engine.language, engines.models)
        for read in read_all(engine, items, engine.settings()) if items else ():
            _count_property_rules(*read, counts, lost)
            _count_link_rules(*read, counts, lost)
    report: Report = {
        name: {"fires": own["fires"], "right": percent(own["right"], own["fires"])}
        for name, own in counts.items()
        if own["fires"]
    }
    return report | {
        "gold answers vetoed": {kind: percent(lost[kind], lost[f"all {kind}"]) for kind in ("properties", "links")}
    }


def _count_property_rules(batch: Batch, reading: Reading, counts: dict[str, Counter[str]], lost: Counter[str]) -> None:
    decided, model = reading.properties, reading.property_model
    if decided and model:
        labels = batch.properties(decided.rows)
        known = np.flatnonzero(labels >= 0)
        lost.update(
            {"properties": int((decided.probabilities[known, labels[known]] == 0).sum()), "all properties": len(known)}
        )
        for rule, fired in zip(model.rules, decided.fired[known].T, strict=True):
            values = np.array(values_of(rule))
            counts[rule.id].update(
                fires=int(fired.sum()), right=int((values == values.max())[labels[known][fired]].sum())
            )


def _count_link_rules(batch: Batch, reading: Reading, counts: dict[str, Counter[str]], lost: Counter[str]) -> None:
    for task, own in reading.scorer.rules.items():
        for pairs in task.pairs(reading.table):
            fired = own.fired(reading.scorer.conditions, pairs)
            vetoed = own.verdicts(fired).vetoed
            for index, role in enumerate(task.roles):
                right = batch.right(pairs.anaphor, pairs.candidate, role)
                linked = np.unique(pairs.anaphor[right & (pairs.candidate != Exophor.NONE)])
                lost.update(
                    {
                        "links": len(np.setdiff1d(linked, pairs.anaphor[right & ~vetoed[:, index]])),
                        "all links": len(linked),
                    }
                )
                is_labelled = np.isin(pairs.anaphor, pairs.anaphor[right])
                for rule, fires in zip(own.rules, (fired * own.applies[:, index]).T > 0, strict=True):
                    counts[rule.id].update(fires=int((fires & is_labelled).sum()), right=int((fires & right).sum()))


def syntax(golds: Sequence[Gold], engines: Engines) -> Report:
    """Of the corpus's base phrases that have a parent, how many get it."""
    total = sum(parent >= 0 for gold in golds for parent, *_ in gold.get("phrases", ()))
    right = 0
    if sentences := [sentence for gold in golds if "parse" in gold for sentence in gold["parse"].sentences]:
        for prediction in engines.models.parser.network(FRAMING.grammar).predict(sentences):
            for sentence, arcs in zip(prediction.sentences, prediction.arcs, strict=True):
                starts = [phrase.start for phrase in sentence.phrases]
                for index, phrase in enumerate(sentence.phrases[:-1], 1):
                    right += index + int(arcs[phrase.stop - 1, starts[index:]].argmax()) == phrase.parent
    else:
        for gold, result in zip(golds, _resolved(golds, engines), strict=True):
            wanted, first = answers_of(gold, result.document).parents, 0
            for sentence in result.document.sentences:
                for index, phrase in enumerate(sentence.phrases, first):
                    right += phrase.parent >= 0 and first + phrase.parent in wanted.get(index, ())
                first += len(sentence.phrases)
    return {"attachment": percent(right, total), "items": total}


def hindi_syntax(examples: list[Example], parser: Parser) -> Report:
    """On the treebank's own tokens, punctuation included."""
    parser.parse([Document(Prose(""), GRAMMAR.code, [example.sentence for example in examples])], GRAMMAR)
    right: Counter[str] = Counter()
    for example in examples:
        sentence = example.sentence
        for index, word in enumerate(sentence.words):
            is_attached = example.heads[index] == (
                sentence.word_parents[index] if sentence.word_parents[index] >= 0 else index
            )
            right.update(
                {
                    name: getattr(word, name) == example.tags[name][index]
                    for name in ("pos", "gender", "number", "person")
                }
            )
            right.update(
                {
                    "unlabelled attachment": is_attached,
                    "labelled attachment": is_attached
                    and sentence.word_relations[index] == example.tags["relation"][index],
                }
            )
    total = sum(len(example.heads) for example in examples)
    return {name: percent(count, total) for name, count in right.items()} | {"items": total}
