"""`kosoado diff`."""

import sys
from collections.abc import Iterator
from itertools import chain, groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from kosoado.cli import common
from kosoado.core.errors import InputError
from kosoado.core.findings import Findings

if TYPE_CHECKING:
    from kosoado.evaluation.changes import Answer, Change


def diff(
    kb: Annotated[Path, typer.Option("--kb", metavar="DIR", help="The knowledge-base folder whose effect is shown.")],
    paths: common.Inputs = None,
    text: Annotated[str | None, typer.Option(help="Compare on this text.")] = None,
    against: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A folder to compare with, in place of the shipped knowledge.")
    ] = None,
    method: common.Method = "full",
    to: Annotated[Literal["pretty", "jsonl"], typer.Option(help="jsonl gives a change a line.")] = "pretty",
    kind: common.From = None,
    column: common.Column = None,
    encoding: common.Encoding = None,
    lines: common.Lines = "auto",
) -> None:
    """Show each link that a knowledge-base folder changes, and why."""
    from kosoado.core.batching import batched
    from kosoado.core.files import BATCH_CHARACTERS
    from kosoado.documents import item_of
    from kosoado.evaluation.changes import Comparison, Side
    from kosoado.inputs.sources import Problem, Source, files_of, sources_of
    from kosoado.inputs.tables import Columns
    from kosoado.lang import is_prose
    from kosoado.resolver import Engines, pending

    if not paths and text is None:
        raise InputError('nothing to compare on: give a file, - for standard input, or --text "..."')
    sides = [Engines.open(folder, method) for folder in (against, kb)]
    skipped, problems, changed, total = list[tuple[str, str]](), list[str](), 0, 0

    def read() -> Iterator[list[Findings]]:
        files = files_of(paths or (), kind, skipped)
        sources = (each for file in files for each in sources_of(file, encoding, Columns(is_prose, column), skipped))
        for source in chain([] if text is None else [Source("text", text, "the text")], sources):
            try:
                if isinstance(source, Problem):
                    raise InputError(source.message)
                yield [pending(item_of(source), None, lines, "text", own.models.knowledge.dictionary) for own in sides]
            except InputError as error:
                problems.append(str(error) if isinstance(source, Problem) else f"{source.where}: {error}")

    for batch in batched(read(), lambda pair: len(pair[0].text) + 20, BATCH_CHARACTERS[method]):
        results = [own.resolve(documents) for own, documents in zip(sides, zip(*batch, strict=True), strict=True)]
        for pair in zip(*results, strict=True):
            before, after = (Side(result, own) for result, own in zip(pair, sides, strict=True))
            changes = list(Comparison(before, after).changes())
            changed, total = changed + len(changes), total + len(before.links.keys() | after.links.keys())
            sys.stdout.writelines((_pretty if to == "pretty" else _json_lines)(after.result.id, changes))
    print(f"{kb} changes {changed:,} of {total:,} links.", file=sys.stderr)
    common.report_skipped(skipped)
    common.report_problems(problems)


def _pretty(name: object, changes: list[Change]) -> Iterator[str]:
    from kosoado.output.pretty import printable

    lines = [f"# {name}"] if changes else []
    for sentence, own in groupby(changes, lambda change: change.sentence):
        lines.append(sentence)
        for change in own:
            lines.append(f"  {change.anaphor.prose}, {change.role}: {_said(change.before)} → {_said(change.after)}")
            lines += [f"      {cause}" for cause in change.causes]
        lines.append("")
    return (printable(line) + "\n" for line in lines)


def _said(answer: Answer | None) -> str:
    if answer is None:
        return "no link"
    mention = f" ({answer.antecedent})" if answer.antecedent not in (None, answer.referent) else ""
    return f"{answer.referent}{mention} {answer.score:.2f}"


def _json_lines(name: object, changes: list[Change]) -> Iterator[str]:
    from kosoado.output.jsonl import line_of

    for change in changes:
        answers = {when: own and own._asdict() for when, own in (("before", change.before), ("after", change.after))}
        yield line_of({"id": name} | change._asdict() | {"anaphor": change.anaphor.to_dict()} | answers)
