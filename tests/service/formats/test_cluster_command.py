import csv
import io
import json
import os
import pty
import subprocess
import sys

import pytest

import corymb
from servers import COMMAND


@pytest.fixture
def results(tmp_path):
    path = tmp_path / "results.jsonl"
    path.write_text("".join(json.dumps(record) + "\n" for record in corymb.example()))
    return path


def test_the_example_is_grouped_by_sense(run):
    clusters = json.loads(run("cluster", "--example", "--format", "json").stdout)["clusters"]
    assert clusters == corymb.cluster(corymb.example()).to_dict()["clusters"]
    about = [" ".join([one["label"], *one["terms"]]).lower() for one in clusters]
    for word in ("car", "cat", "jacksonville", "guitar", "atari"):
        assert any(word in text for text in about)
    table = run("cluster", "--example").stdout
    assert all(one["label"] in table for one in clusters)
    assert "61 documents" in table


def test_flags_reach_the_task_and_stdin_equals_a_file(run, results):
    flags = ["--query", "jaguar", "--k", 4, "--method", "bisecting", "--format", "json"]
    wanted = corymb.cluster(corymb.example(), k=4, method="bisecting").to_dict()["clusters"]
    assert json.loads(run("cluster", results, *flags).stdout)["clusters"] == wanted
    piped = run("cluster", "-", *flags, input=results.read_bytes())
    assert json.loads(piped.stdout)["clusters"] == wanted


def test_notes_stay_out_of_the_result(run):
    done = run(
        "cluster", "-", "--format", "csv", "-k", 1, input="Export\n\nid,title\n7,Seal pups\n"
    )
    assert "the header is line 3" in done.stderr
    (row,) = csv.DictReader(io.StringIO(done.stdout))
    assert (row["id"], row["cluster"]) == ("7", "1")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "Give a FILE"),
        (["missing.csv"], "missing.csv: No such file"),
        (["-", "--encoding", "base64"], "Option 'encoding'"),
        (["-", "-o", "out.pdf"], "does not tell a format"),
        (["-", "-o", "missing/out.csv"], "does not exist"),
        (["-"], "standard input, line 3: the id '1' is already used in standard input, line 2"),
    ],
)
def test_errors_name_the_cause(run, arguments, cause):
    done = run("cluster", *arguments, input="id,title\n1,a\n1,b\n")
    assert done.exit_code != 0
    assert cause in done.stderr
    assert not done.stdout


def test_output_is_never_the_input(run, results, tmp_path):
    before = results.read_bytes()
    (tmp_path / "soft.jsonl").symlink_to(results)
    (tmp_path / "hard.jsonl").hardlink_to(results)
    for name in ("results.jsonl", "soft.jsonl", "hard.jsonl"):
        assert "this is the input" in run("cluster", results, "-o", tmp_path / name).stderr
    with results.open("rb") as redirected:
        done = subprocess.run(
            [COMMAND, "cluster", "-", "-o", results], stdin=redirected, capture_output=True
        )
    assert b"this is the input" in done.stderr
    assert results.read_bytes() == before


def test_output_format_follows_the_name(run, results, tmp_path):
    assert run("cluster", results, "-o", tmp_path / "out.XLSX").output == ""
    assert [row["id"] for row in corymb.read(tmp_path / "out.XLSX")] == [
        row["id"] for row in corymb.example()
    ]


@pytest.mark.parametrize("form", ["table", "json", "csv"])
def test_titles_cannot_drive_a_terminal(tmp_path, form):
    title = "seal \x1b]0;owned\x07 \x1b[2J \x9b2J [link=x]pups[/link]"
    (tmp_path / "a.json").write_text(json.dumps([{"id": title, "title": title}]))
    reader, terminal = pty.openpty()
    command = [COMMAND, "cluster", tmp_path / "a.json", "-k1", "--format", form]
    subprocess.run(command, stdout=terminal, check=True, env=os.environ | {"COLUMNS": "200"})
    shown = os.read(reader, 1 << 16).decode()
    os.close(reader)
    os.close(terminal)
    assert "seal" in shown
    assert not any(code in shown for code in ("\x1b]", "\x07", "\x1b[2J", "\x9b"))


def test_a_small_file_loads_no_slow_library(results):
    script = (
        "import sys; from corymb_service.cli import main\n"
        f"main(['cluster', {str(results)!r}, '--format', 'json'], standalone_mode=False)\n"
        "slow = 'rich openpyxl pandas pyarrow feedparser flask sklearn numba nltk'.split()\n"
        "sys.exit(' '.join(sys.modules.keys() & slow) or 0)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).stderr == b""


def test_a_column_can_hold_the_embeddings(run):
    table = 'text,vec\nred figs,"[1, 0]"\ncars,"[9, 1]"\nold figs,"[0, 1]"\nold cars,"[1, 9]"\n'
    printed = run("cluster", "-", "--embeddings", "vec", "-k", 2, "--format", "json", input=table)
    groups = [cluster["documents"] for cluster in json.loads(printed.stdout)["clusters"]]
    assert sorted(groups) == [[0, 1], [2, 3]]


def test_a_terminals_colours_are_no_words():
    (cluster,) = corymb.cluster(["\x1b[32mSolar panels\x1b[0m"], k=1).clusters
    assert cluster.label == "Solar panels"
