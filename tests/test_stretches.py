"""Long documents, with stretches of a few sentences."""

import gzip
import json
import pickle
from itertools import pairwise

import pytest
from conftest import MOHAN, TARO, call

from kosoado import stretches
from kosoado.cli.jobs import Item, Job
from kosoado.core.findings import Entity, Findings
from kosoado.discourse.carrying import Carrier
from kosoado.inputs.sources import Source
from kosoado.lang import segment
from kosoado.lang.ja.script import bare_name
from kosoado.output.formats import FORMATS
from kosoado.output.formatting import Formatting
from kosoado.syntax.cuts import Cuts

WEATHER = "雨が降っていた。風も強かった。空は暗く、道は濡れていた。川の水が増えた。\n\n"
TOLD = "私は駅に着いた。山田太郎が待っていた。彼は笑った。\n「遅いね。寒かったよ」と山田太郎が言った。\n\n"
STORY = f"{TOLD}{WEATHER * 5}私は家に帰った。山田太郎は本を買った。家で読んだ。\n\n{WEATHER * 5}{TOLD}"
TALK = "田中：私が資料を作ります。明日送ります。\n鈴木：お願いします。私も確認します。\n" * 8
TEXTS = {
    "story": (STORY, "text"),
    "talk": (TALK, "text"),
    "one line": (TARO * 20, "text"),
    "one turn": (TALK[:80] + "田中：" + "私が資料を作ります。" * 30 + "\n鈴木：はい。", "text"),
    "one quotation": ("太郎は「" + "僕は本（小説）を買った。" * 25 + "」と言った。", "text"),
    "markdown": (f"# 記録\n\n## 朝\n\n{WEATHER * 4}```\nls\n```\n\n" + f"- **花子**が来た。{TARO}\n" * 9, "markdown"),
    "english between": (TARO + "\n\n" + "... !!\n" * 50 + "\n" + TARO + "\n" + "-" * 200, "text"),
    "hindi": (f"{MOHAN} उसने कहा, “मैं घर जाऊँगा।”\n" * 8, "text"),
}


@pytest.fixture(autouse=True)
def tiny_stretches(monkeypatch):
    monkeypatch.setattr(stretches, "STRETCH_CHARACTERS", 120)


@pytest.fixture(params=TEXTS)
def case(request):
    return TEXTS[request.param]


def entities_of(result, *words):
    return [entity for entity in result.entities if any(each.text in words for each in entity.mentions)]


def beginnings(text, size, markup="text"):
    document = segment(text, markup=markup)
    cuts = Cuts(document, size)
    return [document.text[cuts.offset(own.start) :] for _, own in cuts.stretches()][1:]


def test_the_stretches_make_one_whole_result(resolver, case):
    text, markup = case
    result = resolver.resolve(text, markup=markup, explain=True)
    assert len(result.stretches) > 1
    assert result.prose_sentences() == [s.span for s in segment(text, markup=markup).sentences if not s.parenthetical]
    assert [entity.id for entity in result.entities] == list(range(len(result.entities)))
    mentions = [mention for entity in result.entities for mention in entity.mentions]
    assert len({(each.start, each.end) for each in mentions}) == len(mentions)
    for span in (*mentions, *result.noun_phrases, *(link.anaphor for link in result.links)):
        assert span.is_label or result.document.prose.in_source(*result.document.offsets(span.place)) == (
            span.start,
            span.end,
        )
    assert all(a.start <= b.start for entity in result.entities for a, b in pairwise(entity.mentions))
    assert all(link.antecedent in result.entities[link.entity].mentions for link in result.links if link.antecedent)
    assert len({(link.anaphor.place, link.kind, link.role) for link in result.links}) == len(result.links)
    assert [each.start for each in result.utterances] == sorted({each.start for each in result.utterances})
    assert all(result.write(to) for to in FORMATS if to != "knp" or result.lang == "ja")
    assert pickle.loads(pickle.dumps(result)).write("chunks") == result.write("chunks")


@pytest.mark.parametrize("to", ["jsonl", "text", "chunks", "events", "events-csv", "conllu"])
def test_the_command_gives_what_the_api_does(classic, case, to):
    text, markup = case
    done = call("resolve", "--text", text, "--from", markup, "--method", "classic", "--to", to)
    expected = classic.resolve({"id": "text", "text": text}, markup=markup).write(to)
    assert done.stdout == (FORMATS[to].header(Formatting()) + expected).replace("\r\n", "\n")


@pytest.mark.parametrize("size", ["sentence", "paragraph", 1000])
def test_chunks_leave_nothing_out(classic, case, size, monkeypatch):
    def letters():
        chunks = classic.resolve(case[0], markup=case[1]).chunks(size, threshold=1)
        assert all(a.end <= b.start for a, b in pairwise(chunks))
        return [(each.headings, letter) for each in chunks for letter in each.text if letter.isalnum()]

    cut = letters()
    monkeypatch.undo()
    assert cut == letters()


