"""What the gazetteers, the verb and the quotation marks say about each Hindi phrase."""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from kosoado.engine.table import Table

_ANIMACIES = ("", "animate", "inanimate", "organisation", "either")
_GENDERS = ("", "m", "f")
_NAME_GENDERS = {"hi/masculine-names": 1, "hi/feminine-names": 2}
_LONGEST_QUOTATION = 12  # sentences; a mark that is never closed must not swallow the text


def add_columns(table: Table) -> None:
    is_pronoun = table.flag("pronoun")
    is_noun = table.is_noun & ~is_pronoun
    named, given = _given_names(table)
    verdicts = [
        (is_noun & table.is_listed("hi/inanimate-nouns"), "inanimate"),
        (is_noun & table.is_listed("hi/organisations"), "organisation"),
        (is_noun & (table.is_listed("hi/animate-nouns", *_NAME_GENDERS) | (given > 0)), "animate"),
        *((is_pronoun & table.is_listed(f"hi/{kind}-pronouns"), kind) for kind in ("animate", "inanimate", "either")),
    ]
    animacy = np.select([mask for mask, _ in verdicts], [_ANIMACIES.index(kind) for _, kind in verdicts])
    table.set("animacy", animacy, _ANIMACIES)
    table.set("agent", is_noun & table["animacy"].isin("animate", "organisation"))

    tagged = table["gender"].map(_GENDERS.index)
    # A verb agrees with its subject unless a postposition blocks it.
    agrees = table["relation"].isin("k1") & ~table.flag("case") & (table.predicate >= 0)
    by_verb = np.where(agrees, tagged[table.predicate], 0)
    table.set("verb_gender", by_verb, _GENDERS)
    table.set(
        "gender", np.select([is_pronoun, given > 0, is_noun & (named > 0)], [by_verb, given, named], tagged), _GENDERS
    )

    # Conjuncts hang from their conjunction, whose role the last of them takes over.
    conjuncts = np.flatnonzero(
        table.is_noun & table["relation"].isin("ccof") & ~table.is_verbal[table.parent] & (table.parent >= 0)
    )
    conjuncts = conjuncts[np.argsort(table.parent[conjuncts], kind="stable")]
    continues = table.parent[conjuncts[:-1]] == table.parent[conjuncts[1:]]
    table.conjunct = np.full(len(table.rows), -1)
    table.conjunct[conjuncts[:-1][continues]] = conjuncts[1:][continues]
    table.set("coordinated", np.isin(table.rows, table.conjunct))
    roles = table["relation"].codes.copy()
    roles[conjuncts] = roles[table.parent[conjuncts]]
    table.set("relation", roles, table["relation"].values)
    table.quotation = _quotations(table)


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


def _quotations(table: Table) -> np.ndarray:
    """For each phrase whose head stands between double quotation marks, a number that tells which pair."""
    numbers: list[int] = []
    for document in table.documents:
        current = opened_in = 0
        for index, sentence in enumerate(document.sentences):
            current = current if index - opened_in < _LONGEST_QUOTATION else 0
            inside = []
            for word, start in zip(sentence.words, sentence.starts, strict=True):
                if word.text == '"':
                    mark, before = document.text[start], document.text[max(start - 1, 0) : start]
                    follows_space = not before.strip() and bool(document.text[start + 1 : start + 2].strip())
                    opens = mark == "“" or (mark != "”" and (follows_space or not current))
                    current, opened_in = (start + 1 if opens else 0), index
                inside.append(current)
            numbers += [inside[phrase.start + phrase.shape.head] for phrase in sentence.phrases]
    return np.array(numbers)
