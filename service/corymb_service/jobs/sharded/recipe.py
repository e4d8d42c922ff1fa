"""`corymb.cluster`, for documents that no process can hold."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from corymb.arrays import Ints
from corymb.clustering.bisecting import bisect
from corymb.clustering.cuts import cut
from corymb.clustering.goodness import most_groups
from corymb.clustering.methods import natural_k
from corymb.clustering.tree import Tree
from corymb.documents import Document
from corymb.options.cluster import ClusterOptions
from corymb.progress import milliseconds_since
from corymb.readers import Records
from corymb.results import Result, walk
from corymb.tasks.cluster import cluster_with
from corymb_service.jobs.sharded.corpus import ShardedCorpus
from corymb_service.jobs.sharded.labels import label
from corymb_service.jobs.sharded.table import ShardedTable
from corymb_service.jobs.sharded.vectors import vectorize

# `auto` groups better than bisecting alone, but needs all its documents on one worker.
WHOLE_DOCUMENTS = 200_000
WHOLE_CHARACTERS = 50_000_000
FEW_DOCUMENTS = 1000  # these are read in the light of each other, so they stay together


def obstacle(options: ClusterOptions) -> str | None:
    """The option, if any, that asks for more than bisecting k-means on TF-IDF can do in shards."""
    refused = {
        "method": options.method not in ("auto", "bisecting"),
        "vectors": options.vectors == "encoder",
        "embeddings": options.embeddings is not None,
        "depth": (options.depth or 1) > 1,
        "explain": options.explain,
        "distance": options.distance == "manhattan",
        "criterion": options.criterion == "description-length",
    }
    return next((name for name, is_refused in refused.items() if is_refused), None)


def cluster_shards(corpus: ShardedCorpus, options: ClusterOptions, start: float) -> Result:
    """The result's `documents` are only the representatives. `start` is when the reading began."""
    fits = len(corpus) <= WHOLE_DOCUMENTS and corpus.characters <= WHOLE_CHARACTERS
    if fits and (options.method == "auto" or len(corpus) <= FEW_DOCUMENTS):
        documents = corpus.documents(np.arange(len(corpus)))
        task = corpus.workers.submit(_whole, documents, query=corpus.reading.query, options=options)
        result: Result = corpus.workers.gather([task], "Clustering")[0]
    else:
        result = _in_shards(corpus, options.model_copy(update={"method": "bisecting"}))
    result.meta.update(shards=len(corpus.shards), cached=False, took_ms=milliseconds_since(start))
    return result


def _whole(documents: list[Document], query: str, options: ClusterOptions) -> Result:
    result = cluster_with(Records(documents, query), options)
    shown = {cluster.representative for cluster, _ in walk(result.clusters)}
    return replace(result, records=(), documents=[one for one in documents if one.id in shown])


def _in_shards(corpus: ShardedCorpus, options: ClusterOptions) -> Result:
    meta = {"vectors": "tfidf", "language": corpus.reading.language, "method": "bisecting"}
    row_of, originals, table = vectorize(corpus)
    if not table.count:
        return Result([], corpus.ids, meta)
    assignment, facts = _partition(table, options)
    return replace(label(corpus, row_of, originals, assignment, options), meta=meta | facts)


def _partition(table: ShardedTable, options: ClusterOptions) -> tuple[Ints, dict[str, Any]]:
    if options.k or options.split_depth or options.threshold is not None:
        tree = bisect(table, options.k or table.count, options)
        return cut(tree, tree.leaves), {}
    tree = bisect(table, most := most_groups(table.count), options)
    summed = _Summed(tree.merges, np.arange(tree.leaves), tree)
    k, criterion = natural_k(table.sparse_sums(tree.leaf_of, tree.leaves), summed, options, most)
    return cut(tree, k), {"criterion": criterion}


@dataclass(frozen=True, eq=False)
class _Summed(Tree):
    """A tree whose leaves each hold one row, the sum of theirs: all that goodness needs to know."""

    whole: Tree

    @cached_property
    def sizes(self) -> Ints:
        return self.whole.sizes
