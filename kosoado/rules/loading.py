"""A folder's rules and gazetteers, laid over the package's."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from kosoado.core.errors import InputError, KnowledgeError
from kosoado.core.files import read_text
from kosoado.db.folder import GAZETTEERS, RULES, SHIPPED, Folder, format_of
from kosoado.rules.compiling import Rule, compile_rules, rule_error, suggestion
from kosoado.rules.gazetteers import Entry, Gazetteers, Words, compile_gazetteer
from kosoado.rules.spellings import as_written
from kosoado.rules.vocabulary import Scopes


@contextmanager
def as_knowledge_error() -> Iterator[None]:
    """--encoding is for the texts, and is no cure for a folder's files."""
    try:
        yield
    except InputError as error:
        raise KnowledgeError(str(error).replace("name its encoding with --encoding, or ", "")) from None


def text_of(path: Path) -> str:
    with as_knowledge_error():
        text = path.read_text("utf-8") if path.is_relative_to(SHIPPED) else read_text(path)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _in_force(folder: Folder, pattern: str) -> list[tuple[str, Path, str]]:
    """Names, files and texts. An empty file takes the place of the shipped one, and so does any file of format 1."""
    found = []
    for name, paths in folder.files(pattern).items():
        top = text_of(paths[-1])
        adds = top.strip() and format_of(paths[-1].parents[name.count("/")]) > 1
        found += [*((name, path, text_of(path)) for path in paths[:-1] if adds), (name, paths[-1], top)]
    return found


def load_gazetteers(folder: Folder, scopes: Scopes) -> Gazetteers:
    lists: dict[str, Words] = {}
    own: dict[str, Words] = {}
    for file, path, text in _in_force(folder, GAZETTEERS):
        name, words = file.removeprefix("gazetteers/").removesuffix(".txt"), compile_gazetteer(text, path)
        listed = lists.setdefault(name, {})
        if listed and not path.is_relative_to(SHIPPED):
            for removal in [word for word in words if word.startswith("-")]:
                del words[removal]
                listed.pop(removal[1:].strip(), None)
        elif not path.is_relative_to(SHIPPED):  # what a whole copy keeps is still the package's word, not the user's
            words |= {word: place for word, place in shipped_words(name).items() if word in words}
        listed |= words
        own[name] = {} if path.is_relative_to(SHIPPED) else words
    for pair in (pair for scope in scopes.values() for pair in scope.exclusive_lists):
        for ours, other in (pair, pair[::-1]):  # the user's word overrules the package's
            for word in own.get(ours, {}).keys() - own.get(other, {}).keys():
                lists.get(other, {}).pop(word, None)
    added = [
        Entry(name, word, line, str(file))
        for name, words in own.items()
        if words
        for shipped in [shipped_words(name)]
        for word, (file, line) in words.items()
        if word not in shipped
    ]
    return Gazetteers(lists, scopes, added)


def shipped_words(gazetteer: str) -> Words:
    path = SHIPPED / f"gazetteers/{gazetteer}.txt"
    return compile_gazetteer(text_of(path), path) if path.exists() else {}


def load_rules(
    folder: Folder, scopes: Scopes, gazetteers: Gazetteers, classes: Callable[[], Collection[str]]
) -> list[Rule]:
    found = [rule for _, path, text in _in_force(folder, RULES) for rule in compile_rules(text, str(path), scopes)]
    shipped = {rule.id: rule for rule in found if rule.file.startswith(str(SHIPPED))}
    own: dict[str, Rule] = {}
    learnt = {rule.id: rule.when for rule in shipped_rules(scopes)} if len(found) > len(shipped) else {}
    for rule in (rule for rule in found if shipped.get(rule.id) is not rule):
        if (first := own.setdefault(rule.id, rule)) is not rule:
            raise rule_error(rule.file, rule.line, rule.id, f"{first.file}, line {first.line} has this id too")
        if not rule.when and rule.id not in learnt:
            raise rule_error(
                rule.file, rule.line, rule.id, f"no shipped rule has this id; {suggestion(rule.id, shipped)}"
            )
    # The shipped conditions, and copies of them, mean what they did when their weights were learnt.
    own = {
        name: rule if rule.when in ([], learnt.get(name)) else replace(rule, when=as_written(rule.when))
        for name, rule in own.items()
    }
    rules = [rule for rule in (shipped | own).values() if rule.when]
    for rule, (key, name) in ((each, look_up) for each in rules for look_up in each.look_ups):
        what, known = ("gazetteer", gazetteers.lists) if key == "list" else ("thesaurus class", classes())
        # A language's shipped lists may have been deleted for their licence.
        if name not in known and (key != "list" or any(each.startswith(f"{rule.lang}/") for each in known)):
            raise rule_error(rule.file, rule.line, rule.id, f"unknown {what} {name!r}; {suggestion(name, known)}")
    return rules


def shipped_rules(scopes: Scopes) -> list[Rule]:
    return [rule for path in sorted(SHIPPED.glob(RULES)) for rule in compile_rules(text_of(path), str(path), scopes)]
