"""What `kb show` and `kb phrases` print."""

import json
import textwrap
from collections.abc import Sequence
from dataclasses import asdict

from kosoado.core.errors import InputError
from kosoado.db.examples import Slot
from kosoado.db.folder import DICTIONARY
from kosoado.evaluation.probing import Probe
from kosoado.knowledge.frames import CaseFrame
from kosoado.knowledge.lookup import Knowledge, Noun
from kosoado.lang import FRAMING, LANGUAGES, segment
from kosoado.output.jsonl import line_of
from kosoado.output.pretty import aligned, printable
from kosoado.output.tsv import rows_of
from kosoado.resolver import Engines
from kosoado.rules.gazetteers import Entry

_SHOWN = 10  # examples of a slot
_SLOTS = [slot.label for slot in Slot if Slot.ALL < slot < Slot.NO]


def described(knowledge: Knowledge, word: str, to: str) -> str:
    if (word := word.strip()) == FRAMING.genitive:
        return _associations(knowledge.associations(10 * _SHOWN), to)
    frames, noun = knowledge.frames(word), knowledge.noun(word)
    entries = [entry for lang in LANGUAGES for entry in knowledge.gazetteers.entries(lang, word, word)]
    if listing := knowledge.dictionary.get(word):
        entries.append(Entry("dictionary", listing.term, listing.line, str(knowledge.folder.find(DICTIONARY))))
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


def described_phrases(engines: Engines, text: str, to: str) -> str:
    if not (document := segment(text, dictionary=engines.models.knowledge.dictionary)).sentences:
        raise InputError("the text has no Japanese or Hindi sentence")
    probe, lines = Probe(document, engines), []
    for row, parent in enumerate(probe.table.parent.tolist()):
        attributes, above = probe.attributes(row), probe.text_of(parent) if parent >= 0 else None
        if to == "jsonl":
            lines.append(line_of({"phrase": probe.text_of(row), "parent": above} | attributes))
            continue
        # As a rule would say them. No-break spaces keep each on one line while it is wrapped.
        tests = (f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in attributes.items())
        wrapped = textwrap.wrap(", ".join(test.replace(" ", "\xa0") for test in tests), 100, break_long_words=False)
        lines.append(printable(probe.text_of(row) + f" → {above}" * bool(above)) + "\n")
        lines += [f"  {printable(line.replace('\xa0', ' '))}\n" for line in wrapped]
    return "".join(lines)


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
        ["type", noun.type],
        *(["classes", " < ".join(classes)] for classes in noun.classes),
        ["neighbours", ", ".join(f"{word} {similarity:.2f}" for word, similarity in noun.neighbours)],
        [f"…{FRAMING.genitive}{noun.word}", ", ".join(_commonest(noun.modifiers))],
    ]
