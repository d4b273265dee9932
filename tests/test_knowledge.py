import gzip
import json
import re
import shutil
import socket
import subprocess
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from conftest import COMMAND, DATA, MOHAN, TARO, answer, append, call, execute, parse, refusal, run, wait_for

from kosoado import KnowledgeError, Resolver
from kosoado.db.examples import Slot
from kosoado.db.folder import SHIPPED, Folder
from kosoado.db.layers import store_of
from kosoado.db.store import Store
from kosoado.knowledge.building import build
from kosoado.knowledge.corpus import Corpus
from kosoado.knowledge.ledger import Ledger
from kosoado.knowledge.usage import EVERY_NOUN, code_of, slot_code
from kosoado.lang import FRAMING, has_frames
from kosoado.resolver import knowledge_of

DOMAIN = "".join(
    f"{who}が{what}をズンドコする。\n"
    for who, what in product(["技師", "社員", "学生"], ["犬", "猫", "馬", "書類", "資料", "文書"])
)


def knowledge(folder):
    return knowledge_of(Folder(folder))


def built(folder, text, **options):
    corpus = folder.parent / "corpus.txt"
    corpus.write_text(text, "utf-8")
    return build(Folder(folder), Corpus([corpus], has_frames), FRAMING, jobs=1, **options).sentences


def contents(folder):
    store = store_of(Folder(folder))
    return [column for table in (store.nouns, store.predicates, store.examples) for column in table.values()]


def same_contents(first, second):
    return all(np.array_equal(a, b) for a, b in zip(contents(first), contents(second), strict=True))


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """A corpus of five shards, and the store that one process makes of it."""
    folder = Folder.create(tmp_path_factory.mktemp("large") / "kb").path
    built(folder, "".join(f"{number}番目の{line}\n" for number in range(3200) for line in DOMAIN.split()))
    return folder.parent / "corpus.txt", folder


def test_a_build_uses_the_folders_own_parser(kb, tmp_path, monkeypatch):
    built(plain := Folder.create(tmp_path / "plain").path, DOMAIN)
    monkeypatch.delattr("kosoado.knowledge.counting._shipped_parser")
    (own := kb / "models/ja-parser.onnx").write_bytes(b"damaged")
    with pytest.raises(KnowledgeError, match=str(own)):
        built(kb, DOMAIN)
    Folder().find("models/ja-parser.onnx").copy(own)
    built(kb, DOMAIN)
    assert same_contents(kb, plain)


def test_loading_cargo_and_gaining_experience_are_separate_frames(classic):
    objects = [set(frame.slots["wo"].examples) for frame in classic.knowledge.frames("積む") if "wo" in frame.slots]
    cargo, experience = (next(own for own in objects if word in own) for word in ("荷物", "経験"))
    assert not cargo & experience


def test_voices_are_kept_apart(classic):
    assert {frame.voice for frame in classic.knowledge.frames("積む")} >= {"active", "passive"}
    assert {frame.voice for frame in classic.knowledge.frames("積まれる")} == {"passive"}


def test_similarity(classic):
    similarity = classic.knowledge.similarity
    assert similarity("犬", "犬") == 1
    assert 1 >= similarity("犬", "猫") == similarity("猫", "犬") > 0.6 > 0.3 > similarity("犬", "経済") >= 0
    assert similarity("犬", "ねこ") == similarity("犬", "猫")
    assert similarity("犬", "ポピャラニョ") == 0


def test_only_unambiguous_attachments_are_examples():
    (sentence,) = parse("父が、妹の描いた絵を壁に飾った。").sentences
    found = {
        (closest, Slot(slot).label, noun)
        for predicate, _, closest, slot, noun in FRAMING.examples_of(sentence)
        if predicate == "飾る" and slot
    }
    assert found == {("壁", "wo", "絵"), ("壁", "ni", "壁")}


def test_a_build_adds_clustered_frames_and_keeps_the_rest(kb, classic):
    assert built(kb, DOMAIN) == 18
    ours = knowledge(kb)
    assert {frozenset(frame.slots["wo"].examples) for frame in ours.frames("ズンドコする")} == {
        frozenset("犬猫馬"),
        frozenset(["書類", "資料", "文書"]),
    }
    assert all(frame.slots["ga"].agent for frame in ours.frames("ズンドコする"))
    assert ours.frames("積む") == classic.knowledge.frames("積む")
    assert ours.similarity("犬", "猫") == classic.knowledge.similarity("犬", "猫")


