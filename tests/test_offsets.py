"""Whatever the text, every span is a slice of it, and every format can be written."""

import json
import unicodedata

import numpy as np
import rhoknp
from hypothesis import given, settings
from hypothesis import strategies as st

from kosoado.lang.hi.grammar import best_tree
from kosoado.output.formats import FORMATS
from kosoado.output.formatting import Formatting

PIECES = [
    *"太郎 は 本 を 買った 。 、 彼 その 家 で 読んだ と 花子 が 「 」 （ ） ( ) ｶﾞ ｷﾞﾀｰ 3 ． する こと の".split(),
    *'मोहन ने उसने किताब पढ़ी । वह लड़का और को " डॉ. अपनी'.split(),
    *(
        " ",
        "\n",
        "\r\n",
        "\n\n",
        "\t",
        "\0",
        "\u200d",
        "\u3099",
        "😀",
        "<b>",
        "# ",
        "EOS",
        "㈱",
        "https://a.example/b",
        "\ud800",
    ),
]
texts = st.lists(st.one_of(st.sampled_from(PIECES), st.sampled_from(PIECES), st.text(max_size=3)), max_size=40).map(
    "".join
)


def spans_of(document):
    for link in document["links"]:
        yield from filter(None, (link["anaphor"], link["antecedent"], *(link["antecedent"] or {}).get("members", ())))
    yield from document["noun_phrases"]
    yield from (mention for entity in document["entities"] for mention in entity["mentions"])


def check(result, text):
    document = result.to_dict()
    assert document["text"] == text
    for span in spans_of(document):
        assert span["text"] == text[span["start"] : span["end"]] != ""
        assert span["start"] <= span["head"][0] < span["head"][1] <= span["end"]
    slots = [(link.anaphor.place[:2], link.role or link.kind) for link in result.links]
    assert len(slots) == len(set(slots))
    for link in result.links:
        assert (link.antecedent is None) != (link.exophor is None)
        assert 0 <= link.score <= 1
    assert all(start < end <= len(text) for start, end in result.sentences)
    assert result.sentences == sorted(result.sentences)


@settings(max_examples=300)
@given(texts, st.sampled_from([None, "ja", "hi"]), st.sampled_from(["auto", "break", "join"]))
def test_spans_are_slices(classic, text, lang, lines):
    check(classic.resolve(text, lang=lang, lines=lines), text)


@settings(max_examples=60)
@given(texts)
def test_every_format_can_be_written_with_reasons(resolver, text):
    result = resolver.resolve(text, explain=True)
    check(result, text)
    for name in FORMATS.keys() - {"knp" if result.lang == "hi" else ""}:
        written = result.write(name, Formatting(threshold=0))
        if name == "jsonl":
            assert [json.loads(line)["text"] for line in written.splitlines()] == [json.loads(json.dumps(text))]
        if name == "knp" and written:
            assert len(rhoknp.Document.from_knp(written).sentences) == len(result.document.sentences)


@given(texts)
def test_rewriting_keeps_everything_else(classic, text):
    rewrite = classic.resolve(text).rewrite(threshold=0, author="私")
    kept = [offset for offset in range(len(text)) if not any(edit.start <= offset < edit.end for edit in rewrite.edits)]
    assert len(rewrite.text) == len(kept) + sum(len(edit.text) for edit in rewrite.edits)
    last_mapped = {rewrite.original_offset(offset): rewrite.text[offset] for offset in range(len(rewrite.text))}
    assert all(last_mapped[offset] == text[offset] for offset in kept)


@given(st.lists(st.sampled_from(["लड़की", "लक्ष्\u200dमी", "ने", "उसने", "कहा", "।", "क्षत्रिय", "हँसी", ","]), max_size=15))
def test_no_hindi_span_cuts_a_syllable(classic, words):
    text = " ".join(words) + " "
    for span in spans_of(classic.resolve(text).to_dict()):
        assert not any(unicodedata.category(text[at]).startswith("M") for at in (span["start"], span["end"]))


@given(st.integers(1, 12), st.integers(0, 1000))
def test_any_scores_give_a_tree(size, seed):
    parents = best_tree(np.random.default_rng(seed).normal(size=(size, size)))
    assert parents.count(-1) == 1
    for word in range(size):
        for _ in range(size):
            word = word if word < 0 else parents[word]
        assert word == -1
