"""The terms of the field, as the interface and the corpora name them."""

from enum import IntEnum
from functools import cached_property

PROPERTIES = ("indefinite", "definite", "generic")
ENTITY_TYPES = ("person", "organization", "place", "thing", "event")


class Term(IntEnum):
    """A number in arrays, and a label everywhere else: files name a term, and never number it."""

    @cached_property
    def label(self) -> str:
        return self.name if self.name[1:].isdigit() else self.name.lower()


class Role(Term):
    """What an anaphor's antecedent is to it."""

    GA, WO, NI, GA2, DIRECT, INDIRECT = range(6)
    SPEAKER, ADDRESSEE = range(6, 8)  # of a quotation
    DE, TO, KARA, HE, YORI, MADE, TIME = range(8, 15)


class Exophor(Term):
    """What an anaphor can have in place of a phrase. Candidates are rows of a table, so these lie below zero."""

    NONE, AUTHOR, READER, SOMEONE, SOMETHING, OUTSIDE, SPEAKER, ADDRESSEE = range(-1, -9, -1)


class LocationClass(Term):
    """Kawahara and Kurohashi's Table 3, and three more. An exophor stands nowhere."""

    L1, L2, L3, L4, L5, L6, L7, L8, L9, L10, L11, L12, L13, L14, L15, L16, L17, L18, L19, L20 = range(20)
    OWN, HEAD, FAR, NOWHERE = range(20, 24)


ROLES = {role.label: role for role in Role}
CASES = {Role.GA: "ガ", Role.WO: "ヲ", Role.NI: "ニ", Role.GA2: "ガ２"}  # with their names in the Kyoto corpora
ADJUNCTS = {
    Role.DE: "デ",
    Role.TO: "ト",
    Role.KARA: "カラ",
    Role.HE: "ヘ",
    Role.YORI: "ヨリ",
    Role.MADE: "マデ",
    Role.TIME: "時間",
}
PARTIES = {Role.SPEAKER: Exophor.AUTHOR, Role.ADDRESSEE: Exophor.READER}  # as candidates inside an utterance
EXOPHORS = {
    Exophor.AUTHOR: "著者",
    Exophor.READER: "読者",
    Exophor.SOMEONE: "不特定:人",
    Exophor.SOMETHING: "不特定:物",
}
SPECIALS = {each.label: each for each in (Exophor.NONE, *EXOPHORS)}  # the candidates that are no phrase
LOCATIONS = {each.label: each for each in LocationClass if each != LocationClass.NOWHERE}
