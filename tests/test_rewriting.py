import pytest
from given import given

from kosoado.evaluation.restoring import restoring

TARO, AOBA = "太郎は本を買った。", "青葉電機が冷蔵庫を発売した。"


def rewritten(context, sentence, links):
    result = given(context + sentence, *filter(None, links.split(", ")))
    return result.rewrite().text.removeprefix(context)


@pytest.mark.parametrize(
    ("context", "sentence", "links", "expected"),
    [
        (TARO, "家で読んだ。", "読んだ ga 太郎, 読んだ wo 本", "太郎は家で本を読んだ。"),
        (
            TARO,
            "しかし、翌日、駅へ行って寝た。",
            "行って ga 太郎, 寝た ga 太郎",
            "しかし、翌日、太郎は駅へ行って寝た。",
        ),
        (TARO, "雨が降ったので、家に帰った。", "帰った ga 太郎", "雨が降ったので、太郎は家に帰った。"),
        (TARO, "家に帰ると、母が笑った。", "帰る ga 太郎", "太郎が家に帰ると、母が笑った。"),
        (TARO, "警察によると、駅で転んだ。", "転んだ ga 太郎", "警察によると、太郎は駅で転んだ。"),
        (TARO, "「値段が高い」と話した。", "話した ga 太郎", "太郎は、「値段が高い」と話した。"),
        (TARO, "彼は家で読んで寝た。", "彼 = 太郎, 読んで ga 太郎", "太郎は家で読んで寝た。"),
        (TARO, "それを家で読んだ。", "それ = 本", "本を家で読んだ。"),
        ("太郎は『雪国』を買った。", "家で読んだ。", "読んだ wo 雪国", "家で『雪国』を読んだ。"),
        (
            "政府は育児給付制度を新設した。",
            "この制度は4月に始まる。",
            "この制度 = 育児給付制度",
            "育児給付制度は4月に始まる。",
        ),
        ("山田一郎氏が就任した。", "同氏は営業畑が長い。", "同氏 = 山田一郎氏", "山田一郎氏は営業畑が長い。"),
        ("山田一郎氏が就任した。", "山田氏は若い。", "山田氏 = 山田一郎氏", "山田一郎氏は若い。"),
        (AOBA, "同社製品は安い。", "同社 = 青葉電機", "青葉電機の製品は安い。"),
        ("横浜市で火事があった。", "同市内は混んだ。", "同市内 = 横浜市", "横浜市内は混んだ。"),
        ("取引先の部長が来た。", "三回歌った。", "歌った ga 部長", "取引先の部長は三回歌った。"),
        ("鈴木：誰が送りますか？\n田中：", "私が送ります。", "私 = 田中", "田中が送ります。"),
        ("विद्यार्थी सभा में आए। ", "उन्होंने सवाल पूछे।", "उन्होंने = विद्यार्थी", "विद्यार्थियों ने सवाल पूछे।"),
        ("मंत्री सभा में आए। ", "उन्होंने भाषण दिया।", "उन्होंने = मंत्री", "मंत्री ने भाषण दिया।"),
        ("पैंथर्स ने मैच जीता। ", "उनके कोच खुश थे।", "उनके = पैंथर्स", "पैंथर्स के कोच खुश थे।"),
        ("लड़कों ने खेला। ", "वे थक गए।", "वे = लड़कों", "लड़के थक गए।"),
        ("राहुल शर्मा आए। ", "शर्मा ने भाषण दिया।", "शर्मा = राहुल_शर्मा", "राहुल शर्मा ने भाषण दिया।"),
        ("सीता: कौन जाएगा?\nमोहन: ", "मुझे जाना है।", "मुझे = मोहन", "मोहन को जाना है।"),
    ],
)
def test_what_leans_on_its_context_is_replaced(context, sentence, links, expected):
    assert rewritten(context, sentence, links) == expected


@pytest.mark.parametrize(
    ("context", "sentence", "links"),
    [
        ("太郎は無理に笑った。", "「町に用事を残して来た。」", "残して ga 太郎"),
        (AOBA, "記者は「同社は強い」と書いた。", "同社 = 青葉電機"),
        (TARO, "花子は家で読んだ。", "読んだ ga 太郎"),
        (TARO, "それでも家に帰った。", "それ = 本"),
        (TARO, "その本は高い。", "その本 = 本"),
        ("東日本で雨が降った。", "日本は広い。", "日本 = 東日本"),
        (AOBA, "同日の株価は上がった。", "同日 = 青葉電機"),
        ("みんなが来た。", "あとで反省した。", "反省した ga みんな"),
        ("鈴木：誰が送りますか？\n田中：", "はい、そうですね。", "はい ga 田中, そうです ga 田中"),
        (TARO, "駐車場は広い。", "駐車 ga 太郎"),
        ("鈴木：誰が送りますか？\n田中：", "よろしくお願いします。", "お願いします ga 田中, お願いします ni 鈴木"),
        ("鈴木：誰が送りますか？\n田中：", "資料を送ってください。", "送って ga 鈴木"),
        ("", "मैंने अगर कोई ईमानदार आदमी देखा है तो वह मोहन है।", "वह = आदमी"),
        ("लड़का आया। ", "जो मेहनत करता है वह जीतता है।", "वह = लड़का"),
        ("लड़का आया। ", "यह सच है कि बारिश हुई।", "यह = लड़का"),
        ("लड़के आए। ", "वे दोनों थक गए।", "वे = लड़के"),
        ("लड़का आया। ", "सीता बोली, “उसने फल खाया।”", "उसने = लड़का"),
        ("सीता: कौन जाएगा?\nमोहन: ", "मैं अपने घर जाता हूँ।", "मैं = मोहन"),
    ],
)
def test_what_a_name_would_spoil_is_left(context, sentence, links):
    assert rewritten(context, sentence, links) == sentence


def test_a_hindi_name_is_as_short_as_the_text_has_given_it_so_far():
    result = given("शर्मा आए। उन्होंने भाषण दिया। राहुल शर्मा खुश थे।", "उन्होंने = राहुल_शर्मा")
    short = given(result.text, "उन्होंने = शर्मा").entities[0].named_by
    result.entities[0].mentions.insert(0, short)
    result.links[0].takes_name = False
    assert result.rewrite().sentences[1] == "शर्मा ने भाषण दिया।"


def test_a_sentence_is_restored_if_it_gains_the_right_name_and_no_other():
    text = "太郎は花子に会った。家に帰った。"
    gold = {"text": text, "entities": [[[0, 2]], [[3, 5]]], "anaphors": [{"start": 12, "end": 14, "entity": 0}]}
    results = given(text, "帰った ga 太郎"), given(text, "帰った ga 花子"), given(text)
    assert restoring((gold, result) for result in results) == {
        "restored": 33.3,
        "restored_right": 50.0,
        "items": {"restored": 3, "restored_right": 2},
    }


def test_a_hindi_pronoun_is_rightly_replaced_by_its_antecedent():
    text = "मोहन ने राम को देखा। उसने फल खाया।"
    gold = {"text": text, "pronouns": [{"start": 21, "end": 25, "antecedents": [[0, 4]]}]}
    figures = restoring((gold, given(text, *links)) for links in (["उसने = मोहन"], ["उसने = राम"], [], []))
    assert (figures["replaced"], figures["replaced_right"]) == (50, 50)
