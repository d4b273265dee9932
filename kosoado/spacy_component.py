"""`nlp.add_pipe("kosoado")`. spaCy finds this module through the package's entry point."""

from collections.abc import Iterable, Iterator
from itertools import tee
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from kosoado import Resolver, Result
from kosoado.engine.engine import Method

Doc.set_extension("kosoado", default=None, force=True)


class Component:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver

    def __call__(self, doc: Doc) -> Doc:
        return _annotated(doc, self._resolver.resolve(doc.text))

    def pipe(self, docs: Iterable[Doc], **_: Any) -> Iterator[Doc]:
        ours, read = tee(docs)
        return map(_annotated, ours, self._resolver.resolve_many(doc.text for doc in read))


def _annotated(doc: Doc, result: Result) -> Doc:
    """Plain data, so that a Doc can still be saved and sent between processes."""
    doc._.kosoado = result.to_dict() | {"rewritten": result.rewrite().text}
    for entity in result.entities:
        spans = (doc.char_span(mention.start, mention.end, alignment_mode="expand") for mention in entity.mentions)
        doc.spans[f"kosoado_entity_{entity.id}"] = [span for span in spans if span is not None]
    return doc


@Language.factory("kosoado", default_config={"kb": None, "method": "full", "threads": 1})
def make_component(nlp: Language, name: str, kb: str | None, method: Method, threads: int) -> Component:
    return Component(Resolver(kb=kb, method=method, threads=threads))
