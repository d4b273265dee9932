import time

import pytest
from conftest import append, call, refusal

from kosoado import KnowledgeError
from kosoado.core.dictionary import Listing
from kosoado.db.folder import Folder
from kosoado.lang import segment
from kosoado.rules.dictionary import load_dictionary

HEADER = "term\ttype\tsame_as\n"
ROWS = "そらのしずく\tthing\t\n雫\t\tそらのしずく\n"


def dictionary_of(kb, text, encoding="utf-8"):
    (kb / "dictionary.tsv").write_bytes(text.encode(encoding))
    return load_dictionary(Folder(kb))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (HEADER + ROWS, "utf-8"),
        ((HEADER + ROWS).replace("\n", "\r\n"), "utf-8-sig"),
        ((HEADER + ROWS).replace("\n", "\r\n"), "cp932"),
        ((HEADER + ROWS).replace("\n", "\r\n"), "utf-16"),
        ((HEADER + ROWS).replace("\n", "\r"), "utf-8"),
        ((HEADER + ROWS).replace("\t", ","), "utf-8"),
        (
            '用語集\t\t\n\nType\tSame as\tTerm\t備考\nThing \t\t"そらのしずく"\t米\n\t\t\t\n\tそらのしずく\t雫　\n',
            "utf-8",
        ),
        ("term\ttype\tsame_as\n雫\tthing\tそらのしずく\n", "utf-8"),
    ],
)
def test_it_opens_as_people_save_it(kb, text, encoding):
    listings = dictionary_of(kb, text, encoding).listings
    assert {key: listing[1:3] for key, listing in listings.items()} == dict.fromkeys(
        ["そらのしずく", "雫"], ("そらのしずく", "thing")
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ROWS, "line 1: no header"),
        (HEADER + "青葉\tcompany\n", "line 2: unknown type 'company'"),
        (HEADER + "青葉 person\n", "line 2: put a tab"),
        (HEADER + "\tperson\n", "line 2: the row has no term"),
        (HEADER + "青葉\tperson\n青葉\tplace\n", "line 3: 青葉 has the type place, but line 2"),
        (HEADER + "青葉\tperson\nアオバ\tplace\t青葉\n", "line 3: アオバ has the type place, but line 2"),
        (HEADER + "甲\t\t乙\n甲\t\t丙\n", "line 3: line 2 makes 甲 the same as 乙"),
        (HEADER + "甲\t\t乙\n乙\t\t甲\n", "same_as goes round"),
        (HEADER + '"青葉\tperson\n赤城\tperson\n', "line 2: not a table"),
    ],
)
def test_a_broken_dictionary_is_named_with_its_line(kb, text, message):
    with pytest.raises(KnowledgeError, match=f"dictionary.tsv.*{message}"):
        dictionary_of(kb, text)
    assert message in refusal(call("kb", "check", kb))


def test_a_chain_of_aliases_ends_at_the_main_name(kb):
    assert dictionary_of(kb, HEADER + "甲\t\t乙\n乙\tplace\t丙\n").get("甲") == Listing("甲", "丙", "place", 2)


@pytest.mark.parametrize(
    ("term", "text", "count"),
    [
        ("そらのしずく", "当社はそらのしずくを売る。そらのしずくは甘い。", 2),
        ("けいおん!", "けいおん!面白い。", 1),
        ("(株)青葉", "（株）青葉が来た。", 1),
        ("GitHub Actions", "ＧｉｔＨｕｂ Actionsで動く。", 1),
        ("ゾルタックス", "ゾルタックスサーバーが止まった。", 1),
        ("C++", "`C++`とC++で書く。", 2),
        ("京都", "東京都と京都へ行く。", 1),
        ("AI", "MAILとAIを使う。", 1),
        ("ログ", "プログラムがログを書く。", 1),
        ("はな", "はなに会った。それではない。", 1),
        ("のぞみ", "のぞみに乗る。平和をのぞみます。", 1),
        ("जल जीवन योजना", "जल जीवन योजनाओं से जल मिला।", 1),
        ("ए.के. सिंह", "ए.के. सिंह आए।", 1),
        ("राम", "आराम से राम सोया।", 1),
    ],
)
def test_a_term_is_one_word_and_is_not_found_inside_others(kb, term, text, count):
    document = segment(text, markup="markdown", dictionary=dictionary_of(kb, HEADER + term))
    assert [word.term for sentence in document.sentences for word in sentence.words if word.term] == [term] * count
    assert len(document.sentences) == text.count("。") + text.count("।")


def test_a_term_counts_on_the_next_run(kb):
    append(kb / "dictionary.tsv", ROWS)
    shown = call(
        "resolve", "--kb", kb, "--method", "classic", "--text", "母はそらのしずくを買った。家で炊いた。"
    ).stdout
    assert "ヲ = そらのしずく" in shown


def test_many_terms_load_quickly(kb):
    (kb / "dictionary.tsv").write_text(HEADER + "".join(f"部品{n}号\tthing\n" for n in range(100_000)), "utf-8")
    start = time.process_time()
    assert segment("部品77号が壊れた。", dictionary=load_dictionary(Folder(kb))).sentences[0].words[0].term
    assert time.process_time() - start < 3  # with room for a slow machine
