"""What both languages' rewriting share."""

from typing import TYPE_CHECKING, NamedTuple

from kosoado.document import Link, Span

if TYPE_CHECKING:
    from kosoado.result import Result


class Edit(NamedTuple):
    """`text` takes the place of the original's `[start:end]`, which is empty for an insertion."""

    start: int
    end: int
    text: str
    link: Link
    source: Span | None  # the mention that `text` was made from


def fillers_of(result: "Result") -> list[Span | None]:
    """For each entity, the mention that names it, if that is a name."""
    names: list[Span | None] = []
    for entity in result.entities:
        own = (mention for mention in entity.mentions if mention.text == entity.name)
        names.append(next((mention for mention in own if result.document.phrase_of(mention).name), None))
    return names
