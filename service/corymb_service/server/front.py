"""Takes each request in whole, then gives it to a lane that has room, or refuses it.

It runs on the event loop, where a slow client costs a socket and never a thread.
"""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable, Mapping
from contextvars import Context
from functools import partial
from typing import Any

from werkzeug.exceptions import HTTPException

from corymb_service.api.app import REFUSAL, App
from corymb_service.api.body import too_large
from corymb_service.api.routing import Route
from corymb_service.errors import UnavailableError
from corymb_service.server.helper import Helper
from corymb_service.server.lanes import HeavyLane, Lane, LightLane
from corymb_service.server.upload import Receive, Upload
from corymb_service.server.wsgi import Environ, Interrupted, Reply, environ_of, respond, set_body

Send = Callable[[dict[str, Any]], Awaitable[None]]

HEAVY_BYTES = 256 * 1024  # about 800 search results
USUAL_COMPRESSION = 8
RELEASED_SHARE = 0.02
BODIES_HELD = 4  # of the largest size, in each worker


class Front:
    def __init__(self, app: App, helper: Helper) -> None:
        self._app = app
        settings = app.settings
        self._largest = settings.max_body_bytes
        self._held = 0
        here = partial(respond, app)
        self._light = LightLane(here, settings.max_queued)
        self._stored = Lane(here, 16, settings.max_queued)
        self._open = Lane(here, 4, 256)
        self._heavy = HeavyLane(helper, settings)

    async def __call__(self, scope: Mapping[str, Any], receive: Receive, send: Send) -> None:
        environ, upload = environ_of(scope), Upload(receive)
        route = self._app.route_of(environ)
        try:
            await self._take_in(environ, route, upload)
            lane = self._lane(environ, route, upload.size)
            try:
                reply = await lane.answer(environ, upload)
            except Interrupted:  # it looked light, but is not
                reply = await self._heavy.answer(environ, upload)
        except ConnectionAbortedError:
            return
        except (HTTPException, UnavailableError) as refusal:
            lane, reply = self._open, respond(self._app, environ | {REFUSAL: refusal}, whole=True)
        finally:
            self._held -= upload.size
        # Connections that are kept alive may all have come to this worker. While it is crowded it
        # lets a few go, and looks away for a moment so that another worker takes them up.
        release = lane is self._light and lane.inside and random.random() < RELEASED_SHARE
        if release:
            reply.headers.append((b"connection", b"close"))
        await _send(reply, lane, upload, send)
        if release:  # after the loop's next turn, which writes the answer out
            asyncio.get_running_loop().call_soon(time.sleep, 0.001)

    async def _take_in(self, environ: Environ, route: Route | None, upload: Upload) -> None:
        declared = int(environ.get("CONTENT_LENGTH", 0))
        if declared > HEAVY_BYTES or "HTTP_TRANSFER_ENCODING" in environ:
            self._app.gate.identify(environ, "read" if route is None else route.needs)
        parts: list[bytes] = []
        while max(declared, upload.size) <= self._largest:
            if upload.complete:
                return set_body(environ, b"".join(parts))
            parts.append(await upload.read())
            upload.size += len(parts[-1])
            self._held += len(parts[-1])
            if upload.size > HEAVY_BYTES and self._held > BODIES_HELD * self._largest:
                raise UnavailableError("The server holds all the large bodies that it can.")
        raise too_large("The body", self._largest)

    def _lane(self, environ: Environ, route: Route | None, size: int) -> Lane:
        # /readyz may wait on the store, and /healthz must not wait behind it.
        if route is None or (route.needs == "open" and route.path != "/readyz"):
            return self._open
        if not route.standalone:
            return self._heavy if route.heavy else self._stored
        unpacked = size * (USUAL_COMPRESSION if "HTTP_CONTENT_ENCODING" in environ else 1)
        return self._heavy if unpacked > HEAVY_BYTES else self._light


async def _send(reply: Reply, lane: Lane, upload: Upload, send: Send) -> None:
    def part(body: bytes, more: bool) -> Awaitable[None]:
        return send({"type": "http.response.body", "body": body, "more_body": more})

    await send({"type": "http.response.start", "status": reply.status, "headers": reply.headers})
    if isinstance(reply.body, bytes):
        await part(reply.body, not upload.complete)
        if upload.complete:
            return
        await upload.discard()
    else:
        left = upload.departure()
        context = Context()  # the same for each step, whichever thread takes it
        try:
            while not left.done():
                chunk = await lane.run(context.run, next, reply.body, None)
                if chunk is None:
                    break
                await part(chunk, True)
        finally:
            left.cancel()
            await lane.run(context.run, reply.body.close)
    await part(b"", False)
