"""Entities from one stretch of a long document to the next."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import IntEnum

from kosoado.core.document import Document, Place, Sentence
from kosoado.core.findings import Entity, Findings, SomeEntities, Span
from kosoado.core.prose import Offsets
from kosoado.core.text import is_shortened


class _Naming(IntEnum):
    PRONOUN, NOUN, NAME = range(3)


@dataclass(slots=True)
class _Carried:
    entity: Entity  # without its mentions
    naming: _Naming
    sentence: Sentence | None  # that its name stands in, which rewriting looks at
    latest: int = -1  # the start of its last mention


class Carrier:
    """What an earlier stretch decided stands: its entities never merge, and its mentions never move."""

    def __init__(self, bare_name: Callable[[str], str]) -> None:
        self._bare_name, self._count = bare_name, 0
        self._by_name: dict[str, _Carried] = {}
        self._by_short_name: dict[str, _Carried] = {}
        self._by_usual_name: dict[str, _Carried] = {}
        self._by_voice: dict[str, _Carried] = {}
        self._by_mention: dict[Offsets, _Carried] = {}  # of the stretch before

    def carry(self, found: Findings, start: int) -> None:
        """Gives a stretch's entities the document's numbers and names. Its overlap ends at `start` of the input."""
        meant = {link.entity for link in found.links}
        meant |= {party for each in found.utterances for party in (each.speaker, each.addressee)}
        present = [each for each in found.entities if each.id in meant or each.mentions[-1].start >= start]
        matches = self._matches(present, found.document)
        carried = {each.id: matches.get(each.id) or self._new(each, found.document) for each in present}
        mentions: dict[int, list[Span]] = {known.entity.id: [] for known in carried.values()}
        for own in present:
            known = carried[own.id]
            added = [each for each in own.mentions if each.start > known.latest and _at(each) not in self._by_mention]
            mentions[known.entity.id] += added
            if own.id in matches and own.named_by in added:
                self._rename(known, own, found.document)
        self._remember(present, carried, mentions, found.document)
        latest = {known.entity.id: known.entity for known in carried.values()}
        found.entities = SomeEntities(replace(latest[number], mentions=mentions[number]) for number in sorted(latest))
        self._redirect(found, carried)
        for known in carried.values():
            if known.sentence:
                found.document.sentences[known.entity.named_by.place.sentence] = known.sentence

    def _new(self, own: Entity, document: Document) -> _Carried:
        self._count += 1
        return _Carried(
            replace(own, id=self._count - 1, mentions=[]), _naming(own, document), _naming_sentence(own, document)
        )

    def _matches(self, entities: list[Entity], document: Document) -> dict[int, _Carried]:
        """Of two that this stretch keeps apart, only the more prominent is known by its name."""
        matches, taken = dict[int, _Carried](), set[int]()
        for own in sorted(entities, key=_standing, reverse=True):
            has_name = _naming(own, document) == _Naming.NAME
            seen = [self._by_mention[_at(each)] for each in own.mentions if _at(each) in self._by_mention]
            votes = Counter(known.entity.id for known in seen)
            options = [
                None if own.named_by.is_label else self._by_voice.get(own.voice),
                *(self._namesakes(own, document) if has_name else ()),
                # A pronoun that the two stretches read differently must not make two people one.
                *sorted(
                    (known for known in seen if not (has_name and known.naming == _Naming.NAME)),
                    key=lambda known: -votes[known.entity.id],
                ),
            ]
            free = (known for known in options if known and (known.entity.id not in taken or known.entity.id in votes))
            if match := next(free, None) or self._by_mention.get(_at(own.named_by)):
                matches[own.id] = match
                taken.add(match.entity.id)
        return matches

    def _namesakes(self, own: Entity, document: Document) -> list[_Carried | None]:
        """山田 is an earlier 山田太郎, and the reverse, if the text has called him both. 山田花子 is not."""
        name = self._bare_name(own.name)
        return [
            self._by_name.get(name),
            self._by_usual_name.get(_usual_name(own, document)),
            self._by_short_name.get(name),
            *map(self._by_name.get, self._short_names(own)),
        ]

    def _short_names(self, own: Entity) -> list[str]:
        name = self._bare_name(own.name)
        forms = map(self._bare_name, dict.fromkeys(each.prose for each in own.mentions))
        return [form for form in forms if 1 < len(form) < len(name) and is_shortened(form, name)]

    def _rename(self, known: _Carried, own: Entity, document: Document) -> None:
        naming, earlier = _naming(own, document), known.entity
        is_short = own.type == "person" and self._bare_name(earlier.name) in self._short_names(own)
        is_fuller = is_short and naming == _Naming.NAME
        is_new_speaker = own.named_by.is_label and not earlier.named_by.is_label
        if naming > known.naming or is_new_speaker or (is_fuller and not earlier.named_by.is_label):
            known.entity, known.naming = replace(own, id=earlier.id, mentions=[]), naming
            known.sentence = _naming_sentence(own, document)
            if self._by_name.get(former := self._bare_name(earlier.name)) is known:
                self._by_short_name[former] = self._by_name.pop(former)

    def _remember(
        self, present: list[Entity], carried: dict[int, _Carried], mentions: dict[int, list[Span]], document: Document
    ) -> None:
        """Where several have one name, the most prominent keeps it."""
        earlier = self._by_mention
        self._by_mention = {
            _at(each): earlier[_at(each)] for own in present for each in own.mentions if _at(each) in earlier
        }
        for own in sorted(present, key=_standing):
            known = carried[own.id]
            if added := mentions[known.entity.id]:
                added.sort(key=lambda each: each.start)
                known.latest = added[-1].start
                self._by_mention |= dict.fromkeys(map(_at, added), known)
            if own.voice:
                self._by_voice[own.voice] = known
            if _naming(own, document) == _Naming.NAME:
                self._by_name[name := self._bare_name(known.entity.name)] = known
                self._by_short_name |= {form: known for form in self._short_names(own) if is_shortened(form, name)}
                if usual := _usual_name(own, document):
                    self._by_usual_name[usual] = known

    def _redirect(self, found: Findings, carried: dict[int, _Carried]) -> None:
        for link in found.links:
            if link.entity is not None:
                known = carried[link.entity]
                link.entity = known.entity.id
                if link.antecedent and self._by_mention.get(_at(link.antecedent)) is not known:
                    link.antecedent = known.entity.named_by  # the stretch before gave that mention to another
        for each in found.utterances:
            each.speaker, each.addressee = (
                None if party is None else carried[party].entity.id for party in (each.speaker, each.addressee)
            )


def _standing(entity: Entity) -> tuple[bool, bool, int]:
    return entity.named_by.is_label, bool(entity.voice), len(entity.mentions)


def _at(span: Span) -> Offsets:
    return span.start, span.end


def _naming_sentence(entity: Entity, document: Document) -> Sentence | None:
    return None if entity.named_by.is_label else document.sentences[entity.named_by.place.sentence]


def _naming(entity: Entity, document: Document) -> _Naming:
    if entity.named_by.is_label:
        return _Naming.NAME
    if entity.is_nameless:
        return _Naming.PRONOUN
    return _Naming.NAME if _has_name(entity.named_by.place, document) else _Naming.NOUN


def _has_name(place: Place, document: Document) -> bool:
    phrases = document.sentences[place.sentence].phrases[: place.phrase + 1]
    return any(each.name or each.shape.traits.term for each in phrases if each.stop > place.first_word)


def _usual_name(entity: Entity, document: Document) -> str:
    """読売新聞 tells which paper, whatever full form a stretch has. A surname does not tell which person."""
    if entity.type == "person":
        return ""
    names = Counter(each.prose for each in entity.mentions if not each.is_label and _has_name(each.place, document))
    return max(names, key=names.__getitem__, default="")
