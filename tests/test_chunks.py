import json

import pytest
from conftest import call, refusal
from given import given

from kosoado import InputError, Result
from kosoado.lang import segment

STORY = "太郎は本を買った。駅まで歩いた。\n家で寝た。朝に起きた。"
STORY_LINKS = "歩いた ga 太郎", "寝た ga 太郎", "起きた ga 太郎"
MANUAL = """# 手引き

## 設定

まず**設定**を
開く。次に保存する。

```sh
run

stop
```

- 赤を選ぶ。
- 青を選ぶ。

| 名前 | 説明 |
| --- | --- |
| `foo` | 値を返す |

## 付録
"""


def texts(result, size):
    return [chunk.text for chunk in result.chunks(size)]


def test_each_chunk_names_an_entity_once_at_its_first_need():
    result = given(STORY, *STORY_LINKS)
    assert texts(result, "sentence") == [
        "太郎は本を買った。",
        "太郎は駅まで歩いた。",
        "太郎は家で寝た。",
        "太郎は朝に起きた。",
    ]
    assert texts(result, "paragraph") == ["太郎は本を買った。駅まで歩いた。", "太郎は家で寝た。朝に起きた。"]
    assert texts(result, 100) == [STORY]


def test_a_chunk_has_the_originals_offsets_and_the_entities_that_it_means():
    chunk = given(STORY, *STORY_LINKS).chunks()[1]
    assert (STORY[chunk.start : chunk.end], chunk.entities) == ("家で寝た。朝に起きた。", ["太郎"])


def test_only_a_paragraph_that_is_too_long_is_cut_and_only_between_sentences():
    assert texts(given(STORY), 22) == STORY.split("\n")
    assert texts(given(STORY), 1) == texts(given(STORY), "sentence")


def test_markdown_comes_without_markup_under_its_headings_and_with_its_code_whole():
    chunks = given(MANUAL, markup="markdown").chunks()
    assert [(chunk.text, chunk.headings) for chunk in chunks] == [
        ("まず設定を開く。次に保存する。", ["手引き", "設定"]),
        ("```sh\nrun\n\nstop\n```", ["手引き", "設定"]),
        ("赤を選ぶ。\n青を選ぶ。", ["手引き", "設定"]),
        ("名前 | 説明\nfoo | 値を返す", ["手引き", "設定"]),
        ("付録", ["手引き"]),
    ]
    assert MANUAL[chunks[1].start : chunks[1].end] == chunks[1].text
    assert chunks[1].text in texts(given(MANUAL, markup="markdown"), 3)


def test_a_chunk_never_runs_across_a_heading():
    page = "<title>猫</title><h1>朝</h1><p>猫が起きた。<pre>a &lt; b</pre><h1>夜</h1><p>猫が寝た。"
    assert [(chunk.text, chunk.headings) for chunk in given(page, markup="html").chunks(1000)] == [
        ("猫が起きた。\n\na < b", ["猫", "朝"]),
        ("猫が寝た。", ["猫", "夜"]),
    ]


def test_a_turn_keeps_its_label_and_a_lone_sentence_gets_the_name():
    result = given("鈴木：誰が送りますか？\n田中：私が送ります。", "私 = 田中")
    assert texts(result, "paragraph") == ["鈴木：誰が送りますか？", "田中：私が送ります。"]
    assert texts(result, "sentence") == ["誰が送りますか？", "田中が送ります。"]


def test_wrapped_hindi_is_joined_with_spaces():
    assert texts(given("मोहन बाज़ार\nगया। वह\nलौटा।", markup="markdown"), "paragraph") == ["मोहन बाज़ार गया। वह लौटा।"]


def test_a_document_in_neither_language_is_still_cut():
    assert texts(Result(None, segment("One. Two.\n\nThree.")), "paragraph") == ["One. Two.", "Three."]


@pytest.mark.parametrize("size", ["word", 0, -1, 2.5, True, None])
def test_an_unknown_size_is_refused(size):
    with pytest.raises(InputError, match="'sentence', 'paragraph' or a number"):
        given(STORY).chunks(size)


def test_the_command_writes_a_line_a_chunk_with_the_documents_title_and_speakers():
    talk = {"id": "a", "title": "定例", "turns": [{"speaker": "田中", "text": "雨だ。風だ。"}]}
    done = call(
        "resolve", "--from", "jsonl", "--method", "classic", "--to", "chunks", "--chunk", "3", stdin=json.dumps(talk)
    )
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(each["id"], each["start"], each["headings"], each["speakers"]) for each in lines] == [
        ("a", 0, ["定例"], ["田中"]),
        ("a", 6, ["定例"], ["田中"]),
    ]


def test_the_command_refuses_a_wrong_or_idle_size():
    assert "sentence, paragraph" in refusal(call("resolve", "--text", "雨だ。", "--to", "chunks", "--chunk", "0"))
    assert "add --to chunks" in refusal(call("resolve", "--text", "雨だ。", "--chunk", "sentence"))


@pytest.mark.parametrize("to", ["chunks", "events"])
def test_output_left_in_the_folder_is_no_input_of_the_next_run(tmp_path, to):
    (tmp_path / "a.txt").write_text(STORY, "utf-8")
    for _ in range(2):
        assert (
            call("resolve", tmp_path, "--method", "classic", "--to", to, "-o", tmp_path / "out.jsonl").returncode == 0
        )
