"""Taking on subscriptions, and telling how they fare."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from corymb.errors import InputError
from corymb.readers.entries import Feed
from corymb.readers.opml import read_opml
from corymb_service.errors import NotFoundError
from corymb_service.feeds import polling
from corymb_service.feeds.fetch import PrivateAddressError
from corymb_service.feeds.reading import read_feed, text_of
from corymb_service.feeds.urls import checked_url, listed_in, masked, private_among
from corymb_service.settings import Settings
from corymb_service.store import subscriptions
from corymb_service.store.collections import Store, checked_name
from corymb_service.store.records import iso_time
from corymb_service.store.subscriptions import Subscription
from corymb_service.store.view import View


class Feeds:
    """One collection's subscriptions. Unless `trusted`, new ones must be public addresses."""

    def __init__(self, store: Store, name: str, settings: Settings, *, trusted: bool) -> None:
        self._store, self._name = store, checked_name(name)
        self._settings, self._trusted = settings, trusted

    def __iter__(self) -> Iterator[dict[str, Any]]:
        """Each subscription and its health, oldest first."""
        with self._store.reading(self._name) as view:
            return map(_describe, subscriptions.listed(view))

    def add(self, url: str) -> dict[str, Any]:
        """Subscribes and fetches at once. A feed that fails is kept, to be tried again."""
        url = checked_url(url)
        with suppress(NotFoundError), self._store.reading(self._name) as view:
            if (known := _named(view, url)[0]).is_paused:
                return _describe(known)
        outcome = polling.attempt(url, self._settings, trusted=self._trusted)
        if isinstance(outcome, PrivateAddressError):
            raise InputError(f"'url' is refused. {outcome}")
        with self._store.writing(self._name, create=True) as view:
            (added,) = subscriptions.subscribe(view, {url: None}, trusted=self._trusted)
            return _describe(polling.record(view, added, outcome, self._settings))

    def add_opml(self, text: str) -> dict[str, Any]:
        """Subscribes to each feed in the text of an OPML list, as `add_all` does."""
        return self.add_all(read_opml(text))

    def add_all(self, urls: Iterable[str] | Mapping[str, str]) -> dict[str, Any]:
        """Subscribes without fetching. Gives the `feeds`, and the URLs that were `refused`."""
        titles = urls if isinstance(urls, Mapping) else dict.fromkeys(_listed(urls), "")
        accepted, refused = self._sorted_out(titles)
        if refused and not accepted:
            raise InputError(f"Every feed is refused. {next(iter(refused.values()))}")
        return {
            "feeds": list(map(_describe, self._subscribe(accepted))),
            "refused": [{"url": masked(url), "error": why} for url, why in refused.items()],
        }

    def refresh(self, feeds: Iterable[str] | None = None) -> list[dict[str, Any]]:
        """Fetches all the feeds now, or those named by id or URL. Failures show in the answer."""
        with self._store.reading(self._name) as view:
            chosen = subscriptions.listed(view) if feeds is None else _named(view, feeds)
        checked = polling.check_all(self._store, self._name, chosen, self._settings)
        return list(map(_describe, checked))

    def gather(self, places: Iterable[str | Path]) -> list[dict[str, Any]]:
        """Reads URLs and files of feeds, OPML or URLs now, and tells how each feed fared.

        URLs become subscriptions, which is how the next fetch can be conditional.
        """
        titles: dict[str, str] = {}
        read = []
        for place in _listed(places):
            try:
                if "://" in place:
                    titles.setdefault(place, "")
                elif listed := listed_in(text := text_of(_contents(place))):
                    titles |= listed
                else:
                    read.append(self._add_file(place, read_feed(text)))
            except InputError as error:
                read.append(_unsubscribed(place, error=str(error)))
        accepted, refused = self._sorted_out(titles)
        read += [_unsubscribed(url, error=reason) for url, reason in refused.items()]
        if accepted:
            read += self.refresh([added.id for added in self._subscribe(accepted)])
        return read

    def remove(self, feeds: Iterable[str]) -> None:
        """Ends subscriptions, named by id or URL. Their articles stay."""
        with self._store.writing(self._name) as view:
            for subscription in _named(view, feeds):
                subscriptions.unsubscribe(view, subscription.id)

    def _sorted_out(self, titles: Mapping[str, str]) -> tuple[dict[str, str], dict[str, str]]:
        """The URLs that may be fetched with their titles, and the others with the reasons."""
        subscriptions.check_count(len(titles))
        accepted, refused = {}, {}
        for url, title in titles.items():
            try:
                accepted[checked_url(url)] = title
            except InputError as error:
                refused[url] = str(error)
        if not (self._trusted or self._settings.allow_private_feeds):
            for url in private_among(list(accepted)):
                del accepted[url]
                refused[url] = str(PrivateAddressError())
        return accepted, refused

    def _subscribe(self, titles: Mapping[str, str]) -> list[Subscription]:
        with self._store.writing(self._name, create=True) as view:
            return subscriptions.subscribe(view, titles, trusted=self._trusted)

    def _add_file(self, path: str, feed: Feed) -> dict[str, Any]:
        # Known by its title and site, so that each day's download of it may have another file name.
        with self._store.writing(self._name, create=True) as view:
            polling.add_entries(view, feed, f"{feed.home} {feed.title or path}")
        return _unsubscribed(path, title=feed.title, entries=len(feed.entries))


def _contents(path: str) -> bytes:
    try:
        return sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"{error.strerror}. A URL starts with https:// or http://.") from None


def _unsubscribed(place: str, **facts: Any) -> dict[str, Any]:
    """How a file fared, or a URL that is no use, in the shape of a subscription."""
    blank = dict.fromkeys(("id", "title", "error", "entries", "checked", "succeeded", "due"))
    failed = "error" in facts
    status = {"status": "failing" if failed else "ok", "failures": int(failed)}
    return {**blank, "url": masked(place), **status, **facts}


def _listed(names: Iterable[str | Path]) -> list[str]:
    return list(dict.fromkeys(map(str, [names] if isinstance(names, str | Path) else names)))


def _named(view: View, names: Iterable[str]) -> list[Subscription]:
    known = {name: one for one in subscriptions.listed(view) for name in (one.id, one.url)}
    try:
        return [known[name] for name in _listed(names)]
    except KeyError as error:
        raise NotFoundError(
            f"The collection {view.state.name!r} has no feed {masked(error.args[0])!r}."
        ) from None


def _describe(subscription: Subscription) -> dict[str, Any]:
    status = "failing" if subscription.error else "ok" if subscription.checked else "pending"
    return {
        "id": subscription.id,
        "url": masked(subscription.url),
        "title": subscription.title,
        "status": status,
        "error": subscription.error,
        "failures": subscription.failures,
        "entries": subscription.entries,
        "checked": iso_time(subscription.checked),
        "succeeded": iso_time(subscription.succeeded),
        "due": iso_time(subscription.due),
    }
