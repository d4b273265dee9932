import json
import lzma
import shlex
import signal
import subprocess
import sys
import unicodedata
from dataclasses import replace

import pytest
from conftest import COMMAND, DATA, MOHAN, TARO, call, refusal, run

from kosoado.core.files import read_text
from kosoado.db.folder import SHIPPED, STORE
from kosoado.db.store import read_store, write_store

CLASSIC = ("resolve", "--method", "classic")


def json_lines(*texts):
    return "".join(json.dumps({"id": number, "text": text}) + "\n" for number, text in enumerate(texts))


def test_the_first_example():
    done = run("resolve", "--text", TARO)
    rows = [line.split()[:4] for line in done.stdout.splitlines()]
    assert ["読んだ", "ガ", "=", "太郎"] in rows
    assert ["読んだ", "ヲ", "=", "本"] in rows
    assert (done.returncode, done.stderr) == (0, "")


def test_help_loads_no_engine():
    script = "import sys, kosoado.cli; kosoado.cli.app(['resolve', '--help'], standalone_mode=False); "
    script += "assert not {'numpy', 'sqlalchemy'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=False).returncode == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp932", "euc_jp", "iso2022_jp"])
@pytest.mark.parametrize(
    "text",
    [TARO + "\r\n", "山田さんはﾊﾟｿｺﾝを買った｡", "猫が寝た。", TARO * 50_000],
    ids=["crlf", "half-width", "short", "long"],
)
def test_the_encoding_is_told(tmp_path, text, encoding):
    text = unicodedata.normalize("NFKC", text) if encoding == "iso2022_jp" else text  # it has no half-width kana
    (tmp_path / "a.txt").write_bytes(("\ufeff" * (encoding == "utf-16-be") + text).encode(encoding))
    assert read_text(tmp_path / "a.txt") == text


def test_endings_choose_the_formats(tmp_path):
    (tmp_path / "in.jsonl.xz").write_bytes(
        lzma.compress(b'\xef\xbb\xbf{"id": "a", "text": "%s", "meta": {"k": 1}}\r\n\r\n' % TARO.encode())
    )
    assert run(*CLASSIC, "in.jsonl.xz", DATA / "tiny.knp", "-o", "out.jsonl", cwd=tmp_path).stdout == ""
    first, second = map(json.loads, (tmp_path / "out.jsonl").read_text("utf-8").splitlines())
    assert (first["id"], first["meta"], second["id"], len(second["sentences"])) == ("a", {"k": 1}, "tiny", 3)


def test_a_bad_line_is_reported_and_the_others_are_resolved():
    lines = (
        json_lines(TARO).encode()
        + b'{"text": 5}\nnot json\n\xff\n'
        + b"[" * 100_000
        + b"\n"
        + json_lines("English", MOHAN).encode()
    )
    done = run(*CLASSIC, "-", "--from", "jsonl", "--to", "jsonl", stdin=lines)
    assert [json.loads(line)["lang"] for line in done.stdout.splitlines()] == ["ja", None, "hi"]
    assert all(f"line {number}:" in refusal(done) for number in (2, 3, 4, 5))


