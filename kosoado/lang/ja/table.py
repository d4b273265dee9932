"""What Japanese particles, brackets and compounds say about each phrase."""

from functools import cached_property

import numpy as np

from kosoado.core.arrays import of
from kosoado.core.columns import Column
from kosoado.core.document import Sentence
from kosoado.core.terms import ADJUNCTS, ROLES, Role
from kosoado.lang.ja.frames import compound_keys, is_agent, noun_id, predicate_keys
from kosoado.lang.ja.lists import CASE_SLOTS, EMPTY_NOUNS, LISTS
from kosoado.phrases.table import Table

_HONORIFIC_PREFIXES = LISTS.words("honorific_prefixes")
_SIDES = dict.fromkeys(LISTS.words("own_company"), 1) | dict.fromkeys(LISTS.words("their_company"), 2)
_ADJUNCTS = {particle: ROLES[name] for name, particle in LISTS["case_particles"].items() if ROLES[name] in ADJUNCTS}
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
        is_listed = self.is_parallel & self.is_noun & of(self.parent, self.is_noun) & ~self.is_verbal
        is_person = self["name"].isin("person") | self["subpos"].isin("人名")
        is_role = ~self.flag("ending") & ~is_person & of(self.parent, is_person)  # 主将、山田
        is_alias = self["ending"].isin(*LISTS.words("alias_connectives")) & self.flag("first_sentence")
        return np.where(is_listed & ~is_role & ~(is_alias & of(self.parent, self.is_topic)), self.parent, -1)

    @cached_property
    def compound(self) -> Column:
        """Each noun as it is written from its compound's start, with its affixes."""
        texts, openings = [""] * len(self.rows), self.opening.tolist()
        for row in np.flatnonzero(self.is_noun | self.flag("in_compound")).tolist():
            traits, is_inner = self.traits[row], openings[row] < row
            outer_suffix = "" if traits.word.endswith(traits.suffix) else traits.suffix
            texts[row] = (texts[row - 1] if is_inner else "") + traits.prefix + traits.word + outer_suffix
        return Column.of(texts)

    @cached_property
    def is_whole(self) -> np.ndarray:
        """A noun that is no inner part of a compound."""
        return self.is_noun & ~(self.flag("in_compound") & of(self.next, self.opening < self.rows))

    @cached_property
    def party(self) -> np.ndarray:
        sides = self.compound.map(lambda text: _SIDES.get(text, 0)) * self.is_whole
        is_suffix = self.compound.map(lambda text: len(text) > 1 and text.endswith("君"), bool)  # 山田君
        return np.where(sides > 0, sides, np.where(self._is_narrators_jibun(), 1, super().party * ~is_suffix))

    def _is_narrators_jibun(self) -> np.ndarray:
        """自分 is "I" in a narration where it is a quarter of the people who open a sentence as its topic."""
        is_told = self.voices.utterance == 0
        opens = is_told & self["particle"].isin("は") & (self.opening == self.sentence_start) & self.flag("agent")
        is_jibun = is_told & self["word"].isin("自分") & ~self.flag("suffix")
        ours, all_topics = (np.bincount(self.document, mask)[self.document] for mask in (opens & is_jibun, opens))
        return is_jibun & (ours >= 3) & (4 * ours >= all_topics)

    @cached_property
    def adjunct(self) -> np.ndarray:
        is_time = self["category"].isin("時間") | self["subpos"].isin("時相名詞") | self["name"].isin("date", "time")
        roles = self["case"].map(lambda particle: _ADJUNCTS.get(particle, -1))
        roles = np.where(is_time & self["case"].isin("", "に"), Role.TIME, roles)
        is_speech = self.is_verbal | (self["bracket"].isin("close", "both") & self["case"].isin("と"))
        return np.where(self.is_whole & ~is_speech & (self.conjunct < 0) & of(self.parent, self.is_verbal), roles, -1)

    @cached_property
    def opening(self) -> np.ndarray:
        marks = Column.of([sentence.words[phrase.stop - 1].text[-1] for sentence, phrase in self.in_sentences()])
        is_name = self["name"].isin("person", "organization")
        is_common = ~self.flag("name") | (self.flag("category") & self["script"].isin("kanji"))
        describes_name = marks.isin("・") & is_common & of(self.next, is_name)  # 作家・山田
        is_dash = self["pos"].isin("特殊") & ~self.flag("bracket")
        is_stopped = marks.isin(*"。！？") | self["punctuation"].isin("comma") | self["bracket"].isin("close")
        is_ended = self.flag("particle") | is_stopped | describes_name | is_dash | (self.conjunct >= 0)
        continues = of(self.previous, self.flag("in_compound") & ~is_ended) & ~self.flag("pronoun")
        openings = np.maximum.accumulate(np.where(continues, 0, self.rows))
        quoted_from = np.where(self.quotation > 0, self.quotation_start[self.voices.quotation], -1)
        is_short = (quoted_from >= self.sentence_start) & (self.rows - quoted_from < _LONGEST_TITLE)
        is_speech = self.is_verbal | of(self.previous, self["punctuation"].isin("stop"))
        breaks = np.append(0, (self["punctuation"].isin("comma") | self["pos"].isin("感動詞")).cumsum())
        is_speech |= breaks[self.rows] > breaks[quoted_from]
        is_speech |= (
            (quoted_from == self.sentence_start) & (self.next < 0) & ~self.flag("particle")
        )  # a line of its own
        return np.where(
            self["bracket"].isin("close") & is_short & ~is_speech, np.minimum(quoted_from, openings), openings
        )

    @cached_property
    def noun_id(self) -> np.ndarray:
        return self.named.map(lambda named: noun_id(self.knowledge.thesaurus, *named) if named[0].noun else 0)

    @cached_property
    def overt_slot(self) -> np.ndarray:
        return self["case"].map(lambda particle: CASE_SLOTS.get(particle, 0)) * self.is_noun

    @cached_property
    def compounds(self) -> Column:
        return Column.of(key for sentence in self.sentences for key in compound_keys(sentence))

    @cached_property
    def whole_predicates(self) -> Column:
        return Column.of(key for sentence in self.sentences for key in predicate_keys(sentence))

    def stem(self, sentence: Sentence, head: int, first: int) -> int:
        """The dictionary splits 研究者 and 大統領, which are one word to a reader."""
        words = sentence.words
        while head > first and (
            words[head].pos == "接尾辞"
            or (words[head - 1].pos == "接頭辞" and words[head - 1].text not in _HONORIFIC_PREFIXES)
        ):
            head -= 1
        return head
