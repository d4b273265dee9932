"""The output formats."""

from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

from kosoado.core.findings import Findings
from kosoado.output import conllu, html, jsonl, knp, pretty, rewriting, tsv
from kosoado.output.formatting import Formatting, Wording

FormatName = Literal["pretty", "jsonl", "tsv", "csv", "text", "knp", "conllu", "html"]


class Format(NamedTuple):
    write: Callable[[Findings, Wording, Formatting], str]
    endings: tuple[str, ...] = ()
    header: Callable[[Formatting], str] = lambda _: ""
    footer: str = ""


FORMATS: dict[FormatName, Format] = {
    "pretty": Format(pretty.write),
    "jsonl": Format(jsonl.write, (".jsonl", ".json", ".ndjson")),
    "tsv": Format(tsv.write, (".tsv",), tsv.header),
    "csv": Format(partial(tsv.write, is_csv=True), (".csv",), partial(tsv.header, is_csv=True)),
    "text": Format(rewriting.write, (".txt", ".md", ".markdown", ".srt", ".vtt")),
    "knp": Format(knp.write, (".knp",)),
    "conllu": Format(conllu.write, (".conllu",)),
    "html": Format(html.write, (".html", ".htm"), lambda _: html.HEADER, html.FOOTER),
}
BY_ENDING = {ending: name for name, form in FORMATS.items() for ending in form.endings}
