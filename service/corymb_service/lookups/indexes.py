"""This process's indexes of collections, each brought up to date when it is used."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, Protocol, TypeVar

from corymb import progress
from corymb.text.detection import detect_language
from corymb.text.lexicon import Lexicon
from corymb.vectors.index import Index
from corymb_service.settings import Settings
from corymb_service.store.collections import Store
from corymb_service.store.view import Entry, State, View

BATCH = 10_000
LANGUAGE_SAMPLE = 200  # the oldest documents
MODELS_KEPT = 4
_SLACK = 1000  # empty slots that are never worth a rebuild


class Sized(Protocol):
    @property
    def nbytes(self) -> int: ...


Model = TypeVar("Model", bound=Sized)


class Mirror:
    """One collection's index, and the models that were made from it as it is now."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.nbytes = 0
        self.stamp = ""
        self.index: Index
        self._uid, self._revision, self._sampled = "", 0, 0
        self._models: dict[Hashable, Any] = {}

    def model(self, key: Hashable, make: Callable[[], Model]) -> Model:
        """What `make` gave for this key since the last write, or else gives now."""
        made: Model = self._models.pop(key, None) or make()
        self._models = dict([*self._models.items(), (key, made)][-MODELS_KEPT:])
        self._measure()
        return made

    def catch_up(self, view: View) -> None:
        """If a report of progress ends this early, the next call goes on from there."""
        state = view.state
        if self.stamp == state.stamp:
            return
        # A revision that went back, or came again with another stamp, is from a restored backup.
        followed = self._uid == state.uid and self._revision < state.revision
        self.stamp, self._models = "", {}
        entries = view.changes(self._revision, BATCH) if followed else []
        if not followed or self._is_spent(view, entries):
            self.index = Index(Lexicon(self._language(view)))
            self._uid, self._revision = state.uid, 0
            entries = view.changes(0, BATCH)
        while entries:
            if len(entries) == BATCH:
                progress.report("Indexing", self._revision, state.revision)
            self._apply(view, entries)
            entries = view.changes(self._revision, BATCH) if len(entries) == BATCH else []
        self.stamp = state.stamp
        self._measure()

    def _is_spent(self, view: View, changes: list[Entry]) -> bool:
        """Whether the index is mostly empty slots, or is in the wrong language now."""
        if len(self.index.ids) > 2 * view.state.size + _SLACK:
            return True
        if len(changes) < BATCH and all(entry.number > self._sampled for entry in changes):
            return False
        return self._language(view) != self.index.language

    def _language(self, view: View) -> str:
        sample = view.page(0, LANGUAGE_SAMPLE)
        self._sampled = sample[-1].number if len(sample) == LANGUAGE_SAMPLE else 1 << 62
        return detect_language([entry.document for entry in sample])

    def _apply(self, view: View, entries: list[Entry]) -> None:
        uid, self._uid = self._uid, ""  # an index that fails halfway is never used again
        changed = entries
        with progress.watch(lambda *_: None):
            while changed:
                documents = {e.number: None if e.record is None else e.document for e in changed}
                changed = view.by_numbers(self.index.update(documents))
        self._uid, self._revision = uid, entries[-1].revision
        self._measure()

    def _measure(self) -> None:
        self.nbytes = self.index.nbytes + sum(model.nbytes for model in self._models.values())


class Indexes:
    """Keeps the most recently used, as far as memory allows, and always the last one."""

    def __init__(self) -> None:
        self._mirrors: OrderedDict[Hashable, Mirror] = OrderedDict()
        self._lock = threading.Lock()

    @cached_property
    def capacity(self) -> int:
        """In bytes. A server sets it, since its settings may come from its own flags."""
        return Settings.load().index_bytes

    @property
    def nbytes(self) -> int:
        return sum(mirror.nbytes for mirror in list(self._mirrors.values()))

    @contextmanager
    def current(self, store: Store, state: State) -> Iterator[Mirror]:
        """The mirror at this state or a later one, for this thread alone."""
        with self._held(store, state) as mirror:
            if mirror.stamp != state.stamp:
                with store.reading(state.name) as view:
                    mirror.catch_up(view)
            yield mirror

    @contextmanager
    def reading(self, store: Store, name: str) -> Iterator[tuple[Mirror, View]]:
        """The mirror, and a view of the collection at the same moment."""
        with self._held(store, store.state(name)) as mirror, store.reading(name) as view:
            mirror.catch_up(view)
            yield mirror, view

    @contextmanager
    def _held(self, store: Store, state: State) -> Iterator[Mirror]:
        key = store.engine.url, state.uid  # a copy of a store has the same uids
        with self._lock:
            mirror = self._mirrors.setdefault(key, Mirror())
            self._mirrors.move_to_end(key)
        try:
            with mirror.lock:
                yield mirror
        finally:
            with self._lock:
                while len(self._mirrors) > 1 and self.nbytes > self.capacity:
                    self._mirrors.popitem(last=False)


INDEXES = Indexes()
