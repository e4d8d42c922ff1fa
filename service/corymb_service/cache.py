"""Answers that can be computed again, kept in Redis or else in the process."""

import hashlib
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, Protocol

import xxhash
from cachetools import TTLCache
from redis import Redis

import corymb
from corymb_service.redis_link import RedisLink
from corymb_service.settings import MIB, Settings

LARGEST_ENTRY = 8 * MIB
_CLAIMED = b"claimed"
_ENTRY_OVERHEAD = 400  # bytes that Python spends on a key and its links


class Shelf(Protocol):
    """Keeps bytes for a while. It is thread-safe, never raises, and may forget at any time."""

    def get(self, key: str, patience: float) -> bytes | None:
        """The value, waiting up to `patience` seconds if another process is computing it."""

    def put(self, key: str, value: bytes | None) -> None:
        """Follows every miss. None says that there is nothing to keep."""


class MemoryShelf:
    def __init__(self, capacity: int, seconds: int) -> None:
        self._lock = threading.Lock()
        self._entries: TTLCache[str, bytes] = TTLCache(
            capacity, seconds, getsizeof=lambda value: len(value) + _ENTRY_OVERHEAD
        )

    def get(self, key: str, patience: float) -> bytes | None:
        with self._lock:
            return self._entries.get(key)

    def put(self, key: str, value: bytes | None) -> None:
        if value and len(value) + _ENTRY_OVERHEAD <= self._entries.maxsize:
            with self._lock:
                self._entries[key] = value


class RedisShelf:
    """Each entry starts with a checksum, so one that is cut off or not ours is a miss."""

    def __init__(self, link: RedisLink, seconds: int) -> None:
        self._link, self._seconds = link, seconds

    def get(self, key: str, patience: float) -> bytes | None:
        def read_or_claim(redis: Redis) -> Any:
            # Two steps, so that a frozen Redis is sent no claim to act on when it thaws.
            entry = redis.get(key)
            if entry is None and not redis.set(key, _CLAIMED, px=int(1000 * patience), nx=True):
                return _CLAIMED
            return entry

        started = time.monotonic()
        while (entry := self._link.ask(read_or_claim)) == _CLAIMED:
            waited = time.monotonic() - started
            if waited > patience:
                return None
            time.sleep(0.002 + waited / 10)
        if not isinstance(entry, bytes):
            return None
        checksum, value = entry[:8], entry[8:]
        return value if checksum == _checksum(key, value) else None

    def put(self, key: str, value: bytes | None) -> None:
        if value is None:
            self._link.ask(lambda redis: redis.delete(key))
        else:
            entry = _checksum(key, value) + value
            self._link.ask(lambda redis: redis.set(key, entry, ex=self._seconds))


def _checksum(key: str, value: bytes) -> bytes:
    return xxhash.xxh3_64_digest(key.encode() + value)


class Cache:
    def __init__(self, settings: Settings, redis: RedisLink | None) -> None:
        self._salt = f"{corymb.__version__} {settings.encoder}".encode()
        self._keeps = settings.cache_seconds > 0
        self._shelf: Shelf = (
            RedisShelf(redis, settings.cache_seconds)
            if redis
            else MemoryShelf(settings.cache_bytes, settings.cache_seconds)
        )
        self._lock = threading.Lock()
        self._running: dict[str, Future[bytes]] = {}

    def key(self, *parts: bytes) -> str:
        """Covers `parts`, the release and the settings that shape an answer."""
        digest = hashlib.sha256()  # not a faster hash: callers must not be able to forge a key
        for part in (self._salt, *parts):
            digest.update(len(part).to_bytes(8))
            digest.update(part)
        return f"corymb:answer:{digest.hexdigest()}"

    def fetch(self, key: str, compute: Callable[[], bytes], patience: float) -> tuple[bytes, bool]:
        """The answer, and whether it was there. Callers that overlap share one computation."""
        if not self._keeps:
            return compute(), False
        own: Future[bytes] = Future()
        with self._lock:
            first = self._running.setdefault(key, own)
        if first is not own:
            return first.result(), True
        try:
            value, hit = self._look_up(key, compute, patience)
        except BaseException as error:
            own.set_exception(error)
            raise
        finally:
            with self._lock:
                del self._running[key]
        own.set_result(value)
        return value, hit

    def _look_up(
        self, key: str, compute: Callable[[], bytes], patience: float
    ) -> tuple[bytes, bool]:
        value = self._shelf.get(key, patience)
        if value is not None:
            return value, True
        try:
            value = compute()
            return value, False
        finally:
            self._shelf.put(key, value if value and len(value) <= LARGEST_ENTRY else None)
