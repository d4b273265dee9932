"""The nouns' vector space: thesaurus classes, dictionary categories and corpus contexts, reduced together.

A noun that no thesaurus has lands, by its contexts alone, near the thesaurus's nouns that share them.
"""

from collections import Counter

import numpy as np
from scipy import sparse

from kosoado.core.arrays import unit
from kosoado.db.schema import DIMENSIONS
from kosoado.db.store import Columns
from kosoado.knowledge.thesaurus import Thesaurus

_CONTEXTS = 12_000
_CLASS_WEIGHT, _CATEGORY_WEIGHT = 0.6, 0.3


def fit_space(
    thesaurus: Thesaurus, labels: list[list[str]], counts: sparse.csr_array, contexts: list[str]
) -> tuple[np.ndarray, Columns]:
    """Every noun's vector, and the axes for `fold_in`. `counts` is nouns by contexts."""
    from sklearn.utils.extmath import randomized_svd

    widest = np.argsort(-(counts > 0).sum(0), kind="stable")[:_CONTEXTS]
    counts, contexts = counts[:, widest], [contexts[index] for index in widest]
    shares = counts.sum(0) ** 0.75
    shares /= max(shares.sum(), 1)
    names = sorted(label for label, count in Counter(label for own in labels for label in own).items() if count > 2)
    features = sparse.hstack([_usage(counts, shares), _matrix(labels, names), _classes(thesaurus, len(labels))], "csr")
    # The axes are fitted to the nouns that texts use, and evened out so that the broadest do not drown the rest.
    weighted = sparse.diags_array(0.5 + np.log1p(counts.sum(1)) / 4) @ features
    _, spreads, axes = randomized_svd(weighted.astype(np.float32), DIMENSIONS + 1, n_iter=4, random_state=0)
    axes *= np.sqrt(spreads[1] / spreads.clip(1e-3))[:, None]
    # The first axis is what all nouns share. A corpus of a few sentences has fewer axes than the store has room for.
    axes = np.pad(axes[1:], ((0, DIMENSIONS + 1 - len(axes)), (0, 0))).T
    kept = len(contexts) + len(names)
    columns = {
        "name": contexts + names,
        "vector": axes[:kept].astype(np.float16),
        "share": np.pad(shares, (0, len(names))),
    }
    return _stored(features @ axes), columns


def fold_in(space: Columns, labels: list[list[str]], counts: sparse.csr_array, contexts: list[str]) -> np.ndarray:
    """Vectors for new nouns. The axes stay as they are, so similarities keep their scale."""
    axis = {name: index for index, name in enumerate(space["name"])}
    known = [index for index, name in enumerate(contexts) if name in axis]
    axes = [axis[contexts[index]] for index in known]
    vectors = space["vector"].astype(np.float32)
    by_usage = _usage(counts[:, known], space["share"][axes]) @ vectors[axes]
    return _stored(by_usage + _matrix(labels, space["name"]) @ vectors)


def _stored(vectors: np.ndarray) -> np.ndarray:
    return np.asarray((unit(vectors) * 127).round().astype(np.int8))


def _usage(counts: sparse.csr_array, shares: np.ndarray) -> sparse.csr_array:
    """Positive pointwise mutual information, trusted as far as the noun has been seen."""
    totals, cells = counts.sum(1), counts.tocoo()
    information = np.log(cells.data / totals[cells.row] / shares[cells.col]).clip(0) * cells.data / (cells.data + 1)
    return _scaled(sparse.csr_array((information, (cells.row, cells.col)), counts.shape), totals / (totals + 4))


def _scaled(matrix: sparse.csr_array, lengths: np.ndarray | float) -> sparse.csr_array:
    return sparse.diags_array(lengths / np.maximum(np.sqrt(matrix.power(2).sum(1)), 1e-6)) @ matrix


def _matrix(labels: list[list[str]], names: list[str]) -> sparse.csr_array:
    columns = {name: index for index, name in enumerate(names)}
    cells = [(row, columns[label]) for row, own in enumerate(labels) for label in own if label in columns]
    rows, found = np.array(cells, np.int64).reshape(-1, 2).T
    return _scaled(sparse.csr_array((np.ones(len(rows)), (rows, found)), (len(labels), len(names))), _CATEGORY_WEIGHT)


def _classes(thesaurus: Thesaurus, nouns: int) -> sparse.csr_array:
    """Each noun's classes and those above them. Commoner senses and narrower classes count for more."""
    last, count = thesaurus.last, len(thesaurus.last)
    above = sparse.csr_array(
        (
            np.ones((last - np.arange(count) + 1).sum()),
            np.concatenate([np.arange(a, b + 1) for a, b in enumerate(last)]),
            np.cumsum([0, *(last - np.arange(count) + 1)]),
        ),
        (count, count),
    ).T
    rows, places = np.nonzero(thesaurus.senses)
    senses = sparse.csr_array((1 / (places + 1), (rows, thesaurus.senses[rows, places])), (nouns, count))
    members = senses @ above
    return _scaled(members @ sparse.diags_array(np.log(nouns / ((members > 0).sum(0) + 1))), _CLASS_WEIGHT)
