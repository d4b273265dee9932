"""What Japanese particles, brackets and compounds say about each phrase."""

from functools import cached_property

import numpy as np

from kosoado.core.arrays import of
from kosoado.core.document import Sentence
from kosoado.lang.ja.frames import is_agent, noun_key
from kosoado.lang.ja.lists import CASE_SLOTS, EMPTY_NOUNS, LISTS
from kosoado.phrases.table import Table

_HONORIFIC_PREFIXES = LISTS.words("honorific_prefixes")
_LONGEST_QUOTATION = 12  # sentences
_LONGEST_TITLE = 6  # phrases between quotation marks that still make one name


class JapaneseTable(Table):
    def define_columns(self) -> None:
        self.define("agent", self.named.map(lambda named: is_agent(*named), bool))

    @cached_property
    def is_subject(self) -> np.ndarray:
        return self.is_noun & self["case"].isin("が")

    @cached_property
    def is_topic(self) -> np.ndarray:
        return self.is_noun & self["particle"].isin(*LISTS["topic_particles"].split())

    @cached_property
    def is_genitive(self) -> np.ndarray:
        return self["case"].isin("の")

    @cached_property
    def is_noun_phrase(self) -> np.ndarray:
        goes_on = self.flag("in_compound") & of(self.next, self.is_noun | self.is_verbal) & (self.conjunct < 0)
        return self.is_noun & ~goes_on & ~self["subpos"].isin(*EMPTY_NOUNS) & ~self["pronoun"].isin("determiner")

    @cached_property
    def governor(self) -> np.ndarray:
        return np.where(
            of(self.parent, self.flag("predicate_type") | self.is_main) & ~self.flag("in_compound"), self.parent, -1
        )

    @cached_property
    def conjunct(self) -> np.ndarray:
        return np.where(
            self.is_parallel & self.is_noun & of(self.parent, self.is_noun) & ~self.is_verbal, self.parent, -1
        )

    @cached_property
    def quotation(self) -> np.ndarray:
        """One more than the row that opens it."""
        opened, closed = (
            np.maximum.accumulate(np.where(self["bracket"].isin(end), self.rows, -1)) for end in ("open", "close")
        )
        is_open = (opened > np.append(-1, closed[:-1])) & (opened >= self.document_start)
        return np.where(is_open & (self.host - self.host[opened] < _LONGEST_QUOTATION), opened + 1, 0)

    @cached_property
    def opening(self) -> np.ndarray:
        continues = of(self.previous, self.flag("in_compound") & (self.conjunct < 0) & ~self.flag("particle"))
        openings, quoted_from = np.maximum.accumulate(np.where(continues, 0, self.rows)), self.quotation - 1
        is_short = (quoted_from >= self.sentence_start) & (self.rows - quoted_from < _LONGEST_TITLE)
        is_speech = self.is_verbal | of(self.previous, self["punctuation"].isin("stop"))
        return np.where(
            self["bracket"].isin("close") & is_short & ~is_speech, np.minimum(quoted_from, openings), openings
        )

    @cached_property
    def noun_id(self) -> np.ndarray:
        return self.named.map(lambda named: self.knowledge.thesaurus.id_of(noun_key(*named)) if named[0].noun else 0)

    @cached_property
    def overt_slot(self) -> np.ndarray:
        return self["case"].map(lambda particle: CASE_SLOTS.get(particle, 0)) * self.is_noun

    def stem(self, sentence: Sentence, head: int, first: int) -> int:
        """The dictionary splits 研究者 and 大統領, which are one word to a reader."""
        words = sentence.words
        while head > first and (
            words[head].pos == "接尾辞"
            or (words[head - 1].pos == "接頭辞" and words[head - 1].text not in _HONORIFIC_PREFIXES)
        ):
            head -= 1
        return head
