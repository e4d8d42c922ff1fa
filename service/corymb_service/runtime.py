"""What one server process holds: settings, the cache, resources and background threads."""

import logging
import threading
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from corymb_service.cache import Cache
from corymb_service.redis_link import RedisLink
from corymb_service.settings import Settings

Resource = TypeVar("Resource")

RESTART_SECONDS = 2

log = logging.getLogger(__name__)


class Hook(NamedTuple):
    """Something to do in each worker. A routes module declares it with a decorator below."""

    kind: str
    function: Callable[["Runtime"], object]


def warmup(function: Callable[["Runtime"], object]) -> Hook:
    """Loads and compiles, before the server forks. It must leave no thread or connection."""
    return Hook("warmup", function)


def startup(function: Callable[["Runtime"], object]) -> Hook:
    """Runs in each process before it takes requests."""
    return Hook("startup", function)


def background(function: Callable[["Runtime"], object]) -> Hook:
    """Runs in a thread of each worker, until `runtime.stopping`. It starts again if it raises."""
    return Hook("background", function)


def readiness(function: Callable[["Runtime"], object]) -> Hook:
    """A check for `/readyz`, under the function's name. It raises if the part does not work."""
    return Hook("readiness", function)


class Runtime:
    def __init__(self, settings: Settings, hooks: list[Hook]) -> None:
        self.settings = settings
        self.redis = RedisLink(settings.redis_url) if settings.redis_url else None
        self.cache = Cache(settings, self.redis)
        self.stopping = threading.Event()
        self._hooks = hooks
        self._threads: list[threading.Thread] = []
        self._resources: dict[object, Any] = {}
        self._making: dict[object, threading.Lock] = {}

    def resource(self, make: Callable[[Settings], Resource]) -> Resource:
        """`make(settings)`, called once in this process. Its `close()`, if any, ends it."""
        if make not in self._resources:
            with self._making.setdefault(make, threading.Lock()):
                if make not in self._resources:
                    self._resources[make] = make(self.settings)
        made: Resource = self._resources[make]
        return made

    def hooks(self, kind: str) -> list[Callable[["Runtime"], object]]:
        return [hook.function for hook in self._hooks if hook.kind == kind]

    def warm(self) -> None:
        for warm in self.hooks("warmup"):
            warm(self)

    def prepare(self) -> None:
        """Readies a forked process. Warming again is quick, and makes the used pages its own."""
        self.warm()
        for start in self.hooks("startup"):
            start(self)

    def start(self) -> None:
        for work in self.hooks("background"):
            thread = threading.Thread(target=self._keep_running, args=[work], daemon=True)
            thread.start()
            self._threads.append(thread)

    def stop(self) -> None:
        self.stopping.set()
        for thread in self._threads:
            thread.join(RESTART_SECONDS)
        while self._resources:
            _, resource = self._resources.popitem()
            if hasattr(resource, "close"):
                resource.close()

    def _keep_running(self, work: Callable[["Runtime"], object]) -> None:
        while not self.stopping.is_set():
            try:
                work(self)
                return
            except Exception:
                log.exception("%s failed and will start again", work.__name__)
                self.stopping.wait(RESTART_SECONDS)
