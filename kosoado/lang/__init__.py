"""The languages. Nothing outside this package asks which one it has."""

from kosoado.core.document import Document
from kosoado.lang.hi.record import HINDI
from kosoado.lang.ja.record import FRAMING, JAPANESE
from kosoado.language import Language
from kosoado.rules.vocabulary import Scopes
from kosoado.syntax.lines import Lines

__all__ = ["FRAMING", "LANGUAGES", "has_frames", "language_of", "scopes", "segment"]

LANGUAGES = {language.code: language for language in (JAPANESE, HINDI)}


def scopes() -> Scopes:
    return {code: language.scope for code, language in LANGUAGES.items()}


def language_of(text: str) -> Language | None:
    """By script."""
    share, _, code = max(
        (language.share(text), order, code) for order, (code, language) in enumerate(LANGUAGES.items())
    )
    return LANGUAGES[code] if share else None


def has_frames(text: str) -> bool:
    """Whether it is in the language that the store's case frames are for."""
    return language_of(text) is LANGUAGES[FRAMING.grammar.code]


def segment(text: str, lang: str | None = None, lines: Lines = "auto") -> Document:
    language = LANGUAGES[lang] if lang else language_of(text)
    return language.grammar.segment(text, lines) if language else Document(text, None)
