"""Clean prose in random markup has the clean text's links, at the right offsets, and edits spoil nothing."""

import html
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from kosoado import InputError
from kosoado.lang import segment

JAPANESE = "山田 太郎 は 本 を 買った。/家 で 読んだ。/田中 さん が 駅 に 着いた。/彼 は 切符 を 買った。"
HINDI = "मोहन बाज़ार गया।/उसने फल खरीदे।/सीता घर आई।/उसने खाना बनाया।"
BETWEEN = {JAPANESE: "", HINDI: " "}


def entities(word):
    return "".join(f"&#{ord(letter)};" for letter in word)


def ruby(form):
    return lambda word: form.format(word) if re.fullmatch("[一-鿿]+", word) else word


def inline(*forms):
    return [str, str, *(form if callable(form) else form.format for form in forms)]


def cues(header, timing):
    return lambda blocks: header + "\n".join(f"{n}\n{timing.format(n)}\n{block}\n" for n, block in enumerate(blocks, 1))


def separated(between):
    return between.join


# The markup; what may enclose a word; what may enclose a block; and what makes a file of the blocks.
FORMATS = {
    "markdown": (
        "markdown",
        inline(
            "**{}**",
            "*{}*",
            "~~{}~~",
            '[{}](https://a.example/猫 "題")',
            "<u>{}</u>",
            "{}[^1]",
            "{}![猫](a.png)",
            "{}<!-- 猫 -->",
            entities,
        ),
        [
            "{}",
            "- {}",
            "1. {}",
            "> {}",
            "> - {}",
            "| {} |\n| --- |",
            "```\n猫が寝た。\n```\n\n{}",
            "[^2]: {}",
            "<p>{}</p>",
        ],
        lambda blocks: "---\ntitle: 猫が寝た。\n---\n" + "\n\n".join(blocks) + "\n",
    ),
    "html": (
        "html",
        inline(
            "<b>{}</b>",
            '<a href="?a=1&amp;b" title="猫が寝た。">{}</a>',
            "{}<!-- 猫 -->",
            "{}<img alt=猫>",
            entities,
            ruby("<ruby>{}<rp>(</rp><rt>よみ</ruby>"),
        ),
        [
            "<p>{}</p>",
            "<li>{}",
            "<table><tr><td>{}</td></tr></table>",
            "<script>a<b; '猫が寝た。'</script><div>\n  {}\n</div>",
        ],
        lambda blocks: "<!DOCTYPE html><style>p { content: '猫' }</style>" + "\n".join(blocks),
    ),
    "aozora": (
        "text",
        inline(ruby("｜{}《よみ》"), "{}［＃「猫」に傍点］"),
        ["{}", "［＃ここから２字下げ］\n{}"],
        separated("\n\n"),
    ),
    "pasted": (
        "text",
        inline("**{}**", "<em>{}</em>"),
        ["{}", "10:05\t{}", "[00:01:02] {}", "<p>{}</p>"],
        separated("\n\n"),
    ),
    "mail": (
        "text",
        inline(),
        ["{}", "> {}", "> > {}"],
        lambda blocks: "From: 猫 <a@a.example>\nTo: 犬\n\n" + "\n\n".join(blocks) + "\n-- \n猫山商事\n",
    ),
    "srt": (
        "subtitles",
        inline("<i>{}</i>", "{}\n"),
        ["{}", "{{\\an8}}{}"],
        cues("", "00:0{0}:01,000 --> 00:0{0}:02,000"),
    ),
    "vtt": (
        "subtitles",
        inline("<c.loud>{}</c>", "<00:01.500>{}"),
        ["{}"],
        cues("WEBVTT\n\nNOTE 猫が寝た。\n\n", "0{0}:01.000 --> 0{0}:02.000 line:0"),
    ),
}


@st.composite
def wrapped(draw, name):
    _, words, frames, whole = FORMATS[name]
    source = draw(st.sampled_from([JAPANESE, HINDI]))
    sentences = [sentence.split() for sentence in source.split("/")]
    blocks = draw(st.lists(st.lists(st.sampled_from(sentences), min_size=1, max_size=3), min_size=1, max_size=3))
    clean, marked = [], []
    for block in blocks:
        own, frame = [word for sentence in block for word in sentence], draw(st.sampled_from(frames))
        # CommonMark's emphasis cannot close after a stop or touch other emphasis, so every other word is left bare.
        is_bare = name == "markdown" and frame.startswith("<p")
        forms = [
            str if n % 2 or word[-1] in "。।" or is_bare else draw(st.sampled_from(words)) for n, word in enumerate(own)
        ]
        clean.append(BETWEEN[source].join(own))
        marked.append(frame.format(BETWEEN[source].join(form(word) for form, word in zip(forms, own, strict=True))))
    return "\n\n".join(clean), whole(marked).replace("\n", draw(st.sampled_from(["\n", "\r\n"])))


