"""A table with a row for each link."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import Any

from kosoado.core.findings import Cells, Findings
from kosoado.output.formatting import Formatting, Wording
from kosoado.output.passages import sentence_numbers

type Columns = tuple[str, ...]
COLUMNS = (
    *("id", "sentence", "kind", "anaphor", "anaphor_start", "anaphor_end", "predicate", "role"),
    *("filler", "filler_start", "filler_end", "exophor", "entity", "entity_name", "negated", "score"),
)
_FOR_REVIEW = "correct"  # left empty, for `train` to read once it is filled in
_FORMULA = re.compile(r"^(?=\s*[=+\-@＝＋－＠])")
_BREAKS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")


def records_of(result: Findings, wording: Wording) -> list[dict[str, Any]]:
    cells = _cells_of(result, COLUMNS)
    return [record | cells for record in _links(result, wording)]


def _links(result: Findings, wording: Wording) -> Iterator[dict[str, Any]]:
    document, numbers = result.document, sentence_numbers(result.document)
    has_roles = any(link.role for link in result.links)
    clauses = {clause.place[:2]: clause for clause in wording.clauses(result, [])} if has_roles else {}
    for link in result.links:
        traits, anaphor, filler = document.traits_at(link.anaphor.place), link.anaphor, link.antecedent
        predicate, negated = traits.frame.partition(":")[0] or traits.lemma, traits.negated
        if clause := clauses.get(anaphor.place[:2]):
            predicate, negated = clause.predicate, clause.grammar.negated
        values = (
            *(result.id, numbers[anaphor.place.sentence], link.kind, anaphor.prose, anaphor.start, anaphor.end),
            *(predicate if link.role else None, link.role),
            *((filler.prose, filler.start, filler.end) if filler else (None, None, None)),
            *(link.exophor, link.entity, None if link.entity is None else result.entities[link.entity].name),
            *(negated if link.role else None, link.score),
        )
        yield dict(zip(COLUMNS, values, strict=True))


def _cells_of(result: Findings, own: Columns) -> dict[str, str]:
    return {_column(name, own): cell for name, cell in result.meta.items()} if isinstance(result.meta, Cells) else {}


def _column(name: str, own: Columns) -> str:
    return f"meta_{name}" if name in (*own, _FOR_REVIEW) else name


def _columns(own: Columns, options: Formatting) -> Columns:
    return *own, *(_column(name, own) for name in options.columns), *[_FOR_REVIEW] * (own == COLUMNS)


def header(options: Formatting, *, own: Columns = COLUMNS, is_csv: bool = False) -> str:
    """Excel reads a CSV file as UTF-8 only after a byte order mark."""
    return "\ufeff" * is_csv + rows_of([_columns(own, options)], is_csv=is_csv)


def write(result: Findings, wording: Wording, options: Formatting, *, is_csv: bool = False) -> str:
    return table_of(result, _links(result, wording), COLUMNS, options, is_csv=is_csv)


def table_of(
    result: Findings, records: Iterable[dict[str, Any]], own: Columns, options: Formatting, *, is_csv: bool
) -> str:
    """Each record's `own` columns, and then the other cells of the input's row."""
    cells = _cells_of(result, own)
    others = [cells.get(name) for name in _columns(own, options)[len(own) :]]
    return rows_of(([*map(record.get, own), *others] for record in records), is_csv=is_csv)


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
