"""Puts omitted Japanese arguments back where a writer would, and replaces the words that only point."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from kosoado.core.document import Document, Place
from kosoado.core.findings import Findings, Link
from kosoado.lang.ja import lists
from kosoado.lang.ja.fillers import Fillers
from kosoado.lang.ja.placement import PARTICLES, Placement
from kosoado.lang.ja.replacements import replacement
from kosoado.output.clauses import links_by_phrase
from kosoado.output.formatting import Edit

_SUBJECTS = ("ga", "ga2")
_SURE_OF_PARTY = 0.8
_ORDER = {role: at for at, role in enumerate(PARTICLES)}


def edits_of(result: Findings, links: list[Link], words: Mapping[str, str | None]) -> Iterator[Edit]:
    document, fillers = result.document, Fillers(result, words)
    attached = links_by_phrase(link for link in result.links if link.kind == "argument")
    mentioned = {
        (mention.place.sentence, entity.id)
        for entity in result.entities
        for mention in entity.mentions
        if not mention.is_label and _says_who(document, mention.place)
    }
    wanted = (link for link in links if link.kind in ("zero", "direct") and fillers.of(link))
    for index, own in groupby(wanted, key=lambda link: link.anaphor.place.sentence):
        tree, zeros = Placement(document.sentences[index]), []
        for link in own:
            if link.kind == "direct":
                source = None if link.entity is None else result.entities[link.entity].named_by
                if source and (found := replacement(document, tree, link, fillers.of(link), source)):
                    yield fillers.edit(*found, link)
            elif link.role in PARTICLES and (index, link.entity) not in mentioned and _is_worth_saying(tree, link):
                if _has_namesake(tree, fillers.of(link)):
                    continue
                theirs = attached.get(link.anaphor.place[:2], ())
                hidden = {each.antecedent.place.phrase: str(each.role) for each in theirs if each.antecedent}
                zeros += [link] * tree.can_take(link.anaphor.place.phrase, link.role, hidden)
        yield from _insertions(tree, zeros, fillers)


def _is_worth_saying(tree: Placement, link: Link) -> bool:
    """Talk leaves its parties unsaid by nature, and the speaker is what a doubtful subject is taken for."""
    if not link.party or link.exophor:
        return True
    at = link.anaphor.place.phrase
    may_be_of_another = tree.traits[at].tense == "past" and tree.traits[at].politeness != "humble"
    return link.role in _SUBJECTS and tree.is_main(at) and link.score >= _SURE_OF_PARTY and not may_be_of_another


def _has_namesake(tree: Placement, name: str) -> bool:
    """俊綱 in the sentence is 橘俊綱 to a reader, even where the resolver has made two people of him."""
    people = (phrase.shape.traits.word for phrase in tree.phrases if phrase.name == "person")
    return any(len(word) > 1 and word in name for word in people)


def _says_who(document: Document, mention: Place) -> bool:
    """自分 does not, nor does a common noun that says what someone is or becomes, or that only modifies."""
    phrase = document.phrase_at(mention)
    traits = phrase.shape.traits
    is_described = traits.case in ("と", "に", "の") or not traits.particle or traits.predicate_type == "copula"
    return traits.pronoun != "reflexive" and bool(traits.pronoun or phrase.name or not is_described)


def _insertions(tree: Placement, zeros: list[Link], fillers: Fillers) -> Iterator[Edit]:
    """Said once, a referent holds for the rest of its sentence; best of all as the sentence's own subject."""
    chosen: dict[int | str | None, tuple[int, str, Link]] = {}
    has_topic, subjects = False, set[int]()
    for link in sorted(
        zeros, key=lambda link: not (link.role in _SUBJECTS and tree.is_main(link.anaphor.place.phrase))
    ):
        predicate, role, referent = link.anaphor.place.phrase, str(link.role), link.exophor or link.entity
        at = tree.insertion_point(predicate, role)
        particle = tree.subject_particle(predicate, role, has_topic) if role in _SUBJECTS else PARTICLES[role]
        if particle and referent not in chosen and not (role in _SUBJECTS and at in subjects):
            chosen[referent] = at, particle, link
            has_topic |= particle.startswith("は")
            subjects |= {at} if role in _SUBJECTS else set()
    subject_at = {link.anaphor.start: at for at, _, link in chosen.values() if link.role in _SUBJECTS}
    # Of two that go in one place, the outer clause's comes first.
    for own, particle, link in sorted(
        chosen.values(), key=lambda each: (-each[2].anaphor.start, _ORDER[str(each[2].role)])
    ):
        at = max(own, subject_at.get(link.anaphor.start, own))  # never before its own subject
        yield fillers.edit(at, at, fillers.of(link) + particle, link)


def chips_of(result: Findings) -> Iterator[Edit]:
    zeros = [link for link in result.links if link.kind == "zero"]
    trees = {
        index: Placement(result.document.sentences[index]) for index in {link.anaphor.place.sentence for link in zeros}
    }
    for link in sorted(zeros, key=lambda link: list(PARTICLES).index(link.role or "")):
        tree, predicate, role = trees[link.anaphor.place.sentence], link.anaphor.place.phrase, link.role or ""
        if tree.traits[predicate].predicate_type != "verbal_noun":
            # Clauses of a chain start together, so only the first one's subject can stand at that start.
            earlier = tree.traits[tree.leftmost[predicate] : predicate]
            follows_clause = any(each.predicate_type == "verb" or (each.frame and each.punctuation) for each in earlier)
            at = tree.insertion_point(predicate, "wo" if follows_clause else role)
            name = lists.LISTS["exophors"][link.exophor] if link.entity is None else result.entities[link.entity].name
            yield Edit(at, at, name + PARTICLES[role], link, None)
