"""Who speaks each labelled turn, and which links point to its parties."""

from bisect import bisect_right
from collections.abc import Callable, Iterator

import numpy as np

from kosoado.core.document import LABEL
from kosoado.core.findings import Span
from kosoado.core.terms import CASES, Exophor, Role
from kosoado.discourse.decisions import Decision
from kosoado.discourse.reasons import plain_reason
from kosoado.phrases.table import Table

BY_LABEL = 0.95  # the score of what a label says: a few labels are misread, and a few speakers quote without marks
_PARTIES = {"first": "speaker", "second": "addressee"}
_EXOPHORS: dict[int, str] = {Exophor.AUTHOR: "speaker", Exophor.READER: "addressee"}


class Speakers:
    """A table's turns. The nodes of their labels follow those of its phrases and coordinations."""

    def __init__(self, table: Table, bare_name: Callable[[str], str] = str) -> None:
        self._table, self._bare_name, self.first_node = table, bare_name, 2 * len(table.rows)
        self.turns = [(owner, turn) for owner, document in enumerate(table.documents) for turn in document.prose.turns]
        self._keys = [(owner, turn.start) for owner, turn in self.turns]
        self._named: dict[int, dict[str, list[int]]] = {}  # each document's speakers, with their turns
        for index, (owner, turn) in enumerate(self.turns):
            self._named.setdefault(owner, {}).setdefault(bare_name(turn.speaker), []).append(index)

    def label(self, node: int) -> Span:
        owner, turn = self.turns[node - self.first_node]
        text = self._table.documents[owner].prose.source[slice(*turn.label)]
        return Span(*turn.label, text, turn.label, LABEL, unmarked=None if text == turn.speaker else turn.speaker)

    def same_labels(self) -> list[tuple[int, int]]:
        """Each label's node, with that of its speaker's first."""
        groups = (turns for speakers in self._named.values() for turns in speakers.values())
        return [(self.first_node + turn, self.first_node + turns[0]) for turns in groups for turn in turns]

    def addressee(self, turn: int) -> int | None:
        """Known only where two talk."""
        owner, own = self.turns[turn]
        others = (name for name in self._named[owner] if name != self._bare_name(own.speaker))
        return self._latest_label(owner, next(others), turn) if len(self._named[owner]) == 2 else None

    def _latest_label(self, owner: int, name: str, turn: int) -> int:
        turns = self._named[owner][name]
        return self.first_node + turns[max(bisect_right(turns, turn) - 1, 0)]

    def _turn_at(self, row: int) -> tuple[int, bool]:
        """The latest turn to begin, and whether the phrase is in it."""
        table = self._table
        owner, start = int(table.document[row]), table.sentences[table.sentence[row]].starts[table.phrases[row].start]
        turn = bisect_right(self._keys, (owner, start)) - 1
        return turn, turn >= 0 and self.turns[turn][0] == owner and start < self.turns[turn][1].end

    def _to_party(self, decision: Decision, party: str, turn: int, *, is_one: bool = True) -> Decision:
        label = (self.first_node + turn if party == "speaker" else self.addressee(turn)) if is_one else None
        return decision._replace(
            target=Exophor[party.upper()] if label is None else label, party=party, is_attached=False
        )

    def with_parties(self, decisions: list[Decision], explain: bool) -> list[Decision]:
        """In a turn, the first person and the author are its speaker, and the second and the reader its addressee."""
        table, reason = self._table, plain_reason("the turn's label says who speaks") if explain else None
        is_unquoted_noun = table.is_noun & ~table.flag("quoted") & np.isin(table.document, [*self._named])
        persons = {
            row: _PARTIES[kind]
            for kind in _PARTIES
            for row in np.flatnonzero(table["pronoun"].isin(kind) & is_unquoted_noun).tolist()
            if self._turn_at(row)[1]
        }
        direct = {
            row: self._to_party(
                Decision(row, Role.DIRECT, 0, BY_LABEL, reasons=reason),
                party,
                self._turn_at(row)[0],
                is_one=table.traits[row].number != "pl",
            )
            for row, party in persons.items()
        }
        direct |= {
            row: Decision(row, Role.DIRECT, label, BY_LABEL, reasons=reason) for row, label in self._named_speakers()
        }
        kept = (each for each in decisions if each.role != Role.DIRECT or each.anaphor not in direct)
        placed = (
            self._placed(each, persons) if each.target in persons or each.target in _EXOPHORS else each for each in kept
        )
        return sorted([*placed, *direct.values()], key=lambda decision: decision[:2]) if direct else list(placed)

    def _placed(self, decision: Decision, persons: dict[int, str]) -> Decision:
        """A link to the author, the reader or a personal pronoun, with its party."""
        table, (anaphor, _, target, *_) = self._table, decision
        turn, is_in_turn = self._turn_at(anaphor) if self.turns else (-1, False)
        if table.quotation[anaphor] or not (is_in_turn or target < 0):
            return decision
        if target < 0:  # outside any turn, the parties are the author and the reader
            return (
                self._to_party(decision, _EXOPHORS[target], turn)
                if is_in_turn
                else decision._replace(party=_EXOPHORS[target])
            )
        party, theirs = persons[target], self.turns[self._turn_at(target)[0]][1]
        if self._bare_name(theirs.speaker) == self._bare_name(self.turns[turn][1].speaker):
            return decision._replace(party=party)
        # The models see no turns, so to them another's 私 is the one who is speaking, unless it is asked about.
        is_statement = decision.role in CASES and table.traits[anaphor].modality not in ("question", "request")
        if party == "speaker" and is_statement and table.traits[target].number != "pl":
            return self._to_party(decision, party, turn)
        is_between_two = self.addressee(turn) is not None and table.traits[target].number != "pl"
        return decision._replace(
            party=next(other for other in _PARTIES.values() if other != party) if is_between_two else None
        )

    def _named_speakers(self) -> Iterator[tuple[int, int]]:
        """Names in the prose that are a speaker's, with that speaker's label."""
        table = self._table
        is_name = table.is_noun & table.flag("name") & (table.opening == table.rows) & ~table.flag("in_compound")
        for row in np.flatnonzero(is_name & np.isin(table.document, [*self._named])).tolist():
            owner, name = int(table.document[row]), self._bare_name(table.traits[row].word)
            if name in self._named[owner]:
                yield row, self._latest_label(owner, name, self._turn_at(row)[0])
