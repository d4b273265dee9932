"""What a model file says it was fitted on, held against what it is about to be given."""

import json
from collections.abc import Callable, Iterable, Sequence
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
        return self._checked(kind, set(ours), set.symmetric_difference)

    def known(self, kind: str, ours: Iterable[str]) -> list[str]:
        """As `names`, but a file from before some of ours were added does without those."""
        return self._checked(kind, set(ours), lambda ours, theirs: set() if ours >= {*theirs} else ours ^ {*theirs})

    def _checked(self, kind: str, ours: set[str], differing: Callable[[set[str], list[str]], set[str]]) -> list[str]:
        theirs = self.stated.get(kind, [])
        if names := sorted(differing(ours, theirs)):
            raise self.mismatch(f"other {kind} than this kosoado has: they differ in {', '.join(map(repr, names[:5]))}")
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
