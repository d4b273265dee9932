"""Words, phrases and sentences, which syntax makes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from kosoado.core.prose import Offsets, Prose, unmarked

VERBAL = ("verb", "adjective", "copula")
QUANTITIES = ("date", "time", "money", "percent")  # the kinds of name that name no entity


@dataclass(slots=True, eq=False)
class Word:
    """A word form with its analysis. It has no position, so every occurrence shares one object."""

    text: str  # normalised
    lemma: str
    key: str  # one spelling for all of a lemma's variants: what knowledge is looked up by
    pos: str
    subpos: str = ""
    conjugation: str = ""
    form: str = ""
    reading: str = ""
    category: str = ""
    domain: str = ""
    gender: str = ""
    number: str = ""
    person: str = ""
    is_whole: bool = False  # a noun whatever a tagger thinks, as a code span is
    term: str = ""  # its main name, if the user's dictionary has it
    term_type: str = ""


class Traits(NamedTuple):
    """What a phrase's own words say about it. docs/rules.md defines each for rule writers."""

    word: str = ""
    lemma: str = ""
    pos: str = ""
    subpos: str = ""
    category: str = ""
    domain: str = ""
    script: str = ""
    noun: bool = False
    predicate_type: str = ""
    frame: str = ""
    pronoun: str = ""
    agent: bool = False
    numeral: bool = False
    prefix: str = ""
    suffix: str = ""
    case: str = ""
    particle: str = ""
    topic: bool = False
    ending: str = ""
    form: str = ""
    voice: str = ""
    tense: str = ""
    negated: bool = False
    modality: str = ""
    benefactive: str = ""
    politeness: str = ""
    punctuation: str = ""
    bracket: str = ""
    gender: str = ""
    number: str = ""
    person: str = ""
    term: str = ""
    term_type: str = ""


class Shape(NamedTuple):
    """A phrase's traits, and where its parts lie, counted in words from its start."""

    traits: Traits
    head: int
    first: int  # after opening brackets and modifiers
    noun_last: int  # the last affix
    predicate_last: int  # the last auxiliary


class Phrase(NamedTuple):
    """A Japanese base phrase or a Hindi chunk."""

    start: int  # words of the sentence
    stop: int
    shape: Shape
    parent: int  # a phrase of the same sentence; -1 for the root
    relation: str
    opens_bunsetsu: bool = True
    name: str = ""  # the kind of name that its head is part of

    @property
    def is_actor(self) -> bool:
        return self.shape.traits.agent or self.name in ("person", "organization")


@dataclass(slots=True, eq=False)
class Sentence:
    """Japanese parentheses are sentences of their own, which follow the one that they stood in."""

    words: list[Word]
    starts: Sequence[int]  # of each word in the document's prose
    ends: Sequence[int]
    span: Offsets
    parenthetical: bool = False
    phrases: list[Phrase] = field(default_factory=list)
    word_parents: Sequence[int] = ()  # only where the treebank has dependencies between words
    word_relations: Sequence[str] = ()
    knp_comment: str = ""  # KNP input's own lines, to be written back as they came
    knp_words: Sequence[str] = ()

    def is_in_compound(self, at: int) -> bool:
        """Whether the next phrase goes on with this one's compound."""
        return at + 1 < len(self.phrases) and not self.phrases[at + 1].opens_bunsetsu

    def head_offsets(self, phrase: Phrase) -> Offsets:
        head = phrase.start + phrase.shape.head
        return self.starts[head], self.ends[head]


class Quotation(NamedTuple):
    """It may be speech, or only a title or a term."""

    start: int  # in the prose, with its marks
    end: int
    is_marked: bool = True


@dataclass(frozen=True, slots=True, eq=False)
class Document:
    prose: Prose
    lang: str | None
    sentences: list[Sentence] = field(default_factory=list)
    keeps_parse: bool = False  # the parse came with the input
    is_spaced: bool = False  # spaces part its words
    quotations: list[Quotation] = field(default_factory=list)  # each before those inside it
    extent: Offsets | None = None  # in the prose, where it is only a stretch of that

    @property
    def text(self) -> str:
        """Its prose, which the sentences' offsets point into."""
        return self.prose.text

    def anchors(self) -> list[int]:
        """The last character of each phrase's head, in the input."""
        heads = (sentence.head_offsets(phrase) for sentence in self.sentences for phrase in sentence.phrases)
        return [self.prose.in_source(*head)[1] - 1 for head in heads]

    def offsets(self, place: Place) -> Offsets:
        sentence = self.sentences[place.sentence]
        return sentence.starts[place.first_word], sentence.ends[place.last_word]

    def phrase_at(self, place: Place) -> Phrase:
        return self.sentences[place.sentence].phrases[place.phrase]

    def traits_at(self, place: Place) -> Traits:
        return self.phrase_at(place).shape.traits

    def written(self, place: Place) -> str:
        """Some words as they were written, without a parenthesis or a line break that stands among them."""
        sentence = self.sentences[place.sentence]
        text = unmarked(self.text[slice(*self.offsets(place))])
        if self.is_spaced:
            return " ".join(text.split())
        if text.isprintable() and "（" not in text and "(" not in text:
            return text
        spans = dict.fromkeys(
            (sentence.starts[word], sentence.ends[word]) for word in range(place.first_word, place.last_word + 1)
        )
        return "".join("".join(filter(str.isprintable, self.text[start:end])) or " " for start, end in spans)


class Place(NamedTuple):
    """Where a span lies in the parse."""

    sentence: int
    phrase: int  # the one that heads it
    first_word: int
    last_word: int


LABEL = Place(-1, -1, -1, -1)  # a speaker's label is in no sentence
