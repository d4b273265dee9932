"""The trained files of a knowledge-base folder, each loaded when it is first needed."""

import json
from collections.abc import Callable
from pathlib import Path
from threading import RLock
from typing import Any, TypeVar

import onnxruntime

from kosoado.db.folder import Folder
from kosoado.document import Language
from kosoado.engine.classifier import Classifier
from kosoado.engine.encoder import Encoder
from kosoado.engine.link_rules import LinkRules
from kosoado.engine.properties import PropertyModel, Scoring
from kosoado.engine.tasks import TASKS
from kosoado.engine.tournament import Tournaments
from kosoado.knowledge.base import KnowledgeBase
from kosoado.syntax.network import loading, open_session

Model = TypeVar("Model")


class Models:
    def __init__(self, knowledge: KnowledgeBase, threads: int = 1) -> None:
        self.knowledge, self._threads = knowledge, threads
        self._loaded: dict[tuple[str, str], Any] = {}
        self._lock = RLock()

    def _load(self, name: str, read: Callable[[Path], Model], use: str = "") -> Model:
        with self._lock:
            if (name, use) not in self._loaded:
                with loading(self.knowledge.folder.find(f"models/{name}")) as path:
                    self._loaded[name, use] = read(path)
            model: Model = self._loaded[name, use]
            return model

    def tables(self, name: str) -> dict[str, Any]:
        return self._load(f"{name}.json", lambda path: dict(json.loads(path.read_bytes())))

    def properties(self, scoring: Scoring) -> PropertyModel:
        return self._load(
            "property.json", lambda _: PropertyModel(self.knowledge.rules, self.tables("property"), scoring), scoring
        )

    def tournaments(self) -> Tournaments:
        return self._load("tournaments.json", lambda _: Tournaments(self.tables("tournaments")), "compiled")

    def classifier(self, lang: Language) -> Classifier:
        return self._load(f"{lang}-classifier.npz", Classifier.load)

    def link_rules(self, lang: Language) -> dict[str, LinkRules]:
        def compile_rules(_: Path) -> dict[str, LinkRules]:
            return {
                task.name: LinkRules(self.knowledge.rules, lang, task, self.classifier(lang).rules)
                for task in TASKS[lang]
            }

        return self._load(f"{lang}-classifier.npz", compile_rules, "rules")

    def encoder_path(self, lang: Language) -> Path:
        """A head belongs with the encoder beside it: fine-tuning for one language must not unsettle the other."""
        beside = self.knowledge.folder.find(f"models/{lang}-head.onnx").with_name("encoder.onnx")
        return beside if beside.exists() else Folder().find("models/encoder.onnx")

    def encoder(self, lang: Language) -> Encoder:
        path = self.encoder_path(lang)
        return self._load(path.name, lambda _: Encoder(path, self._threads), str(path))

    def head(self, lang: Language) -> onnxruntime.InferenceSession:
        return self._load(f"{lang}-head.onnx", lambda path: open_session(path, self._threads))