def without_markup(text):
    return re.sub(
        r"<rt>よみ|\(</rp>|<[^>]*>|!\[猫\]|\]\([^)]*\)|\(a.png\)|\[\^1\]|《よみ》|［＃[^］]*］|[*~\[｜\s]", "", text
    )


def said(result):
    def words(span):
        return "".join(span.prose.split())

    return [
        (words(link.anaphor), link.role, link.antecedent and words(link.antecedent), link.exophor, link.score)
        for link in result.links
    ]


@pytest.mark.parametrize("name", FORMATS)
@settings(max_examples=40)
@given(data=st.data())
def test_markup_changes_no_link_and_edits_leave_it_whole(classic, name, data):
    clean, text = data.draw(wrapped(name))
    result = classic.resolve(text, markup=FORMATS[name][0])
    assert (result.text, said(result)) == (text, said(classic.resolve(clean)))
    for span in (span for link in result.links for span in (link.anaphor, link.antecedent) if span):
        assert text[span.start : span.end] == span.text
        assert html.unescape(without_markup(span.text)) == "".join(span.prose.split())
    rewrite = result.rewrite(threshold=0)
    undone = rewrite.text
    for edit in rewrite.edits:
        assert re.fullmatch("[ぁ-ん一-鿿ऀ-ॿ ]+", edit.text)
        assert re.fullmatch(r"[ぁ-ん一-鿿ऀ-ॿ&#;\d]*", text[edit.start : edit.end])
        undone = undone[: edit.start] + text[edit.start : edit.end] + undone[edit.start + len(edit.text) :]
    assert undone == text
    again = segment(rewrite.text, markup=FORMATS[name][0])
    assert "".join(again.text.split()) == "".join("".join(rewrite.sentences).split())
    if name == "markdown":
        parser = MarkdownIt().enable(["table", "strikethrough"])
        assert re.findall("<[^>]*>", parser.render(rewrite.text)) == re.findall("<[^>]*>", parser.render(text))


NOISE = [
    *"太郎は 本を 買った。 彼は 読んだ。 मोहन गया। 田中： ○ 【 】 「 」 《 》 ｜ ［＃ ］ 10:05 From: 底本：".split(),
    *"WEBVTT 1 ^ [^1] [^1]: : ( ) ! [ ] ][ ](".split(),
    *r"* ** _ ` `` ``` ~~ \ | - # > < & &amp; &#10; <b> </b> <p> <br>".split(),
    *"<code> </code> <ruby> <rt> <h1> <pre> <!-- --> <http://a.b> {{ }}".split(),
    *(
        "\n",
        "\n\n",
        "\r\n",
        "\r",
        " ",
        "\t",
        "    ",
        "　",
        "\0",
        "\ufeff",
        "\ufff9",
        "\ufffb",
        "\n|-|-|\n",
        "\n---\n",
        "<v 田中>",
    ),
    "\n00:00:01.000 --> 00:00:02.000\n",
]


@settings(max_examples=400)
@given(
    st.lists(st.sampled_from(NOISE), max_size=30).map("".join),
    st.sampled_from(["text", "markdown", "html", "subtitles"]),
)
def test_any_text_is_refused_clearly_or_read_in_order(text, markup):
    text = "WEBVTT\n\n00:00.000 --> 00:01.000\n" * (markup == "subtitles") + text
    try:
        prose = segment(text, "ja", markup=markup).prose
    except InputError as error:
        assert re.match(r"line \d+: ", str(error))
        return
    letters = [
        (letter, *prose.in_source(at, at + 1))
        for at, letter in enumerate(prose.text)
        if re.match("[ぁ-ん一-鿿ऀ-ॿ]", letter)
    ]
    assert all(letter in text[start:end] for letter, start, end in letters)
    assert [start for _, start, _ in letters] == sorted(start for _, start, _ in letters)


def blocks(text, markup="text"):
    document = segment(text, markup=markup)
    return [
        re.sub(r"[\ufff9\ufffb\n]", "", document.text[slice(*s.span)])
        for s in document.sentences
        if not s.parenthetical
    ]


AOZORA = """狐
新美南吉

-------------------------------------------------------
【テキスト中に現れる記号について】

《》：ルビ
-------------------------------------------------------

　洋杯《コップ》と｜小さな家《こや》［＃「小さな家」に傍点］を見た。

底本：「全集」出版社
入力：誰か
"""
MAIL = """From: 田中 <a@a.example>
Subject: Re: 見積書の件
Date: Tue, 5 Jan 2027

2027年1月4日 鈴木 <b@a.example>:
> 見積書を
> 送ってください。

明日送ります。

--------------------
青葉電機 営業部 田中
TEL: 03-0000-0000
--------------------
"""


