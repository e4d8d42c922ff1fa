"""Faults under load, on real processes. None may lose a write, spoil an answer or last.

    uv run python benchmarks/faults.py [FAULT ...]

While a fault comes and goes, some clients store batches, and others cluster and compare each answer
with the library's. A fault fails the run if an acknowledged batch is missing, a batch is stored in
part, an answer is wrong, a status is neither 200 nor 503, or the service does not recover.
`full-disk` mounts a small tmpfs, so it needs root.
"""

import argparse
import asyncio
import json
import os
import signal
import subprocess
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import corymb
from servers import DIRECT, Corymb, Postgres, Redis, Server
from traffic import UNREACHABLE, Client, repeat

COLLECTION = "/v1/collections/faults"
BATCH = 10
FAULT_SECONDS = 3
RECOVERY_SECONDS = 30
DISK_MIB = 16


@contextmanager
def killed(server: Server) -> Iterator[None]:
    server.kill()
    yield
    server.start()  # as Docker or systemd would


@contextmanager
def frozen(server: Server) -> Iterator[None]:
    server.send(signal.SIGSTOP)
    yield
    server.send(signal.SIGCONT)


@contextmanager
def worker_killed(server: Server) -> Iterator[None]:
    os.kill(server.children()[0], signal.SIGKILL)
    yield


@contextmanager
def filled(folder: Path) -> Iterator[None]:
    with suppress(OSError):
        (folder / "ballast").write_bytes(bytes(DISK_MIB * 2**20))
    yield
    (folder / "ballast").unlink()


def small_disk(stack: ExitStack) -> Path:
    folder = stack.enter_context(TemporaryDirectory())
    subprocess.run(["mount", "-ttmpfs", f"-osize={DISK_MIB}m", "tmpfs", folder], check=True)
    stack.callback(subprocess.run, ["umount", folder])
    return Path(folder)


def arrange(fault: str, stack: ExitStack) -> tuple[Corymb, AbstractContextManager[None]]:
    redis = stack.enter_context(Redis())
    start: Callable[..., Corymb] = partial(Corymb, redis_url=redis.url)
    if fault == "full-disk":
        disk = small_disk(stack)
        return stack.enter_context(start(data_dir=disk)), filled(disk)
    if fault.endswith("-sqlite"):
        server = stack.enter_context(start())
        return server, killed(server)
    postgres = stack.enter_context(Postgres())
    server = stack.enter_context(start(database_url=postgres.url))
    return server, {
        "kill-worker": worker_killed(server),
        "kill-server": killed(server),
        "kill-redis": killed(redis),
        "freeze-redis": frozen(redis),
        "kill-postgres": killed(postgres),
    }[fault]


class Load:
    """Clients that know what each answer must be."""

    def __init__(self) -> None:
        example = list(corymb.example())
        self.cases = [{"documents": example[start:]} for start in range(10)]
        self.expected = [corymb.cluster(**case).to_dict()["clusters"] for case in self.cases]
        self.acknowledged: set[int] = set()
        self.wrong = 0
        self.latest = {"write": 0.0, "hit": 0.0}  # when the last that succeeded was sent
        self._numbers = count()

    async def write(self, client: Client) -> int:
        number, sent = next(self._numbers), time.monotonic()
        batch = [{"id": f"{number}-{n}", "text": f"note {number} " * 20} for n in range(BATCH)]
        status, _ = await client.send(f"{COLLECTION}/documents", batch)
        if status == 200:
            self.acknowledged.add(number)
            self.latest["write"] = sent
        return status

    async def cluster(self, client: Client) -> int:
        number, sent = next(self._numbers) % len(self.cases), time.monotonic()
        status, body = await client.send("/v1/cluster", self.cases[number])
        if status == 200:
            answer = json.loads(body)
            self.wrong += answer["clusters"] != self.expected[number]
            if answer["meta"]["cached"]:
                self.latest["hit"] = sent
        return status


async def endure(name: str, server: Corymb, fault: AbstractContextManager[None]) -> bool:
    load, over = Load(), asyncio.Event()

    def strike() -> float:
        """Seconds from the fault's end until both a write and a cache hit have succeeded."""
        time.sleep(1)
        with fault:
            time.sleep(FAULT_SECONDS)
        ended = time.monotonic()
        while min(load.latest.values()) < ended and time.monotonic() < ended + RECOVERY_SECONDS:
            time.sleep(0.02)
        recovery = time.monotonic() - ended
        time.sleep(1)
        return recovery

    striking = asyncio.ensure_future(asyncio.to_thread(strike))
    striking.add_done_callback(lambda _: over.set())
    recovery, writes, answers = await asyncio.gather(
        striking,
        repeat(server.port, load.write, over.is_set, clients=4, pause=0.03),
        repeat(server.port, load.cluster, over.is_set, clients=4, pause=0.005),
    )
    with DIRECT.open(f"{server.url}{COLLECTION}/export") as lines:
        stored = Counter(int(json.loads(line)["id"].split("-")[0]) for line in lines)
    lost = len(load.acknowledged - stored.keys())
    torn = sum(size != BATCH for size in stored.values())
    print(
        f"{name:18} lost {lost}  torn {torn}  wrong {load.wrong}  recovered in {recovery:.2f} s  "
        f"slowest answer {answers.ms(1):.0f} ms  writes {dict(writes.statuses)}  "
        f"answers {dict(answers.statuses)}",
        flush=True,
    )
    allowed = {200, 503, UNREACHABLE} if "server" in name or "worker" in name else {200, 503}
    unexpected = (writes.statuses + answers.statuses).keys() - allowed
    return not (lost or torn or load.wrong or unexpected) and recovery < RECOVERY_SECONDS


FAULTS = (
    *("kill-worker", "kill-server", "kill-server-sqlite", "kill-redis", "freeze-redis"),
    *("kill-postgres", "full-disk"),
)

if __name__ == "__main__":
    line = argparse.ArgumentParser(description=__doc__)
    line.add_argument("faults", nargs="*", help=f"any of: {', '.join(FAULTS)}; by default all")
    failed = []
    for chosen in line.parse_args().faults or FAULTS:
        with ExitStack() as running:
            if not asyncio.run(endure(chosen, *arrange(chosen, running))):
                failed.append(chosen)
    if failed:
        raise SystemExit(f"Failed: {', '.join(failed)}")
