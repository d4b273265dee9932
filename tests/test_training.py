import json
import random
import re
from pathlib import Path

import pytest
from conftest import DATA, MOHAN, TARO, answer, call, parse, refusal, run
from tiny_sources import UNLABELLED, conll, knp, pronouns, write_sources

import rebuild
from kosoado import Resolver
from kosoado.db.folder import SHIPPED, STORE, Folder
from kosoado.db.store import read_store
from kosoado.evaluation.guard import guard_set
from kosoado.resolver import knowledge_of
from kosoado.syntax.parser import Parser

trainers = pytest.mark.trainers


def train(*arguments):
    done = call("train", *arguments, "--force")
    assert done.returncode == 0, done.stderr
    return done.stderr


def write_lines(path, documents):
    path.write_text("".join(json.dumps(document) + "\n" for document in documents))
    return path


@pytest.fixture(scope="module", autouse=True)
def small_guard_sets():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("kosoado.evaluation.guard.guard_set", lambda lang: guard_set(lang)[: 15 if lang == "ja" else 1])
        yield


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    return tmp_path_factory.mktemp("inputs")


@pytest.fixture(scope="module")
def corpus(inputs):
    (inputs / "corpus.knp").write_text(knp(f"doc{number}" for number in range(40)), "utf-8")
    return inputs / "corpus.knp"


@pytest.fixture(scope="module")
def hindi(inputs):
    return write_lines(inputs / "hindi.jsonl", pronouns(40))


def test_property_labels_refit_the_weights_without_torch(kb, tmp_path):
    labels = [
        {
            "text": TARO,
            "nouns": [{"start": 3, "end": 4, "property": "generic"}, {"start": 9, "end": 10, "property": "indefinite"}],
        }
    ] * 60
    assert "property.json" in train(kb, write_lines(tmp_path / "labels.jsonl", labels))
    assert [phrase.property for phrase in Resolver(kb=kb, method="classic").resolve(TARO).noun_phrases] == [
        "definite",
        "generic",
        "indefinite",
    ]


def test_bad_labels_are_named(kb, tmp_path):
    labels = write_lines(
        tmp_path / "labels.jsonl", [{"text": TARO, "nouns": [{"start": 3, "end": 4, "property": "specific"}]}]
    )
    assert "line 1: unknown property 'specific'" in refusal(run("train", kb, labels))


def test_a_test_split_is_never_trained_on(kb, tmp_path):
    labels = write_lines(
        tmp_path / "labels.jsonl",
        [{"text": TARO, "split": "test", "nouns": [{"start": 3, "end": 4, "property": "generic"}]}],
    )
    assert "no labels to train" in refusal(run("train", kb, labels))


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ({"nouns": None}, "nouns needs a list"),
        ({"nouns": [{"start": 3, "end": 400, "property": "generic"}]}, "outside the text"),
        ({"pronouns": [{"start": 0, "end": 1}]}, 'needs "antecedents"'),
        ({"anaphors": [{"start": 0, "end": 1, "kind": "zero", "entity": 2}]}, 'indexes "entities"'),
        ({"anaphors": [{"start": 0, "end": 1, "kind": "zero", "exophor": "me"}]}, "unknown exophor"),
        ({"relations": []}, 'needs "runs"'),
        ({"relations": [], "runs": [], "phrases": [], "definite_nps": []}, '"runs" must cover'),
        ({"relations": [], "runs": [[0, 1]], "phrases": [[-1]], "definite_nps": []}, 'must index "phrases"'),
        ({"nouns": [], "text": 5}, "text needs a string"),
    ],
)
def test_malformed_labels_are_named_with_their_line(tmp_path, labels, message):
    said = refusal(call("evaluate", write_lines(tmp_path / "labels.jsonl", [{"text": TARO} | labels])))
    assert "labels.jsonl, line 1: " in said
    assert message in said


def test_a_treebank_that_is_not_text_is_refused(tmp_path):
    (treebank := tmp_path / "treebank.dat").write_bytes(bytes(range(256)) * 4)
    assert "treebank.dat" in refusal(call("evaluate", treebank, "--report", "hindi-syntax"))


def test_weights_that_do_worse_are_not_kept(kb, tmp_path):
    wrong = [
        {"text": gold["text"], "nouns": [noun | {"property": "indefinite"} for noun in gold["nouns"]]}
        for gold in guard_set("ja")
    ]
    said = refusal(call("train", kb, write_lines(tmp_path / "labels.jsonl", wrong)))
    assert re.search(r"ja classic property +[\d.]+ +[\d.]+ +worse", said)
    assert "keeps its old ones" in said
    assert list(kb.glob("models/*")) == []


