"""The documents of the command's input files. A bad one becomes a `Problem`, so that the others go on."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple

from kosoado.core.errors import InputError
from kosoado.core.files import MAX_CHARACTERS, STANDARD_STREAM, ending_of, name_of, open_bytes, read_lines

Kind = Literal["text", "jsonl", "knp"]
_BY_ENDING: dict[str, Kind] = {".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl", ".knp": "knp"}
_LONGEST_JSON_LINE = 7 * MAX_CHARACTERS  # bytes: room for a text that is all \u escapes


class Source(NamedTuple):
    id: Any
    text: str
    where: str
    meta: Any = None
    knp_line: int = 0  # where it starts, if the text is in KNP format


class Problem(NamedTuple):
    message: str


def kind_of(path: Path, kind: Kind | None) -> Kind:
    return kind or _BY_ENDING.get(ending_of(path), "text")


def sources_of(path: Path, kind: Kind | None, encoding: str | None) -> Iterator[Source | Problem]:
    try:
        yield from {"text": _text, "jsonl": _json_lines, "knp": _knp}[kind_of(path, kind)](path, encoding)
    except InputError as error:
        yield Problem(str(error))


def _text(path: Path, encoding: str | None) -> Iterator[Source | Problem]:
    lines, size = [], 0
    for line in read_lines(path, encoding):
        lines.append(line)
        if (size := size + len(line)) > MAX_CHARACTERS:
            raise InputError(
                f"{name_of(path)} is one document of over {MAX_CHARACTERS:,} characters: split it, or use JSON Lines"
            )
    yield Source("stdin" if path == STANDARD_STREAM else str(path), "".join(lines), name_of(path))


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


def _json_lines(path: Path, encoding: str | None) -> Iterator[Source | Problem]:
    lines: Iterator[str | bytes] = read_lines(path, encoding) if encoding else _byte_lines(path)
    for number, line in enumerate(lines, 1):
        where = f"{name_of(path)}, line {number}"
        try:
            if not (text := (line if isinstance(line, str) else line.decode("utf-8-sig")).strip()):
                continue
            fields = json.loads(text, parse_constant=lambda _: None)
        except UnicodeDecodeError:
            yield Problem(f"{where}: not UTF-8, as JSON Lines must be; name its encoding with --encoding")
        except (ValueError, RecursionError) as error:
            yield Problem(f"{where}: not JSON ({getattr(error, 'msg', 'too large or too deep')}); a line is one object")
        else:
            if not (isinstance(fields, dict) and isinstance(fields.get("text"), str)):
                yield Problem(f'{where}: needs an object whose "text" is a string')
            elif len(fields["text"]) > MAX_CHARACTERS:
                yield Problem(f"{where}: the text has over {MAX_CHARACTERS:,} characters; split it")
            else:
                yield Source(fields.get("id", number), fields["text"], where, fields.get("meta"))


def _knp(path: Path, encoding: str | None) -> Iterator[Source | Problem]:
    from kosoado.inputs.knp import split_documents

    for name, first_line, lines in split_documents(read_lines(path, encoding)):
        yield Source(name or name_of(path), "\n".join(lines), name_of(path), knp_line=first_line)
