"""The parties of a document's quotations, weighed together: each is evidence for those around it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

type Odds = dict[int, float]  # by entity
_ROUNDS = 3
_ANSWERED = 0.7  # the weight of being spoken to by a quotation, for speaking the one next to it
_AGAIN = 0.85  # how seldom one speaker has two quotations running
_BACKWARDS = 2.0  # the weight of a later quotation's own evidence, for an earlier one that it points to
_OTHER_MANNER, _SAME_MANNER = 0.4, 2.0  # for one who elsewhere calls themselves something else, or the same
_NEGLIGIBLE = 0.005


@dataclass(slots=True, eq=False)
class Side:
    """A quotation's speaker or its addressee."""

    named: Odds  # the candidates that are entities
    as_speaker_of: dict[Said, float]  # and those that are earlier quotations
    belief: Odds = field(default_factory=dict)


@dataclass(slots=True, eq=False)
class Said:
    speaker: Side
    addressee: Side
    manner: str  # what its speaker calls themselves
    neighbours: list[Said] = field(default_factory=list)  # with no narration between
    pointed_from: list[tuple[Side, float]] = field(default_factory=list)


def _summed(parts: Iterable[tuple[Odds, float]]) -> Odds:
    total: Odds = defaultdict(float)
    for odds, weight in parts:
        for entity, probability in odds.items():
            total[entity] += weight * probability
    return total


def _normalised(odds: Odds) -> Odds:
    total = sum(odds.values())
    return {entity: mass / total for entity, mass in odds.items() if mass > _NEGLIGIBLE * total}


def _own_evidence(side: Side) -> list[tuple[Odds, float]]:
    return [(side.named, 1), *((other.speaker.belief, weight) for other, weight in side.as_speaker_of.items())]


def _unless(odds: Odds, others: Odds, strength: float) -> Odds:
    return {entity: mass * (1 - strength * others.get(entity, 0)) for entity, mass in odds.items()}


def weigh(conversation: list[Said]) -> None:
    """Gives each side its `belief`. The quotations are one document's, in order."""
    for said in conversation:
        for side in (said.speaker, said.addressee):
            for other, weight in side.as_speaker_of.items():
                other.pointed_from.append((side, weight))
    for _ in range(_ROUNDS):
        manners: defaultdict[int, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for said in conversation:
            said.speaker.belief = _normalised(_speaker_of(said, manners))
            heard = _summed(
                [*_own_evidence(said.addressee), *((each.speaker.belief, _ANSWERED) for each in said.neighbours)]
            )
            said.addressee.belief = _unless(heard, said.speaker.belief, 1)
            for entity, probability in said.speaker.belief.items() if said.manner else ():
                manners[entity][said.manner] += probability


def _speaker_of(said: Said, manners: dict[int, dict[str, float]]) -> Odds:
    later = ((side.named, _BACKWARDS * weight) for side, weight in said.pointed_from)
    answered = ((_normalised(_summed(_own_evidence(each.addressee))), _ANSWERED / 2) for each in said.neighbours)
    odds = _summed([*_own_evidence(said.speaker), *later, *answered])
    for each in said.neighbours:
        odds = _unless(odds, each.speaker.belief, _AGAIN)
    for entity in odds.keys() & manners.keys() if said.manner else ():
        known = min(sum(manners[entity].values()), 1)
        factor = _SAME_MANNER if manners[entity].get(said.manner, 0) > known / 2 else _OTHER_MANNER
        odds[entity] *= 1 + known * (factor - 1)
    return odds
