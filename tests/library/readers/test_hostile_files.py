"""No file crashes a reader, and none that is small makes it use much memory or time."""

import csv
import gzip
import io
import json
import resource
import subprocess
import sys
import zipfile
from contextlib import suppress

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corymb.errors import InputError
from corymb.readers import from_response, read_bytes
from corymb.writers.formats import as_json

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)
ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
LAUGHS = f'<!DOCTYPE a [<!ENTITY e0 "ha">{ENTITIES}]>'


def workbook(rows, prolog="", shared=None):
    """A workbook whose sheet holds this XML."""
    openpyxl.Workbook().save(empty := io.BytesIO())
    space = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    with zipfile.ZipFile(empty) as old:
        members = {name: old.read(name).decode() for name in old.namelist()}
    members["xl/worksheets/sheet1.xml"] = (
        f"{prolog}<worksheet {space}><sheetData>{rows}</sheetData></worksheet>"
    )
    if shared:
        members["xl/sharedStrings.xml"] = f"<sst {space}><si><t>{shared}</t></si></sst>"
        kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
        members["[Content_Types].xml"] = members["[Content_Types].xml"].replace(
            "</Types>", f'<Override PartName="/xl/sharedStrings.xml" ContentType="{kind}"/></Types>'
        )
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as new:
        for name, content in members.items():
            new.writestr(name, content)
    return data.getvalue()


def parquet(column):
    pq.write_table(pa.table({"text": column}), data := io.BytesIO(), compression="zstd")
    return data.getvalue()


BOMBS = {
    "zeros.jsonl.gz": lambda: gzip.compress(b"{}\n" * 10**6) * 2000,
    "deep.json": lambda: b"[" * 10**6,
    "deep.xml": lambda: b"<searchresult>" + b"<a>" * 10**6,
    "laughs.xml": lambda: f"{LAUGHS}<searchresult><query>&e10;</query></searchresult>".encode(),
    "laughs.rss": lambda: f"{LAUGHS}<rss><channel><title>&e10;</title></channel></rss>".encode(),
    "laughs.xlsx": lambda: workbook("<row><c><v>&e10;</v></c></row>", LAUGHS),
    "spaces.xlsx": lambda: workbook(" " * 40_000_000),
    "tall.xlsx": lambda: workbook('<row r="99999999999"><c><v>1</v></c></row>'),
    "wide.xlsx": lambda: workbook('<row><c r="XFD1"><v>1</v></c></row>' * 5000),
    "shared.xlsx": lambda: workbook('<row><c t="s"><v>0</v></c></row>' * 5000, "", "a" * 10**6),
    "wide.csv": lambda: ",".join(f"c{n}" for n in range(9000)).encode() + b"\na" * 200_000,
    "nulls.parquet": lambda: parquet(pa.nulls(10**7)),
    "lists.parquet": lambda: parquet(pa.ListArray.from_arrays([0, 10**7], pa.nulls(10**7))),
    "repeats.parquet": lambda: parquet(pa.DictionaryArray.from_arrays([0] * 9999, ["a" * 10**6])),
}
CAPPED = """
import sys
from corymb import LimitError, read
for path in sys.argv[1:]:
    try:
        read(path)
    except LimitError as error:
        print(error)
"""


def test_bombs_are_refused_under_a_cap_on_memory_and_time(tmp_path):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))

    for name, make in BOMBS.items():
        (tmp_path / name).write_bytes(make())
    command = [sys.executable, "-c", CAPPED, *BOMBS]
    done = subprocess.run(command, cwd=tmp_path, preexec_fn=cap, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]
    assert [line.split(":")[0].split(",")[0] for line in done.stdout.splitlines()] == list(BOMBS)


def test_an_outside_entity_is_never_read(tmp_path):
    (tmp_path / "private").write_text("private")
    prolog = f'<!DOCTYPE a [<!ENTITY x SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    with pytest.raises(InputError, match="entities"):
        read_bytes(f"{prolog}<searchresult><query>&x;</query></searchresult>".encode())


def survives(data, name="upload"):
    with suppress(InputError):
        records = read_bytes(data, name, notify=len)
        as_json(records)
        for document in records.documents():
            assert type(document.title) is type(document.text) is str


SAMPLES = [
    b'Export\n\nid;title\n1;"a ""b"""\n2;c\n',
    b'{"id": 1, "title": "a"}\n{"id": 2, "text": ["b"]}\n',
    b'<searchresult><query>q</query><document id="1"><title>a</title></document></searchresult>',
    b'<response><result name="response"><doc><int name="id">1</int></doc></result></response>',
    gzip.compress(b"title\na\n", mtime=0),
    workbook('<row><c t="s"><v>0</v></c></row>' * 2, "", "title"),
    parquet(["a", "b"]),
]
NAMES = st.sampled_from(["a", "a.csv", "a.txt", "a.json", "a.xml", "a.md", "a.html", "a.xlsx"])


@seeded
@given(st.binary() | st.text('ab,;\t"\n\r[]{}<>:\0é').map(str.encode), NAMES)
def test_any_bytes_are_read_or_refused(data, name):
    survives(data, name)


@seeded
@given(st.sampled_from(SAMPLES), st.floats(0, 1), st.integers(0, 9), st.binary(max_size=9))
def test_damaged_files_are_read_or_refused(sample, where, cut, patch):
    at = int(where * len(sample))
    survives(sample[:at] + patch + sample[at + cut :])


def test_no_change_to_a_parquet_files_schema_aborts_the_process():
    sample = parquet(["a", "b"])
    schema = sample.index(b"schema")
    for at in range(schema, schema + 20):
        for byte in (0, 2, 4):
            survives(sample[:at] + bytes([byte]) + sample[at + 1 :])


KEYS = st.sampled_from(
    "hits _id _source highlight response docs responseHeader params q results error grouped "
    "document found id title query documents grouped_hits highlighting".split()
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
)


@seeded
@given(st.dictionaries(KEYS, VALUES, max_size=3))
def test_any_json_is_read_or_refused(value):
    survives(json.dumps(value).encode())
    with suppress(InputError):
        from_response(value)


CELLS = st.text('ab ,;|\t"\né', min_size=1).map(str.strip).filter(bool)


@seeded
@given(
    st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=8),
    st.sampled_from(",;|\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_what_the_csv_module_writes_is_read_back(rows, separator, encoding):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows([("title", "text"), *rows])
    records = read_bytes(text.getvalue().encode(encoding), "a.csv")
    assert [tuple(record.values()) for record in records] == rows
