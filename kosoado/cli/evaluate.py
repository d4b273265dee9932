"""`kosoado evaluate`."""

import json
from enum import StrEnum
from typing import Annotated, Literal

import typer

from kosoado.cli import common
from kosoado.core.errors import InputError

Report = Literal["figures", "rewriting", "rules", "orders", "cross-validation", "syntax", "hindi-syntax"]


class Kind(StrEnum):
    FRAME = "frame"
    THESAURUS = "thesaurus"
    LOCATION = "location"
    RULES = "rules"
    ENTITY = "entity"
    CLASSIFIER = "classifier"
    CONTEXT = "context"


def evaluate(
    corpora: common.Corpora,
    report: Annotated[Report, typer.Option(help="What to measure.")] = "figures",
    ids: common.Ids = None,
    texts: common.Texts = None,
    split: Annotated[
        Literal["train", "dev", "test"] | None, typer.Option(help="Of labels that name their split.")
    ] = None,
    gold_phrases: Annotated[
        bool, typer.Option("--gold-phrases", help="Use a KNP corpus's own parse, not raw text.")
    ] = False,
    method: common.Method = "full",
    kb: common.Kb = None,
    property_scoring: common.PropertyScoring = None,
    search: Annotated[
        Literal["closest", "best"], typer.Option(help="classic: the first candidate that passes, or the best.")
    ] = "closest",
    distance: Annotated[
        Literal["structure", "flat"], typer.Option(help="classic: by location class, or by phrases.")
    ] = "structure",
    scoring: Annotated[
        Literal["classifier", "similarity", "both"], typer.Option(help="classic: what a candidate must pass.")
    ] = "both",
    hindi: Annotated[
        Literal["recency", "gazetteer", "manual", "learnt"], typer.Option(help="gazetteer is the paper's method.")
    ] = "learnt",
    without: Annotated[list[Kind] | None, typer.Option(help="Hide a kind of evidence.")] = None,
) -> None:
    """Score kosoado against annotated documents, and print the figures as JSON."""
    from kosoado.db.folder import Folder
    from kosoado.discourse.methods import METHODS
    from kosoado.evaluation import papers, reports
    from kosoado.lang.hi.treebank import hindi_examples
    from kosoado.resolver import Engines, knowledge_of
    from kosoado.scoring.trained import Models
    from kosoado.training.corpora import is_knp, read_gold

    is_papers = (search, distance, scoring) != ("closest", "structure", "both")
    if method == "full" and is_papers:
        raise InputError(
            "--search, --distance and --scoring are configurations of the paper's method: add --method classic"
        )
    if method == "classic" and {Kind.CLASSIFIER, Kind.CONTEXT} & {*(without or ())}:
        raise InputError("--without classifier and --without context leave the other of two models: use --method full")
    if gold_phrases and not all(map(is_knp, corpora)):
        raise InputError("--gold-phrases needs a corpus in KNP format")
    models = Models(knowledge_of(Folder.open(kb)))
    if report == "hindi-syntax":
        figures = reports.hindi_syntax(list(hindi_examples(corpora)), models.parser)
    else:
        golds = read_gold(corpora, ids=ids or (), texts=texts, split=split, keep_parse=gold_phrases)
        if not golds:
            raise InputError("the corpus holds no annotated document: give KNP files, or JSON Lines in the gold format")
        strategy = papers.kawahara(METHODS[method], search, distance, scoring) if is_papers else METHODS[method]
        strategy = strategy if hindi == "learnt" else papers.lakhmani(strategy, hindi)
        hidden = [*(without or ()), *[Kind.LOCATION] * (distance == "flat")]

        def measured(models: Models) -> reports.Report:
            own = papers.without(strategy, models.knowledge, hidden, keeps_all=scoring == "similarity")
            return getattr(reports, report.replace("-", "_"))(golds, Engines(models, own, property_scoring))

        figures = measured(models)
        if kb and report == "figures":
            figures["shipped"] = measured(Models(knowledge_of(Folder())))
            common.report_figures({"shipped": figures["shipped"], str(kb): figures})
    print(json.dumps(figures, ensure_ascii=False, indent=1))
