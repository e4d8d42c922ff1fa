"""A worker's second process. Heavy requests run there, so that they cannot hold up light ones."""

import logging
import mmap
import os
import signal
import socket
import threading
from collections.abc import Iterable
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection

from corymb.errors import InputError
from corymb_service.api import App
from corymb_service.errors import UnavailableError
from corymb_service.server.warming import warm_after_fork
from corymb_service.server.wsgi import Environ, Interrupted, Reply, interruptible, respond

NICENESS = 5

log = logging.getLogger(__name__)


class Helper:
    def __init__(self, app: App, listeners: Iterable[socket.socket]) -> None:
        self._pipe, far_end = Pipe()
        self._running: Environ | None = None
        self._lock = threading.Lock()
        self._unwanted = mmap.mmap(-1, 1)  # a flag that both processes see
        self._pid = os.fork()
        if not self._pid:
            try:
                self._pipe.close()
                for listener in listeners:
                    listener.close()
                _serve(app, far_end, self._unwanted)
            except (EOFError, ConnectionError, InputError):
                pass  # the worker is gone, or it reports the same wrong setting
            except Exception:
                log.exception("The process for heavy requests failed")
            finally:
                os._exit(0)
        far_end.close()

    def wait_until_warm(self) -> None:
        self._pipe.recv()

    def respond(self, environ: Environ) -> Reply:
        """Has the helper answer a request. One thread at a time may call this."""
        with self._lock:
            self._running, self._unwanted[0] = environ, False
        try:
            self._pipe.send(environ)
            reply: Reply = self._pipe.recv()
        except (EOFError, OSError):
            raise UnavailableError(
                "The process that ran this request ended, perhaps for lack of memory."
            ) from None
        finally:
            self._running = None
        return reply

    def abandon(self, environ: Environ) -> None:
        """Stops the work on this request, if it is the one that runs."""
        with self._lock:
            if self._running is environ:
                self._unwanted[0] = True

    def alive(self) -> bool:
        with suppress(ChildProcessError):
            return os.waitpid(self._pid, os.WNOHANG)[0] == 0
        return False

    def kill(self) -> None:
        if self.alive():
            os.kill(self._pid, signal.SIGKILL)
            os.waitpid(self._pid, 0)


def _serve(app: App, pipe: Connection, unwanted: mmap.mmap) -> None:
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGQUIT):
        signal.signal(number, signal.SIG_IGN)  # the worker says when its requests are finished
    os.nice(NICENESS)
    warm_after_fork(app)
    pipe.send(None)
    while True:
        try:
            pipe.send(
                respond(app, interruptible(pipe.recv(), lambda: bool(unwanted[0])), whole=True)
            )
        except Interrupted:
            pipe.send(None)
