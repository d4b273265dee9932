"""CoNLL-U with CorefUD's entities: zeros are empty nodes, and indirect links are bridging."""

import unicodedata
from collections import defaultdict

from kosoado.core.findings import Findings, Link, Span
from kosoado.core.prose import unmarked
from kosoado.output.formatting import Formatting, Wording
from kosoado.output.knp import safe_id

_ROLES = {"ga": "nsubj", "wo": "obj", "ni": "obl", "ga2": "nsubj:outer"}
# The relation of a function word, by its tag.
BY_TAG = dict(
    zip("ADP AUX PUNCT PART VERB DET ADV CCONJ".split(), "case aux punct mark aux det advmod cc".split(), strict=True)
)
_TYPES = {"thing": "other"}  # CorefUD has no such type
type Key = tuple[int, int]  # a sentence and a word of it


def write(result: Findings, wording: Wording, options: Formatting) -> str:
    sentences, name = result.document.sentences, safe_id(result, options)
    if not sentences:
        return ""
    prose = result.document.prose
    marks, zeros = _coreference(result, options.position)
    lines = [f"# newdoc id = {name}", "# global.Entity = eid-etype-head-other"]
    for index, sentence in enumerate(sentences):
        forms = [
            " ".join(unmarked(prose.text[start:end]).split())
            for start, end in zip(sentence.starts, sentence.ends, strict=True)
        ]
        forms = [
            form if form and form.isprintable() else word.text.strip() or "_"
            for form, word in zip(forms, sentence.words, strict=True)
        ]
        spaces = [prose.text[end : end + 1].isspace() for end in sentence.ends]
        text = "".join(form + " " * space for form, space in zip(forms, spaces, strict=True))
        lines += [f"# sent_id = {name}-{options.position}-{index + 1}", f"# text = {text.strip()}"]
        lines += [f"# speaker = {speaker}"] if (speaker := prose.speaker_at(sentence.span[0])) else []
        for at, (word, (head, relation)) in enumerate(zip(sentence.words, wording.dependencies(sentence), strict=True)):
            notes = "|".join(marks.get((index, at), []) + ["SpaceAfter=No"] * (not spaces[at])) or "_"
            tag = f"{word.pos}-{word.subpos}".strip("-")
            tags = word.lemma.strip() or "_", wording.universal_tag(word), tag or "_", "_"
            lines.append(
                "\t".join(map(str, (at + 1, forms[at], *tags, head + 1, relation, f"{head + 1}:{relation}", notes)))
            )
            for count, (role, note) in enumerate(zeros.get((index, at), ()), 1):
                lines.append(f"{at + 1}.{count}\t_\t_\tPRON\t_\t_\t_\t_\t{at + 1}:{_ROLES[role]}\t{note}")
        lines.append("")
    return unicodedata.normalize("NFC", "\n".join([*lines, ""]))


def _coreference(result: Findings, document: int) -> tuple[dict[Key, list[str]], dict[Key, list[tuple[str, str]]]]:
    """What goes into each word's last column, and the empty nodes after it. Entity ids are unique in the whole file."""
    spans: dict[tuple[int, int, int], tuple[str, Span]] = {}

    types = {f"d{document}e{entity.id}": _TYPES.get(entity.type, entity.type) for entity in result.entities}

    def entity_of(span: Span, name: str) -> str:
        return spans.setdefault((span.place.sentence, span.place.first_word, span.place.last_word), (name, span))[0]

    def target_of(link: Link) -> str:
        return (
            f"d{document}{link.exophor if link.entity is None else f'e{link.entity}'}"
            if not link.antecedent or link.antecedent.is_label
            else entity_of(link.antecedent, "")
        )

    for entity in result.entities:
        for mention in (mention for mention in entity.mentions if not mention.is_label):
            entity_of(mention, f"d{document}e{entity.id}")
    zeros: defaultdict[Key, list[tuple[str, str]]] = defaultdict(list)
    bridges: defaultdict[Key, list[str]] = defaultdict(list)
    for at, link in enumerate(result.links):
        sentence, _, first, last = link.anaphor.place
        is_speaker = link.exophor in ("author", "reader")
        if link.kind == "zero" and link.role:
            note = [f"Entity=({target_of(link)}-{types.get(target_of(link), '')}-1)"] * (
                link.entity is not None or is_speaker
            ) + [f"Exophor={link.exophor}"] * bool(link.exophor)
            phrase = result.document.phrase_at(link.anaphor.place)
            zeros[sentence, phrase.start + phrase.shape.head].append((link.role, "|".join(note)))
        elif link.kind == "direct" and is_speaker:
            entity_of(link.anaphor, target_of(link))
        elif (
            link.kind == "indirect"
            and link.antecedent
            and not link.antecedent.is_label
            and (own := entity_of(link.anaphor, f"d{document}b{at}")) != target_of(link)
        ):
            bridges[sentence, first].append(f"{target_of(link)}<{own}")
    opening: defaultdict[Key, str] = defaultdict(str)
    closing: defaultdict[Key, str] = defaultdict(str)
    taken: defaultdict[tuple[int, str], list[tuple[int, int]]] = defaultdict(list)
    for (sentence, first, last), (name, span) in sorted(spans.items(), key=lambda item: item[0][1] - item[0][2]):
        if any(a < first <= b < last or first < a <= last < b for a, b in taken[sentence, name]):
            continue  # one entity's brackets cannot cross
        taken[sentence, name].append((first, last))
        phrase = result.document.phrase_at(span.place)
        opening[sentence, first] += (
            f"({name}-{types.get(name, '')}-{phrase.start + phrase.shape.head - first + 1}" + ")" * (first == last)
        )
        closing[sentence, last] = f"{name})" * (first != last) + closing[sentence, last]
    marks: dict[Key, list[str]] = {}
    for key in opening.keys() | closing.keys():
        # A one-word mention comes before the ends of longer ones, and those before the start of a longer one.
        starts_longer = opening[key].count("(") > opening[key].count(")")
        brackets = closing[key] + opening[key] if starts_longer else opening[key] + closing[key]
        marks[key] = [f"Bridge={','.join(dict.fromkeys(bridges[key]))}"] * bool(bridges[key]) + [f"Entity={brackets}"]
    return marks, zeros
