"""One text as the rules see it: each phrase's attributes, and why a condition does not hold."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from kosoado.core.document import Document
from kosoado.core.terms import Exophor, LocationClass
from kosoado.phrases.pairs import Pairs
from kosoado.resolver import Engines
from kosoado.rules import vocabulary
from kosoado.rules.compiling import Condition

_CLASSES = 6  # that are shown, from the narrowest


class Probe:
    def __init__(self, document: Document, engines: Engines) -> None:
        """The document is segmented, and has a sentence."""
        engine = engines.of(document.lang or "")
        self.scorer = engine.read([document], engine.settings()).scorer
        self.table, self.conditions = self.scorer.table, self.scorer.conditions
        self._offsets = [
            (sentence.starts[phrase.start], sentence.ends[phrase.stop - 1])
            for sentence, phrase in self.table.in_sentences()
        ]

    def text_of(self, row: int) -> str:
        if row < 0:
            return f"[{Exophor(row).label}]"
        return self.table.documents[0].prose.shown(*self.table.documents[0].prose.in_source(*self._offsets[row]))

    def row_before(self, end: int) -> int:
        """The phrase that holds the last letter before this offset of the input."""
        prose = self.table.documents[0].prose
        starts = np.array([prose.in_source(*offsets)[0] for offsets in self._offsets])
        return int(np.where(starts < end, starts, -1).argmax())

    def attributes(self, row: int) -> dict[str, Any]:
        """Those that it has, under the rule language's names."""
        values = {key: self.value(key, row) for key in (*vocabulary.TEXTS, *vocabulary.LOOK_UPS, *vocabulary.FLAGS)}
        return {key: value for key, value in values.items() if value}

    def value(self, key: str, row: int) -> Any:
        table = self.table
        if key == "list":
            return sorted({entry.gazetteer for entry in table.entries.at(row)})
        if key == "class":
            thesaurus = table.knowledge.thesaurus
            return next(iter(thesaurus.classes_of(table.noun_id[row])), [])[:_CLASSES]
        return bool(table.flag(key)[row]) if key in vocabulary.FLAGS else table[key].at(row)

    def phrase_faults(self, condition: Condition, row: int, path: str = "when") -> Iterator[str]:
        """A line for each test that keeps the condition from holding."""
        key, operand = condition
        if self.conditions.of_phrases(condition)[row]:
            return
        if key == "all":
            yield from (fault for part in operand for fault in self.phrase_faults(part, row, path))
        elif key == "any":
            own = [part for part in operand if part[0] != "spelt"]
            yield from min((list(self.phrase_faults(part, row, path)) for part in own), key=len)
        elif key == "not":
            yield f"{path}.not rules out {self.text_of(row)}"
        elif key in vocabulary.RELATIONS:
            rows = self.table.rows
            related = [other for other in rows.tolist() if self.conditions.related(key, rows == other)[row]]
            faults = (list(self.phrase_faults(operand, other, f"{path}.{key}")) for other in reversed(related))
            yield from min(faults, key=len, default=[f"{path}.{key}: {self.text_of(row)} has no such phrase"])
        else:
            found = _shown(self.value(key, row))
            yield f"{path}.{key} wants {_shown(operand)}, and {self.text_of(row)} has {found}"

    def pair_faults(self, condition: Condition, anaphor: int, candidate: int, path: str = "when") -> Iterator[str]:
        key, operand = condition
        pairs = Pairs(self.table, np.array([anaphor]), np.array([candidate]))
        if self.conditions.of_pairs(condition, pairs)[0]:
            return
        if key in ("all", "any"):
            faults = [list(self.pair_faults(part, anaphor, candidate, path)) for part in operand]
            yield from min(faults, key=len) if key == "any" else (fault for own in faults for fault in own)
        elif key == "not":
            yield f"{path}.not rules out {self.text_of(anaphor)} with {self.text_of(candidate)}"
        elif key == "anaphor" or (key == "candidate" and candidate >= 0):
            yield from self.phrase_faults(operand, anaphor if key == "anaphor" else candidate, f"{path}.{key}")
        else:
            wanted = "a phrase" if key == "candidate" else _shown(operand)
            yield f"{path}.{key} wants {wanted}, and {self._pair_value(key, operand, pairs)}"

    def _pair_value(self, key: str, operand: Any, pairs: Pairs) -> str:
        ours, theirs = int(pairs.anaphor[0]), int(pairs.candidate[0])
        if theirs >= 0 and key in ("same", "different"):
            return "; ".join(
                f"{self.text_of(row)} has {_shown([self.value(name, row) for name in operand])}"
                for row in (ours, theirs)
            )
        if theirs >= 0 and key in ("location", "sentences_apart", *vocabulary.PAIR_FLAGS):
            found = {
                "location": LocationClass(pairs.location[0]).label,
                "sentences_apart": str(pairs.sentences_apart[0]),
            }
            return f"{self.text_of(theirs)} has {found.get(key) or _shown(not operand)}"
        return f"the candidate is {self.text_of(theirs)}"


def _shown(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, dict):
        parts = (_shown(words) if how == "is" else f"{how} {_shown(words)}" for how, words in value.items())
        return "any value" if "any" in value else " and ".join(parts)
    if isinstance(value, list):
        return ", ".join(map(_shown, value)) or "none"
    return "none" if value == "" else str(value)
