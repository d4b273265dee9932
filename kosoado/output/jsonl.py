"""JSON Lines: a document a line."""

import json
from operator import methodcaller
from typing import TYPE_CHECKING

from kosoado.output.formats import Options

if TYPE_CHECKING:
    from kosoado.result import Result


def write(result: "Result", options: Options) -> str:
    return line_of(result.fields())  # each item becomes a dictionary only while it is written


def line_of(value: object) -> str:
    # JSON allows these three raw, but Python's splitlines and other readers end a line at them.
    line = json.dumps(value, ensure_ascii=False, check_circular=False, default=methodcaller("to_dict"))
    return line.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085") + "\n"
