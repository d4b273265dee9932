"""Runs a language's context encoder, and its head."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from kosoado.core.document import Document
from kosoado.models.encoding import Encoding
from kosoado.models.layout import HEAD_LAYOUT, Passage
from kosoado.models.manifest import FittedOn
from kosoado.models.passages import EncoderStyle, Passages
from kosoado.models.sessions import open_session
from kosoado.models.stamps import stamp_of
from kosoado.models.subwords import BEGIN, END

_SUBWORDS_A_PASSAGE = 8000  # that the head reads at once


class Head:
    def __init__(self, path: Path, relations: Sequence[str], threads: int) -> None:
        self.session, fitted_on = open_session(path, threads), FittedOn(path, stamp_of(path))
        self.relations = fitted_on.names("relations", relations)
        for kind, names in HEAD_LAYOUT.items():
            fitted_on.require(kind, names)


class Encoder:
    def __init__(self, body: Path, style: EncoderStyle, threads: int) -> None:
        self._body = open_session(body, threads)
        tables = json.loads(self._body.get_modelmeta().custom_metadata_map["tables"])
        self.vocabulary = tables["vocabulary"]
        self._passages = Passages(self.vocabulary, style)

    def encode(self, documents: Sequence[Document], head: Head) -> Encoding:
        sizes = [sum(len(sentence.phrases) for sentence in document.sentences) for document in documents]
        encoding = Encoding(sum(sizes), head.relations)
        for document, first_row in zip(documents, np.cumsum([0, *sizes]), strict=False):
            for passage in self._passages.of(document).parts(_SUBWORDS_A_PASSAGE):
                (output,) = head.session.run(None, {"phrases": self.pooled(passage), "tags": passage.tags})
                encoding.add(first_row + passage.rows, passage.positions, output)
        return encoding

    def pooled(self, passage: Passage) -> np.ndarray:
        """Each phrase's mean state, and its head's."""
        # Each window runs alone: dynamic quantisation scales by all its input, so a batch would change the result.
        parts = []
        for first, start, stop in passage.windows():
            subwords = np.concatenate([[BEGIN], passage.subwords[first:stop], [END]], dtype=np.int32)
            parts.append(self._body.run(None, {"subwords": subwords})[0][0, 1 + start - first : -1])
        states, starts = np.concatenate(parts), passage.bounds[:-1]
        sums = states[starts]
        for step in range(1, passage.sizes.max()):  # several times faster than `add.reduceat`
            longer = np.flatnonzero(passage.sizes > step)
            sums[longer] += states[starts[longer] + step]
        return np.hstack([sums / passage.sizes[:, None].astype(np.float32), states[starts + passage.heads]])
