"""Anaphora resolution for Japanese and Hindi."""

from typing import TYPE_CHECKING

from kosoado.core.errors import InputError, KnowledgeError, KosoadoError
from kosoado.core.findings import Entity, Link, NounPhrase, Span, Utterance

if TYPE_CHECKING:
    from kosoado.documents import read_documents
    from kosoado.output.chunks import Chunk
    from kosoado.output.events import Event
    from kosoado.resolver import Resolver
    from kosoado.result import Result

__version__ = "0.2.0"
__all__ = [
    "Chunk",
    "Entity",
    "Event",
    "InputError",
    "KnowledgeError",
    "KosoadoError",
    "Link",
    "NounPhrase",
    "Resolver",
    "Result",
    "Span",
    "Utterance",
    "read_documents",
]


def __getattr__(name: str) -> object:
    """The engine is imported on first use, so that `kosoado --help` does not wait for it."""
    if name in ("Resolver", "Result"):
        import kosoado.resolver

        return getattr(kosoado.resolver, name)
    if name in ("Chunk", "Event"):
        import kosoado.result

        return getattr(kosoado.result, name)
    if name == "read_documents":
        from kosoado.documents import read_documents

        return read_documents
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
