"""The trained files of a knowledge-base folder, each loaded when it is first needed."""

import json
from collections.abc import Callable
from pathlib import Path
from threading import RLock
from typing import Any

from kosoado.core.errors import KnowledgeError
from kosoado.core.terms import PROPERTIES
from kosoado.db.folder import SHIPPED
from kosoado.knowledge.base import KnowledgeBase
from kosoado.models.encoder import Encoder, Head
from kosoado.models.manifest import FittedOn
from kosoado.models.sessions import loading
from kosoado.models.stamps import hash_of, stamp_of
from kosoado.scoring.classifier import Classifier
from kosoado.scoring.link_rules import LinkRules
from kosoado.scoring.profile import Profile
from kosoado.scoring.properties import PropertyModel, PropertyScoring
from kosoado.scoring.settings import Settings
from kosoado.scoring.tasks import Task
from kosoado.scoring.tournament import Tournaments
from kosoado.syntax.parser import Parser


class Models:
    def __init__(self, knowledge: KnowledgeBase, threads: int = 1) -> None:
        self.knowledge, self._threads, self.parser = knowledge, threads, Parser(knowledge.folder, threads)
        self._loaded: dict[tuple[str | Path, str], Any] = {}
        self._lock = RLock()

    def _load[Model](self, name: str | Path, read: Callable[[Path], Model], use: str = "") -> Model:
        with self._lock:
            if (name, use) not in self._loaded:
                with loading(name if isinstance(name, Path) else self.knowledge.folder.find(f"models/{name}")) as path:
                    self._loaded[name, use] = read(path)
            return self._loaded[name, use]

    def _tables[Model](self, name: str, read: Callable[[dict[str, Any], Path], Model], use: str = "") -> Model:
        return self._load(f"{name}.json", lambda path: read(json.loads(path.read_bytes()), path), use)

    def tables(self, name: str) -> dict[str, Any]:
        return self._tables(name, lambda tables, _: tables, "as written")

    def settings(self, profile: Profile, method: str) -> Settings:
        def read(tables: dict[str, Any], path: Path) -> Settings:
            FittedOn(path, tables.get("fitted on")).names("roles", (role.label for role in profile.roles))
            return Settings.from_json(tables, path)

        return self._tables(f"{profile.code}-{method}", read)

    def properties(self, scoring: PropertyScoring) -> PropertyModel:
        def read(tables: dict[str, Any], path: Path) -> PropertyModel:
            FittedOn(path, tables.get("fitted on")).require("properties", [*PROPERTIES])
            return PropertyModel(self.knowledge.rules, tables, scoring)

        return self._tables("property", read, scoring)

    def tournaments(self) -> Tournaments:
        def read(tables: dict[str, Any], path: Path) -> Tournaments:
            (fitted_on := FittedOn(path, tables.get("fitted on"))).require("noun vectors", self.knowledge.store.space)
            return Tournaments(tables, fitted_on)

        return self._tables("tournaments", read)

    def classifier(self, profile: Profile) -> Classifier:
        model = self._load(f"{profile.code}-classifier.npz", lambda path: Classifier.load(path, profile.tasks))
        model.fitted_on.require("noun vectors", self.knowledge.store.space)
        return model

    def link_rules(self, profile: Profile) -> dict[Task, LinkRules]:
        def read(_: Path) -> dict[Task, LinkRules]:
            learnt = self.classifier(profile).rules
            return {task: LinkRules(self.knowledge.rules, profile.code, task, learnt) for task in profile.tasks}

        return self._load(f"{profile.code}-classifier.npz", read, "rules")

    def encoder_path(self, lang: str, *, verify: bool = False) -> Path:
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

    def encoder(self, lang: str) -> Encoder:
        return self._load(self.encoder_path(lang), lambda path: Encoder(path, self._threads))

    def head(self, profile: Profile) -> Head:
        return self._load(f"{profile.code}-head.onnx", lambda path: Head(path, profile.relations, self._threads))
