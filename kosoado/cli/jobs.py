"""One batch of the command's documents, resolved and written. This runs in the workers."""

import gc
from functools import cache
from typing import Any, NamedTuple

from kosoado.cli import common
from kosoado.core.errors import InputError
from kosoado.inputs.sources import Problem, Source
from kosoado.output.formats import FormatName
from kosoado.output.formatting import Formatting

type Positioned = tuple[int, Source | Problem]


class Job(NamedTuple):
    resolver: dict[str, Any]  # the options of `Resolver`, and of its `resolve_many`
    reading: dict[str, Any]
    to: FormatName
    formatting: Formatting

    def run(self, batch: list[Positioned]) -> list[str | Problem]:
        items = [_item(source) for _, source in batch]
        good = [item for item in items if not isinstance(item, Problem)]
        results = iter(_resolver(**self.resolver).resolve_many(good, **self.reading) if good else ())
        return [
            item if isinstance(item, Problem) else self._written(next(results), position, item["where"])
            for (position, _), item in zip(batch, items, strict=True)
        ]

    def _written(self, result: Any, position: int, where: str) -> str | Problem:
        if self.formatting.is_alone and not result.sentences:
            message = f"{where} has no Japanese or Hindi in it, so there is nothing to resolve"
            if self.to == "pretty":
                return Problem(message)
            common.complain(message)
        try:
            return result.write(self.to, self.formatting._replace(position=position))
        except InputError as error:
            return Problem(f"{where}: {error}")


def size_of(positioned: Positioned) -> int:
    source = positioned[1]
    return 20 + (len(source.text) // (30 if source.knp_line else 1) if isinstance(source, Source) else 0)


@cache
def _resolver(**options: Any) -> Any:
    from kosoado.resolver import Resolver

    resolver = Resolver(**options)
    gc.freeze()  # the knowledge base is here to stay, and need not be searched for cycles
    return resolver


def _item(source: Source | Problem) -> dict[str, Any] | Problem:
    if isinstance(source, Problem) or not source.knp_line:
        return source if isinstance(source, Problem) else source._asdict()
    from kosoado.lang.ja.knp import read_knp

    try:
        return source._asdict() | {"text": next(read_knp(source.text.split("\n"), source.where, source.knp_line))}
    except InputError as error:
        return Problem(str(error))
