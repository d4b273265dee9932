"""`kosoado resolve`."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, get_args

import typer

from kosoado.cli import common
from kosoado.cli.destination import Pieces, format_of, targets_of, without_output, write_files, write_stream
from kosoado.cli.jobs import Item, Job
from kosoado.cli.progress import progress
from kosoado.core.batching import batched
from kosoado.core.errors import InputError
from kosoado.core.files import BATCH_CHARACTERS, STANDARD_STREAM
from kosoado.core.findings import Cells
from kosoado.core.workers import mapped
from kosoado.inputs.reading import Markup
from kosoado.inputs.sources import TABLES, File, Problem, Source, files_of, sources_of
from kosoado.inputs.tables import Columns
from kosoado.output.formats import FORMATS, FormatName
from kosoado.output.formatting import Formatting
from kosoado.output.passages import UNITS


def _known_language(code: str | None) -> str | None:
    from kosoado.lang import LANGUAGES

    if code and code not in LANGUAGES:
        raise typer.BadParameter(f"choose from {', '.join(LANGUAGES)}")
    return code


def _chunk_size(size: str | None) -> str | int:
    if size and size.isdecimal() and int(size):
        return int(size)
    if size not in (None, *UNITS):
        raise typer.BadParameter("choose sentence, paragraph or a number of characters from 1", param_hint="--chunk")
    return size or "paragraph"


def resolve(
    paths: common.Inputs = None,
    text: Annotated[str | None, typer.Option(help="Resolve this text.")] = None,
    lang: Annotated[
        str | None, typer.Option(metavar="ja|hi", callback=_known_language, help="By default, told by script.")
    ] = None,
    kind: common.From = None,
    column: common.Column = None,
    id_column: Annotated[str | None, typer.Option(metavar="NAME", help="A table's column of ids.")] = None,
    to: Annotated[FormatName | None, typer.Option(help="By default, told by -o's ending, or else pretty.")] = None,
    chunk: Annotated[
        str | None,
        typer.Option(metavar="sentence|paragraph|N", help="With --to chunks. N is characters; by default, paragraph."),
    ] = None,
    output: Annotated[
        str | None,
        typer.Option("-o", "--output", metavar="FILE", help="Write to this file; or with --to text, into this folder."),
    ] = None,
    method: common.Method = "full",
    kb: common.Kb = None,
    explain: Annotated[bool, typer.Option("--explain", help="Give the reasons for each decision.")] = False,
    shows_all: Annotated[
        bool, typer.Option("--all", help="In the terminal view, show every link and property, not only the unsaid.")
    ] = False,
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
    from kosoado.lang import is_prose

    if not paths and text is None and sys.stdin.isatty():
        raise InputError('nothing to resolve: give a file, - for standard input, or --text "..."')
    if text is not None and not paths and kind and kind not in get_args(Markup):
        raise InputError(f"--text is one text, and cannot be {kind}: give a file, or - for standard input")
    paths, skipped = paths or ([] if text is not None else [STANDARD_STREAM]), list[tuple[str, str]]()
    output = None if output in (None, "-") else output
    target = Path(output) if output else None
    has_folder = any(path.is_dir() for path in paths)
    to = format_of(target, to)
    if chunk and to != "chunks":
        raise InputError("--chunk says how --to chunks cuts the text: add --to chunks")
    is_by_file = bool(
        target
        and output
        and to == "text"
        and text is None
        and (
            target.is_dir()
            or output.endswith(("/", os.sep))
            or (has_folder and not target.suffix and not target.exists())
        )
    )
    files = without_output(files_of(paths, kind, skipped), target, skipped)
    if has_folder and not files:
        common.report_skipped(skipped)
        raise InputError("the folder has no file to resolve: give one with text, Markdown, HTML, subtitles or tables")
    columns = Columns(is_prose, column, id_column)
    sources: Iterator[tuple[File | None, Source | Problem]] = chain(
        []
        if text is None
        else [(None, Source("text", text, "the text", markup=kind if kind in get_args(Markup) else None))],
        ((file, source) for file in files for source in sources_of(file, encoding, columns, skipped)),
    )
    sources, cells = _with_columns(sources, files, encoding, columns) if FORMATS[to].has_cells else (sources, ())
    is_alone = len(files) + (text is not None) == 1 and not has_folder and all(file.is_one_document for file in files)
    options = Formatting(1, is_alone, threshold, author, reader, cells, shows_all=shows_all, chunk=_chunk_size(chunk))
    resolver = {"kb": kb, "method": method, "property_scoring": property_scoring}
    job = Job(
        resolver, {"lang": lang, "lines": lines, "markup": "text"}, explain or to == "html", to, options, is_by_file
    )
    targets = targets_of(files, target) if target and is_by_file else None
    items = (Item(position, *each) for position, each in enumerate(sources, 1))
    tally = Counter[str]()
    with (
        progress(len(files), is_wanted=bool(target) or not sys.stdout.isatty()) as show,
        mapped(job.run, batched(items, Item.size, BATCH_CHARACTERS[method]), jobs) as done,
    ):
        pieces = _reported(chain.from_iterable(done), files, tally, show)
        if targets is None:
            write_stream(pieces, target, to, options, lambda: tally["failed"] > 0)
        else:
            write_files(pieces, targets, encoding)
    common.report_skipped(skipped)
    if tally["failed"]:
        common.complain(f"{tally['failed']} of {tally.total()} inputs could not be resolved")
        raise typer.Exit(1)


def _with_columns[Pair: tuple[File | None, Source | Problem]](
    sources: Iterator[Pair], files: list[File], encoding: str | None, columns: Columns
) -> tuple[Iterator[Pair], tuple[str, ...]]:
    """The names of the tables' other cells, for the header. Files are read ahead, and a pipe only peeked into."""
    first = list(islice(sources, 1))
    ahead = (sources_of(file, encoding, columns, []) for file in files if file.kind in TABLES and file.path.is_file())
    rows = (each for each in chain((source for _, source in first), *ahead) if isinstance(each, Source))
    return chain(first, sources), tuple(
        {name: None for row in rows if isinstance(row.meta, Cells) for name in row.meta}
    )


def _reported(
    done: Iterable[tuple[File | None, Iterable[str] | Problem]],
    files: list[File],
    tally: Counter[str],
    show: Callable[[int, int], None],
) -> Pieces:
    places: dict[File | None, int] = {file: place for place, file in enumerate(files)}
    for file, piece in done:
        tally["failed" if isinstance(piece, Problem) else "written"] += 1
        show(places.get(file, 0), tally.total())
        if isinstance(piece, Problem):
            common.complain(piece.message)
        else:
            yield from ((file, part) for part in piece)
