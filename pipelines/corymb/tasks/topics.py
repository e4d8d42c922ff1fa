"""The default grouping of a corpus."""

from typing import Any

import numpy as np

from corymb.arrays import Floats, Ints, groups_of
from corymb.clustering.consolidation import consolidate
from corymb.clustering.cuts import MOST_CHILDREN
from corymb.clustering.refinement import Evidence
from corymb.options.cluster import ClusterOptions
from corymb.progress import report
from corymb.tasks.prepare import Prepared
from corymb.vectors import blend
from corymb.vectors.dense import centred
from corymb.vectors.piece_table import LANGUAGE

MOST_TOPICS = 500  # without `k`
ROWS_PER_CHILD = 10


def group_topics(prepared: Prepared, options: ClusterOptions) -> tuple[list[Ints], dict[str, Any]]:
    """Each row's group at each level, and the facts for the result's `meta`."""
    evidence, sketch, vectors = _views(prepared, options)
    root = len(evidence) ** 0.5
    most = int(min(3 * root, 120 + root / 2, MOST_TOPICS))
    levels = [consolidate(evidence, sketch, options.k, most)]
    while len(levels) < (options.depth or (1 if options.k else 2)):
        levels.append(_subtopics(evidence, sketch, levels[-1]))
    return levels, {"method": "bisecting", "vectors": vectors}


def _views(prepared: Prepared, options: ClusterOptions) -> tuple[Evidence, Floats, str]:
    """What refinement weighs, what bisecting splits, and the name of the vectors in them."""
    corpus, name = prepared.corpus, prepared.vectors
    if name == "given":
        rows = prepared.rows.astype(np.float32)
        return Evidence(prepared.tfidf[:, :0], rows), rows, name
    if name == "encoder":
        vectors = blend.evened(prepared.rows)
    elif options.vectors == "auto" and corpus.language == LANGUAGE:
        vectors, name = blend.meanings(corpus, prepared.tfidf), "blend"
    else:
        vectors = np.zeros((len(corpus), 0), np.float32)
    terms = blend.term_counts(corpus, prepared.tfidf)
    return Evidence(terms, vectors), blend.sketch(terms, vectors), name


def _subtopics(evidence: Evidence, sketch: Floats, topics: Ints) -> Ints:
    """Groups each topic again. What its members all share no longer tells them apart."""
    level, used = np.empty_like(topics), 0
    groups = groups_of(topics)
    for done, rows in enumerate(groups, 1):
        level[rows] = used
        most = min(len(rows) // ROWS_PER_CHILD, MOST_CHILDREN)
        if most > 1:
            inside = Evidence(
                blend.shared_terms(evidence.terms[rows]), centred(evidence.vectors[rows])
            )
            level[rows] += consolidate(inside, centred(sketch[rows]), None, most)
        used = int(level[rows].max()) + 1
        report("Finding subtopics", done, len(groups))
    return level
