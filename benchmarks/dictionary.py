"""The CPU time that a dictionary of 100,000 terms adds to a run on one sentence."""

import random
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from kosoado.db.folder import DICTIONARY, Folder

TERMS, RUNS = 100_000, 3
LETTERS = "カキクケコサシスタチツテトナニ装置材液板機器部品型式ABCDEFG"
TEXT = "農協は新しい米を売り出した。"


def seconds(kb: Path) -> float:
    start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = [sys.executable, "-m", "kosoado", "resolve", "--method", "classic", "--kb", str(kb), "--text", TEXT]
    subprocess.run(command, check=True, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - start


def main() -> None:
    chance = random.Random(0)
    terms = ["".join(chance.choices(LETTERS, k=chance.randint(6, 12))) for _ in range(TERMS)]
    rows = (f"{term}\t\t{terms[at + 1]}\n" if at % 5 == 0 else f"{term}\tthing\t\n" for at, term in enumerate(terms))
    with tempfile.TemporaryDirectory() as scratch:
        empty, filled = (Folder.create(Path(scratch, name)).path for name in ("empty", "filled"))
        with (filled / DICTIONARY).open("a", encoding="utf-8") as file:
            file.writelines(rows)
        without, with_terms = (min(seconds(kb) for _ in range(RUNS)) for kb in (empty, filled))
    print(f"{without:.2f} s without, and {with_terms:.2f} s with {TERMS:,} terms, a fifth of them aliases")


if __name__ == "__main__":
    main()
