import rhoknp
from conftest import DATA

from kosoado import Link, Result, Span
from kosoado.core.document import Document
from kosoado.core.prose import Prose
from kosoado.evaluation.metrics import Scores
from kosoado.training.knp_corpus import gold_of

GOLD = gold_of(rhoknp.Document.from_knp((DATA / "tiny.knp").read_text("utf-8")))


def span(word):
    start = GOLD["text"].index(word)
    return Span(start, start + len(word), word, (start, start + len(word)), None)


def test_figures_by_hand():
    links = [
        Link("argument", "ga", 0.9, span("買った"), span("太郎"), None),
        Link("zero", "ga", 0.9, span("読んだ"), None, "author"),
        Link("zero", "wo", 0.9, span("読んだ"), span("本"), None),
    ]
    scores = Scores()
    scores.add(GOLD, Result("tiny", Document(Prose(GOLD["text"]), "ja"), links))
    figures = scores.figures()
    # Two of three links are right, of five arguments; one of two zeros; one of two hidden cases.
    expected = {
        "arguments": 50,
        "zero": 50,
        "zero_in_text": 66.7,
        "case": 66.7,
        "coreference": 0,
        "calibration_error": 0.233,
    }
    assert {name: figures[name] for name in expected} == expected


def test_parentheses_go_back_where_they_stood():
    aside = "# S-ID:tiny-4 括弧始:（ 括弧終:） 括弧位置:3\n* -1D\n+ -1D\n"
    aside += "小説 しょうせつ 小説 名詞 6 普通名詞 1 * 0 * 0 NIL\nEOS\n"
    gold = gold_of(rhoknp.Document.from_knp((DATA / "tiny.knp").read_text("utf-8") + aside))
    assert gold["text"].endswith("その本（小説）は面白かった。")
