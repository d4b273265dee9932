"""The user's own terms, and where a text has them."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from kosoado.core.text import squeezed

_INITIALS = 2  # letters, under which the terms' lengths are kept


class Listing(NamedTuple):
    term: str  # as the user wrote it
    name: str  # its entity's main name
    type: str  # blank where the user gave none
    line: int


class Dictionary:
    def __init__(self, listings: dict[str, Listing] | None = None) -> None:
        self.listings = listings or {}  # by `squeezed` term

    def __len__(self) -> int:
        return len(self.listings)

    def get(self, word: str) -> Listing | None:
        return self.listings.get(squeezed(word))

    @cached_property
    def _lengths(self) -> dict[str, list[int]]:
        lengths: dict[str, set[int]] = {}
        for key in self.listings:
            lengths.setdefault(key[:_INITIALS], set()).add(len(key))
        return {initials: sorted(own, reverse=True) for initials, own in lengths.items()}

    def lengths_from(self, letters: str) -> list[int]:
        """Of the terms that begin as these squeezed letters do, the longest first."""
        return self._lengths.get(letters[:_INITIALS], []) + self._lengths.get(letters[:1], [])

    def occurrences(self, text: str) -> Iterator[tuple[int, int, Listing]]:
        """From left to right, and the longest first. They may overlap, and lie inside other words."""
        folded = list(map(squeezed, text))
        letters, places = "".join(folded), [at for at, own in enumerate(folded) for _ in own]
        for start in range(len(letters)):
            for length in self.lengths_from(letters[start : start + _INITIALS]):
                if start + length <= len(letters) and (listing := self.listings.get(letters[start : start + length])):
                    yield places[start], places[start + length - 1] + 1, listing

    @cached_property
    def main_names(self) -> set[str]:
        """Of the entities that have an alias."""
        return {listing.name for listing in self.listings.values() if listing.name != listing.term}

    @cached_property
    def punctuated(self) -> Dictionary:
        """The terms that could be taken for the end of a sentence, or for a parenthesis."""
        return Dictionary({key: listing for key, listing in self.listings.items() if not _MARKS.isdisjoint(key)})


_MARKS = frozenset('。.,!?()「」『』"')
NO_TERMS = Dictionary()
