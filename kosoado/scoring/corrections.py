"""The layer that a user's corrections train: a weight for each cue of an anaphor with each cue of a candidate."""

from collections.abc import Iterable
from itertools import compress, product

import numpy as np

from kosoado.core.columns import Column
from kosoado.core.terms import SPECIALS, LocationClass
from kosoado.phrases.pairs import Pairs
from kosoado.phrases.table import Table

type Layer = dict[str, dict[str, float]]  # by the anaphor's cue, then by the candidate's
type Cues = list[Column]  # a blank value is no cue

_OF_ANAPHOR = (
    *("lemma", "frame", "domain", "ending", "pronoun", "modality", "politeness"),
    *("form main", "voice predicate_type", "lemma ending"),
)
_OF_CANDIDATE = ("lemma", "particle", "category", "name", "term_type", "animacy", "agent")
_SENTENCES = 3  # apart, from which all are alike
_TERSE = 1 / 6  # sentences a phrase


def _cue(name: str, *parts: Column) -> Column:
    distinct, codes = np.unique(np.stack([part.codes for part in parts], 1), axis=0, return_inverse=True)
    rows = ([part.values[code] for part, code in zip(parts, row, strict=True)] for row in distinct.tolist())
    return Column(codes, [f"{name}: {' '.join(map(str, row))}" if row[0] != "" else "" for row in rows])


def _at(rows: np.ndarray, column: Column) -> Column:
    """Blank where the row is below zero."""
    return Column(np.where(rows >= 0, column.codes[rows.clip(0)], len(column.values)), [*column.values, ""])


def _last_child(table: Table, mask: np.ndarray) -> np.ndarray:
    found = np.full(len(table.rows) + 1, -1)
    found[table.parent[mask]] = table.rows[mask]
    return found[:-1]


def _field(table: Table) -> Column:
    """The commonest domain of the words in each phrase's document."""
    domain = table["domain"]
    counts = np.zeros((len(table.documents), len(domain.values)))
    np.add.at(counts, (table.document, domain.codes), domain.is_set + 1e-6 * ~domain.is_set)
    return Column(counts.argmax(1)[table.document], domain.values)


def _register(table: Table) -> Column:
    """Of each phrase's document: a log is plain and terse, and has nobody in it."""

    def share(mask: np.ndarray) -> np.ndarray:
        return (np.bincount(table.document, mask) / np.bincount(table.document))[table.document]

    marks = {
        "polite": share(table.flag("politeness")) > 0,
        "peopled": share(table.flag("agent") | table.flag("pronoun")) > 0,
        "terse": share(table.flag("main")) > _TERSE,
    }
    names = [", ".join(compress(marks, own)) or "plain" for own in product((False, True), repeat=len(marks))]
    return Column(np.ravel_multi_index([*marks.values()], (2,) * len(marks)), names)


def _phrase_cues(table: Table) -> tuple[Cues, Cues]:
    def own(names: Iterable[str]) -> Cues:
        return [_cue(name, *map(table.__getitem__, name.split())) for name in names]

    lemma, dependent = table["lemma"], _last_child(table, table.is_noun & table.flag("particle"))
    register = _register(table)
    as_anaphor = [
        Column(np.zeros(len(table.rows), np.int64), ["any"]),
        *own(_OF_ANAPHOR),
        _cue("field", _field(table)),
        _cue("register", register),
        _cue("register, form", register, table["form"]),
        _cue("register, kind", register, table["predicate_type"], table["voice"]),
        _cue("dependent", _at(dependent, lemma)),
        _cue("dependent's particle", _at(dependent, table["particle"])),
        _cue("dependent's category", _at(dependent, table["category"])),
        _cue("parent", _at(table.parent, lemma)),
        _cue("previous", _at(table.previous, lemma)),
        _cue("opening", _at(table.sentence_start, table["word"])),
        _cue("closing", _at(table.main_predicate, table["ending"])),
        _cue("predicate before", _at(table.previous_main_predicate, lemma)),
    ]
    return as_anaphor, [*own(_OF_CANDIDATE), _cue("component of", _at(table.governor, lemma), table["particle"])]


def anaphor_cues(pairs: Pairs) -> Cues:
    return [Column(cue.codes[pairs.anaphor], cue.values) for cue in pairs.table.derived(_phrase_cues)[0]]


def candidate_cues(pairs: Pairs) -> Cues:
    table, exophors = pairs.table, {exophor: f"exophor: {name}" for name, exophor in SPECIALS.items()}
    particle = _at(pairs.candidate, table["particle"])
    apart = Column(pairs.sentences_apart.clip(0, _SENTENCES), list(range(_SENTENCES + 1)))
    location = Column(pairs.location, [each.label for each in LocationClass])
    kind = Column.of([exophors.get(each, "in the text") for each in pairs.candidate.clip(max=0).tolist()])
    return [
        kind,
        _cue("particle, sentences apart", particle, apart),
        _cue("particle, location", particle, location),
        *(_at(pairs.candidate, cue) for cue in table.derived(_phrase_cues)[1]),
    ]


def places_of(cues: Cues, names: dict[str, int]) -> np.ndarray:
    """[pair, cue]. One that is not named comes after the last."""
    return np.stack([cue.map(lambda name: names.get(name, len(names))) for cue in cues], 1)


class Corrections:
    """For one role."""

    def __init__(self, layer: Layer) -> None:
        self._ours = {name: place for place, name in enumerate(layer)}
        self._theirs = {name: place for place, name in enumerate({name: 0 for own in layer.values() for name in own})}
        self._weights = np.zeros((len(self._ours) + 1, len(self._theirs) + 1), np.float32)
        for ours, own in layer.items():
            self._weights[self._ours[ours], [self._theirs[name] for name in own]] = list(own.values())

    def scores(self, pairs: Pairs) -> np.ndarray:
        ours, theirs = places_of(anaphor_cues(pairs), self._ours), places_of(candidate_cues(pairs), self._theirs)
        return np.asarray(sum(self._weights[own[:, None], theirs].sum(1) for own in ours.T))
