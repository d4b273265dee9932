import json
import re
from copy import deepcopy

import pytest
from handmade import bought_and_sold, parsed, result_of

from kosoado.core.errors import InputError
from kosoado.core.terms import Role
from kosoado.output.formats import FORMATS
from kosoado.output.formatting import Formatting

GA, WO, DIRECT, INDIRECT = Role.GA, Role.WO, Role.DIRECT, Role.INDIRECT


@pytest.fixture
def japanese():
    result = bought_and_sold(0.7)
    result.id = "a"
    return result


@pytest.fixture
def hindi():
    table = parsed("लड़का/NN/gender=m/number=sg >1:k1 | आया/VM/आ ।", "उसने >2:k1 | फल >2:k2 | खाया/VM/खा ।", lang="hi")
    return result_of(table, ("उसने", DIRECT, "लड़का", 0.9))


@pytest.fixture
def sato():
    table = parsed(
        "佐藤/人名 @person >1 | + 一郎/人名 氏 が @person >2 | 来た/動詞/来る 。",
        "佐藤/人名 氏 は @person >1 | 座った/動詞/座る 。",
        "笑った/動詞/笑う 。",
    )
    return result_of(table, ("佐藤氏", DIRECT, "一郎", 0.9), ("笑った", GA, "佐藤氏", 0.9))


def span(start, end, text):
    return {"start": start, "end": end, "text": text, "head": [start, end]}


def cells(text):
    return [line.replace("\t", "|") for line in text.splitlines()]


def test_jsonl_in_japanese(japanese):
    book, it, bought, sold = span(0, 1, "本"), span(6, 8, "それ"), span(2, 5, "買った"), span(13, 16, "売った")
    keys = ("kind", "role", "score", "anaphor", "antecedent", "exophor", "entity")
    links = [
        ("zero", "ga", 0.7, bought, None, "author", None),
        ("argument", "wo", 0.99, bought, book, None, 0),
        ("direct", None, 0.9, it, book, None, 0),
        ("zero", "wo", 0.85, sold, book, None, 0),
    ]
    expected = {
        "id": "a",
        "lang": "ja",
        "text": "本を買った。それを読んだ。売った。",
        "sentences": [[0, 6], [6, 13], [13, 17]],
        "links": [dict(zip(keys, link, strict=True), party=None) for link in links],
        "noun_phrases": [book | {"property": "generic", "score": 0.6}],
        "entities": [{"id": 0, "name": "本", "type": "thing", "mentions": [book, it]}],
        "utterances": [],
    }
    assert japanese.write("jsonl") == json.dumps(expected, ensure_ascii=False) + "\n"
    assert japanese.to_dict() == expected


def test_jsonl_in_hindi(hindi):
    line = json.loads(hindi.write("jsonl"))
    assert (line["lang"], line["text"], line["sentences"]) == ("hi", "लड़का आया। उसने फल खाया।", [[0, 10], [11, 24]])
    assert line["entities"] == [
        {"id": 0, "name": "लड़का", "type": "person", "mentions": [span(0, 5, "लड़का"), span(11, 15, "उसने")]}
    ]


def test_tsv(japanese, hindi):
    assert cells(FORMATS["tsv"].header(Formatting()) + japanese.write("tsv") + hindi.write("tsv")) == [
        "id|sentence|kind|anaphor|anaphor_start|anaphor_end|predicate|role"
        "|filler|filler_start|filler_end|exophor|entity|entity_name|negated|score|correct",
        "a|0|zero|買った|2|5|買う|ga||||author|||false|0.7|",
        "a|0|argument|買った|2|5|買う|wo|本|0|1||0|本|false|0.99|",
        "a|1|direct|それ|6|8|||本|0|1||0|本||0.9|",
        "a|2|zero|売った|13|16|売る|wo|本|0|1||0|本|false|0.85|",
        "|1|direct|उसने|11|15|||लड़का|0|5||0|लड़का||0.9|",
    ]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (Formatting(), "本を買った。本を読んだ。本を売った。"),
        (Formatting(threshold=0.9), "本を買った。本を読んだ。売った。"),
        (Formatting(threshold=0.5), "本を買った。本を読んだ。本を売った。"),  # the author has no word unless given one
        (Formatting(threshold=0.5, author="私"), "私は本を買った。本を読んだ。本を売った。"),
    ],
)
def test_text_in_japanese_says_what_sure_links_stand_for(japanese, options, expected):
    assert japanese.write("text", options) == expected


