"""Expansion, word clusters and routing, from what a collection holds now."""

from collections.abc import Iterable
from typing import Any

from corymb.options.lookups import RouteOptions, StoredExpansionOptions, WordOptions
from corymb.readers import Records
from corymb.readers.classes import known_labels
from corymb.results import Result
from corymb.tasks.expansion import expand_in
from corymb.tasks.expansion.terms import Expansion
from corymb.tasks.routing import Classes
from corymb.tasks.words import WordClusters
from corymb.vectors.index import Index
from corymb_service.lookups.indexes import Indexes
from corymb_service.store.collections import State, Store, View


def expand(
    store: Store, indexes: Indexes, state: State, options: StoredExpansionOptions
) -> Expansion:
    with indexes.current(store, state) as mirror:
        return expand_in(mirror.index, options.q, options)


def word_clusters(
    store: Store, indexes: Indexes, state: State, options: WordOptions
) -> WordClusters:
    key = options.model_dump_json(include=set(WordOptions.model_fields))
    with indexes.current(store, state) as mirror:
        return mirror.model(key, lambda: WordClusters(mirror.index, options))


def route(
    store: Store, indexes: Indexes, name: str, documents: Iterable[Any], options: RouteOptions
) -> Result:
    """The stored documents that have a label are the examples."""
    key = options.model_dump_json(exclude={"fields"})
    with indexes.reading(store, name) as (mirror, view):
        classes = mirror.model(key, lambda: _learn(mirror.index, view, options))
    return classes.route(documents, options.fields)


def _learn(index: Index, view: View, options: RouteOptions) -> Classes:
    stored = list(view.entries())
    records = Records(entry.record for entry in stored)
    names: list[str | None] = [None] * len(index.ids)
    labels = known_labels(options.labels, [entry.id for entry in stored], records)
    for entry, label in zip(stored, labels, strict=True):
        names[index.slot_of[entry.number]] = label
    return Classes(index, names, options)
