"""The output formats."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Literal, NamedTuple

from kosoado.core.findings import Findings
from kosoado.output import chunks, conllu, events, html, jsonl, knp, pretty, rewriting, tsv
from kosoado.output.formatting import Formatting, Wording

FormatName = Literal[
    "pretty", "jsonl", "tsv", "csv", "text", "chunks", "events", "events-tsv", "events-csv", "knp", "conllu", "html"
]
type Write = Callable[[Findings, Wording, Formatting], str]
type Stream = Callable[[Iterable[Findings], Wording, Formatting], Iterator[str]]


class Format(NamedTuple):
    write: Write
    endings: tuple[str, ...] = ()
    header: Callable[[Formatting], str] = lambda _: ""
    footer: str = ""
    has_cells: bool = False  # the other cells of an input table's row are columns of it
    stream: Stream | None = None  # gives the same as `write` from a long document's stretches, and keeps none of them


def _streamed(stream: Stream, endings: tuple[str, ...] = ()) -> Format:
    return Format(lambda result, *how: "".join(stream(result.in_stretches(), *how)), endings, stream=stream)


def _by_stretch(form: Format) -> Format:
    """For a format whose lines need nothing from another stretch."""
    return form._replace(stream=lambda stretches, *how: (form.write(stretch, *how) for stretch in stretches))


def _table(
    write: Callable[..., str], own: tsv.Columns, endings: tuple[str, ...] = (), *, is_csv: bool = False
) -> Format:
    return Format(partial(write, is_csv=is_csv), endings, partial(tsv.header, own=own, is_csv=is_csv), has_cells=True)


FORMATS: dict[FormatName, Format] = {
    "pretty": Format(pretty.write),
    "jsonl": Format(jsonl.write, (".jsonl", ".json", ".ndjson"), stream=jsonl.stream),
    "tsv": _table(tsv.write, tsv.COLUMNS, (".tsv",)),
    "csv": _table(tsv.write, tsv.COLUMNS, (".csv",), is_csv=True),
    "text": _streamed(rewriting.stream, (".txt", ".md", ".markdown", ".srt", ".vtt")),
    "chunks": _streamed(chunks.stream),
    "events": _by_stretch(Format(events.write)),
    "events-tsv": _by_stretch(_table(events.write_table, events.COLUMNS)),
    "events-csv": _by_stretch(_table(events.write_table, events.COLUMNS, is_csv=True)),
    "knp": Format(knp.write, (".knp",)),
    "conllu": Format(conllu.write, (".conllu",)),
    "html": Format(html.write, (".html", ".htm"), lambda _: html.HEADER, html.FOOTER),
}
BY_ENDING = {ending: name for name, form in FORMATS.items() for ending in form.endings}
