"""`kosoado kb`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from kosoado.cli import common
from kosoado.core.errors import InputError

if TYPE_CHECKING:
    from kosoado.knowledge.lookup import Knowledge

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
    print(f"Made {directory}. Edit its rules and gazetteers, and use it with --kb {directory}", file=sys.stderr)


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
    _open(directory)  # a broken rule is better found now than after the build

    def show(message: str) -> None:
        print(f"\r{message}\033[K" if sys.stderr.isatty() else f"{message}\n", end="", file=sys.stderr, flush=True)

    added = building.build(folder, corpus, FRAMING, replace=replace, jobs=jobs, scheduler=scheduler, progress=show)
    known = f" {corpus.known_sentences:,} more were counted already." * bool(corpus.known_sentences)
    show(f"Added {added:,} sentences to {directory}.{known}" + "\n" * sys.stderr.isatty())
    common.report_skipped(corpus.skipped)


@app.command()
def check(directory: common.Directory) -> None:
    """Validate the files, and say what the store holds."""
    from kosoado.evaluation.guard import check_models
    from kosoado.output.pretty import aligned

    knowledge = _open(directory)
    check_models(knowledge.folder)
    contents = knowledge.check() | {f"sentences from {name}": count for name, count in knowledge.corpora.items()}
    print(f"{directory} is sound.", *aligned([[name, f"{count:>11,}"] for name, count in contents.items()]), sep="\n")


@app.command()
def show(
    word: Annotated[
        str, typer.Argument(metavar="WORD", help="A Japanese predicate or noun, or any word in a gazetteer.")
    ],
    kb: common.Kb = None,
    to: Annotated[
        Literal["pretty", "jsonl", "tsv"], typer.Option(help="jsonl and tsv give a frame a line.")
    ] = "pretty",
) -> None:
    """Show a predicate's case frames, or a noun's classes and neighbours."""
    from kosoado.cli.lookup import described

    print(described(_open(kb), word, to), end="")
