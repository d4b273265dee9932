"""`kosoado resolve`."""

import sys
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from kosoado.cli import common
from kosoado.cli.destination import format_of, opened
from kosoado.cli.jobs import Job, size_of
from kosoado.core.batching import batched
from kosoado.core.errors import InputError
from kosoado.core.files import BATCH_CHARACTERS, STANDARD_STREAM
from kosoado.core.workers import mapped
from kosoado.inputs.sources import Kind, Problem, Source, kind_of, sources_of
from kosoado.output.formats import FORMATS, FormatName
from kosoado.output.formatting import Formatting


def _known_language(code: str | None) -> str | None:
    from kosoado.lang import LANGUAGES

    if code and code not in LANGUAGES:
        raise typer.BadParameter(f"choose from {', '.join(LANGUAGES)}")
    return code


def resolve(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE | -]...", help="Input files; - is standard input.")
    ] = None,
    text: Annotated[str | None, typer.Option(help="Resolve this text.")] = None,
    lang: Annotated[
        str | None, typer.Option(metavar="ja|hi", callback=_known_language, help="By default, told by script.")
    ] = None,
    kind: Annotated[Kind | None, typer.Option("--from", help="By default, told by each file's ending.")] = None,
    to: Annotated[FormatName | None, typer.Option(help="By default, told by -o's ending, or else pretty.")] = None,
    output: Annotated[Path | None, typer.Option("-o", "--output", metavar="FILE", help="Write to this file.")] = None,
    method: common.Method = "full",
    kb: common.Kb = None,
    explain: Annotated[bool, typer.Option("--explain", help="Give the reasons for every decision.")] = False,
    jobs: Annotated[int, typer.Option(min=1, max=256, metavar="N", help="Processes to share the documents among.")] = 1,
    encoding: common.Encoding = None,
    lines: common.Lines = "auto",
    property_scoring: common.PropertyScoring = None,
    threshold: Annotated[
        float | None, typer.Option(min=0, max=1, metavar="P", help="Use only links that score this or more.")
    ] = None,
    author: Annotated[
        str | None, typer.Option(metavar="WORD", help="In rewritten text, the word for the author.")
    ] = None,
    reader: Annotated[
        str | None, typer.Option(metavar="WORD", help="In rewritten text, the word for the reader.")
    ] = None,
) -> None:
    """Resolve the anaphora in some text."""
    if not files and text is None and sys.stdin.isatty():
        raise InputError('nothing to resolve: give a file, - for standard input, or --text "..."')
    files = files or ([] if text is not None else [STANDARD_STREAM])
    output = None if output == STANDARD_STREAM else output
    to = to or format_of(output)
    sources = chain(
        [] if text is None else [Source("text", text, "the text")],
        *(sources_of(file, kind, encoding) for file in files),
    )
    is_alone = len(files) + (text is not None) == 1 and all(kind_of(file, kind) == "text" for file in files)
    job = Job(
        {"kb": kb, "method": method, "property_scoring": property_scoring},
        {"lang": lang, "lines": lines, "explain": explain or to == "html", "threshold": threshold or 0},
        to,
        Formatting(1, is_alone, threshold, author, reader),
    )
    form, written, problems = FORMATS[to], 0, 0
    with (
        opened(output, files) as stream,
        mapped(job.run, batched(enumerate(sources, 1), size_of, BATCH_CHARACTERS), jobs) as pieces,
    ):
        for piece in chain.from_iterable(pieces):
            if isinstance(piece, Problem):
                common.complain(piece.message)
                problems += 1
            else:
                stream.write(piece if written else form.header + piece)
                written += 1
        if problems and not written:
            raise typer.Exit(1)  # and an earlier output file stays as it was
        stream.write(form.footer if written else form.header + form.footer)
        if to == "text" and is_alone and stream.isatty():
            stream.write("\n")
    if problems:
        common.complain(f"{problems} of {problems + written} inputs could not be resolved")
        raise typer.Exit(1)
