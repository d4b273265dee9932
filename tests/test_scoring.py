from types import SimpleNamespace

import numpy as np
import pytest
from handmade import document, parsed, phrase_texts, row, table_of
from hypothesis import given, settings
from hypothesis import strategies as st

from kosoado.core.columns import Column
from kosoado.core.keys import PairSums, pair_keys, split_keys
from kosoado.core.terms import PROPERTIES, Exophor, LocationClass
from kosoado.lang import scopes
from kosoado.lang.hi.tasks import PRONOUNS
from kosoado.lang.ja.tasks import ARGUMENTS, NOUNS
from kosoado.models.matrix import Matrix
from kosoado.phrases.candidates import earliest, latest, nearby
from kosoado.phrases.pairs import Pairs
from kosoado.rules.compiling import compile_rules
from kosoado.scoring.conditions import Conditions
from kosoado.scoring.features import matrix_of, position
from kosoado.scoring.link_rules import LinkRules
from kosoado.scoring.properties import PropertyModel
from kosoado.syntax.reparse import reparsed

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=50)

BOUGHT = "太郎/人名 は @person >2 | 本 を >2 | 買った/動詞/買う 。"
READ = "家 で >1 | 読んだ/動詞/読む 。"
SLEPT = "寝た/動詞/寝る 。"
LAUGHED = "笑った/動詞/笑う 。"


def pairs_of(table, anaphor, *candidates):
    rows = np.array([row(table, candidate) for candidate in candidates])
    return Pairs(table, np.full(len(rows), row(table, anaphor)), rows)


def texts(table, rows):
    return [phrase_texts(table)[at] for at in rows]


def rules_of(*bodies, lang="ja"):
    text = "".join(f'[[rule]]\nid = "rule-{n}"\nlang = "{lang}"\n{body}\n' for n, body in enumerate(bodies))
    return compile_rules(text, "rules.toml", scopes())


TWO_CLAUSES = "太郎 は >3 | 本 を >2 | 読んで/動詞 、 >3 | 帰った/動詞 。"
FIVE_CLAUSES = (
    "本 を >1 | 読んで/動詞 >3 | 家 に >3 | 帰って/動詞 >5 | 窓 を >5 | 開けて/動詞 >7 | 床 で >7 | 寝る/動詞 と >10"
    "| 隣 の >9 | 母 が >10 | 笑った/動詞 。"
)
THREE_CLAUSES = "読んで/動詞 、 >2:P | 家 に >2 | 帰る/動詞 と >4 | 母 が >4 | 笑った/動詞 。"
RELATIVE = "読んだ/動詞 >1 | 学生 が >3 | 家 に >3 | 帰った/動詞 。"
EMBEDDED_RELATIVE = "読んだ/動詞 >1 | 学生 が >3 | 家 に >3 | 帰る/動詞 と >4 | 笑った/動詞 。"
RAIN = "雨 が >1 | 降って/動詞 、 >4 | 隣 の >3 | 子 が >4 | 泣いた/動詞 。"


@pytest.mark.parametrize(
    ("sentences", "anaphor", "classes"),
    [
        ([TWO_CLAUSES], "読んで", {"本": "OWN", "太郎": "L1"}),
        ([TWO_CLAUSES], "帰った", {"太郎": "OWN", "本": "L5"}),
        ([TWO_CLAUSES.replace("、 >3", "、 >3:P")], "読んで", {"太郎": "L3"}),
        ([TWO_CLAUSES.replace("、 >3", "、 >3:P")], "帰った", {"本": "L6"}),
        ([THREE_CLAUSES], "読んで", {"家": "L4", "母": "L9"}),
        ([FIVE_CLAUSES], "読んで", {"家": "L2", "窓": "L10", "母": "L11", "床": "L12", "隣": "L13"}),
        ([FIVE_CLAUSES], "笑った", {"本": "L14"}),
        ([RELATIVE], "読んだ", {"学生": "HEAD", "家": "L7"}),
        ([EMBEDDED_RELATIVE], "読んだ", {"家": "L8"}),
        ([RAIN, LAUGHED], "笑った", {"子": "L15", "雨": "L16", "隣": "L17"}),
        ([RAIN, SLEPT, LAUGHED], "笑った", {"子": "L18", "雨": "L19", "隣": "L20"}),
        ([RAIN, READ, SLEPT, LAUGHED], "笑った", {"子": "FAR", Exophor.AUTHOR: "NOWHERE"}),
    ],
)
def test_location_classes_follow_kawaharas_table(sentences, anaphor, classes):
    found = pairs_of(parsed(*sentences), anaphor, *classes).location
    assert [LocationClass(each).name for each in found] == list(classes.values())


