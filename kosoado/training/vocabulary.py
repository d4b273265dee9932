"""The part of a pretrained model's subwords that one language needs."""

import re
from collections.abc import Callable

from kosoado.models.subwords import UNKNOWN, Vocabulary

_LATIN, _MOST_LATIN = re.compile("▁?[!-~]+"), 2300


def kept_subwords(pieces: Vocabulary, uses: Callable[[str], object]) -> list[int]:
    """The special subwords, the language's own, and the commonest Latin ones."""
    latin = sorted(
        (index for index, (piece, _) in enumerate(pieces) if _LATIN.fullmatch(piece)),
        key=lambda index: -pieces[index][1],
    )
    own = (index for index, (piece, _) in enumerate(pieces) if uses(piece) or re.fullmatch("[!-~▁‘’“”–—…]", piece))
    return sorted({*range(UNKNOWN + 1), *own, *latin[:_MOST_LATIN]})
