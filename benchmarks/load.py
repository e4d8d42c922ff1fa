"""Load on `corymb serve` from this second process, which shares the machine's cores with it.

    uv run python benchmarks/load.py throughput overhead --data DATA --carrot2 RUNNER
    uv run python benchmarks/load.py soak --data DATA --seconds 600

throughput  100-result requests from 16 clients, each request new or else cached. `x_lingo` is the
            uncached rate over the one that Lingo's in-process time would allow on every core.
overhead    One client: the library call, and the same request over HTTP, uncached and cached.
beside      One client's uncached requests, while heavy ones keep every worker's queue full.
soak        Every kind of request at once, with ever new words. It prints the server's memory as it
            goes, and fails on any answer but 200 or 503.
"""

import asyncio
import json
import os
import random
import time
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from itertools import count, cycle
from pathlib import Path
from statistics import median
from string import ascii_lowercase
from typing import Any
from urllib.parse import urlencode

import corymb
from common import Peers, parser, read, run_carrot2, unlabelled
from servers import Corymb, Redis, children
from speed import requests, timed
from traffic import Client, Tally, after, repeat

Step = Callable[[Client], Awaitable[int]]

RESULTS = "search/ambient.jsonl.gz"
CLIENTS = 16
COLLECTION = "/v1/collections/soak"
ARTICLES_KEPT = 2000  # later ones replace earlier ones, so the stored data does not grow

serial = count()


def posting(bodies: list[dict[str, Any]], mark: Callable[[], object]) -> Step:
    """Sends the bodies in turn, with `mark()` in place of the @@ in each."""
    halves = cycle([json.dumps(body).encode().partition(b"@@") for body in bodies])

    async def step(client: Client) -> int:
        before, _, rest = next(halves)
        return (await client.send("/v1/cluster", before + str(mark()).encode() + rest))[0]

    return step


def marked(body: dict[str, Any], field: str) -> dict[str, Any]:
    first, *others = body["documents"]
    return body | {"documents": [first | {field: f"@@ {first[field]}"}, *others]}


def searches(data: Path) -> dict[str, Step]:
    bodies = [marked(body, "id") for body in requests(data / RESULTS)]
    return {"uncached": posting(bodies, serial.__next__), "cached": posting(bodies, str)}


def corpus(data: Path) -> Step:
    titles = unlabelled(read(data / "topics/stackoverflow.jsonl.gz"))
    return posting([marked({"documents": titles, "k": 20}, "id")], serial.__next__)


def show(name: str, tally: Tally, seconds: float) -> None:
    rate, statuses = len(tally.seconds) / seconds, dict(tally.statuses)
    print(
        f"{name:10} {rate:8.1f}/s  p50 {tally.ms(0.5):.2f} ms  p99 {tally.ms(0.99):.2f} ms",
        statuses,
    )


async def throughput(server: Corymb, data: Path, seconds: float) -> None:
    rates = {}
    for name, step in searches(data).items():
        await repeat(server.port, step, after(1), CLIENTS)
        tally = await repeat(server.port, step, after(seconds), CLIENTS)
        show(name, tally, seconds)
        rates[name] = len(tally.seconds) / seconds
    if Peers.carrot2:
        lingo_ms = run_carrot2("time", "Lingo", data / RESULTS)[0]["median_ms"]
        allowed = len(os.sched_getaffinity(0)) * 1000 / lingo_ms
        print(f"lingo      {allowed:8.1f}/s  x_lingo {rates['uncached'] / allowed:.2f}")


async def overhead(server: Corymb, data: Path, seconds: float) -> None:
    bodies, steps = requests(data / RESULTS), searches(data)
    rounds: dict[str, list[float]] = {name: [] for name in ("library", *steps)}
    for _ in range(5):  # in turns, so that a change in the machine's speed falls on all alike
        times = [timed(lambda b=body: corymb.cluster(**b).to_dict())[0] for body in bodies * 5]
        rounds["library"].append(1000 * median(times))
        for name, step in steps.items():
            rounds[name].append((await repeat(server.port, step, after(seconds / 10))).ms(0.5))
    library, uncached, cached = map(median, rounds.values())
    print(f"library {library:.2f} ms  uncached {uncached:.2f} ms  cached {cached:.2f} ms")
    print(f"uncached/library {uncached / library:.2f}  cached/uncached {cached / uncached:.2f}")


async def beside(server: Corymb, data: Path, seconds: float) -> None:
    heavy, light, until = corpus(data), searches(data)["uncached"], after(seconds)
    tallies = await asyncio.gather(
        repeat(server.port, heavy, until, CLIENTS, pause=1), repeat(server.port, light, until)
    )
    for name, tally in zip(("heavy", "light"), tallies, strict=True):
        show(name, tally, seconds)


def memory_mib(server: Corymb) -> float:
    """Over all of the server's processes, with shared pages counted once."""
    assert server.process
    pids, kib = [server.process.pid], 0
    for pid in pids:
        pids += children(pid)
        kib += int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0])
    return kib / 1024


async def soak(server: Corymb, data: Path, seconds: float) -> None:
    bodies, choose = requests(data / RESULTS), random.Random(0)
    articles = cycle(unlabelled(read(data / "news/googlenews_t.jsonl.gz")))
    ids = cycle(range(ARTICLES_KEPT))

    def new_words() -> str:
        return " ".join("".join(choose.choices(ascii_lowercase, k=8)) for _ in range(20))

    async def write(client: Client) -> int:
        batch = [next(articles) | {"id": next(ids)} for _ in range(20)]
        return (await client.send(f"{COLLECTION}/documents", batch))[0]

    async def stories(client: Client) -> int:
        return (await client.send(f"{COLLECTION}/stories?limit=20"))[0]

    async def expand(client: Client) -> int:
        query = urlencode({"q": choose.choice(bodies)["query"]})
        return (await client.send(f"{COLLECTION}/expand?{query}"))[0]

    async def watch_memory() -> None:
        for _ in range(10):
            await asyncio.sleep(seconds / 10)
            print(f"{time.monotonic() - start:6.0f} s  {memory_mib(server):6.0f} MiB", flush=True)

    mix: dict[str, tuple[Step, int, float]] = {
        "uncached": (posting([marked(body, "text") for body in bodies], new_words), 4, 0),
        "cached": (searches(data)["cached"], 4, 0.005),
        "heavy": (corpus(data), 1, 1),
        "write": (write, 2, 0.1),
        "stories": (stories, 1, 0.5),
        "expand": (expand, 1, 0.1),
    }
    await write(Client(server.port))
    start, until = time.monotonic(), after(seconds)
    work = (repeat(server.port, step, until, *pace) for step, *pace in mix.values())
    _, *tallies = await asyncio.gather(watch_memory(), *work)
    for name, tally in zip(mix, tallies, strict=True):
        show(name, tally, seconds)
    if any(tally.statuses.keys() - {200, 503} for tally in tallies):
        raise SystemExit("Some answers were neither 200 nor 503.")


if __name__ == "__main__":
    runs = {run.__name__: run for run in (throughput, overhead, beside, soak)}
    line = parser(__doc__)
    line.add_argument("runs", nargs="+", choices=list(runs))
    line.add_argument("--seconds", type=float, default=10, help="of each measurement")
    line.add_argument("--redis", action="store_true", help="cache in a real Redis")
    arguments = line.parse_args()
    with ExitStack() as stack:
        settings = {"redis_url": stack.enter_context(Redis()).url} if arguments.redis else {}
        running = stack.enter_context(Corymb(**settings))
        for chosen in arguments.runs:
            asyncio.run(runs[chosen](running, arguments.data, arguments.seconds))