def test_new_examples_join_the_frame_that_they_fit(kb, classic):
    built(kb, "彼は経験を積んだ。\n" * 7)

    def counts(base):
        return {frame.number: frame.count for frame in base.frames("積む") if frame.voice == "active"}

    before, after = counts(classic.knowledge), counts(knowledge(kb))
    assert [after[number] - before[number] for number in after if after[number] != before[number]] == [7]


def test_a_new_noun_is_placed_by_its_contexts(kb):
    built(kb, "".join(f"クバネティスを{verb}。\n" for verb in ("飲んだ", "注いだ", "こぼした", "飲み干した")) * 5)
    assert knowledge(kb).similarity("クバネティス", "ビール") > knowledge(kb).similarity("クバネティス", "経済") + 0.3


@pytest.mark.parametrize("method", ["classic", "full"])
def test_a_users_corpus_moves_the_answer(kb, method):
    text = "机の上に手紙があった。箱には石も入っていた。技師がズンドコした。"
    answers = []
    for noun in ("手紙", "石"):
        built(kb, "".join(f"{number}人の技師が{noun}をズンドコした。\n" for number in range(300)))
        answers.append(answer(Resolver(kb=kb, method=method).resolve(text), "ズンドコした", "wo"))
        (kb / "knowledge.sqlite").unlink()
    assert answers == ["手紙", "石"]


def test_a_corpus_saved_another_way_is_not_counted_twice(kb, tmp_path):
    built(kb, DOMAIN)
    before = knowledge(kb).frames("ズンドコする")
    (tmp_path / "again.txt.gz").write_bytes(gzip.compress(DOMAIN.replace("\n", "\r\n").encode("cp932")))
    assert build(Folder(kb), Corpus([tmp_path / "again.txt.gz"], has_frames), FRAMING, jobs=1).sentences == 0
    assert knowledge(kb).frames("ズンドコする") == before


@pytest.mark.parametrize(
    ("first", "second", "name", "added"),
    [
        (DOMAIN, DOMAIN + "猫が寝た。\n", "corpus.txt", 1),
        (DOMAIN, DOMAIN + DOMAIN, "corpus.txt", 18),
        (DOMAIN, "猫が寝た。\n" + DOMAIN, "renamed.txt", 1),
        ("猫が寝た。", "猫が寝た。犬が走った。", "corpus.txt", 1),
        ("猫が寝た\n犬が走った\n", "猫が寝た\n犬が走った\n鳥が鳴いた\n", "corpus.txt", 1),
        (DOMAIN, DOMAIN.split()[0] + TARO + "猫が寝た。", "another.txt", 4),
    ],
    ids=["appended", "repeated", "prepended", "same line", "unpunctuated", "another corpus"],
)
def test_a_corpus_that_has_grown_adds_only_its_new_sentences(tmp_path, first, second, name, added):
    store = Store({}, {}, {}, {}, {})

    def unknown(name, text):
        (tmp_path / name).write_text(text, "utf-8")
        ledger = Ledger(store)
        texts = [shard.text for shard in Corpus([tmp_path / name], has_frames).shards(ledger, tmp_path)]
        store.counted.extend(ledger.rows)
        return len(re.findall(r"[^。\n]+", "".join(texts)))

    unknown("corpus.txt", first)
    assert unknown(name, second) == added


def test_a_build_counts_appended_lines_once_spares_other_files_and_says_what_it_skipped(kb, tmp_path):
    mine = [kb / ".build/notes.txt", kb / ".lock", tmp_path / "texts/slides.pdf", tmp_path / "texts/english.txt"]
    for path in mine:
        path.parent.mkdir(exist_ok=True)
        path.write_text("Mine.")
    for _ in range(2):
        append(tmp_path / "texts/log.txt", "技師が書類をズンドコした。\n" * 5)
        said = call("kb", "build", kb, tmp_path / "texts").stderr
    assert [frame.count for frame in knowledge(kb).frames("ズンドコする")] == [10]
    assert [path.read_text() for path in mine] == ["Mine."] * 4
    assert re.search(r"Added 5 .* 5 more were counted already.*slides.pdf: .*english.txt: not Japanese", said, re.S)


def test_replace_drops_the_frames_and_keeps_the_thesaurus(kb):
    assert run("kb", "build", kb, DATA / "tiny.knp", "--replace", "--jobs", 1).returncode == 0
    ours = knowledge(kb)
    assert (ours.frames("積む"), ours.corpora) == ([], {"tiny.knp": 3})
    assert ours.frames("買う")[0].slots["wo"].examples == {"本": 1}
    assert ours.similarity("犬", "猫") > 0.6
    assert answer(Resolver(kb=kb).resolve(TARO), "読んだ", "ga") == "太郎"


