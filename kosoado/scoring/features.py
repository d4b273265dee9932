"""What is known of each (anaphor, candidate) pair, as named numbers. A name's first word is its kind."""

from collections.abc import Iterable, Sequence

import numpy as np

from kosoado.core.arrays import of
from kosoado.core.terms import LOCATIONS, SPECIALS
from kosoado.phrases.pairs import Pairs

type Features = dict[str, np.ndarray]
_DISTANCES = (-7, -4, -2, -1, 1, 2, 3, 4, 6, 9, 14, 22)


def matrix_of(features: Features, names: Iterable[str] | None = None) -> np.ndarray:
    """[pair, feature], in the order of `names`."""
    return np.stack([features[name] for name in names or features], dtype=np.float32).T


def _one_hot(name: str, codes: np.ndarray, labels: Sequence[object]) -> Features:
    return dict(zip([f"{name} {label}" for label in labels], codes == np.arange(len(labels))[:, None], strict=True))


def between(pairs: Pairs, mask: np.ndarray) -> np.ndarray:
    """How many phrases between the two satisfy `mask`."""
    counts = np.append(0, mask.cumsum())
    first, last = np.minimum(pairs.anaphor, pairs.other), np.maximum(pairs.anaphor, pairs.other)
    return np.asarray((counts[last] - counts[first + 1]).clip(0))


def position(pairs: Pairs) -> Features:
    table, anaphor, other, in_text = pairs.table, pairs.anaphor, pairs.other, pairs.in_text
    parent, theirs = table.parent[anaphor], table.parent[other]
    topics = np.log1p(between(pairs, table.is_topic))
    return {
        **{f"exophor {name}": pairs.candidate == exophor for name, exophor in SPECIALS.items()},
        **_one_hot("location", pairs.location, [*LOCATIONS]),
        **_one_hot(
            "distance", np.where(in_text, np.searchsorted(_DISTANCES, pairs.distance), -1), (*_DISTANCES, "more")
        ),
        **_one_hot("distance in sentences", np.where(in_text, pairs.sentences_apart.clip(0, 3), -1), (0, 1, 2, "more")),
        "distance across a parenthesis": in_text & (pairs.sentences_apart == 0) & ~pairs.same(table.sentence),
        "distance in topics": topics,
        "distance in no topic": in_text & (topics == 0),
        "distance in subjects": np.log1p(between(pairs, table.is_subject)),
        "distance in predicates": np.log1p(between(pairs, table.is_verbal)),
        "distance in agents": np.log1p(between(pairs, table.flag("agent"))),
        "distance in commas": np.log1p(between(pairs, table["punctuation"].isin("comma"))),
        "syntax dependent": in_text & (theirs == anaphor),
        "syntax grandchild": in_text & (theirs >= 0) & (table.parent[theirs] == anaphor),
        "syntax grandparent": in_text & (parent >= 0) & (table.parent[parent] == other),
        "syntax sibling": pairs.same(table.parent) & (parent >= 0),
        "syntax uncle": in_text & (parent >= 0) & (theirs >= 0) & (table.parent[parent] == theirs),
        "syntax depends over the anaphor": (other < anaphor) & (theirs > anaphor),
        "syntax same clause": pairs.same(table.predicate) & pairs.same(table.sentence),
        "syntax same compound": pairs.same(table.compound_start),
        "syntax same coordination": pairs.same(table.last_conjunct),
        "syntax same quotation": pairs.same(table.quotation),
        "syntax same case": pairs.same(table["case"].codes),
        "syntax head of the clause": in_text
        & of(table.predicate[anaphor], table.flag("adnominal"))
        & (table.parent[table.predicate[anaphor]] == other),
        "string same lemma": pairs.same(table.lemma),
    }
