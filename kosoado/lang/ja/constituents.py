"""The words of a whole Japanese noun phrase or clause."""

from kosoado.lang.ja.predicates import follows_bare_noun
from kosoado.lang.ja.tree import Tree


def compound_head(tree: Tree, at: int) -> int:
    while tree.is_in_compound(at) and tree.phrases[at].relation != "P" and not tree.traits[at].particle:
        if follows_bare_noun(tree.sentence, at + 1) and not tree.traits[at + 1].noun:
            break
        at += 1
    return at


def first_phrase(tree: Tree, at: int, predicate: int = -1) -> int:
    """With its modifiers, but not the relative clause of `predicate`, whose argument it is."""
    traits, start = tree.traits[at], tree.leftmost[at]
    if traits.bracket == "close" and traits.case == "と":  # a quotation begins at its mark
        return next((each for each in range(at, -1, -1) if tree.traits[each].bracket == "open"), start)
    if start <= predicate < at:
        start = next((child + 1 for child in tree.children[at] if child >= predicate), at)
    if traits.noun and traits.predicate_type not in ("verb", "copula", "verbal_noun"):
        start = max([start, *(child + 1 for child in tree.children[at] if _modifies_only_verbs(tree, child))])
    start = min(start, tree.bunsetsu_start(at))
    if not any(each.bracket in ("close", "both") for each in tree.traits[start : at + 1]):
        # The parser hangs a quotation's sentences on one another, and what precedes it on its first words.
        for each in range(start, at):
            start = each + 1 if tree.traits[each].punctuation == "stop" else start
            start = each if tree.traits[each].bracket == "open" else start
    while start < at and tree.traits[start].pos in ("接続詞", "感動詞", "助詞"):
        start += 1
    return start


def _modifies_only_verbs(tree: Tree, at: int) -> bool:
    """The parser may hang 新たに or 3日間で on the noun that follows."""
    traits = tree.traits[at]
    is_adverbial = traits.noun and traits.ending in ("が", "を", "に", "で", "は")
    return is_adverbial or (
        traits.predicate_type == "adjective" and traits.form.endswith("基本連用形") and tree.phrases[at].relation != "P"
    )


def last_word(tree: Tree, at: int) -> int:
    """A noun ends with its suffixes, and a clause before its case particle."""
    phrase, traits, words = tree.phrases[at], tree.traits[at], tree.sentence.words
    last = phrase.start + phrase.shape.noun_last
    if not traits.noun or (traits.case and traits.form):
        particles = [each for each in range(last + 1, phrase.stop) if words[each].text == traits.case]
        last = particles[-1] - 1 if particles else last
    if not (traits.noun or traits.case):  # 書けないのか
        last = phrase.start + phrase.shape.predicate_last
    if traits.noun and traits.bracket == "both":  # the tagger reads 『あすか』 as a noun and a particle
        last = next((each for each in range(last, phrase.stop) if words[each].subpos == "括弧終"), last)
    while last + 1 < phrase.stop and words[last + 1].subpos == "括弧終":
        last += 1
    return last


def first_phrase_of_complement(tree: Tree, at: int) -> int:
    """Under 国の事業だ hang both 国の, which is part of the noun, and the subject, which is not."""
    start = tree.bunsetsu_start(at)
    for child in reversed(tree.children[at]):
        traits = tree.traits[child]
        is_adnominal = bool(traits.form) and "連用" not in traits.form and not traits.particle
        modifies = traits.case == "の" or traits.pos in ("連体詞", "指示詞") or is_adnominal
        if child < start and (not modifies or traits.topic or traits.punctuation or traits.case == "が"):
            break
        start = min(start, tree.leftmost[child])
    return start
