"""CoNLL-U with CorefUD's entities: zeros are empty nodes, and indirect links are bridging."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kosoado.document import Link, Sentence, Span, Word
from kosoado.output.formats import Options
from kosoado.output.knp import safe_id

if TYPE_CHECKING:
    from kosoado.result import Result

_UNIVERSAL_TAGS = {
    "NOUN": "名詞 接尾辞 接頭辞 未定義語 NN NNC NST NSTC",
    "PROPN": "人名 地名 組織名 固有名詞 NNP NNPC",
    "NUM": "数詞 QC QCC",
    "VERB": "動詞 VM",
    "ADJ": "形容詞 JJ JJC QO",
    "ADV": "副詞 副詞形態指示詞 RB RBC INTF",
    "AUX": "判定詞 助動詞 動詞性接尾辞 形容詞性述語接尾辞 形容詞性名詞接尾辞 VAUX",
    "PRON": "名詞形態指示詞 PRP PRPC WQ",
    "DET": "連体詞 連体詞形態指示詞 DEM QF QFC",
    "ADP": "助詞 PSP",
    "PART": "終助詞 RP NEG",
    "CCONJ": "接続詞 CC CCC",
    "INTJ": "感動詞 INJ",
    "PUNCT": "特殊 SYM",
}
UNIVERSAL = {tag: universal for universal, tags in _UNIVERSAL_TAGS.items() for tag in tags.split()}
_ROLES = {"ga": "nsubj", "wo": "obj", "ni": "obl", "ga2": "nsubj:outer"}
_BY_CASE = {"が": "nsubj", "を": "obj"}
_BY_TAG = {
    "ADP": "case",
    "AUX": "aux",
    "PUNCT": "punct",
    "PART": "mark",
    "VERB": "aux",
    "DET": "det",
    "ADV": "advmod",
    "CCONJ": "cc",
}
_PANINIAN = {
    "k1": "nsubj",
    "k2": "obj",
    "k4": "iobj",
    "r6": "nmod",
    "pof": "compound",
    "pof__cn": "compound",
    "ccof": "conj",
}
Key = tuple[int, int]  # a sentence and a word of it


def write(result: Result, options: Options) -> str:
    sentences, name = result.document.sentences, safe_id(result, options)
    if not sentences:
        return ""
    marks, zeros = _coreference(result, options.number)
    lines = [f"# newdoc id = {name}", "# global.Entity = eid-etype-head-other"]
    for index, sentence in enumerate(sentences):
        forms = [
            " ".join(result.text[start:end].split()) for start, end in zip(sentence.starts, sentence.ends, strict=True)
        ]
        forms = [
            form if form and form.isprintable() else word.text.strip() or "_"
            for form, word in zip(forms, sentence.words, strict=True)
        ]
        spaces = [result.text[end : end + 1].isspace() for end in sentence.ends]
        text = "".join(form + " " * space for form, space in zip(forms, spaces, strict=True))
        lines += [f"# sent_id = {name}-{options.number}-{index + 1}", f"# text = {text.strip()}"]
        for number, (word, (head, relation)) in enumerate(zip(sentence.words, _dependencies(sentence), strict=True)):
            notes = "|".join(marks.get((index, number), []) + ["SpaceAfter=No"] * (not spaces[number])) or "_"
            tag = f"{word.pos}-{word.subpos}".strip("-")
            fields = (
                forms[number],
                word.lemma.strip() or "_",
                _universal(word),
                tag,
                "_",
                head + 1,
                relation,
                f"{head + 1}:{relation}",
                notes,
            )
            lines.append("\t".join(map(str, (number + 1, *fields))))
            for count, (role, note) in enumerate(zeros.get((index, number), ()), 1):
                lines.append(f"{number + 1}.{count}\t_\t_\tPRON\t_\t_\t_\t_\t{number + 1}:{_ROLES[role]}\t{note}")
        lines.append("")
    return unicodedata.normalize("NFC", "\n".join([*lines, ""]))


def _universal(word: Word) -> str:
    return UNIVERSAL.get(word.subpos) or UNIVERSAL.get(word.pos, "X")


def _dependencies(sentence: Sentence) -> Iterator[tuple[int, str]]:
    """Our own trees, under the nearest universal labels."""
    if sentence.word_parents:
        for word, parent, relation in zip(sentence.words, sentence.word_parents, sentence.word_relations, strict=True):
            by_tag = _BY_TAG.get(_universal(word), "dep") if word.pos != "VM" else "dep"
            yield parent, "root" if parent < 0 else _PANINIAN.get(relation, "obl" if relation[0] == "k" else by_tag)
        return
    heads = [phrase.start + phrase.shape.head for phrase in sentence.phrases]
    for index, (phrase, head) in enumerate(zip(sentence.phrases, heads, strict=True)):
        # A tree needs one root and no cycle, which KNP input does not promise.
        parent = phrase.parent if phrase.parent > index else len(heads) - 1
        for at in range(phrase.start, phrase.stop):
            if at != head:
                yield head, _BY_TAG.get(_universal(sentence.words[at]), "compound")
            else:
                yield (-1, "root") if index + 1 == len(heads) else (heads[parent], _relation(sentence, index, parent))


def _relation(sentence: Sentence, index: int, parent: int) -> str:
    phrase = sentence.phrases[index]
    traits, modifies_noun = phrase.shape.traits, sentence.phrases[parent].shape.traits.noun
    if not sentence.phrases[index + 1].opens_bunsetsu:
        return "compound"
    if traits.predicate_type in ("verb", "adjective", "copula"):
        return "acl" if modifies_noun else "advcl"
    if traits.noun:
        return _BY_CASE.get(traits.case, "nmod" if modifies_noun and not traits.topic else "obl")
    return _BY_TAG.get(_universal(sentence.words[phrase.start + phrase.shape.head]), "dep")


def _coreference(result: Result, document: int) -> tuple[dict[Key, list[str]], dict[Key, list[tuple[str, str]]]]:
    """What goes into each word's last column, and the empty nodes after it. Entity ids are unique in the whole file."""
    spans: dict[tuple[int, int, int], tuple[str, Span]] = {}

    def entity_of(span: Span, name: str) -> str:
        return spans.setdefault((span.place.sentence, span.place.first_word, span.place.last_word), (name, span))[0]

    def target_of(link: Link) -> str:
        return entity_of(link.antecedent, "") if link.antecedent else f"d{document}{link.exophor}"

    for entity in result.entities:
        for mention in entity.mentions:
            entity_of(mention, f"d{document}e{entity.id}")
    zeros: defaultdict[Key, list[tuple[str, str]]] = defaultdict(list)
    bridges: defaultdict[Key, list[str]] = defaultdict(list)
    for number, link in enumerate(result.links):
        sentence, _, first, last = link.anaphor.place
        is_speaker = link.exophor in ("author", "reader")
        if link.kind == "zero" and link.role:
            note = [f"Entity=({target_of(link)}--1)"] * bool(link.antecedent or is_speaker) + [
                f"Exophor={link.exophor}"
            ] * bool(link.exophor)
            phrase = result.document.phrase_of(link.anaphor)
            zeros[sentence, phrase.start + phrase.shape.head].append((link.role, "|".join(note)))
        elif link.kind == "direct" and is_speaker:
            entity_of(link.anaphor, target_of(link))
        elif (
            link.kind == "indirect"
            and link.antecedent
            and (own := entity_of(link.anaphor, f"d{document}b{number}")) != target_of(link)
        ):
            bridges[sentence, first].append(f"{target_of(link)}<{own}")
    opening: defaultdict[Key, str] = defaultdict(str)
    closing: defaultdict[Key, str] = defaultdict(str)
    taken: defaultdict[tuple[int, str], list[tuple[int, int]]] = defaultdict(list)
    for (sentence, first, last), (name, span) in sorted(spans.items(), key=lambda item: item[0][1] - item[0][2]):
        if any(a < first <= b < last or first < a <= last < b for a, b in taken[sentence, name]):
            continue  # one entity's brackets cannot cross
        taken[sentence, name].append((first, last))
        phrase = result.document.phrase_of(span)
        opening[sentence, first] += f"({name}--{phrase.start + phrase.shape.head - first + 1}" + ")" * (first == last)
        closing[sentence, last] = f"{name})" * (first != last) + closing[sentence, last]
    marks: dict[Key, list[str]] = {}
    for key in opening.keys() | closing.keys():
        # A one-word mention comes before the ends of longer ones, and those before the start of a longer one.
        starts_longer = opening[key].count("(") > opening[key].count(")")
        brackets = closing[key] + opening[key] if starts_longer else opening[key] + closing[key]
        marks[key] = [f"Bridge={','.join(dict.fromkeys(bridges[key]))}"] * bool(bridges[key]) + [f"Entity={brackets}"]
    return marks, zeros
