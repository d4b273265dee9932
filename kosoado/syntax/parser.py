"""Text in, parsed documents out."""

from collections.abc import Callable, Iterable, Sequence
from threading import Lock
from typing import NamedTuple

from kosoado.core.dictionary import NO_TERMS, Dictionary
from kosoado.core.document import Document, Quotation, Sentence
from kosoado.core.prose import Prose
from kosoado.db.folder import Folder
from kosoado.inputs.builder import Script
from kosoado.inputs.reading import Markup, prose_of
from kosoado.models.sessions import loading
from kosoado.syntax.lines import LineBreaks, Lines
from kosoado.syntax.network import Network, Prediction, WordFeatures
from kosoado.syntax.quotations import marked_quotations


class Grammar(NamedTuple):
    """What a language gives the parser."""

    code: str
    is_spaced: bool
    split_sentences: Callable[[str, LineBreaks, Dictionary], Iterable[Sentence]]
    word_features: WordFeatures
    build_phrases: Callable[[Prediction, dict[str, list[str]]], None]
    is_head_final: bool = False
    script: Script = Script()
    quotations: Callable[[Document], list[Quotation]] = marked_quotations  # of a parsed document

    def segment(
        self, text: str | Prose, lines: Lines = "auto", markup: Markup = "text", dictionary: Dictionary = NO_TERMS
    ) -> Document:
        return self.segment_prose(prose_of(text, markup, self.script), lines, dictionary)

    def segment_prose(self, prose: Prose, lines: Lines, dictionary: Dictionary = NO_TERMS) -> Document:
        """Sentences and words, ready for `Parser.parse`."""
        sentences = self.split_sentences(
            prose.text, "wrapped" if prose.joins_lines and lines == "auto" else lines, dictionary
        )
        return Document(prose, self.code, list(sentences), is_spaced=self.is_spaced)


class Example(NamedTuple):
    """What the parser learns from."""

    sentence: Sentence
    tags: dict[str, list[str | None]]  # None where there is nothing to learn
    heads: list[int]  # NO_ARC where there is nothing to learn
    can_head: list[bool]


NO_ARC = -100


def parser_file(grammar: Grammar) -> str:
    return f"models/{grammar.code}-parser.onnx"


class Parser:
    def __init__(self, folder: Folder | None = None, threads: int = 1) -> None:
        self._folder, self._threads = folder or Folder(), threads
        self._networks: dict[str, Network] = {}
        self._lock = Lock()

    def network(self, grammar: Grammar) -> Network:
        with self._lock:
            if grammar.code not in self._networks:
                with loading(self._folder.find(parser_file(grammar))) as path:
                    self._networks[grammar.code] = Network(path, grammar.word_features, self._threads)
            return self._networks[grammar.code]

    def parse(self, documents: Sequence[Document], grammar: Grammar) -> Sequence[Document]:
        """Finishes segmented documents: gives phrases to the sentences that have none, and finds the quotations."""
        if sentences := [sentence for document in documents for sentence in document.sentences if not sentence.phrases]:
            network = self.network(grammar)
            for prediction in network.predict(sentences):
                grammar.build_phrases(prediction, network.tags)
        for document in documents:
            document.quotations[:] = grammar.quotations(document)
        return documents
