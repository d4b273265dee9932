from dataclasses import replace

import numpy as np
import pytest
from handmade import parsed, phrase_texts, result_of, row
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scripted import CLASSES, DIRECT, GA, INDIRECT, NO_TOURNAMENTS, SETTINGS, WO, found_in, links, mentions, ranking_of

from kosoado.core.terms import Exophor, LocationClass
from kosoado.discourse.conventions import chains_of, linked_referents
from kosoado.discourse.selection import closest, likeliest
from kosoado.scoring.tournament import Outcome

BOUGHT = "太郎/人名 は @person >2 | 本 を >2 | 買った/動詞 。"
READ = "家 で >1 | 読んだ/動詞 。"
SLEPT = "寝た/動詞 。"
HE_LAUGHED = "彼 は >1 | 笑った/動詞 。"
FULL_NAME = "佐藤/人名 @person >1 | + 一郎/人名 氏 が @person >2 | 来た/動詞 。"
SHORT_NAME = "佐藤/人名 氏 は @person >1 | 座った/動詞 。"
COUPLE = "太郎/人名 と @person >1:P | 花子/人名 が @person >2 | 来た/動詞 。"


def came(noun):
    return f"{noun} >1 | 来た/動詞 。"


def taken(ranking, select=likeliest, outcome=NO_TOURNAMENTS, **changes):
    shortlist = ranking.shortlist.take(select(ranking, replace(SETTINGS, **changes), outcome).rows)
    texts = phrase_texts(ranking.pairs.table)
    return [
        (role, texts[candidate] if candidate >= 0 else candidate)
        for role, candidate in zip(shortlist.role.tolist(), shortlist.candidate.tolist(), strict=True)
    ]


@pytest.mark.parametrize("select", [likeliest, closest])
@pytest.mark.parametrize(
    ("candidates", "expected"),
    [
        ({"太郎": 0.5, "本": 0.2}, [(GA, "太郎は")]),
        ({"太郎": 0.35}, [(GA, "太郎は")]),  # though having no link is likelier
        ({"太郎": 0.25, "本": 0.25}, []),
        ({"太郎": 0.35, Exophor.AUTHOR: 0.6}, [(GA, Exophor.AUTHOR)]),
    ],
)
def test_the_strongest_candidate_over_the_threshold_is_taken(select, candidates, expected):
    assert taken(ranking_of(parsed(BOUGHT, READ), {("読んだ", GA): candidates}), select) == expected


def test_each_class_of_link_has_its_own_threshold():
    ranking = ranking_of(parsed(BOUGHT, READ), {("買った", WO): {"本": 0.6}, ("読んだ", GA): {"太郎": 0.6}})
    assert taken(ranking, thresholds=SETTINGS.thresholds | {"zero": 0.7}) == [(WO, "本を")]


def test_a_pronoun_needs_only_to_be_likely_to_refer():
    ranking = ranking_of(parsed(BOUGHT, HE_LAUGHED), {("彼", DIRECT): {"太郎": 0.45, "本": 0.35}})
    assert taken(ranking, thresholds=dict.fromkeys(CLASSES, 0.7)) == [(DIRECT, "太郎は")]
    assert taken(ranking, thresholds=dict.fromkeys(CLASSES, 0.9)) == []


def test_mentions_of_one_entity_pool_their_probability():
    table, questions = parsed(BOUGHT, HE_LAUGHED, READ), {("読んだ", GA): {"太郎": 0.2, "彼": 0.3, "本": 0.4}}
    assert taken(ranking_of(table, questions)) == [(GA, "本を")]
    assert taken(ranking_of(table, questions, same={"彼": "太郎"})) == [(GA, "彼は")]


def test_a_phrase_fills_only_its_likeliest_case_of_a_predicate():
    questions = {("読んだ", GA): {"本": 0.5}, ("読んだ", WO): {"本": 0.8}, ("寝た", GA): {"本": 0.4}}
    assert taken(ranking_of(parsed(BOUGHT, READ, SLEPT), questions)) == [(WO, "本を"), (GA, "本を")]


def test_an_exophor_may_fill_two_cases():
    questions = {("読んだ", role): {Exophor.SOMEONE: 0.8} for role in (GA, WO)}
    assert taken(ranking_of(parsed(READ), questions)) == [(GA, Exophor.SOMEONE), (WO, Exophor.SOMEONE)]


