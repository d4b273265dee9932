"""Reads a folder's `dictionary.tsv`, as an editor or a spreadsheet saves it."""

from collections.abc import Iterator
from pathlib import Path

from kosoado.core.batching import without_garbage_collection
from kosoado.core.dictionary import NO_TERMS, Dictionary, Listing
from kosoado.core.errors import KnowledgeError
from kosoado.core.prose import LONGEST_NOUN
from kosoado.core.terms import ENTITY_TYPES
from kosoado.core.text import squeezed
from kosoado.db.folder import DICTIONARY, DICTIONARY_COLUMNS, Folder
from kosoado.inputs.tables import delimited_rows, named_rows
from kosoado.rules.compiling import rule_error, suggestion
from kosoado.rules.loading import as_knowledge_error

_TYPES = {name: name for name in ("", *ENTITY_TYPES)} | {"organisation": "organization", "location": "place"}


def load_dictionary(folder: Folder) -> Dictionary:
    if not (path := folder.find(DICTIONARY)).exists():
        return NO_TERMS
    listings: dict[str, Listing] = {}
    aliases: dict[str, str] = {}
    with as_knowledge_error(), without_garbage_collection():
        for listing in _listings(path):
            key = squeezed(listing.term)
            if key in listings:
                listing = _joined(listings[key], listing, path)
            listings[key] = listing
            if listing.name != listing.term and (main := squeezed(listing.name)) != key:
                aliases[key] = main
        _join_aliases(listings, aliases, path)
    return Dictionary(listings)


def _listings(path: Path) -> Iterator[Listing]:
    """Each one's `name` is still its `same_as`."""
    rows = named_rows(delimited_rows(path, None, "\t,;"), DICTIONARY_COLUMNS, 1, str(path))
    for line, (term, kind, same_as) in rows:
        if not term and (kind or same_as):
            raise rule_error(path, line, None, "the row has no term")
        if kind not in _TYPES and (kind := squeezed(kind).lower()) not in _TYPES:
            raise rule_error(path, line, None, f"unknown type {kind!r}; {suggestion(kind, ENTITY_TYPES)}")
        if len(term) > LONGEST_NOUN or "\n" in term + same_as or "\t" in term:
            cause = f"a term is one line of up to {LONGEST_NOUN} letters; check the row's quotation marks"
            raise rule_error(path, line, None, cause)
        if not (kind or same_as) and term.partition(" ")[2].strip() in ENTITY_TYPES:
            raise rule_error(path, line, None, "put a tab between the term and its type, and not spaces")
        if term:
            yield Listing(term, same_as or term, _TYPES[kind], line)


def _joined(first: Listing, second: Listing, path: Path) -> Listing:
    """Two rows for one term may add to each other, but not differ."""
    names = {squeezed(each.name): each.name for each in (first, second) if each.name != each.term}
    if len(names) > 1:
        raise rule_error(path, second.line, None, f"line {first.line} makes {first.term} the same as {first.name}")
    return first._replace(name=next(iter(names.values()), first.term), type=_common_type(first, second, path))


def _common_type(first: Listing, second: Listing, path: Path) -> str:
    if first.type and second.type and first.type != second.type:
        cause = f"{second.term} has the type {second.type}, but line {first.line} gives it {first.type}: keep one"
        raise rule_error(path, second.line, None, cause)
    return first.type or second.type


def _join_aliases(listings: dict[str, Listing], aliases: dict[str, str], path: Path) -> None:
    """A main name needs no row of its own, and an entity's type may stand in any of its rows."""
    for key, main in aliases.items():
        if main not in listings:
            listings[main] = listings[key]._replace(term=listings[key].name)
    roots = {key: _root(key, aliases, listings, path) for key in aliases}
    for key, root in roots.items():
        if listings[key].type:
            listings[root] = listings[root]._replace(type=_common_type(listings[root], listings[key], path))
    for key, root in roots.items():
        listings[key] = Listing(listings[key].term, listings[root].term, listings[root].type, listings[key].line)


def _root(key: str, aliases: dict[str, str], listings: dict[str, Listing], path: Path) -> str:
    passed = {key: None}
    while (key := aliases[key]) in aliases:
        if key in passed:
            circle = " → ".join(listings[each].term for each in (*passed, key))
            raise KnowledgeError(
                f"{path}, line {listings[key].line}: same_as goes round ({circle}); leave it empty for the main name"
            )
        passed[key] = None
    return key
