"""How an encoder is to be trained. This needs no torch."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

# What a new encoder starts from, by default.
STUDENT = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2@e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
TEACHER = "FacebookAI/xlm-roberta-large@c23d21b0620b635a76227c604d44e43a9f0ee389"
LAYERS = 8


class EncoderPlan(NamedTuple):
    pretrained: str = ""  # what a new one starts from
    layers: int = 0
    teacher: str | None = None  # a larger pretrained model, which learns the labels first
    raw: Sequence[Path] = ()  # unlabelled text, on which the teacher is imitated too
    epochs: int | None = None
    is_new: bool = False
