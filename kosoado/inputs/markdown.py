"""Markdown: CommonMark with tables, strikethrough, front matter and footnotes.

markdown-it gives a block's lines, but no offsets inside it. Its inline tokens come in order and keep their spelling,
so each is found by walking along the block's text.
"""

import re
from bisect import bisect_right
from collections.abc import Callable
from functools import cache

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.utils import EnvType
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from kosoado.core.errors import InputError
from kosoado.core.prose import NOWHERE, Prose
from kosoado.inputs.builder import Builder, Script, line_starts
from kosoado.inputs.html import Elements

MAX_NESTING = 60  # a list and its item count as two
_STRETCH = 2_000  # characters of a block, past which it is parsed in parts: markdown-it is quadratic in them
_MAX_UNBROKEN = 50_000
_TOML_FRONT_MATTER = re.compile(r"\+\+\+\r?\n.*?\n\+\+\+(?=\s)", re.DOTALL)
# A task's box, an alert's kind, a container's fence, a heading's id and a template's tag.
_EXTENSIONS = re.compile(r"^\[[ xX]\] |^\[![A-Z]+\]$|^:::.*|\{#[\w-]+\}$|\{[{%<].{0,300}?[>%}]\}", re.MULTILINE)
_INLINE_MARKS = re.compile(r"[\n\\`*_~\[\]<&]")
_SPELLINGS = {"softbreak": "\n", "hardbreak": "\n", "image": "![", "link_open": "[", "link_close": "]"}
_SENTENCE_END = re.compile(r"[。।][ \t]*\n|[。।] ?(?=[^\W_])")
_VISIBLE = re.compile(r"[^\0]+")
_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)")
_SPECIAL = re.compile(r"[\\`*\[\]<>|~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|^[#+=-]|(?<=^\d)[.)](?= )")


def escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


@cache
def _parser() -> MarkdownIt:
    def noting_its_end(rule: Callable[[StateInline, bool], bool]) -> Callable[[StateInline, bool], bool]:
        def noted(state: StateInline, silent: bool) -> bool:
            count = len(state.tokens)
            if (matched := rule(state, silent)) and len(state.tokens) > count:
                state.tokens[-1].meta["end"] = state.pos
            return matched

        return noted

    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING + 2}).enable(["table", "strikethrough"])
    parser.use(front_matter_plugin).use(footnote_plugin, inline=False, move_to_end=False, always_match_refs=True)
    parser.validateLink = lambda url: True  # type: ignore[method-assign]  # every address is only markup
    for name, rule in (
        ("link", rules_inline.link),
        ("image", rules_inline.image),
        ("backticks", rules_inline.backtick),
    ):
        parser.inline.ruler.at(name, noting_its_end(rule))
    return parser.disable(["inline", "text_join"])


def read(text: str, script: Script) -> Prose:
    front_matter = _TOML_FRONT_MATTER.match(text, first := int(text.startswith("\ufeff")))
    first = front_matter.end() if front_matter else first
    source, env = text.replace("\0", "\ufffd"), dict[str, object]()
    lines = [first + start for start in line_starts(text[first:])]
    builder = Builder(Prose(text))
    elements, cursor, line, is_cell = Elements(builder, script), 0, 0, False
    for token in _parser().parse(source[first:], env):
        line = token.map[0] if token.map else line
        if token.level > MAX_NESTING:
            raise InputError(
                f"line {line + 1 + text.count(chr(10), 0, first)}: lists and quotations nest over {MAX_NESTING} deep"
            )
        if token.type == "html_block" and token.map:
            elements.feed(lines[line], lines[token.map[1]])
            elements.end_block()
        elif token.type in ("heading_open", "heading_close", "list_item_open", "tr_open", "th_open", "td_open"):
            elements.tag(token.tag, token.nesting < 0, lines[line])
        elif token.type in ("fence", "code_block") and token.map:
            fence, start = token.markup or "```", lines[line]
            end = start + len(text[start : lines[token.map[1]]].rstrip())
            builder.listing(start, end, f"{fence}{token.info}\n{token.content.rstrip()}\n{fence}")
        elif token.type == "inline" and token.content:
            inline = _Inline(
                token.content.replace("|", "\\|") if is_cell else token.content, source, max(cursor, lines[line])
            )
            inline.read(builder, elements, env, line + 1)
            elements.end_block(closes_all=True)
            cursor = inline.end
        is_cell = token.tag in ("th", "td")
    return builder.prose(escape=escape, joins_lines=True, markup="markdown")


