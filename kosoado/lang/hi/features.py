"""What is known of a Hindi pronoun's candidates."""

import numpy as np

from kosoado.core.arrays import of
from kosoado.core.keys import PairSums
from kosoado.lang.hi import dialogue
from kosoado.phrases.pairs import Pairs
from kosoado.phrases.table import Table
from kosoado.scoring.features import Features, between, position


def pronouns(pairs: Pairs) -> Features:
    table, anaphor, other, in_text = pairs.table, pairs.anaphor, pairs.other, pairs.in_text
    speaks = of(table.predicate, table.is_listed("hi/speech-verbs"))
    speakers = between(pairs, speaks & table.is_subject)
    is_noun = table.is_noun & ~table.flag("pronoun")
    animate = table["animacy"].isin("animate")
    features = position(pairs) | {
        "distance in speakers": np.log1p(speakers),
        "distance in nouns": np.log1p(between(pairs, is_noun)),
        "distance in animate subjects": np.log1p(between(pairs, is_noun & animate & table.is_subject)),
        "distance in names": np.log1p(between(pairs, table.flag("name") & animate)),
        "syntax speaker": in_text & (speaks & table.is_subject)[other],
        "syntax nearest speaker": in_text & (speaks & table.is_subject)[other] & (speakers == 0),
        "distance in ergatives": np.log1p(between(pairs, table["case"].isin("ने"))),
        "distance in unquoted subjects": np.log1p(
            between(pairs, table.is_subject & ~table.flag("quoted") & ~table["animacy"].isin("inanimate"))
        ),
        "syntax same role": pairs.same(table["relation"].codes),
        "syntax same person": pairs.same(table["pronoun"].codes),
        "syntax subject above": in_text & table.is_subject[other] & _is_above(table, table.predicate[other], anaphor),
        "string mentions": in_text * np.log1p(table.earlier_mentions[other]),
        "string mentioned again": in_text & (table.next_mention[other] < anaphor),
    }
    for name, party in table.derived(dialogue.parties_of)._asdict().items():
        is_party = in_text & (party[anaphor] >= 0) & (table.lemma[party[anaphor]] == table.lemma[other])
        features |= {f"dialogue {name}": is_party & (party[anaphor] == other), f"dialogue word of the {name}": is_party}
    clause_words = table.derived(_clause_words)
    features["distance in sentences back"] = np.log1p(pairs.sentences_apart.clip(0)) / 2
    features["distance in sentences ahead"] = np.log1p((-pairs.sentences_apart).clip(0)) / 2
    features["string in the pronoun's clause"] = in_text & (
        clause_words.of(table.predicate[anaphor], table.lemma[other]) > 0
    )
    features["dialogue vocative"] = in_text & table.derived(dialogue.is_vocative)[other] & pairs.same(table.quotation)
    features |= {name: in_text * values[other] for name, values in table.derived(_throughout).items()}
    features["agreement with the word's verbs"] = (
        features["entity feminine verbs"] * (table["gender"].isin("f") * 1 - table["gender"].isin("m"))[anaphor]
    )
    for name in ("gender", "number", "animacy"):
        known = table.flag(name)[anaphor] & table.flag(name)[other] & in_text
        same = pairs.same(table[name].codes)
        features |= {f"agreement in {name}": known & same, f"agreement lacking in {name}": known & ~same}
    return features


def _clause_words(table: Table) -> PairSums:
    rows = table.is_noun & (table.predicate >= 0)
    return PairSums(table.predicate[rows], table.lemma[rows], np.ones(rows.sum()))


def _throughout(table: Table) -> Features:
    """How the whole text uses each noun: a kite that speaks and acts is a character, whatever the word means."""
    _, words = np.unique(table.lemma, return_inverse=True)
    speakers = np.isin(table.rows, table.derived(dialogue.parties_of).speaker)
    uses = {
        "mentions": table.is_noun,
        "ergatives": table["case"].isin("ने"),
        "subjects": table.is_subject,
        "speeches": speakers,
        "vocatives": dialogue.is_vocative(table),
        "honours": table.flag("politeness") | table["number"].isin("pl"),
    }
    is_noun = ~table.flag("pronoun")
    features = {
        f"entity {name}": np.log1p(np.bincount(words, mask & is_noun))[words] / 2 for name, mask in uses.items()
    }
    genders = np.bincount(words, (table["verb_gender"].isin("f") * 1 - table["verb_gender"].isin("m")) * is_noun)
    return features | {"entity feminine verbs": np.tanh(genders / 2)[words]}


def _is_above(table: Table, upper: np.ndarray, lower: np.ndarray) -> np.ndarray:
    found = np.zeros(len(lower), bool)
    for _ in range(4):
        lower = np.where(lower >= 0, table.predicate[lower], -1)
        found |= (lower == upper) & (upper >= 0)
    return found