@pytest.mark.parametrize(
    ("text", "markup", "expected"),
    [
        (AOZORA, "text", ["狐", "新美南吉", "洋杯と小さな家を見た。"]),
        (
            "作品《ひまわり》と《モナ・リザ》と狐《きつね》を見た。",
            "text",
            ["作品《ひまわり》と《モナ・リザ》と狐を見た。"],
        ),
        (MAIL, "text", ["見積書の件", "見積書を送ってください。", "明日送ります。"]),
        ("10:05 に集まる。\n10:30 会議が始まった。", "text", ["10:05 に集まる。", "会議が始まった。"]),
        ("a<bかつb>cの本。", "text", ["a<bかつb>cの本。"]),
        (
            "# 準備 {#a}\n本を\n読んだ。\n\n    猫が寝た。\n\n- [x] 卵を割る\n",
            "markdown",
            ["準備", "本を読んだ。", "卵を割る"],
        ),
        ("| 名前 | 説明 |\n|-|-|\n| a\\|猫 | 猫が寝た |", "markdown", ["名前", "説明", "a|猫", "猫が寝た"]),
        ("**「本」**を読んだ。", "markdown", ["「本」を読んだ。"]),
        ("<title>日記</title><p>本を<br>読んだ<br>猫が寝た<pre>犬</pre>", "html", ["日記", "本を読んだ", "猫が寝た"]),
        (
            "1\n00:00:01,000 --> 00:00:02,000\n太郎は本を\n\n2\n00:00:02,000 --> 00:00:03,000\n買った\n\n"
            "3\n00:00:03,000 --> 00:00:04,000\n- 読んだ？\n- うん\n",
            "subtitles",
            ["太郎は本を買った", "読んだ？", "うん"],
        ),
    ],
)
def test_what_is_prose(text, markup, expected):
    assert blocks(text, markup) == expected


@pytest.mark.parametrize(
    ("text", "markup", "expected"),
    [
        ("太郎は本を買った。[家](a)で読んだ。", "markdown", "太郎は本を買った。太郎は[家](a)で本を読んだ。"),
        ("太郎は本を買った。_家_ で読んだ。", "markdown", "太郎は本を買った。_太郎は家_ で本を読んだ。"),
        (
            "太郎は本を買った。[家で読んだ]。\n\n[家で読んだ]: /a",
            "markdown",
            "太郎は本を買った。太郎は[家で読んだ]。\n\n[家で読んだ]: /a",
        ),
        ("太郎は本を買った。\n# 家で読んだ。", "markdown", None),
        ("太郎は`a*b`を買った。それを読んだ。", "markdown", "太郎は`a*b`を買った。太郎はa\\*bを読んだ。"),
        (
            "<p>太郎は<code>a&lt;b</code>を買った。それを読んだ。",
            "html",
            "<p>太郎は<code>a&lt;b</code>を買った。太郎はa&lt;bを読んだ。",
        ),
        ("田中さんが着いた。彼《かれ》は切符を買った。", "text", None),
        ("From: a\nTo: b\n\n> 太郎は本を買った。家で読んだ。", "text", None),
    ],
)
def test_what_is_put_back_is_escaped_and_stands_outside_markup(full, text, markup, expected):
    assert full.resolve(text, markup=markup).rewrite(threshold=0.5).text == (expected or text)


@pytest.mark.parametrize("text", ["`make app。x` が設定を作る。", "<code>make app。x</code> ने फल खरीदे।"])
def test_a_code_span_is_one_noun(classic, text):
    assert classic.resolve(text, markup="markdown").noun_phrases[0].text == "make app。x"


@pytest.mark.parametrize(
    ("text", "markup", "message"),
    [
        ("猫\n\n" + ">" * 5000 + "猫", "markdown", "line 3: lists and quotations nest over 60 deep"),
        ("猫" + "[" * 100_000, "markdown", "line 1: over 50,000 characters of markup"),
        (
            "1\n00:00:01,000 --> 00:00:02,000\n猫\n\n2\n00:00:0x --> 00:00:04,000\n犬\n",
            "subtitles",
            "line 5: not a cue",
        ),
        ("猫が寝た。", "subtitles", "not SRT or WebVTT"),
        ("猫が寝た。", "pdf", "markup='pdf' is not known"),
    ],
    ids=range(5),
)
def test_what_cannot_be_read_is_refused_with_its_line(classic, text, markup, message):
    with pytest.raises(InputError, match=message):
        classic.resolve(text, markup=markup)


@pytest.mark.parametrize("item", ["- {}\n", "| {} |\n|-|\n\n"])
def test_a_subject_is_not_carried_down_a_list_or_a_table(full, item):
    text = "太郎は本を買った。\n\n" + "".join(map(item.format, ["家で読んだ。", "夕食を作った。", "風呂に入った。"]))
    assert (
        "太郎は"
        in full.resolve(text.replace("- ", "").replace("|", ""), markup="text").rewrite(threshold=0).sentences[-1]
    )
    assert [
        sentence.startswith("太郎は")
        for sentence in full.resolve(text, markup="markdown").rewrite(threshold=0).sentences[1:]
    ] == [True, False, False]


def test_an_empty_heading_does_not_make_the_next_paragraph_one(classic):
    assert not classic.resolve("##\n太郎は本を買った。", markup="markdown").document.prose.blocks
