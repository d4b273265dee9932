"""Whether an omitted Japanese argument can be put back, and where it reads naturally."""

from kosoado.core.document import VERBAL
from kosoado.lang.ja.predicates import LISTS
from kosoado.lang.ja.tree import Tree

_CONNECTIVES = LISTS.words("connectives")
_FAR = 7  # phrases from a topic to its predicate, past which a comma follows it
PARTICLES = {"ga2": "は", "ga": "が", "ni": "に", "wo": "を"}  # in the order in which they stand
# These cases stay next to their predicate (手に入れる), so a restored argument goes before them.
_CLOSER = {"wo": ("に", "と", "へ"), "ni": ("を", "と", "へ", "に", "が")}


class Placement(Tree):
    def phrase_after(self, predicate: int, role: str) -> int:
        """A subject opens its clause, after what sets the scene; an object stands just before its verb."""
        if role in _CLOSER:
            at = self.bunsetsu_start(predicate)
            while at - 1 in self.children[predicate] and self._stays_close(at - 1, role):
                at = self.leftmost[at - 1]
            return self.bunsetsu_start(at)
        at = self.leftmost[predicate]
        for child in self.children[predicate]:
            at = child + 1 if self._ends_other_clause(child) else at
        for each in range(at, predicate):  # wherever the parser hung it
            at = each + 1 if self.leftmost[each] <= at and self._sets_scene(each, predicate) else at
        return self.bunsetsu_start(at)

    def insertion_point(self, predicate: int, role: str) -> int:
        at = self.phrase_after(predicate, role)
        phrase = self.phrases[at]
        is_quoted = phrase.shape.traits.bracket in ("open", "both") and self._closes(at) >= predicate
        return self.sentence.starts[phrase.start + (phrase.shape.first if is_quoted else 0)]

    def _ends_other_clause(self, child: int) -> bool:
        """Another clause may have a subject of its own, and ours must not seem to be that one's."""
        traits = self.traits[child]
        if traits.bracket in ("close", "both"):
            return not any(each.bracket in ("open", "both") for each in self.traits[: child + 1])
        is_clause = self.heads_clause(child) and traits.case not in ("と", "を", "が", "に")
        has_subject = self.has_subject(child) or any(map(self._ends_other_clause, self.children[child]))
        return (is_clause and has_subject and traits.punctuation == "comma") or traits.punctuation == "stop"

    def _sets_scene(self, child: int, predicate: int) -> bool:
        """しかし、 翌日、 警察によると、 and a topic that is not the subject."""
        traits = self.traits[child]
        is_stray_particle = traits.pos == "助詞" and (not child or traits.punctuation)  # のみ|こめない is one word
        if is_stray_particle or traits.pos in ("接続詞", "感動詞") or traits.word + traits.ending in _CONNECTIVES:
            return not self.children[child]
        if traits.punctuation == "comma" and self.is_set_phrase(child):
            return True
        if self.is_bare_topic(child):
            return self.phrases[child].parent == predicate
        if traits.noun and self.traits[self.phrases[child].parent].noun and self.phrases[child].parent != predicate:
            return False  # one of a list
        is_adjunct = self.is_time(child) or self.postposition(child) or traits.pos in ("副詞", "指示詞")
        is_adjunct = (
            is_adjunct or traits.subpos == "副詞的名詞" or traits.topic or (traits.noun and not traits.particle)
        )
        is_short = self.postposition(child) or not any(map(self.heads_clause, range(self.leftmost[child], child)))
        return bool(is_adjunct and is_short) and traits.punctuation == "comma"

    def _stays_close(self, index: int, role: str) -> bool:
        traits = self.traits[index]
        is_manner = traits.predicate_type == "adjective" or (traits.pos == "副詞" and not traits.topic)
        is_serial = traits.predicate_type == "verb" and not self.children[index] and not traits.particle  # 持って行く
        is_doer = traits.case == "が" and (traits.agent or bool(traits.pronoun))
        return not (traits.punctuation or is_doer) and (traits.case in _CLOSER[role] or is_manner or is_serial)

    def _closes(self, opening: int) -> int:
        closings = (at for at in range(opening, len(self.traits)) if self.traits[at].bracket in ("close", "both"))
        return next(closings, len(self.traits))

    def can_take(self, predicate: int, role: str, hidden: dict[int, str]) -> bool:
        """In a slot that nothing else stands in. `hidden` has the roles of the phrases that show no case."""
        traits, children = self.traits[predicate], self.children[predicate]
        is_root = self.phrases[predicate].parent < 0
        is_root_noun = is_root and traits.noun and traits.punctuation == "stop" and not traits.predicate_type
        if self.sentence.parenthetical or self.is_set_phrase(predicate):
            return False
        if not (self.heads_clause(predicate) or (is_root_noun and role == "ga" and not traits.particle)):
            return False
        if self._is_relative(predicate) and not self.is_main(predicate):  # its gap is too often the noun itself
            return False
        if traits.predicate_type != "verb" and not (is_root or traits.punctuation == "comma"):
            return False
        cases = {self.traits[child].case for child in children}
        topics = {hidden.get(child) for child in children if self.is_bare_topic(child)}
        if role == "ga2":
            return "が" in cases and not topics and self.is_main(predicate)
        if PARTICLES[role] in cases or topics & {role, None}:
            return False
        if role == "ga":
            if traits.predicate_type == "verb" and traits.ending.startswith(("ある", "あり", "あっ")):  # 出してある
                return False
            return not (self._asks_or_proposes(predicate) or (topics and traits.predicate_type != "verb"))
        is_quoting = any(
            self.traits[child].case == "と" and self.traits[child].predicate_type in VERBAL for child in children
        )
        return traits.predicate_type in VERBAL and not (is_quoting if role == "wo" else "へ" in cases)

    def _is_relative(self, at: int) -> bool:
        """A relative clause, or one that is joined to it: 草をぬくめ、道を照らした太陽."""
        parent = self.phrases[at].parent
        is_joined = parent >= 0 and self.phrases[at].relation == "P" and not self.is_main(parent)
        return self.modifies_noun(at) or (is_joined and self._is_relative(parent))

    def _asks_or_proposes(self, at: int) -> bool:
        """送ってください, 送っていただけますか and 送りましょう take no subject."""
        traits = self.traits[at]
        is_favour = traits.voice == "receptive" or traits.benefactive == "receive"
        is_polite_request = is_favour and traits.modality in ("question", "conjecture")
        return traits.modality == "request" or is_polite_request or "ましょう" in traits.ending

    def subject_particle(self, predicate: int, role: str, has_topic: bool) -> str:
        """は for what the whole sentence is about, and otherwise が. Empty where it would seem a second subject."""
        between = range(self.phrase_after(predicate, role), predicate)
        if any(self._is_unreported_topic(at, predicate) for at in between):
            return ""
        meets_subject = any(map(self.is_subject, between))
        has_topic |= any(self.is_bare_topic(at) and self.traits[at].particle != "も" for at in self.children[predicate])
        if has_topic or not self.runs_on(predicate):
            return "" if role == "ga2" or meets_subject else "が"
        return "は、" if (meets_subject and role == "ga") or len(between) > _FAR else "は"

    def _is_unreported_topic(self, at: int, predicate: int) -> bool:
        """Outside what the predicate reports, it may well be that predicate's own subject."""
        if not (self.is_bare_topic(at) and self.traits[at].particle == "は"):
            return False
        return not any(self._ends_report(end) and self.leftmost[end] <= at for end in range(at + 1, predicate))

    def _ends_report(self, at: int) -> bool:
        return self.traits[at].case == "と" or self.traits[at].bracket == "close" or self.postposition(at) == "to"

    def is_main(self, predicate: int) -> bool:
        """The sentence's last predicate, or one that only a modal phrase follows: 発表する予定だ."""
        parent = self.phrases[predicate].parent
        if parent < 0:
            return True
        is_modal = (
            parent == predicate + 1 and self.children[parent] == [predicate] and not self.traits[predicate].punctuation
        )
        return is_modal and self.is_main(parent)

    def runs_on(self, predicate: int) -> bool:
        """Whether its subject would be read as that of the rest of the sentence too: 駅へ行き、切符を買った."""
        while not self.is_main(predicate):
            traits, predicate = self.traits[predicate], self.phrases[predicate].parent
            if not ("連用" in traits.form or traits.particle in ("が", "し", "けど")) or self.has_subject(predicate):
                return False
        return True
