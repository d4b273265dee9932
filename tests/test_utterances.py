"""Quotations, who speaks them to whom, and the words that mean those parties."""

import pytest
from conftest import append, parse
from handmade import parsed, row
from hypothesis import given
from hypothesis import strategies as st
from scripted import DIRECT, GA, found_in

from kosoado import Resolver
from kosoado.core.document import Document
from kosoado.core.prose import Prose
from kosoado.core.terms import Exophor, Role
from kosoado.syntax.quotations import marked_quotations

SPEAKER, ADDRESSEE = Role.SPEAKER, Role.ADDRESSEE
MET = "太郎/人名 は @person >2 | 花子/人名 に @person >2 | 会った/動詞 。"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("母は「その『春』を読む」と言った。", ["「その『春』を読む」", "『春』"]),
        ('母は"行く"と言い、父は"待て"と言った。', ['"行く"', '"待て"']),
        ("「長い話だ。\n「続きがある。」", ["「長い話だ。", "「続きがある。」"]),
        ("閉じない「括弧がある。", []),
        ("Don't と isn't は短縮形だ。", []),
        ("田中：あの「件です。\n鈴木：はい」そうです。", []),
        ("राम ने कहा कि वह कल आएगा।", ["वह कल आएगा।"]),
        ("राम बोला- मैं घर जाऊँगा।", ["मैं घर जाऊँगा।"]),
        ('राम ने कहा, "मैं आऊँगा।"', ['"मैं आऊँगा।"']),
    ],
)
def test_quotations_are_found(text, expected):
    document = parse(text)
    assert [document.text[start:end] for start, end, _ in document.quotations] == expected


@given(st.text('「」『』"“”あ \n', max_size=40))
def test_quotations_nest_and_never_cross(text):
    found = marked_quotations(Document(Prose(text), "ja"))
    assert all(0 <= start < end <= len(text) for start, end, _ in found)
    assert not any(a.start < b.start < a.end < b.end for a in found for b in found)


def parties(found):
    names = [entity.name for entity in found.entities]
    return [tuple(None if each is None else names[each] for each in (u.speaker, u.addressee)) for u in found.utterances]


def referents(found, kind=None):
    return [
        (link.anaphor.text, link.exophor if link.entity is None else found.entities[link.entity].name, link.party)
        for link in found.links
        if link.kind == (kind or link.kind)
    ]


def test_the_author_and_the_reader_of_a_quotation_are_its_parties():
    table = parsed(MET, "「 僕 は >1 | 行く/動詞 」", "「 来る/動詞 」")
    first, second = row(table, "行く"), row(table, "「来る")
    questions = {
        (first, SPEAKER): {"太郎": 0.9},
        (second, SPEAKER): {"花子": 0.8},
        (second, ADDRESSEE): {first: 0.9},
        ("「僕", DIRECT): {Exophor.AUTHOR: 0.9},
        (second, GA): {Exophor.READER: 0.9},
    }
    found = found_in(table, questions)
    assert parties(found) == [("太郎", "花子"), ("花子", "太郎")]
    assert referents(found) == [("僕", "太郎", "speaker"), ("来る", "太郎", "addressee")]


def test_a_quotation_that_is_no_speech_is_no_utterance():
    table = parsed(MET, "「 行く/動詞 」")
    found = found_in(table, {("「行く", SPEAKER): {"太郎": 0.3}, ("「行く", GA): {Exophor.AUTHOR: 0.9}})
    assert (parties(found), referents(found)) == ([], [("行く", "author", "speaker")])


def test_an_unknown_speaker_is_an_exophor():
    table = parsed("「 行く/動詞 」")
    found = found_in(table, {(0, SPEAKER): {Exophor.SOMEONE: 0.9}, (0, GA): {Exophor.AUTHOR: 0.9}})
    assert (parties(found), referents(found)) == ([(None, None)], [("行く", "speaker", "speaker")])


def test_a_narrator_is_an_entity_who_can_speak():
    table = parsed("私 は >1 | 来た/動詞 。", "「 行く/動詞 」")
    found = found_in(table, {("私", DIRECT): {Exophor.AUTHOR: 0.9}, ("「行く", SPEAKER): {Exophor.AUTHOR: 0.9}})
    assert parties(found) == [("私", None)]


