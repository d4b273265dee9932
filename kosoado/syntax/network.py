"""The tagging and dependency network that both languages share."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime

from kosoado.document import Sentence, Word
from kosoado.errors import KnowledgeError, KosoadoError

FEATURES = 10  # for each word; the first half lexical
_WORDS_A_RUN, _WORDS_A_PADDED_RUN = 1536, 384
Features = Callable[[Word], tuple[str, ...]]


@contextmanager
def loading(path: Path) -> Iterator[Path]:
    if not path.exists():
        raise KnowledgeError(f"the model {path} is missing: reinstall kosoado, or train one into a folder")
    try:
        yield path
    except KosoadoError:
        raise
    except Exception as error:  # onnxruntime, NumPy and json each have errors of their own, with no common base
        cure = "train it again, or delete it to use the package's own; if it is the package's, reinstall kosoado"
        raise KnowledgeError(f"cannot load the model {path} ({str(error)[:120]}): {cure}") from None


def open_session(path: Path, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


class Prediction(NamedTuple):
    """For sentences of about one length, padded to the longest."""

    sentences: list[Sentence]
    lengths: np.ndarray
    tags: dict[str, np.ndarray]  # [sentence, word], indexes into Network.tags
    arcs: np.ndarray  # [sentence, dependent, head]


class Network:
    def __init__(self, path: Path, features: Features, threads: int = 1) -> None:
        self._session = open_session(path, threads)
        tables = json.loads(self._session.get_modelmeta().custom_metadata_map["tables"])
        self.tags: dict[str, list[str]] = tables["tags"]
        self._ids = feature_ids(tables["vocabulary"], features)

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


def feature_ids(vocabulary: list[list[str]], features: Features) -> Callable[[Word], bytes]:
    """Maps a word to its embedding rows. Row 0 stands for any value that training did not see."""
    rows: list[dict[str, int]] = []
    first = 1
    for values in vocabulary:
        rows.append(dict(zip(values, range(first, first + len(values)), strict=True)))
        first += len(values)

    @lru_cache(1 << 15)
    def ids(word: Word) -> bytes:
        return np.array(
            [row.get(value, 0) for row, value in zip(rows, features(word), strict=True)], np.int32
        ).tobytes()

    return ids