@pytest.mark.parametrize(
    ("select", "near", "columns", "expected"),
    [
        (likeliest, 0.35, {}, "本を"),
        (closest, 0.35, {}, "家で"),
        (closest, 0.25, {}, "本を"),
        (closest, 0.35, {"similarity": {"家": -1}}, "本を"),
        (closest, 0.35, {"similarity": {"家": -1}, "edits": {"家": 0.1}}, "家で"),  # a rule overrules the case frame
    ],
)
def test_closest_first_takes_the_nearest_acceptable_zero(select, near, columns, expected):
    order = np.zeros_like(SETTINGS.order)
    order[WO, [LocationClass.L15, LocationClass.L18]] = 2, 1
    ranking = ranking_of(parsed(BOUGHT, READ, "見た/動詞 。"), {("見た", WO): {"本": 0.6, "家": near}}, **columns)
    assert taken(ranking, select, order=order) == [(WO, expected)]


def test_a_determined_noun_follows_its_tournament_only_under_closest_first():
    table = parsed(BOUGHT, "この >1 | 表紙 を >2 | 見た/動詞 。")
    indirect = Outcome(np.array([row(table, "表紙")]), np.array([[0.1, 0.8, 0.1]]), np.array([[0, 1]]))
    questions = {("表紙", DIRECT): {"太郎": 0.6}, ("表紙", INDIRECT): {"本": 0.2}}
    ranking = ranking_of(table, questions, tournament={"本": 0.8})
    assert taken(ranking, closest, indirect) == [(INDIRECT, "本を")]
    assert taken(ranking, likeliest, indirect) == [(DIRECT, "太郎は")]


def test_a_determined_noun_with_no_antecedent_points_outside_the_text():
    table = parsed(BOUGHT, "この >1 | 町 に >2 | 来た/動詞 。")
    exophoric = Outcome(np.array([row(table, "町")]), np.array([[0.1, 0.2, 0.7]]), np.array([[1, 1]]))
    assert links(found_in(table, {("町", DIRECT): {"本": 0.1}}, outcome=exophoric)) == [("町", "outside", 0.8)]


@settings(derandomize=True, deadline=None, database=None, max_examples=100)
@given(st.dictionaries(st.integers(0, 11), st.integers(-2, 11)))
@example({0: 5, 5: 3, 3: 4, 4: 5})  # a tail that leads into a circle
@example({phrase: (phrase + 1) % 12 for phrase in range(12)})
@example({phrase: phrase - 1 for phrase in range(1, 9)})
def test_a_chain_is_numbered_by_its_end_or_by_the_first_phrase_of_its_circle(antecedents):
    def followed(phrase):
        seen = []
        while phrase not in seen:
            seen.append(phrase)
            phrase = antecedents[phrase] if antecedents.get(phrase, -1) >= 0 else phrase
        return min(seen[seen.index(phrase) :])

    found = chains_of(12, *np.array(list(antecedents.items()), np.int64).reshape(-1, 2).T)
    assert found.tolist() == list(map(followed, range(12)))


def test_a_chain_that_ends_at_the_author_is_the_author():
    table = parsed(came("私 は"), came("僕 は"))
    referents = linked_referents(table, np.array([0, 2]), np.array([Exophor.AUTHOR, 0]))
    assert referents.tolist() == [Exophor.AUTHOR, 1, Exophor.AUTHOR, 3]


@pytest.mark.parametrize(("first", "second", "expected"), [(0.6, 0.9, 0.6), (0.9, 0.7, 0.7)])
def test_a_chain_of_pronouns_leads_to_its_noun_and_is_no_surer_than_its_first_link(first, second, expected):
    table = parsed(BOUGHT, HE_LAUGHED, came("自分 も"))
    found = found_in(table, {("彼", DIRECT): {"太郎": first}, ("自分", DIRECT): {"彼": second}})
    assert links(found) == [("彼", "太郎", first), ("自分", "太郎", expected)]
    assert mentions(found) == [["太郎", "彼", "自分"]]


def test_a_chain_with_no_noun_keeps_its_pronoun():
    found = found_in(parsed(HE_LAUGHED, came("自分 も")), {("自分", DIRECT): {"彼": 0.9}})
    assert links(found) == [("自分", "彼", 0.9)]


@pytest.mark.parametrize(
    ("question", "candidate", "expected"),
    [
        (("来た", GA), "太郎", "太郎と花子"),
        (("寝た", GA), "花子", "太郎と花子"),
        (("彼ら", DIRECT), "花子", "太郎と花子"),
        (("彼女", DIRECT), "花子", "花子"),
    ],
)
def test_predicates_and_plurals_take_a_whole_coordination(question, candidate, expected):
    table = parsed(COUPLE, SLEPT, "彼 ら は >1 | 笑った/動詞 。", "彼女 は >1 | 泣いた/動詞 。")
    [link] = found_in(table, {question: {candidate: 0.9}}).links
    assert link.antecedent.text == expected
    assert [each.text for each in link.antecedent.members] == ([] if expected == "花子" else ["太郎", "花子"])


