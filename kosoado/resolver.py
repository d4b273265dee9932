"""The Python API."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from os import PathLike
from typing import Any, get_args

from kosoado.batching import batched, without_garbage_collection
from kosoado.db.folder import Folder
from kosoado.document import Document, Language
from kosoado.engine.engine import Engine, Method
from kosoado.engine.findings import findings_of
from kosoado.engine.models import Models
from kosoado.engine.properties import Scoring
from kosoado.errors import InputError, check_probability
from kosoado.files import BATCH_CHARACTERS, MAX_CHARACTERS
from kosoado.knowledge.base import KnowledgeBase
from kosoado.result import Result
from kosoado.syntax.lines import Lines
from kosoado.syntax.parser import Parser, segment


def _check(name: str, value: object, choices: tuple[object, ...]) -> None:
    if value not in choices:
        raise InputError(f"{name}={value!r} is not known: choose from {', '.join(map(repr, choices))}")


class Resolver:
    """Reads a knowledge base once. Threads can share it, and it can be passed to worker processes."""

    def __init__(
        self,
        *,
        kb: str | PathLike[str] | None = None,
        method: Method = "full",
        threads: int = 1,
        property_scoring: Scoring | None = None,
    ) -> None:
        _check("method", method, get_args(Method))
        _check("property_scoring", property_scoring, (*get_args(Scoring), None))
        if not isinstance(threads, int) or threads < 1:
            raise InputError(f"threads={threads!r} is not possible: give a whole number from 1")
        folder = Folder.open(kb)
        self._options = {
            "kb": kb and folder.path,
            "method": method,
            "threads": threads,
            "property_scoring": property_scoring,
        }
        self._parser = Parser(folder, threads)
        self.knowledge = KnowledgeBase(folder, self._parser)
        self._engine = Engine(Models(self.knowledge, threads), method, property_scoring)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Resolver, **self._options), ()  # type: ignore[arg-type]

    def resolve(
        self,
        text: Any,
        *,
        lang: Language | None = None,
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
        lang: Language | None = None,
        lines: Lines = "auto",
        explain: bool = False,
        threshold: float = 0,
    ) -> Iterator[Result]:
        """Lazily, in order. Each text is what `resolve` takes, or a mapping with "text" and perhaps "id" and "meta"."""
        _check("lang", lang, (*get_args(Language), None))
        _check("lines", lines, get_args(Lines))
        check_probability(threshold)
        if isinstance(texts, str | bytes | Mapping) or not isinstance(texts, Iterable):
            raise InputError("resolve_many takes a list or another iterable of texts: for one text, use resolve")
        return self._stream(texts, lang, lines, explain, threshold)

    def _stream(
        self, texts: Iterable[Any], lang: Language | None, lines: Lines, explain: bool, threshold: float
    ) -> Iterator[Result]:
        failures: list[InputError] = []

        def unresolved() -> Iterator[Result]:
            try:
                yield from (_unresolved(text, lang, lines) for text in texts)
            except InputError as error:  # the texts before a bad one are still given
                failures.append(error)

        for results in batched(unresolved(), lambda result: len(result.text) + 20, BATCH_CHARACTERS):
            resolve_batch(self._parser, self._engine, results, explain=explain, threshold=threshold)
            yield from results
        if failures:
            raise failures[0]


def _unresolved(source: Any, lang: Language | None, lines: Lines) -> Result:
    if isinstance(source, Mapping):
        if "text" not in source:
            raise InputError(f'a mapping needs the key "text"; this one has {list(source)}')
        return Result(source.get("id"), _document(source["text"], lang, lines), meta=source.get("meta"))
    return Result(getattr(source, "doc_id", None) or None, _document(source, lang, lines))


def _document(source: Any, lang: Language | None, lines: Lines) -> Document:
    if not isinstance(source, str | Document):
        from kosoado.syntax.knp import from_objects

        source = from_objects(source)
    if isinstance(source, Document):
        return source
    if len(source) > MAX_CHARACTERS:
        raise InputError(
            f"the text has {len(source):,} characters, and the limit is {MAX_CHARACTERS:,}: split it into documents"
        )
    return segment(source, lang, lines)


@without_garbage_collection()
def resolve_batch(
    parser: Parser, engine: Engine, results: list[Result], *, explain: bool = False, threshold: float = 0
) -> None:
    """Fills in results whose documents are segmented."""
    parser.parse([result.document for result in results])
    for lang in get_args(Language):
        if own := [result for result in results if result.lang == lang and result.document.sentences]:
            settings = engine.settings(lang)
            reading = engine.read([result.document for result in own], lang, settings)
            for result, found in zip(
                own,
                findings_of(reading, engine.decide(reading, settings), settings, explain=explain, threshold=threshold),
                strict=True,
            ):
                result.links, result.noun_phrases, result.entities = found
