"""Replaces Hindi pronouns, यह + noun and short names with the entity's name in the right case."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from kosoado.core.document import Document, Sentence, Traits
from kosoado.core.findings import Entity, Findings, Link
from kosoado.core.text import fold
from kosoado.core.wordlists import WordLists
from kosoado.lang.hi.events import CLAUSES_APART
from kosoado.lang.hi.inflection import name_in_case
from kosoado.lang.hi.lists import LISTS, PRONOUNS
from kosoado.lang.hi.script import bare_name
from kosoado.output.formatting import Edit

_LISTS = WordLists(__file__)
_EMPHATIC, _APPOSED, _CONDITIONS = tuple(_LISTS.words("emphatic")), _LISTS.words("apposed"), LISTS.words("conditions")
_FORMS_OF_ADDRESS = _LISTS.words("forms_of_address")
_DETERMINERS, _VAGUE = _LISTS.words("determiners"), _LISTS.words("vague_nouns")
_RELATIVES = frozenset(form for form, pronoun in PRONOUNS.items() if pronoun.kind == "relative")
_CONNECTIVES = tuple(_LISTS["connectives"])
_LONGEST_FILLER = 6  # words


def edits_of(result: Findings, links: list[Link], _: Mapping[str, str | None]) -> Iterator[Edit]:
    document = result.document
    nouns = {word.text for sentence in document.sentences for word in sentence.words if word.pos == "NN"}
    for link in links:
        if link.entity is None:
            continue
        is_pronoun = document.traits_at(link.anaphor.place).pronoun
        entity = _without_stray_words(document, result.entities[link.entity], nouns)
        known = entity if link.takes_name else _as_known_so_far(document, link, entity) if is_pronoun else None
        if (
            known
            and stands_alone(result, known)
            and (edit := (_pronoun if is_pronoun else _noun)(document, link, known))
        ):
            yield edit


def _without_stray_words(document: Document, entity: Entity, nouns: set[str]) -> Entity:
    """The tagger takes a noun or a number that only stands before a name for a part of it: सांप जादव को दिखे."""
    span, words = entity.named_by, entity.name.split()
    if span.is_label or span.members or "person" not in (entity.type, document.phrase_at(span.place).name):
        return entity
    strays = (at for at, word in enumerate(words[:-1]) if word.isdigit() or fold(word) in nouns)
    rest = " ".join(words[max(strays, default=-1) + 1 :])
    is_used = rest != entity.name and any(each.prose == rest for each in entity.mentions)
    return replace(entity, name=rest) if is_used else entity


def _as_known_so_far(document: Document, link: Link, entity: Entity) -> Entity | None:
    """Until the text gives लाल कृष्ण आडवाणी in full, he is आडवाणी."""
    at, full = link.anaphor.start, set(entity.name.split())
    if entity.named_by.start < at or document.prose.kind_at(document.offsets(link.anaphor.place)[0]) in (
        "item",
        "cell",
    ):
        return None
    earlier = (each for each in entity.mentions if each.start < at and not each.is_label)
    short = next((each for each in earlier if set(each.prose.split()) < full), None)
    return replace(entity, name=short.prose, named_by=short) if short else None


def stands_alone(result: Findings, entity: Entity) -> bool:
    span = entity.named_by
    if span.is_label:
        return True
    traits = result.document.traits_at(span.place)
    is_short = entity.name.count(" ") < _LONGEST_FILLER + 3 * bool(span.members)
    return traits.noun and not traits.pronoun and is_short and fold(entity.name) not in _VAGUE


def _pronoun(document: Document, link: Link, entity: Entity) -> Edit | None:
    place = link.anaphor.place
    sentence, traits = document.sentences[place.sentence], document.traits_at(place)
    start, end = document.offsets(place)
    if traits.pronoun in ("first", "second"):
        can_go = bool(document.prose.speaker_at(start)) and _leaves_verbs_alone(sentence, traits)
    else:
        can_go = traits.pronoun in ("third", "demonstrative", "locative") and not _is_bound(sentence, link, traits)
    following = sentence.words[place.last_word + 1].text if place.last_word + 1 < len(sentence.words) else ""
    if not can_go or following in _APPOSED or traits.word.startswith(_EMPHATIC):
        return None
    if not traits.case and _disagrees(document, sentence, place.phrase, entity):
        return None
    plural = {"pl": True, "sg": False}.get(traits.number)
    if traits.word == "वो":  # speech has it for both numbers
        plural = None
    name = name_in_case(document, entity, oblique=bool(traits.case), plural=plural)
    text = f"{name} {PRONOUNS[traits.word].postposition}".strip()
    return Edit(start, end, text, link, entity.named_by) if name else None


def _leaves_verbs_alone(sentence: Sentence, traits: Traits) -> bool:
    """A verb agrees with मैं and आप, and not with मुझे or मेरा. Where it does, the sentence keeps its person."""
    same = (phrase.shape.traits for phrase in sentence.phrases if phrase.shape.traits.pronoun == traits.pronoun)
    person = "1" if traits.pronoun == "first" else "2"
    return all(each.case for each in same) and not any(
        word.pos in ("VM", "VAUX") and word.person.startswith(person) for word in sentence.words
    )


def _is_bound(sentence: Sentence, link: Link, traits: Traits) -> bool:
    """A correlative, an expletive, or a part of a connective."""
    place, words = link.anaphor.place, [word.text for word in sentence.words]
    before, after = words[: place.first_word], words[place.first_word :]
    has_clause = any(each.parent == place.phrase and each.relation in CLAUSES_APART for each in sentence.phrases)
    if has_clause or " ".join(after[:3]).startswith(_CONNECTIVES) or _RELATIVES.intersection(after[:3]):
        return True
    is_near = link.antecedent is not None and link.antecedent.place.sentence == place.sentence
    if _RELATIVES.intersection(before if is_near or not traits.case else before[:3] + before[-4:]):
        return True
    answers_condition = before[-1:] == ["तो"] and is_near and not _CONDITIONS.isdisjoint(before)
    is_expletive = traits.pronoun == "demonstrative" and (is_near or "कि" in after)
    # A bare वहाँ needs a postposition that only the verb's sense could choose.
    return not traits.case and (answers_condition or is_expletive or traits.pronoun == "locative")


def _disagrees(document: Document, sentence: Sentence, at: int, entity: Entity) -> bool:
    """वह has no gender, but its verb has, and a common noun's is fixed."""
    phrase, name = sentence.phrases[at], entity.named_by
    is_common_noun = not (name.is_label or name.members or document.phrase_at(name.place).name)
    if not is_common_noun or phrase.relation != "k1" or phrase.parent < 0:
        return False
    genders = {sentence.phrases[phrase.parent].shape.traits.gender, document.traits_at(name.place).gender}
    return genders == {"m", "f"}


def _noun(document: Document, link: Link, entity: Entity) -> Edit | None:
    place = link.anaphor.place
    sentence, phrase = document.sentences[place.sentence], document.phrase_at(place)
    traits, (start, end) = phrase.shape.traits, document.offsets(place)
    written, full = bare_name(link.anaphor.prose).split(), bare_name(entity.name).split()
    if link.party or link.anaphor.members or entity.named_by.is_label or len(" ".join(full)) <= len(" ".join(written)):
        return None
    modifier = sentence.words[place.first_word - 1].text if place.first_word > phrase.start else ""
    if modifier in _DETERMINERS:
        start = sentence.starts[place.first_word - 1]
    elif modifier in full or not (phrase.name and set(written) < set(full) - _FORMS_OF_ADDRESS):
        return None
    if written[-1:] != full[-1:] and phrase.name != "person":  # भारत निर्माण is not भारत
        return None
    name = name_in_case(document, entity, oblique=bool(traits.case), plural=None)
    if traits.suffix and not name.endswith(traits.suffix):
        end = sentence.ends[place.last_word - 1]  # जी stays
    return Edit(start, end, name, link, entity.named_by) if name else None