class _Inline:
    """One block's text, and where each of its lines stands in the source."""

    def __init__(self, content: str, source: str, cursor: int) -> None:
        self._content = _EXTENSIONS.sub(lambda match: "\0" * len(match[0]), content)
        self._starts, self._shifts, at = list[int](), list[int](), 0
        for line in content.split("\n"):
            bare = line.strip()
            cursor = max(source.find(bare, cursor), cursor)
            self._starts.append(at)
            self._shifts.append(cursor - at - line.index(bare))
            cursor, at = cursor + len(bare), at + len(line) + 1
        self.end = cursor

    def _source(self, start: int, end: int) -> tuple[int, int]:
        return tuple(at + self._shifts[bisect_right(self._starts, at) - 1] for at in (start, end))  # type: ignore[return-value]

    def read(self, builder: Builder, elements: Elements, env: EnvType, line: int) -> None:
        content, start = self._content, 0
        while start < len(content):
            cut = _SENTENCE_END.search(content, start + _STRETCH)
            stop = cut.end() if cut else len(content)
            if not _INLINE_MARKS.search(content, start, stop):
                tokens = [Token("text", "", 0, content=content[start:stop])]
            elif stop - start > _MAX_UNBROKEN:
                raise InputError(f"line {line}: over {_MAX_UNBROKEN:,} characters of markup with no sentence end")
            else:
                tokens = _parser().inline.parse(content[start:stop], _parser(), env, [])
            self._walk(tokens, start, builder, elements)
            start = stop

    def _walk(self, tokens: list[Token], offset: int, builder: Builder, elements: Elements) -> None:
        content, at, remaining = self._content, offset, iter(tokens)
        ends = (token.meta["end"] + offset for token in tokens if token.type == "link_close" and "end" in token.meta)
        is_locked = False
        for token in remaining:
            kind = token.type
            if kind == "footnote_ref":
                at = content.index("]", at) + 1
                continue
            if token.markup == "autolink":
                start, at = content.index("<", at), content.index(">", at) + 1
                builder.noun(self._source(start, start)[0], *self._source(start + 1, at - 1))
                next(each for each in remaining if each.nesting < 0)
                continue
            spelling = _SPELLINGS.get(kind) or token.markup or token.content
            start = content.find(spelling, at)
            at, opening = (
                token.meta["end"] + offset if "end" in token.meta else start + len(spelling),
                self._source(start, start)[0],
            )
            if kind == "text":
                for piece in _VISIBLE.finditer(content, start, at):
                    elements.keep(*self._source(*piece.span()))
            elif kind == "text_special":
                elements.put(token.content.replace("\n", " "), *self._source(start, at))
            elif kind == "softbreak":
                elements.put("\n", opening, opening)
            elif kind == "hardbreak":
                elements.tag("br", False, opening)
            elif kind == "html_inline" and (tag := _TAG.match(spelling)):
                elements.tag(tag[2].lower(), bool(tag[1]), opening)
            elif kind == "code_inline":
                builder.noun(opening, *self._source(start + len(spelling), at - len(spelling)), token.content)
            elif kind == "link_open":
                builder.opens(opening)
                # The text of a link with no address or label of its own is the name of its definition.
                is_locked = content[(end := next(ends)) - 1] != ")" and (
                    content[end - 2] == "[" or "][" not in content[start:end]
                )
                builder.locks += is_locked
            elif token.nesting < 0:
                builder.locks -= is_locked and kind == "link_close"
                builder.closes()
                if kind != "link_close" and (spelling[0] == "_" or not content[start - 1].isalnum()):
                    builder.opens(NOWHERE)  # a letter just after it would undo the emphasis
            elif token.nesting > 0 and spelling[0] != "_" and content[at : at + 1].isalnum():
                builder.opens(opening)