def test_a_link_to_part_of_a_name_takes_the_whole_name():
    found = found_in(parsed(FULL_NAME, SHORT_NAME), {("佐藤氏", DIRECT): {0: 0.9}})
    assert links(found) == [("佐藤氏", "佐藤一郎氏", 0.9)]


def test_a_repeated_hindi_name_joins_its_entity_with_no_model():
    sentences = ["मोहन/NNPC शर्मा/NNP @name >1:k1 | आया/VM ।", "शर्मा/NNP @name >1:k1 | बैठा/VM ।", "वह >1:k1 | गया/VM ।"]
    found = found_in(parsed(*sentences, lang="hi"), {("वह", DIRECT): {"शर्मा": 0.8}})
    assert links(found) == [("शर्मा", "मोहन शर्मा", 0.6), ("वह", "शर्मा", 0.8)]
    assert [entity.name for entity in found.entities] == ["मोहन शर्मा"]


@pytest.mark.parametrize(
    ("nouns", "name"),
    [
        (["彼 は", "男 が"], "男"),
        (["もの/形式名詞 が", "本 が"], "本"),
        (["新入社員 が", "森/人名 が @person"], "森"),
        (["佐藤/人名 氏 が @person", "佐藤/人名 一郎/人名 氏 が @person"], "佐藤一郎氏"),
        (["電気自動車 が", "車 が"], "電気自動車"),
        (["楽団 が", "楽団側 が"], "楽団"),
        # One wrong link to a longer name must not rename the entity.
        (["森/人名 が @person", "長谷川/人名 が @person", "森/人名 は @person"], "森"),
    ],
)
def test_an_entity_is_called_by_its_most_telling_mention(nouns, name):
    chain = [(2 * at, DIRECT, 2 * at - 2, 0.9) for at in range(1, len(nouns))]
    [entity] = result_of(parsed(*map(came, nouns)), *chain).entities
    assert (entity.name, entity.named_by.text) == (name, name)


def test_only_direct_links_join_entities():
    table = parsed(BOUGHT, "表紙 を >1 | 見た/動詞 。")
    found = result_of(table, ("表紙", INDIRECT, "本", 0.9), ("見た", GA, "太郎", 0.9), ("見た", WO, "表紙", 0.9, True))
    assert mentions(found) == [["太郎"], ["本"], ["表紙"]]
    assert [(link.kind, link.entity) for link in found.links] == [("indirect", 1), ("zero", 0), ("argument", 2)]


@pytest.mark.parametrize(("first", "name"), [("太郎/人名 が @person", "太郎"), ("電気自動車 が", "電気自動車")])
def test_a_zero_takes_its_entity_s_name_and_not_its_antecedent_s(first, name):
    found = result_of(parsed(came(first), came("それ は"), SLEPT), (2, DIRECT, 0, 0.9), ("寝た", GA, 2, 0.9))
    zero = found.links[-1]
    assert (zero.takes_name, found.entities[zero.entity].name) == (True, name)


def test_a_zero_does_not_take_a_name_that_the_text_gives_only_later():
    table = parsed(SHORT_NAME, SLEPT, FULL_NAME)
    found = result_of(table, ("寝た", GA, "佐藤氏", 0.9), ("一郎", DIRECT, "佐藤氏", 0.9))
    assert (found.entities[0].name, found.links[0].takes_name) == ("佐藤一郎氏", False)


@pytest.mark.parametrize(
    ("lang", "noun", "pronoun", "expected"),
    [
        ("ja", "太郎/人名 が @person", "彼 は", True),
        ("ja", "本 が", "それ は", True),
        ("ja", "本 が", "彼 は", False),
        ("ja", "太郎/人名 が @person", "彼 ら は", False),
        ("ja", "自分 が", "彼 は", False),
    ],
)
def test_a_pronoun_takes_only_a_name_that_agrees_with_it(lang, noun, pronoun, expected):
    [link] = result_of(parsed(noun, pronoun, lang=lang), (1, DIRECT, 0, 0.9)).links
    assert link.takes_name is expected


def test_dropping_a_link_parts_its_entity():
    table = parsed(FULL_NAME, SHORT_NAME, HE_LAUGHED)
    questions = {("佐藤氏", DIRECT): {"一郎": 0.6}, ("彼", DIRECT): {"佐藤氏": 0.9}}
    whole, parted = found_in(table, questions, threshold=0.6), found_in(table, questions, threshold=0.7)
    assert (mentions(whole), whole.entities[0].name) == ([["佐藤一郎氏", "佐藤氏", "彼"]], "佐藤一郎氏")
    assert (mentions(parted), parted.entities[0].name) == ([["佐藤氏", "彼"]], "佐藤氏")
    assert links(parted) == [("彼", "佐藤氏", 0.9)]
