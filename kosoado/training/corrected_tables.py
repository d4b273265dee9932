"""Labels from the `correct` column of table output, as a reviewer saves it from a spreadsheet."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize

from kosoado.core.errors import InputError
from kosoado.core.files import ending_of
from kosoado.core.gold import Gold
from kosoado.core.terms import EXOPHORS, PARTIES, SPECIALS
from kosoado.core.text import fold, is_shortened
from kosoado.inputs.sources import Source, files_of, sources_of
from kosoado.inputs.tables import Columns, delimited_rows, named_rows, sheets_of
from kosoado.inputs.transcripts import from_turns
from kosoado.lang import is_prose
from kosoado.lang.ja.sentences import widen
from kosoado.training.labels import check_labels

_ANSWERS: dict[str, dict[str, str]] = {
    **{name: {"exophor": name} for name in SPECIALS},
    **{name: {"exophor": exophor.label} for exophor, name in EXOPHORS.items()},
    **{name: {"exophor": "none"} for name in ("outside", "なし", "-")},
    **{party.label: {"party": party.label} for party in PARTIES},
}
_AGREEMENTS = ("ok", "○", "〇", "✓")
_NEEDED = 7  # of the columns


class Row(NamedTuple):
    correct: str
    id: str
    kind: str
    role: str
    anaphor: str
    anaphor_start: str
    anaphor_end: str
    filler: str
    exophor: str


def is_table(path: Path) -> bool:
    return ending_of(path) in (".tsv", ".csv", ".xlsx")


def corrections_in(path: Path, texts: Path | None) -> list[Gold]:
    """A table holds no texts. They are in `texts`, or in the files that its ids name."""
    known = {str(source.id): source for source in _sources(texts)} if texts else {}
    golds: dict[str, Gold] = {}
    for line, row in _rows(path):
        try:
            if row.id not in golds:
                source = known.get(row.id) or _source_named(row.id, path, texts)
                text = source.text if source.turns is None else from_turns(source.turns).source
                golds[row.id] = {"id": row.id, "text": text, "markup": source.markup or "text", "entities": []}
            gold = golds[row.id]
            gold.setdefault("anaphors", []).append(label := _label(row, gold))
            check_labels(gold | {"anaphors": [label]})
        except ValueError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
    if not golds:
        raise InputError(f"{path} has no corrections: its column `correct` is empty")
    return list(golds.values())


def _rows(path: Path) -> Iterator[tuple[int, Row]]:
    rows = next(sheets_of(path))[1] if ending_of(path) == ".xlsx" else delimited_rows(path, None, "\t,;")
    for line, cells in named_rows(rows, Row._fields, _NEEDED, str(path)):
        if (row := Row(*(cell.removeprefix("'") for cell in cells))).correct:
            yield line, row


def _sources(path: Path) -> Iterator[Source]:
    found = (each for file in files_of([path], None, []) for each in sources_of(file, None, Columns(is_prose), []))
    return (each for each in found if isinstance(each, Source) and not each.knp_line)


def _source_named(name: str, table: Path, texts: Path | None) -> Source:
    """A lone text goes by whatever name it had when it was resolved."""
    for path in (texts, Path(name), table.parent / name):
        if path and path.is_file() and len(sources := list(_sources(path))) == 1:
            return sources[0]
    raise ValueError(f"the text of {name!r} is not found: give the file or folder that was resolved with --texts")


def _label(row: Row, gold: Gold) -> dict[str, Any]:
    text = gold["text"]
    start, end = (int(re.sub(r"\.0+$|\D", "", cell) or -1) for cell in (row.anaphor_start, row.anaphor_end))
    if not 0 <= start < end <= len(text) or not _is_spread_over(row.anaphor, text[start:end]):
        raise ValueError(f"{row.id} has no {row.anaphor} from {start} to {end}: is it the text that was resolved?")
    label: dict[str, Any] = {"start": start, "end": end}
    label |= {"kind": "zero", "role": row.role} if row.role else {"kind": row.kind}
    answer = (row.filler or row.exophor) if fold(row.correct).lower() in _AGREEMENTS else row.correct
    if known := _ANSWERS.get(fold(answer).strip("[]").lower()):
        return label | known
    mentions = [list(match.span()) for match in re.finditer(_pattern(answer), text) if match.end() != end]
    if not mentions:
        raise ValueError(f"{answer} is not in the text: write it as it stands there, or ok, {', '.join(SPECIALS)}")
    if mentions not in gold["entities"]:
        gold["entities"].append(mentions)
    return label | {"entity": gold["entities"].index(mentions)}


def _is_spread_over(words: str, text: str) -> bool:
    """With markup among its letters, perhaps."""
    return is_shortened("".join(normalize("NFD", words).split()), normalize("NFD", text))


def _pattern(words: str) -> str:
    """In either width, and composed or not."""
    written = "".join(normalize("NFC", words).split())
    letters = ({letter, fold(letter), widen(letter), normalize("NFD", letter)} for letter in written)
    return r"\s*".join(f"(?:{'|'.join(map(re.escape, sorted(own, reverse=True)))})" for own in letters)
