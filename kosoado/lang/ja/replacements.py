"""Puts a name in place of a Japanese pronoun, a 同社-type word, この + noun or a short name."""

from kosoado.core.document import Document
from kosoado.core.findings import Link, Span
from kosoado.core.text import is_shortened
from kosoado.core.wordlists import WordLists
from kosoado.lang.ja import lists
from kosoado.lang.ja.fillers import is_balanced
from kosoado.lang.ja.script import bare_name
from kosoado.lang.ja.tree import Tree

_LISTS = WordLists(__file__)
_KEPT_SUFFIXES, _FIXED = _LISTS.words("kept_suffixes"), tuple(_LISTS.words("fixed_expressions"))
type Replacement = tuple[int, int, str]


def replacement(document: Document, tree: Tree, link: Link, name: str, source: Span) -> Replacement | None:
    """`source` is the mention that `name` was made from."""
    place = link.anaphor.place
    traits, written, (start, end) = tree.traits[place.phrase], document.written(place), document.offsets(place)
    if not traits.noun or name in written or not is_balanced(written):
        return None
    if traits.pronoun:
        return (start, end, name) if _is_replaceable(document, tree, place.phrase, start) else None
    if tree.is_time(place.phrase) and not any(map(str.isnumeric, name)):  # 同日 is a date or nothing
        return None
    goes_on = tree.is_in_compound(place.phrase) and not traits.particle
    if tree.is_pointing_compound(place.phrase):
        if traits.suffix in _KEPT_SUFFIXES and not name.endswith(traits.suffix):
            return start, tree.sentence.starts[place.last_word], name
        if not goes_on:
            return start, end, name
        is_owner = len(written) == 2 and tree.traits[place.phrase + 1].pos == "名詞"  # 同社製品
        joint = "" if name.endswith(written[-1]) else "の"  # 同市役所 is 横浜市役所
        return (start, end, name + joint) if is_owner else None
    if goes_on:
        return None
    if (determiner := tree.determiner(place.phrase)) is not None:
        word = tree.phrases[determiner].start + tree.phrases[determiner].shape.first
        opening = tree.sentence.starts[word]
        is_fixed = traits.subpos in lists.EMPTY_NOUNS or document.text.startswith(_FIXED, opening)
        is_fixed |= tree.is_what_one_becomes(place.phrase)  # in その師となった, その is "his"
        return None if is_fixed or tree.sentence.ends[word] != start else (opening, end, name)
    forms = (
        name,
        name if source.is_label else document.written(source.place),
    )  # 山田社長 is short for 山田太郎社長, though his name is 山田太郎
    return next(
        ((start, end, full) for full in forms if name in full and _is_short_for(tree, link, written, full)), None
    )


def _is_replaceable(document: Document, tree: Tree, at: int, start: int) -> bool:
    traits = tree.traits[at]
    if traits.word not in lists.PRONOUNS or not traits.particle or document.text.startswith(_FIXED, start):
        return False
    if traits.pronoun in ("demonstrative", "locative"):
        is_connective = traits.punctuation == "comma" and traits.particle != "は"  # それに、
        return not (is_connective or tree.children[at])
    in_turn = bool(document.prose.speaker_at(start))  # a narrator stays 私
    is_personal = traits.pronoun == "third" or (traits.pronoun in ("first", "second") and in_turn)
    return is_personal and tree.determiner(at) is None


def _is_short_for(tree: Tree, link: Link, written: str, name: str) -> bool:
    """Only a proper name: 部員 after 野球部員 may be others. A party to the talk is called as the speaker chose."""
    at, short = link.anaphor.place.phrase, bare_name(written)
    opening = tree.bunsetsu_start(at)
    is_name = any(phrase.name for phrase in tree.phrases[opening : at + 1])
    if not is_name or link.party or tree.sentence.parenthetical or tree.traits[at].bracket:
        return False
    if (link.antecedent and link.antecedent.members) or len(bare_name(name)) <= len(short):
        return False
    if any(map(str.isdigit, name.replace(written, ""))) or name.removeprefix(written) in _KEPT_SUFFIXES:
        return False  # a date or a 内 is no more of the name
    is_whole = link.anaphor.place.first_word == tree.phrases[opening].start + tree.phrases[opening].shape.first
    return is_whole and _is_same_name(short, name, is_person=tree.phrases[at].name == "person")


def _is_same_name(short: str, name: str, *, is_person: bool) -> bool:
    """Words in front make another thing of a name (東日本), unless they are a person's surname."""
    if short.isascii() and short not in name:  # initials
        return True
    if not is_shortened(short, name) or any(mark in name and mark not in short for mark in "、と"):
        return False
    if is_person:
        return name.count(short) < 2 and (short[0] == name[0] or name.find(short[0]) > 1)
    return short[0] == name[0] and not name.startswith(short + "・") and not name.endswith("・" + short)
