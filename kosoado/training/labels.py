"""Checks a line of labels against the formats in docs/training.md."""

from typing import Any, get_args

from kosoado.core.terms import CASES, PARTIES, PROPERTIES, ROLES, SPECIALS
from kosoado.inputs.reading import Markup

LABELS = ("relations", "pronouns", "nouns", "anaphors")
_OFFSET = object()
_SPAN = {"start": _OFFSET, "end": _OFFSET}
# A list holds any number of its one shape, a tuple one of each, and a set gives the choices. `?` marks an optional key.
_SHAPE = {
    **dict.fromkeys(("text?", "source?", "field?", "sha256?"), str),
    "markup?": {*get_args(Markup)},
    "split?": {"train", "dev", "test"},
    "lines?": [(int, int)],
    "nouns?": [_SPAN | {"property": {*PROPERTIES}}],
    "pronouns?": [_SPAN | {"antecedents": [(_OFFSET, _OFFSET)]}],
    "non_referring?": [(_OFFSET, _OFFSET)],
    "entities?": [[(_OFFSET, _OFFSET)]],
    "anaphors?": [
        _SPAN
        | {
            "kind": {"zero", "direct", "indirect"},
            "role?": {role.label for role in CASES},
            "entity?": int,
            "exophor?": {*SPECIALS},
            "party?": {role.label for role in PARTIES},
        }
    ],
    "utterances?": [_SPAN | {"speaker": int, "addressee?": int}],
    **{f"{key}?": [(_OFFSET, _OFFSET)] for key in ("unattributed", "not_spoken")},
    "chains?": [[(_OFFSET, _OFFSET)]],
    "narrator?": int,
}
_CONVERTED = {
    "runs": [(_OFFSET, int)],
    "phrases": [list],
    "relations": [{"phrase": int, "role": {*ROLES}, "required": object, "accept": dict}],
    "definite_nps": [{"determiner": int, "phrase": int, "type": str, "accept": [str]}],
}
_NULLABLE = ("role", "entity", "exophor", "party", "addressee")
_CONTAINERS: dict[type, type] = {set: str, tuple: list, list: list, dict: dict}
_KINDS = {str: "a string", int: "a whole number", list: "a list", dict: "an object"}


def check_labels(gold: Any) -> None:
    """Raises a `ValueError` that names the fault."""
    if not isinstance(gold, dict) or not gold.keys() & LABELS:
        raise ValueError('no labels; expected "relations", "pronouns", "nouns" or "anaphors"')
    length = len(gold["text"]) if isinstance(gold.get("text"), str) else 1 << 62
    _check(gold, _SHAPE | (_CONVERTED if "relations" in gold else {}), "line", length)
    entities = range(len(gold.get("entities", ())))
    for item in gold.get("anaphors", ()):
        if not (item.keys() & {"exophor", "party"} if item.get("entity") is None else item["entity"] in entities):
            raise ValueError(
                'each of the anaphors needs an "exophor", a "party" or an "entity" that indexes "entities"'
            )
    parties = (item.get(role.label) for item in gold.get("utterances", ()) for role in PARTIES)
    if any(party is not None and party not in entities for party in parties):
        raise ValueError('the speaker and the addressee of each of the utterances must index "entities"')
    if "relations" in gold:
        _check_phrases(gold)


def _check_phrases(gold: Any) -> None:
    items = gold["relations"] + gold["definite_nps"]
    named = {str(run[1]) for run in gold["runs"]}
    named |= {str(each) for item in items for each in (item["phrase"], item.get("determiner", 0), *item["accept"])}
    if not gold["runs"] or named - {*map(str, range(len(gold["phrases"]))), *SPECIALS}:
        raise ValueError('"runs" must cover the text, and every phrase number must index "phrases"')


def _check(value: Any, shape: Any, name: str, length: int) -> None:
    kind: Any = int if shape is _OFFSET else _CONTAINERS.get(type(shape), shape)
    if not isinstance(value, kind):
        raise ValueError(f"{name} needs {_KINDS[kind]}, and has {value!r:.40}")
    if shape is _OFFSET and not 0 <= value <= length:
        raise ValueError(f"{name} has the offset {value}, which is outside the text; offsets count code points")
    match shape:
        case set() if value not in shape:
            raise ValueError(f"unknown {name} {value!r}; choose from {', '.join(sorted(shape))}")
        case tuple() if len(value) != len(shape):
            raise ValueError(f"{name} needs lists of {len(shape)} numbers")
        case tuple() | list():
            for index, item in enumerate(value):
                _check(item, shape[index % len(shape)], name, length)
        case dict():
            for key, inner in shape.items():
                if (bare := key.removesuffix("?")) in value and not (value[bare] is None and bare in _NULLABLE):
                    _check(value[bare], inner, bare, length)
                elif key == bare:
                    raise ValueError(f'each of the {name} needs "{key}"')
