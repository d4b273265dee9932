"""Everything in a knowledge-base folder, read at one moment."""

from collections import Counter
from functools import cached_property

import numpy as np

from kosoado.db.examples import POOLED, unpack
from kosoado.db.folder import STORE, Folder, is_shipped
from kosoado.db.layers import store_of
from kosoado.db.store import damaged, open_store
from kosoado.knowledge.frames import Frames
from kosoado.knowledge.thesaurus import Thesaurus
from kosoado.knowledge.usage import Usage
from kosoado.rules.compiling import Rule
from kosoado.rules.dictionary import load_dictionary
from kosoado.rules.loading import load_gazetteers, load_rules
from kosoado.rules.spellings import Spellings, words_of
from kosoado.rules.vocabulary import Scopes


class KnowledgeBase:
    def __init__(self, folder: Folder, scopes: Scopes) -> None:
        self.folder, self.scopes, self.store = folder, scopes, store_of(folder)
        self.thesaurus = Thesaurus(self.store.nouns, self.store.classes)
        self.usage = Usage(self.store.usage)
        self.dictionary = load_dictionary(folder)
        self.gazetteers = load_gazetteers(folder, scopes)
        self.rules = load_rules(folder, scopes, self.gazetteers, lambda: self.thesaurus.class_ids)
        self.corpora: Counter[str] = Counter()
        for source in self.store.sources:
            self.corpora[source["corpus"]] += source["sentences"]

    @cached_property
    def case_frames(self) -> Frames:
        return Frames(self.store.predicates, self.store.examples, self.thesaurus)

    @cached_property
    def spellings(self) -> Spellings:
        """Of the words in the user's rules."""
        return Spellings(word for rule in self.rules for word in words_of(rule.when))

    @property
    def own_rules(self) -> list[Rule]:
        return [rule for rule in self.rules if not is_shipped(rule.file)]

    def check(self) -> dict[str, int]:
        """Reads the whole store for damage, and says what it holds."""
        with open_store(self.folder.find(STORE)) as connection:
            verdict = connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar()
        keys = self.case_frames.keys
        predicates, frames, slots, nouns = unpack(keys)
        if verdict != "ok":
            raise damaged(self.folder.find(STORE), verdict)
        if (
            (np.diff(keys) <= 0).any()
            or (nouns >= len(self.thesaurus.words)).any()
            or (predicates >= len(self.case_frames.names)).any()
        ):
            raise damaged(self.folder.find(STORE), "examples are out of order or range")
        is_frame = (frames != POOLED) & (slots == 0)
        return {
            "corpus sentences": sum(self.corpora.values()),
            "predicates": len(np.unique(predicates[is_frame])),
            "case frames": int(is_frame.sum()),
            "nouns": len(self.thesaurus.words),
            "thesaurus classes": len(self.thesaurus.class_names) - 1,
            "dictionary terms": len(self.dictionary),
            "property rules": sum(not rule.roles for rule in self.rules),
            "link rules": sum(bool(rule.roles) for rule in self.rules),
            **{f"gazetteer {name}": len(words) for name, words in self.gazetteers.lists.items()},
        }
