"""Measures kosoado beside GiNZA, on the same texts and in the same run. Linux only.

    python benchmarks/speed.py JAPANESE_CORPUS HINDI_CORPUS [--only SECTION]... [--against CHECKOUT]

A corpus is a plain or compressed text file with a paragraph a line; the Japanese one needs 1,000,000 characters.
Every measurement is a new process. docs/speed.md has the latest results.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import cached_property
from itertools import cycle
from pathlib import Path
from typing import NamedTuple, get_args

from dressing import write_formats

from kosoado.core.batching import batched
from kosoado.core.files import read_lines
from kosoado.output.formats import FormatName

SAMPLE = 40_000  # characters
FIRST = "太郎は本を買った。家で読んだ。"
METHODS = ("classic", "full")
COMMAND = (sys.executable, "-m", "kosoado")
LOAD = {
    "GiNZA": "import spacy; nlp = spacy.load('ja_ginza'); one, many = nlp, nlp.pipe",
    **{
        name: f"import kosoado; r = kosoado.Resolver(method='{name}'); one, many = r.resolve, r.resolve_many"
        for name in METHODS
    },
}
TIMED = """
import json, sys, time
texts = [json.loads(line)["text"] for line in open(sys.argv[1])]
one(texts[0][:20])
start = time.perf_counter()
for _ in many(texts) if sys.argv[2] == "many" else map(one, texts):
    pass
