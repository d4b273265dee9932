"""How Japanese sentences become examples of case frames, and Japanese nouns the store's."""

from collections.abc import Iterator

from kosoado.core.document import VERBAL, Phrase, Sentence, Traits
from kosoado.core.text import Mapped, fold
from kosoado.db.examples import AGENT, ANY, EVERY_PREDICATE, MARKERS, Slot
from kosoado.knowledge.counting import Compound, Example
from kosoado.knowledge.thesaurus import Thesaurus
from kosoado.knowledge.usage import Use
from kosoado.lang.ja.lists import CASE_SLOTS, EMPTY_NOUNS, LISTS
from kosoado.lang.ja.sentences import Segment, widen
from kosoado.lang.ja.words import split_words

_NAMED, _NAME_KINDS, _MARKER_CATEGORIES = (LISTS["markers"][name] for name in ("by_tag", "by_name", "categories"))
_TYPES_OF_NAMES = {own["name"]: kind for kind, own in LISTS["term_types"].items() if own["name"] in _NAME_KINDS}
_TYPES_OF_CATEGORIES = {own["category"]: kind for kind, own in LISTS["term_types"].items() if kind != "event"}
_NO_TERM_ENDS = {*EMPTY_NOUNS, "時相名詞"}
_POSITIONS = LISTS.words("position_suffixes")


def noun_key(traits: Traits, name: str) -> str:
    """A name says no more about its slot than its kind does."""
    if traits.term or (traits.category and traits.subpos not in _NAMED):
        return traits.lemma
    return _NAME_KINDS.get(name) or (not traits.suffix and _NAMED.get(traits.subpos)) or traits.lemma


def noun_id(thesaurus: Thesaurus, traits: Traits, name: str) -> int:
    """A term that no corpus has is like any name of its type."""
    key = noun_key(traits, name)
    if traits.term_type and key not in thesaurus.ids:
        key = _NAME_KINDS.get(LISTS["term_types"][traits.term_type]["name"], key)
    return thesaurus.id_of(key)


def is_agent(traits: Traits, name: str) -> bool:
    if traits.term_type:
        return traits.agent
    if traits.subpos == "組織名" and traits.script == "latin":  # MeCab's guess for any unknown Latin word
        return name in ("person", "organization")
    return traits.agent or name in ("person", "organization")


def labels_of(word: str) -> list[str]:
    if word in MARKERS:
        return [f"category {_MARKER_CATEGORIES[word]}"] if word in _MARKER_CATEGORIES else []
    last = split_words(Segment(Mapped.of(widen(word).replace(" ", "　")), (0, 0))).words[-1]
    labels = [f"category {category}" for category in last.category.split(";") if category]
    labels += [f"ending {word[-1]}"] * (word[-1] >= "一")
    return labels + ["numeral"] * word.startswith("0")


def examples_of(sentence: Sentence) -> list[Example]:
    return [example for predicate, arguments in _reliable(sentence) for example in _bundle(predicate, arguments)] + [
        (EVERY_PREDICATE, 0, MARKERS[ANY], Slot.NOUN, noun_key(phrase.shape.traits, phrase.name))
        for phrase in sentence.phrases
        if phrase.shape.traits.noun
    ]


def uses_of(sentence: Sentence) -> Iterator[Use]:
    compounds = {parts[-1]: parts for parts in _compounds(sentence)}
    for predicate, arguments in _reliable(sentence):
        for slot, phrase in arguments if predicate != EVERY_PREDICATE else ():
            traits = phrase.shape.traits
            says_when = slot == Slot.NI and (traits.subpos in _NO_TERM_ENDS or traits.category == "時間")  # 事前に
            if slot < Slot.TOPIC and not (traits.pronoun or says_when):
                whole_predicate = _predicate_key(compounds[sentence.phrases[phrase.parent]])
                yield Use(whole_predicate, predicate, slot, _compound_key(compounds[phrase]), traits.lemma)


def compound_keys(sentence: Sentence) -> list[str]:
    """For each phrase, its lemma after the rest of its compound."""
    return [*map(_compound_key, _compounds(sentence))]


def predicate_keys(sentence: Sentence) -> list[str]:
    """For each phrase, its frame after the rest of its compound: 低温熟成する, where the frame is 熟成する."""
    return [*map(_predicate_key, _compounds(sentence))]


def _compound_key(parts: list[Phrase]) -> str:
    return _spelt(parts[:-1]) + parts[-1].shape.traits.lemma


