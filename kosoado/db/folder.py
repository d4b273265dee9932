"""A knowledge-base folder. It is a layer over the package's own, which is laid out the same way."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from kosoado.core.errors import KnowledgeError
from kosoado.core.files import replacing
from kosoado.db.schema import FORMAT_VERSION
from kosoado.db.store import check_version, damaged

SHIPPED = Path(__file__).parent.parent / "data"
STORE = "knowledge.sqlite"
MANIFEST = "manifest.json"
DICTIONARY, DICTIONARY_COLUMNS = "dictionary.tsv", ("term", "type", "same_as")
WORK = ".kosoado-work"  # the only thing in a folder that kosoado ever deletes
RULES, GAZETTEERS = "rules/*.toml", "gazetteers/*/*.txt"
_PARTS = (MANIFEST, STORE, DICTIONARY, "rules", "gazetteers", "models")


@dataclass(frozen=True)
class Folder:
    path: Path = SHIPPED
    below: tuple[Path, ...] = (SHIPPED,)  # where to look for what it lacks

    @classmethod
    def open(cls, path: str | PathLike[str] | None) -> Folder:
        folder = cls(SHIPPED if path is None else Path(path).absolute())
        if not any((folder.path / part).exists() for part in _PARTS):
            raise KnowledgeError(f"{path} is not a knowledge-base folder: make one with `kosoado kb init {path}`")
        format_of(folder.path)
        return folder

    @classmethod
    def create(cls, path: str | PathLike[str]) -> Folder:
        """With a stub for each shipped rule file and gazetteer, which says how to change it. Never overwrites."""
        folder = cls(Path(path).absolute())
        if folder.path.is_file() or any((folder.path / part).exists() for part in _PARTS):
            raise KnowledgeError(f"{path} is taken already, and nothing was changed: choose another folder")
        (folder.path / "models").mkdir(parents=True)
        folder.write(MANIFEST, (SHIPPED / MANIFEST).read_text("utf-8"))
        folder.write(DICTIONARY, "\t".join(DICTIONARY_COLUMNS) + "\n")
        for name in cls().files(RULES) | cls().files(GAZETTEERS):
            folder.write(name, stub_of(name))
        return folder

    @classmethod
    def open_or_create(cls, path: Path) -> Folder:
        return cls.open(path) if path.is_file() or (path.exists() and any(path.iterdir())) else cls.create(path)

    def find(self, name: str) -> Path:
        return next((root / name for root in (self.path, *self.below) if (root / name).exists()), SHIPPED / name)

    def files(self, pattern: str) -> dict[str, list[Path]]:
        """Each name's files, the package's first."""
        found: dict[str, list[Path]] = {}
        for root in dict.fromkeys((*self.below[::-1], self.path)):
            for file in (file for file in root.glob(pattern) if file.name[0] not in ".~"):
                found.setdefault(file.relative_to(root).as_posix(), []).append(file)
        return dict(sorted(found.items()))

    def write(self, name: str, text: str) -> None:
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        with replacing(self.path / name) as partial:
            partial.write_text(text, "utf-8")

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


def is_shipped(file: str) -> bool:
    return file.startswith(str(SHIPPED))


def format_of(root: Path) -> int:
    """Only format 1 allowed a folder to have no manifest."""
    try:
        version = json.loads((root / MANIFEST).read_bytes())["format"] if (root / MANIFEST).exists() else 1
    except ValueError, KeyError, TypeError:
        raise damaged(root / MANIFEST, f'expected {{"format": {FORMAT_VERSION}}}') from None
    check_version(version, root / MANIFEST)
    return version


def stub_of(name: str) -> str:
    stub = f"# Adds to the shipped file, which `kosoado kb shipped {name}` prints. An empty file switches that off.\n"
    if name.endswith(".txt"):
        return stub + "# A word a line. -WORD takes a shipped word out.\n"
    stub += "# A rule with a shipped rule's id takes its place, and with `off = true` switches it off.\n"
    shipped = (SHIPPED / name).read_text("utf-8") if (SHIPPED / name).exists() else ""
    return stub + "".join(re.findall(r"^lang = .*\n", shipped, re.MULTILINE)[:1])
