"""Reading text however it was saved, and writing files whole or not at all."""

import io
import os
import shutil
import sys
from collections.abc import Iterator
from compression import bz2, gzip, lzma, zlib, zstd
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, TextIO

from kosoado.core.errors import InputError

STANDARD_STREAM = Path("-")
MAX_CHARACTERS = 5_000_000  # in a document, or in a line
BATCH_CHARACTERS = {"classic": 36_000, "full": 12_000}  # resolved at a time; `full` gains little from more

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp932", "euc-jp", "iso-2022-jp")
_COMPRESSIONS: dict[str, Any] = {".gz": gzip, ".bz2": bz2, ".xz": lzma, ".zst": zstd}
_SAMPLE = 1 << 20
_CURE = "name its encoding with --encoding, or save it as UTF-8"


def ending_of(path: Path) -> str:
    """The ending that tells the format, under any that tells the compression."""
    return (Path(path.stem) if path.suffix.lower() in _COMPRESSIONS else path).suffix.lower()


def name_of(path: Path) -> str:
    return "standard input" if path == STANDARD_STREAM else str(path)


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    try:
        if path == STANDARD_STREAM:
            yield sys.stdin.buffer
            return
        with _COMPRESSIONS.get(path.suffix.lower(), io).open(path, "rb") as stream:
            yield stream
    except (OSError, EOFError, lzma.LZMAError, zlib.error, zstd.ZstdError) as error:
        raise InputError(f"cannot read {name_of(path)}: {getattr(error, 'strerror', None) or error}") from None


def read_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    """Streams a plain or compressed text file. Lines keep their endings, and a byte order mark is dropped."""
    with open_bytes(path) as stream:
        sample = stream.read(_SAMPLE)
        encoding = encoding or _encoding_of(sample, path)
        try:
            text = io.TextIOWrapper(io.BufferedReader(_Resumed(sample, stream)), encoding, newline="")
            for number, line in enumerate(iter(lambda: text.readline(MAX_CHARACTERS + 1), ""), 1):
                if len(line) > MAX_CHARACTERS:
                    raise InputError(f"{name_of(path)}, line {number}: over {MAX_CHARACTERS:,} characters; split it")
                if line.count("\0") > 8 + len(line) // 20:
                    raise InputError(f"{name_of(path)} is not text; if it is, {_CURE}")
                yield line.removeprefix("\ufeff") if number == 1 else line
        except UnicodeError:
            raise InputError(f"{name_of(path)} is not all {encoding}: {_CURE}") from None
        except LookupError:
            raise InputError(f"unknown encoding {encoding!r}: try utf-8, utf-16, cp932 or euc-jp") from None


def read_text(path: Path, encoding: str | None = None) -> str:
    return "".join(read_lines(path, encoding))


def encoding_of(path: Path) -> str:
    with open_bytes(path) as stream:
        return _encoding_of(stream.read(_SAMPLE), path)


def _encoding_of(sample: bytes, path: Path) -> str:
    import chardet

    found = chardet.detect(sample, max_bytes=_SAMPLE, include_encodings=_ENCODINGS, no_match_encoding=None)
    if found["encoding"] is None:
        if all(32 <= byte < 127 for byte in b"".join(sample.split())):  # too little for chardet, such as a blank line
            return "utf-8"
        raise InputError(
            f"{name_of(path)} is not text in Unicode, Shift_JIS, EUC-JP or ISO-2022-JP; if it is text, {_CURE}"
        )
    return found["encoding"]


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
    path = path.resolve()
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        yield partial
        if path.exists():
            shutil.copymode(path, partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def writing(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """Compressed as its name says. A file is replaced whole; a device, a pipe or an open stream is added to."""
    with ExitStack() as stack:
        if (descriptor := _descriptor_of(path)) is not None:
            raw = stack.enter_context(os.fdopen(descriptor, "wb", closefd=False))
        elif path.exists() and not path.is_file():
            raw = stack.enter_context(path.open("wb"))
        else:
            raw = stack.enter_context(stack.enter_context(replacing(path)).open("wb"))
        compression = _COMPRESSIONS.get(path.suffix.lower())
        if compression is gzip:  # which would record the partial file's name
            raw = stack.enter_context(gzip.GzipFile(path.name, "wb", fileobj=raw))  # type: ignore[arg-type]
        elif compression:
            raw = stack.enter_context(compression.open(raw, "wb"))
        yield stack.enter_context(io.TextIOWrapper(raw, encoding, "backslashreplace", newline=""))


def _descriptor_of(path: Path) -> int | None:
    """/dev/stdout and its kind lead on to the file that the shell opened, which is not ours to replace."""
    for _ in range(8):
        if path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/dev/fd"):
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None
