"""Hindi sentences, and the chunks that the network's predictions make of them."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from kosoado.core.document import Phrase, Sentence, Shape, Traits, Word
from kosoado.lang.hi import lists
from kosoado.lang.hi.quotations import quotations_of
from kosoado.lang.hi.script import SCRIPT
from kosoado.lang.hi.words import parser_features, split_sentences, tagged
from kosoado.syntax.network import Prediction
from kosoado.syntax.parser import Grammar

WORD_TAGS = ("pos", "lemma", "gender", "number", "person", "case")
_NOUNS = frozenset({"NN", "NNP", "NNC", "NNPC"})
_FUNCTION = frozenset({"PSP", "SYM", "RP", "VAUX", "NEG"})
_PUNCTUATION = {",": "comma", "।": "stop", "?": "question", "!": "exclamation", ":": "colon"}


def build_phrases(prediction: Prediction, tags: dict[str, list[str]]) -> None:
    named = {key: np.array(values, object)[prediction.tags[key]].tolist() for key, values in tags.items()}
    for row, sentence in enumerate(prediction.sentences):
        length = len(sentence.words)
        sentence.words = list(map(tagged, sentence.words, *(named[key][row] for key in WORD_TAGS), strict=False))
        sentence.word_parents = parents = best_tree(prediction.arcs[row, :length, :length])
        sentence.word_relations = relations = named["relation"][row][:length]
        _mark_agent_nouns(sentence.words, parents, relations)
        _build_chunks(sentence, named["opens"][row])


def _mark_agent_nouns(words: list[Word], parents: list[int], relations: list[str]) -> None:
    """The treebank makes a postposition of वाला. Where it modifies nothing, दूध वाला is the man and not the milk."""
    for at in range(1, len(words) - 1):
        noun, suffix, following = words[at - 1 : at + 2]
        stands_alone = following.pos in ("PSP", "PRP", "VM", "NEG", "RP") or suffix.text == "वालों"
        if suffix.text in lists.AGENT_SUFFIXES and noun.pos in _NOUNS and parents[at] == at - 1 and stands_alone:
            words[at - 1] = replace(noun, pos="NNC")
            words[at] = replace(suffix, pos="NN", lemma=lists.AGENT_SUFFIXES[suffix.text])
            parents[at - 1], parents[at] = at, parents[at - 1]
            relations[at - 1], relations[at] = "pof__cn", relations[at - 1]


def best_tree(scores: np.ndarray) -> list[int]:
    """Each word's best head, with one root (scored as a word's arc to itself) and cycles broken at least cost."""
    scores = scores - scores.max(1, keepdims=True)
    others = scores.copy()
    np.fill_diagonal(others, -1e9)
    root = int((scores.diagonal() - others.max(1)).argmax())
    parents = others.argmax(1)
    parents[root] = root
    while True:
        top = parents
        for _ in range(len(parents).bit_length()):
            top = top[top]
        if (rooted := top == root).all():
            parents[root] = -1
            return list(parents.tolist())
        cycle = np.unique(top[~rooted])
        options = np.where(rooted, others[cycle], -np.inf)
        word, parent = np.unravel_index(options.argmax(), options.shape)
        parents[cycle[word]] = parent


def _is_pronoun(word: Word) -> bool:
    """A form such as उसने is a pronoun whatever its tag; वह may be a determiner."""
    pronoun = lists.PRONOUNS.get(word.text)
    return pronoun is not None and (
        word.pos != "DEM" or bool(pronoun.postposition) or pronoun.kind in ("first", "second")
    )


def _build_chunks(sentence: Sentence, opens: list[str]) -> None:
    words, parents = tuple(sentence.words), sentence.word_parents
    starts = [0]
    after_pronoun = _is_pronoun(words[0])
    for index in range(1, len(words)):
        word = words[index]
        is_content = word.pos not in _FUNCTION
        if opens[index] or _is_pronoun(word) or (after_pronoun and is_content and word.pos != "NST"):
            starts.append(index)
        after_pronoun = _is_pronoun(word) or (after_pronoun and not is_content)
    bounds = list(zip(starts, [*starts[1:], len(words)], strict=True))
    owners = [chunk for chunk, (start, stop) in enumerate(bounds) for _ in range(start, stop)]
    depths = [_depth(word, sentence) for word in range(len(words))]
    for start, stop in bounds:
        # The shallowest word's parent is outside the chunk and higher still, so chunks make a tree too.
        top = min(range(start, stop), key=lambda word: (depths[word], -word))
        head = start if _is_pronoun(words[start]) else top
        if words[head].pos in _FUNCTION:
            head = max(range(start, stop), key=lambda word: (words[word].pos not in _FUNCTION, word))
        parent = owners[parents[top]] if parents[top] >= 0 else -1
        name = "name" if words[head].pos in ("NNP", "NNPC") else ""
        shape = shape_of(words[start:stop], head - start)
        sentence.phrases.append(Phrase(start, stop, shape, parent, sentence.word_relations[top], name=name))


def _depth(word: int, sentence: Sentence) -> int:
    depth = 0
    while (word := sentence.word_parents[word]) >= 0:
        depth += 1
    return depth


@lru_cache(1 << 15)
def shape_of(words: tuple[Word, ...], head: int) -> Shape:
    if head and words[head].text in lists.HONORIFICS and words[head - 1].pos in _NOUNS:
        head -= 1
    word = words[head]
    first = head
    while first and words[first - 1].pos in ("NNC", "NNPC"):
        first -= 1
    last = head + (head + 1 < len(words) and words[head + 1].text in lists.HONORIFICS)
    tail = words[last + 1 :]
    pronoun = lists.PRONOUNS[word.text] if _is_pronoun(word) else None
    markers = [pronoun.postposition] if pronoun and pronoun.postposition else []
    markers += [other.text for other in tail if other.pos in ("PSP", "NST")]
    auxiliaries = [index for index in range(head + 1, len(words)) if words[index].pos == "VAUX"]
    is_verb = word.pos == "VM"
    group = [word, *(words[index] for index in auxiliaries)]
    marks = [other.text for other in words if other.pos == "SYM"]
    traits = Traits(
        word=word.text,
        lemma=pronoun.lemma if pronoun else word.lemma,
        pos=word.pos,
        script="latin" if word.text.isascii() else "devanagari",
        # बूढ़े ने, or a name that the tagger took for something else: a postposition makes a noun of it.
        noun=bool(pronoun)
        or word.pos in _NOUNS
        or (bool(markers) and word.pos in ("JJ", "UNK", "RB"))
        or markers == ["ने"],
        predicate_type="verb" if is_verb else "",
        pronoun=pronoun.kind if pronoun else "",
        numeral=any(other.pos == "QC" for other in words),
        prefix=next((other.text for other in words[:first] if other.pos != "SYM"), ""),
        suffix=words[last].text if last > head else "",
        case="का" if len(markers) == 1 and markers[0] in lists.GENITIVES else " ".join(markers),
        particle=" ".join(markers),
        topic=any(other.pos == "RP" for other in tail),
        ending=" ".join(other.text for other in tail if other.pos != "SYM"),
        form=word.form,
        voice=("passive" if any(other.lemma == "जा" for other in group[1:]) else "active") if is_verb else "",
        negated=any(other.text in lists.NEGATIONS for other in words),
        politeness="honorific" if last > head or word.person.endswith("h") else "",
        punctuation=next((_PUNCTUATION[mark] for mark in marks if mark in _PUNCTUATION), ""),
        bracket="quote" if '"' in marks or "'" in marks else "open" if "(" in marks else "",
        gender="" if pronoun else next((other.gender for other in reversed(group) if other.gender), ""),
        number=pronoun.number if pronoun else word.number,
        person=word.person[:1],
        term=word.term,
        term_type=word.term_type,
    )
    return Shape(traits, head, first, last, auxiliaries[-1] if auxiliaries else head)


GRAMMAR = Grammar("hi", True, split_sentences, parser_features, build_phrases, script=SCRIPT, quotations=quotations_of)
