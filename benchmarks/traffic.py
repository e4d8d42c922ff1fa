"""A lean HTTP client for load on a loopback server, so that the cores go to the server."""

import asyncio
import json
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import Any

UNREACHABLE = 0  # in place of a status: refused, reset or timed out
TIMEOUT = 60


class Client:
    """One connection, kept alive, and opened again when it breaks."""

    def __init__(self, port: int) -> None:
        self._port = port
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def send(self, path: str, body: Any = None) -> tuple[int, bytes]:
        """GET, or POST when there is a body."""
        data = (
            body if isinstance(body, bytes) else b"" if body is None else json.dumps(body).encode()
        )
        head = f"{'POST' if data else 'GET'} {path} HTTP/1.1\r\nHost: localhost\r\n"
        try:
            async with asyncio.timeout(TIMEOUT):
                self._streams = self._streams or await asyncio.open_connection(
                    "127.0.0.1", self._port
                )
                reader, writer = self._streams
                writer.write(f"{head}Content-Length: {len(data)}\r\n\r\n".encode() + data)
                reply = await reader.readuntil(b"\r\n\r\n")
                length = reply.partition(b"content-length:")[2].partition(b"\r")[0]
                answer = await reader.readexactly(int(length))
                if b"connection: close" in reply:
                    self.close()
                return int(reply[9:12]), answer
        except (OSError, EOFError):
            self.close()
            return UNREACHABLE, b""

    def close(self) -> None:
        if self._streams:
            self._streams[1].close()
        self._streams = None


class Tally:
    def __init__(self) -> None:
        self.statuses: Counter[int] = Counter()
        self.seconds: list[float] = []  # of each request that succeeded

    def ms(self, share: float) -> float:
        return 1000 * sorted(self.seconds or [float("nan")])[int(share * (len(self.seconds) - 1))]


async def repeat(
    port: int,
    step: Callable[[Client], Awaitable[int]],
    until: Callable[[], bool],
    clients: int = 1,
    pause: float = 0,
) -> Tally:
    """Has each client take `step`, which returns a status, again and again."""
    tally = Tally()

    async def one() -> None:
        client = Client(port)
        while not until():
            start = time.perf_counter()
            status = await step(client)
            tally.statuses[status] += 1
            if status == 200:
                tally.seconds.append(time.perf_counter() - start)
            if wait := pause if status == 200 else max(pause, 0.05):
                await asyncio.sleep(wait)
        client.close()

    await asyncio.gather(*(one() for _ in range(clients)))
    return tally


def after(seconds: float) -> Callable[[], bool]:
    end = time.monotonic() + seconds
    return lambda: time.monotonic() > end
