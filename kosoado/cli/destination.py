"""Where `kosoado resolve` writes, and in which format."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from itertools import groupby
from pathlib import Path

import typer

from kosoado.core.errors import InputError
from kosoado.core.files import STANDARD_STREAM, encoding_of, ending_of, open_bytes, writing
from kosoado.inputs.sources import File
from kosoado.output.formats import BY_ENDING, FORMATS, FormatName
from kosoado.output.formatting import Formatting

type Pieces = Iterable[tuple[File | None, str]]
_EVENT_TABLES: dict[str, FormatName] = {".tsv": "events-tsv", ".csv": "events-csv"}
# Each is in the first line of one of the formats that can also be read.
_OUR_KEYS = (b'"noun_phrases": [', b"anaphor_start", b'"headings": [', b'"spans": {"predicate"', b"patient_score")


def format_of(output: Path | None, asked: FormatName | None = None) -> FormatName:
    ending = ending_of(output) if output else ""
    if asked:
        return _EVENT_TABLES.get(ending, asked) if asked == "events" else asked
    if ending and ending not in BY_ENDING:
        raise InputError(f"no format is known by the ending of {output}: add --to, or use {', '.join(BY_ENDING)}")
    return BY_ENDING.get(ending, "pretty")


def identity(file: Path | int) -> tuple[int, int] | None:
    """Of a regular file, by its path or descriptor."""
    file = 0 if file == STANDARD_STREAM else file
    if not os.path.isfile(file):  # noqa: PTH113
        return None
    status = os.stat(file)  # noqa: PTH116
    return status.st_dev, status.st_ino


def without_output(files: Iterable[File], output: Path | None, skipped: list[tuple[str, str]]) -> list[File]:
    """Output that an earlier run left inside an input folder is no input. Any other input is never written over."""
    written, kept = identity(output or 1), []
    for file in files:
        if not (written and identity(file.path) == written):
            kept.append(file)
        elif file.is_in_folder and file.kind in ("jsonl", "csv", "tsv") and _is_our_output(file.path):
            skipped.append((file.name, "it is output"))
        else:
            raise InputError(
                f"{output or 'standard output'} is also an input, and would be spoilt: choose another file"
            )
    return kept


def _is_our_output(path: Path) -> bool:
    with open_bytes(path) as stream:
        first = stream.readline(1 << 26)
    return not first or any(key in first for key in _OUR_KEYS)


def write_stream(
    pieces: Pieces, output: Path | None, to: FormatName, options: Formatting, has_failed: Callable[[], bool]
) -> None:
    if output and (output.is_dir() or not output.parent.is_dir()):
        cause = "it is a folder, which only --to text fills" if output.is_dir() else "its folder does not exist"
        raise InputError(f"cannot write {output}: {cause}")
    form = FORMATS[to]
    with writing(output) if output else nullcontext(sys.stdout) as stream:
        header: str | None = form.header(options)
        for _, piece in pieces:
            stream.write((header or "") + piece)
            header = None
        if header is not None and has_failed():
            raise typer.Exit(1)  # and an earlier output file stays as it was
        stream.write((header or "") + form.footer + "\n" * (to == "text" and options.is_alone and stream.isatty()))


def targets_of(files: list[File], folder: Path) -> dict[File, Path]:
    """A file of many documents comes out as lines of text, and so gets .txt added."""
    names = (Path(file.name if file.is_in_folder else Path(file.name).name) for file in files)
    targets = {
        file: folder / (name if file.is_one_document else f"{name}.txt")
        for file, name in zip(files, names, strict=True)
    }
    inputs = {identity(file.path) for file in files} - {None}
    if spoilt := next((path for path in targets.values() if identity(path) in inputs), None):
        raise InputError(f"{spoilt} is also an input, and would be spoilt: choose another folder for -o")
    if twice := [path for path, count in Counter(targets.values()).items() if count > 1]:
        raise InputError(f"two inputs would both come out as {twice[0]}: resolve them into different folders")
    return targets


def write_files(pieces: Pieces, targets: dict[File, Path], encoding: str | None) -> None:
    """A document keeps its file's encoding, which a page or a mail may state."""
    for file, own in groupby(pieces, key=lambda piece: piece[0]):
        assert file
        targets[file].parent.mkdir(parents=True, exist_ok=True)
        keeps_encoding = file.is_one_document and file.path.is_file()
        with writing(targets[file], (encoding or encoding_of(file.path)) if keeps_encoding else "utf-8") as stream:
            stream.writelines(piece for _, piece in own)
