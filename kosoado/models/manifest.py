"""What a model file says it was fitted on, held against what it is about to be given."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from kosoado.core.errors import KnowledgeError
from kosoado.db.folder import SHIPPED


class FittedOn:
    """A file of format 1 says nothing, and was fitted on the names that `format-1.json` keeps for it."""

    def __init__(self, path: Path, stated: dict[str, Any] | None) -> None:
        self.path = path
        self.stated = (
            json.loads((SHIPPED / "format-1.json").read_bytes()).get(path.name, {}) if stated is None else stated
        )

    def names(self, kind: str, ours: Iterable[str]) -> list[str]:
        """Our names in the file's order. They must be the same ones."""
        theirs, ours = self.stated.get(kind, []), set(ours)
        if differing := sorted(ours.symmetric_difference(theirs)):
            raise self.mismatch(
                f"other {kind} than this kosoado has: they differ in {', '.join(map(repr, differing[:5]))}"
            )
        return theirs

    def places(self, kind: str, ours: Sequence[str]) -> list[int]:
        """Where the file has each of our names."""
        return list(map(self.names(kind, ours).index, ours))

    def require(self, kind: str, ours: object) -> None:
        """For what cannot be reordered. A file of format 1 does not say what it stands on."""
        if self.stated.get(kind, ours) != ours:
            raise self.mismatch(f"other {kind} than it would be given here")

    def mismatch(self, what: str) -> KnowledgeError:
        return KnowledgeError(
            f"the model {self.path} was fitted on {what}. Train it again with `kosoado train --from-scratch`, "
            "or delete it to use the package's own; if it is the package's, reinstall kosoado"
        )
