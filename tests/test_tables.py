import csv
import datetime
import io
import json
import zipfile

import openpyxl
import pytest
from conftest import MOHAN, TARO, call, refusal
from hypothesis import given, settings
from hypothesis import strategies as st

from kosoado import InputError, read_documents

HEADER = ["番号", "日付", "本文", "店舗"]
ROWS = [
    ["1", "2027-01-05", TARO, "=渋谷"],
    ["2", "2027-01-06", '商品が届かない。\n"至急"送ってほしい, と伝えた。', ""],
    ["3", "2027-01-07", "", "新宿"],
]
EXPECTED = [
    {"id": n, "meta": {"番号": a, "日付": b, "店舗": d}, "text": c, "markup": None}
    for n, (a, b, c, d) in enumerate(ROWS, 1)
]


def save(path, rows, delimiter=",", encoding="utf-8", newline="\n"):
    table = io.StringIO()
    csv.writer(table, delimiter=delimiter, lineterminator="\n").writerows(rows)
    path.write_bytes(table.getvalue().replace("\n", newline).encode(encoding))
    return path


def workbook(path, **sheets):
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@settings(max_examples=60)
@given(
    st.sampled_from([",", ";", "\t"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp932"]),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([[], [["お客様の声"]], [["お客様の声をまとめました。", "", "", ""], [], ["作成日", "2027-01-05"]]]),
    st.sampled_from([[], [[]], [["", "", "", ""]]]),
    st.sampled_from(["", " "]),
    st.sampled_from([None, "本文"]),
)
def test_a_table_as_people_save_it(tmp_path_factory, delimiter, encoding, newline, title, gap, space, column):
    rows = [*title, *(each for row in (HEADER, *ROWS) for each in ([cell + space for cell in row], *gap))]
    path = save(tmp_path_factory.mktemp("table") / "a.csv", rows, delimiter, encoding, newline)
    assert list(read_documents(path, column=column)) == EXPECTED


def test_a_workbook_gives_what_its_csv_does(tmp_path):
    rows = [[int(a), datetime.date.fromisoformat(b), c, d.lstrip("=")] for a, b, c, d in ROWS]
    path = workbook(tmp_path / "a.xlsx", 声=[["お客様の声"], [], HEADER, *rows], 集計=[["件数"], [3]])
    with pytest.warns(UserWarning, match="sheet 集計 .no column of prose"):
        found = list(read_documents(path))
    assert found == json.loads(json.dumps(EXPECTED).replace("=", ""))


def test_csv_output_has_the_other_cells_and_no_formula(tmp_path):
    path = save(tmp_path / "a.csv", [HEADER, *ROWS])
    call("resolve", path, "--id-column", "日付", "--method", "classic", "-o", tmp_path / "out.csv")
    written = (tmp_path / "out.csv").read_bytes()
    assert written.startswith(b"\xef\xbb\xbfid,") and written.endswith(b"\r\n")
    first = next(csv.DictReader(io.StringIO(written.decode("utf-8-sig"))))
    assert (first["id"], first["filler"], first["番号"], first["店舗"]) == ("2027-01-05", "太郎", "1", "'=渋谷")


def test_tables_with_different_columns_share_one_header(tmp_path):
    save(tmp_path / "a.csv", [["id", "本文"], ["7", TARO]])
    save(tmp_path / "b.tsv", [["पाठ", "शहर"], [MOHAN, "पटना"]], "\t")
    rows = list(
        csv.DictReader(
            io.StringIO(call("resolve", tmp_path, "--method", "classic", "--to", "tsv").stdout), dialect="excel-tab"
        )
    )
    assert {(row["id"], row["meta_id"], row["शहर"]) for row in rows} == {("a.csv#1", "7", ""), ("b.tsv#1", "", "पटना")}


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (f"質問,回答\n{TARO},{TARO}\n", {}, "prose in several columns: choose one of 質問, 回答"),
        ("番号,店舗\n1,渋谷\n", {}, "no column of Japanese or Hindi prose"),
        (f"番号,本文\n1,{TARO}\n", {"column": "内容"}, "no column 内容: its columns are 番号, 本文"),
        (f"1,{TARO}\n2,{TARO}\n", {}, "line 1: the first row looks like data"),
        (f"{TARO}\n{TARO}\n", {}, "line 1: the first row looks like data"),
        (f'番号,本文\n1,{TARO}\n2,"{TARO}\n', {}, "line 3: not a table from here on"),
        (f"番号,本文\n1,{TARO}\n2,{TARO},あ\n3,{TARO}\n", {}, "line 3: 3 cells under 2 names"),
    ],
    ids=range(7),
)
def test_an_ambiguous_or_malformed_table_is_named(tmp_path, content, options, message):
    (tmp_path / "a.csv").write_text(content, "utf-8")
    with pytest.raises(InputError, match=f"a.csv.*{message}"):
        list(read_documents(tmp_path / "a.csv", **options))


def test_a_workbook_that_is_broken_or_unpacks_too_far_is_refused(tmp_path, monkeypatch):
    (tmp_path / "a.xlsx").write_text(TARO, "utf-8")
    assert "a.xlsx is not a readable XLSX workbook" in refusal(call("resolve", tmp_path / "a.xlsx"))
    monkeypatch.setattr("kosoado.inputs.tables.MAX_UNPACKED", 1_000_000)
    with zipfile.ZipFile(workbook(tmp_path / "b.xlsx", a=[HEADER, *ROWS]), "a", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/sharedStrings2.xml", bytes(2_000_000))
    assert "unpacks to over 1,000,000 bytes" in refusal(call("resolve", tmp_path / "b.xlsx"))
