"""Which sentences of a corpus file a store has counted already."""

import hashlib
from collections import defaultdict, deque
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from kosoado.core.arrays import look_up, ranks
from kosoado.db.store import Store

_NEXT_REPEAT = np.uint64(0x9E3779B97F4A7C15)  # any odd number: it gives each repeat of a sentence a key of its own


class Ledger:
    """A file is a version of an earlier one if it has its path, or if half of either's sentences are in the other.

    Only a version's sentences are left out, so a sentence that two corpora share counts in both.
    """

    def __init__(self, store: Store) -> None:
        rows, self._shards = store.counted, {source["hash"] for source in store.sources}
        self._earlier = [np.frombuffer(row["sentences"], "<u8") for row in rows]
        self._by_path: defaultdict[str, set[int]] = defaultdict(set)
        for index, row in enumerate(rows):
            self._by_path[row["file"]].add(index)
        self._sizes = np.array([len(keys) for keys in self._earlier], np.int64)
        owners = np.arange(len(rows)).repeat(self._sizes)
        self._keys, latest = np.unique(np.concatenate([np.zeros(0, "<u8"), *self._earlier])[::-1], return_index=True)
        self._owners = owners[::-1][latest]
        self._whole_files: set[bytes] = set()
        self.rows: list[dict[str, object]] = []

    def enter(self, path: Path, sentences: Iterable[str]) -> np.ndarray:
        """Whether each sentence is new. Only its words count, so a corpus saved another way is still known."""
        keys, is_new = self._keys_of(sentences)
        file = hashlib.sha256(bytes(path.resolve())).hexdigest()[:32]
        owners = look_up(self._keys, self._owners, keys, -1)
        found, shared = np.unique(owners[owners >= 0], return_counts=True)
        versions = self._by_path[file].union(found[2 * shared >= self._sizes[found].clip(max=len(keys))].tolist())
        if versions:
            is_new &= ~np.isin(keys, np.concatenate([self._earlier[index] for index in versions]))
        if (whole := hashlib.sha256(keys.tobytes()).digest()) in self._whole_files:
            is_new[:] = False
        self._whole_files.add(whole)
        if is_new.any():
            self.rows.append({"file": file, "sentences": keys[is_new].tobytes()})
        return is_new

    def _keys_of(self, sentences: Iterable[str]) -> tuple[np.ndarray, np.ndarray]:
        """The package's store and those of format 1 know only their shards, which a file may now have outgrown."""
        digests, known = bytearray(), 0
        shards = deque([hashlib.sha256()], 4)  # that may have begun where a known one ended
        for count, sentence in enumerate(sentences, 1):
            words = "".join(sentence.split()).encode(errors="replace")
            digests += hashlib.sha256(words).digest()[:8]
            for shard in shards:
                shard.update(words)
            if any(shard.hexdigest()[:32] in self._shards for shard in shards):
                known = count
                shards.append(hashlib.sha256())
        hashes = np.frombuffer(digests, "<u8")
        repeats = ranks(np.zeros(len(hashes)), hashes) if len(hashes) else np.zeros(0)
        return hashes + _NEXT_REPEAT * repeats.astype(np.uint64), np.arange(len(hashes)) >= known
