"""What `kb show` prints."""

from collections.abc import Sequence
from dataclasses import asdict

from kosoado.core.errors import InputError
from kosoado.db.examples import Slot
from kosoado.knowledge.frames import CaseFrame
from kosoado.knowledge.lookup import Knowledge, Noun
from kosoado.lang import FRAMING, LANGUAGES
from kosoado.output.jsonl import line_of
from kosoado.output.pretty import aligned
from kosoado.output.tsv import rows_of

_SHOWN = 10  # examples of a slot
_SLOTS = [slot.label for slot in Slot if Slot.ALL < slot < Slot.NO]


def described(knowledge: Knowledge, word: str, to: str) -> str:
    if (word := word.strip()) == FRAMING.genitive:
        return _associations(knowledge.associations(10 * _SHOWN), to)
    frames, noun = knowledge.frames(word), knowledge.noun(word)
    entries = [entry for lang in LANGUAGES for entry in knowledge.gazetteers.entries(lang, word, word)]
    if not (frames or noun or entries):
        raise InputError(
            f"the knowledge base knows nothing of {word}: add a corpus that has it with `kosoado kb build`"
        )
    if to == "jsonl":
        return "".join(
            map(
                line_of,
                [asdict(item) for item in frames or filter(None, [noun])] or [entry._asdict() for entry in entries],
            )
        )
    if to == "tsv" and frames:
        rows = [
            (each.predicate, each.voice, each.number, each.count, *(_examples(each, name) for name in _SLOTS))
            for each in frames
        ]
        return rows_of([("predicate", "voice", "number", "count", *_SLOTS), *rows])
    if to == "tsv":
        return rows_of(_noun_rows(noun) if noun else [("gazetteer", "word", "line", "file"), *entries])
    blocks = [
        *map(_frame_text, frames),
        *(["\n".join(aligned([row for row in _noun_rows(noun) if row[1]]))] if noun else []),
    ]
    return "\n\n".join(blocks + [f"{entry.word} is in {entry.file}, line {entry.line}" for entry in entries]) + "\n"


def _associations(rows: Sequence[tuple[str, str, int]], to: str) -> str:
    header = "modifier", "head", "count"
    if to == "jsonl":
        return "".join(line_of(dict(zip(header, row, strict=True))) for row in rows)
    lines = aligned([[modifier + FRAMING.genitive + head, f"{count:,}"] for modifier, head, count in rows])
    return rows_of([header, *rows]) if to == "tsv" else "".join(f"{line}\n" for line in lines)


def _commonest(counts: dict[str, int]) -> list[str]:
    return [f"{noun} {count}" for noun, count in list(counts.items())[:_SHOWN]]


def _examples(frame: CaseFrame, name: str) -> str:
    slot = frame.slots.get(name)
    return ", ".join(["<agent>"] * slot.agent + _commonest(slot.examples)) if slot else ""


def _frame_text(frame: CaseFrame) -> str:
    slots = (name for name, slot in frame.slots.items() if slot.count >= frame.count / 20 and _examples(frame, name))
    title = f"{frame.predicate} {frame.number} ({frame.voice}, seen {frame.count:,} times)"
    return "\n".join([title, *(f"  {name:<6}{_examples(frame, name)}" for name in slots)])


def _noun_rows(noun: Noun) -> list[list[str]]:
    return [
        ["word", noun.word],
        ["category", " ".join([noun.category, *["<agent>"] * noun.agent]).strip()],
        *(["classes", " < ".join(classes)] for classes in noun.classes),
        ["neighbours", ", ".join(f"{word} {similarity:.2f}" for word, similarity in noun.neighbours)],
        [f"…{FRAMING.genitive}{noun.word}", ", ".join(_commonest(noun.modifiers))],
    ]