def _predicate_key(parts: list[Phrase]) -> str:
    return _spelt(parts[:-1]) + parts[-1].shape.traits.frame


def _spelt(parts: list[Phrase]) -> str:
    return "".join([own.lemma if own.noun else own.word for own in (part.shape.traits for part in parts)])


def _compounds(sentence: Sentence) -> Iterator[list[Phrase]]:
    parts: list[Phrase] = []
    for phrase in sentence.phrases:
        goes_on = parts and _runs_into(parts[-1].shape.traits, phrase) and not phrase.shape.traits.term
        yield (parts := [*parts, phrase] if goes_on else [phrase])


def _runs_into(before: Traits, phrase: Phrase) -> bool:
    if before.ending or before.punctuation or before.numeral:
        return False
    if phrase.opens_bunsetsu:  # the parser is unsure of that before a verb that it has never met
        return phrase.shape.traits.predicate_type == "verb" and before.subpos in ("普通名詞", "サ変名詞")
    return before.noun or before.form == "語幹" or (before.pos == "接頭辞" and not phrase.shape.traits.noun)


def compounds_of(sentence: Sentence) -> Iterator[Compound]:
    """Whole noun phrases that MeCab cuts up, or does not know."""
    for parts in _compounds(sentence):
        last, traits = parts[-1], parts[-1].shape.traits
        if not (traits.noun and traits.particle):
            continue
        words = sentence.words[parts[0].start + parts[0].shape.first : last.start + last.shape.head + 1]
        is_plain = traits.pronoun or traits.numeral or traits.term or words[-1].subpos in _NO_TERM_ENDS
        is_plain = is_plain or words[-1].text in _POSITIONS
        if not is_plain and (len(parts) > 1 or not words[-1].reading):
            written = fold("".join([word.text for word in words]))
            named = _TYPES_OF_NAMES.get(last.name) if traits.script != "latin" else ""
            yield written, traits.lemma, named or _TYPES_OF_CATEGORIES.get(traits.category, "")


def _reliable(sentence: Sentence) -> Iterator[tuple[str, list[tuple[int, Phrase]]]]:
    """A phrase is reliable where it depends on the first predicate after it, and no comma offers a later one."""
    phrases = sentence.phrases
    arguments: list[tuple[int, Phrase]] = []  # since the last predicate
    for index, phrase in enumerate(phrases):
        traits = phrase.shape.traits
        parent = phrases[phrase.parent] if phrase.parent > index and phrase.relation == "D" else None
        modifies_noun = parent is not None and parent.shape.traits.noun
        if traits.predicate_type in VERBAL:
            own = [(slot, argument) for slot, argument in arguments if argument.parent == index]
            if parent and modifies_noun and phrase.parent == index + 1 and not (traits.punctuation or traits.particle):
                is_full = {slot for slot, _ in own} >= {Slot.GA, Slot.WO}
                own.insert(0, (Slot.OUTER if is_full else Slot.HEAD, parent))
                yield EVERY_PREDICATE, own[:1]
            yield traits.frame, own
            is_inner = index + 1 < len(phrases) and _runs_into(traits, phrases[index + 1])  # 高速 of 高速回転する
            arguments = arguments if is_inner else []
        elif parent and traits.noun and traits.particle and not traits.punctuation:
            if traits.particle == "の":
                if modifies_noun and phrase.parent == index + 1:
                    yield parent.shape.traits.lemma + "の", [(Slot.NO, phrase)]
            elif traits.particle == "は":
                arguments.append((Slot.TOPIC, phrase))
            elif traits.case in CASE_SLOTS:
                arguments.append((CASE_SLOTS[traits.case], phrase))


def _bundle(predicate: str, arguments: list[tuple[int, Phrase]]) -> list[Example]:
    """Examples are told apart by the predicate together with its closest case component."""
    nouns = [(slot, noun_key(phrase.shape.traits, phrase.name), phrase) for slot, phrase in arguments]
    closest, key = nouns[-1][:2] if nouns and nouns[-1][0] < Slot.TOPIC else (0, MARKERS[ANY])
    examples = [(predicate, closest, key, 0, MARKERS[ANY])]
    for slot, noun, phrase in nouns:
        examples.append((predicate, closest, key, slot, noun))
        if is_agent(phrase.shape.traits, phrase.name):
            examples.append((predicate, closest, key, slot, MARKERS[AGENT]))
    return examples
