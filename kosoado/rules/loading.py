"""Rule and gazetteer files are the truth; the store keeps them compiled, under their hashes."""

import hashlib
import json
from collections.abc import Callable, Collection
from dataclasses import asdict
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Table, select

from kosoado.db import schema
from kosoado.db.folder import SHIPPED, Folder
from kosoado.db.store import damaged
from kosoado.errors import InputError, KnowledgeError
from kosoado.files import read_text
from kosoado.rules.gazetteers import Gazetteers, compile_gazetteer
from kosoado.rules.language import Rule, compile_rules, rule_error, suggestion


def _text_of(path: Path) -> str:
    try:
        text = read_text(path, "utf-8" if path.is_relative_to(SHIPPED) else None)
    except InputError as error:  # --encoding is for the texts, and is no cure here
        raise KnowledgeError(f"{str(error).partition(';')[0]}: save it as UTF-8") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


class CompiledFiles:
    def __init__(self, folder: Folder, connection: Connection, classes: Callable[[], Collection[str]]) -> None:
        self._stale: dict[Table, list[dict[str, str]]] = {}
        files = folder.files("gazetteers/*/*.txt")
        lists = self._load(connection, schema.gazetteers, files, lambda text, _: compile_gazetteer(text))
        names = {file: file.removeprefix("gazetteers/").removesuffix(".txt") for file in files}
        self.gazetteers = Gazetteers({names[f]: lists[f] for f in files}, {names[f]: files[f] for f in files})

        files = folder.files("rules/*.toml")
        rules = self._load(
            connection,
            schema.rules,
            files,
            lambda text, path: [asdict(rule) | {"file": ""} for rule in compile_rules(text, str(path))],
        )
        self.rules = [Rule(**rule | {"file": str(files[file])}) for file in files for rule in rules[file]]
        self._check(classes)

    def _load(
        self, connection: Connection, table: Table, files: dict[str, Path], compile_text: Callable[[str, Path], Any]
    ) -> dict[str, Any]:
        stored = {(row.file, row.hash): row.entries for row in connection.execute(select(table))}
        hashes = {file: hashlib.sha256(path.read_bytes()).hexdigest() for file, path in files.items()}
        compiled = {}
        for file, path in files.items():
            entries = stored.get((file, hashes[file]))
            try:
                compiled[file] = json.loads(entries) if entries else compile_text(_text_of(path), path)
            except json.JSONDecodeError as error:
                raise damaged(f"the store's table {table.name}", error) from None
        if stored.keys() != set(hashes.items()):
            self._stale[table] = [{"file": file, "hash": hashes[file], "entries": compiled[file]} for file in files]
        return compiled

    def _check(self, classes: Callable[[], Collection[str]]) -> None:
        """What one file cannot check alone."""
        seen: dict[str, Rule] = {}
        for rule in self.rules:
            if (first := seen.setdefault(rule.id, rule)) is not rule:
                raise rule_error(rule.file, rule.line, rule.id, f"{first.file}, line {first.line} has this id too")
            for key, name in rule.look_ups:
                what, known = ("gazetteer", self.gazetteers.lists) if key == "list" else ("thesaurus class", classes())
                # The Hindi lists are for non-commercial use, and may have been deleted.
                if name not in known and (key != "list" or (SHIPPED / "gazetteers" / rule.lang).exists()):
                    raise rule_error(
                        rule.file, rule.line, rule.id, f"unknown {what} {name!r}; {suggestion(name, known)}"
                    )

    @property
    def store_is_stale(self) -> bool:
        return bool(self._stale)

    def update_store(self, connection: Connection) -> None:
        for table, rows in self._stale.items():
            connection.execute(table.delete())
            for row in rows:
                connection.execute(table.insert(), row | {"entries": json.dumps(row["entries"], ensure_ascii=False)})
