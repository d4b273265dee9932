"""The same paragraphs as a file of each input format."""

import csv
import html
import re
from collections.abc import Callable
from pathlib import Path

import openpyxl

_WORD = re.compile(r"[一-鿿]{4,}")
_SPEAKERS = ("田中", "佐藤", "鈴木")


def _marked(text: str, before: str, after: str) -> str:
    return _WORD.sub(lambda word: before + word[0] + after, text)


def _cue(number: int, text: str) -> str:
    time = f"{number // 3600:02}:{number // 60 % 60:02}:{number % 60:02}"
    return f"{number + 1}\n{time},000 --> {time},900\n{_marked(text, '<i>', '</i>')}\n"


_LINES: dict[str, Callable[[int, str], str]] = {
    "plain.txt": lambda _, text: text + "\n",
    "markdown.md": lambda _, text: _marked(text, "**", "**") + "\n",
    "page.html": lambda _, text: f"<p>{_marked(html.escape(text), '<a href=#>', '</a>')}</p>",
    "ruby.txt": lambda _, text: _marked(text, "｜", "《よみ》") + "\n",
    "transcript.txt": lambda number, text: f"{_SPEAKERS[number % len(_SPEAKERS)]}：{text}\n",
    "subtitles.srt": _cue,
}


def write_formats(paragraphs: list[str], folder: Path) -> list[Path]:
    """Plain text comes first."""
    for name, line in _LINES.items():
        (folder / name).write_text("\n".join(line(*each) for each in enumerate(paragraphs)), "utf-8")
    rows = [("id", "本文"), *enumerate(paragraphs)]
    with (folder / "rows.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    book = openpyxl.Workbook()
    for row in rows:
        book.worksheets[0].append(row)
    book.save(folder / "rows.xlsx")
    return [folder / name for name in (*_LINES, "rows.csv", "rows.xlsx")]
