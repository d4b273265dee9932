"""The figures that `kosoado evaluate` prints. docs/accuracy.md defines each."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

from kosoado.core.findings import Findings, Link, Span
from kosoado.core.gold import Gold, phrase_at
from kosoado.core.terms import ADJUNCTS, SPECIALS
from kosoado.core.text import fold
from kosoado.evaluation import discourse
from kosoado.lang.hi.lists import PRONOUNS

_ZEROS = {"zero": "zero_in_text", "exo": "zero_exophoric"}
_LABELLED = {"zero": "labelled_arguments", "direct": "labelled_coreference", "indirect": "labelled_bridging"}
_BINS = 10
_ADJUNCTS = {role.label for role in ADJUNCTS}
_EXOPHOR_OF = {party: exophor for exophor, party in discourse.PARTY_OF.items()}


def _anchor(span: Span) -> int:
    """A span is matched by the last letter of its head, so our segmentation need not be the corpus's."""
    return span.head[1] - 1


def _within(span: Span | None, spans: Iterable[Iterable[int]]) -> bool:
    return span is not None and any(start <= _anchor(span) < end for start, end in spans)


class Scores:
    def __init__(self) -> None:
        self.right: Counter[str] = Counter()
        self.given: Counter[str] = Counter()
        self.wanted: Counter[str] = Counter()
        self.verdicts: list[tuple[Link, bool]] = []  # for each link that the labels can judge
        self._lea = discourse.Lea()

    def add(self, gold: Gold, result: Findings) -> None:
        if "relations" in gold:
            self._relations(gold, result)
        if "pronouns" in gold:
            self._pronouns(gold, result)
        if "anaphors" in gold:
            self._anaphors(gold, result)
        if "adjuncts" in gold:
            self._adjuncts(gold, result)
        if "chains" in gold:
            self._lea.add(gold, result)
        for is_right, names, link in discourse.verdicts(gold, result):
            self._count(is_right, *names)
            self.verdicts += [(link, is_right)] if link else []
        for noun in gold.get("nouns", ()):
            holders = [phrase for phrase in result.noun_phrases if phrase.start < noun["end"] <= phrase.end]
            found = min(holders, key=lambda phrase: len(phrase.text)).property if holders else None
            self._count(found == noun["property"], "property", f"property_{noun['property']}")

    def _count(self, is_right: bool, *names: str) -> None:
        self.given.update(names)
        self.wanted.update(names)
        self.right.update(names if is_right else ())

    def _relations(self, gold: Gold, result: Findings) -> None:
        phrases = gold["phrases"]
        relations = {(relation["phrase"], relation["role"]): relation for relation in gold["relations"]}
        answers: dict[tuple[int, str], str] = {}
        for link in sorted(result.links, key=lambda link: -link.score):
            target = str(phrase_at(gold, _anchor(link.antecedent))) if link.antecedent else str(link.exophor)
            if link.party and link.kind != "argument" and result.document.prose.turns:  # each turn has its own author
                target = _EXOPHOR_OF[link.party]
            if link.role in _ADJUNCTS or not (target.isdigit() or target in SPECIALS):
                continue
            question = phrase_at(gold, _anchor(link.anaphor)), link.role or link.kind
            attachment = None if question in answers else relations.get(question, {"accept": {}})["accept"].get(target)
            answers.setdefault(question, target)
            names = _names(question[1], attachment or _attachment(phrases, *question, target), phrases[question[0]][1])
            self.given.update(names)
            self.right.update(names if attachment else ())
            self.verdicts.append((link, bool(attachment)))
        for question, relation in relations.items():
            if attachment := relation["accept"].get(answers.get(question)) or relation["required"]:
                self.wanted.update(_names(question[1], attachment, phrases[question[0]][1]))
        for item in gold["definite_nps"]:
            kind, target = "exophoric", ""
            for role in ("indirect", "direct"):
                answer = answers.get((item["phrase"], role), "")
                kind, target = (
                    (role, answer) if answer.isdigit() and int(answer) < item["determiner"] else (kind, target)
                )
            self._count(kind == item["type"], "definite_np_type")
            self._count(kind == item["type"] and (kind == "exophoric" or target in item["accept"]), "definite_np")

    def _adjuncts(self, gold: Gold, result: Findings) -> None:
        links = (link for link in result.links if link.role in _ADJUNCTS and link.antecedent)
        found = [
            [*(phrase_at(gold, _anchor(span)) for span in (link.anaphor, link.antecedent) if span), link.role]
            for link in links
        ]
        self.given["adjuncts"] += len(found)
        self.wanted += Counter(adjuncts=len(gold["adjuncts"]))
        self.right["adjuncts"] += sum(each in gold["adjuncts"] for each in found)

    def _pronouns(self, gold: Gold, result: Findings) -> None:
        links = [link for link in result.links if link.kind == "direct" and link.antecedent]
        for pronoun in gold["pronouns"]:
            own = [link for link in links if _within(link.anaphor, [(pronoun["start"], pronoun["end"])])]
            link = max(own, key=lambda link: link.score, default=None)
            is_right = link is not None and _within(link.antecedent, pronoun["antecedents"])
            self._count(
                is_right, "pronouns", f"pronouns_{_pronoun_kind(gold['text'][pronoun['start'] : pronoun['end']])}"
            )
            self.verdicts += [(link, is_right)] if link else []
        for span in gold.get("non_referring", ()):
            wrong = [link for link in links if _within(link.anaphor, [span])]
            self._count(not wrong, "left_alone")
            self.verdicts += [(link, False) for link in wrong]

    def _anaphors(self, gold: Gold, result: Findings) -> None:
        """Partial labels, so a link counts only where there is a label."""
        for item in (item for item in gold["anaphors"] if "party" not in item and not gold.get("complete")):
            role = (item.get("role") or "ga") if item["kind"] == "zero" else item["kind"]
            own = (link for link in result.links if (link.role or link.kind) == role)
            link = next((link for link in own if link.anaphor.start < item["end"] <= link.anaphor.end), None)
            names = [_LABELLED[item["kind"]]]
            if item.get("entity") is None:
                is_right = item["exophor"] == (link.exophor if link and link.exophor != "outside" else "none")
            elif link and link.exophor == "author":  # the narrator's 私 is labelled as an entity
                speaks = (other for other in result.links if other.exophor == "author" and other.kind == "direct")
                is_right = any(_within(other.anaphor, gold["entities"][item["entity"]]) for other in speaks)
            else:
                is_right = link is not None and _within(link.antecedent, gold["entities"][item["entity"]])
            if item.get("entity") is not None and role in ("ga", "direct"):
                names.append("labelled_subjects" if role == "ga" else "labelled_pronouns")
            self._count(is_right, *names)

    def calibration_error(self) -> float:
        """The gap between score and share of right links, averaged over ten bins of score."""
        scores, right = np.array([(link.score, is_right) for link, is_right in self.verdicts]).T
        gaps = np.bincount((scores * _BINS).astype(int).clip(max=_BINS - 1), scores - right)
        return round(float(abs(gaps).sum() / len(scores)), 3)

    def figures(self) -> dict[str, Any]:
        """F1 throughout: where every item gets one answer, that is accuracy."""
        names = sorted(self.wanted)
        figures: dict[str, Any] = {
            name: round(200 * self.right[name] / (self.given[name] + self.wanted[name]), 1) for name in names
        }
        figures |= self._lea.figures()
        if self.verdicts:
            figures["calibration_error"] = self.calibration_error()
        return figures | {"items": {name: self.wanted[name] for name in names}}


def _attachment(phrases: list[Any], anaphor: int, role: str, target: str) -> str:
    if not target.isdigit():
        return "exo"
    parent, _, particle = phrases[int(target)]
    if parent == anaphor and particle == role:
        return "overt"
    return "dep" if parent == anaphor or phrases[anaphor][0] == int(target) else "zero"


def _names(role: str, attachment: str, is_verbal: bool) -> list[str]:
    if role == "direct":
        return ["coreference"]
    if role == "indirect":
        return ["bridging"] + ["bridging_distant"] * (attachment == "zero")
    if not is_verbal or attachment == "overt":
        return ["arguments"]
    return ["arguments", "case"] if attachment == "dep" else ["arguments", "zero", _ZEROS[attachment]]


def _pronoun_kind(form: str) -> str:
    pronoun = PRONOUNS.get(fold(form))
    return pronoun.kind if pronoun else "other"


def percent(count: float, total: float) -> float:
    return round(100 * float(count) / max(float(total), 1), 1)
