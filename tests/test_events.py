import networkx
import pandas
import pytest
from conftest import call
from given import given

from kosoado.core.findings import Utterance


def fillers(event):
    return {name: getattr(event, name) for name in event.spans if name != "predicate"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("気分が落ち込む。", "落ち込む active present"),
        ("事故に巻き込まれた。", "巻き込む passive past"),
        ("母はうなずいた。", "うなずく active past"),
        ("価格は20万円だ。", "20万円だ active present"),
        ("パスワードを再設定しました。", "再設定する active past"),
        ("画面が確認しにくい。", "確認しにくい active present"),
        ("本当に腹が立った。", "腹が立つ active past"),
        ("計画を明らかにした。", "明らかにする active past"),
        ("駐車場で洗濯機を見た。", "見る active past"),
        ("新しい制度について早く説明する。", "説明する active present"),
        ("連絡してくれませんでした。", "連絡する active negated past"),
        ("それは本ではありません。", "本だ active negated present"),
        ("問題はない。", "ある active negated present"),
        ("電源が使えなくなった。", "使う potential negated past"),
        ("返金しなければならない。", "返金する active present duty"),
        ("行かざるを得ない。", "行く active present duty"),
        ("食べてはいけない。", "食べる active negated present prohibition"),
        ("対応できないかもしれない。", "対応する potential negated present conjecture"),
        ("三人が死亡したとみられる。", "死亡する active past conjecture"),
        ("男が逮捕されたという。", "逮捕する passive past hearsay"),
        ("結果を発表する予定だ。", "発表する active present volition"),
        ("交換していただけないでしょうか。", "交換する receptive present request"),
        ("確認させていただきます。", "確認する active present"),
        ("資料をお送りいたします。", "送る active present"),
        ("長く待たされた。", "待つ causative-passive past"),
        ("買わなくちゃ。", "買う active duty"),
        ("服着れない。", "着る potential negated present"),
        ("資格が与えられている。", "与える passive present"),
        ("母は浮かれていた。", "浮かれる active past"),
        ("そうですね。引き続き調べる。", "調べる active present"),
        ("箱が壊れていた。", "壊れる active past"),
        ("चोर को पकड़ा गया।", "पकड़ना passive past"),
        ("वह सो गया।", "सोना active past"),
        ("सरकार ने योजना की घोषणा नहीं की।", "घोषणा करना active negated past"),
        ("वह कल आ सकता है।", "आना potential present"),
        ("तुम्हें घर जाना चाहिए।", "जाना active present duty"),
        ("मोहन फल खरीदेगा।", "खरीदना active future"),
    ],
)
def test_a_clause_has_one_row_that_reads_through_its_auxiliaries(text, expected):
    [event] = given(text).events
    found = event.predicate, event.voice, "negated" * event.negated, event.tense, event.modality
    assert " ".join(filter(None, found)) == expected


@pytest.mark.parametrize(
    ("text", "agent", "patient"),
    [
        ("客が店員に怒られた。", "店員", "客"),
        ("法案が政府によって提出された。", "政府", "法案"),
        ("工場が東京に建てられた。", None, "工場"),
        ("母が男に財布を盗まれた。", "男", "財布"),
        ("母が子供に野菜を食べさせた。", "子供", "野菜"),
        ("政府は説明は行わなかった。", "政府", "説明"),
        ("男が倫理委員会に批判された。", "倫理委員会", "男"),
        ("母が子供を走らせた。", "子供", None),
        ("母が窓口で書類を書かされた。", "母", "書類"),
        ("母が業者に部品を交換してもらった。", "業者", "部品"),
        ("पुलिस द्वारा चोर को पकड़ा गया।", "पुलिस", "चोर"),
        ("मोहन ने सीता को नई किताब दी।", "मोहन", "नई किताब"),
        ("माँ ने नौकर से खाना बनवाया।", "नौकर", "खाना"),
    ],
)
def test_agent_and_patient_undo_the_voice(text, agent, patient):
    [event] = given(text).events
    assert (event.agent, event.patient) == (agent, patient)


