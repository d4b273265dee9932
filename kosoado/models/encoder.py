"""Runs the context encoder, and a language's head on it."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from kosoado.core.document import Document
from kosoado.core.terms import PROPERTIES, SPECIALS
from kosoado.models.encoding import Encoding
from kosoado.models.manifest import FittedOn
from kosoado.models.sessions import open_session
from kosoado.models.stamps import stamp_of
from kosoado.models.windows import TAGS, Positions, Windows, WindowStyle

HEAD_LAYOUT = {"properties": [*PROPERTIES], "exophors": [*SPECIALS], "tags": [*TAGS]}


class Head:
    def __init__(self, path: Path, relations: Sequence[str], threads: int) -> None:
        self.session, fitted_on = open_session(path, threads), FittedOn(path, stamp_of(path))
        self.relations = fitted_on.names("relations", relations)
        for kind, names in HEAD_LAYOUT.items():
            fitted_on.require(kind, names)


class Encoder:
    def __init__(self, body: Path, threads: int) -> None:
        self._body = open_session(body, threads)
        self._windows = Windows(json.loads(self._body.get_modelmeta().custom_metadata_map["tables"])["vocabulary"])

    def encode(self, documents: Sequence[Document], style: WindowStyle, head: Head) -> Encoding:
        """Each window runs alone: dynamic quantisation scales by all its input, so a batch would change the result."""
        encoding = Encoding(sum(len(s.phrases) for document in documents for s in document.sentences), head.relations)
        parts, offset = [], 0
        for document in documents:
            positions, windows = self._windows.of(document, style)
            for window in windows:
                (states,) = self._body.run(None, {"subwords": window.subwords})
                (output,) = head.session.run(None, {"states": states, "pooling": window.pooling, "tags": window.tags})
                encoding.add(window.phrases + offset, window.context, output)
            parts.append(positions)
            offset += len(positions.rank)
        encoding.finish(Positions(*map(np.concatenate, zip(*parts, strict=True))))
        return encoding
