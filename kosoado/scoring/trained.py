"""The trained files of a knowledge-base folder, each loaded when it is first needed."""

import json
import logging
from collections.abc import Callable
from pathlib import Path
from threading import RLock
from typing import Any

from kosoado.core.errors import KnowledgeError
from kosoado.core.terms import PROPERTIES, ROLES, Role
from kosoado.db.folder import SHIPPED
from kosoado.knowledge.base import KnowledgeBase
from kosoado.models.encoder import Encoder, Head
from kosoado.models.manifest import FittedOn
from kosoado.models.sessions import loading
from kosoado.models.stamps import hash_of, stamp_of
from kosoado.scoring.adaptation import Adaptation
from kosoado.scoring.classifier import Classifier
from kosoado.scoring.corrections import Corrections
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
        self._has: dict[str, bool] = {}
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
        """A file from before a role or a link class was added takes the package's weights for it."""

        def read(tables: dict[str, Any], path: Path) -> Settings:
            FittedOn(path, tables.get("fitted on")).known("roles", (role.label for role in profile.roles))
            own, shipped = Settings.from_json(tables, path), SHIPPED / "models" / path.name
            if path == shipped or not shipped.exists():
                return own
            return own.over(Settings.from_json(json.loads(shipped.read_bytes()), shipped))

        return self._tables(f"{profile.code}-{method}", read)

    def properties(self, scoring: PropertyScoring) -> PropertyModel:
        def read(tables: dict[str, Any], path: Path) -> PropertyModel:
            FittedOn(path, tables.get("fitted on")).require("properties", [*PROPERTIES])
            return PropertyModel(self.knowledge.rules, tables, scoring)

        return self._tables("property", read, scoring)

    def has(self, name: str) -> bool:
        if name not in self._has:
            self._has[name] = self.knowledge.folder.find(f"models/{name}.json").exists()
        return self._has[name]

    def adaptation(self, lang: str, method: str) -> Adaptation:
        def read(tables: dict[str, Any], _: Path) -> dict[Role, Corrections]:
            return {ROLES[role]: Corrections(layer) for role, layer in tables[method].items()}

        usage, corrections = f"{lang}-usage", f"{lang}-corrections"
        return Adaptation(
            self.tables(usage)[method] if self.knowledge.usage and self.has(usage) else {},
            self._tables(corrections, read, method) if self.has(corrections) else {},
        )

    def tournaments(self) -> Tournaments:
        def read(tables: dict[str, Any], path: Path) -> Tournaments:
            (fitted_on := FittedOn(path, tables.get("fitted on"))).require("noun vectors", self.knowledge.store.space)
            return Tournaments(tables, fitted_on)

        return self._tables("tournaments", read)

    def classifier(self, profile: Profile, root: Path | None = None) -> Classifier:
        name = f"{profile.code}-classifier.npz"
        model = self._load(root / "models" / name if root else name, lambda path: Classifier.load(path, profile.tasks))
        model.fitted_on.require("noun vectors", self.knowledge.store.space)
        return model

    def classifiers(self, profile: Profile) -> dict[Task, Classifier]:
        """The package's own does a task that a folder's was not trained on."""
        own = self.classifier(profile)
        return {task: own if own.knows(task) else self.classifier(profile, SHIPPED) for task in profile.tasks}

    def link_rules(self, profile: Profile) -> dict[Task, LinkRules]:
        def read(_: Path) -> dict[Task, LinkRules]:
            models = self.classifiers(profile).items()
            return {task: LinkRules(self.knowledge.rules, profile.code, task, model.rules) for task, model in models}

        return self._load(f"{profile.code}-classifier.npz", read, "rules")

    def head_path(self, lang: str) -> Path:
        def read(head: Path) -> Path:
            if head.is_relative_to(SHIPPED) or "classes" in (stamp_of(head) or {}):
                return head
            logging.getLogger("kosoado").warning(
                f"{head} and its encoder were trained for an earlier kind of encoder, so the package's are used. "
                f"They stay on disk; to train them again: kosoado train {head.parent.parent} CORPUS "
                "--part encoder --part ranker",
            )
            return SHIPPED / "models" / head.name

        return self._load(f"{lang}-head.onnx", read, "path")

    def encoder_path(self, lang: str, *, verify: bool = False) -> Path:
        return self._load(
            self.head_path(lang), lambda head: self._encoder_under(head, lang, verify), f"encoder {verify}"
        )

    def _encoder_under(self, head: Path, lang: str, verify: bool) -> Path:
        """A head runs only on the encoder that it was fitted on."""
        folder, names = self.knowledge.folder, (f"models/{lang}-encoder.onnx", "models/encoder.onnx")
        if head.is_relative_to(SHIPPED) and not verify:
            return next((SHIPPED / name for name in names if (SHIPPED / name).exists()), SHIPPED / names[0])
        wanted = (stamp_of(head) or {}).get("encoder")
        encoders = (root / name for root in (folder.path, *folder.below) for name in names)
        if found := next((path for path in encoders if path.exists() and hash_of(path) == wanted), None):
            return found
        raise KnowledgeError(
            f"the encoder that {head} was fitted on is damaged, changed or gone: put it back, or delete the head "
            "to use the package's own; if it is the package's, reinstall kosoado"
        )

    def encoder(self, profile: Profile) -> Encoder:
        path = self.encoder_path(profile.code)  # the languages may share it, and each has its own style
        return self._load(path, lambda path: Encoder(path, profile.encoder, self._threads), profile.code)

    def head(self, profile: Profile) -> Head:
        return self._load(self.head_path(profile.code), lambda path: Head(path, profile.relations, self._threads))