@pytest.mark.parametrize(
    ("content", "message"), [(b"\x1f\x8b\x08broken", "cannot read"), (gzip.compress(b"Only English."), "no Japanese")]
)
def test_a_failed_build_leaves_the_store_as_it_was(kb, tmp_path, content, message):
    (tmp_path / "bad.txt.gz").write_bytes(content)
    assert message in refusal(run("kb", "build", kb, tmp_path / "bad.txt.gz", "--replace", "--jobs", 1))
    assert same_contents(kb, SHIPPED)


def test_a_killed_build_harms_nothing_and_resumes(kb, large):
    corpus, expected = large
    with subprocess.Popen([*COMMAND, "kb", "build", kb, corpus, "--jobs", "1"], stderr=subprocess.DEVNULL) as building:
        wait_for(lambda: any(kb.glob(".kosoado-work/build/*.npz")))
        with pytest.raises(KnowledgeError, match="another kosoado is writing"):
            built(kb, DOMAIN)
        assert answer(Resolver(kb=kb, method="classic").resolve(TARO), "読んだ", "ga") == "太郎"
        building.kill()
    finished = len(list(kb.glob(".kosoado-work/build/*.npz")))
    assert same_contents(kb, SHIPPED)
    assert run("kb", "build", kb, corpus, "--jobs", 2).stderr.count("Counted shard") == 5 - finished
    assert same_contents(kb, expected)


def test_a_cluster_that_loses_a_worker_builds_the_same_store(kb, large, tmp_path):
    corpus, expected = large
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address, quiet = f"tcp://127.0.0.1:{port}", {"stderr": subprocess.DEVNULL, "cwd": tmp_path}
    dask, local = (
        [sys.executable, "-m", "dask"],
        ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"],
    )
    processes = [subprocess.Popen([*dask, "scheduler", "--port", str(port), *local], **quiet)]
    try:
        from distributed import Client

        with Client(address, timeout=60) as client:
            assert "has no workers" in refusal(run("kb", "build", kb, corpus, "--scheduler", address))
            worker = [*dask, "worker", address, "--nthreads", "1", "--no-nanny", *local]
            processes += [subprocess.Popen(worker, **quiet) for _ in range(2)]
            client.wait_for_workers(2, timeout=60)
            processes.append(subprocess.Popen([*COMMAND, "kb", "build", kb, corpus, "--scheduler", address], **quiet))
            wait_for(lambda: all(client.processing().values()))
        processes[1].kill()
        assert processes[-1].wait(180) == 0
    finally:
        for process in processes:
            process.kill()
            process.wait()
    assert same_contents(kb, expected)
    assert "does not answer" in refusal(run("kb", "build", kb, DATA / "tiny.knp", "--scheduler", address))


def test_init_never_overwrites(kb):
    assert "taken already" in refusal(run("kb", "init", kb))


def test_resolving_never_writes_and_check_says_what_a_folder_holds(kb):
    append(kb / "gazetteers/ja/mine.txt", "猫\n")
    before = {path: path.stat().st_mtime_ns for path in [kb, *kb.rglob("*")]}
    lists = Resolver(kb=kb, method="classic").knowledge.gazetteers.lists
    assert lists["ja/mine"] == {"猫": (kb / "gazetteers/ja/mine.txt", 1)}
    assert {path: path.stat().st_mtime_ns for path in [kb, *kb.rglob("*")]} == before
    assert re.search(r"case frames.*gazetteer ja/mine +1\n", call("kb", "check", kb).stdout, re.S)


def test_what_a_folder_lacks_comes_from_the_package(tmp_path, classic):
    (tmp_path / "rules").mkdir()
    assert Resolver(kb=tmp_path, method="classic").resolve(TARO).to_dict() == classic.resolve(TARO).to_dict()


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda kb: execute(kb, "UPDATE versions SET format = 3"), "upgrade kosoado"),
        (lambda kb: (kb / "manifest.json").write_text('{"format": 3}'), "upgrade kosoado"),
        (lambda kb: (kb / "manifest.json").write_text("{"), "damaged"),
        (lambda kb: (kb / "knowledge.sqlite").write_bytes(b"not a store" * 500), "damaged"),
        (
            lambda kb: (kb / "knowledge.sqlite").write_bytes((kb / "knowledge.sqlite").read_bytes()[:5_000_000]),
            "damaged",
        ),
        (lambda kb: execute(kb, "DELETE FROM examples WHERE page = 3"), "damaged"),
        (lambda kb: (kb / "models/ja-classifier.npz").write_bytes(b"x"), "cannot load the model"),
    ],
)
def test_a_newer_or_damaged_folder_is_named(kb, harm, message):
    shutil.copy(SHIPPED / "knowledge.sqlite", kb)
    harm(kb)
    with pytest.raises(KnowledgeError, match=message):
        Resolver(kb=kb, method="classic").resolve(TARO)


