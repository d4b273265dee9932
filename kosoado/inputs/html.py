"""HTML: which characters are prose, and how they fall into blocks."""

import html
import re
from functools import partial
from html.parser import HTMLParser
from typing import Any

from kosoado.core.prose import NOWHERE, Block, Prose
from kosoado.inputs.builder import Builder, Script

BLOCKS = frozenset(
    "address article aside blockquote body button caption center dd details dialog div dl dt fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 header hr html legend li main nav ol option p pre section summary table "
    "tbody td tfoot th thead title tr ul".split()
)
_LEVELS = {name: level for level, name in enumerate("title h1 h2 h3 h4 h5 h6".split())}
_KINDS: dict[str, Any] = dict.fromkeys(_LEVELS, "heading") | {"li": "item", "dd": "item", "td": "cell", "th": "cell"}
_UNREAD = frozenset("script style template noscript iframe noembed noframes xmp svg math pre textarea select".split())
_READINGS, _CODE = frozenset({"rt", "rp", "rtc"}), frozenset({"code", "kbd", "samp", "tt", "var"})
INLINE = (
    _READINGS
    | _CODE
    | {*"a abbr b big br cite del em font i img ins mark q rb ruby s small span strong sub sup time u wbr".split()}
)
# An entity, or a wrap with its indentation.
_SPECIAL = re.compile(r"&(?:#\d{1,8};?|#[xX][0-9a-fA-F]{1,7};?|[A-Za-z][A-Za-z0-9]{1,31};)|(?P<wrap>[\r\n][ \t\r\n]*)")
escape = partial(html.escape, quote=False)


class Elements:
    """Follows tags and the text between them. Markdown's and subtitles' tags come through here too."""

    def __init__(self, builder: Builder, script: Script) -> None:
        self._builder, self._script = builder, script
        self._unread, self._depth = "", 0
        self._is_reading = False
        self._locks: set[str] = set()
        self._code: list[tuple[int, int, str]] | None = None
        self._code_opens = self._column = self._listing_opens = 0
        self._listing: list[str] = []

    def tag(self, name: str, is_end: bool, start: int) -> None:
        builder = self._builder
        if self._unread:
            self._depth += (name == self._unread) * (-1 if is_end else 1)
            if name == "pre" == self._unread and not self._depth:
                builder.listing(self._listing_opens, builder.source.find(">", start) + 1, "".join(self._listing))
            self._unread = self._unread if self._depth else ""
            return
        if name in BLOCKS:
            self.end_block()
        if name == "tr":
            self._column = 0
        elif name in _KINDS and not is_end:
            is_cell = _KINDS[name] == "cell"
            builder.blocks.append(
                Block(builder.length, _KINDS[name], self._column if is_cell else _LEVELS.get(name, 0))
            )
            self._column += is_cell
        elif name in _KINDS and builder.blocks and builder.blocks[-1][:2] == (builder.length, _KINDS[name]):
            builder.blocks.pop()  # it is empty, and must not lend its kind to the next block
        if name in _UNREAD and not is_end:
            self._unread, self._depth = name, 1
            self._listing, self._listing_opens = [], start
        elif name in _READINGS or name in ("rb", "ruby"):
            self._is_reading = name in _READINGS and not is_end
            if name == "ruby":
                builder.opens(start)
                self._lock(name, is_end)
        elif name in _LEVELS:
            self._lock("heading", is_end)
        elif name == "br":
            builder.mark("\n") if self._script.continues(builder.last_line) else builder.end_block()
        elif name in _CODE:
            self._end_code()
            self._code, self._code_opens = None if is_end else [], start
        elif name not in BLOCKS and name not in ("img", "wbr"):
            builder.opens(start)
        if is_end:
            builder.closes()

    def _lock(self, name: str, is_end: bool) -> None:
        self._builder.locks += (not is_end) - (name in self._locks)
        self._locks.discard(name) if is_end else self._locks.add(name)

    def _end_code(self) -> None:
        if self._code:
            self._builder.noun(
                self._code_opens, self._code[0][0], self._code[-1][1], "".join(text for *_, text in self._code)
            )
        self._code = None

    def end_block(self, *, closes_all: bool = False) -> None:
        """An inline element that was left open ends with its block."""
        self._end_code()
        self._lock("ruby", True)
        self._is_reading = False
        if closes_all and self._unread not in ("pre", "svg", "math"):
            self._unread = ""
        self._builder.end_block()

    def put(self, text: str, start: int, end: int, *, is_verbatim: bool = False) -> None:
        if self._code is not None:
            self._code.append((start, end, text))
        elif not (self._unread or self._is_reading):
            self._builder.put(text, start, end, is_verbatim=is_verbatim)

    def keep(self, start: int, end: int) -> None:
        self.put(self._builder.source[start:end], start, end, is_verbatim=True)

    def text(self, start: int, end: int) -> None:
        """With its entities."""
        if self._unread == "pre":
            self._listing.append(html.unescape(self._builder.source[start:end]))
        if self._unread or (self._builder.source[start:end].isspace() and not self._builder.last_line):
            return
        for match in _SPECIAL.finditer(self._builder.source, start, end):
            self.keep(start, match.start())
            self.put("\n" if match["wrap"] else html.unescape(match[0]).replace("\n", " "), *match.span())
            start = match.end()
        self.keep(start, end)

    def feed(self, start: int, end: int) -> None:
        """Reads part of the source as HTML."""
        _Parser(self, self._builder.source[start:end], start).read()


class _Parser(HTMLParser):
    def __init__(self, elements: Elements, text: str, offset: int) -> None:
        super().__init__()
        self._elements, self._text, self._end = elements, text, offset + len(text)
        self._lines = [offset, *(offset + match.end() for match in re.finditer("\n", text))]
        self._data = NOWHERE

    def read(self) -> None:
        self.feed(self._text)
        self.close()
        self._flush(self._end)

    def _here(self) -> int:
        line, column = self.getpos()
        return self._lines[line - 1] + column

    def _flush(self, at: int) -> int:
        """The parser gives text with its entities replaced, so it is read again up to the next event."""
        if self._data != NOWHERE:
            self._elements.text(self._data, at)
        self._data = NOWHERE
        return at

    def handle_data(self, data: str) -> None:
        self._data = self._here() if self._data == NOWHERE else self._data

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._elements.tag(tag, False, self._flush(self._here()))

    def handle_endtag(self, tag: str) -> None:
        self._elements.tag(tag, True, self._flush(self._here()))

    def handle_comment(self, data: str) -> None:
        self._flush(self._here())

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]


def read(text: str, script: Script) -> Prose:
    builder = Builder(Prose(text))
    (elements := Elements(builder, script)).feed(0, len(text))
    elements.end_block()
    return builder.prose(escape=escape, joins_lines=True, markup="html")
