"""The documents of files and folders. A bad one becomes a `Problem`, so that the others go on."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from kosoado.core.errors import InputError
from kosoado.core.files import MAX_CHARACTERS, STANDARD_STREAM, ending_of, name_of, open_bytes, read_lines
from kosoado.inputs import tables
from kosoado.inputs.reading import Markup
from kosoado.inputs.tables import Columns

Kind = Literal["text", "markdown", "html", "subtitles", "csv", "tsv", "xlsx", "jsonl", "knp"]
TABLES = ("csv", "tsv", "xlsx")
_ENDINGS: dict[Kind, str] = {
    "text": ".txt .text .eml",
    "markdown": ".md .markdown",
    "html": ".html .htm .xhtml",
    "subtitles": ".srt .vtt",
    "csv": ".csv",
    "tsv": ".tsv",
    "xlsx": ".xlsx .xlsm",
    "jsonl": ".jsonl .ndjson",
    "knp": ".knp",
}
_BY_ENDING = {ending: kind for kind, endings in _ENDINGS.items() for ending in endings.split()}
_LONGEST_JSON_LINE = 7 * MAX_CHARACTERS  # bytes: room for a text that is all \u escapes


class Source(NamedTuple):
    id: Any
    text: str
    where: str
    meta: Any = None
    markup: str | None = None
    turns: Any = None
    knp_line: int = 0  # where it starts, if the text is in KNP format


class Problem(NamedTuple):
    message: str


class File(NamedTuple):
    path: Path
    kind: Kind
    name: str  # as it was given, or relative to the folder that was
    is_in_folder: bool = False

    @property
    def is_one_document(self) -> bool:
        return self.kind in get_args(Markup)


def files_of(paths: Iterable[Path], kind: Kind | None, skipped: list[tuple[str, str]]) -> Iterator[File]:
    """A folder's files come in the order of their names. Those that are left out go into `skipped`, with the reason."""
    for path in paths:
        if not path.is_dir():
            own = kind or _BY_ENDING.get(ending_of(path), "jsonl" if ending_of(path) == ".json" else "text")
            yield File(path, own, "stdin" if path == STANDARD_STREAM else str(path))
            continue
        found = []
        for folder, folders, names in path.walk(
            on_error=lambda error: skipped.append((error.filename, "cannot be read"))
        ):
            hidden = [name for name in (*folders, *names) if name.startswith((".", "~$"))]
            folders[:] = set(folders).difference(hidden)
            found += [(folder / name, name in hidden) for name in {*names, *hidden}]
        for name, file, is_hidden in sorted(
            (file.relative_to(path).as_posix(), file, hidden) for file, hidden in found
        ):
            known = kind or _BY_ENDING.get(ending_of(file))
            if is_hidden or not file.is_file() or not known:
                reason = (
                    "hidden"
                    if is_hidden
                    else "no format is known by its ending"
                    if file.is_file()
                    else "a link or a special file"
                )
                skipped.append((name, reason))
            else:
                yield File(file, known, name, True)


def sources_of(
    file: File, encoding: str | None, columns: Columns, skipped: list[tuple[str, str]]
) -> Iterator[Source | Problem]:
    try:
        if file.is_one_document:
            yield _whole(file, encoding)
        elif file.kind in TABLES:
            yield from _rows(file, encoding, columns, skipped)
        else:
            yield from (_knp if file.kind == "knp" else _json_lines)(file, encoding)
    except InputError as error:
        yield Problem(str(error))


def _whole(file: File, encoding: str | None) -> Source:
    lines, size = [], 0
    for line in read_lines(file.path, encoding):
        lines.append(line)
        if (size := size + len(line)) > MAX_CHARACTERS:
            raise InputError(
                f"{name_of(file.path)} is one document of over {MAX_CHARACTERS:,} characters: "
                "split it, or use JSON Lines"
            )
    return Source(file.name, "".join(lines), name_of(file.path), markup=file.kind)


