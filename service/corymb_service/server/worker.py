"""One worker process, from its fork to its exit."""

import os
import signal
import sys

import uvicorn
from gunicorn.arbiter import Arbiter
from gunicorn.workers.base import Worker as GunicornWorker

from corymb.errors import InputError
from corymb_service.server import SHUTDOWN_SECONDS
from corymb_service.server.background import Background
from corymb_service.server.front import Front
from corymb_service.server.helper import Helper
from corymb_service.server.warming import warm_after_fork


class Worker(GunicornWorker):  # type: ignore[misc]
    def load_wsgi(self) -> None:
        super().load_wsgi()
        # First, while this process has one thread and no connection.
        self._helper = Helper(self.wsgi, self.sockets)
        try:
            warm_after_fork(self.wsgi)
        except InputError as error:
            self.log.error("Cannot start: %s", error)
            sys.exit(Arbiter.WORKER_BOOT_ERROR)
        self._helper.wait_until_warm()

    def run(self) -> None:
        sys.setswitchinterval(0.001)  # a busy thread holds the others up for a millisecond at most
        background = Background(self.wsgi.store, self.wsgi.settings)
        config = uvicorn.Config(
            Front(self.wsgi, self._helper),
            interface="asgi3",
            # Not httptools, which drops the body of a request that offers `Upgrade: h2c`, as
            # Java's client does.
            http="h11",
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=75,  # longer than a proxy's, which would else reuse a closed socket
            timeout_graceful_shutdown=SHUTDOWN_SECONDS,
            callback_notify=self._check_in,
            timeout_notify=0,
        )
        self._server = uvicorn.Server(config)
        signal.signal(signal.SIGINT, self.handle_exit)
        signal.signal(signal.SIGQUIT, self._server.handle_exit)
        try:
            self._server.run(sockets=[listener.sock for listener in self.sockets])
        finally:
            self._helper.kill()
            background.stop()
            self.wsgi.store.close()
        os._exit(0)  # without waiting for a thread that outran the time to shut down

    async def _check_in(self) -> None:
        self.notify()
        # A helper can only be forked safely by a new worker, which the master then starts.
        is_broken = os.getppid() != self.ppid or not self._helper.alive()
        if is_broken or not self.alive:  # `alive` tells of a signal that came before Uvicorn ran
            self._server.should_exit = True
