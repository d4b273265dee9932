"""Japanese sentences, and the phrases that the network's predictions make of them."""

import numpy as np

from kosoado.core.dictionary import NO_TERMS, Dictionary
from kosoado.core.document import Phrase, Sentence
from kosoado.lang.ja import sentences
from kosoado.lang.ja.phrases import shape_of
from kosoado.lang.ja.script import SCRIPT
from kosoado.lang.ja.terms import as_its_type, name_kind, openings_at_terms, split_with_terms
from kosoado.lang.ja.words import parser_features, retagged
from kosoado.syntax.lines import LineBreaks
from kosoado.syntax.network import Prediction
from kosoado.syntax.parser import Grammar


def split_sentences(text: str, lines: LineBreaks, dictionary: Dictionary = NO_TERMS) -> list[Sentence]:
    return [split_with_terms(segment, dictionary) for segment in sentences.split_sentences(text, lines, dictionary)]


def build_phrases(prediction: Prediction, tags: dict[str, list[str]]) -> None:
    """An arc runs from a phrase's last word to a later phrase's first, so the best arcs always make a tree."""
    position = np.arange(prediction.arcs.shape[1])
    opens = (prediction.tags["opens"] != tags["opens"].index("")) & (position < prediction.lengths[:, None])
    opens[:, 0] = True
    for row, sentence in enumerate(prediction.sentences):
        opens[row, openings_at_terms(sentence.words)] = True
    allowed = opens[:, None, :] & (position[:, None] < position)
    best = np.where(allowed, prediction.arcs, -np.inf).argmax(2)
    parents = np.take_along_axis(opens.cumsum(1) - 1, best, 1).tolist()
    bunsetsu = (prediction.tags["opens"] == tags["opens"].index("bunsetsu")).tolist()
    named = {key: np.array(tags[key], object)[prediction.tags[key]].tolist() for key in ("tag", "name", "relation")}
    for row, sentence in enumerate(prediction.sentences):
        tagged = map(retagged, sentence.words, named["tag"][row], strict=False)
        sentence.words = [as_its_type(word) if word.term else word for word in tagged]
        words, names, relations = tuple(sentence.words), named["name"][row], named["relation"][row]
        starts = opens[row].nonzero()[0].tolist()
        for start, stop in zip(starts, [*starts[1:], len(words)], strict=True):
            shape = shape_of(words[start:stop])
            parent, relation = (parents[row][stop - 1], relations[stop - 1]) if stop < len(words) else (-1, "D")
            opens_bunsetsu = bunsetsu[row][start] or not start
            name = name_kind(words[start + shape.head], names[start + shape.head])
            sentence.phrases.append(Phrase(start, stop, shape, parent, relation, opens_bunsetsu, name))


GRAMMAR = Grammar("ja", False, split_sentences, parser_features, build_phrases, is_head_final=True, script=SCRIPT)
