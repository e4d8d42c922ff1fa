"""The default grouping of a corpus."""

from typing import Any

import numpy as np

from corymb.arrays import Floats, Ints
from corymb.clustering.consolidation import consolidate
from corymb.clustering.cuts import MOST_CHILDREN
from corymb.clustering.methods import subdivided
from corymb.clustering.refinement import Evidence
from corymb.options.cluster import ClusterOptions
from corymb.tasks.prepare import Prepared
from corymb.tasks.search import group_results, longest_list
from corymb.tasks.views import views
from corymb.vectors.blend import shared_terms
from corymb.vectors.dense import centred

MOST_TOPICS = 500  # without `k`
ROWS_PER_CHILD = 10
EASING = 2  # times the longest list: up to here, the number of groups leans towards a list's


def group_topics(prepared: Prepared, options: ClusterOptions) -> tuple[list[Ints], dict[str, Any]]:
    """Each row's group at each level, and the facts for the result's `meta`."""
    evidence, sketch, vectors = views(prepared, options)
    root = len(evidence) ** 0.5
    most = int(min(3 * root, 120 + root / 2, MOST_TOPICS))
    topics = consolidate(evidence, sketch, options.k, most)
    if not options.k and (k := _eased(int(topics.max()) + 1, prepared, options)) > topics.max() + 1:
        topics = consolidate(evidence, sketch, k)
    levels = [topics]
    while len(levels) < (options.depth or (1 if options.k else 2)):
        levels.append(subdivided(levels[-1], lambda rows: _subtopics(evidence, sketch, rows)))
    return levels, {"method": "bisecting", "vectors": vectors}


def _eased(k: int, prepared: Prepared, options: ClusterOptions) -> int:
    """From the many narrow groups that a list would get, to a corpus's `k` broad ones."""
    way = np.log(len(prepared.corpus) / longest_list(prepared)) / np.log(EASING)
    if way >= 1:
        return k
    (groups, *_), _ = group_results(prepared, options.model_copy(update={"depth": 1}))
    return round(float(len(np.unique(groups[groups >= 0])) ** (1 - way) * k**way))


def _subtopics(evidence: Evidence, sketch: Floats, rows: Ints) -> Ints | None:
    """Groups a topic again. What its members all share no longer tells them apart."""
    most = min(len(rows) // ROWS_PER_CHILD, MOST_CHILDREN)
    if most < 2:
        return None
    inside = Evidence(shared_terms(evidence.terms[rows]), centred(evidence.vectors[rows]))
    return consolidate(inside, centred(sketch[rows]), None, most)
