"""Anaphora resolution for Japanese and Hindi."""

from typing import TYPE_CHECKING

from kosoado.core.errors import InputError, KnowledgeError, KosoadoError
from kosoado.core.findings import Entity, Link, NounPhrase, Span

if TYPE_CHECKING:
    from kosoado.resolver import Resolver
    from kosoado.result import Result

__version__ = "0.1.0"
__all__ = ["Entity", "InputError", "KnowledgeError", "KosoadoError", "Link", "NounPhrase", "Resolver", "Result", "Span"]


def __getattr__(name: str) -> object:
    """The engine is imported on first use, so that `kosoado --help` does not wait for it."""
    if name in ("Resolver", "Result"):
        import kosoado.resolver

        return getattr(kosoado.resolver, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