def test_show():
    frames = [json.loads(line) for line in run("kb", "show", "積む", "--to", "jsonl").stdout.splitlines()]
    assert "荷物" in frames[0]["slots"]["wo"]["examples"]
    assert len(run("kb", "show", "積む", "--to", "tsv").stdout.splitlines()) == len(frames) + 1
    assert "animal.n.01" in run("kb", "show", "犬").stdout
    assert "knows nothing" in refusal(run("kb", "show", "ポピャラニョ"))


def test_show_gives_the_associations_of_a_noun_and_of_no(kb):
    built(kb, "ズンドコ装置の屋根が壊れた。\n" * 3, replace=True)
    assert "…の屋根     装置 3" in call("kb", "show", "屋根", "--kb", kb).stdout
    assert call("kb", "show", "の", "--kb", kb, "--to", "tsv").stdout == "modifier\thead\tcount\n装置\t屋根\t3\n"


@pytest.mark.parametrize(
    "name", [path.name for path in sorted(SHIPPED.glob("models/*")) if "encoder" not in path.stem][::3]
)
def test_check_finds_a_truncated_model(kb, name):
    (kb / "models" / name).write_bytes((SHIPPED / "models" / name).read_bytes()[:-200])
    assert name in refusal(call("kb", "check", kb))


@pytest.mark.parametrize("name", ["ja-head.onnx", "ja-classifier.npz"])
def test_check_finds_one_changed_byte_in_a_model(kb, name):
    data = bytearray((SHIPPED / "models" / name).read_bytes())
    data[len(data) // 2] ^= 1
    (kb / "models" / name).write_bytes(data)
    assert name in refusal(call("kb", "check", kb))


def test_japanese_works_without_the_non_commercial_files(tmp_path):
    def link_all_but_hindi(source, target):
        if not re.search(r"data/(models/hi-|gazetteers/hi/)", source):
            Path(target).symlink_to(source)

    shutil.copytree(SHIPPED.parent, tmp_path / "kosoado", copy_function=link_all_but_hindi)
    (tmp_path / "kosoado/data/gazetteers/hi").rmdir()
    assert "ガ = 太郎" in run("resolve", "--text", TARO, cwd=tmp_path).stdout
    assert run("kb", "init", "kb", cwd=tmp_path).returncode == run("kb", "check", "kb", cwd=tmp_path).returncode == 0
    assert re.search(r"models/hi-\S+ is missing", refusal(run("resolve", "--text", MOHAN, cwd=tmp_path)))


def test_a_build_goes_on_past_what_is_malformed_and_says_what_it_learnt(kb, tmp_path):
    drinks = "".join(f"クバネティスを{verb}。\n" for verb in ("飲んだ", "注いだ", "こぼした", "飲み干した"))
    files = {
        "a.txt.gz": "not compressed",
        "b.jsonl": "{\n" + json.dumps({"text": drinks * 5 + "技師が冷却装置をズンドコした。\n" * 3}),
        "c.knp": "* x\nEOS\n" + (DATA / "tiny.knp").read_text("utf-8"),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    said = refusal(call("kb", "build", kb, *(tmp_path / name for name in files), "--jobs", 1))
    assert re.search(r"Added 26 .*New predicates: .*ズンドコする 3.*New nouns: .*クバネティス 20 \(thing\)", said, re.S)
    assert re.search(
        r"\n冷却装置\tthing\t\t3\n.*a.txt.gz.*b.jsonl, line 1.*c.knp, sentence ending on line 2", said, re.S
    )
    assert "matter.n.03" in knowledge(kb).noun("クバネティス").classes[0]


def test_the_users_exact_counts_stand_apart_and_add_up(kb):
    for corpus in ("技師が冷却装置を読んだ。\n", "技師が冷却装置を読んだ。\n冷却装置が読まれた。\n本を読んだ。\n"):
        built(kb, corpus)
    usage = knowledge(kb).usage
    counts = [usage.count(slot_code("読む", Slot.WO), code_of(noun)) for noun in ("冷却装置", "本", "新聞", EVERY_NOUN)]
    assert (counts, bool(knowledge(SHIPPED).usage)) == ([2, 1, 0, 3], False)
