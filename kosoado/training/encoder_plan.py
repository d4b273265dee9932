"""How an encoder is to be trained. This needs no torch."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple


class EncoderPlan(NamedTuple):
    pretrained: str = ""  # what a new one starts from
    layers: int = 0
    teacher: str | None = None  # a larger pretrained model, which learns the labels first
    raw: Sequence[Path] = ()  # unlabelled text, on which the teacher is imitated too
    epochs: int | None = None
    is_new: bool = False