@trainers
def test_a_users_corpus_adjusts_the_classifier(kb, corpus):
    train(kb, corpus, "--epochs", 40)
    assert answer(Resolver(kb=kb, method="classic").resolve(TARO), "読んだ", "ga") == "reader"


@trainers
def test_fine_tuning_the_encoder_leaves_hindi_as_it_was(kb, corpus, full):
    train(kb, corpus, "--part", "encoder", "--part", "ranker", "--epochs", 4)
    tuned = Resolver(kb=kb)
    assert answer(tuned.resolve(TARO + "その本は面白かった。"), "読んだ", "ga") == "reader"
    assert tuned.resolve(MOHAN).to_dict() == full.resolve(MOHAN).to_dict()


@trainers
def test_each_language_tunes_an_encoder_of_its_own(tiny, hindi, tmp_path):
    said = train(kb := tiny.copy(tmp_path / "kb"), hindi, "--part", "encoder", "--epochs", 5)
    assert sorted(re.findall(r"^Wrote .*/(.*)$", said, re.M)) == ["hi-encoder.onnx", "hi-head.onnx"]
    assert answer(Resolver(kb=kb).resolve(MOHAN), "उसने", "direct") == "मोहन"
    (kb / "models/hi-encoder.onnx").unlink()
    assert "hi-head.onnx was fitted on is damaged, changed or gone" in refusal(call("kb", "check", kb))


@trainers
def test_an_encoder_learns_from_its_teacher(tiny, corpus, pretrained, tmp_path):
    (raw := tmp_path / "raw.txt").write_text(TARO + "「本を読んだ」と太郎は言った。", "utf-8")
    options = "--pretrained", pretrained, "--teacher", pretrained, "--raw", raw, "--from-scratch", "--epochs", 60
    train(kb := tiny.copy(tmp_path / "kb"), corpus, "--part", "encoder", *options)
    hidden = call("evaluate", corpus, "--kb", kb, "--without", "classifier")
    assert json.loads(hidden.stdout)["zero"] == 100


@trainers
def test_training_and_resolving_score_pairs_alike(tiny):
    import numpy as np
    import torch

    from kosoado.lang import LANGUAGES
    from kosoado.models.passages import Passages
    from kosoado.scoring.trained import Models
    from kosoado.training import encoder_files
    from kosoado.training.encoder_network import Network
    from kosoado.training.fitting import DEVICE
    from kosoado.training.lesson_batches import Batch, pair_scores
    from kosoado.training.lessons import lessons_of

    models, profile = Models(knowledge_of(Folder(tiny))), LANGUAGES["ja"].profile
    document = parse(f"田中：{TARO * 12}\n鈴木：「{TARO}」")
    body = encoder_files.read_body(models.encoder_path("ja"))
    network = Network(body, encoder_files.read_head(models.head_path("ja"), profile.relations)).eval().to(DEVICE)
    lessons = list(lessons_of(document, [Passages(body.vocabulary, profile.encoder).of(document)]))
    batch = Batch(lessons, profile.relations, looks_ahead=False)
    with torch.no_grad():
        trained = pair_scores(network.head.output(network(batch)), batch.biases())[0, 0].cpu().numpy()
    anaphors, columns = np.indices(trained.shape).reshape(2, -1)
    candidates = np.where(columns < 5, -1 - columns, columns - 5)
    resolved = models.encoder(profile).encode([document], models.head(profile)).scores(anaphors, candidates, ["ga"])
    assert resolved[:, 0] == pytest.approx(trained.ravel(), abs=0.1 * float(trained.std()) + 0.1)


@pytest.fixture(scope="module")
def pretrained(inputs):
    """One narrow layer, laid out as XLM-R is."""
    import torch
    from safetensors.torch import save_file

    torch.manual_seed(0)
    pieces = ["<s>", "<pad>", "</s>", "<unk>", *sorted(set(TARO + MOHAN + "その面白▁()") - {" "})]
    tables = {"word": len(pieces), "position": 514, "token_type": 1}
    weights = {f"embeddings.{name}_embeddings.weight": torch.randn(rows, 64) for name, rows in tables.items()}
    layer = "encoder.layer.0."
    squares = ["attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense"]
    for name, shape in {
        **dict.fromkeys(squares, (64, 64)),
        "intermediate.dense": (256, 64),
        "output.dense": (64, 256),
    }.items():
        weights |= {f"{layer}{name}.weight": torch.randn(shape) / 20, f"{layer}{name}.bias": torch.zeros(shape[0])}
    for name in ("embeddings.LayerNorm", f"{layer}attention.output.LayerNorm", f"{layer}output.LayerNorm"):
        weights |= {f"{name}.weight": torch.ones(64), f"{name}.bias": torch.zeros(64)}
    save_file(weights, inputs / "model.safetensors")
    (inputs / "tokenizer.json").write_text(json.dumps({"model": {"vocab": [[piece, -1.0] for piece in pieces]}}))
    return inputs


