"""Japanese clauses: which phrases are predicates, what fills their cases, and who does what to what."""

from collections.abc import Iterator

from kosoado.core.document import Document, Place
from kosoado.core.findings import Findings, Link
from kosoado.lang.ja import lists
from kosoado.lang.ja.agency import Agency
from kosoado.lang.ja.constituents import compound_head, first_phrase, first_phrase_of_complement, last_word
from kosoado.lang.ja.predicates import LISTS, Predicate, follows_bare_noun, predicate_at
from kosoado.lang.ja.tree import Tree
from kosoado.output.clauses import Argument, Clause, links_by_phrase

_CASES = lists.LISTS.classes("case_particles")
_IDIOMS, _TRANSITIVE = LISTS.words("idioms"), LISTS.words("transitive_verbs")
_SETTINGS, _PLAIN_NOUNS = LISTS.words("settings"), ("普通名詞", "サ変名詞")
type Arguments = dict[str, Argument]


def clauses_of(result: Findings, links: list[Link]) -> Iterator[Clause]:
    by_phrase = links_by_phrase(link for link in links if link.role)
    for index in result.sentence_range():
        yield from _Clauses(result.document, index, by_phrase).in_order()


def _is_at(argument: Argument, noun: Argument) -> bool:
    """Whether it is that phrase, said or linked."""
    mention = argument.link and argument.link.antecedent
    place = argument.place or (mention.place if mention else None)
    return place is not None and noun.place is not None and place[:2] == noun.place[:2]


