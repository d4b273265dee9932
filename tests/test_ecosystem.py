"""Each format and hook, against the real library."""

import json
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest
import rhoknp
from conftest import DATA, MOHAN, TARO, answer, call, refusal, run
from hypothesis import given
from hypothesis import strategies as st

from kosoado import InputError
from kosoado.evaluation.guard import guard_set
from kosoado.lang.ja.knp import read_knp

TINY = (DATA / "tiny.knp").read_text("utf-8")


def test_rhoknp_reads_the_links_back(full):
    document = rhoknp.Document.from_knp(full.resolve(TARO).write("knp"))
    arguments = document.base_phrases[-1].pas.get_all_arguments()
    assert (document.text, str(arguments["ガ"][0]), str(arguments["ヲ"][0])) == (TARO, "太郎は", "本を")


def test_cohesion_tools_scores_knp_output():
    from cohesion_tools.evaluators.cohesion import CohesionEvaluator

    ours = rhoknp.Document.from_knp(run("resolve", DATA / "tiny.knp", "--to", "knp").stdout)
    evaluator = CohesionEvaluator(tasks=["pas", "coreference"], exophora_referent_types=[], pas_cases=["ガ", "ヲ"])
    scores = evaluator.run([ours], [rhoknp.Document.from_knp(TINY)]).to_dict()
    assert (scores["pas"]["zero_endophora"].f1, scores["coreference"]["all"].f1) == (1, 1)


def test_hindi_has_no_knp_format():
    assert "use --to conllu" in refusal(run("resolve", "--text", MOHAN, "--to", "knp"))


def test_parsed_input_keeps_its_parse(resolver):
    from pyknp import BList

    odd = TINY.replace("* 2D\n+ 2D <NE", "* 1D\n+ 1D <NE")
    for parsed in (rhoknp.Document.from_knp(odd), [BList(block + "EOS\n") for block in odd.split("EOS\n")[:-1]]):
        result = resolver.resolve(parsed)
        assert [phrase.parent for phrase in result.document.sentences[0].phrases] == [1, 2, -1]
        assert (result.text, answer(result, "読んだ", "wo")) == (TARO + "その本は面白かった。", "本")


@given(
    st.lists(
        st.tuples(
            st.integers(0, len(TINY.splitlines()) - 1),
            st.sampled_from(
                [
                    "",
                    "EOS",
                    "+ 9D",
                    "+ 0D",
                    "* 1P",
                    "+ -1D",
                    "x",
                    "# S-ID:b-1",
                    '+ 1D <rel type="ガ" target="a" sid="z" id="7"/>',
                    "a a a 名詞 6 * 0 * 0 * 0",
                ]
            ),
        ),
        max_size=3,
    )
)
def test_damaged_knp_is_refused_clearly_or_resolved(classic, changes):
    lines = TINY.splitlines()
    for number, line in changes:
        lines[number] = line
    try:
        results = list(classic.resolve_many(read_knp(lines, "a.knp")))
    except InputError as error:
        assert str(error).startswith("a.knp")
    else:
        assert all(link.anaphor.text in result.text for result in results for link in result.links)


def knp_results(tmp_path, text):
    (tmp_path / "a.knp").write_text(text, "utf-8")
    done = call("resolve", tmp_path / "a.knp", "--method", "classic", "--to", "jsonl")
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize("names", [("甲.txt", "乙.txt"), ("a/b", "a/c"), ("same", "same")])
def test_knp_documents_are_told_apart_whatever_their_ids(tmp_path, names):
    results = knp_results(tmp_path, "".join(TINY.replace("tiny", name) for name in names))
    assert [(result["id"], len(result["sentences"])) for result in results] == [(name, 3) for name in names]
    assert json.loads(call("evaluate", tmp_path / "a.knp", "--method", "classic").stdout)["items"]["zero_in_text"] == 4