@pytest.fixture(scope="module")
def rebuilding(tmp_path_factory, pretrained):
    """The arguments of scripts/rebuild.py."""
    root = tmp_path_factory.mktemp("rebuild")
    sources = write_sources(root / "sources")
    options = "--labels", sources / "labels", "--new-encoders", "--pretrained", pretrained, "--teacher", pretrained
    return [*map(str, (sources, root / "kb", *options, "--epochs", 20, "--jobs", 1))]


@pytest.fixture(scope="module")
def tiny(rebuilding):
    """A folder whose models and store were all made from nothing."""
    rebuild.main(rebuilding)
    return Path(rebuilding[1])


def written(folder):
    return {path.relative_to(folder).as_posix(): path.stat().st_mtime_ns for path in folder.glob("[!.]*/[!.]*")}


@trainers
def test_one_script_makes_every_model_from_nothing(tiny, rebuilding, tmp_path, monkeypatch):
    before = written(tiny)
    (tmp_path / "models").mkdir()
    monkeypatch.setattr(rebuild, "SHIPPED", tmp_path)
    rebuild.main([*rebuilding, "--install"])
    assert written(tiny) == before
    store = read_store(tmp_path / STORE)
    assert not (store.lies_on or store.counted or len(store.usage["key"]))
    for method in ("classic", "full"):
        resolver = Resolver(kb=tmp_path, method=method)
        result = resolver.resolve(TARO + "その本は面白かった。")
        assert [
            answer(result, "読んだ", "ga"),
            answer(result, "読んだ", "wo"),
            answer(resolver.resolve(MOHAN), "उसने", "direct"),
        ] == ["reader", "本", "मोहन"]


@trainers
def test_by_default_an_earlier_encoder_is_pruned(tiny, rebuilding, tmp_path, monkeypatch):
    kb, package = tiny.copy(tmp_path / "kb"), tmp_path / "package"
    earlier = (tiny / "models/ja-encoder.onnx").copy(Path(rebuilding[0], "encoder.onnx"))
    (package / "models").mkdir(parents=True)
    (kb / "stages/hi-raw.done").unlink()
    install = rebuild.Rebuild.install
    monkeypatch.setattr(rebuild.Rebuild, "install", lambda self, _: install(self, package))
    rebuild.main([rebuilding[0], str(kb), *(each for each in rebuilding[2:] if each != "--new-encoders"), "--install"])
    assert written(package).keys() == {name for name in written(SHIPPED) if name.startswith("models/")}
    assert set((kb / "stages/hi-raw.jsonl").read_text("utf-8").splitlines()) == {f'{{"text": "{MOHAN}"}}'}
    assert (package / "models/encoder.onnx").stat().st_size < earlier.stat().st_size
    resolver = Resolver(kb=package)
    assert answer(resolver.resolve(TARO), "読んだ", "ga") == "reader"
    assert answer(resolver.resolve(MOHAN), "उसने", "direct") == "मोहन"


@trainers
def test_the_text_to_distil_on_has_no_labelled_document(tiny):
    for lang, unlabelled in UNLABELLED.items():
        items = map(json.loads, (tiny / f"stages/{lang}-raw.jsonl").read_text("utf-8").splitlines())
        assert {item.get("text") or item["turns"][0]["text"] for item in items} == {unlabelled}


@trainers
def test_a_stage_that_runs_again_outdates_only_the_later_ones_of_its_language(tiny, rebuilding, tmp_path):
    kb = tiny.copy(tmp_path / "kb")
    (kb / "stages/ja-encoder.done").unlink()
    with pytest.raises(SystemExit, match="cannot load the pretrained model"):
        rebuild.main([rebuilding[0], str(kb), *rebuilding[2:], "--pretrained", str(tmp_path)])
    gone = {Path(name).stem for name in written(tiny).keys() - written(kb).keys() if name.endswith(".done")}
    assert gone == {"ja-encoder", "ja-ranker", "ja-usage"}


def test_a_rebuild_names_what_is_missing_and_spares_a_users_folder(kb, tmp_path):
    sources = write_sources(tmp_path / "sources")
    with pytest.raises(SystemExit, match="nothing was changed"):
        rebuild.main([str(sources), str(kb), "--new-encoders"])
    for name in ("KNB/id/dev.id", "gold/hindi-dev.jsonl.xz"):
        (sources / name).unlink()
    with pytest.raises(SystemExit, match=r"encoder\.onnx\n.*dev\.id\n.*hindi-dev"):
        rebuild.main([str(sources), str(tmp_path / "out")])


