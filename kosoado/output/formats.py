"""The output formats."""

from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

from kosoado.core.findings import Findings
from kosoado.output import chunks, conllu, events, html, jsonl, knp, pretty, rewriting, tsv
from kosoado.output.formatting import Formatting, Wording

FormatName = Literal[
    "pretty", "jsonl", "tsv", "csv", "text", "chunks", "events", "events-tsv", "events-csv", "knp", "conllu", "html"
]


class Format(NamedTuple):
    write: Callable[[Findings, Wording, Formatting], str]
    endings: tuple[str, ...] = ()
    header: Callable[[Formatting], str] = lambda _: ""
    footer: str = ""
    has_cells: bool = False  # the other cells of an input table's row are columns of it


def _table(
    write: Callable[..., str], own: tsv.Columns, endings: tuple[str, ...] = (), *, is_csv: bool = False
) -> Format:
    return Format(partial(write, is_csv=is_csv), endings, partial(tsv.header, own=own, is_csv=is_csv), has_cells=True)


FORMATS: dict[FormatName, Format] = {
    "pretty": Format(pretty.write),
    "jsonl": Format(jsonl.write, (".jsonl", ".json", ".ndjson")),
    "tsv": _table(tsv.write, tsv.COLUMNS, (".tsv",)),
    "csv": _table(tsv.write, tsv.COLUMNS, (".csv",), is_csv=True),
    "text": Format(rewriting.write, (".txt", ".md", ".markdown", ".srt", ".vtt")),
    "chunks": Format(chunks.write),
    "events": Format(events.write),
    "events-tsv": _table(events.write_table, events.COLUMNS),
    "events-csv": _table(events.write_table, events.COLUMNS, is_csv=True),
    "knp": Format(knp.write, (".knp",)),
    "conllu": Format(conllu.write, (".conllu",)),
    "html": Format(html.write, (".html", ".htm"), lambda _: html.HEADER, html.FOOTER),
}
BY_ENDING = {ending: name for name, form in FORMATS.items() for ending in form.endings}
