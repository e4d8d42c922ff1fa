"""The main job: documents in, labelled groups out."""

import time
from collections.abc import Iterable, Sequence
from typing import Any

from corymb.arrays import Ints
from corymb.clustering.cuts import nested
from corymb.clustering.methods import partition
from corymb.labels.rules import Rule
from corymb.options.base import takes
from corymb.options.cluster import ClusterOptions
from corymb.results import Result
from corymb.tasks.assemble import assemble
from corymb.tasks.prepare import Prepared, prepare
from corymb.tasks.search import group_results
from corymb.tasks.topics import group_topics

LONGEST_RESULT_LIST = 2000  # rows; result lists are grouped through their similarity matrix
_LONGEST_WITHOUT_QUERY = 500
_LONGEST_WITH_K = 200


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
    memberships = None
    meta: dict[str, Any] = {"method": options.method}
    if not len(prepared.corpus):
        levels: list[Ints] = [prepared.originals]
    elif options.method == "auto":
        recipe = group_results if _is_result_list(prepared, options) else group_topics
        levels, meta = recipe(prepared, options)
    else:
        found = partition(prepared.rows, options)
        levels, memberships, meta = [found.assignment], found.memberships, meta | found.facts
        if found.tree and options.depth:
            levels = nested(found.tree, options.depth, int(found.assignment.max()) + 1)
    result = assemble(prepared, levels, options, meta, memberships, rules)
    result.meta["took_ms"] = round(1000 * (time.perf_counter() - start), 1)
    return result


def _is_result_list(prepared: Prepared, options: ClusterOptions) -> bool:
    if prepared.query:
        return len(prepared.corpus) <= LONGEST_RESULT_LIST
    return len(prepared.corpus) <= (_LONGEST_WITH_K if options.k else _LONGEST_WITHOUT_QUERY)
