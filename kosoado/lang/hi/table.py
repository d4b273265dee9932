"""What the gazetteers, the verb and the quotation marks say about each Hindi phrase."""

from functools import cached_property

import numpy as np

from kosoado.core.arrays import of
from kosoado.core.terms import ENTITY_TYPES
from kosoado.phrases.table import Table

_ANIMACIES = ("", "animate", "inanimate", "organisation", "either")
_OF_TERMS = dict.fromkeys(ENTITY_TYPES, "inanimate") | {"person": "animate", "organization": "organisation"}
_GENDERS = ("", "m", "f")
_NAME_GENDERS = {"hi/masculine-names": 1, "hi/feminine-names": 2}


class HindiTable(Table):
    def define_columns(self) -> None:
        is_pronoun = self.flag("pronoun")
        is_noun = self.is_noun & ~is_pronoun
        named, given = _given_names(self)
        verdicts = [
            *((is_noun & self["term_type"].isin(kind), animacy) for kind, animacy in _OF_TERMS.items()),
            (is_noun & self.is_listed("hi/inanimate-nouns"), "inanimate"),
            (is_noun & self.is_listed("hi/organisations"), "organisation"),
            (is_noun & (self.is_listed("hi/animate-nouns", *_NAME_GENDERS) | (given > 0)), "animate"),
            *(
                (is_pronoun & self.is_listed(f"hi/{kind}-pronouns"), kind)
                for kind in ("animate", "inanimate", "either")
            ),
        ]
        self.define(
            "animacy",
            np.select([mask for mask, _ in verdicts], [_ANIMACIES.index(kind) for _, kind in verdicts]),
            _ANIMACIES,
        )
        self.define("agent", is_noun & self["animacy"].isin("animate", "organisation"))

        tagged, relation = self.parsed("gender").map(_GENDERS.index), self.parsed("relation")
        # A verb agrees with its subject unless a postposition blocks it.
        by_verb = np.where(relation.isin("k1") & ~self.flag("case") & (self.predicate >= 0), tagged[self.predicate], 0)
        self.define("verb_gender", by_verb, _GENDERS)
        self.define(
            "gender",
            np.select([is_pronoun, given > 0, is_noun & (named > 0)], [by_verb, given, named], tagged),
            _GENDERS,
        )
        self.define(
            "relation", np.where(self._is_conjunct, relation.codes[self.parent], relation.codes), relation.values
        )

    @cached_property
    def _is_conjunct(self) -> np.ndarray:
        """Conjuncts hang from their conjunction, and take over its role."""
        return self.is_noun & self.parsed("relation").isin("ccof") & of(self.parent, ~self.is_verbal)

    @cached_property
    def conjunct(self) -> np.ndarray:
        rows, following = np.flatnonzero(self._is_conjunct), np.full(len(self.rows), -1)
        rows = rows[np.argsort(self.parent[rows], kind="stable")]
        continues = self.parent[rows[:-1]] == self.parent[rows[1:]]
        following[rows[:-1][continues]] = rows[1:][continues]
        return following

    @cached_property
    def is_main(self) -> np.ndarray:
        return (self.parent < 0) | ((self.predicate < 0) & self.is_verbal)

    @cached_property
    def is_subject(self) -> np.ndarray:
        return self.is_noun & self["relation"].isin("k1", "k4a")

    @cached_property
    def is_genitive(self) -> np.ndarray:
        return self["case"].isin("का")

    @cached_property
    def is_parallel(self) -> np.ndarray:
        return self["relation"].isin("ccof")

    @cached_property
    def governor(self) -> np.ndarray:
        return np.where(self["relation"].isin("r6"), -1, self.predicate)

    @cached_property
    def quotation(self) -> np.ndarray:
        return self.voices.marked + 1


def _given_names(table: Table) -> tuple[np.ndarray, np.ndarray]:
    """The gender of a head that is a given name, and that of a given name before a surname."""
    entries = table.knowledge.gazetteers.entries
    named = table.entries.map(lambda found: sum({_NAME_GENDERS.get(entry.gazetteer, 0) for entry in found}) % 3)
    given = np.zeros(len(table.rows), np.int64)
    for row in np.flatnonzero(table.flag("name") & ~table.is_listed("hi/organisations")).tolist():
        phrase = table.phrases[row]
        if 0 < phrase.shape.head - phrase.shape.first <= 2:
            word = table.sentences[table.sentence[row]].words[phrase.start + phrase.shape.first]
            given[row] = max(
                (_NAME_GENDERS.get(e.gazetteer, 0) for e in entries("hi", word.text, word.text)), default=0
            )
    return named, given * ~table.is_listed("hi/inanimate-nouns")
