"""What the user's dictionary says of entities. Its types and aliases bind."""

import numpy as np

from kosoado.core.terms import ENTITY_TYPES
from kosoado.discourse.conventions import TERM_TYPES, TYPES, Fact, Mentions, of_terms
from kosoado.phrases.table import Table

BY_DICTIONARY = 0.99


def with_terms(mentions: Mentions, table: Table) -> Mentions:
    """A pronoun may stand for almost any noun, but not for a term whose type it does not fit."""
    if not table.flag("term_type").any():
        return mentions
    types = table["term_type"].map(lambda name: ENTITY_TYPES.index(name) if name else -1)
    pronoun, animacy, bits = table["pronoun"], table["animacy"], 1 << types.clip(0)
    is_personal = pronoun.isin("first", "second") | np.where(
        animacy.is_set, animacy.isin("animate"), pronoun.isin("third")
    )
    is_impersonal = pronoun.isin("locative") | np.where(
        animacy.is_set, animacy.isin("inanimate"), pronoun.isin("demonstrative")
    )
    fits = np.select(
        [types >= 0, pronoun.is_set & is_personal, pronoun.is_set & is_impersonal],
        [bits, int(Fact.PERSON | Fact.ORGANIZATION), TYPES & ~int(Fact.PERSON)],
        TYPES,
    )
    facts = np.where(types >= 0, mentions.facts & ~TYPES | bits, mentions.facts) & ~TERM_TYPES | of_terms(fits)
    return mentions._replace(facts=facts, type=np.where(types >= 0, types, mentions.type))


def has_aliases(table: Table) -> np.ndarray:
    """Mentions of an entity that the dictionary gives several names."""
    return table["term"].map(lambda name: bool(name) and name in table.knowledge.dictionary.main_names, bool)


def aliases(table: Table) -> dict[int, int]:
    """Each such mention but the first, with the one before it."""
    latest, found = dict[tuple[int, str], int](), {}
    rows = np.flatnonzero(has_aliases(table))
    for row in rows[np.argsort(table.rank[rows])].tolist():
        key = int(table.document[row]), table.traits[row].term
        if key in latest:
            found[row] = latest[key]
        latest[key] = row
    return found
