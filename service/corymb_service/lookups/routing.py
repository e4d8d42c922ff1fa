"""Routing, with a collection's labelled documents as the examples."""

from corymb.options.lookups import RouteOptions
from corymb.readers import Records
from corymb.readers.classes import known_labels
from corymb.tasks.routing import Classes
from corymb.vectors.index import Index
from corymb_service.lookups.indexes import INDEXES
from corymb_service.store.collections import Store
from corymb_service.store.view import View


def classes(store: Store, name: str, options: RouteOptions) -> Classes:
    key = options.model_dump_json(exclude={"fields"})
    with INDEXES.reading(store, name) as (mirror, view):
        return mirror.model(key, lambda: _learn(mirror.index, view, options))


def _learn(index: Index, view: View, options: RouteOptions) -> Classes:
    stored = list(view.entries())
    records = Records(entry.record for entry in stored)
    names: list[str | None] = [None] * len(index.ids)
    labels = known_labels(options.labels, [entry.id for entry in stored], records)
    for entry, label in zip(stored, labels, strict=True):
        names[index.slot_of[entry.number]] = label
    return Classes(index, names, options)
