import pytest
from conftest import TARO, answer

# What a trained model gets wrong today. These are recorded here, and never special-cased in the engine.
KNOWN_MISSES = {("classic", "Inoue 10"), ("full", "Inoue 10"), ("full", "Inoue 11"), ("classic", "Inoue 11")}
FRANKENSTEIN = "私は映画の知識がないが、『フランケンシュタイン』ぐらいは知っている。この映画は、本当に名作だ。"
EXAMPLES = {
    "zero subject": (TARO, "読んだ", "ga", "太郎"),
    "zero object": (TARO, "読んだ", "wo", "本"),
    "topic as subject": (TARO, "買った", "ga", "太郎"),
    "relative clause's gap": ("母が焼いたパンを食べた。", "焼いた", "wo", "パン"),
    "outer subject": ("象は鼻が長い。", "長い", "ga2", "象"),
    "verbal noun": ("政府は法案の提出を見送った。", "提出", "wo", "法案"),
    "author": ("商品は明日発送いたします。", "発送いたします", "ga", "author"),
    "reader": ("こちらの資料をお読みください。", "お読みください", "ga", "reader"),
    "unknown noun": ("技師がペムブロリズマブを投与した。", "投与した", "wo", "ペムブロリズマブ"),
    "unknown verbal noun": (
        "佐藤さんはアプリを作った。昨日ズンドコリングした。",
        "ズンドコリングした",
        "ga",
        "佐藤さん",
    ),
    "across a parenthesis": ("山田花子（やまだはなこ、1960年生）は詩人だ。京都で育った。", "育った", "ga", "山田花子"),
    "coordination": ("太郎と花子は映画を見た。その後、家に帰った。", "帰った", "ga", "太郎と花子"),
    "pronoun": ("田中さんが駅に着いた。彼は切符を買った。", "彼", "direct", "田中さん"),
    "he is no woman": ("母は太郎を呼んだ。彼はすぐに来た。", "彼", "direct", "太郎"),
    "she is no man": ("父は花子を呼んだ。彼女はすぐに来た。", "彼女", "direct", "花子"),
    "first person": ("私は毎朝走ります。", "私", "direct", "author"),
    "short name": ("佐藤一郎氏が社長に就任した。佐藤氏は大阪の出身だ。", "佐藤氏", "direct", "佐藤一郎氏"),
    "A no B": ("机の脚が折れた。", "脚", "indirect", "机"),
    "Kawahara 1": (
        "自民党は支持する方針を決定したが、民主党は独自候補を擁立することを検討している。",
        "擁立する",
        "ga",
        "民主党",
    ),
    "Inoue 4": ("新型車が発売された。このミニバンは燃費が非常によい。", "ミニバン", "direct", "新型車"),
    "Inoue 5": ("家具屋で机を見た。そのデザインは素晴らしかった。", "デザイン", "indirect", "机"),
    "Inoue 6": (
        "今月4日、韓国大統領が来日した。大統領は翌日の記者会見で新プランの詳細を語った。",
        "大統領",
        "direct",
        "韓国大統領",
    ),
    "Inoue 10": ("チャンピオンと闘いたい。その夢は実現すると信じている。", "夢", "indirect", "闘いたい"),
    "Inoue 11": (FRANKENSTEIN, "映画", "direct", "フランケンシュタイン"),
}


@pytest.mark.parametrize("method", ["classic", "full"])
@pytest.mark.parametrize("name", EXAMPLES)
def test_example(request, method, name):
    if (method, name) in KNOWN_MISSES:
        request.applymarker(pytest.mark.xfail(reason="a known miss"))
    text, anaphor, role, expected = EXAMPLES[name]
    assert answer(request.getfixturevalue(method).resolve(text), anaphor, role) == expected


def test_a_link_has_the_documented_form(resolver):
    link = next(
        link for link in resolver.resolve(TARO).to_dict()["links"] if (link["kind"], link["role"]) == ("zero", "ga")
    )
    assert link.pop("score") > 0.5
    assert link == {
        "kind": "zero",
        "role": "ga",
        "anaphor": {"start": 11, "end": 14, "text": "読んだ", "head": [11, 14]},
        "antecedent": {"start": 0, "end": 2, "text": "太郎", "head": [0, 2]},
        "exophor": None,
        "entity": 0,
        "party": None,
    }


@pytest.mark.parametrize(
    ("text", "span", "head"),
    [
        ("佐藤さんが来た。", "佐藤さん", "佐藤"),
        ("若い研究者たちが来た。", "研究者たち", "研究者"),
        ("韓国大統領が来た。", "韓国大統領", "大統領"),
    ],
)
def test_a_noun_spans_its_compound_and_affixes(classic, text, span, head):
    assert [(noun.text, text[slice(*noun.head)]) for noun in classic.resolve(text).noun_phrases] == [(span, head)]


def test_a_predicate_spans_its_auxiliaries(classic):
    text = "父が靴を磨いている。"
    assert {
        (link.anaphor.text, text[slice(*link.anaphor.head)]) for link in classic.resolve(text).links if link.role
    } == {("磨いている", "磨いて")}


def test_a_coordination_lists_its_members(resolver):
    subject = next(link.antecedent for link in resolver.resolve("太郎と花子は映画を見た。").links if link.role == "ga")
    assert ([member.text for member in subject.members], subject.head) == (["太郎", "花子"], (3, 5))


def test_a_determined_noun_with_no_antecedent_points_outside(resolver):
    assert answer(resolver.resolve("あの山は高い。"), "山", "direct") == "outside"


def test_a_pronoun_leads_to_the_noun_and_not_to_the_pronoun_before(resolver):
    result = resolver.resolve("田中さんが駅に着いた。彼は切符を買った。それから彼は電車に乗った。")
    assert [link.antecedent.text for link in result.links if link.anaphor.text == "彼" and link.kind == "direct"] == [
        "田中さん"
    ] * 2


def test_an_entity_takes_the_fullest_form_of_its_usual_name(resolver):
    result = resolver.resolve("韓国大統領が来日した。大統領は会見を開いた。大統領は翌日帰国した。")
    assert "韓国大統領" in {entity.name for entity in result.entities if len(entity.mentions) > 2}


def test_an_entity_is_found_fifty_paragraphs_later(resolver):
    result = resolver.resolve(
        "佐藤一郎氏が社長に就任した。\n\n" + "その日は雨が降った。風も強かった。\n\n" * 50 + "佐藤氏は引退した。"
    )
    retired = next(link for link in result.links if link.anaphor.text == "引退した" and link.role == "ga")
    assert result.entities[retired.entity].name == "佐藤一郎氏"


@pytest.mark.parametrize(
    ("text", "noun", "expected"),
    [
        ("鯨は肺で呼吸する。", "鯨", "generic"),
        ("この本は面白い。", "本", "definite"),
        ("庭に一匹の猫が入ってきた。", "猫", "indefinite"),
    ],
)
def test_referential_property(resolver, text, noun, expected):
    assert {phrase.text: phrase.property for phrase in resolver.resolve(text).noun_phrases}[noun] == expected
