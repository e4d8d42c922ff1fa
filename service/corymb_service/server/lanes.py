"""Where a worker's requests wait and run. A full lane refuses, and leaves the others free."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import xxhash

from corymb_service.errors import UnavailableError
from corymb_service.server.helper import Helper
from corymb_service.server.upload import Upload
from corymb_service.server.wsgi import Environ, Reply, interruptible
from corymb_service.settings import Settings

LIGHT_SECONDS = 0.2
LEAST_WEIGHT = 512 * 1024  # what a heavy request counts for, however small its body


class Lane:
    def __init__(self, respond: Callable[[Environ], Reply], threads: int, room: int) -> None:
        self._respond, self._room = respond, room
        self.inside = 0
        self._threads = ThreadPoolExecutor(threads)

    def run(self, work: Callable[..., Any], *arguments: Any) -> asyncio.Future[Any]:
        return asyncio.get_running_loop().run_in_executor(self._threads, work, *arguments)

    async def answer(self, environ: Environ, upload: Upload) -> Reply:
        if self.inside == self._room:
            raise _full("max_queued")
        self.inside += 1
        try:
            reply: Reply = await self.run(self._respond, environ)
            return reply
        finally:
            self.inside -= 1


class LightLane(Lane):
    """Raises `Interrupted` for a request that turns out to be heavy."""

    def __init__(self, respond: Callable[[Environ], Reply], room: int) -> None:
        def briefly(environ: Environ) -> Reply:
            end = time.thread_time() + LIGHT_SECONDS
            return respond(interruptible(environ, lambda: time.thread_time() > end))

        # More threads would only take turns at the interpreter. These cover the waits on Redis.
        super().__init__(briefly, 4, room)


class HeavyLane(Lane):
    """One request at a time, in the helper."""

    def __init__(self, helper: Helper, settings: Settings) -> None:
        super().__init__(helper.respond, 1, settings.max_queued)
        self._helper = helper
        self._capacity = settings.max_queued_bytes
        self._held: list[tuple[int, str, str, int]] = []

    async def answer(self, environ: Environ, upload: Upload) -> Reply:
        body = environ["wsgi.input"]
        body.seek(0)
        content = xxhash.xxh3_64_intdigest(body.getvalue())
        weight = max(upload.size, LEAST_WEIGHT)
        identity = weight, environ["PATH_INFO"], environ["QUERY_STRING"], content
        # A twin of a request that is ahead of it counts for nothing: its answer will be cached.
        # One may always wait behind the one that runs.
        different = {*self._held, identity}
        if len(different) > 2 and sum(held[0] for held in different) > self._capacity:
            raise _full("max_queued_bytes")
        self._held.append(identity)
        answer, left = asyncio.ensure_future(super().answer(environ, upload)), upload.departure()
        try:
            await asyncio.wait([answer, left], return_when=asyncio.FIRST_COMPLETED)
        finally:
            self._held.remove(identity)
            left.cancel()
        if answer.cancel():  # the client left
            self._helper.abandon(environ)
            raise ConnectionAbortedError
        return answer.result()


def _full(setting: str) -> UnavailableError:
    return UnavailableError(f"Too many requests are waiting ({setting}). Try again soon.")
