"""A folder of format 2 is a layer over the shipped knowledge. One of format 1 holds whole copies."""

import hashlib
import json
import shutil
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from conftest import MOHAN, TARO, answer, append, call, execute, refusal

from kosoado import KnowledgeError, Resolver
from kosoado.db.examples import unpack
from kosoado.db.folder import SHIPPED, STORE, Folder, format_of
from kosoado.db.layers import store_of
from kosoado.db.store import read_store, write_store
from kosoado.evaluation.guard import guard_set
from kosoado.knowledge import building
from kosoado.models.stamps import stamp_of
from kosoado.resolver import knowledge_of

# A new predicate, a new noun, and more of a shipped frame.
CORPUS = "技師が書類をズンドコした。\n" * 5 + "クバネティスを飲んだ。\n" * 4 + "彼は経験を積んだ。\n" * 7
MORE = "社員が資料をズンドコした。\n" * 3
ANIMATE, INANIMATE, KIN, WOMEN = "hi/animate-nouns", "hi/inanimate-nouns", "ja/kin", "ja/women"
JA_LINKS, HI_LINKS = "rules/ja-links.toml", "rules/hi-links.toml"
NOT_TARO = '\n[[rule]]\nid = "not-taro"\nroles = ["ga"]\nwhen.candidate.word = "太郎"\nlink = [0, 0]\n'
NOT_MOHAN = '\n[[rule]]\nid = "not-mohan"\nwhen.candidate.word = "मोहन"\nlink = [0, 0]\n'


def knowledge(kb):
    return knowledge_of(Folder.open(kb))


def gazetteer(kb, name):
    return kb / f"gazetteers/{name}.txt"


def words(base):
    return {name: set(listed) for name, listed in base.gazetteers.lists.items()}


def rules(base):
    return {rule.id: replace(rule, file="", line=0) for rule in base.rules}


def count(base, predicate):
    return sum(frame.count for frame in base.frames(predicate))


def size(kb):
    return sum(path.stat().st_size for path in kb.rglob("*") if path.is_file())


def succeed(*arguments):
    done = call(*arguments)
    assert done.returncode == 0, done.stderr
    return done


def build(kb, text, *options, name="corpus.txt"):
    (kb.parent / name).write_text(text, "utf-8")
    return succeed("kb", "build", kb, kb.parent / name, "--jobs", 1, *options).stderr


def same_store(first, second):
    return all(
        np.array_equal(values, getattr(second, table)[name])
        for table in ("nouns", "classes", "contexts", "predicates", "examples")
        for name, values in getattr(first, table).items()
    )


@pytest.fixture(scope="module")
def shipped(classic):
    return classic.knowledge


