"""What `Resolver.resolve` returns."""

from functools import cached_property
from typing import Any

from kosoado.core.findings import Findings
from kosoado.lang import LANGUAGES
from kosoado.output import html, rewriting, tsv
from kosoado.output.chunks import Chunk, chunks_of
from kosoado.output.events import Event, events_of
from kosoado.output.formats import FORMATS, FormatName
from kosoado.output.formatting import Formatting, Wording


class Result(Findings):
    @property
    def _wording(self) -> Wording:
        return LANGUAGES[self.lang].wording if self.lang else Wording()

    @cached_property
    def events(self) -> list[Event]:
        """One for each clause's predicate."""
        return events_of(self, self._wording, Formatting())

    def chunks(
        self,
        size: str | int = "paragraph",
        *,
        threshold: float | None = None,
        author: str | None = None,
        reader: str | None = None,
    ) -> list[Chunk]:
        """Each "sentence", each "paragraph" or about `size` characters, rewritten to be read without the others."""
        return chunks_of(self, self._wording, Formatting(threshold=threshold, author=author, reader=reader, chunk=size))

    def to_records(self) -> list[dict[str, Any]]:
        """A flat row for each link."""
        return tsv.records_of(self, self._wording)

    def to_networkx(self) -> Any:
        """A `MultiDiGraph` with entities, events and exophors as nodes, and edges from each predicate and anaphor."""
        from kosoado.output.graph import graph_of  # networkx is slow to import

        return graph_of(self, self._wording)

    def rewrite(
        self, *, threshold: float | None = None, author: str | None = None, reader: str | None = None
    ) -> rewriting.Rewrite:
        """The text with omitted arguments put back and pronouns replaced, by links that score `threshold` or more."""
        return rewriting.rewrite(self, self._wording, Formatting(threshold=threshold, author=author, reader=reader))

    def write(self, to: FormatName, options: Formatting | None = None) -> str:
        """As the command does, without the format's header and footer."""
        return FORMATS[to].write(self, self._wording, options or Formatting())

    def _repr_html_(self) -> str:
        return html.fragment_of(self, self._wording)
