"""One self-contained page. It holds each text as plain paragraphs, which its script marks up as they come into view."""

import json
from collections.abc import Iterator
from html import escape
from pathlib import Path

from kosoado.core.findings import Findings
from kosoado.output.formatting import Formatting, Wording
from kosoado.output.page_data import TERMS, PageData

_FILES = Path(__file__).parent / "page"
_SCRIPTS = ("elements.js", "reading.js", "corrections.js", "text.js", "reasons.js", "lists.js", "page.js")


def _file(name: str) -> str:
    return (_FILES / name).read_text("utf-8")


def _json(value: object) -> str:
    """With no `<`, so that no text can end the script that holds it."""
    return json.dumps(value, ensure_ascii=False, check_circular=False, separators=(",", ":")).replace("<", "\\u003c")


_STYLE = f"<style>\n{_file('page.css')}</style>\n"
_BEFORE, _AFTER = _file("frame.html").split("<!-- documents -->\n")
# A block keeps the names local, since a notebook runs the script once for each result.
_SCRIPT = f'<script>\n"use strict";\n{{\nconst TERMS = {_json(TERMS)};\n{"".join(map(_file, _SCRIPTS))}}}\n</script>\n'
HEADER = f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>kosoado</title>
{_STYLE}</head>
<body class="kosoado-page">
{_BEFORE}"""
FOOTER = f"{_AFTER}{_SCRIPT}</body>\n</html>\n"


def write(result: Findings, wording: Wording, options: Formatting) -> str:
    data = PageData(result, wording, str(options.position if result.id is None else result.id))
    title = "" if options.is_alone else f"<h2>{escape(data.id)}</h2>\n"
    return (
        f'<section class="document">\n{title}'
        f'<div class="text" lang="{result.lang or ""}">{"".join(_paragraphs(data))}</div>\n'
        f'<script type="application/json" class="findings">{_json(data.findings)}</script>\n'
        f'<script type="application/json" class="evidence">{_json(data.evidence)}</script>\n'
        "</section>\n"
    )


def fragment_of(result: Findings, wording: Wording) -> str:
    return _STYLE + _BEFORE + write(result, wording, Formatting()) + _AFTER + _SCRIPT


def _paragraphs(data: PageData) -> Iterator[str]:
    for start, end, is_heading in data.paragraphs:
        yield f"""<p{' class="heading"' * is_heading}>{escape(data.shown[start:end], quote=False)}</p>"""
