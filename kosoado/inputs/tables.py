"""CSV, TSV and XLSX. A row is a document, and its other cells are its `meta`."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from kosoado.core.errors import InputError
from kosoado.core.files import MAX_CHARACTERS, name_of, open_bytes, read_lines
from kosoado.core.findings import Cells
from kosoado.core.text import fold

MAX_UNPACKED = 500_000_000  # bytes of a workbook
_MAX_ROWS = 1 << 20  # of a sheet, as in Excel
_SAMPLE = 1000  # rows, which tell the delimiter, the header and the column of prose
_DATUM = re.compile(r"[\d\s:/.,%-]+")
type Rows = Iterator[tuple[int, list[str]]]  # each with the line on which it starts


class Columns(NamedTuple):
    """Which hold the text and the id."""

    is_prose: Callable[[str], object]
    text: str | None = None
    id: str | None = None


class Row(NamedTuple):
    line: int
    id: str | None
    text: str
    cells: Cells
    fault: str = ""


def delimited_rows(path: Path, encoding: str | None, delimiters: str) -> Rows:
    csv.field_size_limit(MAX_CHARACTERS)
    lines = read_lines(path, encoding)
    sample, skipped = list(islice(lines, _SAMPLE)), 0
    if sample and (stated := re.fullmatch(r'"?sep=(.)"?\s*', sample[0])):  # Excel's own hint
        sample, delimiters, skipped = sample[1:], stated[1], 1

    def regularity(delimiter: str) -> tuple[int, int]:
        """How many rows have the commonest number of cells, if that is two or more."""
        try:
            widths = Counter(
                len(row) for row in csv.reader(sample, delimiter=delimiter, skipinitialspace=True) if any(row)
            )
        except csv.Error:
            return 0, 0
        return max(((count * (width > 1), width) for width, count in widths.most_common(1)), default=(0, 0))

    reader = csv.reader(
        chain(sample, lines), delimiter=max(delimiters, key=regularity), skipinitialspace=True, strict=True
    )
    line = 1 + skipped
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1 + skipped
    except csv.Error as error:
        raise InputError(
            f"{name_of(path)}, line {line}: not a table from here on ({error}); check its quotation marks"
        ) from None


def sheets_of(path: Path) -> Iterator[tuple[str, Rows]]:
    """The visible ones, with the values that their formulas last had."""
    import openpyxl

    with open_bytes(path) as stream:
        data = io.BytesIO(stream.read(MAX_UNPACKED))

    def rows(sheet: Any) -> Rows:
        with _workbook_errors(path):
            sheet.reset_dimensions()  # which some programs state wrongly
            for line, row in enumerate(islice(sheet.iter_rows(values_only=True), _MAX_ROWS), 1):
                yield line, list(map(_cell_text, row))

    with _workbook_errors(path):
        if sum(part.file_size for part in zipfile.ZipFile(data).infolist()) > MAX_UNPACKED:
            raise InputError(f"{name_of(path)} unpacks to over {MAX_UNPACKED:,} bytes: split it, or save it as CSV")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            book = openpyxl.load_workbook(data, read_only=True, data_only=True, keep_links=False)
    yield from ((sheet.title, rows(sheet)) for sheet in book.worksheets if sheet.sheet_state == "visible")


@contextmanager
def _workbook_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # zipfile, the XML parser and openpyxl have errors of their own, with no common base
        raise InputError(
            f"{name_of(path)} is not a readable XLSX workbook ({str(error)[:120]}): save it again, with no password"
        ) from None


def _cell_text(value: object) -> str:
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return "" if value is None else str(value).upper() if isinstance(value, bool) else str(value).replace("_x000D_", "")


def named_rows(rows: Rows, names: Sequence[str], needed: int, where: str) -> Rows:
    """The cells under these names, of which the header must have the first few. Notes may stand above it."""
    has_text = False
    for _, row in rows:
        header = {re.sub(r"[\s-]+", "_", fold(cell).strip().lower()): place for place, cell in enumerate(row)}
        if header.keys() >= {*names[:needed]}:
            places = [header.get(name, MAX_CHARACTERS) for name in names]
            return ((line, [row[at].strip() if at < len(row) else "" for at in places]) for line, row in rows)
        has_text = has_text or any(header)
    if has_text:
        raise InputError(f"{where}, line 1: no header; a row above the others must name the columns {', '.join(names)}")
    return rows


class NoProse(InputError):
    """The table has no such column; another sheet may."""


def documents_of(rows: Rows, columns: Columns, where: str) -> Iterator[Row]:
    tidied = ((line, [cell.replace("\r\n", "\n").replace("\r", "\n").strip() for cell in row]) for line, row in rows)
    filled = ((line, row[: _width(row)]) for line, row in tidied if any(row))
    if not (sample := list(islice(filled, _SAMPLE))):
        raise NoProse(f"{where} is empty")
    first = _header_row([row for _, row in sample], columns)
    body = sample[first + 1 :]
    widths = Counter(len(row) for _, row in body)
    usual = max((width for width, count in widths.items() if count > len(body) / 2), default=0)
    header = _names(sample[first][1], usual)
    top = sample[first][1]
    if not columns.text and any(map(columns.is_prose, top)) and (len(header) == 1 or any(map(_DATUM.fullmatch, top))):
        raise InputError(
            f"{where}, line {sample[first][0]}: the first row looks like data; add a header, or --column if it is one"
        )
    text = (
        _place(header, columns.text, where)
        if columns.text
        else _prose_column(header, [row for _, row in body], columns, where)
    )
    id_place = _place(header, columns.id, where) if columns.id else None
    for line, row in chain(body, filled):
        cells = row + [""] * (len(header) - len(row))
        fault = f"{len(row)} cells under {len(header)} names; quote a cell that holds the delimiter" * (
            len(row) > len(header)
        )
        others = Cells(
            (name, cell)
            for place, (name, cell) in enumerate(zip(header, cells, strict=False))
            if place not in (text, id_place)
        )
        yield Row(line, None if id_place is None else cells[id_place] or None, cells[text], others, fault)


def _width(row: list[str]) -> int:
    return next(place for place in range(len(row), 0, -1) if row[place - 1])


def _header_row(rows: list[list[str]], columns: Columns) -> int:
    """Titles and notes may stand above it. It is the first row that names the wanted column, or reaches across."""
    if columns.text and (
        naming := [index for index, row in enumerate(rows) if fold(columns.text.strip()) in map(fold, row)]
    ):
        return naming[0]
    width = Counter(map(len, rows[1:] or rows)).most_common(1)[0][0]
    if max(map(len, rows)) == 1:
        first_prose = next((index for index, row in enumerate(rows[:4]) if index and columns.is_prose(row[0])), 1)
        return first_prose - 1
    return next((index for index, row in enumerate(rows) if len(row) >= width and sum(map(bool, row)) > 1), 0)


def _names(cells: list[str], width: int) -> list[str]:
    names: dict[str, None] = {}
    for place, cell in enumerate(cells + [""] * (width - len(cells)), 1):
        name = " ".join(cell.split())
        names[name if name and name not in names else f"{name or 'column'} {place}"] = None
    return list(names)


def _place(header: list[str], name: str, where: str) -> int:
    if (wanted := fold(" ".join(name.split()))) not in (known := list(map(fold, header))):
        raise NoProse(f"{where} has no column {name}: its columns are {', '.join(header[:30])}")
    return known.index(wanted)


def _prose_column(header: list[str], rows: list[list[str]], columns: Columns, where: str) -> int:
    cells = [[row[place] for row in rows if place < len(row) and row[place]] for place in range(len(header))]
    found = [place for place, own in enumerate(cells) if 4 * sum(map(bool, map(columns.is_prose, own))) > len(own)]
    if len(found) > 1:
        names = ", ".join(header[place] for place in found)
        raise InputError(f"{where} has prose in several columns: choose one of {names} with --column")
    if not found:
        raise NoProse(
            f"{where} has no column of Japanese or Hindi prose: choose one of {', '.join(header[:30])} with --column"
        )
    return found[0]
