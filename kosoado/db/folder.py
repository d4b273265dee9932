"""A knowledge-base folder. What it lacks comes from the package, which is laid out the same way."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from kosoado.db.schema import FORMAT_VERSION
from kosoado.db.store import check_version, damaged
from kosoado.errors import KnowledgeError
from kosoado.files import replacing

SHIPPED = Path(__file__).parent.parent / "data"
STORE = "knowledge.sqlite"
MANIFEST = "manifest.json"
WORK = ".kosoado-work"  # the only thing in a folder that kosoado ever deletes
_PARTS = (MANIFEST, STORE, "rules", "gazetteers", "models")


@dataclass(frozen=True)
class Folder:
    path: Path = SHIPPED
    below: tuple[Path, ...] = (SHIPPED,)  # where to look for what it lacks

    @classmethod
    def open(cls, path: str | PathLike[str] | None) -> Folder:
        folder = cls(SHIPPED if path is None else Path(path).absolute())
        if not any((folder.path / part).exists() for part in _PARTS):
            raise KnowledgeError(f"{path} is not a knowledge-base folder: make one with `kosoado kb init {path}`")
        manifest = folder.find(MANIFEST)
        try:
            version = json.loads(manifest.read_bytes())["format"]
        except ValueError, KeyError, TypeError:
            raise damaged(manifest, f'expected {{"format": {FORMAT_VERSION}}}') from None
        check_version(version, manifest)
        return folder

    @classmethod
    def create(cls, path: str | PathLike[str]) -> Folder:
        """Copies out what the package ships, all but the models. Never overwrites."""
        folder, shipped = cls(Path(path).absolute()), cls()
        if folder.path.is_file() or any((folder.path / part).exists() for part in _PARTS):
            raise KnowledgeError(f"{path} is taken already, and nothing was changed: choose another folder")
        for name in (*shipped.files("rules/*.toml"), *shipped.files("gazetteers/*/*.txt"), STORE, MANIFEST):
            folder.own(name)
        (folder.path / "models").mkdir()
        return folder

    @classmethod
    def open_or_create(cls, path: Path) -> Folder:
        return cls.open(path) if path.is_file() or (path.exists() and any(path.iterdir())) else cls.create(path)

    def find(self, name: str) -> Path:
        return next((root / name for root in (self.path, *self.below) if (root / name).exists()), SHIPPED / name)

    def files(self, pattern: str) -> dict[str, Path]:
        found = ((root, file) for root in (*self.below[::-1], self.path) for file in root.glob(pattern))
        return dict(
            sorted(
                {file.relative_to(root).as_posix(): file for root, file in found if file.name[0] not in ".~"}.items()
            )
        )

    def own(self, name: str) -> Path:
        """The folder's own copy of a file, made if need be."""
        if not (self.path / name).exists():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            with replacing(self.path / name) as partial:
                shutil.copyfile(SHIPPED / name, partial)
        return self.path / name

    def work(self, name: str) -> Path:
        (self.path / WORK / name).mkdir(parents=True, exist_ok=True)
        return self.path / WORK / name

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Writers take turns. Readers need no lock, since the store is only ever replaced whole."""
        from filelock import FileLock, Timeout

        try:
            lock = FileLock(self.work("") / "lock").acquire(timeout=0)
        except Timeout:
            raise KnowledgeError(f"another kosoado is writing to {self.path}: try again when it has finished") from None
        with lock:
            yield
