from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from kosoado.models.subwords import UNKNOWN, Subwords

VOCABULARY = [(piece, 0.0) for piece in ("<s>", "<pad>", "</s>", "<unk>")]
VOCABULARY += [("東", -5.0), ("京", -5.0), ("都", -4.0), ("東京", -4.0), ("京都", -4.0), ("<", -3.0), ("s", -3.0)]
SUBWORDS = Subwords(VOCABULARY)


def pieces(text):
    return [VOCABULARY[subword][0] for subword, _ in SUBWORDS.split(text)]


def test_the_likeliest_split_wins():
    assert pieces("東京都") == ["東京", "都"]


def test_a_run_of_unknown_letters_is_one_subword():
    assert pieces("東𠮷𠮷京") == ["東", "<unk>", "京"]


def test_text_never_becomes_a_special_subword():
    assert pieces("<s>") == ["<", "s", "<unk>"]


@given(st.text("東京都𠮷s", max_size=12))
def test_subwords_cover_the_text(text):
    found = SUBWORDS.split(text)
    parts = [text[start:end] for start, end in pairwise([0, *(end for _, end in found)])]
    assert "".join(parts) == text
    assert all(
        subword == UNKNOWN or VOCABULARY[subword][0] == part for (subword, _), part in zip(found, parts, strict=True)
    )