@pytest.mark.parametrize("space", ["\\ ", "\\␣", " "])
def test_knp_keeps_a_space_and_passes_over_complaints(tmp_path, space):
    line = f"{space} {space} {space} 特殊 1 空白 6 * 0 * 0 NIL\n"
    text = TINY.replace("* 2D\n+ 2D\n本", line + "* 2D\n+ 2D\n本").replace("# S-ID", ";; Cannot detect scopes.\n# S-ID")
    assert [result["text"] for result in knp_results(tmp_path, text)] == [
        "太郎は 本を買った。家で読んだ。その本は面白かった。"
    ]


def test_conllu_passes_the_validator(tmp_path):
    texts = [gold["text"] for lang in ("ja", "hi") for gold in guard_set(lang)]
    texts += [
        unicodedata.normalize("NFD", "弟がバスで出かけた。"),
        "ल\u095cकी हँसी। वह खुश थी।",
        "経済産業省と文部科学省は 省内の A B を（後で）見た。",
    ]
    lines = "".join(json.dumps({"id": "same", "text": text}) + "\n" for text in texts)
    call("resolve", "-", "--from", "jsonl", "--method", "classic", "-o", tmp_path / "a.conllu", stdin=lines)
    validator = [Path(sys.executable).with_name("udvalidate"), "--lang", "ud", "--level", "2", "--coref"]
    done = subprocess.run([*validator, tmp_path / "a.conllu"], capture_output=True, text=True, check=False)
    assert (done.returncode, "PASSED" in done.stderr) == (0, True), done.stderr[:2000]


def test_udapi_reads_entities_zeros_and_bridging():
    from udapi.core.document import Document

    texts = [
        TARO,
        "家具屋で机を見た。そのデザインは素晴らしかった。",
        MOHAN,
        "太郎と花子（はなこ）は東京大学の学生だ。彼らは東京に住む。",
    ]
    document = Document()
    document.from_conllu_string(
        run(
            "resolve",
            "-",
            "--from",
            "jsonl",
            "--to",
            "conllu",
            stdin="".join(json.dumps({"text": text}) + "\n" for text in texts),
        ).stdout
    )
    entities = [[mention.head.form for mention in entity.mentions] for entity in document.coref_entities]
    assert ["太郎", "_"] in entities
    assert ["मोहन", "उसने"] in entities
    assert [
        (node.deps[0]["parent"].form, node.deps[0]["deprel"]) for node in document.bundles[1].get_tree().empty_nodes
    ] == [("読んだ", "nsubj"), ("読んだ", "obj")]
    design = next(mention for mention in document.coref_mentions if mention.head.form == "デザイン")
    assert [link.target.mentions[0].head.form for link in design.bridging] == ["机"]
    assert all(tree.text == tree.compute_text() for tree in document.trees)


def check_pipeline(nlp, text, expected):
    nlp.add_pipe("kosoado")
    for doc in (nlp(text), *nlp.pipe([text, text])):
        assert [span.text for span in doc.spans["kosoado_entity_0"]] == expected
        assert type(doc)(nlp.vocab).from_bytes(doc.to_bytes())._.kosoado["text"] == text


def test_spacy_blank_pipeline():
    import spacy

    check_pipeline(spacy.blank("hi"), MOHAN, ["मोहन", "उसने"])


def test_spacy_takes_options_and_leaves_no_stale_groups():
    import spacy

    nlp = spacy.blank("hi")
    nlp.add_pipe("kosoado", config={"method": "classic"})
    doc = nlp(MOHAN, component_cfg={"kosoado": {"explain": True, "batch_size": 5}})
    assert "evidence" in doc._.kosoado["links"][0]
    assert [span.text for span in doc.spans["coref_clusters_1"]] == ["मोहन", "उसने"]
    doc.spans["mine"] = [doc[:1]]
    (again,) = nlp.pipe([doc], component_cfg={"kosoado": {"threshold": 1}})
    assert list(again.spans) == ["mine"]


@pytest.mark.ginza
def test_spacy_beside_ginza():
    import spacy

    nlp = spacy.load("ja_ginza")
    nlp.add_pipe("kosoado")
    doc = nlp("田中さんが駅に着いた。彼は切符を買った。")
    assert [span.text for span in doc.spans["kosoado_entity_0"]] == ["田中さん", "彼"]
    assert doc.has_annotation("DEP")
