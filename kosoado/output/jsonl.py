"""JSON Lines: a document a line."""

import json
from collections.abc import Iterable
from operator import methodcaller
from typing import Any

from kosoado.core.findings import Findings
from kosoado.output.formatting import Formatting, Wording

_SLICE = 1000


def write(result: Findings, wording: Wording, options: Formatting) -> str:
    """Built up in place, a slice of each list at a time, so that a long document's line is in memory only once."""
    line = ""
    for name, value in result.fields().items():
        line += f'{", " if line else "{"}"{name}": '
        if isinstance(value, list) and len(value) > _SLICE:
            for start in range(0, len(value), _SLICE):
                line += (", " if start else "[") + _json(value[start : start + _SLICE])[1:-1]
            line += "]"
        else:
            line += _json(value)
    line += "}\n"
    return line


def lines_of(result: Findings, rows: Iterable[Any]) -> str:
    """A line for each row that was made from a document, with the document's `meta`."""
    meta = {} if result.meta is None else {"meta": result.meta}
    return "".join(line_of(row.to_dict() | meta) for row in rows)


def line_of(value: object) -> str:
    return _json(value) + "\n"


def _json(value: object) -> str:
    # JSON allows these three raw, but Python's splitlines and other readers end a line at them.
    line = json.dumps(value, ensure_ascii=False, check_circular=False, default=methodcaller("to_dict"))
    return line.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085")
