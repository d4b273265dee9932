"""Hindi speech stands in quotation marks, or after कि, a dash or a colon that follows a verb of saying."""

from kosoado.core.document import Document, Quotation, Sentence
from kosoado.lang.hi.lists import LISTS
from kosoado.syntax.quotations import in_order, marked_quotations

_SAYING = LISTS.words("verbs_of_saying")
_INTRODUCERS = frozenset(("कि", "-", "–", "—", ":", ","))


def quotations_of(document: Document) -> list[Quotation]:
    marked = marked_quotations(document)
    marks = {offset for each in marked for offset in (each.start, each.end - 1)}
    return in_order([*marked, *filter(None, (_unmarked(sentence, marks) for sentence in document.sentences))])


def _unmarked(sentence: Sentence, marks: set[int]) -> Quotation | None:
    """It runs to the sentence's end. Where marks follow, they say better where speech begins and ends."""
    words, has_said = sentence.words, False
    for at, word in enumerate(words[:-2]):
        if has_said and word.text in _INTRODUCERS and words[at + 1].text not in _INTRODUCERS:
            has_clause = any(each.pos == "VM" for each in words[at + 1 :])
            is_free = has_clause and marks.isdisjoint(sentence.starts[at + 1 :])
            return Quotation(sentence.starts[at + 1], sentence.ends[-1], is_marked=False) if is_free else None
        has_said = word.lemma in _SAYING or (has_said and (word.pos == "VAUX" or word.text in {"है", *_INTRODUCERS}))
    return None
