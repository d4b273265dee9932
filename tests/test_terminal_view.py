import pytest
from conftest import TARO, call
from handmade import bought_and_sold, parsed, result_of

from kosoado.core.findings import Utterance
from kosoado.core.terms import LOCATIONS, Role
from kosoado.discourse.reasons import plain_reason
from kosoado.output import reasons
from kosoado.output.formatting import Formatting

GA, WO, DIRECT, INDIRECT = Role.GA, Role.WO, Role.DIRECT, Role.INDIRECT
ALL = Formatting(shows_all=True)


@pytest.fixture
def book():
    return bought_and_sold(0.5)


def link_rows(view):
    return [" ".join(line.split()[:-1]) for line in view.splitlines() if " = " in line]


def test_it_shows_what_was_unsaid_and_then_the_entities(book):
    assert book.write("pretty").splitlines() == [
        "本を買った。",
        "  買った  ガ = [author]  0.50 ?",
        "",
        "それを読んだ。",
        "  それ  direct = 本  0.90",
        "",
        "売った。",
        "  売った  ヲ = 本  0.85",
        "",
        "Entities",
        "  本  thing, 2 mentions, 1 omission  also それ",
        "",
        "--all shows 1 more link.",
    ]


def test_all_adds_attached_arguments_and_properties(book):
    book.id = "a"
    assert book.write("pretty", ALL._replace(is_alone=False)).splitlines()[:6] == [
        "# a",
        "本を買った。",
        "  買った  ガ = [author]  zero      0.50 ?",
        "  買った  ヲ = 本        argument  0.99",
        "  本 (generic)",
        "",
    ]


def test_the_command_has_all():
    views = [call("resolve", "--method", "classic", "--text", TARO, *more).stdout for more in ([], ["--all"])]
    assert ["買った  ガ = 太郎" in view for view in views] == [False, True]


def test_a_reference_is_distant_if_it_has_other_words_and_another_sentence():
    table = parsed("車 の >1 | 屋根 が >2 | 見えた/動詞 。", "窓 が >1 | 開いた/動詞 。", "車 が >1 | 止まった/動詞 。")
    result = result_of(
        table, ("屋根", INDIRECT, "車の", 0.9), ("窓", INDIRECT, "車の", 0.9), ("車が", DIRECT, "車の", 0.9)
    )
    assert link_rows(result.write("pretty")) == ["窓 indirect = 車"]
    assert len(link_rows(result.write("pretty", ALL))) == 3


def test_hindi():
    table = parsed("लड़का/NN/gender=m/number=sg >1:k1 | आया/VM/आ ।", "उसने >2:k1 | फल >2:k2 | खाया/VM/खा ।", lang="hi")
    assert result_of(table, ("उसने", DIRECT, "लड़का", 0.9)).write("pretty") == (
        "लड़का आया।\n\nउसने फल खाया।\n  उसने  direct = लड़का  0.90\n\nEntities\n  लड़का  person, 2 mentions  also उसने\n\n"
    )


def test_the_insides_of_compounds_and_postpositions_are_not_shown(full):
    shown = full.resolve("市は調査報告書について説明した。調査報告書は明日公開する。").write("pretty")
    entities = [line.split()[0] for line in shown.partition("Entities\n")[2].splitlines() if "mention" in line]
    assert "調査報告書" in entities and not {"調査", "調査報告"} & {*entities}
    assert "  ついて" not in shown


def test_a_quotation_gets_its_speaker_and_a_turn_only_its_label(classic):
    result = classic.resolve("田中：「行く」と言いました。\n鈴木：そうですか。")
    tanaka = next(each.id for each in result.entities if each.name == "田中")
    result.utterances[:] = [each for each in result.utterances if each.start in (3, 18) and each.end > 7]
    result.utterances.insert(1, Utterance(3, 7, tanaka, None, 0.7))
    lines = result.write("pretty").splitlines()
    assert [line for line in lines if "said by" in line] == ["  「行く」  said by 田中 to someone  0.70"]
    assert "鈴木: そうですか。" in lines


def test_reasons_open_with_a_sentence_and_put_figures_in_words(book):
    rule = {"id": "kept", "description": "An object is kept.", "file": "kb/a.toml", "line": 3, "share": 0.43}
    book.links[-1].evidence = plain_reason("") | {
        "location_class": "L15",
        "shares": {"case frames": 2.5, "distance": -0.2},
        "rules": [rule],
        "runners_up": [{"antecedent": None, "exophor": None, "score": 0.1}],
    }
    assert [line.strip() for line in book.write("pretty").splitlines() if line.startswith("    ")] == [
        "The omitted object of 売った is 本, going mainly by what the predicate usually takes.",
        "It is mentioned or implied in the main clause of the sentence before. [location class L15]",
        "An object is kept. That counts a little for it (+0.43). [rule kept, kb/a.toml:3]",
        "For and against: what the predicate usually takes +2.50; how near it is -0.20",
        "Runners-up: no link 0.10",
    ]


@pytest.mark.parametrize("location", LOCATIONS)
def test_every_location_class_has_words(location):
    [line] = reasons.link_lines(plain_reason("") | {"location_class": location})
    assert location in line.source


def test_properties_are_explained_under_all(classic):
    assert "太郎 is definite: it means a particular one" in classic.resolve(TARO, explain=True).write("pretty", ALL)
