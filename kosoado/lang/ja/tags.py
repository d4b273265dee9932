"""Japanese words and trees in other people's tag sets."""

from collections.abc import Iterator

from kosoado.core.document import VERBAL, Sentence, Word
from kosoado.lang.ja.lists import LISTS, UNIVERSAL_TAGS
from kosoado.output.conllu import BY_TAG

_BY_CASE = {"が": "nsubj", "を": "obj"}
_POS_NUMBERS = {pos: n for n, pos in enumerate(LISTS["juman_tags"], 1)}
_KIND_NUMBERS = {
    (pos, kind): n for pos, kinds in LISTS["juman_tags"].items() for n, kind in enumerate(kinds.split(), 1)
}


def universal_tag(word: Word) -> str:
    return UNIVERSAL_TAGS.get(word.subpos) or UNIVERSAL_TAGS.get(word.pos, "X")


def dependencies(sentence: Sentence) -> Iterator[tuple[int, str]]:
    """Our own trees, under the nearest universal labels."""
    heads = [phrase.start + phrase.shape.head for phrase in sentence.phrases]
    for index, (phrase, head) in enumerate(zip(sentence.phrases, heads, strict=True)):
        # A tree needs one root and no cycle, which KNP input does not promise.
        parent = phrase.parent if phrase.parent > index else len(heads) - 1
        for at in range(phrase.start, phrase.stop):
            if at != head:
                yield head, BY_TAG.get(universal_tag(sentence.words[at]), "compound")
            else:
                yield (-1, "root") if index + 1 == len(heads) else (heads[parent], _relation(sentence, index, parent))


def _relation(sentence: Sentence, index: int, parent: int) -> str:
    phrase = sentence.phrases[index]
    traits, modifies_noun = phrase.shape.traits, sentence.phrases[parent].shape.traits.noun
    if not sentence.phrases[index + 1].opens_bunsetsu:
        return "compound"
    if traits.predicate_type in VERBAL:
        return "acl" if modifies_noun else "advcl"
    if traits.noun:
        return _BY_CASE.get(traits.case, "nmod" if modifies_noun and not traits.topic else "obl")
    return BY_TAG.get(universal_tag(sentence.words[phrase.start + phrase.shape.head]), "dep")


def knp_line(word: Word) -> str:
    kind = _KIND_NUMBERS.get((word.pos, word.subpos), 0)
    tags = f"{word.pos} {_POS_NUMBERS.get(word.pos, 0)} {word.subpos or '*'} {kind}"
    lemma, form = (word.lemma, word.form) if word.conjugation or not word.form else (word.text, "")
    return f"{word.text} {word.reading or word.text} {lemma} {tags} {word.conjugation or '*'} 0 {form or '*'} 0 NIL"