class _Clauses:
    """Of one sentence."""

    def __init__(self, document: Document, index: int, links: dict[tuple[int, int], list[Link]]) -> None:
        self._document, self._index, self._links = document, index, links
        self._tree = Tree(document.sentences[index])

    def in_order(self) -> list[Clause]:
        tree, predicates, done = self._tree, dict[int, Predicate](), -1
        for at, traits in enumerate(tree.traits):
            if at > done and (traits.predicate_type or at + 1 == len(tree.traits)) and (own := self._predicate(at)):
                predicates[at], done = own, own.last_phrase
        tenses: dict[int, str | None] = {}
        clauses = []
        for at, own in reversed(predicates.items()):
            tense, form = own.grammar.tense, tree.traits[own.last_phrase].form
            if tense != "past" and (not form or "連用" in form):  # 買って has the tense of 読んだ
                tense = tenses.get(tree.phrases[own.last_phrase].parent)
            tenses |= dict.fromkeys(range(at, own.last_phrase + 1), tense)
            if not tree.is_set_phrase(at):
                clauses.append(self._clause(at, own._replace(grammar=own.grammar._replace(tense=tense))))
        return clauses[::-1]

    def _predicate(self, at: int) -> Predicate | None:
        traits, is_own = self._tree.traits[at], self._tree.heads_clause(at)
        if not (is_own or traits.particle in ("に", "は", "も")):
            return None
        own = predicate_at(self._document, self._index, at, is_action=traits.predicate_type == "verbal_noun")
        return own if is_own or own.last_phrase > at else None  # お読みになる, 謝りもしない

    def _clause(self, at: int, predicate: Predicate) -> Clause:
        tree, text = self._tree, predicate.text
        idiom = self._idiom(at, text)
        opening = at if follows_bare_noun(tree.sentence, at) else tree.bunsetsu_start(at)
        own = range(at - 1 if idiom else opening, predicate.last_phrase + 1)
        arguments = self._marked_arguments(own)
        self._add_linked_arguments(own, arguments)
        is_transitive = (text.removesuffix("する") or text) in _TRANSITIVE
        self._add_unmarked_arguments(own, arguments, is_transitive and "passive" not in predicate.grammar.voice)
        if idiom:
            arguments.pop(case := _CASES[tree.traits[at - 1].case], None)
            if case == "ga" and "ga2" in arguments:  # whoever 腹が立つ is said of
                arguments["ga"] = arguments.pop("ga2")
        if tree.traits[at].noun and text.endswith("だ"):
            opening = tree.phrases[first_phrase_of_complement(tree, at)].start
            noun_last = tree.phrases[at].start + tree.phrases[at].shape.noun_last
            arguments["complement"] = Argument(Place(self._index, at, opening, noun_last))
        agency = Agency(self._document, tree.traits[at], arguments)
        grammar = predicate.grammar._replace(voice=agency.voice(predicate.grammar))
        agent, patient = agency.agent_and_patient(text, grammar)
        if by := arguments.pop("by", None):
            role = "ni" if by is agent else "de"
            arguments[role] = arguments[role] if role in arguments and arguments[role].place else by
        first, last = tree.phrases[own[0]], tree.phrases[own[-1]]
        place = Place(self._index, at, first.start + first.shape.first, last.start + last.shape.predicate_last)
        return Clause(place, idiom or text, grammar, arguments, agent, patient)

    def _idiom(self, at: int, verb: str) -> str:
        if not at or not (noun := self._tree.traits[at - 1]).case:
            return ""
        idiom = noun.prefix + noun.word + noun.case + verb
        is_bare = self._tree.phrases[at - 1].opens_bunsetsu and not self._tree.children[at - 1]
        return idiom if is_bare and idiom.removeprefix("お") in _IDIOMS else ""

    def _marked_arguments(self, own: range) -> Arguments:
        tree, arguments = self._tree, dict[str, Argument]()
        for child in sorted(child for each in own for child in tree.children[each] if child < own[0]):
            postposition = tree.postposition(child)
            if (role := postposition or self._role(child, own[0])) and role != "none":
                arguments[role] = self._whole(child - bool(postposition))
        return arguments

    def _role(self, child: int, predicate: int) -> str | None:
        tree, traits = self._tree, self._tree.traits[child]
        if tree.is_place_of_action(child):
            return "de"
        is_clause = bool(traits.form) and tree.heads_clause(child)
        if traits.noun and not is_clause and traits.case in ("", "に") and tree.is_time(child):
            return None if tree.is_in_compound(child) else "time"
        if is_clause and traits.case == "と":  # which also means "if"
            is_quoted = traits.bracket in ("close", "both") or (child + 1 == predicate and not traits.punctuation)
            return "to" if is_quoted or traits.tense == "past" or traits.predicate_type == "copula" else None
        if traits.word == "ところ" and traits.case == "を":  # 寝ていたところを襲われた
            return "time"
        return None if is_clause and traits.case not in ("が", "を") else _CASES.get(traits.case)

    def _add_linked_arguments(self, own: range, arguments: Arguments) -> None:
        """Those whose case is hidden or omitted. A particle outweighs a link."""
        taken = {*own, *(each.place.phrase for each in arguments.values() if each.place)}
        verbs = (each for each in own if not self._tree.is_in_compound(each))
        links = (link for each in verbs for link in self._links.get((self._index, each), ()))
        for link in sorted(links, key=lambda link: link.kind == "zero"):
            place = link.antecedent and link.antecedent.place
            if not link.role:
                continue
            if said := arguments.get(link.role):
                if place and said.place and said.place[:2] == place[:2]:
                    arguments[link.role] = said._replace(link=link)
            elif not place or place.sentence != self._index:
                arguments[link.role] = Argument(None, link)
            elif place.phrase not in taken:
                is_said = link.kind == "argument" or self._tree.is_subject(place.phrase)  # clauses share a subject
                arguments[link.role] = self._whole(place.phrase, own[-1], link) if is_said else Argument(None, link)
                taken.add(place.phrase)

    def _add_unmarked_arguments(self, own: range, arguments: Arguments, takes_object: bool) -> None:
        """A topic, a bare noun or a relative clause's noun that no link gave a role fills an empty slot."""
        tree, last = self._tree, own[-1]
        nouns = [child for child in reversed(tree.children[own[0]]) if self._is_unmarked(child, own[0])]
        nouns += [tree.phrases[last].parent] * tree.modifies_noun(last)
        for at in nouns:
            traits, whole = tree.traits[at], self._whole(at, last)
            if tree.is_time(at) or any(_is_at(each, whole) for each in arguments.values()):
                continue
            is_actor = tree.phrases[at].is_actor
            is_matter = at > last and (traits.category == "抽象物" or traits.predicate_type)  # 行く理由
            is_setting = at > last and (traits.word in _SETTINGS or tree.phrases[at].name == "location")
            if takes_object and not (is_actor or is_setting or "to" in arguments or "wo" in arguments):
                arguments["wo"] = whole
            elif not is_matter:
                arguments.setdefault("ga", whole)

    def _is_unmarked(self, child: int, predicate: int) -> bool:
        traits = self._tree.traits[child]
        is_bare = child + 1 == predicate and traits.subpos in _PLAIN_NOUNS and not (traits.ending or traits.punctuation)
        is_bare = is_bare and not traits.numeral and self._tree.traits[predicate].predicate_type == "verb"
        return is_bare or self._tree.is_bare_topic(child)

    def _whole(self, at: int, predicate: int = -1, link: Link | None = None) -> Argument:
        tree = self._tree
        at = compound_head(tree, at)
        start = first_phrase(tree, at, predicate)
        points = bool(tree.traits[at].pronoun) or tree.is_pointing_compound(at)
        is_pointer = start == (tree.bunsetsu_start(at) if points else tree.determiner(at))
        modifiers = (each for each in range(start, at) if tree.traits[each].case == "の")
        inner = [each for each in modifiers if tree.traits[each].pronoun == "third" or tree.is_pointing_compound(each)]
        place = Place(self._index, at, tree.phrases[start].start, last_word(tree, at))
        return Argument(place, link, is_pointer, inner)
