"""Weights are matched by name, never by position, and a mismatch is never silent."""

import json
from dataclasses import replace

import numpy as np
import pytest
from conftest import MOHAN, TARO, execute

from kosoado import KnowledgeError, Resolver
from kosoado.db.examples import Slot, pack, unpack
from kosoado.db.folder import SHIPPED, STORE
from kosoado.db.store import read_store, write_store
from kosoado.evaluation.guard import guard_set
from kosoado.lang import LANGUAGES
from kosoado.models.stamps import stamp, stamp_of

SHORT = {"ja": TARO, "hi": MOHAN}
TEXTS = {lang: [SHORT[lang], *(gold["text"][:300] for gold in guard_set(lang)[:4])] for lang in SHORT}
RETRAIN = "Train it again with `kosoado train --from-scratch`, or delete it"
SLOTS = [slot.label for slot in Slot]


def answers(resolver, lang):
    return [result.to_dict() for result in resolver.resolve_many(TEXTS[lang])]


def backwards(features):
    return dict(reversed(features.items()))


def renamed(features):
    (_, first), *others = features.items()
    return {"brand new": first, **dict(others)}


def with_profile(language, **parts):
    return language._replace(profile=language.profile._replace(**parts))


def with_tasks(language, change):
    return with_profile(language, tasks=tuple(map(change, language.profile.tasks)))


def pair_features(language, change):
    return with_tasks(language, lambda task: task._replace(features=lambda pairs: change(task.features(pairs))))


def phrase_features(language, change):
    return with_profile(language, phrase_features=lambda table: change(language.profile.phrase_features(table)))


def word_features(language, change):
    grammar = language.grammar
    return language._replace(grammar=grammar._replace(word_features=lambda word: change(grammar.word_features(word))))


def ranker_features(language, change):
    def ranker(*given):
        rank = language.profile.ranker(*given)
        return lambda rows: (ranking := rank(rows))._replace(features=change(ranking.features))

    return with_profile(language, ranker=ranker)


FITTED = {
    pair_features: "classifier.npz",
    phrase_features: "classifier.npz",
    word_features: "parser.onnx",
    ranker_features: "classic.json",
}


@pytest.mark.parametrize("lang", SHORT)
@pytest.mark.parametrize("part", FITTED)
def test_the_order_of_features_changes_no_answer(monkeypatch, full, lang, part):
    before = answers(full, lang)
    monkeypatch.setitem(LANGUAGES, lang, part(LANGUAGES[lang], backwards))
    assert answers(Resolver(), lang) == before


@pytest.mark.parametrize("method", ["classic", "full"])
def test_the_order_of_roles_changes_no_answer(monkeypatch, request, method):
    before = answers(request.getfixturevalue(method), "ja")
    changed = with_tasks(LANGUAGES["ja"], lambda task: task._replace(roles=task.roles[::-1]))
    monkeypatch.setitem(LANGUAGES, "ja", changed)
    assert answers(Resolver(method=method), "ja") == before


def name_slots(kb, names):
    execute(kb, f"UPDATE about SET value = '{json.dumps(names)}' WHERE name = 'slots'")


def test_the_order_of_a_stores_slots_changes_no_answer(kb, classic):
    store = classic.knowledge.store
    predicates, frames, slots, nouns = unpack(store.examples["key"])
    keys = pack(predicates, frames, len(SLOTS) - 1 - slots, nouns)
    order = np.argsort(keys)
    examples = {name: values[order] for name, values in (store.examples | {"key": keys}).items()}
    write_store(kb / STORE, replace(store, examples=examples))
    name_slots(kb, SLOTS[::-1])
    resolver = Resolver(kb=kb, method="classic")
    assert resolver.knowledge.frames("積む") == classic.knowledge.frames("積む")
    assert answers(resolver, "ja") == answers(classic, "ja")


@pytest.mark.parametrize("lang", SHORT)
@pytest.mark.parametrize("part", FITTED)
def test_a_renamed_feature_is_refused(monkeypatch, lang, part):
    monkeypatch.setitem(LANGUAGES, lang, part(LANGUAGES[lang], renamed))
    with pytest.raises(KnowledgeError, match=f"{lang}-{FITTED[part]} was fitted on other .*'brand new'.*{RETRAIN}"):
        Resolver(method="classic").resolve(SHORT[lang])


def test_a_missing_role_is_refused(monkeypatch):
    changed = with_tasks(LANGUAGES["ja"], lambda task: task._replace(roles=task.roles[1:]))
    monkeypatch.setitem(LANGUAGES, "ja", changed)
    with pytest.raises(KnowledgeError, match=f"other roles .*'ga'.*{RETRAIN}"):
        Resolver(method="classic").resolve(TARO)


def test_an_unknown_slot_is_refused(kb):
    (SHIPPED / STORE).copy_into(kb)
    name_slots(kb, [*SLOTS, "nitsuite"])
    with pytest.raises(KnowledgeError, match=r"the slot 'nitsuite'.*upgrade kosoado"):
        Resolver(kb=kb)


def test_another_vector_space_is_refused_where_models_stand_on_it(kb, classic):
    store = read_store(SHIPPED / STORE)
    write_store(kb / STORE, replace(store, contexts=store.contexts | {"vector": -store.contexts["vector"]}))
    resolver = Resolver(kb=kb, method="classic")
    with pytest.raises(KnowledgeError, match=f"ja-classifier.npz was fitted on other noun vectors.*{RETRAIN}"):
        resolver.resolve(TARO)
    assert answers(resolver, "hi") == answers(classic, "hi")


@pytest.mark.parametrize("lang", SHORT)
def test_a_head_runs_only_on_the_encoder_that_it_was_fitted_on(kb, full, lang):
    head = (SHIPPED / f"models/{lang}-head.onnx").copy_into(kb / "models")
    (kb / "models/encoder.onnx").write_bytes(b"another encoder")
    assert Resolver(kb=kb).resolve(SHORT[lang]).to_dict() == full.resolve(SHORT[lang]).to_dict()
    stamp(head, stamp_of(head) | {"encoder": "0" * 64})
    with pytest.raises(KnowledgeError, match=f"{head.name} was fitted on is .* gone: put it back, or delete the head"):
        Resolver(kb=kb).resolve(SHORT[lang])
