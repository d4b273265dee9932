"""`kosoado resolve`."""

import gc
import os
import sys
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple, TextIO

import typer

from kosoado.batching import batched
from kosoado.cli import common
from kosoado.cli.sources import Kind, Problem, Source, kind_of, sources_of
from kosoado.errors import InputError
from kosoado.files import BATCH_CHARACTERS, MAX_CHARACTERS, STANDARD_STREAM, ending_of, writing
from kosoado.output.formats import BY_ENDING, FormatName, Options, format_named
from kosoado.workers import mapped

if TYPE_CHECKING:
    from kosoado.resolver import Resolver

Numbered = tuple[int, Source | Problem]


class Job(NamedTuple):
    reading: dict[str, Any]
    to: FormatName
    options: Options


def resolve(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE | -]...", help="Input files; - is standard input.")
    ] = None,
    text: Annotated[str | None, typer.Option(help="Resolve this text.")] = None,
    lang: Annotated[Literal["ja", "hi"] | None, typer.Option(help="By default, told by script.")] = None,
    kind: Annotated[Kind | None, typer.Option("--from", help="By default, told by each file's ending.")] = None,
    to: Annotated[FormatName | None, typer.Option(help="By default, told by -o's ending, or else pretty.")] = None,
    output: Annotated[Path | None, typer.Option("-o", "--output", metavar="FILE", help="Write to this file.")] = None,
    method: common.Method = "full",
    kb: common.Kb = None,
    explain: Annotated[bool, typer.Option("--explain", help="Give the reasons for every decision.")] = False,
    jobs: Annotated[int, typer.Option(min=1, max=256, metavar="N", help="Processes to share the documents among.")] = 1,
    encoding: common.Encoding = None,
    lines: common.Lines = "auto",
    property_scoring: common.Scoring = None,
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
    to = to or _format_of(output)
    sources = chain(
        [] if text is None else [Source("text", text, "the text")],
        *(sources_of(file, kind, encoding) for file in files),
    )
    is_alone = len(files) + (text is not None) == 1 and all(kind_of(file, kind) == "text" for file in files)
    job = Job(
        {"lang": lang, "lines": lines, "explain": explain or to == "html", "threshold": threshold or 0},
        to,
        Options(1, is_alone, threshold, author, reader),
    )
    settings = {"kb": kb, "method": method, "property_scoring": property_scoring}
    batches = batched(enumerate(sources, 1), _size, BATCH_CHARACTERS)
    form, written, problems = format_named(to), 0, 0
    with _opened(output, files) as stream, mapped(partial(_resolve_batch, job, settings), batches, jobs) as pieces:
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


def _size(numbered: Numbered) -> int:
    source = numbered[1]
    return 20 + (len(source.text) // (30 if source.knp_line else 1) if isinstance(source, Source) else 0)


def _format_of(output: Path | None) -> FormatName:
    ending = ending_of(output) if output else ""
    if ending and ending not in BY_ENDING:
        raise InputError(f"no format is known by the ending of {output}: add --to, or use {', '.join(BY_ENDING)}")
    return BY_ENDING.get(ending, "pretty")


def _opened(output: Path | None, inputs: list[Path]) -> AbstractContextManager[TextIO]:
    if output and (output.is_dir() or not output.parent.is_dir()):
        raise InputError(
            f"cannot write {output}: {'it is a folder' if output.is_dir() else 'its folder does not exist'}"
        )
    written = _identity(output or 1)
    if written and any(written == _identity(0 if file == STANDARD_STREAM else file) for file in inputs):
        raise InputError(f"{output or 'standard output'} is also an input, and would be spoilt: choose another file")
    return writing(output) if output else nullcontext(sys.stdout)


def _identity(file: Path | int) -> tuple[int, int] | None:
    """Of a regular file, by its path or descriptor."""
    if not os.path.isfile(file):  # noqa: PTH113
        return None
    status = os.stat(file)  # noqa: PTH116
    return status.st_dev, status.st_ino


@cache
def _resolver(**settings: Any) -> Resolver:
    from kosoado.resolver import Resolver

    resolver = Resolver(**settings)
    gc.freeze()  # the knowledge base is here to stay, and need not be searched for cycles
    return resolver


def _resolve_batch(job: Job, settings: dict[str, Any], batch: Iterable[Numbered]) -> list[str | Problem]:
    items = [
        (number, source.where, _item(source)) if isinstance(source, Source) else (number, "", source)
        for number, source in batch
    ]
    good = [item for _, _, item in items if not isinstance(item, Problem)]
    results = iter(_resolver(**settings).resolve_many(good, **job.reading) if good else ())
    write = format_named(job.to).write
    pieces: list[str | Problem] = []
    for number, where, item in items:
        if isinstance(item, Problem):
            pieces.append(item)
            continue
        result = next(results)
        try:
            if job.options.is_alone and not result.sentences:
                message = f"{where} has no Japanese or Hindi in it, so there is nothing to resolve"
                if job.to == "pretty":
                    pieces.append(Problem(message))
                    continue
                common.complain(message)
            pieces.append(write(result, job.options._replace(number=number)))
        except InputError as error:
            pieces.append(Problem(f"{where}: {error}"))
    return pieces


def _item(source: Source) -> dict[str, Any] | Problem:
    if source.knp_line:
        from kosoado.syntax.knp import read_document

        try:
            return {"id": source.id, "text": read_document(source.text.split("\n"), source.where, source.knp_line)}
        except InputError as error:
            return Problem(str(error))
    if len(source.text) > MAX_CHARACTERS:
        return Problem(f"{source.where}: the text has over {MAX_CHARACTERS:,} characters; split it")
    return {"id": source.id, "text": source.text, "meta": source.meta}