@trainers
def test_the_hindi_parser_learns_from_the_treebank_format(kb, tmp_path):
    sentence = conll("राम NNP NP 3 k1, NULL NN NULL__NP 3 k2, गया VM VGF 0 main, । SYM BLK 3 rsym")
    (tmp_path / "treebank.dat").write_text(sentence * 20, "utf-8")
    train(kb, tmp_path / "treebank.dat", "--part", "hindi-parser", "--from-scratch", "--epochs", 30)
    (parsed,) = parse("राम गया।", parser=Parser(Folder(kb))).sentences
    assert ([word.pos for word in parsed.words], parsed.word_parents) == (["NNP", "VM", "SYM"], [1, -1, 1])


@trainers
def test_a_store_can_start_from_a_thesaurus(kb):
    from kosoado.training.thesaurus import write_thesaurus

    senses = {"犬": ["dog"], "猫": ["cat"], "本": ["book"], "雑誌": ["magazine"]}
    write_thesaurus(
        kb / "knowledge.sqlite", senses, {"dog": "animal", "cat": "animal", "book": "print", "magazine": "print"}, {}
    )
    for rules in kb.glob("rules/*.toml"):
        rules.write_text("")
    assert call("kb", "build", kb, DATA / "tiny.knp", "--jobs", 1).returncode == 0
    knowledge = knowledge_of(Folder(kb))
    assert knowledge.noun("犬").classes == [["dog", "animal"]]
    assert knowledge.similarity("犬", "猫") > knowledge.similarity("犬", "本")


@trainers
def test_quantising_beats_plain_rounding_on_correlated_inputs():
    import torch

    from kosoado.training.quantising import quantise

    torch.manual_seed(0)
    layer, inputs = torch.nn.Linear(96, 8, bias=False), torch.randn(500, 6) @ torch.randn(6, 96)
    own = quantise(layer, lambda: layer(inputs))[layer]
    plain = (layer.weight.T / own.smoothing[:, None] / own.scales).round()
    ours, theirs = (((inputs * own.smoothing) @ (w * own.scales) - layer(inputs)).norm() for w in (own.weight, plain))
    assert own.weight.abs().max() <= 63
    assert ours < theirs / 2


@trainers
def test_pruning_takes_the_heads_and_units_that_others_stand_in_for():
    import torch

    from kosoado.lang import LANGUAGES
    from kosoado.models.passages import Passages
    from kosoado.training.encoder_network import Body, Head
    from kosoado.training.fitting import DEVICE
    from kosoado.training.lesson_batches import Batch
    from kosoado.training.lessons import lessons_of
    from kosoado.training.pruning import Pruner

    torch.manual_seed(0)
    documents = [parse(gold["text"]) for gold in guard_set("ja")[:40]]
    letters = sorted({letter for document in documents for letter in document.text})
    body = Body([(piece, -1.0) for piece in [*"____", *letters]], layers=1, width=64, heads=2)
    for block in body.blocks():  # the second half of each block repeats the first
        for values in (block.first.weight, block.first.bias):
            halves = values.data.unflatten(0, (-1, 2, block.second.in_features // 2))
            halves[:, 1] = halves[:, 0]
    passages = Passages(body.vocabulary, LANGUAGES["ja"].profile.encoder)
    seen, unseen = (
        Batch([lesson for each in some for lesson in lessons_of(each, [passages.of(each)])], ["ga"], looks_ahead=False)
        for some in (documents[5:], documents[:5])
    )
    pruned = Pruner(body.to(DEVICE), Head(64, 1).to(DEVICE), [seen]).pruned(0.6)
    wanted = body(unseen)
    for block, kept in zip(body.blocks(), pruned.blocks(), strict=True):  # as much goes, with no choice or refit
        block.keep(torch.arange(kept.second.in_features, device=DEVICE))
    assert [block.second.in_features for block in pruned.blocks()] == [32, 160]
    assert (pruned(unseen) - wanted).norm() < (body(unseen) - wanted).norm() / 4


@trainers
def test_a_stopped_run_resumes_to_the_same_weights(tmp_path):
    import torch

    from kosoado.training.fitting import fit

    def weight(checkpoint, steps):
        model, allowed = torch.nn.Linear(1, 1, bias=False), iter(range(steps))
        torch.nn.init.zeros_(model.weight)

        def loss_of(target):
            next(allowed)
            return (model.weight - target).square().sum()

        fit(
            model,
            [{"params": [model.weight], "lr": 0.1}],
            lambda shuffler: random.Random.sample(shuffler, range(5), 5),
            loss_of,
            epochs=3,
            checkpoint=checkpoint,
        )
        return model.weight.item()

    with pytest.raises(StopIteration):
        weight(tmp_path / "state.pt", 7)
    assert weight(tmp_path / "state.pt", 10) == weight(None, 15)
