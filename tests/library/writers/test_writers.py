import csv
import gzip
import json
from datetime import UTC, datetime

import openpyxl
import pandas as pd
import polars as pl
import pytest

import corymb
from corymb.errors import InputError, LimitError
from corymb.writers.files import replacing

ROWS = [
    {"id": "007", "title": "Solar panels", "label": "mine"},
    {"id": "008", "title": "River fishing café", "label": "also mine"},
    {"id": "009", "title": "Solar panel prices", "label": "mine too"},
    {"id": "010", "title": "the", "label": "blank"},
]
FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1+1", " =1+1"]


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.jsonl", "a.xlsx", "a.csv.gz"])
def test_rows_come_back_with_their_cluster_and_keep_their_own_label(tmp_path, name):
    result = corymb.cluster(ROWS, k=2)
    corymb.write(result, tmp_path / name)
    homes = {own_id: cluster for cluster in result.clusters for own_id in cluster.documents}
    wanted = [
        row | {"cluster": homes[row["id"]].id, "corymb_label": homes[row["id"]].label}
        for row in ROWS[:3]
    ]
    *placed, blank = corymb.read(tmp_path / name)
    assert placed == wanted
    assert (blank["id"], blank["cluster"] or None) == ("010", None)


def test_json_is_the_result(tmp_path):
    result = corymb.cluster(ROWS)
    corymb.write(result, tmp_path / "a.json.gz")
    assert json.loads(gzip.decompress((tmp_path / "a.json.gz").read_bytes())) == result.to_dict()


def test_formulas_stay_text(tmp_path):
    result = corymb.cluster([{"text": text, "=name": "-1.200,5", "n": -2} for text in FORMULAS])
    corymb.write(result, tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(newline="") as file:
        header, *rows = csv.reader(file)
    assert header[1] == "'=name"
    assert [row[:3] for row in rows] == [[f"'{text}", "-1.200,5", "-2"] for text in FORMULAS]
    corymb.write(result, tmp_path / "a.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx").active
    assert [(cell.value, cell.data_type) for cell in sheet["A"][1:]] == [(t, "s") for t in FORMULAS]
    assert sheet["B1"].data_type == "s"


def test_a_workbook_loses_nothing(tmp_path):
    row = {"text": "a\x1bb _x001B_", "n": 2**60, "at": datetime(2024, 1, 2, tzinfo=UTC), "l": [1]}
    corymb.write(corymb.cluster([row]), tmp_path / "a.xlsx")
    (back,) = corymb.read(tmp_path / "a.xlsx")
    assert list(back.values())[:4] == [row["text"], str(2**60), "2024-01-02T00:00:00+00:00", "[1]"]
    with pytest.raises(LimitError, match="32,767 characters"):
        corymb.write(corymb.cluster(["seal " * 7000]), tmp_path / "b.xlsx")
    assert [path.name for path in tmp_path.iterdir()] == ["a.xlsx"]


@pytest.mark.parametrize(
    ("written", "cells"),
    [
        ("12|-3||0", [12, -3, None, 0]),
        ("1.50|2|n/a|0.125", [1.5, 2, "n/a", 0.125]),
        ("12,5|1,234|7|8", [12.5, 1.234, 7, 8]),
        *((codes, codes.split("|")) for codes in ("007|12|13|14", f"{10**19}|1|2|3", "1e5|+1|١|1")),
        *(
            (unclear, unclear.split("|"))
            for unclear in ("1.234|5|6|7", "1700000000.123456|1|2|3", "1.5|1,234|6|7")
        ),
    ],
)
def test_numbers_from_a_csv_are_numbers_in_a_workbook(tmp_path, written, cells):
    rows = "".join(f"Seal pups;{value}\n" for value in written.split("|"))
    (tmp_path / "a.csv").write_text(f"title;amount\n{rows}", "utf-8-sig")
    corymb.write(corymb.cluster(corymb.read(tmp_path / "a.csv")), tmp_path / "a.xlsx")
    column = openpyxl.load_workbook(tmp_path / "a.xlsx").active["B"][1:]
    assert [cell.value for cell in column] == cells
    assert (column[0].number_format == "0.00") == written.startswith("1.50")


def test_text_that_looks_like_something_else_stays_text_in_a_workbook(tmp_path):
    texts = ["12", "<r><t>a</t></r>", "{=1+1}", "https://post.example/", "#N/A", "a\rb"]
    corymb.write(corymb.cluster([{"text": text, "n": "5"} for text in texts]), tmp_path / "a.xlsx")
    assert [(r["text"], r["n"]) for r in corymb.read(tmp_path / "a.xlsx")] == [
        (t, "5") for t in texts
    ]


def test_a_workbook_s_numbers_and_dates_come_back(tmp_path):
    book, row = openpyxl.Workbook(), [7, "Seal pups", 2.5, datetime(2024, 1, 2, 3, 4)]
    book.active.append(["id", "title", "weight", "seen"])
    book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    corymb.write(corymb.cluster(corymb.read(tmp_path / "a.xlsx")), tmp_path / "b.xlsx")
    assert [cell.value for cell in openpyxl.load_workbook(tmp_path / "b.xlsx").active[2]][:4] == row


def test_a_failed_write_keeps_the_old_file_and_a_good_one_its_mode(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("old")
    path.chmod(0o600)

    def interrupted():
        with replacing(path) as file:
            file.write(b"half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])
    corymb.write(corymb.cluster(ROWS), path)
    assert path.stat().st_mode & 0o777 == 0o600
    with pytest.raises(InputError, match="this is the input"):
        corymb.write(corymb.cluster(corymb.read(path)), path)


def test_a_frame_comes_back_as_its_own_kind():
    texts = ["Solar panels", "River fishing", "Solar panel prices"]
    given = pd.DataFrame({"text": texts}, index=[9, 9, 4])
    frame = corymb.to_frame(corymb.cluster(given, k=2))
    assert (list(frame.index), list(given.columns)) == ([9, 9, 4], ["text"])
    first, second, third = frame["cluster"]
    assert first == third != second
    polar = corymb.to_frame(corymb.cluster(pl.Series("text", texts), k=2))
    assert polar.to_dicts() == frame.to_dict("records")
    assert corymb.to_frame(corymb.cluster(texts, k=2), "polars").equals(polar)


def test_nested_groups_add_the_innermost():
    result = corymb.cluster(corymb.example(), k=2, depth=2, method="average")
    frame = corymb.to_frame(result).set_index("id")
    children = [child for cluster in result.clusters for child in cluster.children]
    assert children
    for child in children:
        assert set(frame.loc[child.documents, "sublabel"]) == {child.label}
