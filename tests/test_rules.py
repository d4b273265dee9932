import re

import numpy as np
import pytest
from conftest import TARO, answer, append, call, parse, refusal, run
from hypothesis import given
from hypothesis import strategies as st

from kosoado import KnowledgeError, Resolver
from kosoado.core.terms import ROLES
from kosoado.db.folder import Folder
from kosoado.lang import LANGUAGES, scopes
from kosoado.resolver import knowledge_of
from kosoado.rules import vocabulary
from kosoado.rules.compiling import compile_rules
from kosoado.scoring.conditions import Conditions
from kosoado.scoring.link_rules import LinkRules
from kosoado.scoring.trained import Models
from kosoado.syntax.parser import Parser

KNOWLEDGE, PARSER = knowledge_of(Folder()), Parser()
MODELS = Models(KNOWLEDGE)
# Murata's figures: (possibility, value) for indefinite, definite and generic.
PUBLISHED = (
    "001200 101311 101213 101210 101213 101110 101110 101110 101110 "
    "101314 111010 121110 120000 001200 111310 101111 001012 001112"
)
VETO = '\n[[rule]]\nid = "mine"\nroles = ["ga"]\nwhen.candidate.word = "太郎"\nlink = [0, 0]\n'


def read(example, lang="ja"):
    """The example's table, and the phrase that each kind of bracket marks."""
    table = LANGUAGES[lang].profile.table([parse(re.sub(r"[][{}]", "", example), lang, PARSER)], KNOWLEDGE)
    conditions = Conditions(table)
    if lang == "ja":
        conditions = MODELS.properties("manual").decide(conditions).conditions
    starts = np.array(
        [table.sentences[s].starts[phrase.start] for s, phrase in zip(table.sentence, table.phrases, strict=True)]
    )
    ends = {mark: len(re.sub(r"[][{}]", "", example.partition(mark)[0])) for mark in "]}" if mark in example}
    return conditions.table, conditions, {mark: np.flatnonzero(starts < end)[-1] for mark, end in ends.items()}


def fires(rule, example):
    table, conditions, marked = read(example, rule.lang)
    if not rule.roles:
        return conditions.of_phrases(rule.when)[marked["]"]]
    task = next(task for task in LANGUAGES[rule.lang].profile.tasks if ROLES[rule.roles[0]] in task.roles)
    (pairs,) = task.pairs(table, np.array([marked["]"]]))
    fired = LinkRules([rule], rule.lang, task, {}).fired(conditions, pairs)[:, 0]
    return fired[pairs.candidate == marked["}"] if "}" in marked else ~pairs.in_text].any()


@pytest.mark.parametrize("rule", KNOWLEDGE.rules, ids=lambda rule: rule.id)
def test_a_shipped_rule_fires_on_its_example(rule):
    assert rule.description
    assert fires(rule, rule.example) != ("listed_by_user" in str(rule.when))  # the package is no user


def test_there_are_86_property_rules_and_the_published_keep_their_figures():
    rules = [rule for rule in KNOWLEDGE.rules if not rule.roles]
    figures = {
        rule.source: "".join(str(figure) for outcome in rule.outcomes for figure in outcome)
        for rule in rules
        if rule.source != "ours"
    }
    assert len(rules) == 86
    assert figures == {f"published {number}": own for number, own in enumerate(PUBLISHED.split(), 1)}


def test_the_papers_fruit_totals_1_9_7_from_seven_rules():
    result = Resolver(method="classic", property_scoring="manual").resolve(
        "我々が昨日摘みとった果物は味がいいです。", explain=True
    )
    fruit = next(phrase for phrase in result.noun_phrases if phrase.text == "果物")
    assert (fruit.property, len(fruit.evidence["rules"])) == ("definite", 7)
    assert fruit.evidence["totals"] == {"indefinite": 1, "definite": 9, "generic": 7}


@pytest.mark.parametrize(
    ("when", "expected"),
    [
        ('{ word = "猫" }', True),
        ('{ word = ["犬", "鳥"] }', False),
        ('{ class = "animal.n.01" }', True),
        ('{ not.class = "animal.n.01" }', False),
        ('{ any = [{ case = "を" }, { case = "が" }] }', True),
        ('{ predicate = { tense = "past", lemma.ends = "べる" } }', True),
        ('{ modifier.lemma = "白い", sibling.word = "魚" }', True),
        ('{ sibling.word = "猫" }', False),
        ('{ earlier.case = "が", recent.lemma = "来る" }', True),
        ('{ left.lemma = "来る" }', False),
        ("{ suffix = true }", False),
    ],
)
def test_conditions(when, expected):
    (rule,) = compile_rules(f'[[rule]]\nid = "a"\nwhen = {when}\ndefinite = [1, 1]', "a.toml", scopes())
    assert fires(rule, "猫が来た。白い[猫]が魚を食べた。") == expected


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('when.partcle = "は"\ndefinite = [1, 1]', "line 4, rule 'a': unknown key 'partcle'; did you mean 'particle'?"),
        ('when.tense = "passt"\ndefinite = [1, 1]', "line 4, rule 'a': unknown tense 'passt'; did you mean 'past'?"),
        ("when.noun = true\ndefinte = [1, 1]", "line 5, rule 'a': unknown key 'definte'; did you mean 'definite'?"),
        ("when.noun = true\ndefinite = [2, 1]", "line 5, rule 'a': definite needs [possibility, value]"),
        ("when.noun = true\ndefinite = [1, nan]", "line 5, rule 'a': definite needs [possibility, value]"),
        ("when.noun = true\nlink = [1, 1]", "line 4, rule 'a': say whose noun is meant"),
        ("when.noun = は\ndefinite = [1, 1]", "line 4, rule 'a': not valid TOML"),
        ("when.noun =\u3000true\ndefinite = [1, 1]", "the line has a full-width or no-break space"),
        ("definite = [1, 1]", "line 2, rule 'a': the rule has no condition"),
        (
            'when.parent.property = "generic"\ndefinite = [1, 1]',
            "line 4, rule 'a': a property is known only to the left",
        ),
        ("when" + ".not" * 50 + ".noun = true\ndefinite = [1, 1]", "nest more than 12 deep"),
        ("when = " + "{ not = " * 5000 + "{}" + " }" * 5000, "nest more than 12 deep"),
    ],
)
def test_a_fault_is_named_with_its_place(body, message):
    with pytest.raises(KnowledgeError, match=r"^a\.toml, ") as raised:
        compile_rules(f'# mine\n[[rule]]\nid = "a"\n{body}\n', "a.toml", scopes())
    assert message in str(raised.value)


