"""Where an omitted Japanese argument can stand."""

from kosoado.core.document import VERBAL, Sentence
from kosoado.lang.ja.lists import LISTS

PARTICLES = {"ga2": "は", "ga": "が", "ni": "に", "wo": "を"}  # in the order in which they stand
# These cases stay next to their predicate (手に入れる), so a restored argument goes before them.
_CLOSER = {"wo": ("に", "と", "へ"), "ni": ("を", "と", "へ", "に")}
_POSTPOSITIONAL = LISTS.words("postpositional_verbs")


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

    def insertion_point(self, predicate: int, role: str) -> int:
        """A subject opens its clause, after any conjunction; an object stands just before its verb."""
        at = predicate
        if role in _CLOSER:
            at = self._bunsetsu_start(at)
            while at - 1 in self.children[predicate] and self._stays_close(at - 1, role):
                at = self.leftmost[at - 1]
        else:
            at = self.leftmost[predicate]
            for child in self.children[predicate]:
                traits = self.traits[child]
                # Another clause may have a subject of its own, and ours must not seem to be that one's.
                theirs = (self.traits[other] for other in self.children[child])
                has_subject = any(each.case == "が" or (each.noun and each.particle == "は") for each in theirs)
                is_clause = traits.predicate_type in VERBAL and traits.punctuation == "comma"
                if (
                    (is_clause and has_subject)
                    or (traits.pos in ("接続詞", "感動詞", "助詞") and at == child)
                    or traits.punctuation == "stop"
                ):
                    at = child + 1
        at = self._bunsetsu_start(at)
        phrase = self.phrases[at]
        is_quoted = phrase.shape.traits.bracket in ("open", "both") and self._closes(at) >= predicate
        return self.sentence.starts[phrase.start + (phrase.shape.first if is_quoted else 0)]

    def _stays_close(self, index: int, role: str) -> bool:
        traits = self.traits[index]
        is_manner = traits.predicate_type == "adjective" or (traits.pos == "副詞" and not traits.topic)
        return not traits.punctuation and (traits.case in _CLOSER[role] or is_manner)

    def _bunsetsu_start(self, index: int) -> int:
        while index and not self.phrases[index].opens_bunsetsu:
            index -= 1
        return index

    def _closes(self, opening: int) -> int:
        return next(
            (i for i in range(opening, len(self.traits)) if self.traits[i].bracket in ("close", "both")),
            len(self.traits),
        )

    def can_take(self, predicate: int, role: str) -> bool:
        """Only the predicate of a clause of its own, in a slot that nothing else stands in."""
        traits, phrase = self.traits[predicate], self.phrases[predicate]
        dependents = [self.traits[child] for child in self.children[predicate]]
        parent = self.traits[phrase.parent] if phrase.parent >= 0 else None
        is_root_noun = (
            traits.noun
            and parent is None
            and traits.punctuation == "stop"
            and role == "ga"
            and traits.predicate_type != "verbal_noun"
        )
        if self.sentence.parenthetical or not (traits.predicate_type in VERBAL or is_root_noun):
            return False
        if (
            parent
            and traits.punctuation != "comma"
            and ((parent.noun and phrase.relation != "P") or traits.predicate_type == "adjective")
        ):
            return False
        if (
            parent
            and traits.lemma in _POSTPOSITIONAL
            and dependents
            and dependents[-1].case in ("に", "と")
            and traits.tense != "past"
        ):
            return False
        if role == "ga2":
            return any(each.case == "が" for each in dependents) and not any(each.topic for each in dependents)
        bare_topics = [
            each for each in dependents if each.noun and each.particle in ("は", "も") and each.category != "時間"
        ]
        return not any(each.noun and each.case == PARTICLES[role] for each in dependents) and not (
            role == "ga" and bare_topics
        )
