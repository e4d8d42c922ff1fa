"""The look-ups of `Collection`. Each imports its numerics when it is first used."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from corymb.options.cluster import ClusterOptions, FieldOptions
from corymb.options.lookups import (
    RouteOptions,
    StoredExpansionOptions,
    StoredInterestOptions,
    WordOptions,
)
from corymb.results import Result
from corymb_service.store.collections import Store

if TYPE_CHECKING:
    from corymb.tasks.expansion.terms import Expansion
    from corymb.tasks.interests import Interests
    from corymb.tasks.words import WordClusters


class Lookups:
    """The options of these methods are declared in `corymb.options.lookups`."""

    name: str
    store: Store

    def expand(self, query: str, **options: Any) -> "Expansion":
        """The query with related words added, and its senses if it is ambiguous."""
        from corymb.tasks.expansion import expand_in
        from corymb_service.lookups.indexes import INDEXES

        checked = StoredExpansionOptions.parse(options | {"q": query})
        with INDEXES.current(self.store, self.store.state(self.name)) as mirror:
            return expand_in(mirror.index, checked.q, checked)

    def word_clusters(self, **options: Any) -> "WordClusters":
        """The vocabulary in groups, which also give a word's neighbours, and synonyms."""
        from corymb.tasks.words import WordClusters
        from corymb_service.lookups.indexes import INDEXES

        checked = WordOptions.parse(options)
        with INDEXES.current(self.store, self.store.state(self.name)) as mirror:
            key = checked.model_dump_json()
            return mirror.model(key, lambda: WordClusters(mirror.index, checked))

    def interests(self, read: Iterable[Any], **options: Any) -> "Interests":
        """The interests in what was `read` (ids or documents), and what else suits each."""
        from corymb_service.lookups.interests import interests

        return interests(self.store, self.name, read, StoredInterestOptions.parse(options))

    def route(self, documents: Iterable[Any], **options: Any) -> Result:
        """Classifies documents, with the stored ones that have a label as the examples."""
        from corymb_service.lookups.routing import classes

        checked = RouteOptions.parse(options)
        return classes(self.store, self.name, checked).route(documents, checked.fields)

    def cluster(self, **options: Any) -> Result:
        """Clusters the documents with the options of `corymb.cluster`, and saves the clusters."""
        from corymb_service.lookups.topics import cluster

        return cluster(self.store, self.name, ClusterOptions.parse(options))

    def clusters(self) -> Result:
        """The saved clusters. Documents that were stored since then are assigned to them."""
        from corymb_service.lookups.topics import current

        return current(self.store, self.name)

    def assign(self, documents: Iterable[Any], **options: Any) -> Result:
        """Puts documents in the saved clusters, without storing them or clustering again."""
        from corymb_service.lookups.topics import assign

        return assign(self.store, self.name, documents, FieldOptions.parse(options))
