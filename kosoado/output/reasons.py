"""Evidence in words, for the terminal and the page."""

from collections.abc import Iterator
from typing import Any

from kosoado.core.findings import Link
from kosoado.core.terms import CASES, ROLES

type Evidence = dict[str, Any]


def label_of(link: Link) -> str:
    return CASES[ROLES[link.role]] if link.role else link.kind


def target_of(link: Link) -> str:
    return link.antecedent.prose if link.antecedent else f"[{link.exophor}]"


def link_reasons(evidence: Evidence) -> Iterator[str]:
    if not evidence["shares"]:
        yield evidence["reason"]
    if frame := evidence["case_frame"]:
        nearest = (
            f", nearest example {frame['nearest_example']} ({frame['similarity']:.2f})"
            if frame["nearest_example"]
            else ""
        )
        yield f"case frame {frame['predicate']} {frame['number']}{nearest}"
    if evidence["location_class"]:
        yield f"location class {evidence['location_class']}"
    for rule in evidence["rules"]:
        yield f"{_rule(rule)} ({rule['possibility']}, {rule['value']}): {rule['share']:+.2f}"
    yield from _entries(evidence)
    for veto in evidence.get("vetoed", ()):
        yield f"{_candidate(veto)} vetoed by {_rule(veto['rule'])}"
        yield from _entries(veto)
    if evidence["shares"]:
        yield "shares: " + ", ".join(f"{name} {share:+.2f}" for name, share in evidence["shares"].items())
    if evidence["runners_up"]:
        yield "runners-up: " + ", ".join(
            f"{_candidate(other)} {other['score']:.2f}" for other in evidence["runners_up"]
        )


def property_reasons(evidence: Evidence) -> Iterator[str]:
    for rule in evidence["rules"]:
        figures = (
            f"{name} ({possible}, {value}) {rule['share'][name]:+.2f}"
            for name, (possible, value) in rule["figures"].items()
        )
        yield f"{_rule(rule)}: {', '.join(figures)}"
    yield from _entries(evidence)
    for key in ("context_encoder", "totals"):
        if evidence.get(key):
            yield f"{key.replace('_', ' ')}: " + ", ".join(
                f"{name} {value:+.2f}" for name, value in evidence[key].items()
            )


def _rule(rule: Evidence) -> str:
    return f"rule {rule['id']} [{rule['file']}:{rule['line']}]"


def _entries(evidence: Evidence) -> Iterator[str]:
    return (f"gazetteer entry {entry['word']} [{entry['file']}:{entry['line']}]" for entry in evidence["gazetteers"])


def _candidate(candidate: Evidence) -> str:
    return (
        str(span.get("prose", span["text"]))
        if (span := candidate["antecedent"])
        else f"[{candidate['exophor'] or 'no link'}]"
    )
