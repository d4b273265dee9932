"""Options and messages that several commands share."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from kosoado.inputs.sources import Kind

_NAMED = 20
Kb = Annotated[
    Path | None, typer.Option("--kb", metavar="DIR", help="A knowledge-base folder, as a layer over the shipped one.")
]
Directory = Annotated[Path, typer.Argument(metavar="DIR", help="The knowledge-base folder.")]
Method = Annotated[Literal["full", "classic"], typer.Option(help="full is more accurate; classic is faster.")]
Inputs = Annotated[
    list[Path] | None,
    typer.Argument(metavar="[FILE | FOLDER | -]...", help="Input files and folders; - is standard input."),
]
From = Annotated[Kind | None, typer.Option("--from", help="By default, told by each file's ending.")]
Encoding = Annotated[str | None, typer.Option(metavar="NAME", help="The files' encoding, if it cannot be told.")]
Column = Annotated[
    str | None, typer.Option(metavar="NAME", help="A table's column of text; by default, the one that holds prose.")
]
Lines = Annotated[Literal["auto", "break", "join"], typer.Option(help="Whether a line break ends a sentence.")]
PropertyScoring = Annotated[
    Literal["manual", "maxent", "balanced"] | None,
    typer.Option(help="Decide the referential property by the rules alone, scored this way."),
]
Corpora = Annotated[
    list[Path],
    typer.Argument(metavar="CORPUS...", exists=True, help="KNP files or folders, or JSON Lines in the gold format."),
]
Ids = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE", exists=True, help="Use only the KNP documents that this file lists."),
]
Texts = Annotated[
    Path | None,
    typer.Option(metavar="DIR", exists=True, help="Where the texts are, for labels that hold only offsets."),
]


def complain(message: object) -> None:
    print(f"kosoado: {message}", file=sys.stderr)


def report_skipped(skipped: list[tuple[str, str]]) -> None:
    """A line for each reason, with the first few files."""
    for reason in dict.fromkeys(reason for _, reason in skipped):
        names = [name for name, own in dict.fromkeys(skipped) if own == reason]
        more = f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else ""
        complain(f"skipped {', '.join(names[:_NAMED])}{more}: {reason}")


def report_figures(columns: dict[str, dict[str, Any]]) -> None:
    """Side by side, on standard error."""
    from kosoado.output.pretty import aligned

    items = {name: count for own in columns.values() for name, count in own["items"].items()}
    rows = [[name, *(str(own.get(name, "-")) for own in columns.values()), str(items[name])] for name in items]
    print(*aligned([["", *columns, "items"], *rows]), sep="\n", file=sys.stderr)


def report_problems(problems: Sequence[str]) -> None:
    """Of inputs that were left out while the others went on."""
    for problem in problems[:_NAMED]:
        complain(problem)
    if problems:
        complain(f"{len(problems):,} malformed {'inputs were' if problems[1:] else 'input was'} left out")
        raise typer.Exit(1)
