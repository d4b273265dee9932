"""What both languages' rewriting share."""

from typing import TYPE_CHECKING, NamedTuple

from kosoado.document import Link, Span

if TYPE_CHECKING:
    from kosoado.result import Result

_FIRST_MENTIONS = 50  # a name is given early, and a long text's hero has thousands of mentions


class Edit(NamedTuple):
    """`text` takes the place of the original's `[start:end]`, which is empty for an insertion."""

    start: int
    end: int
    text: str
    link: Link
    source: Span | None  # the mention that `text` was made from


def mention_for(result: Result, link: Link) -> Span:
    """The antecedent if it is a name; or else its entity's name, if it has one."""
    assert link.antecedent and link.entity is not None
    entity, phrase_of = result.entities[link.entity], result.document.phrase_of
    names = (mention for mention in entity.mentions[:_FIRST_MENTIONS] if mention.text == entity.name)
    return next((mention for mention in (link.antecedent, *names) if phrase_of(mention).name), link.antecedent)
