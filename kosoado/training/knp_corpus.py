"""Annotated corpora in KNP format, read into the gold format that docs/training.md describes."""

import re
from collections.abc import Iterable
from itertools import groupby

import rhoknp
from rhoknp.cohesion import Argument, ArgumentType, EndophoraArgument, ExophoraArgument, ExophoraReferent

from kosoado.core.gold import Gold
from kosoado.core.terms import ADJUNCTS, CASES, EXOPHORS
from kosoado.lang.ja.lists import PRONOUNS

_EXOPHOR_NAMES = {japanese: name.label for name, japanese in EXOPHORS.items()}
_CASE_NAMES = {japanese: name.label for name, japanese in CASES.items()}
_ATTACHMENTS = {ArgumentType.CASE_EXPLICIT: "overt", ArgumentType.CASE_HIDDEN: "dep", ArgumentType.OMISSION: "zero"}
_ALSO_RIGHT = {"ガ": ("判ガ",), "ノ": ("ノ？",)}
_PARTICLES = {"が": "ga", "を": "wo", "に": "ni"}
_PREDICATE_SUFFIXES = ("動詞性接尾辞", "形容詞性名詞接尾辞", "形容詞性述語接尾辞")
_SPEAKER = re.compile(r"話者:(\S+)")
_PARENTHESIS = re.compile(r"括弧始:(\S) 括弧終:(\S) 括弧位置:(\d+)")


def gold_of(document: rhoknp.Document, *, restore_parentheses: bool = True) -> Gold:
    """With `restore_parentheses`, the text reads as its author wrote it; without, as KNP input does."""
    letters = _letters(document, restore_parentheses)
    owners = [(at, morpheme) for at, (_, morpheme) in enumerate(letters) if morpheme is not None]
    words = []
    for _, group in groupby(owners, key=lambda owner: id(owner[1])):
        run = list(group)
        words.append(_word(run[0][0], run[-1][0] + 1, run[0][1]))
    runs = [[next(group)[0], phrase] for phrase, group in groupby(owners, key=lambda o: o[1].base_phrase.global_index)]
    phrases = document.base_phrases
    determined = {
        phrase.parent.global_index: phrase.global_index
        for phrase in phrases
        if PRONOUNS.get(phrase.morphemes[0].text) == "determiner" and phrase.parent and _is_plain_noun(phrase.parent)
    }
    relations = [relation for phrase in phrases for relation in _relations(phrase, phrase.global_index in determined)]
    return {
        "id": document.doc_id,
        "text": "".join(letter for letter, _ in letters),
        "runs": runs,
        "phrases": [[p.parent.global_index if p.parent else -1, _is_verbal(p), _particle(p)] for p in phrases],
        "relations": relations,
        "adjuncts": [adjunct for phrase in phrases for adjunct in _adjuncts(phrase)],
        "definite_nps": [_definite_np(noun, determiner, relations) for noun, determiner in determined.items()],
        "dependency_types": [phrase.dep_type.value if phrase.dep_type else "D" for phrase in phrases],
        "words": words,
    }


def _letters(document: rhoknp.Document, restore_parentheses: bool) -> list[tuple[str, rhoknp.Morpheme | None]]:
    letters: list[tuple[str, rhoknp.Morpheme | None]] = []
    host_start, speaker = 0, None
    for sentence in document.sentences:
        own = [(letter, morpheme) for morpheme in sentence.morphemes for letter in morpheme.text]
        if restore_parentheses and (cut := _PARENTHESIS.search(sentence.comment)):
            at = host_start + int(cut[3])
            letters[at:at] = [(cut[1], None), *own, (cut[2], None)]
        else:
            label = _SPEAKER.search(sentence.comment)
            is_new_turn = restore_parentheses and label and label[1] != speaker
            if restore_parentheses and letters and (is_new_turn or letters[-1][0] not in "。！？"):
                letters.append(("\n", None))
            if label and is_new_turn:
                speaker = label[1]
                letters += [(letter, None) for letter in f"{speaker}："]
            host_start = len(letters)
            letters += own
    return letters


