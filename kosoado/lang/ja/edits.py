"""Puts omitted Japanese arguments back where a writer would, and replaces pronouns."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from kosoado.core.findings import Findings, Link, Span
from kosoado.lang.ja import lists
from kosoado.lang.ja.lists import PRONOUNS
from kosoado.lang.ja.placement import PARTICLES, Tree
from kosoado.output.formatting import Edit

_LONGEST_FILLER = 20
_LONGEST_WITH_MODIFIER = 12
_REPLACED = ("third", "demonstrative", "locative")


def edits_of(result: Findings, links: list[Link], words: Mapping[str, str | None]) -> Iterator[Edit]:
    document = result.document
    mentioned = {(mention.place.sentence, entity.id) for entity in result.entities for mention in entity.mentions}

    def filler(link: Link) -> tuple[str, Span | None] | None:
        if link.antecedent is None or link.entity is None:
            return (word, None) if (word := words.get(link.exophor or "")) else None
        source = result.entities[link.entity].named_by
        return (text, source) if link.takes_name and (text := _noun_phrase(result, source)) else None

    for index, own in groupby(links, key=lambda link: link.anaphor.place.sentence):
        tree, said = Tree(document.sentences[index]), set()
        edits = []
        for link in own:
            traits, phrase = document.traits_at(link.anaphor.place), link.anaphor.place.phrase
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
            elif (
                link.kind == "direct" and link.takes_name and _is_bare_pronoun(tree, phrase) and (found := filler(link))
            ):
                edits.append(Edit(*document.offsets(link.anaphor.place), found[0], link, found[1]))
        yield from sorted(edits, key=lambda edit: list(PARTICLES).index(edit.link.role or "wo"))


def chips_of(result: Findings) -> Iterator[Edit]:
    zeros = [link for link in result.links if link.kind == "zero"]
    trees = {index: Tree(result.document.sentences[index]) for index in {link.anaphor.place.sentence for link in zeros}}
    for link in sorted(zeros, key=lambda link: list(PARTICLES).index(link.role or "")):
        tree, predicate, role = trees[link.anaphor.place.sentence], link.anaphor.place.phrase, link.role or ""
        if tree.traits[predicate].predicate_type != "verbal_noun":
            # Clauses of a chain start together, so only the first one's subject can stand at that start.
            earlier = tree.traits[tree.leftmost[predicate] : predicate]
            follows_clause = any(each.predicate_type == "verb" or (each.frame and each.punctuation) for each in earlier)
            at = tree.insertion_point(predicate, "wo" if follows_clause else role)
            name = lists.LISTS["exophors"][link.exophor] if link.entity is None else result.entities[link.entity].name
            yield Edit(at, at, name + PARTICLES[role], link, None)


def _is_bare_pronoun(tree: Tree, phrase: int) -> bool:
    traits = tree.traits[phrase]
    return (
        traits.pronoun in _REPLACED and traits.word in PRONOUNS and bool(traits.particle) and not tree.children[phrase]
    )


def _noun_phrase(result: Findings, span: Span) -> str:
    """The span as a phrase that can stand alone: with a short の-modifier if it has one, or else nothing at all."""
    if span.is_label:
        return span.prose
    sentence, traits = result.document.sentences[span.place.sentence], result.document.traits_at(span.place)
    needs_more = traits.subpos in lists.EMPTY_NOUNS or traits.numeral or traits.pronoun not in ("", "first", "second")
    if not traits.noun or needs_more:
        return ""
    first = span.place.first_word
    for phrase in sentence.phrases[: span.place.phrase]:
        modifier = phrase.shape.traits
        is_simple = (
            phrase.opens_bunsetsu
            and modifier.noun
            and not (modifier.pronoun or modifier.bracket or modifier.subpos in lists.EMPTY_NOUNS)
        )
        is_own = phrase.stop == span.place.first_word and phrase.parent == span.place.phrase and modifier.ending == "の"
        if (
            is_own
            and is_simple
            and not result.document.phrase_at(span.place).name
            and sentence.ends[span.place.last_word] - sentence.starts[phrase.start] <= _LONGEST_WITH_MODIFIER
        ):
            first = phrase.start
    text = result.document.written(span.place._replace(first_word=first))
    is_whole = (
        text.count("「") == text.count("」")
        and text.count("『") == text.count("』")
        and text.count("“") == text.count("”")
        and text.count('"') % 2 == 0
        and sentence.words[first].pos not in ("接尾辞", "助詞")
    )
    return text if is_whole and len(text) <= _LONGEST_FILLER else ""
