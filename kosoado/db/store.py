"""Opening, reading and writing the SQLite store."""

import sqlite3
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from sqlalchemy import Connection, NullPool, Table, create_engine, select
from sqlalchemy.exc import DBAPIError

from kosoado.db import schema
from kosoado.errors import KnowledgeError

Columns = dict[str, Any]
_PAGE = 1 << 16
_CURE = "restore it from a copy, or make a new folder with `kosoado kb init`"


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
    connection.execute(table.delete())
    for page, first in enumerate(range(0, len(next(iter(columns.values()))), _PAGE)):
        row: Columns = {"page": page}
        for name, kind in _kinds(table).items():
            part = columns[name][first : first + _PAGE]
            row[name] = "\n".join([*part, ""]) if kind == "text" else np.asarray(part, np.dtype(kind).base).tobytes()
            row[name] = zlib.compress(row[name], 1) if name in schema.DEFLATED else row[name]
        connection.execute(table.insert(), row)


def _kinds(table: Table) -> Columns:
    return {column.name: column.info["kind"] for column in table.columns if column.info}
