"""All that one language knows, as a record with a part for each stage."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from kosoado.core.gold import Gold
from kosoado.discourse.conventions import Conventions
from kosoado.output.formatting import Wording
from kosoado.rules.vocabulary import Scope
from kosoado.scoring.profile import Profile
from kosoado.syntax.parser import Example, Grammar


class Schooling(NamedTuple):
    """How a language's networks are trained."""

    widths: tuple[int, int, int] = (48, 96, 48)  # of the classifier's phrases and two hidden layers
    least_count: int = 5  # of a feature's value
    dropout: float = 0.15
    characters_a_step: int = 1500
    parser_epochs: int = 10
    examples_of: Callable[[Iterable[Gold]], Iterable[Example]] = lambda _: ()  # for its parser, from a KNP corpus
    thresholds: Mapping[str, float] = {}  # of the link classes where fitting one would be worse


class Language(NamedTuple):
    share: Callable[[str], int]  # how much of a text is in its script
    grammar: Grammar
    scope: Scope
    profile: Profile
    conventions: Conventions = Conventions()
    wording: Wording = Wording()
    schooling: Schooling = Schooling()

    @property
    def code(self) -> str:
        return self.grammar.code
