"""How much of what the text leaves unsaid its rewriting says, and how often rightly."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import Any

from kosoado.core.gold import Gold
from kosoado.core.text import fold
from kosoado.evaluation.discourse import bare, names_in
from kosoado.evaluation.metrics import percent
from kosoado.lang.hi.lists import PRONOUNS
from kosoado.output.formatting import Edit
from kosoado.result import Result

_LONGEST_FILLER = 30


def restoring(pairs: Iterable[tuple[Gold, Result]], threshold: float | None = None) -> dict[str, Any]:
    right, items = Counter[str](), Counter[str]()
    for gold, result in pairs:
        verdicts = [*_restored(gold, result, threshold)] if "anaphors" in gold else []
        verdicts += _replaced(gold, result, threshold) if "pronouns" in gold else ()
        items.update(name for name, _ in verdicts)
        right.update(name for name, is_right in verdicts if is_right)
    return {name: percent(right[name], items[name]) for name in sorted(items)} | {"items": dict(sorted(items.items()))}


def _restored(gold: Gold, result: Result, threshold: float | None) -> Iterable[tuple[str, bool]]:
    """A sentence needs an entity if it refers to it without naming it, and gets it if its rewriting does name it."""
    text, chunks = gold["text"], result.chunks("sentence", threshold=threshold)
    names = [(name, entity) for entity, own in enumerate(names_in(gold)) for name in sorted(own)]
    names.sort(key=lambda pair: -len(pair[0]))
    referred: dict[int, list[Gold]] = {}
    for item in (item for item in gold["anaphors"] if item.get("entity") is not None):
        at = bisect_right(chunks, item["start"], key=lambda chunk: chunk.start) - 1
        referred.setdefault(at if at >= 0 and item["start"] < chunks[at].end else -1, []).append(item)
    for at, own in referred.items():
        before, after = (
            (text[chunks[at].start : chunks[at].end].strip(), chunks[at].text.strip()) if at >= 0 else ("", "")
        )
        had, has = _named_in(before, names), _named_in(after, names)
        needed = {item["entity"] for item in own if not item.get("party")} - had
        changes = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
        added = sum(end - start for tag, _, _, start, end in changes if tag != "equal")
        is_fair = has - had <= {item["entity"] for item in own} and added <= _LONGEST_FILLER * len(needed)
        yield from (("restored", is_fair and entity in has) for entity in needed)
        if needed and added:
            yield "restored_right", is_fair and bool(needed & has)


def _named_in(sentence: str, names: list[tuple[str, int]]) -> set[int]:
    """Longer names are taken out first, so that 子狐 does not name 狐 too."""
    sentence, found = bare(sentence), set()
    for name, entity in names:
        if name in sentence:
            sentence = sentence.replace(name, "\0")
            found.add(entity)
    return found


def _replaced(gold: Gold, result: Result, threshold: float | None) -> Iterable[tuple[str, bool]]:
    """Hindi third-person pronouns that have an antecedent."""
    edits = {edit.start: edit for edit in result.rewrite(threshold=threshold).edits}
    for item in gold["pronouns"]:
        pronoun = PRONOUNS.get(fold(gold["text"][item["start"] : item["end"]]))
        if pronoun and pronoun.kind == "third":
            yield "replaced", item["start"] in edits
            if edit := edits.get(item["start"]):
                yield "replaced_right", any(_says(edit, gold["text"], *span) for span in item["antecedents"])


def _says(edit: Edit, text: str, start: int, end: int) -> bool:
    """It was made from that mention, or has all of that mention's words."""
    source = edit.source
    if source and start < source.end and source.start < end:
        return True
    return set(fold(text[start:end]).split()) <= set(fold(f"{edit.text} {source.prose if source else ''}").split())
