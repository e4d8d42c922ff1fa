"""The production server. Gunicorn keeps the workers alive, and Uvicorn speaks HTTP in each."""

import gc
import logging
import os
import shutil
import socket
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gunicorn.app.base import BaseApplication
from gunicorn.errors import HaltServer
from gunicorn.glogging import Logger

from corymb.errors import InputError
from corymb.threads import thread_count
from corymb_service.addresses import is_loopback
from corymb_service.logs import start_logging
from corymb_service.settings import Settings

if TYPE_CHECKING:
    from corymb_service.api import App

SHUTDOWN_SECONDS = 30

# The workers already fill the cores, and a pool of threads would not survive a fork.
_ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
    "JE_ARROW_MALLOC_CONF": "background_thread:false",  # scikit-learn may import PyArrow
}

log = logging.getLogger(__name__)


def serve(settings: Settings) -> None:
    """Serves until a signal ends it."""
    if not settings.api_keys and not is_loopback(settings.host):
        raise InputError(
            f"Listening on {settings.host} would open the service to the network. "
            "Set CORYMB_API_KEYS first, or stay on 127.0.0.1."
        )
    listener = _bind(settings.host, settings.port)
    start_logging(settings.log_level)
    _allow_many_connections()
    # In memory where there is such a place, so that a full disk cannot stop the workers.
    scratch = tempfile.mkdtemp(
        prefix="corymb-", dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None
    )
    os.environ.update(_ONE_THREAD, PROMETHEUS_MULTIPROC_DIR=scratch)  # read on import
    master = os.getpid()
    try:
        _Master(settings, _load(settings), listener, Path(scratch)).run()
    except HaltServer as error:  # escapes when a second worker fails to start; the log says why
        sys.exit(error.exit_status)
    finally:
        if os.getpid() == master:
            shutil.rmtree(scratch, ignore_errors=True)


def _bind(host: str, port: int) -> socket.socket:
    """Claims the port at once. Connections are refused until the service is warm."""
    host = host.strip("[]")
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        raise InputError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. --port chooses another."
        ) from None
    return listener


def _allow_many_connections() -> None:
    import resource

    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):  # macOS reports more than it grants
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


def _load(settings: Settings) -> "App":
    from corymb_service.api import App
    from corymb_service.server.warming import warm

    log.info("Warming up. The first start after an install also compiles, and takes longer.")
    app = App(settings)
    # Workers then share this memory, and a new one is ready at once. The system libraries of
    # macOS do not allow a fork after use, so there each process warms itself.
    if sys.platform == "linux":
        warm(app)
        gc.freeze()
    return app


class _Logger(Logger):  # type: ignore[misc]
    """Leaves Gunicorn's messages to the service's own handler."""

    def setup(self, cfg: object) -> None:
        self.error_log.propagate = True


class _Master(BaseApplication):  # type: ignore[misc]
    def __init__(
        self, settings: Settings, app: "App", listener: socket.socket, scratch: Path
    ) -> None:
        host = f"[{settings.host}]" if ":" in settings.host else settings.host
        self._app = app
        self._config: dict[str, Any] = {
            "bind": f"fd://{listener.detach()}",
            "workers": settings.workers or max(2, thread_count()),
            "worker_class": "corymb_service.server.worker.Worker",
            "worker_tmp_dir": str(scratch),
            "timeout": 300,  # of silence; a worker may have to download the encoder first
            "graceful_timeout": SHUTDOWN_SECONDS + 5,
            "logger_class": _Logger,
            "control_socket_disable": True,
            "when_ready": lambda _: log.info("Serving on http://%s:%d", host, settings.port),
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._config.items():
            self.cfg.set(name, value)

    def load(self) -> "App":
        return self._app
