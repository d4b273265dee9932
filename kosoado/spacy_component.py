"""`nlp.add_pipe("kosoado")`. spaCy finds this module through the package's entry point."""

import re
from collections.abc import Iterable, Iterator
from itertools import count, tee
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from kosoado import Resolver, Result

Doc.set_extension("kosoado", default=None, force=True)
_GROUP = re.compile(r"(?:kosoado_entity|coref_clusters)_\d+")


class Component:
    def __init__(self, resolver: Resolver, markup: str) -> None:
        self._resolver, self._markup = resolver, markup

    def __call__(self, doc: Doc, **options: Any) -> Doc:
        return next(self.pipe([doc], **options))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int | None = None, **options: Any) -> Iterator[Doc]:
        """`options` come from `component_cfg`, and are those of `Resolver.resolve`, which sizes its own batches."""
        ours, read = tee(docs)
        options.setdefault("markup", self._markup)
        return map(_annotated, ours, self._resolver.resolve_many((doc.text for doc in read), **options), strict=True)


def _annotated(doc: Doc, result: Result) -> Doc:
    """Plain data, so that a Doc can still be saved and sent between processes."""
    doc._.kosoado = result.to_dict() | {"rewritten": result.rewrite().text}
    for stale in list(filter(_GROUP.fullmatch, doc.spans)):
        del doc.spans[stale]
    clusters = count(1)
    for entity in result.entities:
        found = (doc.char_span(mention.start, mention.end, alignment_mode="expand") for mention in entity.mentions)
        doc.spans[f"kosoado_entity_{entity.id}"] = spans = [span for span in found if span is not None]
        if len(spans) > 1:  # as spaCy's own coreference component names them
            doc.spans[f"coref_clusters_{next(clusters)}"] = spans
    return doc


@Language.factory("kosoado", default_config={"kb": None, "method": "full", "threads": 1, "markup": "text"})
def make_component(nlp: Language, name: str, kb: str | None, method: Any, threads: int, markup: str) -> Component:
    return Component(Resolver(kb=kb, method=method, threads=threads), markup)
