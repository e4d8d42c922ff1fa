"""Reading and writing files against clustering them, and a cold command against scikit-learn.

python benchmarks/reading.py DATA_FOLDER [--rows 200000] [--formats csv jsonl parquet xlsx]
"""

import argparse
import csv
import html
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow
import pyarrow.parquet
import xlsxwriter

import corymb
from corymb.readers import stream
from servers import COMMAND


def seconds(work: Callable[[], Any], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def save(rows: list[dict[str, Any]], path: Path) -> None:
    if path.suffix == ".parquet":
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), path)
    elif path.suffix == ".jsonl":
        path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    elif path.suffix == ".json":
        path.write_text(json.dumps(rows), "utf-8")
    elif path.suffix == ".rss":
        items = "".join(f"<item><title>{html.escape(row['text'])}</title></item>" for row in rows)
        path.write_text(f'<rss version="2.0"><channel>{items}</channel></rss>', "utf-8")
    elif path.suffix == ".csv":
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    else:
        # With shared strings and its size declared, as Excel saves it.
        with xlsxwriter.Workbook(
            path, {"strings_to_formulas": False, "strings_to_urls": False}
        ) as book:
            sheet = book.add_worksheet()
            for number, cells in enumerate([rows[0], *(row.values() for row in rows)]):
                sheet.write_row(number, 0, list(cells))


def compare_with_clustering(data: Path, count: int, formats: list[str], folder: Path) -> None:
    rows = list(islice(stream(data / "scale/reddit_titles.jsonl.gz"), count))
    result = corymb.cluster(rows, k=50)  # also loads the compiled code
    clustering = seconds(partial(corymb.cluster, rows, k=50), 1)
    print(f"{len(rows):,} rows: clustered in {clustering:.2f} s")
    for name in formats:
        save(rows, path := folder / f"rows.{name}")
        reading = seconds(partial(corymb.read, path), 2)
        line = f"{name:>8}: read in {reading:.2f} s, {reading / clustering:.2f} of clustering"
        if name != "parquet":
            writing = seconds(partial(corymb.write, result, folder / f"out.{name}"), 1)
            line += f"; written in {writing:.2f} s"
        print(line)


def compare_with_import(data: Path, folder: Path) -> None:
    search = corymb.read(data / "search/ambient.jsonl.gz")[:100]
    save(search, path := folder / "results.jsonl")
    run = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL)
    importing = seconds(partial(run, [sys.executable, "-c", "import sklearn"]), 5)
    print(f"import sklearn: {importing:.2f} s")
    for form in ("table", "json"):
        command = [COMMAND, "cluster", str(path), "--query", "aida", "--format", form]
        cold = seconds(partial(run, command), 5)
        print(f"{form:>8}: 100 results, cold, in {cold:.2f} s, {cold / importing:.2f} of that")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rows", type=int, default=200_000, help="0 times only the cold command")
    parser.add_argument("--formats", nargs="*", default=["csv", "jsonl", "parquet"])
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        compare_with_import(asked.data, Path(folder))
        if asked.rows:
            compare_with_clustering(asked.data, asked.rows, asked.formats, Path(folder))


if __name__ == "__main__":
    main()
