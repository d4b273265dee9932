"""What is known of each (anaphor, candidate) pair, as named numbers. A name's first word is its kind."""

from collections.abc import Iterable, Sequence

import numpy as np

from kosoado.core.arrays import of
from kosoado.core.terms import LOCATIONS, SPECIALS
from kosoado.phrases.pairs import Pairs

type Features = dict[str, np.ndarray]
_DISTANCES = (-7, -4, -2, -1, 1, 2, 3, 4, 6, 9, 14, 22)
_BY_LOCATION = [f"location {label}" for label in LOCATIONS]
_BY_DISTANCE = [f"distance {bound}" for bound in (*_DISTANCES, "more")]
_BY_SENTENCES = [f"distance in sentences {count}" for count in (0, 1, 2, "more")]


def matrix_of(features: Features, names: Iterable[str] | None = None) -> np.ndarray:
    """[pair, feature], in the order of `names`."""
    return np.array([features[name] for name in names or features], np.float32).T


def _one_hot(names: Sequence[str], codes: np.ndarray) -> Features:
    return dict(zip(names, codes.astype(np.int8) == np.arange(len(names), dtype=np.int8)[:, None], strict=True))


def between(pairs: Pairs, mask: np.ndarray) -> np.ndarray:
    """How many phrases between the two satisfy `mask`."""
    (first, last), so_far = pairs.ends, mask.cumsum()
    return np.maximum((so_far - mask)[last] - so_far[first], 0)


def position(pairs: Pairs) -> Features:
    table, anaphor, other, in_text = pairs.table, pairs.anaphor, pairs.other, pairs.in_text
    parent, theirs = table.parent[anaphor], table.parent[other]
    topics = np.log1p(between(pairs, table.is_topic))
    return {
        **{f"exophor {name}": pairs.candidate == exophor for name, exophor in SPECIALS.items()},
        **_one_hot(_BY_LOCATION, pairs.location),
        **_one_hot(_BY_DISTANCE, np.where(in_text, np.searchsorted(_DISTANCES, pairs.distance), -1)),
        **_one_hot(_BY_SENTENCES, np.where(in_text, pairs.sentences_apart.clip(0, 3), -1)),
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
