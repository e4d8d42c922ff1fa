"""Fetching subscriptions, now or as they fall due, and storing what they bring."""

import logging
import random
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from corymb.errors import InputError
from corymb.progress import report
from corymb.readers.entries import Feed, as_record
from corymb_service.errors import NotFoundError, UnavailableError
from corymb_service.feeds.fetch import Download, FetchError, fetch
from corymb_service.feeds.identity import lasting_ids
from corymb_service.feeds.reading import read_feed, text_of
from corymb_service.settings import Settings
from corymb_service.store import subscriptions
from corymb_service.store.collections import Store
from corymb_service.store.records import pack
from corymb_service.store.subscriptions import Subscription
from corymb_service.store.view import DAY, View

AT_ONCE = 16
USUAL_INTERVAL = 900
_TICK_SECONDS = 2
_STORING_SECONDS = 90  # what a lease allows beyond the fetch

log = logging.getLogger(__name__)


class Fetched(NamedTuple):
    download: Download
    feed: Feed | None  # None if it has not changed


def attempt(
    url: str, settings: Settings, *, trusted: bool, known: Subscription | None = None
) -> Fetched | FetchError:
    """Downloads and reads a feed. Failure is an outcome like any other."""
    try:
        download = fetch(
            url,
            seconds=settings.feed_timeout_seconds,
            allow_private=trusted or settings.allow_private_feeds,
            etag=known.etag if known else None,
            last_modified=known.last_modified if known else None,
        )
        if download.body is None:
            return Fetched(download, None)
        return Fetched(download, read_feed(text_of(download.body, download.charset), download.url))
    except FetchError as error:
        return error
    except InputError as error:
        return FetchError(str(error))


def add_entries(view: View, feed: Feed, origin: str) -> None:
    """An entry's id is unique only within its feed. What was deleted here does not come back."""
    ids = lasting_ids(feed.entries, origin, partial(subscriptions.ids_starting, view))
    view.add(pack(map(as_record, feed.entries, ids)), revive=False)


def record(
    view: View, subscription: Subscription, outcome: Fetched | FetchError, settings: Settings
) -> Subscription:
    """Stores the entries with the feed's health and validators, so neither outruns the other."""
    now, interval = time.time(), settings.feed_poll_seconds or USUAL_INTERVAL
    health: dict[str, Any]
    if isinstance(outcome, FetchError):
        failures = subscription.failures + 1
        wait = max(interval, min(interval * 2 ** min(failures, 20), DAY))
        not_before = now + outcome.retry_after if outcome.retry_after else None
        health = {"failures": failures, "error": str(outcome), "not_before": not_before}
    else:
        wait, not_before = interval, None
        health = {"failures": 0, "error": None, "not_before": None, "succeeded": now}
        health |= {"etag": outcome.download.etag, "last_modified": outcome.download.last_modified}
        if feed := outcome.feed:
            add_entries(view, feed, subscription.url)
            health |= {"title": subscriptions.storable(feed.title), "entries": len(feed.entries)}
    # The jitter spreads out feeds that were added together.
    due = max(now + wait * random.uniform(1, 1.1), not_before or 0)
    return subscriptions.update(view, subscription, checked=now, due=due, **health)


def check(store: Store, name: str, subscription: Subscription, settings: Settings) -> Subscription:
    """Fetches one subscription now, unless its server has asked for a pause."""
    if subscription.is_paused:
        return subscription
    outcome = attempt(subscription.url, settings, trusted=subscription.trusted, known=subscription)
    with suppress(NotFoundError), store.writing(name) as view:
        current = subscriptions.find(view, subscription.id)
        if current and current.added == subscription.added:  # else it was removed meanwhile
            return record(view, current, outcome, settings)
    return subscription


def check_all(
    store: Store, name: str, chosen: Sequence[Subscription], settings: Settings
) -> list[Subscription]:
    checked: list[Subscription] = []
    with ThreadPoolExecutor(AT_ONCE) as pool:
        for subscription in pool.map(lambda one: check(store, name, one, settings), chosen):
            checked.append(subscription)
            report("Fetching feeds", len(checked), len(chosen))
    return checked


def poll(store: Store, settings: Settings, stopping: threading.Event) -> None:
    """Fetches what is due until told to stop. Any number of processes may poll one store."""
    free = threading.Semaphore(AT_ONCE)
    tick = min(_TICK_SECONDS, settings.feed_poll_seconds / 2)
    lease = settings.feed_timeout_seconds + _STORING_SECONDS
    available = True

    def work(name: str, subscription: Subscription) -> None:
        try:
            if error := check(store, name, subscription, settings).error:
                log.warning("Feed %s of %s failed. %s", subscription.id, name, error)
        except Exception:
            log.exception("Feed %s of %s was not stored", subscription.id, name)
        finally:
            free.release()

    while not stopping.wait(tick):
        try:
            while not stopping.is_set() and free.acquire(timeout=tick):
                free.release()  # only this thread takes places, so this one stays free
                if not (claimed := subscriptions.claim(store, lease)):
                    break
                free.acquire()
                threading.Thread(target=work, args=claimed, daemon=True).start()
            available = True
        except UnavailableError as error:
            if available:
                log.warning("Feeds are not being polled. %s", error)
            available = False
