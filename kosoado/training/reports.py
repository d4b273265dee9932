"""What `kosoado evaluate` can report."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from kosoado.batching import batched
from kosoado.document import Document, Language, Link
from kosoado.engine.conditions import Conditions
from kosoado.engine.engine import Engine
from kosoado.engine.maxent import values_of
from kosoado.engine.tasks import TASKS
from kosoado.errors import InputError
from kosoado.files import BATCH_CHARACTERS
from kosoado.output.rewriting import THRESHOLDS
from kosoado.resolver import resolve_batch
from kosoado.result import Result
from kosoado.rules.vocabulary import LOCATIONS
from kosoado.syntax.parser import Parser, segment
from kosoado.terms import ROLES
from kosoado.training import ranker, tournaments
from kosoado.training.answers import answers_of
from kosoado.training.batches import parse_gold
from kosoado.training.corpora import Gold
from kosoado.training.metrics import Scores
from kosoado.training.treebanks import Example

Report = dict[str, Any]


def _percent(count: float, total: float) -> float:
    return round(100 * float(count) / max(float(total), 1), 1)


def _resolved(golds: Sequence[Gold], parser: Parser, engine: Engine) -> list[Result]:
    """A gold document that carries its parse is resolved on that."""
    results = [Result(gold["id"], gold.get("parse") or segment(gold["text"])) for gold in golds]
    for batch in batched(results, lambda result: len(result.text), BATCH_CHARACTERS):
        resolve_batch(parser, engine, batch)
    return results


def figures(golds: Sequence[Gold], parser: Parser, engine: Engine) -> Report:
    scores = Scores()
    for gold, result in zip(golds, _resolved(golds, parser, engine), strict=True):
        scores.add(gold, result)
    return scores.figures()


def rewriting(golds: Sequence[Gold], parser: Parser, engine: Engine) -> Report:
    """For each threshold: the share of edits whose filler is right, and of the places that could be edited that are."""
    results = _resolved(golds, parser, engine)
    report = {}
    for threshold in sorted({0, 0.5, 0.7, 0.9, *THRESHOLDS.values()}):
        scores, edits = Scores(), 0
        for gold, result in zip(golds, results, strict=True):
            made = result.rewrite(threshold=threshold).edits
            links = [Link(e.link.kind, e.link.role, e.link.score, e.link.anaphor, e.source, None) for e in made]
            scores.add(gold, Result(result.id, result.document, links))
            edits += len(made)
        right = sum(is_right for _, is_right in scores.verdicts)
        report[str(threshold)] = {
            "edits": edits,
            "judged": len(scores.verdicts),
            "right": _percent(right, len(scores.verdicts)),
        }
    return {
        threshold: row | {"coverage": _percent(row["edits"], report["0"]["edits"])} for threshold, row in report.items()
    }


def cross_validation(golds: Sequence[Gold], parser: Parser, engine: Engine) -> Report:
    if not any(gold.get("definite_nps") for gold in golds):
        raise InputError("the corpus has no annotated この, その or あの + noun to cross-validate on")
    items = parse_gold([gold for gold in golds if gold.get("definite_nps")], parser)
    return tournaments.cross_validate(tournaments.cases_of(items, engine.models))


def orders(golds: Sequence[Gold], parser: Parser, engine: Engine) -> Report:
    settings = engine.settings("ja")
    by_role = {
        role: dict(zip(LOCATIONS[:20], scores, strict=False))
        for role, scores in zip(ROLES["ja"][:3], settings["order"], strict=False)
    }
    report: Report = {role: dict(sorted(scores.items(), key=lambda item: -item[1])) for role, scores in by_role.items()}
    return report | {name: settings[name] for name in ("least similarity", "least class score", "thresholds")}


def rules(golds: Sequence[Gold], parser: Parser, engine: Engine) -> Report:
    """A property rule is right where the label is a class that it favours most; a link rule, where the link is."""
    counts: dict[str, Counter[str]] = {rule.id: Counter() for rule in engine.models.knowledge.rules}
    lost: Counter[str] = Counter()
    items = parse_gold(golds, parser)
    languages: tuple[Language, ...] = ("ja", "hi")
    for lang in languages:
        for read in ranker.read_all(
            engine, [item for item in items if item.document.lang == lang], lang, engine.settings(lang)
        ):
            _count_property_rules(read, counts, lost)
            _count_link_rules(read, counts, lost)
    report: Report = {
        name: {"fires": own["fires"], "right": _percent(own["right"], own["fires"])}
        for name, own in counts.items()
        if own["fires"]
    }
    return report | {
        "gold answers vetoed": {kind: _percent(lost[kind], lost[f"all {kind}"]) for kind in ("properties", "links")}
    }


def _count_property_rules(read: ranker.Read, counts: dict[str, Counter[str]], lost: Counter[str]) -> None:
    decided, model = read.reading.properties, read.reading.property_model
    if decided and model:
        labels = read.batch.properties(decided.rows)
        known = np.flatnonzero(labels >= 0)
        lost.update(
            {"properties": int((decided.probabilities[known, labels[known]] == 0).sum()), "all properties": len(known)}
        )
        for rule, fired in zip(model.rules, decided.fired[known].T, strict=True):
            values = np.array(values_of(rule))
            counts[rule.id].update(
                fires=int(fired.sum()), right=int((values == values.max())[labels[known][fired]].sum())
            )


def _count_link_rules(read: ranker.Read, counts: dict[str, Counter[str]], lost: Counter[str]) -> None:
    table, conditions = read.reading.table, Conditions(read.reading.table)
    for task in TASKS[table.lang]:
        own = read.reading.scorer.rules[task.name]
        for pairs in task.pairs(table):
            fired = own.fired(conditions, pairs)
            vetoed = own.verdicts(fired).vetoed
            for index, role in enumerate(task.roles):
                right = read.batch.right(pairs.anaphor, pairs.candidate, role)
                linked = np.unique(pairs.anaphor[right & (pairs.candidate != -1)])
                lost.update(
                    {
                        "links": len(np.setdiff1d(linked, pairs.anaphor[right & ~vetoed[:, index]])),
                        "all links": len(linked),
                    }
                )
                is_labelled = np.isin(pairs.anaphor, pairs.anaphor[right])
                for rule, fires in zip(own.rules, (fired * own.applies[:, index]).T > 0, strict=True):
                    counts[rule.id].update(fires=int((fires & is_labelled).sum()), right=int((fires & right).sum()))


def syntax(golds: Sequence[Gold], parser: Parser, engine: Engine) -> Report:
    """Of the corpus's base phrases that have a parent, how many get it."""
    total = sum(parent >= 0 for gold in golds for parent, *_ in gold.get("phrases", ()))
    right = 0
    if sentences := [sentence for gold in golds if "parse" in gold for sentence in gold["parse"].sentences]:
        for prediction in parser.network("ja").predict(sentences):
            for sentence, arcs in zip(prediction.sentences, prediction.arcs, strict=True):
                starts = [phrase.start for phrase in sentence.phrases]
                for index, phrase in enumerate(sentence.phrases[:-1], 1):
                    right += index + int(arcs[phrase.stop - 1, starts[index:]].argmax()) == phrase.parent
    else:
        for gold, result in zip(golds, _resolved(golds, parser, engine), strict=True):
            wanted, first = answers_of(gold, result.document).parents, 0
            for sentence in result.document.sentences:
                for index, phrase in enumerate(sentence.phrases, first):
                    right += phrase.parent >= 0 and first + phrase.parent in wanted.get(index, ())
                first += len(sentence.phrases)
    return {"attachment": _percent(right, total), "items": total}


def hindi_syntax(examples: list[Example], parser: Parser) -> Report:
    """On the treebank's own tokens, punctuation included."""
    parser.parse([Document("", "hi", [example.sentence for example in examples])])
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
    return {name: _percent(count, total) for name, count in right.items()} | {"items": total}
