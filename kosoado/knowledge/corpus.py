"""A corpus's files as shards of the sentences that a store has yet to count."""

import hashlib
import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, cast

from kosoado.core.batching import batched
from kosoado.core.errors import InputError
from kosoado.core.files import STANDARD_STREAM, name_of, open_bytes, read_lines
from kosoado.inputs.builder import Script
from kosoado.inputs.reading import Markup, prose_of
from kosoado.inputs.sources import File, Problem, files_of, sources_of
from kosoado.inputs.tables import Columns
from kosoado.inputs.transcripts import from_turns
from kosoado.knowledge.ledger import Ledger
from kosoado.syntax.lines import Lines

SHARD_CHARACTERS = 250_000
_COUNTS_VERSION = 2  # a stopped build does not resume from shards that were counted another way
_SENTENCE = re.compile(r"[^。\n]*(?:。[」』）]*|\n)")


class Shard(NamedTuple):
    corpus: str
    first_line: int
    text: str
    is_knp: bool
    lines: Lines

    @property
    def name(self) -> str:
        return hashlib.sha256(repr((_COUNTS_VERSION, *self)).encode()).hexdigest()[:32]


class Corpus:
    def __init__(
        self,
        paths: Sequence[Path],
        is_wanted: Callable[[str], bool],
        encoding: str | None = None,
        lines: Lines = "auto",
        script: Script | None = None,
        column: str | None = None,
    ) -> None:
        self._is_wanted, self._encoding, self._lines, self._script = is_wanted, encoding, lines, script or Script()
        self._columns = Columns(self._script.is_prose, column)
        self.skipped: list[tuple[str, str]] = []  # with the reason
        self.problems: dict[str, None] = {}  # in order, and once, though a file is read twice
        self.known_sentences = 0
        self._files = list(files_of(paths, None, self.skipped))
        missing = [path for path in paths if not (path.exists() or path == STANDARD_STREAM)]
        if missing or not self._files:
            raise InputError(f"no corpus at {(missing or paths)[0]}: give documents or KNP files, or a folder of them")

    def shards(self, ledger: Ledger, scratch: Path) -> Iterator[Shard]:
        has_japanese = False
        for file in self._files:
            path, name, is_knp = file.path, name_of(file.path), file.kind == "knp"
            size = SHARD_CHARACTERS * (10 if is_knp else 1)
            try:  # the ledger reads the whole file before any of it is counted
                source = file if path.is_file() else file._replace(path=_spooled(path, scratch / "pipe"))
                sentences = (piece for unit in self._units(source, is_knp) for piece in _pieces(unit, is_knp))
                is_new = iter(ledger.enter(path, filter(str.strip, sentences)).tolist())
            except InputError as error:
                self.problems[str(error)] = None
                continue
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
            cause = "the corpus holds no Japanese text, and case frames are for Japanese; nothing was changed"
            raise InputError("\n".join([*self.problems, cause]))

    def _units(self, file: File, is_knp: bool) -> Iterator[str]:
        """Runs of lines that end where a sentence does."""
        run: list[str] = []
        for line in read_lines(file.path, self._encoding) if file.kind in ("text", "knp") else self._prose(file):
            run.append(line.rstrip("\r\n") + "\n")
            bare = line.strip()
            if (bare == "EOS" if is_knp else not bare or bare[-1] in "。！？」") or len(run) >= 10_000:
                yield "".join(run)
                run = []
        yield "".join(run)

    def _prose(self, file: File) -> Iterator[str]:
        """Plain text is read in the workers, a shard at a time, since a file of it may be of any size."""
        for source in sources_of(file, self._encoding, self._columns, self.skipped):
            if isinstance(source, Problem):
                self.problems[source.message] = None
                continue
            try:
                text = source.text if source.turns is None else from_turns(source.turns)
                prose = prose_of(text, cast(Markup, source.markup or "text"), self._script)
            except InputError as error:
                self.problems[f"{source.where}, {error}"] = None
                continue
            text = (
                prose.text.replace("\n\n", "\0").replace("\n", " ").replace("\0", "\n\n")
                if prose.joins_lines
                else prose.text
            )
            yield from f"{text}\n\n".splitlines(keepends=True)


def _pieces(unit: str, is_knp: bool) -> list[str]:
    return [unit] if is_knp else _SENTENCE.findall(unit)


def _spooled(pipe: Path, copy: Path) -> Path:
    """A corpus is read twice, and a pipe only once."""
    with open_bytes(pipe) as stream, copy.open("wb") as file:
        shutil.copyfileobj(stream, file)
    return copy
