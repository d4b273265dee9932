"""A user's rules and lists do what they say, and `kb check`, `kb phrases` and `diff` show it."""

import json

import pytest
from conftest import TARO, append, call, parse, refusal

from kosoado.db.folder import Folder
from kosoado.lang import LANGUAGES
from kosoado.resolver import knowledge_of
from kosoado.scoring.conditions import Conditions

CLASSIC = "--method", "classic"
JAPANESE = "山田太郎さんは設定ファイルを静かな部屋で発送いたしました。気を付けたが落ち込んで、うなずいた。"
HINDI = "भारतीय रिज़र्व बैंक ने काम किया।"
WORDS = {
    "山田太郎": "太郎",
    "山田太郎さん": "太郎",
    "設定ファイル": "ファイル",
    "静か": "静かな",
    "発送する": "発送",
    "気を付ける": "付けた",
    "落ち込む": "落ち",
    "うなずく": "うなずいた",
    "भारतीय रिज़र्व बैंक": "बैंक",
    "काम करना": "किया",
}


def rule(name, when, example="", lang="ja", link="[1, 12]"):
    roles = '["ga"]' if lang == "ja" else '["direct"]'
    return f'[[rule]]\nid = "{name}"\nlang = "{lang}"\nexample = "{example}"\nroles = {roles}\n{when}\nlink = {link}\n'


@pytest.mark.parametrize("key", ["word", "lemma", "list"])
def test_a_word_matches_as_it_was_written(kb, key):
    for number, word in enumerate(WORDS):
        lang = "hi" if " " in word else "ja"
        append(kb / f"gazetteers/{lang}/{number}.txt", word)
        value = f"{lang}/{number}" if key == "list" else word
        append(kb / "rules/mine.toml", rule(word, f'when.anaphor.{key} = "{value}"', lang=lang))
    knowledge, found = knowledge_of(Folder(kb)), {}
    for lang, text in (("ja", JAPANESE), ("hi", HINDI)):
        table = LANGUAGES[lang].profile.table([parse(text)], knowledge)
        for own in (each for each in knowledge.own_rules if each.lang == lang):
            (row,) = table.rows[Conditions(table).of_phrases(own.when[1][0][1])]
            found[own.id] = table.traits[row].word
    assert found == WORDS


def test_a_whole_name_overrules_its_last_word(kb):
    append(kb / "gazetteers/hi/organisations.txt", "नया सवेरा\n")
    table = LANGUAGES["hi"].profile.table([parse("नया सवेरा ने किताबें बाँटीं।")], knowledge_of(Folder(kb)))
    assert table["animacy"].at(0) == "organisation"


def test_check_runs_the_examples_and_names_what_never_matches(kb):
    example = "{犬}が来た。すぐ[寝た]。"
    append(kb / "rules/mine.toml", rule("good", 'when.anaphor.lemma = "寝る"', example))
    append(kb / "rules/mine.toml", rule("unmarked", 'when.anaphor.lemma = "寝る"', "犬が寝た。"))
    append(
        kb / "rules/mine.toml", rule("bad", 'when.candidate = { case = "ガ", predicate.tense = "present" }', example)
    )
    append(kb / "rules/mine.toml", rule("far", "when.sentences_apart = 2", example))
    append(kb / "gazetteers/ja/unused.txt", "猫\n犬を\n猫、犬\nराम\n")
    append(kb / "gazetteers/ja/kin.txt", "-机\n")
    append(kb / "dictionary.tsv", "😀\n")
    said = call("kb", "check", kb, *CLASSIC).stdout
    expected = [
        "rule 'good' fires",
        "rule 'unmarked' fires",
        "rule 'bad' does not fire",
        "when.candidate.case wants ガ, and 犬が has が",
        "when.candidate.predicate.tense wants present, and 来た。 has past",
        "when.sentences_apart wants 2, and 犬が has 1",
        "case is never 'ガ'",
        "unused.txt, line 1: no rule uses",
        *(f"unused.txt, line {line}: no phrase is" for line in (2, 3, 4)),
        "机 is not in the shipped list",
        "dictionary.tsv, line 2",
    ]
    assert [line for line in expected if line not in said] == []
    assert said.count("Never matches") == 7


def test_phrases_shows_what_a_rule_can_test():
    first = json.loads(call("kb", "phrases", TARO, *CLASSIC, "--to", "jsonl").stdout.splitlines()[0])
    assert first.items() >= {"phrase": "太郎は", "parent": "買った。", "particle": "は", "topic": True}.items()
    assert 'particle = "は"' in call("kb", "phrases", TARO, *CLASSIC).stdout
    assert "no Japanese or Hindi" in refusal(call("kb", "phrases", "Hello.", *CLASSIC))


def test_diff_shows_each_changed_link_with_its_cause(kb, tmp_path):
    (tmp_path / "a.txt").write_text(TARO, "utf-8")
    unchanged = call("diff", tmp_path / "a.txt", "--kb", kb, *CLASSIC)
    assert (unchanged.stdout, "changes 0 of" in unchanged.stderr) == ("", True)
    append(kb / "rules/mine.toml", rule("mine", 'when = { anaphor.word = "読む", exophor = "reader" }', link="[1, 30]"))
    done = call("diff", tmp_path / "a.txt", tmp_path / "gone.txt", "--kb", kb, *CLASSIC, "--to", "jsonl")
    change = next(each for each in map(json.loads, done.stdout.splitlines()) if each["role"] == "ga")
    assert (change["sentence"], change["before"]["referent"], change["after"]["referent"]) == (
        "家で読んだ。",
        "太郎",
        "[reader]",
    )
    assert change["causes"] == [f"rule mine [{kb / 'rules/mine.toml'}:1]"]
    assert "gone.txt" in refusal(done)


def test_evaluate_shows_the_shipped_figures_beside_the_folders(kb, tmp_path):
    label = {"start": 11, "end": 14, "kind": "zero", "exophor": "reader"}
    (tmp_path / "labels.jsonl").write_text(json.dumps({"text": TARO, "anaphors": [label]}))
    append(kb / "rules/mine.toml", rule("mine", 'when.exophor = "reader"', link="[1, 30]"))
    figures = json.loads(call("evaluate", tmp_path / "labels.jsonl", "--kb", kb, *CLASSIC).stdout)
    assert (figures["shipped"]["labelled_arguments"], figures["labelled_arguments"]) == (0, 100)
