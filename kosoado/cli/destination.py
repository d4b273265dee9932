"""Where `kosoado resolve` writes, and in which format."""

import os
import sys
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TextIO

from kosoado.core.errors import InputError
from kosoado.core.files import STANDARD_STREAM, ending_of, writing
from kosoado.output.formats import BY_ENDING, FormatName


def format_of(output: Path | None) -> FormatName:
    ending = ending_of(output) if output else ""
    if ending and ending not in BY_ENDING:
        raise InputError(f"no format is known by the ending of {output}: add --to, or use {', '.join(BY_ENDING)}")
    return BY_ENDING.get(ending, "pretty")


def opened(output: Path | None, inputs: list[Path]) -> AbstractContextManager[TextIO]:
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
