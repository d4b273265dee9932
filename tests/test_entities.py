"""Mentions join entities on all their evidence, and never against a hard fact."""

import pytest
from conftest import answer, append
from handmade import parsed
from scripted import DIRECT, GA, found_in, links, mentions

from kosoado import Resolver
from kosoado.lang.ja.mentions import names_differ

TARO, HANAKO = (f"{name}/人名 が @person >1 | 来た/動詞 。" for name in ("太郎", "花子"))
GENDERS = {"ja/men": "彼 兄", "ja/women": "彼女 姉"}


def laughed(noun):
    return f"{noun} >1 | 笑った/動詞 。"


def test_an_entity_wins_on_its_mentions_together():
    table = parsed(TARO, laughed("男 は"), HANAKO, laughed("自分 も"))
    questions = {("男", DIRECT): {"太郎": 0.9}, ("自分", DIRECT): {"太郎": 0.25, "男": 0.35, "花子": 0.4}}
    assert mentions(found_in(table, questions)) == [["太郎", "男", "自分"]]


def test_two_names_are_not_joined_through_a_common_noun():
    table = parsed(TARO, laughed("男 は"), laughed("次郎/人名 は @person"))
    questions = {("男", DIRECT): {"太郎": 0.9}, ("次郎", DIRECT): {"男": 0.9}}
    assert mentions(found_in(table, questions)) == [["太郎", "男"]]


def test_a_pronoun_passes_over_an_entity_of_the_other_gender():
    table = parsed(HANAKO, TARO, laughed("兄 は"), laughed("彼女 は"), gazetteers=GENDERS)
    questions = {("兄", DIRECT): {"太郎": 0.9}, ("彼女", DIRECT): {"太郎": 0.6, "花子": 0.4}}
    assert links(found_in(table, questions))[-1] == ("彼女", "花子", 0.999)


@pytest.mark.parametrize("word", ["彼 ら は", "同社 は"])
def test_a_person_is_no_plural_and_no_company(word):
    table = parsed(TARO, laughed("彼 は"), laughed(word))
    assert mentions(found_in(table, {(2, DIRECT): {0: 0.9}, (4, DIRECT): {0: 0.9}})) == [["太郎", "彼"]]


@pytest.mark.parametrize(("word", "expected"), [("少年", [["太郎", "男"]]), ("自分", [["太郎", "男", "自分"]])])
def test_a_subject_is_its_own_object_only_through_a_reflexive(word, expected):
    table = parsed(TARO, f"男 は >2 | {word} を >2 | 見た/動詞 。")
    assert mentions(found_in(table, {("男", DIRECT): {"太郎": 0.9}, (word, DIRECT): {"太郎": 0.9}})) == expected


def test_a_zero_is_as_sure_as_the_pronoun_that_leads_to_its_entity():
    table = parsed(TARO, laughed("彼 は"), "寝た/動詞 。")
    found = found_in(table, {("彼", DIRECT): {"太郎": 0.5}, ("寝た", GA): {"彼": 0.6, "太郎": 0.3}})
    assert links(found)[-1] == ("寝た", "彼", 0.6)


def chains(result):
    return {each.name: [mention.text for mention in each.mentions] for each in result.entities if each.mentions[1:]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "北浜製菓は5日、新商品を発表した。同社は春から販売する。同社によると、好評だという。",
            {"北浜製菓": ["北浜製菓", "同社", "同社"]},
        ),
        (
            "父さん熊は子熊を呼んだ。子熊は走って来た。父さん熊は子熊に魚を渡した。",
            {"父さん熊": ["父さん熊"] * 2, "子熊": ["子熊"] * 3},
        ),
        ("कमलेश खेत गया। कमलेश ने हल चलाया। कमलेश घर लौटा।", {"कमलेश": ["कमलेश"] * 3}),
        (
            "भारतीय स्टेट बैंक (एसबीआई) ने ब्याज बढ़ाया। एसबीआई ने नई शाखा खोली।",
            {"भारतीय स्टेट बैंक": ["भारतीय स्टेट बैंक", "एसबीआई", "एसबीआई"]},
        ),
        (
            "मुख्यमंत्री सुरेश यादव कल पटना पहुँचे। मुख्यमंत्री ने छात्रों से बात की। उन्होंने नई नीति की घोषणा की।",
            {"सुरेश यादव": ["सुरेश यादव", "मुख्यमंत्री", "उन्होंने"]},
        ),
    ],
)
def test_real_text_gives_the_entities_that_a_reader_would(resolver, text, expected):
    found = chains(resolver.resolve(text))
    assert {name: found.get(name) for name in expected} == expected


@pytest.mark.parametrize(
    ("text", "word", "name"),
    [
        ("調査団はケニアに着いた。大臣は同国の支援を求めた。", "同国", "ケニア"),
        ("青葉電機は千葉で謝罪した。同社公式サイトに文書が載った。", "同社", "青葉電機"),
        ("作家・山田太郎氏が講演した。同氏は新作を紹介した。", "同氏", "山田太郎"),
        ("青葉鉄道は、関東の私鉄である。青葉鉄道側は値上げを決めた。同社は駅を増やした。", "同社", "青葉鉄道"),
    ],
)
def test_a_pointing_noun_reaches_the_name_that_the_text_gave(full, text, word, name):
    result = full.resolve(text)
    (link,) = (each for each in result.links if each.kind == "direct" and each.anaphor.text == word)
    assert result.entities[link.entity].name.startswith(name)


@pytest.mark.parametrize(("ours", "theirs"), [("日本", "日本銀行"), ("デンマーク代表", "日本代表"), ("田中", "佐藤")])
def test_these_names_differ_but_a_short_form_or_an_acronym_does_not(ours, theirs):
    assert names_differ(ours, theirs) and names_differ(theirs, ours)
    assert not any(
        names_differ(*pair) for pair in [("日経", "日本経済新聞"), ("米国", "アメリカ"), ("ＮＨＫ", "日本放送協会")]
    )


def test_a_surname_does_not_bridge_two_people(resolver):
    found = chains(resolver.resolve("山田太郎は歌手だ。山田は毎日歌う。山田花子は医者だ。"))
    assert not any({"山田太郎", "山田花子"} <= {*mentions} for mentions in found.values())


def test_entities_have_types(resolver):
    result = resolver.resolve("山田さんは東京で青葉銀行に書類を送った。")
    types = {entity.name: entity.type for entity in result.entities}
    assert types.items() >= {"山田さん": "person", "東京": "place", "青葉銀行": "organization", "書類": "thing"}.items()


@pytest.mark.parametrize("method", ["classic", "full"])
def test_a_users_veto_holds_for_every_mention_of_the_entity(kb, method):
    text = "太郎は駅に着いた。彼は切符を買った。それから電車に乗った。"
    assert answer(Resolver(kb=kb, method=method).resolve(text), "乗った", "ga") in ("太郎", "彼")
    rule = 'id = "no"\nroles = ["ga"]\nwhen = { anaphor.lemma = "乗る", candidate.word = "太郎" }\nlink = [0, 0]\n'
    append(kb / "rules/ja-links.toml", f"[[rule]]\n{rule}")
    assert answer(Resolver(kb=kb, method=method).resolve(text), "乗った", "ga") not in ("太郎", "彼")


def test_the_other_cases_are_linked(resolver):
    result = resolver.resolve("太郎は昨日、大阪で花子と会い、駅から家まで歩いた。")
    found = {link.role: link.antecedent.text for link in result.links if link.kind == "argument"}
    assert found.items() >= {"de": "大阪", "to": "花子", "kara": "駅", "made": "家", "time": "昨日"}.items()
