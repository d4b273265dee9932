"""Opening, reading and writing the SQLite store."""

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from sqlalchemy import Connection, NullPool, Table, create_engine, inspect, select
from sqlalchemy.exc import DBAPIError

from kosoado.core.errors import KnowledgeError
from kosoado.core.files import replacing
from kosoado.db import examples, schema
from kosoado.db.examples import Slot

type Columns = dict[str, Any]
_PAGE = 1 << 16
_CURE = "restore it from a copy, or make a new folder with `kosoado kb init`"
_FORMAT_1_SLOTS = "all ga wo ni de to kara he yori made topic head outer no noun".split()
_FORMAT_1_SLOT_BITS = 4


def no_usage() -> Columns:
    return {"key": np.zeros(0, np.int64), "count": np.zeros(0, np.uint32)}


@dataclass(frozen=True)
class Store:
    """All that a store holds, by table."""

    nouns: Columns
    classes: Columns
    contexts: Columns
    predicates: Columns
    examples: Columns
    sources: list[Columns] = field(default_factory=list)
    counted: list[Columns] = field(default_factory=list)
    lies_on: dict[str, str] = field(default_factory=dict)  # empty unless it is a layer
    usage: Columns = field(default_factory=no_usage)

    @cached_property
    def space(self) -> str:
        return _hash(self.contexts["vector"])

    @cached_property
    def frames(self) -> str:
        return _hash(self.examples["key"])


_PAGED = schema.nouns, schema.classes, schema.contexts, schema.predicates, schema.examples


def _hash(values: np.ndarray) -> str:
    return hashlib.sha256(np.ascontiguousarray(values).data).hexdigest()[:32]


def read_store(path: Path) -> Store:
    with open_store(path) as connection:

        def rows(table: Table) -> list[Columns]:  # format 1 lacks two tables
            return (
                list(map(dict, connection.execute(select(table)).mappings()))
                if inspect(connection).has_table(table.name)
                else []
            )

        try:
            about = {row["name"]: json.loads(row["value"]) for row in rows(schema.about)}
        except ValueError as error:
            raise damaged(path, error) from None
        slots = about.pop("slots", None)
        paged = {table.name: read_columns(connection, table) for table in _PAGED}
        if inspect(connection).has_table(schema.usage.name):
            paged["usage"] = read_columns(connection, schema.usage)
        store = Store(**paged, sources=rows(schema.sources), counted=rows(schema.counted), lies_on=about)
    if slots != [slot.label for slot in Slot]:
        store.examples.update(_renumbered(store.examples, slots, path))
    return store


def _renumbered(columns: Columns, slots: list[str] | None, path: Path) -> Columns:
    """Under this release's slot numbers."""
    if unknown := [name for name in slots or () if name.upper() not in Slot.__members__]:
        raise KnowledgeError(f"{path} has the slot {unknown[0]!r}, which this kosoado does not know: upgrade kosoado")
    predicates, frames, theirs, nouns = examples.unpack(
        columns["key"], examples.SLOT_BITS if slots else _FORMAT_1_SLOT_BITS
    )
    ours = np.array([Slot[name.upper()] for name in slots or _FORMAT_1_SLOTS]).take(theirs, mode="clip")
    keys = examples.pack(predicates, frames, ours, nouns)
    order = np.argsort(keys, kind="stable")
    return {name: values[order] for name, values in (columns | {"key": keys}).items()}


def write_store(path: Path, store: Store) -> None:
    """Whole or not at all."""
    about = store.lies_on | {"slots": [slot.label for slot in Slot]}
    with replacing(path) as partial, open_store(partial, "rwc") as connection:
        connection.execute(
            schema.about.insert(), [{"name": name, "value": json.dumps(value)} for name, value in about.items()]
        )
        for table in (*_PAGED, schema.usage):
            write_columns(connection, table, getattr(store, table.name))
        for table in (table for table in (schema.sources, schema.counted) if getattr(store, table.name)):
            connection.execute(table.insert().prefix_with("OR IGNORE"), getattr(store, table.name))


@contextmanager
def open_store(path: Path, mode: str = "ro") -> Iterator[Connection]:
    """One transaction. `mode` is SQLite's: ro, rw, or rwc to make a new store."""
    address = f"{path.resolve().as_uri()}?mode={mode}"
    engine = create_engine(
        "sqlite://", creator=lambda: sqlite3.connect(address, uri=True, timeout=30), poolclass=NullPool
    )
    try:
        with engine.begin() as connection:
            if mode == "rwc":
                schema.metadata.create_all(connection)
                connection.execute(schema.versions.insert(), {"format": schema.FORMAT_VERSION})
            check_version(connection.scalar(select(schema.versions.c.format)), path)
            yield connection
    except DBAPIError as error:
        cause = str(error.orig)
        if any(word in cause for word in ("readonly", "locked", "full", "unable to open")):
            raise KnowledgeError(f"cannot use {path}: {cause}") from None
        raise damaged(path, cause) from None


def damaged(path: object, cause: object) -> KnowledgeError:
    return KnowledgeError(f"{path} is damaged ({cause}): {_CURE}")


def check_version(version: object, path: Path) -> None:
    if not isinstance(version, int) or version < 1:
        raise damaged(path, "no format version")
    if version > schema.FORMAT_VERSION:
        raise KnowledgeError(
            f"{path} has format {version}, and this kosoado reads up to {schema.FORMAT_VERSION}: upgrade kosoado"
        )


def read_columns(connection: Connection, table: Table) -> Columns:
    pages = connection.execute(select(table).order_by(table.c.page)).mappings().all()
    columns: Columns = {}
    try:
        for name, kind in _kinds(table).items():
            parts: list[Any] = [
                zlib.decompress(page[name]) if name in schema.DEFLATED else page[name] for page in pages
            ]
            columns[name] = "".join(parts).split("\n")[:-1] if kind == "text" else np.frombuffer(b"".join(parts), kind)
        if len({len(column) for column in columns.values()}) > 1 or [p["page"] for p in pages] != [*range(len(pages))]:
            raise ValueError("parts are missing")
    except (ValueError, TypeError, zlib.error) as error:
        raise damaged(f"the store's table {table.name}", error) from None
    return columns


def write_columns(connection: Connection, table: Table, columns: Mapping[str, Sequence[str] | np.ndarray]) -> None:
    for page, first in enumerate(range(0, len(next(iter(columns.values()))), _PAGE)):
        row: Columns = {"page": page}
        for name, kind in _kinds(table).items():
            part = columns[name][first : first + _PAGE]
            row[name] = "\n".join([*part, ""]) if kind == "text" else np.asarray(part, np.dtype(kind).base).tobytes()
            row[name] = zlib.compress(row[name], 1) if name in schema.DEFLATED else row[name]
        connection.execute(table.insert(), row)


def _kinds(table: Table) -> Columns:
    return {column.name: column.info["kind"] for column in table.columns if column.info}
