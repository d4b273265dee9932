"""KNP format, with links as <rel> tags."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise

from kosoado.core.document import Sentence, Word
from kosoado.core.errors import InputError
from kosoado.core.findings import Findings, Link, Span
from kosoado.core.partition import Partition
from kosoado.core.terms import ADJUNCTS, CASES, EXOPHORS
from kosoado.output.formatting import Formatting, Wording

_RELATIONS = {role.label: name for role, name in (CASES | ADJUNCTS).items()} | {"direct": "=", "indirect": "ノ"}
_EXOPHORS = {exophor.label: name for exophor, name in EXOPHORS.items()}


def safe_id(result: Findings, options: Formatting) -> str:
    """An id that KNP and CoNLL-U readers accept."""
    name = str(result.id if result.id is not None else "")
    return name if re.fullmatch(r"[A-Za-z0-9_][A-Za-z0-9_-]*", name) else f"document{options.position}"


def write(result: Findings, wording: Wording, options: Formatting) -> str:
    if not result.sentences:
        return ""
    if not (line_of := wording.knp_line):
        raise InputError(f"KNP format is for Japanese, and this text's language is {result.lang}: use --to conllu")
    sentences = result.document.sentences
    comments = [
        sentence.knp_comment or f"# S-ID:{safe_id(result, options)}-{n}{_speaker(result, sentence)}"
        for n, sentence in enumerate(sentences, 1)
    ]
    ids = [comment.partition(":")[2].split()[0] for comment in comments]
    tags: defaultdict[tuple[int, int], str] = defaultdict(str)
    for link in result.links:
        tags[link.anaphor.place[:2]] += _tag(link, sentences, ids)
    for mention, earlier in _unlinked_mentions(result):
        tags[mention.place[:2]] += _relation("=", earlier, sentences, ids)
    for phrase in result.noun_phrases:
        tags[phrase.place[:2]] += f"<指示性:{phrase.property}>"
    return "".join(
        f"{comment}\n{_sentence(sentences[index], index, tags, line_of)}EOS\n" for index, comment in enumerate(comments)
    )


def _speaker(result: Findings, sentence: Sentence) -> str:
    speaker = result.document.prose.speaker_at(sentence.span[0])
    return f" 話者:{''.join(speaker.split())}" if speaker else ""


def _tag(link: Link, sentences: list[Sentence], ids: list[str]) -> str:
    kind = _RELATIONS[link.role or link.kind]
    if link.antecedent is None or link.antecedent.is_label:  # in a dialogue corpus, these two are each turn's parties
        exophor = _EXOPHORS.get({"speaker": "author", "addressee": "reader"}.get(link.party or "", link.exophor or ""))
        return f'<rel type="{kind}" target="{exophor}"/>' if exophor else ""
    return _relation(kind, link.antecedent, sentences, ids)


def _unlinked_mentions(result: Findings) -> Iterator[tuple[Span, Span]]:
    """Pairs that complete each entity, where no link between two phrases joins its mentions."""
    joined = Partition[tuple[int, ...]]()
    for link in result.links:
        if link.kind == "direct" and link.antecedent and not link.antecedent.is_label:
            joined.join(link.anaphor.place[:2], link.antecedent.place[:2])
    for entity in result.entities:
        for earlier, mention in pairwise(each for each in entity.mentions if not each.is_label):
            if joined.find(mention.place[:2]) != joined.find(earlier.place[:2]):
                joined.join(mention.place[:2], earlier.place[:2])
                yield mention, earlier


def _relation(kind: str, target: Span, sentences: list[Sentence], ids: list[str]) -> str:
    index, at = target.place[:2]
    phrase = sentences[index].phrases[at]
    head = sentences[index].words[phrase.start + phrase.shape.head]
    return f'<rel type="{kind}" target="{head.text}" sid="{ids[index]}" id="{at}"/>'


def _sentence(sentence: Sentence, index: int, tags: dict[tuple[int, int], str], line_of: Callable[[Word], str]) -> str:
    phrases = sentence.phrases
    bunsetsu, at = [], -1
    for phrase in phrases:
        at += phrase.opens_bunsetsu
        bunsetsu.append(at)
    last = dict(zip(bunsetsu, phrases, strict=True))
    lines = []
    for at, phrase in enumerate(phrases):
        if phrase.opens_bunsetsu:
            head = last[bunsetsu[at]]
            lines.append(f"* {bunsetsu[head.parent] if head.parent >= 0 else -1}{head.relation}")
        lines.append(f"+ {phrase.parent}{phrase.relation} {tags.get((index, at), '')}".rstrip())
        lines += sentence.knp_words[phrase.start : phrase.stop] or map(
            line_of, sentence.words[phrase.start : phrase.stop]
        )
    return "\n".join([*lines, ""])