def _numbered(file: File, count: int, sheet: str = "") -> int | str:
    """The id of a document that has none."""
    return (
        "#".join(filter(None, [file.name * file.is_in_folder, sheet, str(count)]))
        if file.is_in_folder or sheet
        else count
    )


def _rows(
    file: File, encoding: str | None, columns: Columns, skipped: list[tuple[str, str]]
) -> Iterator[Source | Problem]:
    delimited = [("", tables.delimited_rows(file.path, encoding, "\t" if file.kind == "tsv" else ",;\t"))]
    sheets, faults = list(tables.sheets_of(file.path)) if file.kind == "xlsx" else delimited, []
    for sheet, rows in sheets:
        where = name_of(file.path) + f", sheet {sheet}" * (len(sheets) > 1)
        try:
            for count, row in enumerate(tables.documents_of(rows, columns, where), 1):
                name, place = (
                    row.id or _numbered(file, count, sheet * (sheet != sheets[0][0])),
                    f"{where}, line {row.line}",
                )
                yield Problem(f"{place}: {row.fault}") if row.fault else Source(name, row.text, place, row.cells)
        except tables.NoProse as error:
            faults.append((where, error))
    if faults and len(faults) == len(sheets) and (columns.text or not file.is_in_folder):
        raise faults[0][1]
    skipped += [(where, "no column of prose") for where, _ in faults]


def _byte_lines(path: Path) -> Iterator[bytes]:
    with open_bytes(path) as stream:
        for number, line in enumerate(iter(lambda: stream.readline(_LONGEST_JSON_LINE), b""), 1):
            if number == 1 and (b"\0" in line or line.startswith((b"\xff\xfe", b"\xfe\xff"))):
                raise InputError(
                    f"{name_of(path)} is not UTF-8, as JSON Lines must be: if it is UTF-16, add --encoding utf-16"
                )
            if len(line) == _LONGEST_JSON_LINE:
                raise InputError(
                    f"{name_of(path)}, line {number}: over {_LONGEST_JSON_LINE:,} bytes; split the document"
                )
            if number == 1 and line.lstrip(b"\xef\xbb\xbf \t").startswith(b"["):
                raise InputError(f"{name_of(path)} is a JSON array: write each of its objects on a line of its own")
            yield from line.splitlines()


def _json_lines(file: File, encoding: str | None) -> Iterator[Source | Problem]:
    lines: Iterator[str | bytes] = read_lines(file.path, encoding) if encoding else _byte_lines(file.path)
    for count, line in enumerate(lines, 1):
        where = f"{name_of(file.path)}, line {count}"
        try:
            if not (text := (line if isinstance(line, str) else line.decode("utf-8-sig")).strip()):
                continue
            fields = json.loads(text, parse_constant=lambda _: None)
        except UnicodeDecodeError:
            yield Problem(f"{where}: not UTF-8, as JSON Lines must be; name its encoding with --encoding")
        except (ValueError, RecursionError) as error:
            yield Problem(f"{where}: not JSON ({getattr(error, 'msg', 'too large or too deep')}); a line is one object")
        else:
            if not (
                isinstance(fields, dict)
                and (isinstance(fields.get("text"), str) or isinstance(fields.get("turns"), list))
            ):
                yield Problem(f'{where}: needs an object whose "text" is a string, or whose "turns" is a list')
                continue
            name, markup = fields.get("id", _numbered(file, count)), fields.get("markup")
            if isinstance(fields.get("text"), str):
                yield Source(
                    name, fields["text"], where, fields.get("meta"), markup if markup in get_args(Markup) else None
                )
            else:
                title = {"title": fields["title"]} if "title" in fields else None
                yield Source(name, text, where, fields.get("meta", title), turns=fields["turns"])


def _knp(file: File, encoding: str | None) -> Iterator[Source | Problem]:
    from kosoado.inputs.knp import split_documents

    for name, first_line, lines in split_documents(read_lines(file.path, encoding)):
        yield Source(name or file.name, "\n".join(lines), name_of(file.path), knp_line=first_line)