def test_a_pronoun_counts_its_location_from_its_predicate():
    table = parsed("太郎 は >3 | それ を >2 | 読んで/動詞 、 >3 | 帰った/動詞 。")
    assert pairs_of(table, "それ", "太郎").location.tolist() == [LocationClass.L1]


@pytest.mark.parametrize(
    ("sentences", "before", "after", "expected"),
    [
        (0, 9, 0, ["家で"]),
        (1, 9, 0, ["太郎は", "本を", "家で"]),
        (1, 2, 0, ["本を", "家で"]),
        (0, 9, 9, ["家で", "母が"]),
    ],
)
def test_nearby_candidates_keep_to_their_limits(sentences, before, after, expected):
    table = parsed(BOUGHT, "家 で >1 | 読む/動詞 と >3 | 母 が >3 | 笑った/動詞 。", RAIN)
    anaphors, nouns = np.array([row(table, "読む")]), np.flatnonzero(table.is_noun)
    (_, found), _ = nearby(table, anaphors, nouns, sentences=sentences, before=before, after=after)
    assert texts(table, found) == expected


def test_latest_and_earliest_candidates_come_from_the_anaphors_own_document():
    table = table_of(document(RAIN), document(BOUGHT, READ))
    anaphors, nouns = np.array([row(table, "読んだ")]), np.flatnonzero(table.is_noun)
    assert texts(table, latest(table, anaphors, nouns, anaphors, 1)[1]) == ["家で"]
    assert texts(table, latest(table, anaphors, nouns, anaphors, 9)[1]) == ["太郎は", "本を", "家で"]
    assert texts(table, earliest(table, anaphors, nouns, 1)[1]) == ["太郎は"]


def test_a_predicates_candidates_are_the_exophors_and_each_noun_of_its_document_once():
    table = table_of(document(RAIN), document(BOUGHT, READ))
    [pairs] = ARGUMENTS.pairs(table, np.array([row(table, "読んだ")]))
    assert texts(table, pairs.candidate[pairs.in_text]) == ["太郎は", "本を", "家で"]
    exophors = {Exophor(each).label for each in pairs.candidate[~pairs.in_text]}
    assert exophors == {"none", "author", "reader", "someone", "something"}


def test_only_the_topic_stays_a_candidate_beyond_two_sentences():
    table = parsed(BOUGHT, SLEPT, SLEPT, LAUGHED)
    [pairs] = ARGUMENTS.pairs(table, np.array([row(table, "笑った")]))
    assert texts(table, pairs.candidate[pairs.in_text]) == ["太郎は"]


def test_a_direct_link_cannot_lead_forward_but_an_indirect_one_can():
    possible = NOUNS.possible(pairs_of(parsed(BOUGHT, READ), "本", "太郎", "家"))
    assert possible.tolist() == [[True, True], [False, True]]


@seeded
@given(st.lists(st.tuples(st.integers(0, 2**31 - 1), st.integers(-(2**31), 2**31 - 1) | st.integers(-6, 6))))
def test_pair_keys_sort_as_their_pairs_and_split_back(pairs):
    first, second = np.array(pairs, np.int64).reshape(-1, 2).T
    first, second = split_keys(np.sort(pair_keys(first, second)))
    assert list(zip(first.tolist(), second.tolist(), strict=True)) == sorted(pairs)


def test_pair_sums_add_up_equal_pairs_and_give_others_nothing():
    sums = PairSums(np.array([1, 0, 1]), np.array([-2, 5, -2]), np.array([1.0, 2.0, 4.0]))
    assert sums.of(np.array([1, 0, 0]), np.array([-2, 5, -2])).tolist() == [5, 2, 0]


def test_distance_counts_phrases_sentences_and_what_lies_between():
    table = parsed(BOUGHT, "母 は >1 | 笑った/動詞 。", READ)
    pairs = pairs_of(table, "読んだ", "太郎", "母", "家", Exophor.AUTHOR)
    features = position(pairs)
    assert pairs.distance[:3].tolist() == [6, 3, 1]
    names = ["distance in sentences 2", "distance in sentences 1", "distance in sentences 0", "exophor author"]
    assert matrix_of(features, names).tolist() == np.eye(4).tolist()
    assert matrix_of(features, ["distance 6", "distance 3", "distance 1"]).tolist() == np.eye(4, 3).tolist()
    assert np.expm1(features["distance in topics"]) == pytest.approx([1, 0, 0, 0])
    assert np.expm1(features["distance in predicates"]) == pytest.approx([2, 1, 0, 0])
    assert features["syntax dependent"].tolist() == [False, False, True, False]


def test_an_exophor_has_no_feature_of_position_but_its_name():
    features = position(pairs_of(parsed(BOUGHT, READ), "家", Exophor.READER))
    assert [name for name, values in features.items() if values[0]] == ["exophor reader"]


