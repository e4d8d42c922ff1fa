"""Counts one key's requests in a minute that starts with the first of them."""

import hashlib
import math
import mmap
import time
from typing import Any

from redis import Redis
from werkzeug.exceptions import TooManyRequests

from corymb_service.redis_link import RedisLink

WINDOW_SECONDS = 60


class Rate:
    def __init__(self, secret: bytes, limit: int, redis: RedisLink | None) -> None:
        self._name = f"corymb:rate:{hashlib.sha256(secret).hexdigest()[:16]}"
        self._limit, self._redis = limit, redis
        # The window's end and its count, in memory that forked workers share. There is no lock,
        # which a killed worker could keep for ever: a race loses one count at worst.
        self._shared = memoryview(mmap.mmap(-1, 16)).cast("d")

    def count(self) -> None:
        """Raises past the limit, by this server's count or by that of all replicas."""
        now = time.monotonic()
        if now >= self._shared[0]:
            self._shared[1], self._shared[0] = 0, now + WINDOW_SECONDS
        self._shared[1] += 1
        used, seconds_left = self._shared[1], self._shared[0] - now
        if used <= self._limit and self._redis and (reply := self._redis.ask(self._count_shared)):
            _, used, seconds_left = reply
        if used > self._limit:
            raise TooManyRequests(
                f"This key is over its limit of {self._limit} requests a minute (rate_per_minute).",
                retry_after=max(1, math.ceil(seconds_left)),
            )

    def _count_shared(self, redis: Redis) -> Any:
        steps = redis.pipeline()
        steps.set(self._name, 0, ex=WINDOW_SECONDS, nx=True)
        steps.incr(self._name)
        steps.ttl(self._name)
        return steps.execute()