def test_two_speakers_first_persons_stay_apart_whatever_the_models_say():
    table = parsed("私 は >1 | 来た/動詞 。", "私 も >1 | 行く/動詞 。", speakers=["田中", "鈴木"])
    assert referents(found_in(table, {(2, DIRECT): {0: 0.99}})) == [
        ("私", "田中", "speaker"),
        ("私", "鈴木", "speaker"),
    ]


def test_each_side_has_its_own_company(resolver):
    result = resolver.resolve("佐藤：弊社は紙を作っています。\n高橋：弊社は御社の紙を使いたいです。")
    companies = [each for each in referents(result, "direct") if each[0].endswith("社")]
    assert companies == [
        ("弊社", "佐藤の会社", "speaker"),
        ("弊社", "高橋の会社", "speaker"),
        ("御社", "佐藤の会社", "addressee"),
    ]


@pytest.mark.parametrize(
    ("opening", "closing", "writer"),
    [("北山物産の浜田です。", "以上", "浜田"), ("いつもお世話になっております。", "小林", "小林")],
)
def test_a_letter_s_parties_are_named_by_its_salutation_and_its_signature(full, opening, closing, writer):
    text = f"井上様\n{opening}\n明日、見本をお送りします。\n中身をご確認ください。\n{closing}"
    found = {(name, party) for _, name, party in referents(full.resolve(text))}
    assert found >= {(writer, "speaker"), ("井上様", "addressee")}


def test_a_story_told_by_jibun_has_a_narrator(classic):
    result = classic.resolve("自分は女に会った。自分は黙っていた。女は笑った。自分は家に帰った。")
    assert {link.party for link in result.links if link.anaphor.text == "自分"} == {"speaker"}


def test_nobody_does_themselves_a_favour(resolver):
    result = resolver.resolve("鈴木：設定が古いままでした。\n佐藤：もう直してくれましたか。\n鈴木：今朝直しました。")
    assert [link.party for link in result.links if link.role == "ga" and "くれ" in link.anaphor.text] == ["addressee"]


def test_a_letter_has_a_reader(resolver):
    assert ("貴社", "貴社", "addressee") in referents(resolver.resolve("来週、担当者が貴社に伺います。"))


def test_speakers_take_turns_in_a_story(resolver):
    text = (
        "次郎は公園で美咲に会った。\n「いつ帰ったの？」と美咲が聞いた。\n「僕は昨日帰ったんだ。君は？」\n次郎は笑った。"
    )
    result = resolver.resolve(text, explain=True)
    assert parties(result) == [("美咲", "次郎"), ("次郎", "美咲")]
    assert {("僕", "次郎", "speaker"), ("君", "美咲", "addressee")} <= {*referents(result)}
    assert all(each.evidence["shares"] for each in result.utterances)


def test_a_title_inside_speech_does_not_end_it(resolver):
    result = resolver.resolve("父は「あの『北の海』は私が買う」と言った。")
    assert (parties(result), referents(result, "direct")[-1]) == ([("父", None)], ("私", "父", "speaker"))


def test_hindi_speech_has_its_parties(resolver):
    result = resolver.resolve('मोहन ने सीता से कहा, "मैं कल आऊँगा।" सीता ने कहा कि वह रुकेगी।')
    assert parties(result) == [("मोहन", "सीता"), ("सीता", None)]
    assert ("मैं", "मोहन", "speaker") in referents(result)


def test_among_three_the_one_who_is_called_is_addressed(classic):
    text = "田中：始めます。\n鈴木：はい。\n佐藤：お願いします。\n田中：鈴木さん、資料はできましたか。"
    assert parties(classic.resolve(text))[-1] == ("田中", "鈴木")


def test_a_role_that_converses_is_a_speaker(classic):
    text = "窓口担当：ご用件は何ですか？\n森さん：解約です。\n" * 3
    assert parties(classic.resolve(text))[:2] == [("窓口担当", "森さん"), ("森さん", "窓口担当")]


def test_a_rule_can_test_the_party(kb):
    rule = 'id = "theirs"\nroles = ["ga"]\nwhen = { anaphor.lemma = "送る", party = "addressee" }\nlink = [1, 20]\n'
    append(kb / "rules/ja-links.toml", f"[[rule]]\n{rule}")
    result = Resolver(kb=kb, method="classic").resolve("田中：資料を送ります。\n鈴木：はい、どうぞ。")
    assert ("送ります", "鈴木", "addressee") in referents(result, "zero")