def hindi_table():
    return parsed(
        "लड़की/NN/gender=f/number=sg ने >3:k1 | फल/NN/gender=m/number=pl >3:k2 | घर से >3:k5 | लिए/VM ।",
        "वह >1:k1 | गई/VM/gender=f ।",
        lang="hi",
        gazetteers={"hi/inanimate-nouns": "फल"},
    )


@pytest.mark.parametrize("name", ["gender", "number"])
def test_a_noun_agrees_or_disagrees_only_where_both_are_known(name):
    # वह has no gender of its own, and takes its verb's.
    features = PRONOUNS.features(pairs_of(hindi_table(), "वह", "लड़की", "फल", "घर", Exophor.NONE))
    assert features[f"agreement in {name}"].tolist() == [True, False, False, False]
    assert features[f"agreement lacking in {name}"].tolist() == [False, True, False, False]


@pytest.mark.parametrize(
    ("when", "expected"),
    [
        ('{ case = ["を", "で"] }', ["本を", "家で"]),
        ("{ noun = true, case = false }", ["太郎は"]),
        ('{ lemma.ends = "む" }', ["読んだ。"]),
        ('{ list = "ja/places" }', ["家で"]),
        ('{ predicate.lemma = "買う", not.topic = true }', ["本を"]),
        ('{ child.case = "を" }', ["買った。"]),
        ("{ sibling.topic = true }", ["本を"]),
        ("{ previous.noun = false }", []),  # not across a sentence's start
        ('{ any = [{ name = "person" }, { main = true, first_sentence = false }] }', ["太郎は", "読んだ。"]),
    ],
)
def test_a_condition_picks_its_phrases(when, expected):
    table = parsed(BOUGHT, READ, gazetteers={"ja/places": "家 駅"})
    [rule] = rules_of(f"when = {when}\ndefinite = [1, 1]")
    assert texts(table, np.flatnonzero(Conditions(table).of_phrases(rule.when))) == expected


@pytest.mark.parametrize(
    ("when", "expected"),
    [
        ("{ candidate.topic = true }", ["太郎"]),
        ("{ anaphor.noun = true }", []),
        ("{ sentences_apart = 0 }", ["家"]),
        ('{ location = "L15" }', ["太郎", "本"]),
        ("{ same_clause = false }", ["太郎", "本"]),
        ('{ exophor = "author" }', [Exophor.AUTHOR]),
        ('{ exophor = "none" }', [Exophor.NONE]),
        ("{ anaphor.main = true }", ["太郎", "本", "家", Exophor.AUTHOR]),  # to favour all would favour none
    ],
)
def test_a_link_rule_fires_on_its_pairs(when, expected):
    table, candidates = parsed(BOUGHT, READ), ["太郎", "本", "家", Exophor.AUTHOR, Exophor.NONE]
    rules = LinkRules(rules_of(f"when = {when}\nlink = [1, 1]"), "ja", ARGUMENTS, {})
    fired = rules.fired(Conditions(table), pairs_of(table, "読んだ", *candidates))
    assert [candidates[at] for at in np.flatnonzero(fired)] == expected


@pytest.mark.parametrize("anaphor", ["読んで", "それ"])
def test_a_predicate_and_its_dependents_are_one_clause(anaphor):
    table = parsed("太郎 は >4 | 家 で >3 | それ を >3 | 読んで/動詞 、 >4 | 帰った/動詞 。")
    [rule] = rules_of("when.same_clause = true\nlink = [1, 1]")
    assert Conditions(table).of_pairs(rule.when, pairs_of(table, anaphor, "太郎", "家")).tolist() == [False, True]


def verdicts_on(table, task, rules, pairs, learnt=None):
    rules = LinkRules(rules, table.documents[0].lang, task, learnt or {})
    return rules.verdicts(rules.fired(Conditions(table), pairs_of(table, *pairs)))


def test_a_veto_binds_only_in_its_own_roles_and_language():
    rules = rules_of(
        'roles = "ga"\nwhen.candidate.agent = false\nlink = [0, 0]', "when.candidate.noun = true\nlink = [1, 9]"
    ) + rules_of("when.candidate.noun = true\nlink = [0, 0]", lang="hi")
    table = parsed(BOUGHT, READ)
    verdicts = verdicts_on(table, ARGUMENTS, rules, ["読んだ", "太郎", "本", Exophor.NONE])
    assert verdicts.vetoed.tolist() == [[False] * 4, [True, False, False, False], [False] * 4]
    assert not verdicts_on(table, NOUNS, rules, ["家", "太郎", "本"]).vetoed.any()


