"""Hindi clauses, from the parser's kāraka labels."""

from collections.abc import Iterator

from kosoado.core.document import Document, Place
from kosoado.core.findings import Findings, Link
from kosoado.lang.hi.predicates import LISTS, TENSES, grammar_of, infinitive, is_finite
from kosoado.output.clauses import Argument, Clause, Grammar

CLAUSES_APART = ("nmod__relc", "rs")  # a relative clause, and one that spells a noun out
_ROLES, _CASES = map(LISTS.classes, ("roles", "cases"))
_REPORTING, _ORDERING, _MANNER = map(LISTS.words, ("reporting", "ordering", "manner_nouns"))
_POSTPOSITIONS, _NAMING, _PLACES = (frozenset(LISTS[name]) for name in ("postpositions", "naming", "places"))
_TRAILING = ("PSP", "SYM", "RP", "NST")


def clauses_of(result: Findings, _: list[Link]) -> Iterator[Clause]:
    for index in result.sentence_range():
        yield from _Clauses(result.document, index).in_order()


class _Clauses:
    """Of one sentence."""

    def __init__(self, document: Document, index: int) -> None:
        self._document, self._index, self._sentence = document, index, document.sentences[index]
        self._phrases, self._words = self._sentence.phrases, self._sentence.words
        self._traits = [phrase.shape.traits for phrase in self._phrases]
        self._children: list[list[int]] = [[] for _ in self._phrases]
        for at, phrase in enumerate(self._phrases):
            if phrase.parent >= 0:
                self._children[phrase.parent].append(at)
        self._clauses: dict[int, Clause] = {}

    def in_order(self) -> list[Clause]:
        verbs = (at for at, traits in enumerate(self._traits) if traits.predicate_type)
        return [self._clause(at) for at in verbs if not self._is_function_word(at)]

    def _is_function_word(self, at: int) -> bool:
        """को लेकर is a postposition, and the है of उनका कहना है only gives कहना its tense."""
        traits, before = self._traits[at], self._traits[max(at - 1, 0)]
        if f"{before.case} {traits.word}" in _POSTPOSITIONS:
            return True
        return traits.word in TENSES and before.word in _REPORTING and self._phrases[at - 1].parent == at

    def _clause(self, at: int) -> Clause:
        if at not in self._clauses:
            self._clauses[at] = self._read(at)
        return self._clauses[at]

    def _read(self, at: int) -> Clause:
        phrase = self._phrases[at]
        place = Place(self._index, at, phrase.start + phrase.shape.head, phrase.start + phrase.shape.predicate_last)
        parts = [child for child in self._children[at] if self._phrases[child].relation == "pof"]  # घोषणा of घोषणा करना
        nouns = [self._document.written(self._own_words(part)) for part in parts]
        predicate = " ".join([*nouns, infinitive(self._document, place)])
        arguments, grammar = self._arguments(at, parts, predicate), grammar_of(self._sentence, at, self._children[at])
        if (governor := self._governor(at)) is not None:
            grammar = self._inherit(at, governor, grammar, arguments)
        elif phrase.parent > at and self._traits[phrase.parent].noun and (role := self._role_of_head(at, grammar)):
            arguments.setdefault(role, self._whole(phrase.parent, after=at))
        return Clause(place, predicate, grammar, arguments, *self._agent_and_patient(at, grammar, arguments))

    def _arguments(self, at: int, parts: list[int], predicate: str) -> dict[str, Argument]:
        arguments: dict[str, Argument] = {}
        for owner in (each for part in parts for each in self._children[part] if self._traits[each].case == "का"):
            is_subject = self._phrases[owner].relation == "r6-k1" or predicate.endswith(" होना")
            if self._traits[owner].word not in _MANNER:
                arguments["ga" if is_subject else "wo"] = self._whole(owner)
        for child in self._children[at]:
            case = self._traits[child].case
            role = _CASES.get(case) or _ROLES.get(self._phrases[child].relation)
            if role == "wo" and case == "से":  # whoever is asked, or made to do it
                role = "ni"
            elif role == "wo" and role in arguments and predicate in _NAMING:  # उसे नेता बताया
                role = "complement"
            elif role == "wo" and role in arguments:  # of two objects, the first is whom it is for
                arguments.setdefault("ni", arguments["wo"])
            if role and not (role == "de" and " " in case and case not in _PLACES):
                arguments[role] = self._whole(child, keeps_postposition=role == "time" and case not in ("", "को", "में"))
        return arguments

    def _role_of_head(self, at: int, grammar: Grammar) -> str | None:
        """Of the noun that a participle modifies."""
        if self._traits[at].case.startswith("वाल"):
            return "wo" if grammar.voice == "passive" else "ga"
        return _ROLES.get(relation) if (relation := self._phrases[at].relation).endswith("inv") else None

    def _agent_and_patient(
        self, at: int, grammar: Grammar, arguments: dict[str, Argument]
    ) -> tuple[Argument | None, Argument | None]:
        ga, wo, ni = map(arguments.get, ("ga", "wo", "ni"))
        cases = {self._phrases[child].relation: self._traits[child].case for child in self._children[at]}
        if grammar.voice == "causative":
            return arguments.get("de") if cases.get("mk1", cases.get("k3")) == "से" else ni or arguments.get("kara"), wo
        if ni and ("k4a" in cases or (grammar.modality == "duty" and not ga)):  # मुझे पत्र मिला, मुझे जाना है
            return ni, wo or ga
        return (None, ga) if grammar.voice == "passive" and not wo and cases.get("k1") == "" else (ga, wo)

    def _governor(self, at: int) -> int | None:
        """The verb that a participle or an infinitive hangs on, or the first of two that are joined."""
        phrase = self._phrases[at]
        if phrase.parent >= 0 and self._traits[phrase.parent].predicate_type and not is_finite(self._sentence, phrase):
            return phrase.parent
        if phrase.relation == "ccof" and phrase.parent >= 0:
            first = next(each for each in self._children[phrase.parent] if self._traits[each].predicate_type)
            return first if first < at else None
        return None

    def _inherit(self, at: int, governor: int, grammar: Grammar, arguments: dict[str, Argument]) -> Grammar:
        """खाकर सो गया: it has that verb's subject, and its tense."""
        theirs, relation = self._clause(governor), self._phrases[at].relation
        is_joined = relation == "ccof"
        is_ordered = self._traits[at].case in ("को", "के लिए") and theirs.predicate in _ORDERING
        subject = theirs.arguments.get("ni", theirs.arguments.get("kara")) if is_ordered else theirs.arguments.get("ga")
        if subject and "ga" not in arguments and grammar.voice != "passive":
            is_alike = not is_joined or grammar.modality == theirs.grammar.modality
            if is_alike and (is_joined or relation in ("vmod", "rt", "k2", "adv")):
                arguments["ga"] = subject
        return grammar if is_joined or relation != "vmod" else grammar._replace(tense=theirs.grammar.tense)

    def _own_words(self, at: int) -> Place:
        phrase = self._phrases[at]
        return Place(self._index, at, phrase.start + phrase.shape.first, phrase.start + phrase.shape.noun_last)

    def _whole(self, at: int, after: int = -1, *, keeps_postposition: bool = False) -> Argument:
        """The chunk with those under it that stand next to it, and without its postposition or a relative clause."""
        start, end = self._extent(at, after)
        phrase = self._phrases[end]
        first, last = self._phrases[start].start, phrase.stop - 1
        content = phrase.start + phrase.shape.noun_last
        while last > content and not keeps_postposition and self._words[last].pos in _TRAILING:
            last -= 1
        while first < last and (self._words[first].pos == "SYM" or self._words[first].text == "कि"):
            first += 1
        while last > first and self._words[last].pos == "SYM":
            last -= 1
        is_pointer = start == end and (bool(self._traits[at].pronoun) or self._words[first].pos == "DEM")
        return Argument(Place(self._index, at, first, last), is_pointer=is_pointer)

    def _extent(self, at: int, after: int) -> tuple[int, int]:
        under, stack, is_noun = set(), [at], self._traits[at].noun
        while stack:
            under.add(parent := stack.pop())
            for child in self._children[parent]:
                if child > after and not (is_noun and self._phrases[child].relation in CLAUSES_APART):
                    stack.append(child)
        start = end = at
        while start - 1 in under:
            start -= 1
        while end + 1 in under:
            end += 1
        return start, end