def test_text_in_hindi_puts_the_noun_in_the_pronouns_case(hindi):
    assert hindi.write("text") == "लड़का आया। लड़के ने फल खाया।"


def test_knp(japanese):
    assert japanese.write("knp").splitlines() == [
        "# S-ID:a-1",
        "* 1D",
        "+ 1D <指示性:generic>",
        "本 本 本 名詞 6 普通名詞 1 * 0 * 0 NIL",
        "を を を 助詞 9 格助詞 1 * 0 * 0 NIL",
        "* -1D",
        '+ -1D <rel type="ガ" target="著者"/><rel type="ヲ" target="本" sid="a-1" id="0"/>',
        "買った 買った 買う 動詞 2 * 0 母音動詞 0 タ形 0 NIL",
        "。 。 。 特殊 1 句点 1 * 0 * 0 NIL",
        "EOS",
        "# S-ID:a-2",
        "* 1D",
        '+ 1D <rel type="=" target="本" sid="a-1" id="0"/>',
        "それ それ それ 指示詞 7 名詞形態指示詞 1 * 0 * 0 NIL",
        "を を を 助詞 9 格助詞 1 * 0 * 0 NIL",
        "* -1D",
        "+ -1D",
        "読んだ 読んだ 読む 動詞 2 * 0 母音動詞 0 タ形 0 NIL",
        "。 。 。 特殊 1 句点 1 * 0 * 0 NIL",
        "EOS",
        "# S-ID:a-3",
        "* -1D",
        '+ -1D <rel type="ヲ" target="本" sid="a-1" id="0"/>',
        "売った 売った 売る 動詞 2 * 0 母音動詞 0 タ形 0 NIL",
        "。 。 。 特殊 1 句点 1 * 0 * 0 NIL",
        "EOS",
    ]


def test_knp_counts_a_compound_as_one_bunsetsu(sato):
    first = sato.write("knp").partition("EOS")[0]
    assert re.findall(r"^[*+] \S+", first, re.MULTILINE) == ["* 1D", "+ 1D", "+ 2D", "* -1D", "+ -1D"]


def test_knp_refuses_hindi_and_names_the_cure(hindi):
    with pytest.raises(InputError, match="use --to conllu"):
        hindi.write("knp")


def test_conllu_in_japanese_has_an_empty_node_for_each_zero(japanese):
    assert cells(japanese.write("conllu")) == [
        "# newdoc id = a",
        "# global.Entity = eid-etype-head-other",
        "# sent_id = a-1-1",
        "# text = 本を買った。",
        "1|本|本|NOUN|名詞-普通名詞|_|3|obj|3:obj|Entity=(d1e0-other-1)|SpaceAfter=No",
        "2|を|を|ADP|助詞-格助詞|_|1|case|1:case|SpaceAfter=No",
        "3|買った|買う|VERB|動詞|_|0|root|0:root|SpaceAfter=No",
        "3.1|_|_|PRON|_|_|_|_|3:nsubj|Entity=(d1author--1)|Exophor=author",
        "4|。|。|PUNCT|特殊-句点|_|3|punct|3:punct|SpaceAfter=No",
        "",
        "# sent_id = a-1-2",
        "# text = それを読んだ。",
        "1|それ|それ|PRON|指示詞-名詞形態指示詞|_|3|obj|3:obj|Entity=(d1e0-other-1)|SpaceAfter=No",
        "2|を|を|ADP|助詞-格助詞|_|1|case|1:case|SpaceAfter=No",
        "3|読んだ|読む|VERB|動詞|_|0|root|0:root|SpaceAfter=No",
        "4|。|。|PUNCT|特殊-句点|_|3|punct|3:punct|SpaceAfter=No",
        "",
        "# sent_id = a-1-3",
        "# text = 売った。",
        "1|売った|売る|VERB|動詞|_|0|root|0:root|SpaceAfter=No",
        "1.1|_|_|PRON|_|_|_|_|1:obj|Entity=(d1e0-other-1)",
        "2|。|。|PUNCT|特殊-句点|_|1|punct|1:punct|SpaceAfter=No",
        "",
    ]


