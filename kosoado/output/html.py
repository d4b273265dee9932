"""One self-contained page."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from kosoado.core.findings import Findings, Link, NounPhrase, Span
from kosoado.output.formatting import Edit, Formatting, Wording
from kosoado.output.reasons import label_of, link_reasons, property_reasons, target_of

_FILES = Path(__file__).parent / "page"
_ASSETS = "<style>\n{}</style>\n<script>\n{}</script>\n".format(
    *((_FILES / name).read_text("utf-8") for name in ("page.css", "page.js"))
)
HEADER = f"""<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>kosoado</title>
{_ASSETS}</head>
<body>
"""
FOOTER = "</body>\n</html>\n"
_GOLDEN_ANGLE = 137.5  # keeps successive entities' hues far apart


class Piece(NamedTuple):
    """A stretch of the text, or a chip that stands between two."""

    text: str
    start: int
    hue: int | None = None
    property: str | None = None  # of a noun phrase that ends here
    reasons: list[tuple[str, list[str]]] | None = None
    targets: str = ""
    is_chip: bool = False


@cache
def _template() -> Any:
    import jinja2

    return jinja2.Template(
        (_FILES / "document.html").read_text("utf-8"), autoescape=True, undefined=jinja2.StrictUndefined
    )


def write(result: Findings, wording: Wording, options: Formatting) -> str:
    title, has_properties = None if options.is_alone else result.id, any(each.property for each in result.noun_phrases)
    return (
        _template().render(
            title=title, lang=result.lang, has_properties=has_properties, pieces=_pieces(result, wording)
        )
        + "\n"
    )


def fragment_of(result: Findings, wording: Wording) -> str:
    return _ASSETS + write(result, wording, Formatting())


def _pieces(result: Findings, wording: Wording) -> list[Piece]:
    in_source = result.document.prose.in_source
    omitted = [edit._replace(start=in_source(edit.start, edit.start + 1)[0]) for edit in wording.chips(result)]
    zeros = [edit.link for edit in omitted]
    shown = {link.entity for link in zeros} | {entity.id for entity in result.entities if len(entity.mentions) > 1}
    hues = {
        entity: round(index * _GOLDEN_ANGLE) % 360
        for index, entity in enumerate(sorted(shown - {None}, key=lambda id: id or 0))
    }
    colours: dict[int, int] = {}
    mentions = [
        (mention, hues[entity.id]) for entity in result.entities if entity.id in hues for mention in entity.mentions
    ]
    for mention, hue in sorted(mentions, key=lambda pair: -len(pair[0].text)):
        colours |= dict.fromkeys(range(mention.start, mention.end), hue)
    chips = _chips(omitted, hues)
    about: defaultdict[int, list[Link | NounPhrase]] = defaultdict(list)
    chipped = set(map(id, zeros))
    for link in result.links:
        about[link.anaphor.head[0]] += [link] * (id(link) not in chipped)
    properties = {phrase.end: phrase.property for phrase in result.noun_phrases}
    for phrase in result.noun_phrases:
        about[phrase.head[0]] += [phrase] * bool(phrase.property)
    spans: list[Span] = [
        *(m for entity in result.entities for m in entity.mentions),
        *(link.anaphor for link in result.links),
        *result.noun_phrases,
    ]
    cuts = {0, len(result.text), *chips, *(offset for span in spans for offset in (span.start, span.end, *span.head))}
    pieces: list[Piece] = []
    for start, end in pairwise(sorted(cuts)):
        pieces += chips.get(start, ())
        pieces.append(
            Piece(
                result.document.prose.shown(start, end),
                start,
                colours.get(start),
                properties.get(end),
                *_explained(about.get(start, [])),
            )
        )
    return pieces


def _chips(edits: list[Edit], hues: dict[Any, int]) -> dict[int, list[Piece]]:
    shared: defaultdict[tuple[int, str], list[Link]] = defaultdict(list)
    for edit in edits:
        shared[edit.start, edit.text].append(edit.link)
    chips: defaultdict[int, list[Piece]] = defaultdict(list)
    for (at, text), links in shared.items():
        chips[at].append(Piece(text, at, hues.get(links[0].entity), None, *_explained(links), is_chip=True))
    return chips


def _explained(items: Sequence[Link | NounPhrase]) -> tuple[list[tuple[str, list[str]]], str]:
    reasons, targets = [], []
    for item in items:
        if isinstance(item, Link):
            title = f"{item.anaphor.prose}: {label_of(item)} = {target_of(item)} ({item.score:.2f})"
            reasons.append((title, list(link_reasons(_portable(item.evidence))) if item.evidence else []))
            targets += [f"{item.antecedent.start}-{item.antecedent.end}"] if item.antecedent else []
        else:
            title = f"{item.prose}: {item.property} ({item.score:.2f})"
            reasons.append((title, list(property_reasons(_portable(item.evidence))) if item.evidence else []))
    return reasons, " ".join(targets)


def _portable(evidence: Any) -> Any:
    """A page is passed around, so it names files without the folders of the machine that made it."""
    if isinstance(evidence, dict):
        return {
            key: value.replace("\\", "/").rpartition("/")[2] if key == "file" else _portable(value)
            for key, value in evidence.items()
        }
    return list(map(_portable, evidence)) if isinstance(evidence, list) else evidence