def test_a_name_and_the_narrator_are_kept_through_stretches_that_lack_them(classic):
    result = classic.resolve(STORY)
    assert any("山田" not in STORY[own.noun_phrases[0].start : own.noun_phrases[-1].end] for own in result.stretches)
    assert [entity.name for entity in entities_of(result, "山田太郎")] == ["山田太郎"]
    assert [[each.text for each in entity.mentions] for entity in entities_of(result, "私")] == [["私"] * 3]
    assert result.rewrite(threshold=0).text.count("山田太郎は笑った") == 2


@pytest.mark.parametrize(
    ("forms", "expected"),
    [
        (["鈴木", "鈴木一郎 鈴木", "鈴木"], [(0, "鈴木"), (0, "鈴木一郎"), (0, "鈴木一郎")]),
        (["鈴木一郎 鈴木", "鈴木花子 鈴木", "鈴木一郎"], [(0, "鈴木一郎"), (1, "鈴木花子"), (0, "鈴木一郎")]),
        (["鈴木 佐藤", "佐藤", "鈴木さん"], [(0, "鈴木"), (1, "佐藤"), (0, "鈴木")]),
        (["東芝本社 東芝 東芝", "東芝工場 東芝 東芝"], [(0, "東芝本社"), (0, "東芝本社")]),
        (["医者", "医者"], [(0, "医者"), (1, "医者")]),
    ],
)
def test_which_names_are_one_entity(classic, forms, expected):
    """Each stretch has one entity, with those mentions."""
    names = " ".join(forms).split()
    whole = classic.resolve("".join(f"{name}が来た。" for name in names))
    spans = iter({each.place.sentence: each for each in whole.noun_phrases}.values())
    carrier, found = Carrier(bare_name), []
    for own in forms:
        mentions = [next(spans) for _ in own.split()]
        entity = Entity(0, mentions[0].text, mentions, mentions[0], "organization" if "東芝" in own else "person")
        stretch = Findings(None, whole.document, entities=[entity])
        carrier.carry(stretch, mentions[0].start)
        found += [(entity.id, entity.name) for entity in stretch.entities]
    assert found == expected


def test_speakers_are_kept(classic):
    result = classic.resolve(TALK)
    assert [each.speaker for each in result.utterances] == [0, 1] * 8
    assert [entity.name for entity in entities_of(result, "私")] == ["田中", "鈴木"]


def test_a_pronoun_reaches_back_over_a_cut(classic):
    result = classic.resolve(
        f"{WEATHER * 2}雨がやんだ。風もやんだ。空は晴れた。\n少年が来た。\n\n彼は静かに座って、長い手紙を読んだ。"
    )
    assert result.stretches[1].noun_phrases[0].text == "彼"
    assert [entity.name for entity in entities_of(result, "彼")] == ["少年"]


def test_a_document_of_one_stretch_is_not_cut(classic):
    assert classic.resolve(TARO * 8).stretches == []


def test_cuts_keep_out_of_quotations_and_turns():
    speech = "「雨だ。\n\n風も強い。」\n\n太郎は黙った。花子も黙った。\n\n夜になった。\n\n"
    assert {each[:5] for each in beginnings(speech * 40, 300)} == {"夜になった"}
    assert {each.lstrip()[:4] for each in beginnings(TALK * 4, 200)} <= {"私が資料", "お願いし"}
    assert {each[:2] for each in beginnings(f"## 朝の章\n\n{WEATHER}" * 20, 300, "markdown")} == {"朝の"}


def test_long_and_short_documents_keep_their_order_in_a_compressed_file(tmp_path):
    lines = [{"id": at, "text": text, "meta": {"n": at}} for at, text in enumerate([TARO, STORY, MOHAN, TALK, TARO])]
    (tmp_path / "in.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines), "utf-8")
    call("resolve", tmp_path / "in.jsonl", "--method", "classic", "-o", tmp_path / "out.jsonl.gz")
    written = map(json.loads, gzip.decompress((tmp_path / "out.jsonl.gz").read_bytes()).splitlines())
    assert [{key: each[key] for key in ("id", "text", "meta")} for each in written] == lines


def test_a_worker_can_send_a_long_document_back(classic):
    job = Job(
        {"method": "classic"}, {"lang": None, "lines": "auto", "markup": "text"}, False, "jsonl", Formatting(), False
    )
    ((_, pieces),) = pickle.loads(pickle.dumps(job.run([Item(1, None, Source(None, STORY, "here"))])))
    assert json.loads("".join(pieces)) == classic.resolve(STORY).to_dict()
