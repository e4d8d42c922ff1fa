"""The default grouping of a corpus."""

from typing import Any

from corymb.arrays import Ints
from corymb.clustering.methods import partition
from corymb.options.cluster import ClusterOptions
from corymb.options.methods import MethodOptions
from corymb.tasks.prepare import Prepared


def group_topics(prepared: Prepared, options: ClusterOptions) -> tuple[list[Ints], dict[str, Any]]:
    """Each row's group at each level, and the facts for the result's `meta`."""
    method = MethodOptions(method="bisecting", k=options.k, threshold=options.threshold)
    return [partition(prepared.rows, method).assignment], {"method": "bisecting"}
