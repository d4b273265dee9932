import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice
from pathlib import Path

import pytest
from conftest import MOHAN, TARO

from kosoado import InputError, KnowledgeError, Resolver
from kosoado.evaluation.guard import guard_set

TEXTS = [
    TARO,
    MOHAN,
    "",
    "English.",
    "新型車が発売された。このミニバンは燃費が非常によい。",
    "猫",
    "母は「もう寝なさい。」と言った。" * 30,
]


def alone(resolver):
    return [resolver.resolve(text).to_dict() for text in TEXTS]


def test_a_result_does_not_depend_on_its_batch(resolver):
    texts = TEXTS + [gold["text"] for gold in guard_set("ja")[::3] + guard_set("hi")[::4]]
    together = [result.to_dict() for result in resolver.resolve_many(texts, explain=True)]
    assert together == [resolver.resolve(text, explain=True).to_dict() for text in texts]


@pytest.mark.parametrize("method", ["classic", "full"])
def test_eight_threads_give_the_same_results(request, method):
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(alone, [Resolver(method=method)] * 8))
    assert found == [alone(request.getfixturevalue(method))] * 8


def test_a_resolver_and_its_results_cross_to_another_process(resolver):
    result = pickle.loads(pickle.dumps(resolver)).resolve(TARO)
    assert pickle.loads(pickle.dumps(result)).to_dict() == resolver.resolve(TARO).to_dict()


def test_resolve_many_is_lazy_and_passes_ids_and_meta_through(classic):
    results = classic.resolve_many({"id": number, "text": TARO, "meta": [number]} for number in count())
    assert [(result.id, result.to_dict()["meta"]) for result in islice(results, 2)] == [(0, [0]), (1, [1])]


def test_the_texts_before_a_bad_one_are_still_given(classic):
    results = classic.resolve_many([TARO, None])
    assert next(results).links
    with pytest.raises(InputError, match="cannot resolve a NoneType"):
        next(results)


def test_text_in_neither_language_gives_an_empty_result(classic):
    assert classic.resolve("Hello.").to_dict() == {
        "id": None,
        "lang": None,
        "text": "Hello.",
        "sentences": [],
        "links": [],
        "noun_phrases": [],
        "entities": [],
        "utterances": [],
    }


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda _: Resolver(method="fast"), "method='fast' is not known"),
        (lambda _: Resolver(threads=0), "threads=0"),
        (lambda resolver: resolver.resolve(TARO, lang="en"), "lang='en' is not known"),
        (lambda resolver: resolver.resolve(TARO.encode()), "cannot resolve a bytes"),
        (lambda resolver: resolver.resolve_many(TARO), "for one text, use resolve"),
        (lambda resolver: resolver.resolve("あ" * 5_000_001), "the limit is 5,000,000"),
        (lambda resolver: resolver.resolve(TARO).rewrite(threshold=80), "not a probability"),
    ],
)
def test_a_misuse_names_the_cure(classic, call, message):
    with pytest.raises(InputError, match=message):
        call(classic)


def test_a_missing_folder_is_not_taken_for_an_empty_one(tmp_path):
    with pytest.raises(KnowledgeError, match="kb init"):
        Resolver(kb=tmp_path / "mistyped")


def test_reasons_change_no_answer(resolver):
    for text in (TARO, MOHAN):
        explained = resolver.resolve(text, explain=True).to_dict()
        for item in explained["links"] + explained["noun_phrases"]:
            del item["evidence"]
        assert explained == resolver.resolve(text).to_dict()


def test_a_zero_is_explained(resolver):
    evidence = next(
        link for link in resolver.resolve(TARO, explain=True).links if (link.kind, link.role) == ("zero", "wo")
    ).evidence
    assert (
        evidence["location_class"],
        evidence["case_frame"]["predicate"],
        evidence["case_frame"]["nearest_example"],
    ) == ("L15", "読む", "本")
    assert evidence["shares"]["case frames"] > 0
    assert sum(evidence["shares"].values()) > 0
    assert evidence["runners_up"]
    (rule,) = evidence["rules"]
    assert f'id = "{rule["id"]}"' in line_of(rule["file"], rule["line"] + 1)


def test_a_pronoun_is_explained_by_gazetteer_lines(resolver):
    (link,) = resolver.resolve(MOHAN, explain=True).links
    assert {line_of(entry["file"], entry["line"]) for entry in link.evidence["gazetteers"]} == {"उसने", "मोहन"}


def test_a_link_names_the_candidates_that_a_rule_vetoed(kb):
    (kb / "gazetteers/hi/inanimate-nouns.txt").write_text("बाज़ार\n", "utf-8")
    (link,) = Resolver(kb=kb, method="classic").resolve(MOHAN, explain=True).links
    assert [veto["antecedent"]["text"] for veto in link.evidence["vetoed"]] == ["बाज़ार"]


def line_of(file, number):
    return Path(file).read_text("utf-8").split("\n")[number - 1]
