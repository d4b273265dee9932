"""The output formats. Each module has `write(result, options)`, and may have a `HEADER` and a `FOOTER`."""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from kosoado.result import Result

FormatName = Literal["pretty", "jsonl", "tsv", "text", "knp", "conllu", "html"]
BY_ENDING: dict[str, FormatName] = {
    ".jsonl": "jsonl",
    ".json": "jsonl",
    ".ndjson": "jsonl",
    ".tsv": "tsv",
    ".txt": "text",
    ".knp": "knp",
    ".conllu": "conllu",
    ".html": "html",
    ".htm": "html",
}


class Options(NamedTuple):
    number: int = 1  # of the document in the output
    is_alone: bool = True
    threshold: float | None = None
    author: str | None = None
    reader: str | None = None


class Format(NamedTuple):
    header: str
    write: Callable[[Result, Options], str]
    footer: str


def format_named(name: FormatName) -> Format:
    module = import_module(f"kosoado.output.{name}")
    return Format(getattr(module, "HEADER", ""), module.write, getattr(module, "FOOTER", ""))
