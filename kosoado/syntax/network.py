"""The tagging and dependency network that all languages share."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kosoado.core.document import Sentence, Word
from kosoado.models.manifest import FittedOn
from kosoado.models.sessions import open_session
from kosoado.models.stamps import stamp_of

FEATURES = 10  # for each word; the first half lexical
_WORDS_A_RUN, _WORDS_A_PADDED_RUN = 1536, 384
type WordFeatures = Callable[[Word], dict[str, str]]


class Prediction(NamedTuple):
    """For sentences of about one length, padded to the longest."""

    sentences: list[Sentence]
    lengths: np.ndarray
    tags: dict[str, np.ndarray]  # [sentence, word], indexes into Network.tags
    arcs: np.ndarray  # [sentence, dependent, head]


class Network:
    def __init__(self, path: Path, features: WordFeatures, threads: int = 1) -> None:
        self._session = open_session(path, threads)
        tables = json.loads(self._session.get_modelmeta().custom_metadata_map["tables"])
        self.tags: dict[str, list[str]] = tables["tags"]
        names = FittedOn(path, stamp_of(path)).names("features", features(Word("a", "a", "a", "")))
        self._ids = feature_ids(dict(zip(names, tables["vocabulary"], strict=True)), features)

    def predict(self, sentences: Sequence[Sentence]) -> Iterator[Prediction]:
        group: list[Sentence] = []
        for sentence in sorted(sentences, key=lambda sentence: len(sentence.words)):
            is_padded = group and len(sentence.words) > 1.1 * len(group[0].words)
            if len(group) * len(sentence.words) > (_WORDS_A_PADDED_RUN if is_padded else _WORDS_A_RUN):
                yield self._run(group)
                group = []
            group.append(sentence)
        if group:
            yield self._run(group)

    def _run(self, sentences: list[Sentence]) -> Prediction:
        lengths = np.array([len(sentence.words) for sentence in sentences], np.int32)
        ids = np.zeros((len(sentences), lengths.max(), FEATURES), np.int32)
        packed = b"".join([self._ids(word) for sentence in sentences for word in sentence.words])
        ids[np.arange(ids.shape[1]) < lengths[:, None]] = np.frombuffer(packed, np.int32).reshape(-1, FEATURES)
        arcs, *tags = self._session.run(None, {"features": ids, "lengths": lengths})
        return Prediction(sentences, lengths, dict(zip(self.tags, tags, strict=True)), arcs)


def feature_ids(vocabulary: dict[str, list[str]], features: WordFeatures) -> Callable[[Word], bytes]:
    """Maps a word to its embedding rows. Row 0 stands for any value that training did not see."""
    counter = count(1)
    rows = {name: dict(zip(values, counter, strict=False)) for name, values in vocabulary.items()}

    @lru_cache(1 << 15)
    def ids(word: Word) -> bytes:
        own = features(word)
        return np.array([row.get(own[name], 0) for name, row in rows.items()], np.int32).tobytes()

    return ids
