"""The main job: documents in, labelled groups out."""

import time
from collections.abc import Iterable, Sequence
from typing import Any

from corymb.arrays import Ints
from corymb.clustering.methods import levels as levels_below
from corymb.clustering.methods import partition
from corymb.labels.rules import Rule
from corymb.options.base import takes
from corymb.options.cluster import ClusterOptions
from corymb.progress import milliseconds_since
from corymb.results import Result
from corymb.tasks.assemble import assemble
from corymb.tasks.prepare import prepare
from corymb.tasks.search import LONGEST_RESULT_LIST, group_results, longest_list
from corymb.tasks.topics import group_topics
from corymb.tasks.views import for_method


@takes(ClusterOptions)
def cluster(documents: Iterable[Any], options: ClusterOptions) -> Result:
    """Groups strings or records by topic, and names the groups.

    Give `query` for search results, and `k` if you know how many groups you want.
    """
    return cluster_with(documents, options)


def cluster_with(
    documents: Iterable[Any], options: ClusterOptions, rules: Sequence[Rule] = ()
) -> Result:
    """`cluster`, for checked options and with more rules for labels."""
    start = time.perf_counter()
    prepared = prepare(documents, options)
    if options.method == "auto" and options.threshold is not None:
        # A threshold is a plain cosine, which only a plain tree can be cut at.
        method = "average" if len(prepared.corpus) <= LONGEST_RESULT_LIST else "bisecting"
        options = options.model_copy(update={"method": method})
    memberships = None
    meta: dict[str, Any] = {"method": options.method}
    if not len(prepared.corpus):
        levels: list[Ints] = [prepared.originals]
    elif options.method == "auto":
        is_list = len(prepared.corpus) <= longest_list(prepared, options.k)
        levels, meta = (group_results if is_list else group_topics)(prepared, options)
    else:
        prepared = for_method(prepared, options)
        found = partition(prepared.rows, options)
        levels = levels_below(prepared.rows, options, found, options.depth or 1)
        memberships, meta = found.memberships, meta | found.facts
    result = assemble(prepared, levels, options, meta, memberships, rules)
    result.meta["took_ms"] = milliseconds_since(start)
    return result
