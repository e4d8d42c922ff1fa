"""A request's body as it arrives."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any

from werkzeug.exceptions import RequestTimeout

Receive = Callable[[], Awaitable[Mapping[str, Any]]]

SILENCE_SECONDS = 30
DISCARD_SECONDS = 10


class Upload:
    def __init__(self, receive: Receive) -> None:
        self._receive = receive
        self.size = 0
        self.complete = False

    async def read(self) -> bytes:
        try:
            async with asyncio.timeout(SILENCE_SECONDS):
                message = await self._receive()
        except TimeoutError:
            self.complete = True
            raise RequestTimeout(f"The body stalled for {SILENCE_SECONDS} seconds.") from None
        if message["type"] == "http.disconnect":
            raise ConnectionAbortedError
        self.complete = not message["more_body"]
        part: bytes = message["body"]
        return part

    def departure(self) -> asyncio.Future[Any]:
        """Once the body is read: a future that is done when the client has gone."""
        return asyncio.ensure_future(self._receive())

    async def discard(self) -> None:
        """Many clients read no answer until they have sent everything, and a close resets them."""
        with suppress(TimeoutError, ConnectionAbortedError):
            async with asyncio.timeout(DISCARD_SECONDS):
                while not self.complete:
                    await self.read()
