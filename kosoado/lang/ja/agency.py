"""Who does it and to what, whatever a Japanese clause's voice."""

from kosoado.core.document import Document, Traits
from kosoado.lang.ja.lists import AGENT_CATEGORIES
from kosoado.lang.ja.predicates import LISTS
from kosoado.output.clauses import Argument, Grammar

_GOALS, _FORCES, _SOURCES = map(LISTS.words, ("goal_verbs", "force_verbs", "source_verbs"))
_GA_OBJECTS = LISTS.words("takes_ga_object")
_BODIES = tuple(LISTS.words("bodies"))
_ACTORS = AGENT_CATEGORIES | {"動物"}
type Pair = tuple[Argument | None, Argument | None]


def _is_said(argument: Argument | None) -> bool:
    return argument is not None and argument.place is not None


class Agency:
    """`arguments` has what によって marks under "by"."""

    def __init__(self, document: Document, predicate: Traits, arguments: dict[str, Argument]) -> None:
        self._document, self._predicate, self._arguments = document, predicate, arguments
        self._ga, self._wo, self._ni, self._kara = map(arguments.get, ("ga", "wo", "ni", "kara"))

    def voice(self, grammar: Grammar) -> str:
        """られる is also how one can do a thing, and how an honoured hearer does it."""
        if grammar.voice != "passive" or "by" in self._arguments:
            return grammar.voice
        is_of_hearer = self._ga and self._ga.link and self._ga.link.party == "addressee"
        if is_of_hearer and grammar.modality == "question" and not _is_said(self._ni):
            return "active"
        ending = self._predicate.ending
        is_unable = grammar.negated and ending.startswith("られ") and not ending.startswith("られて")
        return "potential" if is_unable and not (_is_said(self._ni) and grammar.tense == "past") else "passive"

    def agent_and_patient(self, verb: str, grammar: Grammar) -> Pair:
        if grammar.voice == "passive":
            return self._of_passive(verb.removesuffix("する"))
        if grammar.voice == "causative":
            return self._of_causative()
        if grammar.voice == "receptive":
            return self._ni if _is_said(self._ni) else self._kara or self._ni, self._wo
        if self._has_object_in_ga(verb, grammar):
            return self._arguments.get("ga2") or self._if_actor(self._ni), self._ga
        return self._ga, self._wo

    def _of_passive(self, verb: str) -> Pair:
        doer = None if verb in _GOALS else self._ni if verb in _FORCES else self._if_actor(self._ni)
        if not _is_said(doer) and verb not in _SOURCES:
            doer = self._if_actor(self._kara) or doer
        if (by := self._arguments.get("by")) and by.place:
            is_cause = self._document.traits_at(by.place).predicate_type == "verbal_noun" and not self._if_actor(by)
            doer = doer if is_cause else by  # 飲酒により補導された
        # In 財布を盗まれた it is the purse that is stolen, and not its owner.
        return doer, self._wo if _is_said(self._wo) else self._ga or self._wo

    def _of_causative(self) -> Pair:
        """Whoever is made to do it has に if the verb has an object, and otherwise を."""
        if not self._wo:
            return self._ni, None
        is_made_to = not _is_said(self._ni) and _is_said(self._wo) and self._if_actor(self._wo)
        return (self._ni, self._wo) if self._if_actor(self._ni) and not is_made_to else (self._wo, None)

    def _has_object_in_ga(self, verb: str, grammar: Grammar) -> bool:
        """水が飲みたい, 英語が分かる, 窓が開けてある."""
        if not _is_said(self._ga) or _is_said(self._wo):
            return False
        is_verb = self._predicate.predicate_type == "verb"
        if is_verb and self._predicate.ending.startswith(("ある", "あり", "あっ")):
            return True
        allows_it = verb in _GA_OBJECTS or (is_verb and (grammar.voice == "potential" or grammar.modality == "desire"))
        return allows_it and ("ga2" in self._arguments or not self._if_actor(self._ga))

    def _if_actor(self, argument: Argument | None) -> Argument | None:
        """A person, an organisation or an animal."""
        if not argument:
            return None
        mention = argument.link and argument.link.antecedent
        place = argument.place or (mention.place if mention and not mention.is_label else None)
        if not place:
            return None if argument.link and argument.link.exophor == "something" else argument
        phrase = self._document.phrase_at(place)
        head = self._document.sentences[place.sentence].words[phrase.start + phrase.shape.head]
        is_actor = phrase.is_actor or phrase.shape.traits.word.endswith(_BODIES)
        return argument if is_actor or _ACTORS.intersection(head.category.split(";")) else None
