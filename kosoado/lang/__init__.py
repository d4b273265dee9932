"""The languages. Nothing outside this package asks which one it has."""

from kosoado.core.dictionary import NO_TERMS, Dictionary
from kosoado.core.document import Document
from kosoado.core.prose import Prose
from kosoado.inputs.builder import Script
from kosoado.inputs.reading import Markup, prose_of
from kosoado.lang.hi.record import HINDI
from kosoado.lang.ja.record import FRAMING, JAPANESE
from kosoado.language import Language
from kosoado.rules.vocabulary import Scopes
from kosoado.syntax.lines import Lines

__all__ = ["FRAMING", "LANGUAGES", "has_frames", "is_prose", "language_of", "scopes", "segment"]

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


def is_prose(cell: str) -> bool:
    return any(language.grammar.script.is_prose(cell) for language in LANGUAGES.values())


def segment(
    text: str | Prose,
    lang: str | None = None,
    lines: Lines = "auto",
    markup: Markup = "text",
    dictionary: Dictionary = NO_TERMS,
) -> Document:
    """The whole input's script guides the reading, and that of its prose then tells the language."""
    language = LANGUAGES[lang] if lang else language_of(text.text if isinstance(text, Prose) else text)
    prose = prose_of(text, markup, language.grammar.script if language else Script())
    language = language if lang or not prose.under else language_of(prose.text)
    return language.grammar.segment_prose(prose, lines, dictionary) if language else Document(prose, None)
