"""Hindi pronouns and postpositions, in folded spelling."""

from typing import NamedTuple


class Pronoun(NamedTuple):
    kind: str
    lemma: str
    number: str
    postposition: str  # fused into the form
    oblique: bool


_FUSED = {"ने": "ने", "को": "को", "से": "से", "में": "में", "पर": "पर", "का": "का", "की": "की", "के": "के"}
_POSSESSIVE = {"ा": "का", "ी": "की", "े": "के"}
# kind, lemma, number, direct forms, oblique stems, possessive stem, irregular forms
_PARADIGMS: list[tuple[str, str, str, str, str, str, dict[str, str]]] = [
    ("third", "वह", "sg", "वह वो वही", "उस उसी", "", {"उसे": "को"}),
    ("third", "वे", "pl", "वे", "उन उन्हीं", "", {"उन्हें": "को", "उन्हे": "को", "उन्होंने": "ने", "उन्होने": "ने"}),
    ("demonstrative", "यह", "sg", "यह यही", "इस इसी", "", {"इसे": "को"}),
    ("demonstrative", "ये", "pl", "ये", "इन इन्हीं", "", {"इन्हें": "को", "इन्हे": "को", "इन्होंने": "ने"}),
    ("relative", "जो", "", "जो", "", "", {}),
    ("relative", "जिस", "sg", "", "जिस", "", {"जिसे": "को"}),
    ("relative", "जिन", "pl", "", "जिन", "", {"जिन्हें": "को", "जिन्होंने": "ने"}),
    ("relative", "जहां", "", "जहां", "", "", {}),
    ("first", "मैं", "sg", "मैं मै", "मुझ", "मेर", {"मुझे": "को", "मैंने": "ने", "मैने": "ने"}),
    ("first", "हम", "pl", "हम", "हम", "हमार", {"हमें": "को"}),
    ("second", "तू", "sg", "तू", "तुझ", "तेर", {"तुझे": "को", "तूने": "ने"}),
    ("second", "तुम", "", "तुम", "तुम", "तुम्हार", {"तुम्हें": "को", "तुम्हे": "को"}),
    ("second", "आप", "", "आप", "आप", "", {}),
    ("reflexive", "अपना", "", "", "", "अपन", {}),
    ("reflexive", "खुद", "", "खुद स्वयं", "", "", {}),
    ("locative", "वहां", "", "वहां वहीं", "", "", {}),
    ("locative", "यहां", "", "यहां यहीं", "", "", {}),
]


def _pronouns() -> dict[str, Pronoun]:
    pronouns: dict[str, Pronoun] = {}
    for kind, lemma, number, direct, oblique, possessive, irregular in _PARADIGMS:
        forms = {stem + ending: marker for stem in oblique.split() for ending, marker in {"": "", **_FUSED}.items()}
        forms |= {possessive + ending: marker for ending, marker in _POSSESSIVE.items() if possessive} | irregular
        pronouns |= {form: Pronoun(kind, lemma, number, marker, True) for form, marker in forms.items()}
        pronouns |= {form: Pronoun(kind, lemma, number, "", False) for form in direct.split()}
    return pronouns


PRONOUNS = _pronouns()
GENITIVES = frozenset({"का", "की", "के"})
AGENT_SUFFIXES = {"वाला": "वाला", "वाले": "वाला", "वालों": "वाला", "वाली": "वाली"}  # with their lemmas
HONORIFICS = frozenset({"जी", "साहब", "साहिब", "साहिबा", "महोदय"})
NEGATIONS = frozenset({"नहीं", "न", "मत", "ना"})
# Endings of inflected nouns, and what the dictionary form has in their place.
NOUN_ENDINGS = (
    ("ियों", "ी"), ("ियां", "ी"), ("ियों", "ि"), ("ियां", "ि"), ("ियों", "िया"), ("ियां", "िया"), ("इयों", "ई"), ("इयां", "ई"),
    ("ुओं", "ू"), ("ुएं", "ू"), ("ओं", ""), ("एं", ""), ("यें", ""), ("ओं", "आ"), ("ए", "आ"), ("ए", "या"),
    ("ों", ""), ("ों", "ा"), ("ें", ""), ("े", "ा"), ("ो", "ा"), ("जी", ""),
)  # fmt: skip


def dictionary_forms(word: str) -> list[str]:
    """The folded word, then each dictionary form that it could be an inflection of."""
    return [word, *(word[: -len(ending)] + base for ending, base in NOUN_ENDINGS if word[1:].endswith(ending))]
