"""The Python API."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from os import PathLike
from typing import Any, Literal, NamedTuple, get_args

from kosoado.core.batching import batched, without_garbage_collection
from kosoado.core.dictionary import NO_TERMS, Dictionary
from kosoado.core.document import Document
from kosoado.core.errors import InputError, check_choice, check_probability
from kosoado.core.files import BATCH_CHARACTERS, MAX_CHARACTERS
from kosoado.core.findings import Findings
from kosoado.core.prose import Prose
from kosoado.db.folder import Folder
from kosoado.discourse.methods import METHODS, Method
from kosoado.engine import Engine
from kosoado.inputs.reading import Markup
from kosoado.inputs.transcripts import from_turns
from kosoado.knowledge.lookup import Knowledge
from kosoado.lang import FRAMING, LANGUAGES, scopes, segment
from kosoado.output.formats import Stream
from kosoado.output.formatting import Formatting
from kosoado.result import Result
from kosoado.scoring.properties import PropertyScoring
from kosoado.scoring.trained import Models
from kosoado.stretches import is_long, joined, stretches_of
from kosoado.syntax.lines import Lines


def knowledge_of(folder: Folder) -> Knowledge:
    return Knowledge(folder, scopes(), FRAMING)


class Engines(NamedTuple):
    """An engine for each language."""

    models: Models
    method: Method
    property_scoring: PropertyScoring | None = None

    @classmethod
    def open(cls, kb: Folder | str | PathLike[str] | None, method: str) -> Engines:
        return cls(Models(knowledge_of(kb if isinstance(kb, Folder) else Folder.open(kb))), METHODS[method])

    def of(self, lang: str) -> Engine:
        return Engine(self.models, LANGUAGES[lang], self.method, self.property_scoring)

    def resolve(self, pending: Iterable[Findings], explain: bool = False, threshold: float = 0) -> Iterator[Result]:
        """`pending` have segmented documents, and nothing found yet."""
        for batch in batched(pending, lambda each: len(each.text) + 20, BATCH_CHARACTERS[self.method.name]):
            found: dict[Document, Findings] = {}
            short = [each.document for each in batch if each.document.sentences and not is_long(each.document)]
            with without_garbage_collection():
                for lang in LANGUAGES:
                    if own := [document for document in short if document.lang == lang]:
                        found |= zip(own, self.of(lang).resolve(own, explain, threshold), strict=True)
            for each in (each for each in batch if is_long(each.document)):
                found[each.document] = joined([*stretches_of(each, self.of(str(each.lang)), explain, threshold)])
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
        check_choice("method", method, tuple(METHODS))
        check_choice("property_scoring", property_scoring, (*get_args(PropertyScoring), None))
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
        markup: Markup = "text",
        explain: bool = False,
        threshold: float = 0,
    ) -> Result:
        """`text` is a str; or a rhoknp `Document` or pyknp `BList`s, whose parse is kept."""
        return next(
            self.resolve_many([text], lang=lang, lines=lines, markup=markup, explain=explain, threshold=threshold)
        )

    def resolve_many(
        self,
        texts: Iterable[Any],
        *,
        lang: str | None = None,
        lines: Lines = "auto",
        markup: Markup = "text",
        explain: bool = False,
        threshold: float = 0,
    ) -> Iterator[Result]:
        """Lazily, in order. Each text is what `resolve` takes, or a mapping with "text" or "turns"."""
        check_choice("lang", lang, (*LANGUAGES, None))
        check_choice("lines", lines, get_args(Lines))
        check_choice("markup", markup, get_args(Markup))
        check_probability(threshold)
        if isinstance(texts, str | bytes | Mapping) or not isinstance(texts, Iterable):
            raise InputError("resolve_many takes a list or another iterable of texts: for one text, use resolve")
        return self.resolve_read(
            map(partial(pending, lang=lang, lines=lines, markup=markup, dictionary=self.knowledge.dictionary), texts),
            explain,
            threshold,
        )

    def resolve_read(self, read: Iterable[Findings], explain: bool, threshold: float) -> Iterator[Result]:
        """Of what `pending` gives."""
        failures: list[InputError] = []

        def until_a_failure() -> Iterator[Findings]:
            try:
                yield from read
            except InputError as error:  # the texts before a bad one are still given
                failures.append(error)

        yield from self._engines.resolve(until_a_failure(), explain, threshold)
        if failures:
            raise failures[0]

    def stream_read(self, read: Findings, stream: Stream, explain: bool, options: Formatting) -> Iterator[str]:
        """Writes a long document as it is resolved, so that its findings are never all in memory."""
        engine = self._engines.of(str(read.lang))
        return stream(stretches_of(read, engine, explain, options.threshold or 0), engine.language.wording, options)


def pending(item: Any, lang: str | None, lines: Lines, markup: Markup, dictionary: Dictionary = NO_TERMS) -> Findings:
    """Read and segmented, with nothing found yet."""
    if not isinstance(item, Mapping):
        return Findings(getattr(item, "doc_id", None) or None, _document(item, lang, lines, markup, dictionary))
    if "text" in item:
        check_choice("markup", markup := item.get("markup") or markup, get_args(Markup))
        return Findings(item.get("id"), _document(item["text"], lang, lines, markup, dictionary), meta=item.get("meta"))
    if "turns" not in item:
        raise InputError(f'a mapping needs the key "text" or "turns"; this one has {list(item)}')
    meta = item.get("meta", {"title": item["title"]} if "title" in item else None)
    return Findings(item.get("id"), _document(from_turns(item["turns"]), lang, lines, markup, dictionary), meta=meta)


def _document(source: Any, lang: str | None, lines: Lines, markup: Markup, dictionary: Dictionary) -> Document:
    if not isinstance(source, str | Prose | Document):
        from kosoado.lang.ja.knp import from_objects

        source = from_objects(source)
    if isinstance(source, Document):
        return source
    if (length := len(source.source if isinstance(source, Prose) else source)) > MAX_CHARACTERS:
        raise InputError(
            f"the text has {length:,} characters, and the limit is {MAX_CHARACTERS:,}: split it into documents"
        )
    return segment(source, lang, lines, markup, dictionary)
