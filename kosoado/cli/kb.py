"""`kosoado kb`."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from kosoado.cli import common
from kosoado.errors import InputError

if TYPE_CHECKING:
    from kosoado.knowledge.base import KnowledgeBase, Noun
    from kosoado.knowledge.frames import CaseFrame

app = typer.Typer(no_args_is_help=True, help="Make, extend, check and look into a knowledge base.")
_SHOWN = 10  # examples of a slot


def _open(directory: Path | None) -> KnowledgeBase:
    from kosoado.db.folder import Folder
    from kosoado.knowledge.base import KnowledgeBase

    return KnowledgeBase(Folder.open(directory))


@app.command()
def init(directory: common.Directory) -> None:
    """Copy the shipped knowledge base out, to edit or extend."""
    from kosoado.db.folder import Folder

    Folder.create(directory)
    _open(directory).update_store()
    print(f"Made {directory}. Edit its rules and gazetteers, and use it with --kb {directory}", file=sys.stderr)


@app.command()
def build(
    directory: common.Directory,
    corpora: Annotated[
        list[Path],
        typer.Argument(metavar="CORPUS...", help="Text or KNP files, plain or compressed, or folders of them."),
    ],
    replace: Annotated[
        bool, typer.Option("--replace", help="Drop the store's case frames first. The thesaurus stays.")
    ] = False,
    jobs: Annotated[
        int | None, typer.Option(min=1, max=256, metavar="N", help="Local processes; by default, one a core.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="A running Dask scheduler, in place of local processes.")
    ] = None,
    encoding: common.Encoding = None,
    lines: common.Lines = "auto",
) -> None:
    """Add a Japanese corpus's case frames and noun associations."""
    from kosoado.db.folder import Folder
    from kosoado.knowledge import building
    from kosoado.knowledge.corpus import Corpus

    corpus = Corpus(corpora, encoding, lines)
    folder = Folder.open_or_create(directory)
    _open(directory).update_store()  # a broken rule is better found now than after the build

    def show(message: str) -> None:
        print(f"\r{message}\033[K" if sys.stderr.isatty() else f"{message}\n", end="", file=sys.stderr, flush=True)

    added = building.build(folder, corpus, replace=replace, jobs=jobs, scheduler=scheduler, progress=show)
    known = f" {corpus.known_sentences:,} more were counted already." * bool(corpus.known_sentences)
    show(f"Added {added:,} sentences to {directory}.{known}" + "\n" * sys.stderr.isatty())
    common.report_skipped(corpus.skipped)


@app.command()
def check(directory: common.Directory) -> None:
    """Validate the files, and say what the store holds."""
    from kosoado.output.pretty import aligned
    from kosoado.training.guard import check_models

    knowledge = _open(directory)
    check_models(knowledge.folder)
    contents = knowledge.check() | {f"sentences from {name}": count for name, count in knowledge.corpora.items()}
    knowledge.update_store()
    print(f"{directory} is sound.", *aligned([[name, f"{count:>11,}"] for name, count in contents.items()]), sep="\n")


@app.command()
def show(
    word: Annotated[
        str, typer.Argument(metavar="WORD", help="A Japanese predicate or noun, or any word in a gazetteer.")
    ],
    kb: common.Kb = None,
    to: Annotated[
        Literal["pretty", "jsonl", "tsv"], typer.Option(help="jsonl and tsv give a frame a line.")
    ] = "pretty",
) -> None:
    """Show a predicate's case frames, or a noun's classes and neighbours."""
    from kosoado.output.jsonl import line_of
    from kosoado.output.tsv import rows_of

    knowledge = _open(kb)
    if word.strip() == "の":
        return _show_associations(knowledge, to)
    frames, noun = knowledge.frames(word), knowledge.noun(word)
    entries = [
        entry for lang in ("ja", "hi") for entry in knowledge.gazetteers.entries(lang, word.strip(), word.strip())
    ]
    if not (frames or noun or entries):
        raise InputError(
            f"the knowledge base knows nothing of {word}: add a corpus that has it with `kosoado kb build`"
        )
    if to == "jsonl":
        print(
            *map(
                line_of,
                [asdict(item) for item in frames or filter(None, [noun])] or [entry._asdict() for entry in entries],
            ),
            sep="",
            end="",
        )
    elif to == "tsv":
        print(
            rows_of(
                _frame_rows(frames)
                if frames
                else _noun_rows(noun)
                if noun
                else [("gazetteer", "word", "line"), *entries]
            ),
            end="",
        )
    else:
        blocks = [*map(_frame_text, frames), *([_noun_text(noun)] if noun else [])]
        blocks += [
            f"{entry.word} is in {knowledge.gazetteers.files[entry.gazetteer]}, line {entry.line}" for entry in entries
        ]
        print("\n\n".join(blocks))


def _show_associations(knowledge: KnowledgeBase, to: str) -> None:
    from kosoado.output.jsonl import line_of
    from kosoado.output.pretty import aligned
    from kosoado.output.tsv import rows_of

    header, rows = ("modifier", "head", "count"), knowledge.associations(10 * _SHOWN)
    if to == "jsonl":
        print(*(line_of(dict(zip(header, row, strict=True))) for row in rows), sep="", end="")
    elif to == "tsv":
        print(rows_of([header, *rows]), end="")
    else:
        print(*aligned([[f"{modifier}の{head}", f"{count:,}"] for modifier, head, count in rows]), sep="\n")


def _examples(frame: CaseFrame, name: str) -> str:
    slot = frame.slots.get(name)
    return (
        ", ".join(
            ["<agent>"] * slot.agent + [f"{noun} {count}" for noun, count in list(slot.examples.items())[:_SHOWN]]
        )
        if slot
        else ""
    )


def _frame_text(frame: CaseFrame) -> str:
    slots = (name for name, slot in frame.slots.items() if slot.count >= frame.count / 20 and _examples(frame, name))
    return "\n".join(
        [
            f"{frame.predicate} {frame.number} ({frame.voice}, seen {frame.count:,} times)",
            *(f"  {name:<6}{_examples(frame, name)}" for name in slots),
        ]
    )


def _frame_rows(frames: list[CaseFrame]) -> list[tuple[object, ...]]:
    from kosoado.knowledge.frames import SLOTS

    slots = SLOTS[1 : SLOTS.index("no")]
    rows = [
        (frame.predicate, frame.voice, frame.number, frame.count, *(_examples(frame, name) for name in slots))
        for frame in frames
    ]
    return [("predicate", "voice", "number", "count", *slots), *rows]


def _noun_rows(noun: Noun) -> list[tuple[object, ...]]:
    return [
        ("word", noun.word),
        ("category", " ".join([noun.category, *["<agent>"] * noun.agent]).strip()),
        *(("classes", " < ".join(classes)) for classes in noun.classes),
        ("neighbours", ", ".join(f"{word} {similarity:.2f}" for word, similarity in noun.neighbours)),
        (f"…の{noun.word}", ", ".join(f"{word} {count}" for word, count in list(noun.modifiers.items())[:_SHOWN])),
    ]


def _noun_text(noun: Noun) -> str:
    from kosoado.output.pretty import aligned

    return "\n".join(aligned([[str(name), str(value)] for name, value in _noun_rows(noun) if value]))
