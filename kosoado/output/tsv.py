"""A table with a row for each link."""

import csv
import io
import re
from collections.abc import Iterable
from typing import Any

from kosoado.core.findings import Cells, Findings
from kosoado.output.formatting import Formatting, Wording

COLUMNS = (
    *("id", "sentence", "kind", "anaphor", "anaphor_start", "anaphor_end", "predicate", "role"),
    *("filler", "filler_start", "filler_end", "exophor", "entity", "entity_name", "negated", "score"),
)
_FOR_REVIEW = "correct"  # left empty, for `train` to read once it is filled in
_FORMULA = re.compile(r"^(?=\s*[=+\-@＝＋－＠])")
_BREAKS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")


def records_of(result: Findings) -> list[dict[str, Any]]:
    document, records = result.document, []
    cells = {_column(name): cell for name, cell in result.meta.items()} if isinstance(result.meta, Cells) else {}
    hosts, host = [], -1
    for sentence in document.sentences:
        host += document.keeps_parse or not sentence.parenthetical
        hosts.append(host)
    for link in result.links:
        traits, anaphor, filler = document.traits_at(link.anaphor.place), link.anaphor, link.antecedent
        values = (
            *(result.id, hosts[anaphor.place.sentence], link.kind, anaphor.prose, anaphor.start, anaphor.end),
            *((traits.frame.partition(":")[0] or traits.lemma) if link.role else None, link.role),
            *((filler.prose, filler.start, filler.end) if filler else (None, None, None)),
            *(link.exophor, link.entity, None if link.entity is None else result.entities[link.entity].name),
            *(traits.negated if link.role else None, link.score),
        )
        records.append(dict(zip(COLUMNS, values, strict=True)) | cells)
    return records


def _column(name: str) -> str:
    return f"meta_{name}" if name in (*COLUMNS, _FOR_REVIEW) else name


def header(options: Formatting, *, is_csv: bool = False) -> str:
    """Excel reads a CSV file as UTF-8 only after a byte order mark."""
    return "\ufeff" * is_csv + rows_of([[*COLUMNS, *map(_column, options.columns), _FOR_REVIEW]], is_csv=is_csv)


def write(result: Findings, wording: Wording, options: Formatting, *, is_csv: bool = False) -> str:
    columns = *COLUMNS, *map(_column, options.columns), _FOR_REVIEW
    return rows_of((map(record.get, columns) for record in records_of(result)), is_csv=is_csv)


def rows_of(rows: Iterable[Iterable[object]], *, is_csv: bool = False) -> str:
    table = io.StringIO()
    writer = csv.writer(table) if is_csv else csv.writer(table, csv.excel_tab, lineterminator="\n")
    writer.writerows(map(_cell, row) for row in rows)
    return table.getvalue()


def _cell(value: object) -> object:
    """A spreadsheet shows a cell that begins with an apostrophe as text."""
    if isinstance(value, bool):
        return str(value).lower()
    return value if value is None or isinstance(value, int | float) else _FORMULA.sub("'", _BREAKS.sub(" ", str(value)))
