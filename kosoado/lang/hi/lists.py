"""The closed classes of `lists.toml`."""

from typing import NamedTuple

from kosoado.core.wordlists import WordLists

LISTS = WordLists(__file__)
LETTERS = "\u0900-\u0963\u0970-\u097f"


class Pronoun(NamedTuple):
    kind: str
    lemma: str
    number: str
    postposition: str  # fused into the form


def _forms(
    kind: str,
    lemma: str,
    number: str = "",
    direct: str = "",
    oblique: str = "",
    possessive: str = "",
    irregular: dict[str, str] | None = None,
) -> dict[str, Pronoun]:
    forms = {stem + marker: marker for stem in oblique.split() for marker in ("", *LISTS.words("fused_postpositions"))}
    forms |= {possessive + ending: marker for ending, marker in LISTS["possessive_endings"].items() if possessive}
    forms |= (irregular or {}) | dict.fromkeys(direct.split(), "")
    return {form: Pronoun(kind, lemma, number, marker) for form, marker in forms.items()}


PRONOUNS = {form: pronoun for paradigm in LISTS["pronouns"] for form, pronoun in _forms(**paradigm).items()}
GENITIVES, HONORIFICS, NEGATIONS, ABBREVIATIONS = map(
    LISTS.words, ("genitives", "honorifics", "negations", "abbreviations")
)
AGENT_SUFFIXES, UNIVERSAL_TAGS, UNIVERSAL_RELATIONS = map(
    LISTS.classes, ("agent_suffixes", "universal_tags", "universal_relations")
)


def dictionary_forms(word: str) -> list[str]:
    """The folded word, then each dictionary form that it could be an inflection of."""
    return [word, *(word[: -len(ending)] + base for ending, base in LISTS["noun_endings"] if word[1:].endswith(ending))]
