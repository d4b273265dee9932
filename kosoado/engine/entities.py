"""Direct links gather phrases into entities, each numbered by one of its phrases."""

import numpy as np

from kosoado.engine.table import Table
from kosoado.terms import SPECIALS

_SPEAKERS = [-1 - SPECIALS.index(name) for name in ("author", "reader")]


def entities_of(size: int, anaphors: np.ndarray, antecedents: np.ndarray) -> np.ndarray:
    """Each phrase has at most one link. Where links go round in a circle, its first phrase numbers the entity."""
    entities, lowest = np.arange(size), np.arange(size)
    entities[anaphors[antecedents >= 0]] = antecedents[antecedents >= 0]
    for _ in range(len(anaphors).bit_length()):
        entities, lowest = entities[entities], np.minimum(lowest, lowest[entities])
    return lowest[entities]


def referents_of(size: int, anaphors: np.ndarray, antecedents: np.ndarray) -> np.ndarray:
    """As `entities_of`, but 私 and the author are one. Indexed by candidate: specials stand at the end."""
    entities = entities_of(size, anaphors, antecedents)
    names = np.arange(size)
    speaks = np.isin(antecedents, _SPEAKERS)
    names[anaphors[speaks]] = antecedents[speaks]
    return np.append(names[entities], np.arange(-len(SPECIALS), 0))


def repeated_names(table: Table) -> tuple[np.ndarray, np.ndarray]:
    """Hindi names, each with the latest earlier name that holds all its words: लालू after लालू प्रसाद यादव."""
    latest: dict[tuple[int, str], list[tuple[int, frozenset[str], bool]]] = {}
    links = []
    is_person = ~table["animacy"].isin("inanimate", "organisation")
    for row in np.flatnonzero(table.flag("name") & table.is_noun & ~table.flag("pronoun")).tolist():
        phrase, document = table.phrases[row], int(table.document[row])
        own = table.sentences[table.sentence[row]].words[
            phrase.start + phrase.shape.first : phrase.start + phrase.shape.head + 1
        ]
        words = frozenset(word.text for word in own)
        for earlier, theirs, both_people in reversed(latest.get((document, own[-1].text), [])[-8:]):
            # Only a person goes by part of a name: भारत is not भारत सरकार.
            if words == theirs or (words < theirs and both_people and is_person[row]):
                links.append((row, earlier))
                words = theirs
                break
        for word in words:
            latest.setdefault((document, word), []).append((row, words, bool(is_person[row])))
    anaphors, antecedents = np.array(links, np.int64).reshape(-1, 2).T
    return anaphors, antecedents
