"""Compiles a TOML rule file into checked conditions, which are plain data and are never executed."""

import difflib
import math
import re
import tomllib
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from kosoado.core.errors import KnowledgeError
from kosoado.core.terms import PROPERTIES
from kosoado.core.text import fold, squeezed
from kosoado.rules import vocabulary

MAX_NESTING = 12
MAX_VALUE = 1000
# [key, operand]: the operand is values, a condition or conditions, as the key needs.
type Condition = list[Any]

_HEADER = re.compile(r"""\s*\[\[\s*["']?rule["']?\s*\]\]""")
_KEYS = ("id", "description", "source", "example", "lang", "roles", "when", "link", "off", *PROPERTIES)


@dataclass(frozen=True)
class Rule:
    id: str
    file: str
    line: int
    description: str
    source: str
    example: str
    lang: str
    roles: list[str]  # empty for a property rule
    when: Condition  # empty where the rule only switches a shipped one off
    outcomes: list[list[float]]  # [possibility, value] for each property, or for the link
    look_ups: list[list[str]]  # [key, name] of the gazetteers and thesaurus classes that it needs


class _Fault(Exception):
    def __init__(self, key: str, cause: str) -> None:
        self.key, self.cause = key, cause


def compile_rules(text: str, file: str, scopes: vocabulary.Scopes) -> list[Rule]:
    lines = text.split("\n")
    headers = [number for number, line in enumerate(lines, 1) if _HEADER.match(line)]
    try:
        parsed = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        line, cause = error.lineno, error.msg
        header = max((header for header in headers if header <= line), default=len(lines))
        name = re.search(r"""^\s*id\s*=\s*["']([^"'\n]+)""", "\n".join(lines[header:]), re.MULTILINE)
        if re.search("[\u3000\xa0“”＝]", lines[min(line, len(lines)) - 1]):
            cause += '; the line has a full-width or no-break space, ＝ or “, where TOML needs a plain space, = or "'
        raise rule_error(file, line, name[1] if name else None, f"not valid TOML: {cause}") from None
    except RecursionError:
        raise rule_error(file, 1, None, f"conditions nest more than {MAX_NESTING} deep") from None
    rules: list[Rule] = []
    start, stop, name = 1, len(lines) + 1, None
    try:
        for key in parsed:
            _choose(key, key, ("lang", "rule"), "key")
        tables = parsed.get("rule", [])
        if not isinstance(tables, list) or len(tables) != len(headers):
            raise _Fault("rule", "begin each rule with a line that says [[rule]]")
        for table, start, stop in zip(tables, headers, [*headers[1:], len(lines) + 1], strict=False):  # noqa: B007
            name = table.get("id")
            rules.append(
                _Compiler().rule({"lang": parsed.get("lang", next(iter(scopes)))} | table, scopes, file, start)
            )
    except _Fault as fault:
        mention = re.compile(rf"^[^#]*(?<![\w-]){re.escape(fault.key)}(?![\w-])")
        own = (n for n in range(start, stop) if not re.match(r"\s*(id|description|example)\s*=", lines[n - 1]))
        line = next((number for number in own if mention.match(lines[number - 1])), start)
        raise rule_error(file, line, name, fault.cause) from None
    return rules


def rule_error(file: object, line: int, name: object, cause: str) -> KnowledgeError:
    return KnowledgeError(f"{file}, line {line}{f', rule {name!r}' if name else ''}: {cause}")


def suggestion(word: str, known: Collection[str]) -> str:
    if close := difflib.get_close_matches(word[:60], known, 1):
        return f"did you mean {close[0]!r}?"
    return f"choose from {', '.join(sorted(known))}" if len(known) < 80 else "see docs/rules.md"


def _choose(key: str, value: str, known: Collection[str], what: str) -> str:
    if value not in known:
        raise _Fault(key, f"unknown {what} {value!r}; {suggestion(value, known)}")
    return value


def _listed(key: str, value: Any, kind: type) -> list[Any]:
    values = value if isinstance(value, list) else [value]
    if not values or any(type(each) is not kind for each in values):
        needed = {str: "a quoted word", int: "a whole number", dict: "a table of conditions"}[kind]
        raise _Fault(key, f"{key} needs {needed}, or a list of them")
    return values


def _flag(key: str, value: Any) -> bool:
    if not isinstance(value, bool):
        raise _Fault(key, f"{key} needs true or false")
    return value


def _outcome(key: str, value: Any) -> list[float]:
    is_pair = isinstance(value, list) and len(value) == 2 and all(type(each) in (int, float) for each in value)
    if not is_pair or value[0] not in (0, 1) or not (abs(value[1]) <= MAX_VALUE and math.isfinite(value[1])):
        raise _Fault(key, f"{key} needs [possibility, value]: 0 or 1, then a number within ±{MAX_VALUE}")
    return list(value)


