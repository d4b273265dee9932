import pytest
from conftest import answer
from hypothesis import given, settings
from hypothesis import strategies as st

from kosoado import InputError
from kosoado.lang import segment

STYLES = [
    "{}：{}",
    "{}: {}",
    "【{}】{}",
    "○{}　{}",
    "{}「{}」",
    "10:05\t{}\t{}",
    "**{}**: {}",
    "[10:05] {}: {}",
    "{}：\n{}",
]
SAYINGS = {
    ("田中", "鈴木", "佐藤"): ["私は資料を作ります。", "会場を予約してもらえますか？", "はい、今日中に送ります。"],
    ("राम", "सीता", "मोहन"): ["मैं कल आऊँगा।", "क्या तुम फल खरीदोगे?", "हाँ, मैंने फल खरीदे।"],
}


@settings(max_examples=60)
@given(st.sampled_from(STYLES), st.sampled_from(list(SAYINGS)), st.sampled_from(["\n", "\n\n", "\r\n"]), st.data())
def test_any_style_of_label_says_what_turns_say(classic, style, names, between, data):
    said = data.draw(st.lists(st.sampled_from(SAYINGS[names]), min_size=2, max_size=5))
    turns = [{"speaker": names[n % data.draw(st.integers(2, 3))], "text": words} for n, words in enumerate(said)]
    text = between.join(style.format(turn["speaker"], turn["text"]) for turn in turns)
    result, expected = classic.resolve(text), classic.resolve({"turns": turns})
    spoken = [
        {"speaker": result.entities[each.speaker].name, "text": text[each.start : each.end]}
        for each in result.utterances
    ]
    assert spoken == turns

    def links(found):
        return [
            (link.anaphor.text, link.role, link.entity, link.exophor, link.party, link.score) for link in found.links
        ]

    assert links(result) == links(expected)
    for edit in result.rewrite(threshold=0).edits:
        assert any(each.start <= edit.start <= edit.end <= each.end for each in result.utterances)
    assert not any(name in text[start:end] for name in names for start, end in result.sentences)


def test_each_turns_first_person_is_its_speaker(resolver):
    result = resolver.resolve(
        "田中：私は資料を作ります。\n鈴木：私は会場を予約します。\n田中：鈴木さん、お願いします。"
    )
    assert {entity.name: [mention.text for mention in entity.mentions] for entity in result.entities[:2]} == {
        "田中": ["田中", "私", "田中"],
        "鈴木": ["鈴木", "私", "鈴木さん"],
    }
    assert [link.party for link in result.links if link.anaphor.text == "私"] == ["speaker", "speaker"]
    assert [(each.speaker, each.addressee) for each in result.utterances] == [(0, 1), (1, 0), (0, 1)]


def test_in_hindi_too(resolver):
    result = resolver.resolve(
        {
            "title": "बैठक",
            "turns": [{"speaker": "राम", "text": "मैं कल आऊँगा।"}, {"speaker": "सीता", "text": "तुम फल लाना।"}],
        }
    )
    assert (result.text, result.meta) == ("राम：मैं कल आऊँगा।\nसीता：तुम फल लाना।", {"title": "बैठक"})
    assert (answer(result, "मैं", "direct"), answer(result, "तुम", "direct")) == ("राम", "राम")


def test_a_quoted_first_person_is_not_the_speakers(classic):
    result = classic.resolve("田中：母は「今日は私が行く」と言いました。\n鈴木：そうですか。")
    assert answer(result, "私", "direct") == "母"


def test_among_three_the_one_who_answers_was_addressed(classic):
    result = classic.resolve("田中：あなたは来ますか？\n鈴木：行きます。\n佐藤：行きません。")
    assert (answer(result, "あなた", "direct"), result.utterances[0].addressee) == ("鈴木", 1)


@pytest.mark.parametrize(
    ("text", "markup", "expected"),
    [
        (
            "日時：1月5日\n司会：田中\n出席者：田中、鈴木\n\n田中：始めます。\n注：資料は後で配ります。",
            "text",
            [("田中", "始めます。")],
        ),
        ("材料：卵を二つ使います。\n【手順】卵を割ります。", "text", []),
        ("Windows: 設定を開きます。\nmacOS: 端末を開きます。\nWindows: 閉じます。", "text", []),
        ("太郎は「帰ろう」\n花子が「うん」", "text", []),
        ("नोट: कल छुट्टी है।\nउसने कहा: मैं आऊँगा।", "text", []),
        (
            "○委員長（山田太郎君）　開会します。\n\n　議事に入ります。\n○鈴木委員　質問します。",
            "text",
            [("山田太郎君", "開会します。\n\n　議事に入ります。"), ("鈴木委員", "質問します。")],
        ),
        (
            "**田中**: 始めます。\n\n**鈴木**: はい。\n\n## 次回\n\n来週に開く。",
            "markdown",
            [("田中", "始めます。"), ("鈴木", "はい。")],
        ),
        (
            "WEBVTT\n\n00:01.000 --> 00:02.000\n<v 田中>私は本を\n\n00:02.000 --> 00:03.000\n<v 田中>読む。</v>\n\n"
            "00:03.000 --> 00:04.000\n<v.a 鈴木>はい。\n",
            "subtitles",
            [("田中", "私は本を\n読む。"), ("鈴木", "はい。")],
        ),
    ],
)
def test_who_speaks(text, markup, expected):
    prose = segment(text, markup=markup).prose
    assert [(turn.speaker, prose.text[turn.start : turn.end].strip()) for turn in prose.turns] == expected
    assert all(text[slice(*turn.label)] == turn.speaker for turn in prose.turns)


def test_a_fields_name_is_no_part_of_its_value(classic):
    assert "注：資料" not in [phrase.text for phrase in classic.resolve("注：資料は後で配ります。").noun_phrases]


def test_malformed_turns_are_named(classic):
    with pytest.raises(InputError, match='"turns" needs a list of objects'):
        classic.resolve({"turns": ["こんにちは"]})


@pytest.mark.parametrize("to", ["pretty", "jsonl", "tsv", "csv", "knp", "conllu", "html"])
def test_every_format_names_the_speaker(classic, to):
    assert "鈴木" in classic.resolve("田中：私は作ります。\n鈴木：私は資料を読みます。", explain=True).write(to)


def test_outside_any_turn_the_parties_are_the_author_and_the_reader(resolver):
    links = resolver.resolve("商品は明日発送いたします。資料をお読みください。").links
    assert {(link.exophor, link.party) for link in links if link.role == "ga"} == {
        ("author", "speaker"),
        ("reader", "addressee"),
    }


def test_an_answer_takes_up_the_one_who_was_asked(full):
    result = full.resolve("田中：あなたは会議に出ますか？\n鈴木：はい、出ます。")
    link = [link for link in result.links if link.role == "ga"][-1]
    assert (result.entities[link.entity].name, link.party) == ("鈴木", "speaker")