@pytest.fixture(scope="module")
def layer(tmp_path_factory):
    build(kb := tmp_path_factory.mktemp("layer") / "kb", CORPUS)
    return kb


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """The same build, before the shipped store is taken out of it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(building, "build", partial(building.build, kept=lambda store: store))
        build(kb := tmp_path_factory.mktemp("whole") / "kb", CORPUS)
    return read_store(kb / STORE)


def test_a_new_folder_is_small_and_changes_nothing(tmp_path, shipped):
    succeed("kb", "init", kb := tmp_path / "kb")
    assert size(kb) < 200_000
    assert (words(ours := knowledge(kb)), rules(ours)) == (words(shipped), rules(shipped))
    assert same_store(ours.store, shipped.store)


def test_a_folder_is_still_small_after_a_small_build(layer):
    assert size(layer) < 200_000


def test_shipped_lists_and_prints_what_the_stubs_add_to(kb):
    stubs = {path.relative_to(kb).as_posix() for path in kb.rglob("*") if path.suffix in (".toml", ".txt")}
    assert set(succeed("kb", "shipped").stdout.split()) == stubs
    assert succeed("kb", "shipped", HI_LINKS).stdout == (SHIPPED / HI_LINKS).read_text("utf-8")
    assert "`kosoado kb shipped` lists them" in refusal(call("kb", "shipped", "rules/mine.toml"))


def test_an_entry_adds_to_the_shipped_list(kb, shipped):
    append(gazetteer(kb, KIN), "又従兄弟\n")
    assert words(knowledge(kb)) == words(shipped) | {KIN: words(shipped)[KIN] | {"又従兄弟"}}


def test_a_minus_takes_a_shipped_word_out(kb, shipped):
    append(gazetteer(kb, KIN), "-父\n- 母  # with a space\n-ポピャラニョ\n")
    assert words(knowledge(kb))[KIN] == words(shipped)[KIN] - {"父", "母"} != words(shipped)[KIN]


def test_a_users_word_overrules_the_opposite_shipped_list(kb, shipped):
    append(gazetteer(kb, INANIMATE), "मोहन\n")
    resolver = Resolver(kb=kb, method="classic")
    assert words(shipped)[ANIMATE] - words(resolver.knowledge)[ANIMATE] == {"मोहन"}
    assert answer(resolver.resolve(MOHAN), "उसने", "direct") != "मोहन"


def test_an_empty_file_switches_the_shipped_one_off(kb, shipped):
    gazetteer(kb, KIN).write_text("")
    (kb / HI_LINKS).write_text("\n")
    assert words(ours := knowledge(kb)) == words(shipped) | {KIN: set()}
    assert rules(ours) == {name: rule for name, rule in rules(shipped).items() if rule.lang != "hi"}


@pytest.mark.parametrize("file", [JA_LINKS, "rules/a.toml", "rules/z.toml"])
def test_a_rule_with_a_shipped_id_takes_its_place(kb, shipped, file):
    append(kb / file, NOT_TARO.replace("not-taro", "object-carries-on"))
    resolver = Resolver(kb=kb, method="classic")
    assert [rule.id for rule in resolver.knowledge.rules] == [rule.id for rule in shipped.rules]
    assert rules(resolver.knowledge)["object-carries-on"].roles == ["ga"]
    assert answer(resolver.resolve(TARO), "読んだ", "ga") != "太郎"


def test_off_switches_one_shipped_rule_off(kb, shipped):
    append(kb / JA_LINKS, '[[rule]]\nid = "object-carries-on"\noff = true\n')
    assert rules(shipped).keys() ^ rules(knowledge(kb)).keys() == {"object-carries-on"}


def test_off_with_a_misspelt_id_is_refused(kb):
    append(kb / JA_LINKS, '[[rule]]\nid = "object-carrys-on"\noff = true\n')
    with pytest.raises(KnowledgeError, match="no shipped rule has this id; did you mean 'object-carries-on'"):
        knowledge(kb)


def test_a_rule_appended_to_the_hindi_stub_is_hindi(kb):
    append(kb / HI_LINKS, NOT_MOHAN)
    resolver = Resolver(kb=kb, method="classic")
    assert rules(resolver.knowledge)["not-mohan"].lang == "hi"
    assert answer(resolver.resolve(MOHAN), "उसने", "direct") != "मोहन"


def test_a_layer_gives_the_same_frames_as_a_whole_store(layer, whole):
    assert read_store(layer / STORE).lies_on and not whole.lies_on
    assert "クバネティス" in whole.nouns["word"]
    assert same_store(store_of(Folder(layer)), whole)


def test_two_builds_add_up(layer, tmp_path, shipped):
    build(kb := layer.copy(tmp_path / "kb"), MORE, name="more.txt")
    assert (count(ours := knowledge(kb), "ズンドコする"), count(ours, "積む")) == (8, count(shipped, "積む") + 7)
    assert ours.corpora - shipped.corpora == {"corpus.txt": 16, "more.txt": 3}
    assert size(kb) < 200_000


def test_replace_drops_shipped_and_earlier_frames_for_good(layer, tmp_path, shipped):
    build(kb := layer.copy(tmp_path / "kb"), MORE, "--replace", name="more.txt")
    assert (count(ours := knowledge(kb), "ズンドコする"), count(ours, "積む"), ours.corpora) == (3, 0, {"more.txt": 3})
    build(kb, CORPUS)
    assert (count(ours := knowledge(kb), "ズンドコする"), count(ours, "積む"), count(ours, "読む")) == (8, 7, 0)
    assert ours.similarity("犬", "猫") == shipped.similarity("犬", "猫")
    assert size(kb) < 200_000


def test_a_layer_keeps_its_counts_over_other_shipped_frames(layer, tmp_path, monkeypatch):
    build(release := tmp_path / "release", "猫が寝た。\n" + "船に荷物を積んだ。\n" * 2, "--replace")
    write_store(release / STORE, store_of(Folder(release)))
    monkeypatch.setattr("kosoado.db.layers.SHIPPED", release)
    ours = knowledge(layer)
    assert [(frame.count, frame.slots["wo"].examples) for frame in ours.frames("積む")] == [
        (7, {"経験": 7}),
        (2, {"荷物": 2}),
    ]
    assert (count(ours, "ズンドコする"), count(ours, "寝る")) == (5, 1)
    assert ours.frames("飲む")[0].slots["wo"].examples == {"クバネティス": 4}
    assert ours.check()["corpus sentences"] == 19


def test_a_layer_over_another_thesaurus_is_refused(layer, tmp_path, monkeypatch, shipped):
    contexts = shipped.store.contexts
    write_store(tmp_path / STORE, replace(shipped.store, contexts=contexts | {"vector": -contexts["vector"]}))
    monkeypatch.setattr("kosoado.db.layers.SHIPPED", tmp_path)
    with pytest.raises(KnowledgeError, match="another release's thesaurus: delete it, and build your corpus again"):
        knowledge(layer)


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def rule_text(file, name):
    bodies = (SHIPPED / file).read_text("utf-8").split("[[rule]]")
    return "[[rule]]" + next(body for body in bodies if f'id = "{name}"' in body)


def write_old_texts(kb):
    for part in ("rules", "gazetteers"):
        shutil.copytree(SHIPPED / part, kb / part)
    carries_on, moved = rule_text(JA_LINKS, "object-carries-on"), rule_text(HI_LINKS, "animate-pronoun-thing")
    edit(kb / JA_LINKS, carries_on, carries_on.replace("link = [1, 1]", "link = [1, -20]"))
    append(kb / JA_LINKS, NOT_TARO)
    edit(kb / HI_LINKS, rule_text(HI_LINKS, "inanimate-pronoun"), "")
    edit(kb / HI_LINKS, moved, "")
    append(kb / "rules/mine.toml", f'lang = "hi"\n{moved}')
    edit(gazetteer(kb, ANIMATE), "\nमोहन\n", "\n")
    append(gazetteer(kb, INANIMATE), "मोहन\n")
    edit(gazetteer(kb, KIN), "\n父\n", "\n又従兄弟  # ours\n")
    gazetteer(kb, WOMEN).write_text("")
    gazetteer(kb, "ja/men").unlink()
    append(gazetteer(kb, "ja/mine"), "猫\n")


def write_old_store(kb, store):
    """Four bits for a slot, and a corpus is known only by a hash of its words."""
    predicates, frames, slots, nouns = unpack(store.examples["key"])
    keys = ((predicates << 8 | frames) << 4 | slots) << 26 | nouns
    own = store.sources[-1] | {"hash": hashlib.sha256("".join(CORPUS.split()).encode()).hexdigest()[:32]}
    write_store(kb / STORE, replace(store, examples=store.examples | {"key": keys}, sources=[*store.sources[:-1], own]))
    for statement in ("DROP TABLE about", "DROP TABLE counted", "UPDATE versions SET format = 1"):
        execute(kb, statement)


def write_old_models(kb):
    """As released: none says what it was fitted on, or knows a later feature. All nouns are generic to them."""
    shutil.copytree(SHIPPED / "models", kb / "models", ignore=shutil.ignore_patterns("*encoder.onnx", "*-usage.json"))
    released = json.loads((SHIPPED / "format-1.json").read_bytes())
    for path in kb.glob("models/*.json"):
        stated, then = (tables := json.loads(path.read_bytes())).pop("fitted on"), released[path.name]
        if path.stem == "property":
            tables["balanced"]["bias"] = [0, 0, 50]
        elif "order" in tables:
            tables["order"] = [tables["order"][stated["roles"].index(role)] for role in then["roles"]]
            weights = {role: tables["weights"][role].items() for role in then["roles"]}
            tables["weights"] = {role: {k: v for k, v in own if k in then["features"]} for role, own in weights.items()}
            for part in ("thresholds", "calibration"):
                tables[part] = {name: own for name, own in tables[part].items() if name not in ("utterance", "noun")}
            tables["repeated name"] = 0.9
        path.write_text(json.dumps(tables))
    for path in kb.glob("models/*.npz"):
        write_old_classifier(path, released[path.name])
    for path in kb.glob("models/*.onnx"):
        path.write_bytes(path.read_bytes().rpartition(b'{"kosoado": ')[0][:-3])
        assert stamp_of(path) is None


def write_old_classifier(path, then):
    with np.load(path) as file:
        arrays = dict(file)
    stated = (tables := json.loads(arrays["tables"].tobytes())).pop("fitted on")
    for task in (name.removeprefix("roles of ") for name in stated if name.startswith("roles of ")):
        if names := then.get(f"features of {task}"):
            arrays[f"{task} evidence"] = arrays[f"{task} evidence"][[*map(stated[f"features of {task}"].index, names)]]
        else:
            arrays = {name: array for name, array in arrays.items() if not name.startswith(f"{task} ")}
    np.savez(path, **arrays | {"tables": np.frombuffer(json.dumps(tables).encode(), np.uint8)})


@pytest.fixture(scope="module", params=["manifest", "no manifest"])
def old(request, tmp_path_factory, whole):
    write_old_texts(kb := tmp_path_factory.mktemp("old") / "kb")
    write_old_store(kb, whole)
    write_old_models(kb)
    if request.param == "manifest":
        (kb / "manifest.json").write_text('{"format": 1}\n')
    return kb


@pytest.fixture(scope="module")
def migrated(old):
    succeed("kb", "migrate", kb := old.copy(old.with_name("migrated")))
    return kb


def test_format_1_opens_with_all_its_changes(old, shipped, whole):
    resolver, listed = Resolver(kb=old, method="classic"), words(shipped)
    assert words(ours := resolver.knowledge) == listed | {
        ANIMATE: listed[ANIMATE] - {"मोहन"},
        INANIMATE: listed[INANIMATE] | {"मोहन"},
        KIN: listed[KIN] - {"父"} | {"又従兄弟"},
        WOMEN: set(),
        "ja/mine": {"猫"},
    }
    assert rules(ours).keys() == rules(shipped).keys() - {"inanimate-pronoun"} | {"not-taro"}
    assert rules(ours)["object-carries-on"].outcomes == [[1, -20]]
    assert same_store(ours.store, whole)
    result = resolver.resolve(TARO)
    assert answer(result, "読んだ", "ga") != "太郎"
    assert answer(result, "読んだ", "wo") != "本"
    assert result.noun_phrases[1].property == "generic"
    assert "is sound" in succeed("kb", "check", old).stdout


def test_released_weights_carry_over_and_the_package_does_what_they_cannot(kb, caplog):
    (kb / "models").rmdir()
    write_old_models(kb)
    tables = json.loads((ranker := kb / "models/ja-full.json").read_bytes())
    tables["weights"]["wo"]["exophor something"] = tables["weights"]["wo"]["location attached"] = 50
    tables["weights"]["wo"]["location in the text"] = -50
    ranker.write_text(json.dumps(tables))
    resolver = Resolver(kb=kb)
    assert [
        answer(resolver.resolve(TARO), "読んだ", role) == word for role, word in (("ga", "太郎"), ("wo", "本"))
    ] == [True, False]
    assert answer(resolver.resolve("母は「私が行く」と言った。"), "私", "direct") == "母"
    [message] = caplog.messages
    assert "ja-head.onnx" in message and f"kosoado train {kb} CORPUS --part encoder" in message
    assert (kb / "models/ja-head.onnx").exists()
    assert [len(each.mentions) for each in resolver.resolve("कमलेश आया। कमलेश बैठा।").entities] == [2]


def test_a_migrated_folder_holds_the_same(old, migrated):
    before, after = knowledge(old), knowledge(migrated)
    assert (words(after), rules(after), after.corpora) == (words(before), rules(before), before.corpora)
    assert same_store(after.store, before.store)


@pytest.mark.parametrize("method", ["classic", "full"])
def test_a_migrated_folder_answers_the_same(old, migrated, method):
    texts = [TARO, MOHAN, "書類が届いた。技師がズンドコした。", *(guard_set(lang)[0]["text"] for lang in ("ja", "hi"))]
    before, after = (
        [result.to_dict() for result in Resolver(kb=kb, method=method).resolve_many(texts)] for kb in (old, migrated)
    )
    assert after == before


def test_a_migrated_folder_is_a_layer_and_keeps_the_original_texts(old, migrated):
    assert format_of(migrated) == 2
    assert size(migrated / "rules") + size(migrated / "gazetteers") + (migrated / STORE).stat().st_size < 200_000
    assert gazetteer(migrated, KIN).read_text("utf-8").endswith("\n又従兄弟  # ours\n-父\n")
    assert (migrated / "format-1" / JA_LINKS).read_bytes() == (old / JA_LINKS).read_bytes()


@pytest.mark.parametrize("was_stopped", [False, True])
def test_migrating_again_changes_nothing(migrated, tmp_path, was_stopped):
    def texts(kb):
        return {name: paths[-1].read_bytes() for name, paths in Folder(kb).files("[rg]*/**/*.t*").items()}

    kb = migrated.copy(tmp_path / "kb")
    if was_stopped:
        (kb / "manifest.json").unlink()
    succeed("kb", "migrate", kb)
    assert texts(kb) == texts(migrated)
    assert same_store(store_of(Folder(kb)), store_of(Folder(migrated)))


def test_a_corpus_that_format_1_counted_adds_only_its_new_sentences(migrated, tmp_path):
    assert "Added 3 sentences" in build(kb := migrated.copy(tmp_path / "kb"), CORPUS + MORE)
    assert count(knowledge(kb), "ズンドコする") == 8
