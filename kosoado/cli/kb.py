"""`kosoado kb`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from kosoado.cli import common
from kosoado.core.errors import InputError

if TYPE_CHECKING:
    from kosoado.knowledge.learnt import Learnt
    from kosoado.knowledge.lookup import Knowledge

_SHOWN = 10  # of the words that a build has learnt
app = typer.Typer(no_args_is_help=True, help="Make, extend, check and look into a knowledge base.")


def _open(directory: Path | None) -> Knowledge:
    from kosoado.db.folder import Folder
    from kosoado.resolver import knowledge_of

    return knowledge_of(Folder.open(directory))


@app.command()
def init(directory: common.Directory) -> None:
    """Make a folder for your own rules, words, case frames and weights, as a layer over the shipped ones."""
    from kosoado.db.folder import Folder

    Folder.create(directory)
    print(
        f"Made {directory}. Edit its dictionary, rules and gazetteers, and use it with --kb {directory}",
        file=sys.stderr,
    )


@app.command()
def shipped(name: Annotated[str | None, typer.Argument(metavar="[FILE]", help="As the list names it.")] = None) -> None:
    """Print a shipped rule file or gazetteer, or list them."""
    from kosoado.db.folder import GAZETTEERS, RULES, Folder

    files = Folder().files(RULES) | Folder().files(GAZETTEERS)
    if name and name not in files:
        raise InputError(f"{name} is not a shipped file: `kosoado kb shipped` lists them")
    print(files[name][0].read_text("utf-8").rstrip("\n") if name else "\n".join(files))


@app.command()
def migrate(directory: common.Directory) -> None:
    """Turn a folder of format 1, which holds whole copies, into a layer that says the same."""
    from kosoado.db.folder import format_of
    from kosoado.knowledge import migration
    from kosoado.lang import scopes

    if format_of((folder := _open(directory).folder).path) == 1:
        migration.migrate(folder, scopes())
    print(f"{directory} is a layer over the shipped knowledge.", file=sys.stderr)


@app.command()
def build(
    directory: common.Directory,
    corpora: Annotated[
        list[Path],
        typer.Argument(metavar="CORPUS...", help="Documents or KNP files, plain or compressed, or folders of them."),
    ],
    replace: Annotated[
        bool, typer.Option("--replace", help="Drop the store's case frames first. The thesaurus stays.")
    ] = False,
    jobs: Annotated[
        int | None, typer.Option(min=1, max=256, metavar="N", help="Local processes; by default, one a core.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="A running Dask scheduler, in place of local processes.")
    ] = None,
    encoding: common.Encoding = None,
    lines: common.Lines = "auto",
    column: common.Column = None,
) -> None:
    """Add a Japanese corpus's case frames and noun associations."""
    from kosoado.db.folder import Folder
    from kosoado.knowledge import building
    from kosoado.knowledge.corpus import Corpus
    from kosoado.lang import FRAMING, has_frames

    corpus = Corpus(corpora, has_frames, encoding, lines, FRAMING.grammar.script, column)
    folder = Folder.open_or_create(directory)
    dictionary = _open(directory).dictionary  # and a broken rule is better found now than after the build

    def show(message: str) -> None:
        print(f"\r{message}\033[K" if sys.stderr.isatty() else f"{message}\n", end="", file=sys.stderr, flush=True)

    learnt = building.build(
        folder, corpus, FRAMING, dictionary=dictionary, replace=replace, jobs=jobs, scheduler=scheduler, progress=show
    )
    known = f" {corpus.known_sentences:,} more were counted already." * bool(corpus.known_sentences)
    show(f"Added {learnt.sentences:,} sentences to {directory}.{known}" + "\n" * sys.stderr.isatty())
    print(*_report(learnt), sep="", end="", file=sys.stderr)
    common.report_skipped(corpus.skipped)
    common.report_problems(learnt.problems)


def _report(learnt: Learnt) -> Iterator[str]:
    from kosoado.output.pretty import printable

    for kind, words in (("predicates", learnt.predicates), ("nouns", learnt.nouns)):
        shown = (f"{word} {uses:,}" + f" ({type})" * bool(type) for word, type, uses in words[:_SHOWN])
        yield printable(f"New {kind}: {len(words):,}. The commonest: {', '.join(shown)}") + "\n" if words else ""
    if learnt.terms:
        yield "Terms worth putting in dictionary.tsv, each with a guess at its type, and its uses:\n"
        yield from (f"{printable(word)}\t{type}\t\t{uses:,}\n" for word, type, uses in learnt.terms[: 2 * _SHOWN])


@app.command()
def check(directory: common.Directory, method: common.Method = "full") -> None:
    """Validate the files, run the rules' examples, and say what the store holds."""
    from kosoado.evaluation.dead_entries import dead_entries
    from kosoado.evaluation.examples import example_faults
    from kosoado.evaluation.guard import check_models
    from kosoado.output.pretty import aligned, printable
    from kosoado.resolver import Engines

    engines = Engines.open(directory, method)
    knowledge = engines.models.knowledge
    check_models(knowledge.folder)
    contents = knowledge.check() | {f"sentences from {name}": count for name, count in knowledge.corpora.items()}
    print(f"{directory} is sound.", *aligned([[name, f"{count:>11,}"] for name, count in contents.items()]), sep="\n")
    lines = []
    for rule in knowledge.own_rules:
        faults = example_faults(rule, engines) if rule.example else None
        verdict = "has no example" if faults is None else f"{'does not fire' if faults else 'fires'} on {rule.example}"
        lines += [f"{rule.file}, line {rule.line}, rule {rule.id!r} {verdict}", *(f"  {each}" for each in faults or ())]
    lines += [f"Never matches: {message}" for message in dead_entries(engines.models)]
    sys.stdout.writelines(f"{printable(line)}\n" for line in ["", *lines] if lines)


@app.command()
def phrases(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="A sentence or a few.")],
    kb: common.Kb = None,
    method: common.Method = "full",
    to: Annotated[Literal["pretty", "jsonl"], typer.Option(help="jsonl gives a phrase a line.")] = "pretty",
) -> None:
    """Show each phrase of a text, with the attributes that a rule can test."""
    from kosoado.cli.lookup import described_phrases
    from kosoado.resolver import Engines

    print(described_phrases(Engines.open(kb, method), text, to), end="")


@app.command()
def show(
    word: Annotated[
        str, typer.Argument(metavar="WORD", help="A Japanese predicate or noun, or any term or gazetteer entry.")
    ],
    kb: common.Kb = None,
    to: Annotated[
        Literal["pretty", "jsonl", "tsv"], typer.Option(help="jsonl and tsv give a frame a line.")
    ] = "pretty",
) -> None:
    """Show a predicate's case frames, or a noun's classes and neighbours."""
    from kosoado.cli.lookup import described

    print(described(_open(kb), word, to), end="")
