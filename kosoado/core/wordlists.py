"""A language's closed classes of words, from the TOML file beside its code."""

import tomllib
from pathlib import Path
from typing import Any


class WordLists(dict[str, Any]):
    """A list is one string, with spaces between its words."""

    def __init__(self, beside: str) -> None:
        super().__init__(tomllib.loads(Path(beside).with_suffix(".toml").read_text("utf-8")))

    def words(self, name: str) -> frozenset[str]:
        return frozenset(self[name].split())

    def classes(self, name: str) -> dict[str, str]:
        """From a table of lists: each word's class."""
        return {word: label for label, words in self[name].items() for word in words.split()}
