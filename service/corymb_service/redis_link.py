"""A connection to Redis that can never fail a request, nor hold one for long."""

import logging
import threading
import time
from collections.abc import Callable
from typing import TypeVar

from redis import Redis, ResponseError
from redis.backoff import NoBackoff
from redis.retry import Retry

from corymb.errors import InputError

Reply = TypeVar("Reply")

TIMEOUT = 0.2
PROBE_SECONDS = 0.25

log = logging.getLogger(__name__)


class RedisLink:
    """After one failure requests go without Redis, until a background probe finds it well."""

    def __init__(self, url: str) -> None:
        try:
            self._redis = Redis.from_url(
                url,
                socket_timeout=TIMEOUT,
                socket_connect_timeout=TIMEOUT,
                retry=Retry(NoBackoff(), 0),
            )
        except ValueError:  # whose message may quote a password
            raise InputError(
                "Setting 'redis_url' (CORYMB_REDIS_URL) takes a URL like redis://host:6379/0."
            ) from None
        self._outage = threading.Lock()

    @property
    def up(self) -> bool:
        return not self._outage.locked()

    def ask(self, command: Callable[[Redis], Reply]) -> Reply | None:
        """The command's reply, or None if Redis cannot give it now."""
        if not self.up:
            return None
        try:
            return command(self._redis)
        except ResponseError:  # alive, but full, read-only, or the key holds another type
            return None
        except Exception as error:  # a peer that is not Redis makes the client raise anything
            if self._outage.acquire(blocking=False):
                log.warning("Redis is unavailable (%s); going on without it", type(error).__name__)
                threading.Thread(target=self._await_recovery, daemon=True).start()
            return None

    def _await_recovery(self) -> None:
        self._redis.connection_pool.disconnect(inuse_connections=False)
        while not self._answers():
            time.sleep(PROBE_SECONDS)
        self._outage.release()
        log.info("Redis is back")

    def _answers(self) -> bool:
        try:
            return bool(self._redis.ping())
        except Exception:
            return False