@pytest.mark.parametrize("when", ['candidate.animacy = "inanimate"', 'different = "gender"'])
def test_a_veto_spares_a_noun_that_nothing_is_known_of(when):
    rules = rules_of(f"when.{when}\nlink = [0, 0]", lang="hi")
    verdicts = verdicts_on(hindi_table(), PRONOUNS, rules, ["वह", "लड़की", "फल", "घर"])
    assert verdicts.vetoed.ravel().tolist() == [False, True, False]


def test_a_rule_counts_by_its_learnt_weight_and_by_its_change_since_training():
    rules = rules_of("when.candidate.topic = true\nlink = [1, 5]", 'when.candidate.case = "を"\nlink = [1, -2]')
    learnt = {"rule-0": {"weights": [0.5], "values": [2]}}
    verdicts = verdicts_on(parsed(BOUGHT, READ), ARGUMENTS, rules, ["読んだ", "太郎", "本"], learnt)
    assert verdicts.learnt[:, 0].tolist() == [0.5, 0]
    assert verdicts.edited[:, 0].tolist() == [3, -2]


def decided(table, *bodies):
    learnt = {"manual": {"bias": [0.1, 0, 0], "sharpness": 1, "rules": {}}}  # indefinite, where no rule speaks
    return PropertyModel(rules_of(*bodies), learnt, "manual").decide(Conditions(table))


def classes_of(properties):
    return [PROPERTIES[index] for index in properties.probabilities.argmax(1)]


def test_the_property_with_the_highest_total_wins():
    properties = decided(
        parsed(BOUGHT, READ),
        "when.topic = true\ndefinite = [1, 2]\ngeneric = [1, 3]",
        "when.first_sentence = true\ndefinite = [1, 2]",
    )
    assert properties.scores == pytest.approx(np.array([[0.1, 4, 3], [0.1, 2, 0], [0.1, 0, 0]]))
    assert classes_of(properties) == ["definite", "definite", "indefinite"]


def test_an_impossible_property_loses_whatever_its_total():
    properties = decided(
        parsed("この >1 | 本 は >3 | 家 で >3 | 読んだ/動詞 。"),
        "when.noun = true\ngeneric = [1, 900]",
        'when.modifier.pronoun = "determiner"\nindefinite = [0, 0]\ngeneric = [0, 0]',
    )
    assert properties.probabilities.tolist() == [[0, 1, 0], [0, 0, 1]]


def test_a_decided_property_is_evidence_for_the_phrases_after_it():
    properties = decided(
        parsed("象 の >1 | 鼻 の >2 | 先 を >3 | 見る/動詞 。", READ),
        'when.word = "象"\ngeneric = [1, 1]',
        'when.modifier.property = "generic"\ngeneric = [1, 1]',
    )
    assert classes_of(properties) == ["generic", "generic", "generic", "indefinite"]


def test_deciding_properties_leaves_the_table_without_them():
    table = parsed(BOUGHT)
    properties = decided(table, "when.topic = true\ndefinite = [1, 1]")
    assert properties.conditions.table["property"].map(str, object).tolist() == ["definite", "indefinite", ""]
    assert not table.flag("property").any()


def test_a_view_with_another_column_leaves_the_table_as_it_was():
    table = parsed(BOUGHT)
    view = table.with_column("topic", Column.of([False, True, False]))
    assert view.flag("topic").tolist() == [False, True, False]
    assert table.flag("topic").tolist() == [True, False, False]


@pytest.mark.parametrize(("margin", "parents"), [(5, [1, 2, -1]), (0.1, [2, 2, -1])])
def test_a_sure_encoder_gives_a_new_parse_and_leaves_the_old(margin, parents):
    def parents_of(document):
        return [[phrase.parent for phrase in sentence.phrases] for sentence in document.sentences]

    prefers_next = SimpleNamespace(scores=lambda dependents, heads, _: margin * (heads == dependents + 1)[:, None])
    original = document(READ, BOUGHT)
    [new] = reparsed([original], prefers_next)
    assert parents_of(new) == [[1, -1], parents]
    assert parents_of(original) == [[1, -1], [2, 2, -1]]


@pytest.mark.parametrize("depth", [100, 128, 300])
@pytest.mark.parametrize("width", [1, 2, 48, 200])
def test_a_rows_product_does_not_depend_on_the_rows_beside_it(width, depth):
    random = np.random.default_rng(0)
    rows, values = random.normal(size=(37, depth)), random.normal(size=(depth, width))
    together = rows @ Matrix(values)
    assert together == pytest.approx(rows @ values, abs=1e-3)
    for some in (slice(0, 1), slice(36, 37), slice(5, 7), slice(3, 30), slice(None, None, -1)):
        assert np.array_equal(rows[some] @ Matrix(values), together[some])
        assert np.array_equal(np.asfortranarray(rows)[some] @ Matrix(values), together[some])
