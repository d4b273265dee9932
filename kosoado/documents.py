"""Files and folders as the API's documents."""

import warnings
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any, get_args

from kosoado.core.errors import InputError, check_choice
from kosoado.inputs.sources import Kind, Problem, Source, files_of, sources_of
from kosoado.inputs.tables import Columns
from kosoado.lang import FRAMING, is_prose


def read_documents(
    path: str | PathLike[str],
    *,
    kind: Kind | None = None,
    encoding: str | None = None,
    column: str | None = None,
    id_column: str | None = None,
) -> Iterator[dict[str, Any]]:
    """A file's or a folder's documents, as the command reads them, for `Resolver.resolve_many`.

    What is skipped gets a warning. What is malformed is raised at the end, after the others have been given.
    """
    check_choice("kind", kind, (*get_args(Kind), None))
    skipped, problems = list[tuple[str, str]](), []
    for file in files_of([Path(path)], kind, skipped):
        for source in sources_of(file, encoding, Columns(is_prose, column, id_column), skipped):
            if isinstance(source, Problem):
                problems.append(source.message)
            else:
                yield item_of(source)
    if skipped:
        warnings.warn("skipped " + ", ".join(f"{name} ({reason})" for name, reason in skipped), stacklevel=2)
    if problems:
        raise InputError("\n".join(problems))


def item_of(source: Source) -> dict[str, Any]:
    fields = {"id": source.id, "meta": source.meta}
    if not source.knp_line:
        return fields | (
            {"text": source.text, "markup": source.markup} if source.turns is None else {"turns": source.turns}
        )
    return fields | {"text": next(iter(FRAMING.read_knp(source.text.split("\n"), source.where, source.knp_line)))}
