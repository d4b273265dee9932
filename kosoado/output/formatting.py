"""What a format is given besides the findings."""

from collections.abc import Callable, Container, Iterable, Mapping
from typing import NamedTuple

from kosoado.core.document import Sentence, Word
from kosoado.core.findings import Entity, Findings, Link, Span
from kosoado.output.clauses import Clause


class Formatting(NamedTuple):
    position: int = 1  # of the document in the output
    is_alone: bool = True
    threshold: float | None = None
    author: str | None = None
    reader: str | None = None
    columns: tuple[str, ...] = ()  # of the input's tables
    shows_all: bool = False  # in the terminal view, not only what was unsaid
    chunk: str | int = "paragraph"


class Edit(NamedTuple):
    """`text` takes the place of `[start:end]`, which is empty for an insertion. A language edits the prose."""

    start: int
    end: int
    text: str
    link: Link
    source: Span | None  # the mention that `text` was made from


class Wording(NamedTuple):
    """How a language words what has been decided."""

    edits: Callable[[Findings, list[Link], Mapping[str, str | None]], Iterable[Edit]] = (
        lambda *_: ()
    )  # with exophors' words
    chips: Callable[[Findings], Iterable[Edit]] = lambda _: ()  # omitted arguments, as a page shows them
    universal_tag: Callable[[Word], str] = lambda _: "X"
    # Each word's head, or -1, and its universal relation.
    dependencies: Callable[[Sentence], Iterable[tuple[int, str]]] = lambda own: (
        [(-1, "root")] + [(0, "dep")] * (len(own.words) - 1)
    )
    knp_line: Callable[[Word], str] | None = None
    clauses: Callable[[Findings, list[Link]], Iterable[Clause]] = lambda *_: ()  # with the links to trust
    stands_alone: Callable[[Findings, Entity], bool] = lambda *_: True  # its name says what it is
    clause_heads: Callable[[Sentence], Container[int]] = lambda own: range(len(own.phrases))  # among its phrases
    threshold: float = 0.7  # the least score that makes an edit, by default
