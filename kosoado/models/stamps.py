"""What an ONNX file says of itself: what it was fitted on, and a checksum.

A stamp is the model's `doc_string`, added at the file's end. In protobuf a later value overrides an earlier one, so
stamping needs no library and leaves the weights' bytes as they are.
"""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

_DOC_STRING = b"\x32"  # field 6, of a stated length
_LONGEST = 1 << 14
_DIGITS = 64
_STAMP = re.compile(rb'.*\{"kosoado": (\{.*\})\} [0-9a-f]{64}', re.DOTALL)


def stamp(path: Path, fitted_on: dict[str, Any]) -> None:
    text = json.dumps({"kosoado": fitted_on}).encode() + b" "
    high, low = divmod(len(text) + _DIGITS, 128)
    with path.open("ab") as file:
        file.write(_DOC_STRING + bytes([128 + low, high]) + text)
    checksum = hash_of(path)
    with path.open("ab") as file:
        file.write(checksum.encode())


def stamp_of(path: Path) -> dict[str, Any] | None:
    """None for a file of format 1."""
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - _LONGEST, 0))
        found = _STAMP.fullmatch(file.read())
    return json.loads(found[1]) if found else None


def is_intact(path: Path) -> bool:
    data = path.read_bytes()
    return (
        b'{"kosoado": ' not in data[-_LONGEST:]
        or hashlib.sha256(data[:-_DIGITS]).hexdigest().encode() == data[-_DIGITS:]
    )


def hash_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
