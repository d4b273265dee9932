"""Reading text however it was saved, and writing files whole or not at all."""

import bz2
import gzip
import io
import lzma
import os
import shutil
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any

from kosoado.errors import InputError

STANDARD_STREAM = Path("-")
MAX_CHARACTERS = 5_000_000  # in a document, or in a line
BATCH_CHARACTERS = 12_000  # resolved at a time

_ENCODINGS = ["utf_8", "utf_16", "cp932", "euc_jp"]
_OPENERS: dict[str, Callable[..., IO[bytes]]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}  # type: ignore[dict-item]
_SAMPLE = 1 << 20
_CURE = "name its encoding with --encoding, or save it as UTF-8"


def ending_of(path: Path) -> str:
    """The ending that tells the format, under any that tells the compression."""
    return (Path(path.stem) if path.suffix.lower() in _OPENERS else path).suffix.lower()


def name_of(path: Path) -> str:
    return "standard input" if path == STANDARD_STREAM else str(path)


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    try:
        opener = _OPENERS.get(path.suffix.lower(), open)
        with nullcontext(sys.stdin.buffer) if path == STANDARD_STREAM else opener(path, "rb") as stream:
            yield stream
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(f"cannot read {name_of(path)}: {getattr(error, 'strerror', None) or error}") from None


def read_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    """Streams a plain or compressed text file. Lines keep their endings, and a byte order mark is dropped."""
    with open_bytes(path) as stream:
        # The sample ends with a line, since a letter cut in half would fit no encoding.
        sample = stream.read(_SAMPLE) + (rest := stream.readline(4 * MAX_CHARACTERS))
        try:
            raw = io.BufferedReader(_Resumed(sample, stream))
            text = io.TextIOWrapper(
                raw, encoding or _encoding_of(sample.removesuffix(b"\n") if rest else sample, path), newline=""
            )
            for number, line in enumerate(iter(lambda: text.readline(MAX_CHARACTERS + 1), ""), 1):
                if len(line) > MAX_CHARACTERS:
                    raise InputError(f"{name_of(path)}, line {number}: over {MAX_CHARACTERS:,} characters; split it")
                if line.count("\0") > 8 + len(line) // 20:
                    raise InputError(f"{name_of(path)} is not text; if it is, {_CURE}")
                yield line.removeprefix("\ufeff") if number == 1 else line
        except UnicodeError as error:
            raise InputError(f"{name_of(path)} is not all {getattr(error, 'encoding', encoding)}: {_CURE}") from None
        except LookupError:
            raise InputError(f"unknown encoding {encoding!r}: try utf-8, utf-16, cp932 or euc-jp") from None


def read_text(path: Path, encoding: str | None = None) -> str:
    return "".join(read_lines(path, encoding))


def _encoding_of(sample: bytes, path: Path) -> str:
    from charset_normalizer import from_bytes

    match = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False).best()
    if match is None:
        raise InputError(f"{name_of(path)} is not text in UTF-8, UTF-16, Shift_JIS or EUC-JP; if it is text, {_CURE}")
    return match.encoding


class _Resumed(io.RawIOBase):
    """A stream with the bytes that were already read put back: a pipe cannot rewind."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` only if the block ends well."""
    if path.exists() and not path.is_file():  # /dev/null or a pipe must not be replaced by a file
        yield path
        return
    path = path.resolve()
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        yield partial
        if path.exists():
            shutil.copymode(path, partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