class _Compiler:
    def __init__(self) -> None:
        self._look_ups: list[list[str]] = []
        self._decides_property = False

    def rule(self, table: dict[str, Any], scopes: vocabulary.Scopes, file: str, line: int) -> Rule:
        for key in table:
            _choose(key, key, _KEYS, "key")
        texts = {key: table.get(key, "") for key in ("id", "description", "source", "example", "lang")}
        for key, value in texts.items():
            if not isinstance(value, str) or (key == "id" and not value.strip()):
                raise _Fault(key, f'{key} needs quoted text, as in {key} = "..."')
        scope = scopes[_choose("lang", texts["lang"], scopes, "language")]
        roles = [role.label for role in scope.roles]
        if _flag("off", table.get("off", False)):
            return Rule(**texts, file=file, line=line, roles=[], when=[], outcomes=[], look_ups=[])
        self._decides_property = any(name in table for name in PROPERTIES)
        if self._decides_property == ("link" in table):
            raise _Fault(
                "link", "give either link = [possibility, value], or figures for indefinite, definite and generic"
            )
        if "when" not in table:
            raise _Fault("when", "the rule has no condition: add one under `when`")
        if self._decides_property and ("roles" in table or not scope.has_properties):
            raise _Fault("roles", "a property rule is for Japanese, and has no roles")
        if self._decides_property:
            chosen, outcomes = [], [_outcome(name, table.get(name, [1, 0])) for name in PROPERTIES]
        else:
            chosen = [
                _choose("roles", role, roles, "role") for role in _listed("roles", table.get("roles", list(roles)), str)
            ]
            outcomes = [_outcome("link", table["link"])]
        when = self._condition("when", table["when"], [], of_pair=not self._decides_property)
        return Rule(**texts, file=file, line=line, roles=chosen, when=when, outcomes=outcomes, look_ups=self._look_ups)

    def _condition(self, key: str, table: Any, path: list[str], *, of_pair: bool) -> Condition:
        if not isinstance(table, dict):
            raise _Fault(key, f"{key} needs a table of conditions, as in {key}.noun = true")
        if len(path) > MAX_NESTING:
            raise _Fault(key, f"conditions nest more than {MAX_NESTING} deep")
        return ["all", [[name, self._operand(name, value, path, of_pair)] for name, value in table.items()]]

    def _operand(self, key: str, value: Any, path: list[str], of_pair: bool) -> Any:
        of_phrase = (*vocabulary.FLAGS, *vocabulary.TEXTS, *vocabulary.LOOK_UPS, *vocabulary.RELATIONS)
        if of_pair and key in of_phrase and key not in vocabulary.PAIR_KEYS:
            raise _Fault(key, f"say whose {key} is meant: anaphor.{key} or candidate.{key}")
        _choose(key, key, (*vocabulary.LOGIC, *(vocabulary.PAIR_KEYS if of_pair else of_phrase)), "key")
        if key in ("all", "any"):
            return [self._condition(key, each, [*path, key], of_pair=of_pair) for each in _listed(key, value, dict)]
        if key in ("not", "anaphor", "candidate", *vocabulary.RELATIONS):
            return self._condition(key, value, [*path, key], of_pair=of_pair and key == "not")
        if key in (*vocabulary.FLAGS, *vocabulary.PAIR_FLAGS):
            return _flag(key, value)
        if key == "sentences_apart":
            return _listed(key, value, int)
        if key == "entity":
            return [squeezed(name) for name in _listed(key, value, str)]
        if key in ("same", "different"):
            return [
                _choose(key, name, (*vocabulary.TEXTS, *vocabulary.FLAGS), "attribute")
                for name in _listed(key, value, str)
            ]
        if of_pair and key in vocabulary.PAIR_CHOICES:
            return [_choose(key, each, vocabulary.PAIR_CHOICES[key], key) for each in _listed(key, value, str)]
        if key in vocabulary.LOOK_UPS:
            self._look_ups += [[key, name] for name in _listed(key, value, str)]
            return _listed(key, value, str)
        steps = [step for step in path if step in vocabulary.RELATIONS]
        if key == "property" and self._decides_property and not (steps and set(steps) <= set(vocabulary.LEFTWARD)):
            raise _Fault(
                key, f"a property is known only to the left: reach it through {', '.join(vocabulary.LEFTWARD)}"
            )
        return self._matchers(key, value)

    def _matchers(self, key: str, value: Any) -> dict[str, list[str]]:
        if isinstance(value, dict) and value:
            for matcher in value:
                _choose(matcher, matcher, vocabulary.MATCHERS, "key")
            return {matcher: [fold(each) for each in _listed(matcher, words, str)] for matcher, words in value.items()}
        if value is True:
            return {"any": []}
        words = [""] if value is False else [fold(word.strip()) for word in _listed(key, value, str)]
        for word in words if key in vocabulary.CHOICES else ():
            _choose(key, word, ("", *vocabulary.CHOICES[key]), key)
        return {"is": words}
