"""Splits text into the encoder's subwords, as SentencePiece's unigram model does."""

from math import inf

BEGIN, PAD, END, UNKNOWN = range(4)
Vocabulary = list[tuple[str, float]]  # each subword with its log-probability


class Subwords:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._pieces = {piece: (index, score) for index, (piece, score) in enumerate(vocabulary) if index > UNKNOWN}
        self._longest = max(map(len, self._pieces))
        self._unknown = UNKNOWN, min(score for _, score in vocabulary) - 10

    def split(self, text: str) -> list[tuple[int, int]]:
        """The likeliest subwords, each with the offset at which it ends. A run of unknown letters is one."""
        best = [(0.0, 0, UNKNOWN)] + [(-inf, 0, UNKNOWN)] * len(text)  # score, start and id of the subword ending here
        for start in range(len(text)):
            for end in range(start + 1, min(start + self._longest, len(text)) + 1):
                piece = self._pieces.get(text[start:end], self._unknown if end == start + 1 else None)
                if piece and (score := best[start][0] + piece[1]) > best[end][0]:
                    best[end] = score, start, piece[0]
        found: list[tuple[int, int]] = []
        end = len(text)
        while end:
            _, start, subword = best[end]
            if not (found and subword == found[-1][0] == UNKNOWN):
                found.append((subword, end))
            end = start
        return found[::-1]