print(time.perf_counter() - start)
"""
Row = tuple[str, str]


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: bytes


def run(*command: object, cores: int = 1, checkout: Path | None = None) -> Run:
    """Python imports the package in its working folder before the installed one."""
    chosen = sorted(os.sched_getaffinity(0))[-cores:]
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)),
            cwd=checkout,
            stdout=output,
            stderr=subprocess.DEVNULL,
            preexec_fn=lambda: os.sched_setaffinity(0, chosen),
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = status
        if status:
            raise SystemExit(f"failed: {command}")
        output.seek(0)
        return Run(seconds, usage.ru_maxrss / 1024, output.read(100))


class Benchmark:
    def __init__(self, japanese: Path, hindi: Path, scratch: Path, other: Path | None) -> None:
        self._corpora, self._scratch, self._other = {"ja": japanese, "hi": hindi}, scratch, other

    def paragraphs(self, lang: str, characters: int) -> list[str]:
        lines = (line.strip() for line in read_lines(self._corpora[lang]) if line.strip())
        return next(batched(cycle(lines), len, characters))

    def file(self, texts: list[str]) -> Path:
        path = Path(tempfile.mkdtemp(dir=self._scratch), "texts.jsonl")
        path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        return path

    def rate(self, name: str, texts: list[str], how: str = "many", checkout: Path | None = None) -> tuple[float, float]:
        """Characters a second once the models are loaded, and megabytes."""
        done = run(sys.executable, "-c", LOAD[name] + TIMED, self.file(texts), how, checkout=checkout)
        return sum(map(len, texts)) / float(done.output), done.megabytes

    @cached_property
    def ginza(self) -> float:
        return self.rate("GiNZA", self.paragraphs("ja", SAMPLE))[0]

    def speed(self, rate: float, ginza: float | None = None) -> str:
        return f"{rate:,.0f} characters/s, {rate / (ginza or self.ginza):.1f} × GiNZA"

    def api(self) -> Iterator[Row]:
        texts = self.paragraphs("ja", SAMPLE)
        yield "GiNZA, `nlp.pipe`", f"{self.ginza:,.0f} characters/s"
        for method in METHODS:
            rate, megabytes = self.rate(method, texts)
            yield f"`{method}`, `resolve_many`", f"{self.speed(rate)}, {megabytes:,.0f} MB"
            if self._other:
                theirs = self.rate(method, texts, checkout=self._other)[0]
                yield f"`{method}`, the other version", f"{self.speed(theirs)}; ours is {rate / theirs:.2f} × that"
            yield f"`{method}`, the same text as one document", self.speed(self.rate(method, ["\n".join(texts)])[0])
            yield f"`{method}`, Hindi", f"{self.rate(method, self.paragraphs('hi', SAMPLE))[0]:,.0f} characters/s"
        sentences = [sentence + "。" for text in texts for sentence in text.split("。") if sentence][:150]
        ginza = self.rate("GiNZA", sentences, "one")[0]
        for method in METHODS:
            alone, together = (self.rate(method, sentences, how)[0] for how in ("one", "many"))
            added = 1000 * sum(map(len, sentences)) / len(sentences) * (1 / alone - 1 / together)
            yield f"`{method}`, a call for each sentence, beside GiNZA called so", self.speed(alone, ginza)
            yield f"`{method}`, those calls against one batch", f"{alone / together:.0%}, {added:.1f} ms more a call"

    def command(self) -> Iterator[Row]:
        """Start-up included."""
        for lang in self._corpora:
            for method, size, formats in (
                ("classic", 6 * SAMPLE, get_args(FormatName)),
                ("full", 2 * SAMPLE, ("jsonl",)),
            ):
                file = self.file(self.paragraphs(lang, size))
                for to in (name for name in formats if (lang, name) != ("hi", "knp")):
                    rate = size / run(*COMMAND, "resolve", file, "--lang", lang, "--method", method, "--to", to).seconds
                    yield (
                        f"command, `{method}`, {lang}, `--to {to}`",
                        self.speed(rate) if lang == "ja" else f"{rate:,.0f} characters/s",
                    )

    def formats(self) -> Iterator[Row]:
        """Start-up included; the best of two runs."""
        plain = 0.0
        for file in write_formats(self.paragraphs("ja", 6 * SAMPLE), self._scratch):
            command = (*COMMAND, "resolve", file, "--method", "classic", "--to", "jsonl")
            seconds = min(run(*command).seconds for _ in range(2))
            plain = plain or seconds
            yield f"command, `classic`, {file.name}", f"{seconds / plain:.2f} × plain text's time"

    def start(self) -> Iterator[Row]:
        def best(*command: object) -> float:
            return min(run(*command).seconds for _ in range(3))

        ginza = best(sys.executable, "-c", f"{LOAD['GiNZA']}; one('{FIRST}')")
        for method in METHODS:
            seconds = best(*COMMAND, "resolve", "--method", method, "--text", FIRST)
            yield f"first result, `{method}`", f"{seconds:.2f} s, {seconds / ginza:.2f} of GiNZA's {ginza:.2f} s"
        yield "`--help`", f"{best(*COMMAND, '--help'):.2f} s"

    def jobs(self) -> Iterator[Row]:
        for method, size in (("classic", 15 * SAMPLE), ("full", 4 * SAMPLE)):
            command = (*COMMAND, "resolve", self.file(self.paragraphs("ja", size)), "--method", method, "--to", "jsonl")
            one, two = (run(*command, "--jobs", jobs, cores=jobs).seconds for jobs in (1, 2))
            yield f"`--jobs 2`, `{method}`", f"{one / two:.2f} × one job"

    def _tenfold(self, what: str, method: str, as_one: bool) -> Row:
        runs = []
        for size in (100_000, 1_000_000):
            texts = self.paragraphs("ja", size)
            runs.append(
                run(
                    *COMMAND,
                    "resolve",
                    self.file(["\n".join(texts)] if as_one else texts),
                    "--method",
                    method,
                    "--to",
                    "jsonl",
                )
            )
        short, long = runs
        return (
            f"{what} of 100,000 and of 1,000,000 characters, `{method}`",
            f"{long.seconds / short.seconds:.1f} × the time; {short.megabytes:,.0f} and {long.megabytes:,.0f} MB",
        )

    def growth(self) -> Iterator[Row]:
        yield self._tenfold("one document", "classic", True)
        yield self._tenfold("a JSON Lines stream", "classic", False)

    def growth_full(self) -> Iterator[Row]:
        yield self._tenfold("one document", "full", True)

    def build(self) -> Iterator[Row]:
        """The lines are reversed, since a build skips shards that the shipped store has already."""
        lines = [line.strip() for line in read_lines(self._corpora["ja"])]
        characters, corpus = sum(map(len, lines)), self._scratch / "corpus.txt"
        corpus.write_text("\n".join(reversed(lines)), "utf-8")
        done = run(*COMMAND, "kb", "build", self._scratch / "kb", corpus, "--jobs", 1)
        yield (
            f"`kb build` of {characters:,} characters, one job",
            f"{self.speed(characters / done.seconds)}, {done.megabytes:,.0f} MB",
        )
        if self._other:
            theirs = run(*COMMAND, "kb", "build", self._scratch / "other", corpus, "--jobs", 1, checkout=self._other)
            ratio = theirs.seconds / done.seconds
            yield (
                "`kb build`, the other version",
                f"{self.speed(characters / theirs.seconds)}; ours is {ratio:.2f} × that",
            )


def main() -> None:
    sections = ("api", "command", "formats", "start", "jobs", "growth", "growth_full", "build")
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("japanese", type=Path)
    parser.add_argument("hindi", type=Path)
    parser.add_argument("--only", action="append", choices=sections)
    parser.add_argument("--against", metavar="CHECKOUT", type=Path, help="another version, for api and build")
    arguments = parser.parse_args()
    print("| measurement | result |\n| --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(arguments.japanese, arguments.hindi, Path(scratch), arguments.against)
        for section in arguments.only or sections:
            for what, result in getattr(benchmark, section)():
                print(f"| {what} | {result} |", flush=True)


if __name__ == "__main__":
    main()
