"""Results whose parse is the parser's and whose links are given, for tests of wording alone."""

from functools import cache

from handmade import table_of

from kosoado.core.document import LABEL
from kosoado.core.findings import Entity, Link, Span
from kosoado.lang import LANGUAGES, segment
from kosoado.phrases.spans import Spans
from kosoado.result import Result
from kosoado.syntax.parser import Parser

_parser = cache(Parser)


def given(text, *links, markup="text", score=0.95):
    """Each link is `"読んだ ga 太郎"` or `"彼 = 太郎"`: the last such words, and the first, a label or `author`."""
    document = segment(text, markup=markup)
    [document] = _parser().parse([document], LANGUAGES[document.lang].grammar)
    spans, anchors, result = Spans(table_of(document)), document.anchors(), Result(None, document)
    labels = {turn.speaker: turn.label for turn in reversed(document.prose.turns)}

    def row(start, words):
        assert start >= 0, words
        inside = [at for at, anchor in enumerate(anchors) if start <= anchor < start + len(words)]
        return max(inside, key=anchors.__getitem__)

    def entity_of(name):
        span = (
            Span(*labels[name], name, labels[name], LABEL)
            if name in labels
            else spans.mention(row(text.find(name), name))
        )
        if not (entity := next((each for each in result.entities if each.named_by == span), None)):
            result.entities.append(entity := Entity(len(result.entities), span.prose, [span], span))
        return entity

    for link in links:
        anaphor, role, name = (part.replace("_", " ") for part in link.split())
        at, entity = row(text.rfind(anaphor), anaphor), None if name == "author" else entity_of(name)
        kind, span = ("direct", spans.mention(at)) if role == "=" else ("zero", spans.predicate(at))
        own = Link(
            kind, None if role == "=" else role, score, span, entity and entity.named_by, None if entity else name
        )
        own.entity, own.takes_name = entity and entity.id, bool(entity)
        if entity and kind == "direct":
            entity.mentions.append(span)
        result.links.append(own)
    result.links.sort(key=lambda link: link.anaphor.place)
    return result
