import csv
import io
import json

import pytest
from conftest import TARO
from rich.cells import cell_len

from kosoado.core.document import Traits
from kosoado.lang.hi.inflection import inflect
from kosoado.output import tsv
from kosoado.output.formatting import Formatting


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (TARO, "太郎は本を買った。太郎は家で本を読んだ。"),
        ("太郎は本を買った。そして家で読んで、寝た。", "太郎は本を買った。そして太郎は家で本を読んで、寝た。"),
        ("太郎は本を買って、家で読んだ。", "太郎は本を買って、家で読んだ。"),
        ("田中さんが駅に着いた。\r\n 彼は切符を買った。", "田中さんが駅に着いた。\r\n 田中さんは切符を買った。"),
        (
            "常念御坊は立ちあがりました。\nと、ひきとめられました。",
            "常念御坊は立ちあがりました。\nと、常念御坊はひきとめられました。",
        ),
        ("商品は明日発送いたします。", "商品は明日発送いたします。"),
        ("लड़का बाज़ार गया। उसने फल खरीदे।", "लड़का बाज़ार गया। लड़के ने फल खरीदे।"),
        ("लड़का बाज़ार गया। उसकी माँ घर पर थी।", "लड़का बाज़ार गया। लड़के की माँ घर पर थी।"),
        ("लड़के ने पानी पिया। वह बहुत खुश था।", "लड़के ने पानी पिया। लड़का बहुत खुश था।"),
        ("सीता ने अपनी किताब पढ़ी।", "सीता ने अपनी किताब पढ़ी।"),
        ("वह लड़का आया जिसने गाना गाया था।", "वह लड़का आया जिसने गाना गाया था।"),
    ],
)
def test_rewriting(full, text, expected):
    assert full.resolve(text).rewrite(threshold=0.5).text == expected


def test_rewriting_by_default(full):
    rewrite = full.resolve(TARO).rewrite()
    assert [(edit.start, edit.end, edit.text) for edit in rewrite.edits] == [(9, 9, "太郎は"), (11, 11, "本を")]
    assert rewrite.sentences == ["太郎は本を買った。", "太郎は家で本を読んだ。"]
    assert rewrite.original_offset(rewrite.text.index("読")) == TARO.index("読")
    assert full.resolve(TARO).rewrite(threshold=1).text == TARO


def test_an_exophor_is_spelt_out_only_with_a_word_for_it(full):
    assert full.resolve("商品を明日発送いたします。").rewrite(author="弊社").text == "弊社は商品を明日発送いたします。"


@pytest.mark.parametrize(
    ("gender", "forms"),
    [
        ("m", "लड़का लड़के लड़के लड़कों"),
        ("m", "कौआ कौए कौए कौओं"),
        ("m", "राजा राजा राजा राजाओं"),
        ("m", "किसान किसान किसान किसानों"),
        ("m", "हाथी हाथी हाथी हाथियों"),
        ("m", "भालू भालू भालू भालुओं"),
        ("f", "लड़की लड़की लड़कियाँ लड़कियों"),
        ("f", "किताब किताब किताबें किताबों"),
        ("f", "महिला महिला महिलाएँ महिलाओं"),
    ],
)
def test_hindi_nouns_go_between_direct_and_oblique(gender, forms):
    words = forms.split()
    traits = Traits(lemma=words[0], gender=gender)
    for plural, pair in ((False, words[:2]), (True, words[2:])):
        for word in pair:
            assert [inflect(word, traits, oblique=oblique, plural=plural) for oblique in (False, True)] == pair


def test_records(full):
    record = next(
        row
        for row in full.resolve("太郎は本を買った。家で読まなかった。").to_records()
        if (row["kind"], row["role"]) == ("zero", "wo")
    )
    expected = {"sentence": 1, "predicate": "読む", "filler": "本", "entity_name": "本", "negated": True}
    assert {key: record[key] for key in expected} == expected


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "＝1", '"=1"', "a\t=1", "a\n=1"])
def test_a_cell_never_turns_into_a_formula(classic, name):
    result = classic.resolve({"id": name, "text": TARO})
    rows = list(csv.reader(io.StringIO(result.write("tsv")), csv.excel_tab))
    assert [len(row) for row in rows] == [len(tsv.COLUMNS) + 1] * len(result.links)
    assert not any(cell.strip().startswith(tuple("=+-@＝")) for row in rows for cell in row)


def test_the_terminal_view_aligns_wide_letters_and_drops_commands(classic):
    lines = (
        classic.resolve("Bobは\x1b本を買って、図書館で勉強した。")
        .write("pretty", Formatting(shows_all=True))
        .splitlines()
    )
    assert len({cell_len(line.removesuffix(" ?")) for line in lines if " = " in line}) == 1
    assert all(line.isprintable() for line in lines)


def test_the_graph_joins_predicates_to_entities(full):
    graph = full.resolve(TARO).to_networkx()
    edges = {(graph.nodes[a]["label"], data["role"], graph.nodes[b]["label"]) for a, b, data in graph.edges(data=True)}
    assert edges >= {("読んだ", "ga", "太郎"), ("読んだ", "wo", "本"), ("買った", "ga", "太郎")}


def test_text_stays_text_in_a_page(classic):
    page = classic.resolve("猫が<img src=x onerror='a()'>を見た。</script>それを食べた。", explain=True)._repr_html_()
    assert "<img" not in page
    assert page.count("</script>") == page.count("<script")


def test_a_long_documents_json_line_is_whole(classic):
    result = classic.resolve(TARO * 400)
    assert len(result.links) > 1000
    assert result.write("jsonl") == json.dumps(result.to_dict(), ensure_ascii=False) + "\n"
