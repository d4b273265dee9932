"""What building from a whole technical book changes in one of its chapters.

BOOK is a folder with the chapters of the Debian Reference 2.100 in Japanese, as HTML. `book-verdicts.tsv` says which
answers are right, for a fifth of the changed links. It is model-labelled, without knowing which answer came first.
"""

import argparse
import contextlib
import csv
import io
import json
import tempfile
import zlib
from collections import Counter
from pathlib import Path
from typing import Any

from kosoado.cli import app

CHAPTER = "ch02.ja.html"
ONE_IN = 5
LETTERS = 20  # of an answer, by which its verdict is found
VERDICTS = Path(__file__).with_name("book-verdicts.tsv")
OUTCOMES = {("0", "1"): "better", ("1", "0"): "worse", ("0", "0"): "wrong still", ("1", "1"): "right still"}
type Change = dict[str, Any]


def kosoado(*arguments: object) -> str:
    with contextlib.redirect_stdout(io.StringIO()) as output:
        app([*map(str, arguments)], standalone_mode=False)
    return output.getvalue()


def question_of(change: Change) -> str:
    return f"{change['anaphor']['end']} {change['role']}"


def answers_of(change: Change) -> list[str]:
    sides = change["before"], change["after"]
    return ["".join((side["antecedent"] or side["referent"]).split())[:LETTERS] if side else "[none]" for side in sides]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("book", metavar="BOOK", type=Path)
    parser.add_argument("kb", metavar="DIR", type=Path, nargs="?", help="keep the built folder here")
    parser.add_argument("--unjudged", type=Path, help="write the sample's changes that have no verdict here")
    options = parser.parse_args()
    with VERDICTS.open(encoding="utf-8") as file:
        verdicts = {(question, answer): right for question, answer, right in csv.reader(file, delimiter="\t")}
    unjudged = []
    with tempfile.TemporaryDirectory() as scratch:
        kb = options.kb or Path(scratch, "kb")
        kosoado("kb", "build", kb, options.book)
        for method in ("classic", "full"):
            lines = kosoado("diff", options.book / CHAPTER, "--kb", kb, "--method", method, "--to", "jsonl")
            tallies = {"exact counts": Counter[str](), "the rest": Counter[str]()}
            for change in map(json.loads, lines.splitlines()):
                if zlib.crc32(question_of(change).encode()) % ONE_IN == 1:
                    was, now = (verdicts.get((question_of(change), answer), "") for answer in answers_of(change))
                    kind = "exact counts" if change["causes"][0].startswith("corpus:") else "the rest"
                    tallies[kind][OUTCOMES.get((was, now), "unjudged")] += 1
                    unjudged += [] if was and now else [change]
            print(method, {kind: dict(sorted(tally.items())) for kind, tally in tallies.items()}, flush=True)
    if options.unjudged:
        options.unjudged.write_text(json.dumps(unjudged))


if __name__ == "__main__":
    main()
