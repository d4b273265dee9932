"""Text in, parsed documents out."""

from collections.abc import Sequence
from importlib import import_module
from threading import Lock
from typing import Protocol, cast

from kosoado.db.folder import Folder
from kosoado.document import Document, Language, Sentence, Word
from kosoado.syntax.cleaning import language_of
from kosoado.syntax.lines import Lines
from kosoado.syntax.network import Network, Prediction, loading


class Grammar(Protocol):
    """What a language's module gives the parser."""

    def split_sentences(self, text: str, lines: Lines) -> Sequence[Sentence]: ...
    def parser_features(self, word: Word) -> tuple[str, ...]: ...
    def build_phrases(self, prediction: Prediction, tags: dict[str, list[str]]) -> None: ...


def grammar_of(lang: Language) -> Grammar:
    return cast(Grammar, import_module("kosoado.syntax." + {"ja": "japanese", "hi": "hindi"}[lang]))


def segment(text: str, lang: Language | None = None, lines: Lines = "auto") -> Document:
    """Sentences and words, ready for `Parser.parse`."""
    lang = lang or language_of(text)
    return Document(text, lang, list(grammar_of(lang).split_sentences(text, lines)) if lang else [])


class Parser:
    def __init__(self, folder: Folder | None = None, threads: int = 1) -> None:
        self._folder = folder or Folder()
        self._threads = threads
        self._networks: dict[Language, Network] = {}
        self._lock = Lock()

    def network(self, lang: Language) -> Network:
        with self._lock:
            if lang not in self._networks:
                with loading(self._folder.find(f"models/{lang}-parser.onnx")) as path:
                    self._networks[lang] = Network(path, grammar_of(lang).parser_features, self._threads)
            return self._networks[lang]

    def parse(self, documents: Sequence[Document]) -> Sequence[Document]:
        """Give phrases to the sentences that have none."""
        for lang in {document.lang for document in documents if document.lang}:
            sentences = [s for d in documents if d.lang == lang for s in d.sentences if not s.phrases]
            if sentences:
                network, grammar = self.network(lang), grammar_of(lang)
                for prediction in network.predict(sentences):
                    grammar.build_phrases(prediction, network.tags)
        return documents
