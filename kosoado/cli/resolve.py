"""`kosoado resolve`."""

import gc
import os
import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple, TextIO

import typer

from kosoado.batching import batched, ordered_map
from kosoado.cli import common
from kosoado.cli.sources import Kind, Problem, Source, kind_of, sources_of
from kosoado.errors import InputError
from kosoado.files import BATCH_CHARACTERS, MAX_CHARACTERS, STANDARD_STREAM, ending_of, replacing
from kosoado.output.formats import BY_ENDING, FormatName, Options, format_named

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
    to = to or BY_ENDING.get(ending_of(output) if output else "", "pretty")
    sources = chain(
        [] if text is None else [Source("text", text, "the text")],
        *(sources_of(file, kind, encoding) for file in files),
    )
    is_alone = len(files) + (text is not None) == 1 and all(kind_of(file, kind) == "text" for file in files)
    job = Job(
        {"lang": lang, "lines": lines, "explain": explain or to == "html"},
        to,
        Options(1, is_alone, threshold, author, reader),
    )
    settings = {"kb": kb, "method": method, "property_scoring": property_scoring}
    batches = batched(enumerate(sources, 1), _size, BATCH_CHARACTERS)
    form, written, problems = format_named(to), 0, 0
    with _opened(output, files) as stream:
        for piece in chain.from_iterable(_run(job, settings, batches, jobs)):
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


@contextmanager
def _opened(output: Path | None, inputs: list[Path]) -> Iterator[TextIO]:
    if output is None:
        yield sys.stdout
        return
    if output.is_dir() or not output.parent.is_dir():
        raise InputError(
            f"cannot write {output}: {'it is a folder' if output.is_dir() else 'its folder does not exist'}"
        )
    stats = (
        os.fstat(0) if file == STANDARD_STREAM else file.stat()
        for file in inputs
        if file == STANDARD_STREAM or file.exists()
    )
    if output.is_file() and any(os.path.samestat(output.stat(), stat) for stat in stats):
        raise InputError(f"{output} is also an input, and would be overwritten: choose another name for -o")
    with replacing(output) as path, path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as stream:
        yield stream


def _run(
    job: Job, settings: dict[str, Any], batches: Iterator[list[Numbered]], jobs: int
) -> Iterator[list[str | Problem]]:
    """Batches are the same for any number of jobs, and so is the output."""
    first = list(islice(batches, 2 if jobs > 1 else 0))
    work = partial(_resolve_batch, job, settings)
    if len(first) < 2:
        yield from map(work, chain(first, batches))
        return
    from concurrent.futures import ProcessPoolExecutor
    from concurrent.futures.process import BrokenProcessPool

    pool = ProcessPoolExecutor(jobs, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
    try:
        yield from ordered_map(pool, work, chain(first, batches), 3 * jobs)
    except BrokenProcessPool:
        raise InputError("a job was killed, perhaps for want of memory: try fewer --jobs") from None
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


@cache
def _resolver(**settings: Any) -> "Resolver":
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
    write, threshold = format_named(job.to).write, job.options.threshold
    pieces: list[str | Problem] = []
    for number, where, item in items:
        if isinstance(item, Problem):
            pieces.append(item)
            continue
        result = next(results)
        if threshold is not None:
            result.links = [link for link in result.links if link.score >= threshold]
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
        from kosoado.syntax.knp import parse_document

        try:
            return {"id": source.id, "text": parse_document(source.text.split("\n"), source.where, source.knp_line)}
        except InputError as error:
            return Problem(str(error))
    if len(source.text) > MAX_CHARACTERS:
        return Problem(f"{source.where}: the text has over {MAX_CHARACTERS:,} characters; split it")
    return {"id": source.id, "text": source.text, "meta": source.meta}
