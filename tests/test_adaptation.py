"""A user's corpus, terms, rules and corrections change the answers."""

import json
from itertools import permutations, product
from unicodedata import normalize

import pytest
from conftest import TARO, answer, append, call, refusal

from kosoado import InputError, Resolver
from kosoado.db.folder import Folder
from kosoado.resolver import Engines
from kosoado.training.batches import parse_gold
from kosoado.training.corpora import read_gold
from kosoado.training.corrections import added, train_corrections

TERMS = """そらのしずく\tthing\t
雫米\t\tそらのしずく
ひかる\tthing\t
ゼータ\tperson\t
भारतीय रिज़र्व बैंक\torganization\t
केंद्रीय बैंक\t\tभारतीय रिज़र्व बैंक
मोहन\tthing\t
"""
JARGON = {
    "katakana": {"ザミルン": "ポルカス", "グダパン": "テビロス"},
    "kanji": {"蒸凝": "凝融材", "溶紡": "圧脂板"},
    "compounds": {"高速ヌメトス": "標準容器", "低温ヌメトス": "特殊容器"},
}
RULE = """[[rule]]
id = "ships"
roles = ["ga"]
when = { anaphor.word = "出荷する", entity = "第二工場" }
link = [1, 12]
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    kb = Folder.create(tmp_path_factory.mktemp("field") / "kb").path
    uses = "".join(f"{noun}を{verb}した。\n" for pair in JARGON.values() for verb, noun in pair.items())
    (corpus := kb.parent / "corpus.txt").write_text(uses * 8, "utf-8")
    assert call("kb", "build", kb, corpus, "--jobs", 1).returncode == 0
    append(kb / "dictionary.tsv", TERMS)
    append(kb / "rules/mine.toml", RULE)
    return kb


@pytest.fixture(scope="module", params=["classic", "full"])
def adapted(request, folder):
    return Resolver(kb=folder, method=request.param)


@pytest.mark.parametrize("kind", JARGON)
def test_the_corpus_decides_between_unknown_nouns(adapted, kind):
    for (verb, noun), nouns in product(JARGON[kind].items(), permutations(JARGON[kind].values())):
        text = "{}が届いた。{}も届いた。技師は{}した。".format(*nouns, verb)
        objects = (link for link in adapted.resolve(text).links if link.role == "wo" and link.antecedent)
        assert [link.antecedent.text for link in objects if link.anaphor.end == len(text) - 1] == [noun]


def test_the_corpus_does_not_overrule_a_particle(adapted):
    assert answer(adapted.resolve("ポルカスが届いた。技師は書類をザミルンした。"), "ザミルンした", "wo") == "書類"


@pytest.mark.parametrize(
    ("text", "name", "kind"),
    [
        ("雫米は甘い。" + "雨が降った。" * 60 + "そらのしずくが売れた。", "そらのしずく", "thing"),
        ("雫米は甘い。雫米が売れた。", "そらのしずく", "thing"),
        ("केंद्रीय बैंक ने दरें घटाईं। बारिश हुई। भारतीय रिज़र्व बैंक ने बयान दिया।", "भारतीय रिज़र्व बैंक", "organization"),
    ],
    ids=["far", "alias alone", "hindi"],
)
def test_an_alias_joins_its_entity_under_the_main_name(adapted, text, name, kind):
    assert [(each.type, len(each.mentions)) for each in adapted.resolve(text).entities if each.name == name] == [
        (kind, 2)
    ]


@pytest.mark.parametrize(
    ("text", "pronoun", "term"),
    [
        ("ひかるが駅に着いた。彼は疲れていた。", "彼", "ひかる"),
        ("店にゼータが届いた。母はそれを買った。", "それ", "ゼータ"),
        ("मोहन बाज़ार गया। उसने फल खरीदे।", "उसने", "मोहन"),
    ],
)
def test_a_type_binds(adapted, text, pronoun, term):
    assert answer(adapted.resolve(text), pronoun, "direct") != term


def test_a_rule_adds_its_entity_as_a_candidate(adapted):
    result = adapted.resolve("雨の日に第二工場を見た。" + "朝は霧が深い。" * 9 + "十時に出荷する。", explain=True)
    assert answer(result, "出荷する", "ga") == "第二工場"
    assert "ships" in json.dumps(result.to_dict())


def test_corrections_carry_over_to_unseen_cases_and_spare_the_rest(kb):
    def label(noun):
        return {
            "text": f"{noun}を点検した。",
            "anaphors": [{"start": 3, "end": 7, "kind": "zero", "exophor": "reader"}],
        }

    engine = Engines.open(None, "classic").of("ja")
    fitted = train_corrections(
        engine, parse_gold(map(label, "配管 電源 屋根 車両 倉庫 水槽".split()), engine.language, engine.models)
    )
    assert fitted.tally["after"] == fitted.tally["all"] == 6 > fitted.tally["before"]
    (kb / "models/ja-corrections.json").write_text(json.dumps({"classic": fitted.layers}))
    resolver = Resolver(kb=kb, method="classic")
    assert answer(resolver.resolve("機械を点検した。"), "点検した", "ga") == "reader"
    assert answer(resolver.resolve(TARO), "読んだ", "ga") == "太郎"


def test_a_later_layer_adds_to_the_earlier():
    assert added({"ga": {"a": {"b": 1}}}, {"ga": {"a": {"b": 2, "c": 1}}}) == {"ga": {"a": {"b": 3, "c": 1}}}


@pytest.fixture
def table(tmp_path):
    """TARO's links, with a correction for 読んだ's ガ."""
    (tmp_path / "in.jsonl").write_text(json.dumps({"id": "a", "text": TARO}))
    rows = call("resolve", tmp_path / "in.jsonl", "--method", "classic", "--to", "tsv").stdout.splitlines()

    def saved(cell, encoding="utf-8", delimiter="\t"):
        lines = (row + cell * ("読む\tga" in row) for row in rows)
        (tmp_path / "out.tsv").write_bytes("\r\n".join(lines).replace("\t", delimiter).encode(encoding))
        return tmp_path / "out.tsv"

    return saved


def test_a_correct_column_is_read_as_labels(table, tmp_path):
    cases = {"本": [[3, 4]], "OK": [[0, 2]], "読者": "reader", "[author]": "author", "none": "none"}
    for (cell, expected), saving in zip(
        cases.items(), [(), ("cp932",), ("utf-16",), ("utf-8-sig", ";"), ()], strict=True
    ):
        (gold,) = read_gold([table(cell, *saving)], texts=tmp_path / "in.jsonl")
        (label,) = gold["anaphors"]
        assert (gold["text"][label["start"] : label["end"]], label["role"]) == ("読んだ", "ga")
        assert (label.get("exophor") or gold["entities"][label["entity"]]) == expected


def test_a_table_may_be_saved_with_decomposed_letters(table, tmp_path):
    path = table("本")
    expected = read_gold([path], texts=tmp_path / "in.jsonl")
    path.write_text(normalize("NFD", path.read_text("utf-8")), "utf-8")
    assert read_gold([path], texts=tmp_path / "in.jsonl") == expected


def test_a_broken_correction_is_named_with_its_line(table, tmp_path, kb):
    for cell, message in (("花子", r"line \d: 花子 is not in the text"), ("", "has no corrections")):
        with pytest.raises(InputError, match=message):
            read_gold([table(cell)], texts=tmp_path / "in.jsonl")
    assert "--texts" in refusal(call("train", kb, table("本")))
    (tmp_path / "in.jsonl").write_text(json.dumps({"id": "a", "text": "昨日、" + TARO}))
    assert "is it the text that was resolved" in refusal(
        call("train", kb, table("本"), "--texts", tmp_path / "in.jsonl")
    )
    assert not any((kb / "models").iterdir())
