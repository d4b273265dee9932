"""What the parser learns from: each word's tags and head, from KNP corpora."""

from collections.abc import Iterable, Iterator

from kosoado.core.document import Sentence
from kosoado.core.gold import Gold, phrase_at
from kosoado.lang.ja.grammar import split_sentences
from kosoado.lang.ja.words import tag_of
from kosoado.syntax.parser import NO_ARC, Example


def japanese_examples(golds: Iterable[Gold]) -> Iterator[Example]:
    """The corpus's phrases laid over the words that MeCab really produces."""
    for gold in golds:
        words = {offset: word for word in gold["words"] for offset in range(word["start"], word["end"])}
        for sentence in split_sentences(gold["text"], "break"):
            if all(
                start in words and end - 1 in words for start, end in zip(sentence.starts, sentence.ends, strict=True)
            ):
                yield _japanese_example(gold, words, sentence)


def _japanese_example(gold: Gold, words: dict[int, Gold], sentence: Sentence) -> Example:
    length = len(sentence.words)
    tags: dict[str, list[str | None]] = {"opens": [], "tag": [], "name": [], "relation": [None] * length}
    first_word: dict[int, int] = {}
    phrase_start = 0
    for index, (word, start, end) in enumerate(zip(sentence.words, sentence.starts, sentence.ends, strict=True)):
        theirs = words[start]
        is_new = index == 0 or phrase_at(gold, start) != phrase_at(gold, sentence.ends[index - 1] - 1)
        opens = (theirs["opens"] or "phrase") if is_new else ""
        phrase_start = index if opens else phrase_start
        for offset in (start, end - 1):
            first_word.setdefault(phrase_at(gold, offset), phrase_start)
        tags["opens"].append(opens)
        tags["tag"].append(theirs["tag"] if (theirs["start"], theirs["end"]) == (start, end) else tag_of(word))
        tags["name"].append(words[end - 1]["name"])
    heads = [NO_ARC] * length
    for index in range(length - 1):
        phrase = phrase_at(gold, sentence.ends[index] - 1)
        if tags["opens"][index + 1] and first_word.get(gold["phrases"][phrase][0], -1) > index:
            heads[index] = first_word[gold["phrases"][phrase][0]]
            tags["relation"][index] = gold["dependency_types"][phrase]
    return Example(sentence, tags, heads, [bool(opens) for opens in tags["opens"]])
