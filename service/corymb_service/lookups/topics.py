"""A collection's topics: clustered on request, saved, and given new documents as they are."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import sqlalchemy as sa

from corymb.documents import DocumentId
from corymb.options.cluster import ClusterOptions, FieldOptions
from corymb.options.lookups import RouteOptions
from corymb.results import Cluster, Result
from corymb.tasks.cluster import cluster_with
from corymb.tasks.routing import Classes
from corymb_service.errors import ConflictError, NotFoundError
from corymb_service.lookups.indexes import INDEXES, Mirror
from corymb_service.store.collections import Store
from corymb_service.store.records import decode, digest, encode, id_text
from corymb_service.store.schema import saved_clusters
from corymb_service.store.view import State, View

LEAST_FIT = 0.04  # for topics that left some documents out


class Topics:
    """The saved clusters, and a classifier from those of their members that are unchanged."""

    def __init__(self, mirror: Mirror, view: View) -> None:
        row = _saved(view, "revision", "result")
        self.saved = Result.from_dict(decode(row.result))
        later = view.changes(row.revision, view.state.revision)
        self.changed = {id_text(entry.id) for entry in later}
        self.arrivals = {entry.number: entry.id for entry in later if entry.record is not None}
        self.least_fit = LEAST_FIT if self.saved.unclustered else 0
        topic_of = {
            id_text(member): topic.id
            for topic in reversed(self.saved.clusters)
            for member in self.kept(topic.documents)
        }
        names = [topic_of.get(id_text(member)) for member in mirror.index.ids]
        self.classes = Classes(mirror.index, names, RouteOptions()) if topic_of else None
        self.nbytes = 4 * len(row.result) + 200 * len(later)
        self.nbytes += self.classes.nbytes if self.classes else 0

    def kept(self, members: list[DocumentId]) -> list[DocumentId]:
        return [member for member in members if id_text(member) not in self.changed]

    def updated(self, topics: list[Cluster], added: dict[str, list[DocumentId]]) -> list[Cluster]:
        """The topics without the documents that changed, and with those `added`."""
        current = []
        for topic in topics:
            kept = self.kept(topic.documents)
            members = kept + added.get(topic.id, [])
            if len(kept) == len(members) == topic.size:
                current.append(topic)
            elif members:
                best = topic.representative if topic.representative in members else members[0]
                children = self.updated(topic.children, {})
                about = topic.id, topic.label, topic.terms, topic.score
                current.append(Cluster(*about, best, members, children, topic.weights))
        return current


def cluster(store: Store, name: str, options: ClusterOptions) -> Result:
    """Clusters the collection and saves the result, unless just that is saved already."""
    with store.reading(name) as view:
        state = view.state
        if view.connection.scalar(view.select(saved_clusters, "key")) == _key(state, options):
            result = Result.from_dict(decode(_saved(view, "result").result))
            result.meta["cached"] = True
            return result
        stored = list(items(view, options))
    result = cluster_with(stored, options)
    save(store, state, options, result)
    return result


def items(view: View, options: ClusterOptions) -> Iterator[Any]:
    """The documents to cluster: as they were read when stored, unless the options name fields."""
    by_name = options.fields or isinstance(options.embeddings, str)
    return (entry.record if by_name else entry.document for entry in view.entries())


def save(store: Store, state: State, options: ClusterOptions, result: Result) -> None:
    """Makes a result, which was found at this state, the collection's topics."""
    result.meta["revision"] = state.revision
    values = {
        "key": _key(state, options),
        "revision": state.revision,
        "result": encode(result.to_dict()),
    }
    with store.writing(state.name) as view:
        if view.state.uid != state.uid:
            raise ConflictError(f"The collection {state.name!r} was dropped meanwhile.")
        own = saved_clusters.c.collection_id == state.id
        view.connection.execute(saved_clusters.delete().where(own))
        view.connection.execute(saved_clusters.insert(), values | {"collection_id": state.id})


def saved_key(store: Store, name: str) -> tuple[str, str]:
    """Changes whenever `current` or `assign` may answer otherwise."""
    with store.reading(name) as view:
        return view.state.stamp, _saved(view, "key").key


def current(store: Store, name: str) -> Result:
    """The saved topics, less the documents that have gone and with those that have come."""
    with store.reading(name) as view:
        row = _saved(view, "revision", "result")
        if row.revision == view.state.revision:
            return Result.from_dict(decode(row.result))
    with INDEXES.reading(store, name) as (mirror, view):
        topics = _topics(mirror, view)
        slots = np.array([mirror.index.slot_of[number] for number in topics.arrivals], np.intp)
        found: list[str | None] = [None] * len(slots)
        if classes := topics.classes:
            numbers, _ = classes.classify(mirror.index, topics.least_fit, slots)
            found = [classes.names[number] if number >= 0 else None for number in numbers.tolist()]
    added: dict[str, list[DocumentId]] = {}
    unclustered = topics.kept(topics.saved.unclustered)
    for arrival, topic in zip(topics.arrivals.values(), found, strict=True):
        (added.setdefault(topic, []) if topic else unclustered).append(arrival)
    return Result(
        topics.updated(topics.saved.clusters, added), unclustered, dict(topics.saved.meta)
    )


def assign(store: Store, name: str, documents: Iterable[Any], options: FieldOptions) -> Result:
    """Puts documents in the saved topics, and stores nothing."""
    with INDEXES.reading(store, name) as (mirror, view):
        topics = _topics(mirror, view)
    if not topics.classes:
        raise ConflictError(f"No document is left in the topics of {name!r}. Cluster it again.")
    result = topics.classes.route(documents, options.fields, topics.least_fit)
    saved = {topic.id: topic for topic in topics.saved.clusters}
    named = [replace(c, label=saved[c.id].label, terms=saved[c.id].terms) for c in result.clusters]
    return replace(result, clusters=named, meta=result.meta | {"task": "assign"})


def _key(state: State, options: ClusterOptions) -> str:
    return digest(state.stamp, options.model_dump())


def _topics(mirror: Mirror, view: View) -> Topics:
    return mirror.model(_saved(view, "key").key, lambda: Topics(mirror, view))


def _saved(view: View, *names: str) -> sa.Row[Any]:
    if (row := view.connection.execute(view.select(saved_clusters, *names)).first()) is None:
        raise NotFoundError(
            f"The collection {view.state.name!r} has no topics yet. Cluster it first."
        )
    return row
