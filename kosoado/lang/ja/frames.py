"""How Japanese sentences become examples of case frames, and Japanese nouns the store's."""

from kosoado.core.document import VERBAL, Phrase, Sentence, Traits
from kosoado.core.text import Mapped
from kosoado.db.examples import AGENT, ANY, EVERY_PREDICATE, MARKERS, Slot
from kosoado.knowledge.counting import Example
from kosoado.lang.ja.lists import CASE_SLOTS, LISTS
from kosoado.lang.ja.sentences import Segment, widen
from kosoado.lang.ja.words import split_words

_NAMED, _NAME_KINDS, _MARKER_CATEGORIES = (LISTS["markers"][name] for name in ("by_tag", "by_name", "categories"))


def noun_key(traits: Traits, name: str) -> str:
    """A name says no more about its slot than its kind does."""
    if traits.term or (traits.category and traits.subpos not in _NAMED):
        return traits.lemma
    return _NAME_KINDS.get(name) or (not traits.suffix and _NAMED.get(traits.subpos)) or traits.lemma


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
    """A phrase is reliable where it depends on the first predicate after it, and no comma offers a later one."""
    phrases = sentence.phrases
    examples: list[Example] = []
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
                examples += _bundle(EVERY_PREDICATE, own[:1])
            examples += _bundle(traits.frame, own)
            arguments = []
        elif parent and traits.noun and traits.particle and not traits.punctuation:
            if traits.particle == "の":
                if modifies_noun and phrase.parent == index + 1:
                    examples += _bundle(parent.shape.traits.lemma + "の", [(Slot.NO, phrase)])
            elif traits.particle == "は":
                arguments.append((Slot.TOPIC, phrase))
            elif traits.case in CASE_SLOTS:
                arguments.append((CASE_SLOTS[traits.case], phrase))
        if traits.noun:
            examples.append((EVERY_PREDICATE, 0, MARKERS[ANY], Slot.NOUN, noun_key(traits, phrase.name)))
    return examples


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
