"""The trained files of a knowledge-base folder, each loaded when it is first needed."""

import json
from collections.abc import Callable
from pathlib import Path
from threading import RLock
from typing import Any

import onnxruntime

from kosoado.db.folder import SHIPPED
from kosoado.document import Language
from kosoado.engine.classifier import Classifier
from kosoado.engine.encoder import Encoder
from kosoado.engine.link_rules import LinkRules
from kosoado.engine.properties import PropertyModel, Scoring
from kosoado.engine.stamps import hash_of, stamp_of
from kosoado.engine.tasks import TASKS
from kosoado.engine.tournament import Tournaments
from kosoado.errors import KnowledgeError
from kosoado.knowledge.base import KnowledgeBase
from kosoado.syntax.network import loading, open_session


class Models:
    def __init__(self, knowledge: KnowledgeBase, threads: int = 1) -> None:
        self.knowledge, self._threads = knowledge, threads
        self._loaded: dict[tuple[str | Path, str], Any] = {}
        self._lock = RLock()

    def _load[Model](self, name: str | Path, read: Callable[[Path], Model], use: str = "") -> Model:
        with self._lock:
            if (name, use) not in self._loaded:
                with loading(name if isinstance(name, Path) else self.knowledge.folder.find(f"models/{name}")) as path:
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

    def encoder_path(self, lang: Language, *, verify: bool = False) -> Path:
        return self._load(f"{lang}-head.onnx", lambda head: self._encoder_under(head, verify), f"encoder {verify}")

    def _encoder_under(self, head: Path, verify: bool) -> Path:
        """A head runs only on the encoder that it was fitted on, so fine-tuning for one language spares the other."""
        folder, fitted_on = self.knowledge.folder, stamp_of(head)
        if fitted_on is None or (head.is_relative_to(SHIPPED) and not verify):
            beside = head.with_name("encoder.onnx")
            return beside if beside.exists() else SHIPPED / "models/encoder.onnx"
        encoders = (path for root in (folder.path, *folder.below) for path in sorted(root.glob("models/encoder*.onnx")))
        if found := next((path for path in encoders if hash_of(path) == fitted_on["encoder"]), None):
            return found
        raise KnowledgeError(
            f"the encoder that {head} was fitted on is damaged, changed or gone: put it back, or delete the head "
            "to use the package's own; if it is the package's, reinstall kosoado"
        )

    def encoder(self, lang: Language) -> Encoder:
        return self._load(self.encoder_path(lang), lambda path: Encoder(path, self._threads))

    def head(self, lang: Language) -> onnxruntime.InferenceSession:
        return self._load(f"{lang}-head.onnx", lambda path: open_session(path, self._threads))
