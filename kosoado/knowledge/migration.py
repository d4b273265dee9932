"""Format 1 to 2: a folder of whole copies becomes a layer that says the same."""

import shutil
from dataclasses import replace
from pathlib import Path

from kosoado.db.folder import GAZETTEERS, MANIFEST, RULES, SHIPPED, STORE, Folder, stub_of
from kosoado.db.layers import as_layer, store_of
from kosoado.db.store import write_store
from kosoado.rules.compiling import compile_rules
from kosoado.rules.gazetteers import compile_gazetteer
from kosoado.rules.loading import text_of
from kosoado.rules.vocabulary import Scopes

ORIGINALS = "format-1"


def migrate(folder: Folder, scopes: Scopes) -> None:
    """The files as they were stay in `ORIGINALS`. They are what is read, so a stopped migration can be run again."""
    with folder.locked():
        shipped = Folder().files(RULES) | Folder().files(GAZETTEERS)
        copies = [name for name in shipped if (folder.path / name).exists()]
        if not (originals := folder.path / ORIGINALS).exists():
            for name in copies:
                shutil.copyfile(folder.path / name, folder.work(f"migrate/{Path(name).parent}") / Path(name).name)
            folder.work("migrate").replace(originals)
        if (folder.path / STORE).exists():
            write_store(folder.path / STORE, as_layer(store_of(folder)))
        own_rules = [originals / name if name in copies else paths[-1] for name, paths in folder.files(RULES).items()]
        kept = {rule.id for path in own_rules for rule in compile_rules(text_of(path), str(path), scopes)}
        for name in (name for name in copies if text_of(originals / name).strip()):
            ours = originals / name
            changes = (
                _words(ours, SHIPPED / name) if name.endswith(".txt") else _rules(ours, SHIPPED / name, kept, scopes)
            )
            folder.write(name, stub_of(name) + changes)
        folder.write(MANIFEST, (SHIPPED / MANIFEST).read_text("utf-8"))


def _words(ours: Path, shipped: Path) -> str:
    lines, own = text_of(ours).split("\n"), compile_gazetteer(text_of(ours), ours)
    theirs = compile_gazetteer(text_of(shipped), shipped)
    added = [lines[line - 1] for line in sorted(line for word, (_, line) in own.items() if word not in theirs)]
    return "".join(f"{line}\n" for line in (*added, *(f"-{word}" for word in sorted(theirs.keys() - own.keys()))))


def _rules(ours: Path, shipped: Path, kept: set[str], scopes: Scopes) -> str:
    own, theirs = (compile_rules(text_of(path), "", scopes) for path in (ours, shipped))
    lines, unchanged = text_of(ours).split("\n"), [replace(rule, line=0) for rule in theirs]
    changes = [f'[[rule]]\nid = "{rule.id}"\noff = true' for rule in theirs if rule.id not in kept]
    for rule, stop in zip(own, [*(rule.line - 1 for rule in own[1:]), len(lines)], strict=False):
        if replace(rule, line=0) not in unchanged:
            header, *body = lines[rule.line - 1 : stop]
            needs_lang = rule.lang != theirs[0].lang and not any(line.strip().startswith("lang") for line in body)
            changes.append("\n".join([header, *[f'lang = "{rule.lang}"'] * needs_lang, *body]).strip())
    return "".join(f"\n{change}\n" for change in changes)