def test_conllu_in_hindi_numbers_its_entities_by_the_documents_position(hindi):
    assert cells(hindi.write("conllu", Formatting(position=2))) == [
        "# newdoc id = document2",
        "# global.Entity = eid-etype-head-other",
        "# sent_id = document2-2-1",
        "# text = लड़का आया।",
        "1|लड़का|लड़का|NOUN|NN|_|2|nsubj|2:nsubj|Entity=(d2e0-person-1)",
        "2|आया|आ|VERB|VM|_|0|root|0:root|SpaceAfter=No",
        "3|।|।|PUNCT|SYM|_|2|punct|2:punct|_",
        "",
        "# sent_id = document2-2-2",
        "# text = उसने फल खाया।",
        "1|उसने|उसने|PRON|PRP|_|3|nsubj|3:nsubj|Entity=(d2e0-person-1)",
        "2|फल|फल|NOUN|NN|_|3|obj|3:obj|_",
        "3|खाया|खा|VERB|VM|_|0|root|0:root|SpaceAfter=No",
        "4|।|।|PUNCT|SYM|_|3|punct|3:punct|SpaceAfter=No",
        "",
    ]


def test_conllu_brackets_a_long_mention_and_writes_an_indirect_link_as_a_bridge():
    table = parsed("電気 >1 | + 自動車 が >2 | 来た/動詞 。", "窓 が >1 | 開いた/動詞 。")
    conllu = result_of(table, ("窓", INDIRECT, "自動車", 0.9)).write("conllu")
    assert re.findall(r"\n\d\t(\w+).*\t(\S*Entity=[^|]*)", conllu) == [
        ("電気", "Entity=(d1e0-other-2"),
        ("自動車", "Entity=d1e0)"),
        ("窓", "Bridge=d1e0<d1b0|Entity=(d1b0--1)"),
    ]


def test_the_graph_in_japanese(japanese):
    graph = japanese.to_networkx()
    assert {name: (node["kind"], node["label"]) for name, node in graph.nodes.items()} == {
        "entity 0": ("entity", "本"),
        "author": ("exophor", "author"),
        "predicate 2-5": ("predicate", "買った"),
        "mention 6-8": ("mention", "それ"),
        "predicate 9-12": ("predicate", "読んだ"),
        "predicate 13-16": ("predicate", "売った"),
    }
    assert sorted((a, b, edge["kind"], edge["role"], edge["score"]) for a, b, edge in graph.edges(data=True)) == [
        ("mention 6-8", "entity 0", "direct", "", 0.9),
        ("predicate 13-16", "entity 0", "zero", "wo", 0.85),
        ("predicate 2-5", "author", "zero", "ga", 0.7),
        ("predicate 2-5", "entity 0", "argument", "wo", 0.99),
        ("predicate 9-12", "entity 0", "argument", "wo", 0.9),
    ]


def test_the_graph_in_hindi(hindi):
    graph = hindi.to_networkx()
    edges = {(graph.nodes[a]["label"], role, graph.nodes[b]["label"]) for a, b, role in graph.edges(data="role")}
    assert edges == {("आया", "ga", "लड़का"), ("उसने", "", "लड़का"), ("खाया", "ga", "लड़का"), ("खाया", "wo", "फल")}


def test_every_output_calls_an_entity_by_the_same_name(sato):
    zero = sato.to_records()[-1]
    assert (zero["filler"], zero["entity_name"]) == ("佐藤氏", "佐藤一郎氏")
    assert sato.write("text") == "佐藤一郎氏が来た。佐藤一郎氏は座った。佐藤一郎氏は笑った。"
    assert '"佐藤一郎氏が"' in sato.write("html")
    assert "ガ = 佐藤一郎氏 (via 佐藤氏)" in sato.write("pretty")
    assert [entity["name"] for entity in json.loads(sato.write("jsonl"))["entities"]] == ["佐藤一郎氏"]
    assert sato.to_networkx().nodes["entity 0"]["label"] == "佐藤一郎氏"


def state_of(result):
    """With what `to_dict` leaves out."""
    parse = [(each.phrases, [word.text for word in each.words]) for each in result.document.sentences]
    decided = [link.takes_name for link in result.links], [entity.named_by for entity in result.entities]
    return deepcopy((result.to_dict(), parse, decided))


@pytest.mark.parametrize("name", ["japanese", "hindi", "sato"])
def test_writing_leaves_the_findings_unchanged(name, request):
    result = request.getfixturevalue(name)
    before = state_of(result)
    for to in FORMATS.keys() - ({"knp"} if name == "hindi" else set()):
        result.write(to, Formatting(threshold=0.88, author="私"))
        assert state_of(result) == before, to
    result.to_networkx()
    assert state_of(result) == before
