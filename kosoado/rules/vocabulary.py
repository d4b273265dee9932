"""The words of the rule language. docs/rules.md defines each."""

from kosoado.document import Traits
from kosoado.terms import EXOPHORS, PROPERTIES

FLAGS = (
    *(name for name, default in Traits._field_defaults.items() if default is False),
    *("main", "adnominal", "in_compound", "coordinated", "parenthetical", "quoted", "first_sentence"),
)
TEXTS = (
    *(name for name, default in Traits._field_defaults.items() if default == ""),
    *("relation", "name", "animacy", "verb_gender", "property"),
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

LOCATIONS = (*(f"L{number}" for number in range(1, 21)), "own", "head", "far")
PAIR_CHOICES = {"location": LOCATIONS, "exophor": (*EXOPHORS, "none")}
PAIR_FLAGS = ("before", "same_clause", "same_quotation")
PAIR_KEYS = ("anaphor", "candidate", "same", "different", "sentences_apart", *PAIR_CHOICES, *PAIR_FLAGS)
