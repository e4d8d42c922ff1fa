import csv
import gzip
import io
import json
import tracemalloc
from datetime import date
from xml.sax.saxutils import escape

import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import corymb
from corymb.errors import InputError
from corymb.readers import as_records, read, read_bytes, stream

ROWS = [
    {"id": f"{number:03}", "title": one["title"], "text": one["text"]}
    for number, one in enumerate(corymb.example())
]
ROWS[1] |= {"title": '"Café" prices; à la carte, in Zürich', "text": "Déjà vu\nsecond line"}
TABLE = [list(ROWS[0]), *(list(row.values()) for row in ROWS)]


def delimited(table=TABLE, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(table)
    return text.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, table in sheets.items():
        sheet = book.create_sheet(name)
        for row in table:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def parquet(rows):
    pq.write_table(pa.Table.from_pylist(rows), data := io.BytesIO())
    return data.getvalue()


def carrot2_xml():
    one = '<document id="{}"><title>{}</title><snippet>{}</snippet></document>'
    documents = "\n".join(one.format(*map(escape, row)) for row in TABLE[1:])
    return f'<?xml version="1.0"?>\n<searchresult>{documents}<group id="0"/></searchresult>'


def parsed(data, name="upload", **options):
    notes = []
    data = data.encode() if isinstance(data, str) else data
    return read_bytes(data, name, notify=notes.append, **options), notes


FORMS = {
    "plain.csv": delimited(),
    "semicolons.csv": delimited(delimiter=";"),
    "bars.csv": delimited(delimiter="|"),
    "tabs.tsv": delimited(delimiter="\t"),
    "hint.csv": "sep=;\n" + delimited(delimiter=";"),
    "old-mac.csv": delimited(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "marked.csv": delimited().encode("utf-8-sig"),
    "windows.csv": delimited(delimiter=";").encode("cp1252"),
    "unicode-text.txt": delimited(delimiter="\t").encode("utf-16"),
    "typed.csv": delimited([[" ID", "Title ", "Full Text"], [], *TABLE[1:], ["", "", ""]]),
    "titled.csv": delimited([["Summary"], ["Source", "a crawl"], [], *TABLE]),
    "trailing.csv": delimited([[*row, ""] for row in TABLE]),
    "packed.csv.gz": gzip.compress(delimited().encode()),
    "array.json": json.dumps(ROWS),
    "indented.json": json.dumps({"documents": ROWS}, indent=2).encode("utf-16"),
    "jq.json": "\n".join(json.dumps(row, indent=2) for row in ROWS),
    "lines.jsonl": "\r\n\r\n".join(json.dumps(row | {"score": float("nan")}) for row in ROWS),
    "pages.jsonl": f"{json.dumps(ROWS[:9])}\n{json.dumps({'results': ROWS[9:]})}",
    "book.xlsx": workbook(Data=TABLE),
    "later.xlsx": workbook(
        Notes=[["Read me"]], Data=[["Summary"], [], *([None, *r] for r in TABLE)]
    ),
    "table.parquet": parquet(ROWS),
    "carrot2.xml": carrot2_xml(),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_of_a_table_gives_the_same_documents(name):
    wanted = as_records(ROWS).documents()
    assert parsed(FORMS[name], name)[0].documents() == wanted
    assert parsed(FORMS[name], "no name")[0].documents() == wanted


@pytest.mark.parametrize(
    "make",
    [
        iter,
        pd.DataFrame,
        lambda rows: pd.DataFrame(rows).set_index("id"),
        pl.DataFrame,
        pl.LazyFrame,
        pa.Table.from_pylist,
    ],
)
def test_python_objects_give_the_same_documents(make):
    assert as_records(make(ROWS)).documents() == as_records(ROWS).documents()


@pytest.mark.parametrize("make", [lambda values: pd.Series(values, dtype="string"), pl.Series])
def test_a_series_with_a_gap(make):
    assert [one.text for one in as_records(make(["a", None, "b"])).documents()] == ["a", "", "b"]


@pytest.mark.parametrize(
    ("name", "data", "records"),
    [
        ("a.txt", "Seals, walruses\n\n  [1] Ice\tfloes \n", ["Seals, walruses", "[1] Ice\tfloes"]),
        ("a.txt", "Summary\nIce\n", ["Summary", "Ice"]),
        ("a.txt", "question\tanswer\nWhy?\tSo.\n", [{"question": "Why?", "answer": "So."}]),
        ("a.csv", "text\nSeals, walruses\n", [{"text": "Seals, walruses"}]),
        ("a.csv", ",text\n0,Ice\n", [{"column 1": "0", "text": "Ice"}]),
        ("a.csv", "ask,kind\nWhy?,content\n", [{"ask": "Why?", "kind": "content"}]),
        (
            "a.tsv",
            'id\ttitle\n1\t"Ice\n2\tFloes"\n',
            [{"id": "1", "title": '"Ice'}, {"id": "2", "title": 'Floes"'}],
        ),
        ("a.csv", "text\n" + "long " * 50_000, [{"text": ("long " * 50_000).strip()}]),
        ("a.json", '["cut \\ud83d"]', ["cut \ufffd"]),
        ("a.jsonl", '{"text": "a", "items": ["b"]}\n' * 2, [{"text": "a", "items": ["b"]}] * 2),
        ("a.jsonl", '{"id": 18446744073709551617}', [{"id": 2**64 + 1}]),
        ("a.jsonl", '{"text": "é <meta charset=koi8-r>"}', [{"text": "é <meta charset=koi8-r>"}]),
        ("a.xlsx", workbook(S=[["id", "title"], [7, "Ice"]]), [{"id": "7", "title": "Ice"}]),
    ],
    ids=lambda value: str(value)[:20],
)
def test_particular_files(name, data, records):
    assert parsed(data, name) == (records, [])


def test_rows_that_are_no_documents_are_kept_and_pointed_out():
    records, notes = parsed("id,title,views\n1,Seals\nTotal,,12\n```\n", "a.csv")
    assert [record["id"] for record in records] == ["1", "Total"]
    assert notes == [
        "a.csv: line 2: fewer cells than the header; the rest count as empty.",
        "a.csv: line 3: no title or text, so kept as blank.",
    ]


def test_a_sheet_that_shows_leading_zeros_keeps_them():
    book = openpyxl.load_workbook(io.BytesIO(workbook(S=[["id", "title"], [7, "Ice"]])))
    book.active["A2"].number_format = "000"
    book.save(data := io.BytesIO())
    assert parsed(data.getvalue())[0][0]["id"] == "007"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_accents_far_into_a_file(encoding):
    last = "Le café préféré de la société, à côté de l'hôtel"
    text = "plain words\n" * 50_000 + f"{last}\n" * 20
    assert parsed(text.encode(encoding), "a.txt")[0][-1] == last


@pytest.mark.parametrize(
    ("name", "note"),
    [("titled.csv", "the header is line 4"), ("later.xlsx", "sheet 'Data' is read, not 'Notes'")],
)
def test_nothing_is_left_out_in_silence(name, note, tmp_path):
    data = FORMS[name]
    (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
    with pytest.warns(UserWarning, match=name) as warned:
        corymb.read(tmp_path / name)
    assert note in str(warned[0].message)


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.csv", "id,title\n1,a\n2,b, c\n", "a.csv, line 3: the row has 3 cells"),
        ("a.csv", 'id,title\n1,"a\nb"\n2,"b\n3,c\n', "a.csv, line 4: a cell opens with a double"),
        ("a.csv", "id,title\n1,a, b\n2,b, c\n", "a.csv, line 2: the row has 3 cells"),
        ("a.csv", "title,Title\na,b\n", "a.csv, line 1: two columns are named 'Title'"),
        ("a.csv", "ask,reply\na,b\n", "a.csv: No field .* 'ask', 'reply'.* 'fields'"),
        ("a.jsonl", '{"title": "a"}\n\n{"title": b}\n', "a.jsonl, line 3: this is not valid JSON"),
        ("a.jsonl", '{"title": "a"\n{"title": "b"}\n', "starts on line 1"),
        ("a.jsonl", '{"title": "a"}\n{"title": {}}\n', "a.jsonl, line 2: .* field 'title'"),
        ("a.json", '[\n"a",\n"b"\n"c"]', "a.json, line 4: this is not valid JSON"),
        ("a.json", '["a",\n]', "comma (stands )?before"),
        ("a.json", '["a", "b', "it is cut off"),
        ("a.json", '```json\n["a"]\n```', "line 1: .* code fence"),
        ("a.json", '["a", 2]', "a.json, item 2: "),
        ("a.xml", "<searchresult>\n<document>&</document>", "a.xml, line 2: this is not valid XML"),
        ("a.xml", "<catalog/>", "starts with <catalog>"),
        ("pipe", "<!DOCTYPE html><title>403</title>", "pipe: this is a web page"),
        ("a.gz", gzip.compress(b"text")[:-5], "a.gz: the gzip data is cut off"),
        ("a.xlsx", FORMS["book.xlsx"][:-99], "a.xlsx: the workbook is cut off"),
        ("a.xlsx", "", "a.xlsx: the file is empty"),
        ("a.parquet", FORMS["table.parquet"][:-9], "a.parquet: the Parquet data is cut off"),
        ("a.xls", b"\xd0\xcf\x11\xe0", "Save it as .xlsx"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_errors_name_the_file_the_line_and_the_cause(name, data, message):
    with pytest.raises(InputError, match=message):
        parsed(data, name)[0].documents()


def test_a_named_encoding_wins_and_its_failure_has_a_line():
    assert parsed("a\né".encode("mac-roman"), encoding="mac-roman")[0] == ["a", "é"]
    with pytest.raises(InputError, match="line 2: this is not utf-8 text"):
        parsed("a\né".encode("cp1252"), encoding="utf-8")


@pytest.mark.parametrize("above", ["Title,Export,\n,,\n", "Title,Export\n", "Summary,,\n"])
def test_a_known_name_above_the_header(above):
    records, _ = parsed(f"{above}ticket,body,team\n1,Seals,a\n2,Whales,b\n", "a.csv")
    assert [record["body"] for record in records] == ["Seals", "Whales"]


@pytest.mark.parametrize("header", ["text,kind,place", "review,kind,place"])
@pytest.mark.parametrize("gap", ["", "\n"])
@pytest.mark.parametrize("above", [2, 9])
def test_known_names_among_the_values_are_no_header(header, gap, above):
    rows = "Fine,a,b\n" * above + f"{gap}Broken,content,link\nGood,a,b\n"
    records, notes = parsed(f"{header}\n{rows}", "a.csv")
    assert (",".join(records[0]), len(records), notes) == (header, above + 2, [])


def test_a_header_under_lines_as_full_as_itself():
    records, _ = parsed("Title,Export\nBy,me\nid,text\n1,Seals\n", "a.csv")
    assert records == [{"id": "1", "text": "Seals"}]


def test_a_line_of_text_that_reads_like_a_header():
    lines = ["Seals", "Add these:", "title, text", "Ice", "Floes", "Pups"]
    assert parsed("\n".join(lines), "a.txt") == (lines, [])


def test_joined_files_repeat_their_header():
    records, notes = parsed("id,text\n1,Seals\nid,text\n2,Ice\n", "a.csv")
    assert [record["id"] for record in records] == ["1", "2"]
    assert notes == ["a.csv: line 3: the header again, so left out."]


def test_spaces_around_quoted_cells():
    records, _ = parsed('"id" , "text" \n"1" , "say ""hi"" , twice" \n2 , "a ""b""" \n', "a.csv")
    assert records == [{"id": "1", "text": 'say "hi" , twice'}, {"id": "2", "text": 'a "b"'}]


def test_a_column_of_text_that_is_not_read_is_pointed_out():
    table = "Subject,Comments,Team\nLate,The parcel came a week after it was due,North West\n"
    assert parsed(table, "a.csv")[1] == [
        "a.csv: the text in 'Comments' is not read. "
        "To include it, give the option 'fields': Subject,Comments"
    ]
    assert parsed(table, "a.csv", fields=["Subject"])[1] == []


def test_a_table_comes_before_a_cover_sheet_and_any_sheet_can_be_named(tmp_path):
    first, second = ([["asked", "on"], *[[word, date(2024, 1, 2)]] * 5] for word in ("Why", "How"))
    (path := tmp_path / "a.xlsx").write_bytes(workbook(Cover=[["Survey"]], Q1=first, Q2=second))
    assert read(path, notify=len)[0] == {"asked": "Why", "on": date(2024, 1, 2)}
    assert read(f"{path}#q2")[0]["asked"] == "How"
    with pytest.raises(InputError, match="no sheet 'Q3', only 'Cover', 'Q1', 'Q2'"):
        read(f"{path}#Q3")
    with pytest.raises(InputError, match="this is the input"):
        corymb.write(corymb.cluster(read(f"{path}#Q2"), fields=["asked"]), path)


def test_fields_find_an_unusual_header():
    records, _ = parsed("By;me\n\nFrage;Antwort\nWas?;Das.\n", fields=["frage"])
    assert records == [{"Frage": "Was?", "Antwort": "Das."}]


def test_carrot2_query_and_extra_fields():
    records, _ = parsed(
        "<searchresult><query>seal</query><document><title>Pups</title>"
        '<field key="tag"><value value="a"/><value value="b"/></field></document></searchresult>'
    )
    assert (records, records.query) == ([{"title": "Pups", "tag": ["a", "b"]}], "seal")


@pytest.mark.parametrize(
    "feed",
    [
        "<rss><channel><item><guid>7</guid><title>Pups</title></item></channel></rss>",
        '{"version": "https://jsonfeed.org/version/1", "items": [{"id": "7", "title": "Pups"}]}',
    ],
)
def test_feeds(feed):
    assert [(one.id, one.title) for one in parsed(feed)[0].documents()] == [("7", "Pups")]


def test_a_folder_of_pages(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "a.md").write_text("---\ntitle: 'Seals'\n--- \nOn [ice](floes.html).")
    (tmp_path / "b.MD").write_text("# Whales\n\nAt sea.")
    (tmp_path / "sub/c.html").write_text(
        "<html><title>Otters &amp; kelp</title><script>x<y</script><nav>Home</nav><p>In bays."
    )
    (tmp_path / "sub/d.txt").write_text("One\nTwo", "utf-16")
    (tmp_path / "photo.png").write_bytes(b"\x89PNG")
    notes = []
    assert [one[:3] for one in read(tmp_path, notify=notes.append).documents()] == [
        ("a.md", "Seals", "On [ice]."),
        ("b.MD", "Whales", "At sea."),
        ("sub/c.html", "Otters & kelp", "In bays."),
        ("sub/d.txt", "", "One\nTwo"),
    ]
    assert notes == [f"{tmp_path}: 1 of its files are left out, such as photo.png."]


def test_several_files_are_one_list_and_each_needs_text(tmp_path):
    (tmp_path / "a.csv").write_text("title\nSeals\n")
    (tmp_path / "b.jsonl").write_text('{"body": "Whales"}')
    assert [one[:3] for one in read(tmp_path).documents()] == [(0, "Seals", ""), (1, "", "Whales")]
    (tmp_path / "c.csv").write_text("ask\nOtters\n")
    with pytest.raises(InputError, match=r"c\.csv: No field"):
        read(sorted(tmp_path.iterdir())).documents()


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.txt"])
def test_large_files_stream(tmp_path, name):
    line = json.dumps({"text": "seal " * 400}) if name == "a.jsonl" else "seal " * 400
    (tmp_path / name).write_text("text\n" * (name == "a.csv") + f"{line}\n" * 10_000)
    next(stream(tmp_path / name))  # imports are not the file's memory
    tracemalloc.start()
    count = sum(1 for _ in stream(tmp_path / name))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert count == 10_000
    assert peak < (tmp_path / name).stat().st_size / 8
