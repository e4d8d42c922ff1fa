import itertools
import json
import random
import time

import pytest


@pytest.fixture(scope="session")
def dask():
    """One real scheduler with two workers. A nanny replaces a worker that a test kills."""
    pytest.importorskip("distributed", reason="the dask extra is not installed")
    from dask_servers import dask_cluster

    with dask_cluster() as scheduler:
        yield scheduler


@pytest.fixture(scope="session")
def corpus():
    """3,000 records on six overlapping topics, with copies, blanks and a site's name."""
    choose = random.Random(0)
    words = ["".join(parts) for parts in itertools.product(*[["ba", "ko", "mi", "ru", "zet"]] * 4)]
    topics = [choose.sample(words, 40) for _ in range(6)]
    records = []
    for number in range(3000):
        title = " ".join(choose.sample(topics[number % 6], 3) + choose.sample(words, 2))
        text = f"the {choose.choice(topics[number % 6])} and the {choose.choice(words)}"
        records.append({"id": f"d{number}", "title": title, "text": text})
    for record in records[::1000]:  # too few in any one file to count as a site's name
        record["title"] += " - Example Times"
    for number in range(5, 3000, 100):
        records[number] = records[3 - number] | {"id": f"copy{number}"}
    records[7] |= {"title": "", "text": "the of and"}
    return records


@pytest.fixture
def shard(tmp_path):
    """`shard(records)` writes them to five files, in order, and gives the folder."""

    def write(records):
        folder, size = tmp_path / "shards", len(records) // 5 + 1
        folder.mkdir()
        for number in range(5):
            lines = map(json.dumps, records[number * size : (number + 1) * size])
            (folder / f"{number}.jsonl").write_text("\n".join(lines))
        return folder

    return write


@pytest.fixture
def until():
    """`until(check)` gives the first true value of `check()`."""

    def wait(check):
        deadline = time.monotonic() + 120
        while not (found := check()):
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.02)
        return found

    return wait
