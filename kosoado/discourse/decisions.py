"""Links and utterances as they are decided: rows and scores, not yet spans."""

from typing import NamedTuple

import numpy as np

from kosoado.core.arrays import of
from kosoado.core.terms import Role
from kosoado.discourse.conventions import Fact, Mentions
from kosoado.discourse.reasons import Reasons
from kosoado.phrases.table import Table
from kosoado.scoring.ranking import Ranking

BY_LABEL = 0.95  # the score of what a label says: a few labels are misread, and a few speakers quote without marks


class Decision(NamedTuple):
    anaphor: int
    role: int
    target: int  # an exophor, or one of the `Nodes`
    score: float
    is_attached: bool = False
    reasons: Reasons | None = None
    party: str | None = None
    entity: int | None = None  # beside an exophor, a node of the party that it means


class Speech(NamedTuple):
    """A turn or a spoken quotation. Its parties are nodes."""

    document: int
    span: tuple[int, int]  # in the prose
    speaker: int | None
    addressee: int | None
    score: float
    is_quotation: bool
    reasons: Reasons | None = None


def targets_of(ranking: Ranking, mentions: Mentions) -> np.ndarray:
    """Each candidate's node. Conjuncts share their predicate, but 彼女 takes up 花子 alone of 太郎と花子."""
    shortlist, pairs = ranking.shortlist, ranking.pairs
    table, anaphor = pairs.table, shortlist.anaphor
    target = np.where(pairs.is_dependent, table.last_conjunct[pairs.other], shortlist.candidate)
    target = _whole_name(ranking, _whole_name(ranking, target))
    opening = table.first_conjunct[target.clip(0)]
    is_outside = (opening < target) & ((anaphor > target) | (anaphor < opening))
    is_plural = table["number"].isin("pl")[anaphor] | (mentions.facts[anaphor] & int(Fact.SINGULAR) == 0)
    return np.where(is_outside & ((shortlist.role != Role.DIRECT) | is_plural), target + len(table.rows), target)


def _whole_name(ranking: Ranking, target: np.ndarray) -> np.ndarray:
    """One part further along a person's name: 佐藤氏 means all of 佐藤一郎氏, though it repeats only a part."""
    is_part, anaphor = ranking.pairs.table.derived(_is_part_of_name), ranking.shortlist.anaphor
    return np.where(of(target, is_part) & ~is_part[anaphor] & (anaphor != target + 1), target + 1, target)


def _is_part_of_name(table: Table) -> np.ndarray:
    is_person = table["name"].isin("person")
    return is_person & table.flag("in_compound") & (table.conjunct < 0) & of(table.next, is_person)
