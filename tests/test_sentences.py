import unicodedata

import pytest

from kosoado.lang import LANGUAGES, language_of, segment


def sentences(text, **options):
    return [text[slice(*s.span)] for s in segment(text, **options).sentences if not s.parenthetical]


def words(text):
    return [[word.text for word in sentence.words if word.text != "。"] for sentence in segment(text).sentences]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("雨だ。傘を持て！濡れるぞ？", ["雨だ。", "傘を持て！", "濡れるぞ？"]),
        ("父は「帰ろう。もう遅い。」と言った。外は暗い。", ["父は「帰ろう。もう遅い。」と言った。", "外は暗い。"]),
        ("「帰ろう。」父が言った。", ["「帰ろう。」", "父が言った。"]),
        ("「行くよ」「うん」", ["「行くよ」", "「うん」"]),
        ("誤差は0.5%で，表２．に示す．次に進む．", ["誤差は0.5%で，表２．に示す．", "次に進む．"]),
        ("寺（一二〇〇年建立。国宝）を見た。", ["寺（一二〇〇年建立。国宝）を見た。"]),
        ("## 準備\n- 卵を割る\n- 粉を混ぜる\n", ["準備", "卵を割る", "粉を混ぜる"]),
        ("新しい図書館の建設計画\n市長が発表した。", ["新しい図書館の建設計画", "市長が発表した。"]),
        (
            "知事は先週、古い体育館の改修方\n針を説明した。秋には工事が始ま\nる見込みだ。",
            ["知事は先週、古い体育館の改修方\n針を説明した。", "秋には工事が始ま\nる見込みだ。"],
        ),
        ("駅に着いた😊 友達を待った", ["駅に着いた", "友達を待った"]),
        (
            "兄はYahoo!ニュースとGoo!メールを読んだ。OK!次へ進む。",
            ["兄はYahoo!ニュースとGoo!メールを読んだ。", "OK!", "次へ進む。"],
        ),
        (
            "妹はモーニング娘。とゲスノキワミ。のCDを買った。では帰る。",
            ["妹はモーニング娘。とゲスノキワミ。のCDを買った。", "では帰る。"],
        ),
        (
            '"もう帰る。"と佐藤は言った。"うん。"母が答えた。',
            ['"もう帰る。"と佐藤は言った。', '"うん。"', "母が答えた。"],
        ),
        ("価格は1200.次の日に図3.の通り売った.", ["価格は1200.", "次の日に図3.の通り売った."]),
        (
            "宿を予約した(笑)すぐに取り消したwww 母が怒った（泣）。",
            ["宿を予約した", "すぐに取り消した", "母が怒った（泣）。"],
        ),
        ("श्री. वर्मा गए। वे जि. पटना में हैं।", ["श्री. वर्मा गए।", "वे जि. पटना में हैं।"]),
        ("मोहन गया l उसने 5 l दूध खरीदाl वह खुश है I", ["मोहन गया l", "उसने 5 l दूध खरीदाl", "वह खुश है I"]),
        ("राम आया। सीता गई॥ वह बैठा | फिर उठा.", ["राम आया।", "सीता गई॥", "वह बैठा |", "फिर उठा."]),
        ("प्रो. एम. एल. वर्मा ने 3.5 लाख दिए. वे खुश हैं.", ["प्रो. एम. एल. वर्मा ने 3.5 लाख दिए.", "वे खुश हैं."]),
        ('माँ बोली, "सो जाओ।" बच्चा सो गया।', ['माँ बोली, "सो जाओ।"', "बच्चा सो गया।"]),
        ("एक कहानी\nराम घर गया।", ["एक कहानी", "राम घर गया।"]),
        (
            "गाँव के सब लोग सुबह होते ही\nनदी पर पहुँच गए और बहुत देर\nनहाते रहे।",
            ["गाँव के सब लोग सुबह होते ही\nनदी पर पहुँच गए और बहुत देर\nनहाते रहे।"],
        ),
    ],
)
def test_sentence_ends(text, expected):
    assert sentences(text) == expected


def test_the_lines_option_overrules_the_guess():
    assert sentences("本を\n読んだ。", lines="break") == ["本を", "読んだ。"]
    assert sentences("見出し\n本文だ。\n\n次だ", lines="join") == ["見出し\n本文だ。", "次だ"]


@pytest.mark.parametrize(
    ("awkward", "clean"),
    [
        ("妹は  赤い\t傘を 買った。", "妹は赤い傘を買った。"),
        ("兄がｶﾞﾗｽを割った｡", "兄がガラスを割った。"),
        (unicodedata.normalize("NFD", "弟がバスで出かけた。"), "弟がバスで出かけた。"),
        ("\ufeff猫が\u200b魚を\0食べた。", "猫が魚を食べた。"),
        ("祖母が<em>餅</em>を**焼いた**。", "祖母が餅を焼いた。"),
        ("試験に受かった(^o^) 家族と祝った(๑•̀ㅂ•́)و✧", "試験に受かった。家族と祝った。"),
        ("\x1b[32m猫が\x1b[0m寝た。", "猫が寝た。"),
        ("PCを3台買った。", "ＰＣを３台買った。"),
        ("ल\u095cकी हँसी।", "लडकी हंसी।"),
        ("लक्ष्\u200dमी आई |", "लक्ष्मी आई।"),
    ],
)
def test_awkward_text_has_the_clean_words(awkward, clean):
    assert words(awkward) == words(clean)


def test_parentheses_are_sentences_of_their_own():
    assert words("画家（洋画）になった。") == [["画家", "に", "なった"], ["洋画"]]


@pytest.mark.parametrize("text", ["よろしくでっす。", "行くことあ多いので困る。"])
def test_dictionary_entries_that_cut_a_letter_lose_nothing(text):
    assert "".join(words(text)[0]) + "。" == text


@pytest.mark.parametrize("text", ["山に登って海で泳いで" * 200, "あ" * 2000, "राम घर गया और " * 200])
def test_an_overlong_sentence_is_split_and_loses_nothing(text):
    pieces = sentences(text)
    assert len(pieces) > 3
    assert "".join("".join(pieces).split()) == "".join(text.split())


@pytest.mark.parametrize(
    ("text", "lang"), [("猫", "ja"), ("बिल्ली", "hi"), ("A cat, 12.", None), ("ヒンディー語で猫はबिल्लीという。", "ja")]
)
def test_language_is_told_by_script(text, lang):
    assert language_of(text) is LANGUAGES.get(lang)


@pytest.mark.parametrize("word", ["k8s", "i18n", "Node.js", "max_size", "ｋ８ｓ"])
def test_a_latin_word_with_digits_or_signs_is_one_noun(word):
    assert [unicodedata.normalize("NFKC", each) for each in words(f"{word}は便利だ。")[0][:2]] == [
        unicodedata.normalize("NFKC", word),
        "は",
    ]


@pytest.mark.parametrize(("text", "word"), [("機材を残置できる。", "残置"), ("文末には、終助詞が付く。", "終助詞")])
def test_an_unknown_word_of_kanji_is_not_cut_at_a_verbs_stem(text, word):
    assert word in words(text)[0]


@pytest.mark.parametrize(
    ("line", "first"), [("2.1.5. 設定の場所", "設定"), ("2.1.5 設定の場所", "設定"), ("3.5 インチの画面", "３")]
)
def test_a_section_s_number_is_no_word(line, first):
    assert segment(line).sentences[0].words[0].text == first
