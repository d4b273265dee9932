"""A Japanese sentence's phrases as a tree, with what clauses and edits both ask of it."""

from kosoado.core.document import VERBAL, Sentence, Word
from kosoado.lang.ja import lists
from kosoado.lang.ja.predicates import LISTS

_POSTPOSITIONS, _TIME_UNITS = LISTS.classes("postpositions"), LISTS.words("time_units")
_TIME_NOUNS, _CONNECTIVES = LISTS.words("time_nouns"), LISTS.words("connectives")
_SET_PHRASES = tuple(LISTS.words("set_phrases"))
_PREFIXES, _PLAIN = map(lists.LISTS.words, ("pointing_prefixes", "not_pointing"))
_POINTING = {word for kind in ("people", "bodies", "pairs") for word in lists.LISTS.words(f"pointing_{kind}")}
_POINTING |= lists.LISTS.words("own_company") | lists.LISTS.words("their_company")


class Tree:
    def __init__(self, sentence: Sentence) -> None:
        self.sentence, self.phrases = sentence, sentence.phrases
        self.traits = [phrase.shape.traits for phrase in self.phrases]
        self.children: list[list[int]] = [[] for _ in self.phrases]
        self.leftmost = list(range(len(self.phrases)))
        for index, phrase in enumerate(self.phrases):
            if phrase.parent > index:
                self.children[phrase.parent].append(index)
                self.leftmost[phrase.parent] = min(self.leftmost[phrase.parent], self.leftmost[index])

    def bunsetsu_start(self, at: int) -> int:
        while at and not self.phrases[at].opens_bunsetsu:
            at -= 1
        return at

    def is_in_compound(self, at: int) -> bool:
        return self.sentence.is_in_compound(at)

    def postposition(self, at: int) -> str:
        """The role that について or によって marks, where the verb is no more than that."""
        traits = self.traits[at]
        if not at or traits.predicate_type != "verb" or self.phrases[at].parent < 0:
            return ""
        spelling = self.traits[at - 1].case + traits.word + traits.ending
        return _POSTPOSITIONS.get(spelling) or _POSTPOSITIONS.get(spelling.removesuffix(traits.particle), "")

    def is_time(self, at: int) -> bool:
        traits = self.traits[at]
        return (
            traits.category == "時間"
            or traits.subpos == "時相名詞"
            or traits.suffix in _TIME_UNITS
            or traits.word in _TIME_NOUNS
        )

    def is_bare_topic(self, at: int) -> bool:
        """は or も hides its case."""
        traits = self.traits[at]
        is_nominal = traits.noun and (traits.predicate_type not in VERBAL or traits.ending in ("は", "も"))
        return is_nominal and not traits.case and (traits.topic or traits.particle == "って") and not self.is_time(at)

    def is_subject(self, at: int) -> bool:
        return self.traits[at].case == "が" or self.is_bare_topic(at)

    def has_subject(self, at: int) -> bool:
        return any(map(self.is_subject, self.children[at]))

    def is_place_of_action(self, at: int) -> bool:
        """The tagger often takes the で of 学校で for the copula."""
        traits = self.traits[at]
        is_de = traits.predicate_type == "copula" and traits.ending in ("で", "では", "でも")
        parent = self.phrases[at].parent
        return is_de and parent >= 0 and not self.traits[parent].noun and not self.has_subject(at)

    def has_argument(self, at: int) -> bool:
        return any(self.traits[child].case not in ("", "の") or self.is_subject(child) for child in self.children[at])

    def is_set_phrase(self, at: int) -> bool:
        """A greeting has the form of a clause, and says nothing of anyone."""
        if any(self.traits[child].case in ("が", "を") for child in self.children[at]):
            return False
        ends = self.phrases[at].stop
        starts = {self.phrases[each].start for each in (max(at - 1, 0), at)}
        return any(
            "".join(word.text for word in self.sentence.words[start:ends]).startswith(_SET_PHRASES) for start in starts
        )

    def heads_clause(self, at: int) -> bool:
        """Not the inside of a noun, a postposition, or an adjective that only modifies."""
        traits, is_root = self.traits[at], self.phrases[at].parent < 0
        is_paused = is_root or traits.punctuation in ("comma", "stop")
        if traits.predicate_type not in VERBAL:
            if not traits.noun or traits.particle or not is_paused or self.is_time(at):
                return False
            if traits.predicate_type == "verbal_noun":  # 新製品を発売。
                return self.has_argument(at)
            return is_root and self.has_subject(at)
        if (
            self.is_in_compound(at)
            or self.postposition(at)
            or (self.phrases[at].name and not traits.noun)
            or self.is_place_of_action(at)
        ):
            return False
        if not is_root and traits.word + traits.ending in _CONNECTIVES and not self.children[at]:
            return False
        if traits.predicate_type == "copula" and traits.subpos in lists.EMPTY_NOUNS and self.children[at] == [at - 1]:
            return False  # 書けるほうだ
        is_noun = traits.case in ("を", "が", "の") and traits.form in ("命令形", "基本連用形")  # 届けを
        is_noun |= traits.ending in ("を", "が") and not self.phrases[at].opens_bunsetsu  # 廃業|届けが
        is_stem = traits.form == "基本連用形" and not (is_paused or traits.ending)
        if is_stem and self.phrases[at].parent == at + 1:  # 使い捨て|カメラ, うまく|いく
            is_noun |= self.traits[at + 1].noun if traits.predicate_type == "verb" else not self.traits[at + 1].noun
        if is_noun or (self.sentence.parenthetical and not self.has_argument(at)):  # which may be a name's reading
            return False
        if traits.predicate_type == "verb" or is_root:
            return True
        if traits.form == "語幹" or traits.ending.startswith(("のよう", "みたいな", "みたいに")):
            return False
        if traits.form.endswith("基本連用形") and not self.has_subject(at):
            return is_paused and self.phrases[at].relation == "P"
        if traits.predicate_type == "copula" or self.has_argument(at):
            return True
        shape, parent = self.phrases[at].shape, self.traits[self.phrases[at].parent]
        is_modifier = parent.noun or parent.predicate_type == "verbal_noun" or ("連用" in traits.form and not is_paused)
        return shape.predicate_last > shape.noun_last or not is_modifier

    def is_what_one_becomes(self, at: int) -> bool:
        verb = self.traits[self.phrases[at].parent]
        return self.traits[at].case in ("と", "に") and verb.lemma in ("成る", "なる")

    def modifies_noun(self, at: int) -> bool:
        """As a relative clause does, and not one that ends in ため or こと."""
        if (parent := self.phrases[at].parent) < 0 or self.traits[at].punctuation or self.traits[at].particle:
            return False
        is_noun = self.traits[parent].noun and self.traits[parent].subpos not in lists.EMPTY_NOUNS
        return is_noun and "連用" not in self.traits[at].form

    def determiner(self, at: int) -> int | None:
        """この, その or あの just before the noun's compound."""
        before = self.bunsetsu_start(at) - 1
        is_own = before >= 0 and self.traits[before].pronoun == "determiner" and self.phrases[before].parent <= at
        return before if is_own else None

    def is_pointing_compound(self, at: int) -> bool:
        opening = self.phrases[self.bunsetsu_start(at)]
        return is_pointing(self.sentence.words, opening.start + opening.shape.first)


def clause_heads(sentence: Sentence) -> set[int]:
    return set(filter(Tree(sentence).heads_clause, range(len(sentence.phrases))))


def is_pointing(words: list[Word], first: int) -> bool:
    """Whether a compound that begins there is 同社, 両氏, 弊社 or one of their kind."""
    text, pair = words[first].text, "".join(word.text for word in words[first : first + 2])
    is_fused = len(text) == 2 and text[0] == "同" and text not in _PLAIN
    is_prefixed = text in _PREFIXES and words[first].pos != "名詞"
    return is_fused or is_prefixed or text in _POINTING or pair in _POINTING
