"""One batch of the command's documents, resolved and written. This runs in the workers."""

import gc
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

from kosoado.cli import common
from kosoado.core.errors import InputError
from kosoado.core.findings import Findings
from kosoado.core.packed import Packed
from kosoado.inputs.sources import File, Problem, Source
from kosoado.output.formats import FORMATS, FormatName, Stream
from kosoado.output.formatting import Formatting


class Item(NamedTuple):
    position: int
    file: File | None
    source: Source | Problem

    def size(self) -> int:
        return 20 + (
            len(self.source.text) // (30 if self.source.knp_line else 1) if isinstance(self.source, Source) else 0
        )


class Job(NamedTuple):
    resolver: dict[str, Any]  # the options of `Resolver`
    reading: dict[str, Any]  # and of `pending`
    explain: bool
    to: FormatName
    formatting: Formatting
    is_by_file: bool  # each file comes out under its own name

    def run(self, batch: list[Item]) -> list[tuple[File | None, Iterable[str] | Problem]]:
        read = [self._read(item.source) for item in batch]
        whole = [each for each in read if not (isinstance(each, Problem) or self._stream(each))]
        results = iter(
            _resolver(**self.resolver).resolve_read(whole, self.explain, self.formatting.threshold or 0)
            if whole
            else ()
        )
        return [
            (item.file, each if isinstance(each, Problem) else self._written(each, results, item))
            for item, each in zip(batch, read, strict=True)
        ]

    def _stream(self, read: Findings) -> Stream | None:
        from kosoado.stretches import is_long

        return FORMATS[self.to].stream if is_long(read.document) else None

    def _read(self, source: Source | Problem) -> Any:
        from kosoado.documents import item_of
        from kosoado.resolver import pending

        if isinstance(source, Problem):
            return source
        try:
            return pending(item_of(source), **self.reading, dictionary=_resolver(**self.resolver).knowledge.dictionary)
        except InputError as error:
            return _problem(source, error)

    def _written(self, read: Findings, results: Iterator[Any], item: Item) -> Iterable[str] | Problem:
        stream = self._stream(read)
        result: Any = None if stream else next(results)
        if self.formatting.is_alone and not read.document.sentences:
            problem = _problem(item.source, "there is no Japanese or Hindi in it, so there is nothing to resolve")
            if self.to == "pretty":
                return problem
            common.complain(problem.message)
        is_alone = self.formatting.is_alone or bool(self.is_by_file and item.file and item.file.is_one_document)
        options = self.formatting._replace(position=item.position, is_alone=is_alone)
        if stream:
            return Packed(_resolver(**self.resolver).stream_read(read, stream, self.explain, options))
        try:
            return [result.write(self.to, options)]
        except InputError as error:
            return _problem(item.source, error)


def _problem(source: Source | Problem, cause: object) -> Problem:
    where, message = getattr(source, "where", ""), str(cause)
    return Problem(
        message if message.startswith(where) else f"{where}{', ' if message.startswith('line ') else ': '}{message}"
    )


@cache
def _resolver(**options: Any) -> Any:
    from kosoado.resolver import Resolver

    resolver = Resolver(**options)
    gc.freeze()  # the knowledge base is here to stay, and need not be searched for cycles
    return resolver
