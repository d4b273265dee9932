"""JSON Lines: a document a line."""

import json
from collections.abc import Iterable, Iterator, Mapping
from operator import methodcaller
from typing import Any

from kosoado.core.batching import slices
from kosoado.core.findings import Entity, Findings
from kosoado.core.packed import Packed
from kosoado.output.formatting import Formatting, Wording

_SLICE = 1000
_LISTS = ("links", "noun_phrases", "utterances")
_MENTIONS = b', "mentions": ['  # an entity's last key


def write(result: Findings, wording: Wording, options: Formatting) -> str:
    return "".join(_line(result, {}))


def stream(stretches: Iterable[Findings], wording: Wording, options: Formatting) -> Iterator[str]:
    """Each list runs through every stretch, so all wait as JSON until the last."""
    lists, entities = {name: Packed() for name in _LISTS}, _Entities()
    for stretch in stretches:
        for name, packed in lists.items():
            packed.extend(_in_slices(getattr(stretch, name)))
        entities.update(stretch.entities)
    yield from _line(stretch, {**lists, "entities": entities.in_slices()})


def _line(result: Findings, written: Mapping[str, Iterable[str]]) -> Iterator[str]:
    """`written` has the slices of the lists that are JSON already."""
    for index, (name, value) in enumerate(result.fields().items()):
        yield f'{", " if index else "{"}"{name}": '
        if name in written or (isinstance(value, list) and len(value) > _SLICE):
            yield "["
            yield from (", " * bool(at) + items for at, items in enumerate(written.get(name) or _in_slices(value)))
            yield "]"
        else:
            yield _json(value)
    yield "}\n"


def _in_slices(items: list[Any]) -> Iterator[str]:
    return (_json(items[each])[1:-1] for each in slices(len(items), _SLICE))


class _Entities:
    """Each entity so far, as bytes: a later stretch may rename it, and add to its mentions."""

    def __init__(self) -> None:
        self._written: list[bytes] = []

    def update(self, entities: Iterable[Entity]) -> None:
        for entity in entities:
            written = _json(entity).encode(errors="surrogatepass")
            if entity.id == len(self._written):
                self._written.append(written)
                continue
            opening, _, added = written.partition(_MENTIONS)
            earlier = self._written[entity.id].partition(_MENTIONS)[2].removesuffix(b"]}")
            self._written[entity.id] = opening + _MENTIONS + earlier + b", " * bool(entity.mentions) + added

    def in_slices(self) -> Iterator[str]:
        for each in slices(len(self._written), _SLICE):
            yield b", ".join(self._written[each]).decode(errors="surrogatepass")


def lines_of(result: Findings, rows: Iterable[Any]) -> str:
    """A line for each row that was made from a document, with the document's `meta`."""
    meta = {} if result.meta is None else {"meta": result.meta}
    return "".join(line_of(row.to_dict() | meta) for row in rows)


def line_of(value: object) -> str:
    return _json(value) + "\n"


def _json(value: object) -> str:
    # JSON allows these three raw, but Python's splitlines and other readers end a line at them.
    line = json.dumps(value, ensure_ascii=False, check_circular=False, default=methodcaller("to_dict"))
    return line.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085")
