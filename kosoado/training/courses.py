"""A language's labelled and raw documents as the lessons that its encoder learns from."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from kosoado.core.batching import batched
from kosoado.core.document import Document
from kosoado.documents import read_documents
from kosoado.language import Language
from kosoado.models.passages import Passages
from kosoado.models.subwords import Vocabulary
from kosoado.resolver import pending
from kosoado.scoring.trained import Models
from kosoado.training.batches import Labelled
from kosoado.training.encoder import Course
from kosoado.training.lessons import Lesson, Masker, lessons_of

_LABELLED, _RAW = 1700, 1000  # subwords in a lesson
_MASKED_LABELLED, _MASKED_RAW = 0.1, 0.06  # the share of lessons that come again with invented words


def course_of(
    vocabulary: Vocabulary,
    language: Language,
    models: Models,
    train: Sequence[Labelled],
    dev: Sequence[Labelled],
    raw: Sequence[Path] = (),
) -> Course:
    profile, masker = language.profile, Masker(vocabulary)
    passages = Passages(vocabulary, profile.encoder)

    def labelled(items: Sequence[Labelled]) -> list[Lesson]:
        lessons = (
            each
            for _, document, answers in items
            for each in lessons_of(document, passages.of(document).parts(_LABELLED), answers, profile.relations)
        )
        return [lesson for lesson in lessons if len(lesson.right) or len(lesson.classes)]

    taught = labelled(train)
    unlabelled = [
        each
        for document in _raw_documents(raw, language, models)
        for each in lessons_of(document, passages.of(document).parts(_RAW))
    ]
    return Course(
        profile.relations,
        profile.encoder.looks_ahead,
        taught + masker.some_masked(taught, _MASKED_LABELLED),
        labelled(dev),
        unlabelled + masker.some_masked(unlabelled, _MASKED_RAW),
    )


def _raw_documents(paths: Sequence[Path], language: Language, models: Models) -> Iterator[Document]:
    documents = (pending(item, None, "auto", "text").document for path in paths for item in read_documents(path))
    own = (document for document in documents if document.lang == language.code and document.sentences)
    for batch in batched(own, lambda document: len(document.text), 50_000):
        yield from models.parser.parse(batch, language.grammar)
