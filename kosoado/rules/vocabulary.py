"""The words of the rule language. docs/rules.md defines each."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from kosoado.core.document import Traits, Word
from kosoado.core.terms import ENTITY_TYPES, LOCATIONS, PARTIES, PROPERTIES, SPECIALS, Role

type CitationForms = Callable[[Word], Sequence[str]]


class Scope(NamedTuple):
    """What a language's rules and gazetteers can speak of."""

    roles: tuple[Role, ...]
    has_properties: bool = False
    dictionary_forms: Callable[[str], list[str]] = lambda word: [word]  # a folded word, then what it may inflect
    exclusive_lists: Sequence[Sequence[str]] = ()  # pairs of gazetteers that share no word
    overruling_lists: Sequence[str] = ()  # others that say what a noun is, as those pairs do
    citation_forms: CitationForms = lambda word: [word.lemma]  # how a user may write a word of the text
    values: Mapping[str, Collection[str]] = {}  # all that some attributes ever have in this language


type Scopes = Mapping[str, Scope]  # by language. The first is that of a rule file that names none

_PARTIES = tuple(role.label for role in PARTIES)
FLAGS = (
    *(name for name, default in Traits._field_defaults.items() if default is False),
    *("main", "adnominal", "in_compound", "coordinated", "parenthetical", "quoted", "first_sentence"),
    *("in_turn", "listed_by_user"),
)
TEXTS = (
    *(name for name, default in Traits._field_defaults.items() if default == ""),
    *("relation", "name", "animacy", "verb_gender", "property", "party"),
)
CHOICES = {
    "predicate_type": ("verb", "adjective", "copula", "verbal_noun"),
    "pronoun": (
        "first",
        "second",
        "third",
        "reflexive",
        "demonstrative",
        "locative",
        "relative",
        "determiner",
        "interrogative",
    ),
    "tense": ("past", "present"),
    "modality": ("desire", "request", "conjecture", "duty", "volition", "question"),
    "benefactive": ("give", "given", "receive"),
    "politeness": ("humble", "honorific", "polite"),
    "animacy": ("animate", "inanimate", "organisation", "either"),
    "gender": ("m", "f"),
    "verb_gender": ("m", "f"),
    "number": ("sg", "pl"),
    "property": PROPERTIES,
    "party": _PARTIES,
    "term_type": ENTITY_TYPES,
}
MATCHERS = ("starts", "ends", "contains")
LOOK_UPS = ("list", "class")
# Only through these may a property rule ask for `property`, which is decided from left to right.
LEFTWARD = (
    "child",
    "modifier",
    "clause",
    "inside",
    "compound",
    "previous",
    "left",
    "recent",
    "most_recent",
    "earlier",
    "earlier_nearby",
)
RELATIONS = (*LEFTWARD, "parent", "predicate", "main_predicate", "previous_main_predicate", "sibling", "next")
LOGIC = ("all", "any", "not")

PAIR_CHOICES: dict[str, Collection[str]] = {"location": LOCATIONS, "exophor": SPECIALS, "party": _PARTIES}
PAIR_FLAGS = ("before", "same_clause", "same_quotation", "same_speaker")
PAIR_KEYS = ("anaphor", "candidate", "entity", "same", "different", "sentences_apart", *PAIR_CHOICES, *PAIR_FLAGS)