def test_every_case_is_there_and_a_joined_clause_has_the_last_ones_tense():
    text = "3月に東京で赤城商事と提携し、銀行から3億円を借りた。"
    first, second = given(text).events
    assert (fillers(first) | fillers(second)).items() >= {
        "time": "3月",
        "de": "東京",
        "to": "赤城商事",
        "kara": "銀行",
    }.items()
    assert first.tense == "past"
    assert text[second.spans["wo"]["start"] : second.spans["wo"]["end"]] == "3億円"


def test_a_filler_is_the_whole_phrase_or_else_the_name():
    assert given("新しいテレビの値段が下がった。").events[0].ga == "新しいテレビの値段"
    result = given("青葉電機が冷蔵庫を作った。同社が売った。", "同社 = 青葉電機", "売った wo 冷蔵庫")
    event = result.events[1]
    assert (event.sentence, event.agent, event.patient) == (1, "青葉電機", "冷蔵庫")
    assert event.spans["patient"] == {"start": 5, "end": 8, "score": 0.95, "entity": 1, "omitted": True}
    assert given("店員に怒られた。", "怒られた ga author").events[0].patient == "author"
    assert given("मोहन आया। उसने फल खाया।", "उसने = मोहन").events[1].agent == "मोहन"


def test_a_doubtful_link_fills_nothing():
    assert given("太郎が来た。本を読んだ。", "読んだ ga 太郎", score=0.2).events[1].agent is None


def test_the_speaker_is_the_innermost_utterances():
    text = "田中：鈴木が「雨が降る」と言いました。\n鈴木：私が言いました。"
    result = given(text, "私 = 鈴木", "降る ni 田中")
    result.utterances += Utterance(3, 19, 1, None, 1), Utterance(6, 12, 0, None, 1)
    assert [event.speaker for event in result.events] == ["鈴木", "田中", None]


def test_the_table_of_links_has_the_same_predicate():
    [record] = given("太郎が来た。事故に巻き込まれなかった。", "巻き込まれ ga 太郎").to_records()
    assert (record["predicate"], record["negated"]) == ("巻き込む", True)


def test_the_graph_has_the_same_events(tmp_path):
    result = given("駐車場で店員に怒られた。", "怒られた ga author", "駐車 ga author")
    graph = result.to_networkx()
    [(name, node)] = [each for each in graph.nodes.items() if each[1]["kind"] == "predicate"]
    assert (node["predicate"], node["voice"]) == ("怒る", "passive")
    edges = {(edge["role"], edge["part"], graph.nodes[to]["label"]) for _, to, edge in graph.edges(name, data=True)}
    assert edges == {("de", "", "駐車場"), ("ni", "agent", "店員"), ("ga", "patient", "author")}
    networkx.write_graphml(graph, tmp_path / "graph.xml")


@pytest.mark.parametrize("ending", ["jsonl", "csv", "tsv"])
def test_pandas_reads_the_commands_events_with_the_rows_other_cells(tmp_path, ending):
    source, target = tmp_path / "in.csv", tmp_path / f"out.{ending}"
    source.write_text("本文,voice\n客が店員に怒られた。,=1+1\n", "utf-8")
    assert call("resolve", source, "--method", "classic", "--to", "events", "-o", target).returncode == 0
    if ending == "jsonl":
        [row] = pandas.read_json(target, lines=True).to_dict("records")
        assert row["meta"] == {"voice": "=1+1"}
    else:
        [row] = pandas.read_csv(target, sep="," if ending == "csv" else "\t").to_dict("records")
        assert row["meta_voice"] == "'=1+1"
    assert [row[name] for name in ("predicate", "voice", "negated", "agent")] == ["怒る", "passive", False, "店員"]


@pytest.mark.parametrize("verb", ["建てる", "立てる", "進める"])
def test_a_transitive_is_no_potential_of_its_intransitive(classic, verb):
    assert [(each.predicate, each.voice) for each in classic.resolve(f"市が計画を{verb}。").events] == [
        (verb, "active")
    ]


def test_a_pointing_word_inside_a_filler_gives_way_to_its_name(full):
    events = full.resolve("青葉電機は洗濯機を発表した。同社の社長が会見した。").events
    assert events[-1].agent == "青葉電機の社長"