def _word(start: int, end: int, morpheme: rhoknp.Morpheme) -> Gold:
    phrase = morpheme.base_phrase
    opens = (
        "bunsetsu" if morpheme is phrase.phrase.morphemes[0] else "phrase" if morpheme is phrase.morphemes[0] else ""
    )
    names = (entity for entity in morpheme.sentence.named_entities if any(m is morpheme for m in entity.morphemes))
    return {
        "start": start,
        "end": end,
        "tag": f"{morpheme.pos}-{morpheme.subpos.strip('*')}",
        "opens": opens,
        "name": next((entity.category.value.lower() for entity in names), ""),
    }


def _is_plain_noun(phrase: rhoknp.BasePhrase) -> bool:
    return any(morpheme.pos == "名詞" for morpheme in phrase.morphemes) and not phrase.pas.get_arguments("ガ")


def _is_verbal(phrase: rhoknp.BasePhrase) -> bool:
    if len(phrase.morphemes) == 1 and phrase.morphemes[0].pos == "形容詞" and phrase.morphemes[0].conjform == "語幹":
        return False
    return any(m.pos in ("動詞", "形容詞", "判定詞") or m.subpos in _PREDICATE_SUFFIXES for m in phrase.morphemes)


def _particle(phrase: rhoknp.BasePhrase) -> str | None:
    return _PARTICLES.get(phrase.morphemes[-1].text)


def _relations(phrase: rhoknp.BasePhrase, is_determined: bool) -> Iterable[Gold]:
    for case, role in {**_CASE_NAMES, "ノ": "indirect"}.items():
        cases = (case, *_ALSO_RIGHT.get(case, ()), *(("トイウ",) if is_determined and case == "ノ" else ()))
        tagged = _targets(phrase, phrase.pas.get_arguments(case, relax=False))
        relaxed = [a for c in cases for a in phrase.pas.get_arguments(c, relax=True, include_nonidentical=True)]
        if accept := _targets(phrase, relaxed):
            yield _relation(phrase, role, tagged, accept)
    if accept := _coreferents(phrase, loosely=True):
        yield _relation(phrase, "direct", _coreferents(phrase, loosely=False), accept)


def _adjuncts(phrase: rhoknp.BasePhrase) -> Iterable[list[int | str]]:
    """The predicate, the argument and the role, where one of the two depends on the other."""
    for role, case in ADJUNCTS.items():
        for target, attachment in _targets(phrase, phrase.pas.get_arguments(case, relax=False)).items():
            if attachment in ("overt", "dep"):
                yield [phrase.global_index, int(target), role.label]


def _relation(phrase: rhoknp.BasePhrase, role: str, tagged: dict[str, str], accept: dict[str, str]) -> Gold:
    return {
        "phrase": phrase.global_index,
        "role": role,
        "required": next(iter(tagged.values()), None),
        "accept": accept,
    }


def _targets(phrase: rhoknp.BasePhrase, arguments: list[Argument]) -> dict[str, str]:
    targets: dict[str, str] = {}
    for argument in arguments:
        if isinstance(argument, ExophoraArgument):
            targets |= _exophor(argument.exophora_referent)
        elif isinstance(argument, EndophoraArgument):
            other = argument.base_phrase
            if other.global_index < phrase.global_index or (other is not phrase and other.sentence is phrase.sentence):
                targets.setdefault(str(other.global_index), _ATTACHMENTS[argument.type])
    return targets


def _coreferents(phrase: rhoknp.BasePhrase, *, loosely: bool) -> dict[str, str]:
    others = phrase.get_coreferents(include_nonidentical=loosely)
    targets = {str(other.global_index): "zero" for other in others if other.global_index < phrase.global_index}
    for entity in phrase.entities_all if loosely else phrase.entities:
        targets |= _exophor(entity.exophora_referent)
    return targets


def _exophor(referent: ExophoraReferent | None) -> dict[str, str]:
    name = referent and _EXOPHOR_NAMES.get(referent.type.value)
    return {name: "exo"} if name else {}


def _definite_np(noun: int, determiner: int, relations: list[Gold]) -> Gold:
    item = {"determiner": determiner, "phrase": noun}
    for kind in ("direct", "indirect"):
        accepted = (r["accept"] for r in relations if (r["phrase"], r["role"]) == (noun, kind))
        if earlier := [target for target in next(accepted, {}) if target.isdigit() and int(target) < determiner]:
            return item | {"type": kind, "accept": earlier}
    return item | {"type": "exophoric", "accept": []}
