"""The Python API."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from os import PathLike
from typing import Any, Literal, NamedTuple, get_args

from kosoado.core.batching import batched, without_garbage_collection
from kosoado.core.document import Document
from kosoado.core.errors import InputError, check_probability
from kosoado.core.files import BATCH_CHARACTERS, MAX_CHARACTERS
from kosoado.core.findings import Findings
from kosoado.db.folder import Folder
from kosoado.discourse.methods import METHODS, Method
from kosoado.engine import Engine
from kosoado.knowledge.lookup import Knowledge
from kosoado.lang import FRAMING, LANGUAGES, scopes, segment
from kosoado.result import Result
from kosoado.scoring.properties import PropertyScoring
from kosoado.scoring.trained import Models
from kosoado.syntax.lines import Lines


def _check(name: str, value: object, choices: tuple[object, ...]) -> None:
    if value not in choices:
        raise InputError(f"{name}={value!r} is not known: choose from {', '.join(map(repr, choices))}")


def knowledge_of(folder: Folder) -> Knowledge:
    return Knowledge(folder, scopes(), FRAMING)


class Engines(NamedTuple):
    """An engine for each language."""

    models: Models
    method: Method
    property_scoring: PropertyScoring | None = None

    def of(self, lang: str) -> Engine:
        return Engine(self.models, LANGUAGES[lang], self.method, self.property_scoring)

    def resolve(self, pending: Iterable[Findings], explain: bool = False, threshold: float = 0) -> Iterator[Result]:
        """`pending` have segmented documents, and nothing found yet."""
        for batch in batched(pending, lambda each: len(each.text) + 20, BATCH_CHARACTERS):
            found: dict[Document, Findings] = {}
            with without_garbage_collection():
                for lang in LANGUAGES:
                    if own := [each.document for each in batch if each.lang == lang and each.document.sentences]:
                        found |= zip(own, self.of(lang).resolve(own, explain, threshold), strict=True)
            yield from (
                Result(**vars(found.get(each.document, each)) | {"id": each.id, "meta": each.meta}) for each in batch
            )


class Resolver:
    """Reads a knowledge base once. Threads can share it, and it can be passed to worker processes."""

    def __init__(
        self,
        *,
        kb: str | PathLike[str] | None = None,
        method: Literal["full", "classic"] = "full",
        threads: int = 1,
        property_scoring: PropertyScoring | None = None,
    ) -> None:
        _check("method", method, tuple(METHODS))
        _check("property_scoring", property_scoring, (*get_args(PropertyScoring), None))
        if not isinstance(threads, int) or threads < 1:
            raise InputError(f"threads={threads!r} is not possible: give a whole number from 1")
        folder = Folder.open(kb)
        self._options = {
            "kb": kb and folder.path,
            "method": method,
            "threads": threads,
            "property_scoring": property_scoring,
        }
        self.knowledge = knowledge_of(folder)
        self._engines = Engines(Models(self.knowledge, threads), METHODS[method], property_scoring)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Resolver, **self._options), ()  # type: ignore[arg-type]

    def resolve(
        self,
        text: Any,
        *,
        lang: str | None = None,
        lines: Lines = "auto",
        explain: bool = False,
        threshold: float = 0,
    ) -> Result:
        """`text` is a str; or a rhoknp `Document` or pyknp `BList`s, whose parse is kept."""
        return next(self.resolve_many([text], lang=lang, lines=lines, explain=explain, threshold=threshold))

    def resolve_many(
        self,
        texts: Iterable[Any],
        *,
        lang: str | None = None,
        lines: Lines = "auto",
        explain: bool = False,
        threshold: float = 0,
    ) -> Iterator[Result]:
        """Lazily, in order. Each text is what `resolve` takes, or a mapping with "text" and perhaps "id" and "meta"."""
        _check("lang", lang, (*LANGUAGES, None))
        _check("lines", lines, get_args(Lines))
        check_probability(threshold)
        if isinstance(texts, str | bytes | Mapping) or not isinstance(texts, Iterable):
            raise InputError("resolve_many takes a list or another iterable of texts: for one text, use resolve")
        return self._stream(texts, lang, lines, explain, threshold)

    def _stream(
        self, texts: Iterable[Any], lang: str | None, lines: Lines, explain: bool, threshold: float
    ) -> Iterator[Result]:
        failures: list[InputError] = []

        def unresolved() -> Iterator[Findings]:
            try:
                yield from (_unresolved(text, lang, lines) for text in texts)
            except InputError as error:  # the texts before a bad one are still given
                failures.append(error)

        yield from self._engines.resolve(unresolved(), explain, threshold)
        if failures:
            raise failures[0]


def _unresolved(source: Any, lang: str | None, lines: Lines) -> Findings:
    if isinstance(source, Mapping):
        if "text" not in source:
            raise InputError(f'a mapping needs the key "text"; this one has {list(source)}')
        return Findings(source.get("id"), _document(source["text"], lang, lines), meta=source.get("meta"))
    return Findings(getattr(source, "doc_id", None) or None, _document(source, lang, lines))


def _document(source: Any, lang: str | None, lines: Lines) -> Document:
    if not isinstance(source, str | Document):
        from kosoado.lang.ja.knp import from_objects

        source = from_objects(source)
    if isinstance(source, Document):
        return source
    if len(source) > MAX_CHARACTERS:
        raise InputError(
            f"the text has {len(source):,} characters, and the limit is {MAX_CHARACTERS:,}: split it into documents"
        )
    return segment(source, lang, lines)
