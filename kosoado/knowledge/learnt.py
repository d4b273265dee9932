"""What a build has learnt."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kosoado.db.examples import POOLED, Slot, pack
from kosoado.db.store import Store
from kosoado.knowledge.counting import Compound
from kosoado.knowledge.frames import Frames
from kosoado.knowledge.thesaurus import Thesaurus

_LEAST = 3  # uses of a term that is worth a row


class Counted(NamedTuple):
    word: str
    type: str
    uses: int


class Learnt(NamedTuple):
    """The commonest come first."""

    sentences: int = 0
    predicates: Sequence[Counted] = ()
    nouns: Sequence[Counted] = ()
    terms: Sequence[Counted] = ()  # that the tokeniser cuts up or does not know, and that the dictionary lacks
    problems: Sequence[str] = ()  # with the files or sentences that were left out


def learnt_from(before: Store, after: Store, compounds: Counter[Compound], genitive: str) -> Learnt:
    thesaurus = Thesaurus(after.nouns, after.classes)
    frames, known = Frames(after.predicates, after.examples, thesaurus), len(before.nouns["word"])
    new = np.arange(len(before.predicates["name"]), len(frames.names))
    verbs: Counter[str] = Counter()
    for predicate, count in zip(new.tolist(), frames.count(pack(new, POOLED, Slot.ALL)).tolist(), strict=True):
        verbs[frames.names[predicate].partition(":")[0]] += int(count)
    had = {name.partition(":")[0] for name in before.predicates["name"]}
    predicates = [
        Counted(name, "", count)
        for name, count in verbs.most_common()
        if count and name not in had and not name.endswith(genitive)
    ]
    nouns = [
        Counted(thesaurus.words[noun], thesaurus.type_of(noun), int(frames.noun_counts[noun]))
        for noun in (known + np.argsort(-frames.noun_counts[known:], kind="stable")).tolist()
    ]
    return Learnt(0, predicates, nouns, _terms(compounds, thesaurus, known))


def _terms(compounds: Counter[Compound], thesaurus: Thesaurus, known: int) -> list[Counted]:
    """A term's type is the one that most of its uses show."""
    uses: dict[str, Counter[tuple[str, str]]] = {}
    for (written, head, kind), count in compounds.items():
        if thesaurus.ids.get(written, known) >= known:
            uses.setdefault(written, Counter())[head, kind] += count
    found = [
        Counted(written, kind or thesaurus.type_of(thesaurus.id_of(head)), own.total())
        for written, own in uses.items()
        if own.total() >= _LEAST
        for (head, kind), _ in own.most_common(1)
    ]
    return sorted(found, key=lambda term: -term.uses)
