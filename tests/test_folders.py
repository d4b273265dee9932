import json

import pytest
from conftest import MOHAN, TARO, call, refusal

from kosoado.db.folder import Folder
from kosoado.resolver import knowledge_of

CLASSIC = ("resolve", "--method", "classic")
PAGE = f'<meta charset="shift_jis">\r\n<p>{TARO}</p>'


@pytest.fixture
def docs(tmp_path):
    files = {
        "b/page.html": PAGE.encode("cp932"),
        "b.md": f"# 本\n\n{TARO}\n".encode("utf-8-sig"),
        "a/कहानी.txt": MOHAN.encode(),
    }
    files |= {"logo.png": b"\x89PNG", ".git/notes.txt": TARO.encode()}
    for name, content in files.items():
        (tmp_path / "docs" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "docs" / name).write_bytes(content)
    return tmp_path / "docs"


def test_a_folder_is_read_in_order_and_what_was_skipped_is_said(docs):
    for _ in range(2):
        done = call(*CLASSIC, docs, "-o", docs / "links.jsonl")
        ids = [json.loads(line)["id"] for line in (docs / "links.jsonl").read_text("utf-8").splitlines()]
        assert (ids, done.returncode) == (["a/कहानी.txt", "b.md", "b/page.html"], 0)
    assert all(
        said in done.stderr for said in ("logo.png: no format is known", ".git: hidden", "links.jsonl: it is output")
    )


def test_a_malformed_file_is_named_and_the_others_are_resolved(docs):
    (docs / "a/bad.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\n猫\n\n2\n00:0x --> 00:04\n犬\n", "utf-8")
    done = call(*CLASSIC, docs, "--to", "jsonl")
    assert "bad.srt, line 5: not a cue" in refusal(done)
    assert len(done.stdout.splitlines()) == 3


def test_each_file_comes_out_under_its_own_name_and_in_its_own_encoding(docs, tmp_path):
    assert call("resolve", docs, "--to", "text", "-o", tmp_path / "out").returncode == 0
    rewritten = "太郎は本を買った。太郎は家で本を読んだ。"
    assert (tmp_path / "out/b/page.html").read_bytes() == PAGE.replace(TARO, rewritten).encode("cp932")
    assert (tmp_path / "out/b.md").read_bytes() == f"# 本\n\n{rewritten}\n".encode("utf-8-sig")
    assert (tmp_path / "out/a/कहानी.txt").read_text("utf-8") == "मोहन बाज़ार गया। मोहन ने फल खरीदे।"


@pytest.mark.parametrize("output", [".", "b.md"])
def test_no_input_in_a_folder_is_written_over(docs, output):
    assert "also an input" in refusal(call(*CLASSIC, docs, "--to", "text", "-o", docs / output))
    assert (docs / "b.md").read_text("utf-8-sig") == f"# 本\n\n{TARO}\n"


def test_an_output_folder_inside_the_input_never_replaces_the_users_own_files(docs):
    (docs / "page.html").write_text(TARO, "utf-8")
    assert "also an input" in refusal(call(*CLASSIC, docs, "--to", "text", "-o", docs / "b"))
    assert (docs / "b/page.html").read_bytes() == PAGE.encode("cp932")


def test_a_build_reads_the_same_formats(kb, tmp_path):
    (tmp_path / "corpus").mkdir()
    files = {
        "a.md": "技師が**書類**をズンドコした。\n```\n技師が猫をズンドコした。\n```\n",
        "b.csv": "番号,本文\n1,社員が書類をズンドコした。\n",
        "c.txt": "田中：書類《しょるい》をズンドコしました。\n",
    }
    for name, text in files.items():
        (tmp_path / "corpus" / name).write_text(text, "utf-8")
    assert call("kb", "build", kb, tmp_path / "corpus", "--jobs", 1).returncode == 0
    assert [frame.slots["wo"].examples for frame in knowledge_of(Folder(kb)).frames("ズンドコする")] == [{"書類": 3}]
