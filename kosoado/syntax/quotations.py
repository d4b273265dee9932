"""Pairs a document's quotation marks."""

import re
from bisect import bisect_right

from kosoado.core.document import Document, Quotation

_LONGEST = 3000  # characters; a mark that is never closed must not swallow the text
_DEEPEST = 6
_KINDS = {mark: kind for kind, marks in enumerate(("「｢」｣", "『』", '“〝”〟"＂', "‘’'")) for mark in marks}
_OPENING, _STRAIGHT = "「｢『“〝‘", "\"＂'"
# An apostrophe stands in or after a Latin word.
_MARK = re.compile(r"[「｢」｣『』“〝”〟\"＂‘]|(?<![A-Za-z0-9])[’']")


def marked_quotations(document: Document) -> list[Quotation]:
    text, turns = document.text, [turn.start for turn in document.prose.turns]
    found: list[Quotation] = []
    opened: list[tuple[int, int]] = []  # offset and kind
    for match in _MARK.finditer(text, *document.extent or ()):
        at, kind = match.start(), _KINDS[match[0]]
        turn = bisect_right(turns, at)
        earliest = max(at - _LONGEST, turns[turn - 1] if turn else 0)
        opened = [each for each in opened[-_DEEPEST:] if each[0] >= earliest]
        depth = next((depth for depth in reversed(range(len(opened))) if opened[depth][1] == kind), None)
        if not _opens(document, at, depth is not None):
            if depth is not None:
                found.append(Quotation(opened[depth][0], at + 1))
                del opened[depth:]
            continue
        before = text[max(at - 8, 0) : at].rstrip(" \t　")
        if depth is not None and (match[0] in _STRAIGHT or before.endswith("\n")):
            # Speech of several paragraphs opens each, and closes only the last.
            if before.endswith("\n"):
                start = opened[depth][0]
                found.append(Quotation(start, start + len(text[start:at].rstrip())))
            del opened[depth:]
        opened.append((at, kind))
    return in_order(found)


def in_order(quotations: list[Quotation]) -> list[Quotation]:
    return sorted(quotations, key=lambda each: (each.start, -each.end))


def _opens(document: Document, at: int, is_open: bool) -> bool:
    text = document.text
    if text[at] not in _STRAIGHT:
        return text[at] in _OPENING
    leans_right = not text[max(at - 1, 0) : at].strip() and bool(text[at + 1 : at + 2].strip())
    return not is_open or (document.is_spaced and leans_right)
