"""The encoder learns dependencies as a helping task, and is better at them than the small parser."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kosoado.core.arrays import best_rows, spread
from kosoado.core.batching import slices
from kosoado.core.document import Document, Sentence
from kosoado.models.encoding import Encoding

_PARSER_BONUS = 1.0  # log-odds for the parent that the small parser chose
_PHRASES_A_STEP = 2048


def reparsed(documents: Sequence[Document], encoding: Encoding) -> list[Document]:
    sentences = [(sentence, document.keeps_parse) for document in documents for sentence in document.sentences]
    sizes = np.array([len(sentence.phrases) for sentence, _ in sentences])
    stops = sizes.cumsum().repeat(sizes)
    starts = stops - sizes.repeat(sizes)
    parents = np.array([phrase.parent for sentence, _ in sentences for phrase in sentence.phrases]) + starts
    free = np.flatnonzero(~np.repeat([keeps for _, keeps in sentences], sizes))
    for rows in map(free.__getitem__, slices(len(free), _PHRASES_A_STEP)):
        owners, heads = spread(rows + 1, stops[rows])
        dependents = rows[owners]
        scores = encoding.scores(dependents, heads, ["parent"])[:, 0] + _PARSER_BONUS * (heads == parents[dependents])
        best = best_rows(scores, owners)
        parents[dependents[best]] = heads[best]
    chosen = iter((parents - starts).tolist())

    def attached(sentence: Sentence) -> Sentence:
        return replace(sentence, phrases=[phrase._replace(parent=next(chosen)) for phrase in sentence.phrases])

    return [replace(document, sentences=list(map(attached, document.sentences))) for document in documents]
