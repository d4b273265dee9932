"""A corpus's files as shards of the sentences that a store has yet to count."""

import hashlib
import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from kosoado.core.batching import batched
from kosoado.core.errors import InputError
from kosoado.core.files import STANDARD_STREAM, ending_of, name_of, open_bytes, read_lines
from kosoado.knowledge.ledger import Ledger
from kosoado.syntax.lines import Lines

SHARD_CHARACTERS = 250_000
_SENTENCE = re.compile(r"[^。\n]*(?:。[」』）]*|\n)")


class Shard(NamedTuple):
    corpus: str
    first_line: int
    text: str
    is_knp: bool
    lines: Lines

    @property
    def name(self) -> str:
        return hashlib.sha256(repr(tuple(self)).encode()).hexdigest()[:32]


class Corpus:
    def __init__(
        self,
        paths: Sequence[Path],
        is_wanted: Callable[[str], bool],
        encoding: str | None = None,
        lines: Lines = "auto",
    ) -> None:
        self._is_wanted, self._encoding, self._lines = is_wanted, encoding, lines
        self._files: list[Path] = []
        self.skipped: list[tuple[str, str]] = []  # with the reason
        self.known_sentences = 0
        for path in paths:
            inside = sorted(file for file in path.rglob("*") if not file.is_dir()) if path.is_dir() else []
            files = [file for file in inside if ending_of(file) in (".txt", ".knp")] if path.is_dir() else [path]
            if not files or not (path.exists() or path == STANDARD_STREAM):
                raise InputError(f"no corpus at {path}: give text or KNP files, or a folder of .txt or .knp files")
            self._files += files
            self.skipped += [(str(file), "not .txt or .knp") for file in sorted({*inside} - {*files})]

    def shards(self, ledger: Ledger, scratch: Path) -> Iterator[Shard]:
        has_japanese = False
        for path in self._files:
            name, is_knp = name_of(path), ending_of(path) == ".knp"
            source = path if path.is_file() else _spooled(path, scratch / "pipe")
            size = SHARD_CHARACTERS * (10 if is_knp else 1)
            sentences = (piece for unit in self._units(source, is_knp) for piece in _pieces(unit, is_knp))
            is_new = iter(ledger.enter(path, filter(str.strip, sentences)).tolist())
            first_line, japanese, new = 1, 0, 0
            for batch in batched(self._units(source, is_knp), lambda unit: len(unit.strip()), size):
                pieces = [piece for unit in batch for piece in _pieces(unit, is_knp)]
                is_known = [bool(piece.strip()) and not next(is_new, True) for piece in pieces]
                # What is left out leaves its line breaks, so that an error still names the right line.
                text = "".join(
                    "\n" * piece.count("\n") if known else piece for piece, known in zip(pieces, is_known, strict=True)
                )
                if self._is_wanted("".join(batch)):
                    japanese += 1
                    self.known_sentences += sum(is_known)
                    if text.strip():
                        new += 1
                        yield Shard(name, first_line, text, is_knp, self._lines)
                elif japanese or sum(map(len, batch)) >= size:
                    self.skipped.append((f"{name}, a stretch from line {first_line}", "not Japanese"))
                first_line += text.count("\n")
            has_japanese |= bool(japanese)
            if not new:
                self.skipped.append((name, "counted already" if japanese else "not Japanese"))
        if not has_japanese:
            raise InputError("the corpus holds no Japanese text, and case frames are for Japanese; nothing was changed")

    def _units(self, path: Path, is_knp: bool) -> Iterator[str]:
        """Runs of lines that end where a sentence does."""
        run: list[str] = []
        for line in read_lines(path, self._encoding):
            run.append(line.rstrip("\r\n") + "\n")
            bare = line.strip()
            if (bare == "EOS" if is_knp else not bare or bare[-1] in "。！？」") or len(run) >= 10_000:
                yield "".join(run)
                run = []
        yield "".join(run)


def _pieces(unit: str, is_knp: bool) -> list[str]:
    return [unit] if is_knp else _SENTENCE.findall(unit)


def _spooled(pipe: Path, copy: Path) -> Path:
    """A corpus is read twice, and a pipe only once."""
    with open_bytes(pipe) as stream, copy.open("wb") as file:
        shutil.copyfileobj(stream, file)
    return copy
