"""The figures of whole documents: entities, their names, parties and speakers."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from math import comb

from kosoado.core.findings import Findings, Link, Span, Utterance
from kosoado.core.gold import Gold
from kosoado.core.terms import PARTIES
from kosoado.core.text import is_shortened

PARTY_OF = {exophor.label: role.label for role, exophor in PARTIES.items()}
_ORNAMENTS = re.compile(r"[(（][^)）]*[)）]|[「」『』\s]|(?<=.)(?:さん|さま|様|氏|君|くん|ちゃん)$")
_TITLE = re.compile(r"[\w・]{1,10}")
type Verdict = tuple[
    bool, list[str], Link | None
]  # whether it is right, the figures that it counts for, and a link to judge


def bare(name: str) -> str:
    """Without readings, brackets and honorifics."""
    return _ORNAMENTS.sub("", name)


def names_in(gold: Gold) -> list[set[str]]:
    return [{bare(gold["text"][start:end]) for start, end in spans} for spans in gold.get("entities", ())]


def _meaning(gold: Gold) -> Callable[[str], set[int]]:
    """The labelled entities that a name could mean: its bearers, or else those that it shortens or gives a title."""
    names = names_in(gold)

    def is_close(name: str, full: str) -> bool:
        is_titled = name.endswith(full) and _TITLE.fullmatch(name[: len(name) - len(full)])
        return bool(is_titled) or (len(name) >= max(len(full) // 2 - 1, 2) and is_shortened(name, full))

    def meant(name: str) -> set[int]:
        bearers = {entity for entity, own in enumerate(names) if bare(name) in own}
        return bearers or {
            entity for entity, own in enumerate(names) if any(is_close(bare(name), full) for full in own)
        }

    return cache(meant)


def _most_overlapping[Item](
    items: Iterable[Item], span_of: Callable[[Item], Span | Utterance], label: Gold
) -> Item | None:
    shared = ((min(span_of(item).end, label["end"]) - max(span_of(item).start, label["start"]), item) for item in items)
    return max((pair for pair in shared if pair[0] > 0), key=lambda pair: pair[0], default=(0, None))[1]


def verdicts(gold: Gold, result: Findings) -> Iterator[Verdict]:
    meant = _meaning(gold)

    def is_named(entity: int | None, wanted: int) -> bool:
        return entity is not None and wanted in meant(result.entities[entity].name)

    for item in gold.get("anaphors", ()):
        role = (item.get("role") or "ga") if item["kind"] == "zero" else None
        own = (link for link in result.links if link.role == role and link.kind != "indirect")
        link = _most_overlapping(own, lambda link: link.anaphor, item)
        if item.get("entity") is not None and item["kind"] != "indirect":
            is_right = link is not None and is_named(link.entity, item["entity"])
            yield is_right, ["referent", f"referent_{item['kind']}"], link if link and link.entity is not None else None
        if "party" in item:
            party = link and (link.party or PARTY_OF.get(link.exophor or ""))
            yield (
                party == item["party"],
                ["party", f"party_{item['party']}"] if item["party"] else ["party_neither"],
                None,
            )
    for item in gold.get("utterances", ()):
        utterance = _most_overlapping(result.utterances, lambda each: each, item)
        yield utterance is not None and is_named(utterance.speaker, item["speaker"]), ["speakers"], None


class Lea:
    """Moosavi and Strube's link-based F1, without singletons."""

    def __init__(self) -> None:
        self._sums = Counter[str]()

    def add(self, gold: Gold, result: Findings) -> None:
        labelled = {at: start for chain in gold["chains"] for start, end in chain for at in range(start, end)}
        groups = [{mention.head[1] - 1 for mention in entity.mentions} for entity in result.entities]
        for exophor in PARTY_OF:  # the author's mentions are one entity, and so are the reader's
            own = {
                link.anaphor.head[1] - 1 for link in result.links if link.kind == "direct" and link.exophor == exophor
            }
            groups = [
                *(group for group in groups if not group & own),
                own.union(*(group for group in groups if group & own)),
            ]
        found = [group for group in ({labelled.get(at, at) for at in group} for group in groups) if len(group) > 1]
        wanted = [{start for start, _ in chain} for chain in gold["chains"]]
        for name, ours, theirs in (("recall", wanted, found), ("precision", found, wanted)):
            for group in ours:
                kept = sum(comb(len(group & other), 2) for other in theirs) / max(comb(len(group), 2), 1)
                self._sums.update({name: kept * len(group), f"all {name}": len(group)})

    def figures(self) -> dict[str, float]:
        recall, precision = (self._sums[name] / (self._sums[f"all {name}"] or 1) for name in ("recall", "precision"))
        return (
            {"entities": round(200 * recall * precision / (recall + precision or 1), 1)}
            if self._sums["all recall"]
            else {}
        )
