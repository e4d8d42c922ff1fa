"""`corymb cluster --dask` against one process, on a scheduler and two workers of 2 GiB each.

    uv run python benchmarks/sharded.py --data DATA sets
    uv run python benchmarks/sharded.py --data DATA large [--documents 2000000] [--kill]

`sets` compares the groups on each labelled set. `large` makes distinct documents by joining two
titles of one class, and adds each process's peak memory. `--kill` kills a worker while it splits.
"""

import json
import os
import random
import resource
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from sklearn.metrics import normalized_mutual_info_score as nmi

from common import Record, parser, partition, read
from dask_servers import Scheduler, dask_cluster
from servers import COMMAND

FILES = 20
LARGE_K = 100
KIB_IN_GIB = 2**20
MEASURE = """
import pathlib, resource, subprocess, sys
subprocess.check_call(sys.argv[2:])
pathlib.Path(sys.argv[1]).write_text(str(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss))
"""


def joined_titles(titles: list[Record], count: int) -> Iterator[Record]:
    by_label = defaultdict(list)
    for title in titles:
        by_label[title["label"]].append(title["text"])
    choose, seen = random.Random(0).choice, set()
    while len(seen) < count:
        first = choose(titles)
        pair = sorted([first["text"], choose(by_label[first["label"]])])
        if (text := ". ".join(pair)) not in seen:
            seen.add(text)
            yield {"id": str(len(seen)), "text": text, "label": first["label"]}


def write_files(documents: Iterable[Record], folder: Path) -> None:
    files = [(folder / f"{number:02}.jsonl").open("w") for number in range(FILES)]
    for number, document in enumerate(documents):
        print(json.dumps(document), file=files[number % FILES])
    for file in files:
        file.close()


def cluster(folder: Path, k: int, *flags: str) -> tuple[list[Record], float, float]:
    """The command's clusters, its seconds, and its peak memory in GiB."""
    command = [COMMAND, "cluster", folder, "--method=bisecting", f"--k={k}", "--format=json"]
    # A child's peak starts at its parent's, which is large here. So a small process measures it.
    with tempfile.NamedTemporaryFile("r") as peak:
        start = time.perf_counter()
        output = subprocess.check_output(
            [sys.executable, "-c", MEASURE, peak.name, *command, *flags]
        )
        seconds = time.perf_counter() - start
        return json.loads(output)["clusters"], seconds, int(peak.read()) / KIB_IN_GIB


def compare(name: str, documents: list[Record], k: int, scheduler: Scheduler) -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_files(documents, Path(folder))
        runs = [cluster(Path(folder), k, *flags) for flags in (["--dask", scheduler.url], [])]
    gold = [document["label"] for document in documents]
    found = [partition(documents, clusters) for clusters, _, _ in runs]
    labels = [{cluster["label"].lower() for cluster in clusters} for clusters, _, _ in runs]
    print(f"{name}: {len(documents):,} documents, k = {k}")
    for where, groups, (_, seconds, peak) in zip(("Dask", "one process"), found, runs, strict=True):
        print(
            f"  {where}: NMI {nmi(gold, groups):.4f}, {seconds:.1f} s, the command {peak:.2f} GiB"
        )
    print(f"  NMI between them {nmi(*found):.4f}, labels shared {len(labels[0] & labels[1])}")


def kill_a_worker(scheduler: Scheduler) -> None:
    """Once the first groups have been split, so that their rows have to be made again."""
    with scheduler.client() as client:
        while client.run_on_scheduler(_tasks_done, name="join") < 20:
            time.sleep(0.2)
        os.kill(min(client.run(os.getpid).values()), signal.SIGKILL)
    print("  killed a worker")


def _tasks_done(dask_scheduler, name: str) -> int:
    prefix = dask_scheduler.task_prefixes.get(name)
    return prefix.state_counts["memory"] if prefix else 0


def _peak() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / KIB_IN_GIB


def large(data: Path, count: int, kill: bool, scheduler: Scheduler) -> None:
    documents = list(joined_titles(read(data / "scale/reddit_titles.jsonl.gz"), count))
    if kill:
        threading.Thread(target=kill_a_worker, args=[scheduler], daemon=True).start()
    with scheduler.client() as client:
        before = set(client.run(os.getpid).values())
        compare("joined titles", documents, LARGE_K, scheduler)
        peaks = ", ".join(f"{peak:.2f}" for peak in client.run(_peak).values())
        print(f"  peak GiB: workers {peaks}, scheduler {client.run_on_scheduler(_peak):.2f}")
        print(f"  workers replaced: {len(before - set(client.run(os.getpid).values()))}")


if __name__ == "__main__":
    line = parser(__doc__)
    line.add_argument("part", choices=["sets", "large"])
    line.add_argument("--documents", type=int, default=2_000_000)
    line.add_argument("--kill", action="store_true")
    arguments = line.parse_args()
    with dask_cluster() as running:
        if arguments.part == "large":
            large(arguments.data, arguments.documents, arguments.kill, running)
        else:
            for path in sorted(arguments.data.glob("topics/*.gz")):
                labelled = read(path)
                k = len({document["label"] for document in labelled})
                compare(path.name.partition(".")[0], labelled, k, running)
