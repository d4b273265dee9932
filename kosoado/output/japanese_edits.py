"""Puts omitted Japanese arguments back where a writer would, and replaces pronouns."""

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from kosoado.document import Link, Sentence, Span
from kosoado.output.edits import Edit, mention_for
from kosoado.syntax.japanese_tables import PRONOUNS

if TYPE_CHECKING:
    from kosoado.result import Result

PARTICLES = {"ga2": "は", "ga": "が", "ni": "に", "wo": "を"}  # in the order in which they stand
_LONGEST_FILLER = 20
_LONGEST_WITH_MODIFIER = 12
# These cases stay next to their predicate (手に入れる), so a restored argument goes before them.
_CLOSER = {"wo": ("に", "と", "へ"), "ni": ("を", "と", "へ", "に")}
# After に or と, these verbs are postpositions (について, として).
_POSTPOSITIONAL = "付く 因る 依る 拠る 対する 関する 於く 置く 取る 言う いう する 渡る 応じる 伴う".split()
_REPLACED = ("third", "demonstrative", "locative")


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
                has_subject = any(self.traits[other].case == "が" for other in self.children[child])
                is_clause = traits.predicate_type in ("verb", "adjective", "copula") and traits.punctuation == "comma"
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
        if self.sentence.parenthetical or not (
            traits.predicate_type in ("verb", "adjective", "copula") or is_root_noun
        ):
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


def edits_of(result: Result, links: list[Link], words: dict[str, str | None]) -> Iterator[Edit]:
    document = result.document
    mentioned = {(mention.place.sentence, entity.id) for entity in result.entities for mention in entity.mentions}

    def filler(link: Link) -> tuple[str, Span | None] | None:
        if link.antecedent is None or link.entity is None:
            return (word, None) if (word := words.get(link.exophor or "")) else None
        source = mention_for(result, link)
        return (text, source) if (text := _noun_phrase(result, source)) else None

    for index, own in groupby(links, key=lambda link: link.anaphor.place.sentence):
        tree, said = Tree(document.sentences[index]), set()
        edits = []
        for link in own:
            traits, phrase = document.traits_of(link.anaphor), link.anaphor.place.phrase
            if (
                link.kind == "zero"
                and link.role
                and (index, link.entity) not in mentioned
                and tree.can_take(phrase, link.role)
            ):
                # Said once, a referent holds for the rest of its chain of clauses.
                if (referent := link.exophor or link.entity) not in said and (found := filler(link)):
                    said.add(referent)
                    is_described = (
                        link.role == "ga" and traits.predicate_type != "verb" and tree.phrases[phrase].parent < 0
                    )
                    at = tree.insertion_point(phrase, link.role)
                    edits.append(
                        Edit(at, at, found[0] + ("は" if is_described else PARTICLES[link.role]), link, found[1])
                    )
            elif link.kind == "direct" and _is_replaceable(result, tree, link) and (found := filler(link)):
                edits.append(Edit(link.anaphor.start, link.anaphor.end, found[0], link, found[1]))
        yield from sorted(edits, key=lambda edit: list(PARTICLES).index(edit.link.role or "wo"))


def _is_replaceable(result: Result, tree: Tree, link: Link) -> bool:
    """A bare pronoun, and for 彼 or 彼ら an antecedent that could be called so."""
    traits, phrase = result.document.traits_of(link.anaphor), link.anaphor.place.phrase
    is_bare = not tree.children[phrase] and traits.particle and traits.word in PRONOUNS
    if link.antecedent is None or traits.pronoun not in _REPLACED or not is_bare:
        return False
    theirs = result.document.traits_of(link.antecedent)
    is_person = theirs.agent or bool(result.document.phrase_of(link.antecedent).name)
    is_plural = bool(link.antecedent.members) or theirs.number == "pl"
    return not theirs.pronoun and (traits.pronoun != "third" or (is_person and is_plural >= (traits.number == "pl")))


def _noun_phrase(result: Result, span: Span) -> str:
    """The span as a phrase that can stand alone: with a short の-modifier if it has one, or else nothing at all."""
    sentence, traits = result.document.sentences[span.place.sentence], result.document.traits_of(span)
    needs_more = (
        traits.subpos in ("形式名詞", "副詞的名詞") or traits.numeral or traits.pronoun not in ("", "first", "second")
    )
    if not traits.noun or needs_more:
        return ""
    first = span.place.first_word
    for phrase in sentence.phrases[: span.place.phrase]:
        modifier = phrase.shape.traits
        is_simple = (
            phrase.opens_bunsetsu
            and modifier.noun
            and not (modifier.pronoun or modifier.bracket or modifier.subpos in ("形式名詞", "副詞的名詞"))
        )
        is_own = phrase.stop == span.place.first_word and phrase.parent == span.place.phrase and modifier.ending == "の"
        if (
            is_own
            and is_simple
            and not result.document.phrase_of(span).name
            and span.end - sentence.starts[phrase.start] <= _LONGEST_WITH_MODIFIER
        ):
            first = phrase.start
    text = result.document.written(span.place._replace(first_word=first))
    is_whole = (
        text.count("「") == text.count("」")
        and text.count("『") == text.count("』")
        and sentence.words[first].pos not in ("接尾辞", "助詞")
    )
    return text if is_whole and len(text) <= _LONGEST_FILLER else ""
