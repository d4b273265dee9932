"""Text that is too long to hold as it is."""

from collections.abc import Iterable, Iterator
from compression import zstd


class Packed:
    """Pieces of text, each compressed. A long document's JSON takes about a twentieth of its room so."""

    def __init__(self, pieces: Iterable[str] = ()) -> None:
        self._pieces: list[bytes] = []
        self.extend(pieces)

    def extend(self, pieces: Iterable[str]) -> None:
        self._pieces += (zstd.compress(piece.encode(errors="surrogatepass")) for piece in pieces)

    def __iter__(self) -> Iterator[str]:
        return (zstd.decompress(piece).decode(errors="surrogatepass") for piece in self._pieces)