@pytest.mark.parametrize(
    ("arguments", "stdin", "message"),
    [
        (["missing.txt"], "", "cannot read missing.txt"),
        (["-"], "Only English.", "no Japanese or Hindi"),
        (["-"], b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 20, "is not text"),
        (["-"], bytes(5000), "is not text"),
        (["-", "--encoding", "klingon"], TARO, "unknown encoding"),
        (["-", "--encoding", "ascii"], TARO, "is not all ascii"),
        (["-", "--from", "jsonl"], json_lines(TARO).encode("utf-16"), "--encoding utf-16"),
        (["-", "--from", "jsonl"], '[\n{"text": "猫"}\n]', "is a JSON array"),
        (["-", "--from", "knp"], TARO, "no EOS line"),
        (["-", "-o", "nowhere/out.tsv"], TARO, "its folder does not exist"),
        (["-", "--threshold", "2"], TARO, "--threshold"),
        (["-"], "あ" * 5_000_001, "5,000,000"),
        (["-", "-o", "out.xlsx"], TARO, "no format is known"),
        (["-", "--threshold", "nan"], TARO, "--threshold"),
        *((["-", "--encoding", name], TARO, name) for name in ("hex", "idna", "rot13", "undefined")),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_an_error_is_one_message(tmp_path, monkeypatch, arguments, stdin, message):
    monkeypatch.chdir(tmp_path)
    assert message in refusal(call(*CLASSIC, *arguments, stdin=stdin))


@pytest.mark.parametrize("ending", ["gz", "bz2", "xz", "zst"])
def test_output_is_compressed_as_its_name_says(tmp_path, ending):
    call(*CLASSIC, "--text", TARO, "-o", tmp_path / f"out.jsonl.{ending}")
    assert json.loads(read_text(tmp_path / f"out.jsonl.{ending}"))["text"] == TARO
    assert not (tmp_path / f"out.jsonl.{ending}").read_bytes().startswith(b"{")


@pytest.mark.parametrize(("name", "descriptor"), [("/dev/stdout", 1), ("/dev/fd/3", 3)])
def test_an_open_stream_is_added_to(tmp_path, name, descriptor):
    command = shlex.join([*COMMAND, *CLASSIC, "--text", "猫が寝た。", "--to", "text", "-o", name])
    subprocess.run(["sh", "-c", f"echo before >log; {command} {descriptor}>>log"], cwd=tmp_path, check=True)
    assert (tmp_path / "log").read_text("utf-8") == "before\n猫が寝た。"


def test_output_never_overwrites_an_input_or_a_good_file_with_nothing(tmp_path):
    (tmp_path / "a.txt").write_text(TARO, "utf-8")
    (tmp_path / "link.txt").symlink_to("a.txt")
    assert "also an input" in refusal(run(*CLASSIC, "a.txt", "-o", "link.txt", cwd=tmp_path))
    assert "cannot read" in refusal(run(*CLASSIC, "missing.txt", "-o", "a.txt", cwd=tmp_path))
    assert (tmp_path / "a.txt").read_text("utf-8") == TARO


@pytest.fixture
def many(tmp_path):
    (tmp_path / "many.jsonl").write_text(json_lines(*[f"{number}番の{TARO}" for number in range(1500)], MOHAN))
    return tmp_path / "many.jsonl"


def test_two_jobs_give_the_same_output(many):
    one, two = (run(*CLASSIC, many, "--to", "jsonl", "--jobs", jobs) for jobs in (1, 2))
    assert one.stdout == two.stdout
    assert (len(two.stdout.splitlines()), two.stderr, two.returncode) == (1501, "", 0)


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_closed_pipe_ends_quietly(many, jobs):
    with subprocess.Popen(
        [*COMMAND, *CLASSIC, many, "--jobs", jobs], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_ends_quietly_and_leaves_no_file(tmp_path, stop):
    command = [*COMMAND, *CLASSIC, "-", "--from", "jsonl", "-o", tmp_path / "out.jsonl"]
    with subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdin.write(json_lines(*[TARO] * 3000).encode())
        process.stdin.flush()
        process.send_signal(stop)
        assert (process.wait(), process.stderr.read().strip()) == (128 + stop, b"")
    assert list(tmp_path.iterdir()) == []


def test_the_threshold_drops_weak_links_and_parts_their_entities():
    text = "田中さんが駅に着いた。彼は切符を買った。それから彼は電車に乗った。切符は高かった。"
    for threshold in (0, 0.5, 0.8, 0.9, 1):
        found = json.loads(call(*CLASSIC, "--text", text, "--to", "jsonl", "--threshold", threshold).stdout)
        joins = [link for link in found["links"] if link["kind"] == "direct" and link["antecedent"]]
        assert all(link["score"] >= threshold for link in found["links"])
        assert sum(len(entity["mentions"]) - 1 for entity in found["entities"]) == len(joins)
        assert bool(joins) or threshold > 0.5
    assert found["entities"] == []


def test_evaluate_scores_a_knp_corpus():
    for options in ([], ["--gold-phrases"], ["--method", "classic", "--search", "best", "--distance", "flat"]):
        figures = json.loads(run("evaluate", DATA / "tiny.knp", *options).stdout)
        assert figures["zero_in_text"] >= 50
        assert (figures["definite_np"], figures["items"]["zero_in_text"]) == (100, 2)


def test_without_the_thesaurus_its_vectors_and_classes_make_no_difference(kb):
    def figures():
        return call(
            "evaluate", SHIPPED / "guard/ja.jsonl", "--method", "classic", "--without", "thesaurus", "--kb", kb
        ).stdout

    before = figures()
    store = read_store(SHIPPED / STORE)
    reversed_nouns = store.nouns | {name: store.nouns[name][::-1] for name in ("vector", "senses")}
    write_store(kb / STORE, replace(store, nouns=reversed_nouns))
    assert figures() == before != ""