KEYS = st.sampled_from(
    [
        *vocabulary.FLAGS[:3],
        *vocabulary.TEXTS,
        *vocabulary.RELATIONS,
        *vocabulary.LOGIC * 3,
        *vocabulary.PAIR_KEYS * 2,
        "ends",
        "x",
    ]
)
VALUES = st.sampled_from(
    ["true", "false", "1", '"は"', '"lemma"', '"own"', '["past"]', "[]", "{}", "[{}]", "1979-05-27", "[[1]]"]
)
CONDITIONS = st.recursive(
    VALUES,
    lambda inner: st.dictionaries(KEYS, inner, max_size=2).map(
        lambda table: "{" + ", ".join(map(" = ".join, table.items())) + "}"
    ),
)


@given(
    CONDITIONS,
    st.sampled_from(["link = [1, 1]", "generic = [0, 2]", "link = 1", ""]),
    st.sampled_from(["", "", "", "[", 'id = "b"', "[[rule]]", "roles = []"]),
)
def test_any_rule_is_refused_clearly_or_runs(when, outcome, noise):
    try:
        rules = compile_rules(f'[[rule]]\nid = "a"\nwhen = {when}\n{outcome}\n{noise}', "a.toml", scopes())
    except KnowledgeError as error:
        assert str(error).startswith("a.toml, line ")
    else:
        assert fires(rules[0], "{太郎}は[本]を買った。") in (True, False)


@given(st.text())
def test_any_text_is_refused_clearly_or_has_no_rules(text):
    try:
        assert compile_rules(text, "a.toml", scopes()) == []
    except KnowledgeError as error:
        assert str(error).startswith("a.toml, line ")


@pytest.mark.parametrize("method", ["classic", "full"])
def test_a_veto_binds(kb, method):
    append(kb / "rules/mine.toml", VETO)
    result = Resolver(kb=kb, method=method).resolve(TARO)
    assert answer(result, "読んだ", "ga") != "太郎"
    assert answer(result, "読んだ", "wo") == "本"


@pytest.mark.parametrize("method", ["classic", "full"])
def test_a_new_preference_counts_at_once(kb, method):
    append(
        kb / "rules/mine.toml",
        '[[rule]]\nid = "mine"\nroles = ["ga"]\nwhen = { exophor = "reader", anaphor.lemma = "読む" }\nlink = [1, 15]',
    )
    assert answer(Resolver(kb=kb, method=method).resolve(TARO), "読んだ", "ga") == "reader"


@pytest.mark.parametrize(
    "options", [{}, *({"method": "classic", "property_scoring": name} for name in ("manual", "maxent", "balanced"))]
)
@pytest.mark.parametrize("figures", ["generic = [1, 20]", "indefinite = [0, 0]\ndefinite = [0, 0]"])
def test_a_new_property_rule_counts_at_once(kb, options, figures):
    append(kb / "rules/mine.toml", f'[[rule]]\nid = "mine"\nwhen.word = "本"\n{figures}')
    assert Resolver(kb=kb, **options).resolve(TARO).noun_phrases[1].property == "generic"


def test_a_changed_value_counts_at_once(kb):
    shipped = call("kb", "shipped", "rules/ja-links.toml").stdout
    rule = next(rule for rule in shipped.split("[[rule]]") if 'id = "object-carries-on"' in rule)
    append(kb / "rules/ja-links.toml", "[[rule]]" + rule.replace("link = [1, 1]", "link = [1, -20]"))
    assert answer(Resolver(kb=kb).resolve(TARO), "読んだ", "wo") != "本"


def test_vetoes_of_every_class_are_ignored(kb, classic):
    append(
        kb / "rules/mine.toml",
        '[[rule]]\nid = "mine"\nwhen.word = "本"\nindefinite = [0, 0]\ndefinite = [0, 0]\ngeneric = [0, 0]',
    )
    assert Resolver(kb=kb, method="classic").resolve(TARO).noun_phrases == classic.resolve(TARO).noun_phrases


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (VETO + VETO, "line 2 has this id too"),
        (VETO.replace('word = "太郎"', 'list = "ja/kinn"'), "unknown gazetteer 'ja/kinn'; did you mean 'ja/kin'?"),
    ],
)
def test_check_and_every_run_report_a_broken_file(kb, rule, message):
    append(kb / "rules/mine.toml", rule)
    for done in (run("kb", "check", kb), run("resolve", "--kb", kb, "--text", TARO)):
        assert "mine.toml" in refusal(done)
        assert message in done.stderr
        assert done.stdout == ""


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932"])
def test_a_rule_file_as_windows_saves_it(kb, encoding):
    (kb / "rules/mine.toml").write_bytes(VETO.replace("\n", "\r\n").encode(encoding))
    assert answer(Resolver(kb=kb, method="classic").resolve(TARO), "読んだ", "ga") != "太郎"
