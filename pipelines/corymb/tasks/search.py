"""The default grouping of search results, and of any other short list."""

from typing import Any

import numpy as np
from scipy.sparse import issparse

from corymb.arrays import Floats, Ints, Rows, column_sizes, dense, groups_of
from corymb.blas import one_blas_thread
from corymb.clustering.neighbourhoods import (
    SENSES,
    TOPICS,
    k_groups,
    natural_groups,
    neighbourhood_tree,
    without_strays,
)
from corymb.options.cluster import ClusterOptions
from corymb.tasks.prepare import Prepared
from corymb.vectors.dense import centred
from corymb.vectors.piece_table import LANGUAGE
from corymb.vectors.snippets import snippet_rows
from corymb.vectors.stem_vectors import stem_meanings

MEANING_WEIGHT = 0.5
ENCODER_WEIGHT = 2
SMALLEST_PARENT = 6
LONGEST_RESULT_LIST = 2000  # rows; the similarity matrix grows with the square
_LONGEST_WITHOUT_QUERY = 500
_LONGEST_OTHERWISE = 200
_TERMS_IN_A_SNIPPET = 40


def longest_list(prepared: Prepared, k: int | None = None) -> int:
    """Up to this many such rows are grouped here, and more as a corpus."""
    if _are_snippets(prepared):
        return LONGEST_RESULT_LIST
    return _LONGEST_OTHERWISE if k or _are_long(prepared) else _LONGEST_WITHOUT_QUERY


def group_results(prepared: Prepared, options: ClusterOptions) -> tuple[list[Ints], dict[str, Any]]:
    """Each row's group at each level, and the facts for the result's `meta`."""
    grain = SENSES if _are_snippets(prepared) else TOPICS
    with one_blas_thread():
        shared, similarities, vectors = _compare(prepared, options)
        tree = neighbourhood_tree(similarities, grain)
        if options.k:
            levels = [k_groups(tree, similarities, options.k)]
        else:
            levels = [without_strays(natural_groups(tree, similarities, grain), shared)]
        while len(levels) < (options.depth or 1):
            levels.append(_subgroups(levels[-1], shared, similarities))
    if levels[0].max() < 0:
        levels = [_last_resort(prepared)]
    return levels, {"method": "average", "vectors": vectors}


def _last_resort(prepared: Prepared) -> Ints:
    """What all rows share, and copies, are no topics beside real groups. Alone they are."""
    holders = column_sizes(prepared.tfidf)
    holders[prepared.query_columns] = 0
    if holders.max() == len(prepared.corpus) > 1:
        return np.zeros(len(prepared.corpus), np.intp)
    copies = np.bincount(prepared.row_of + 1)[1:]
    return np.where(copies > 1, np.arange(len(copies)), -1)


def _compare(prepared: Prepared, options: ClusterOptions) -> tuple[Floats, Floats, str]:
    """The similarities that keep a row in a group, those that form groups, and their name."""
    if prepared.vectors == "given":
        if issparse(prepared.rows):
            return (cosines := _cosines(prepared.rows)), cosines, "given"
        return (cosines := _cosines(centred(prepared.rows))), cosines**2, "given"
    links = prepared.links.take(prepared.originals.tolist())
    rows, query_spellings = snippet_rows(prepared.corpus, links, prepared.query_columns)
    similarities = _cosines(rows)
    shared = similarities - _cosines(query_spellings)
    if not _are_snippets(prepared):
        words = _cosines(prepared.tfidf)
        shared, similarities = shared * (words > 0), (similarities + words) / 2
    if prepared.vectors == "encoder":
        similarities = similarities + ENCODER_WEIGHT * _cosines(centred(prepared.rows)) ** 2
        return similarities, similarities, "encoder"
    # Word vectors blur a query's senses as much as they help.
    if (
        options.vectors == "tfidf"
        or prepared.corpus.language != LANGUAGE
        or _are_snippets(prepared)
    ):
        return shared, similarities, "tfidf"
    related = _cosines(centred(stem_meanings(prepared.corpus, prepared.tfidf)))
    return shared, similarities + MEANING_WEIGHT * related, "blend"


def _are_snippets(prepared: Prepared) -> bool:
    return bool(prepared.query) and not _are_long(prepared)


def _are_long(prepared: Prepared) -> bool:
    return bool(prepared.tfidf.nnz > _TERMS_IN_A_SNIPPET * len(prepared.corpus))


def _cosines(rows: Rows) -> Floats:
    cosines: Floats = np.maximum(dense(rows @ rows.T), 0)
    np.fill_diagonal(cosines, 0)
    return cosines


def _subgroups(assignment: Ints, shared: Floats, similarities: Floats) -> Ints:
    """Groups each group again."""
    level = np.full(len(assignment), -1)
    for rows in groups_of(assignment):
        if len(rows) >= SMALLEST_PARENT:
            inside = np.ix_(rows, rows)
            tree = neighbourhood_tree(similarities[inside], TOPICS)
            parts = natural_groups(tree, similarities[inside], TOPICS)
            level[rows] = without_strays(parts, shared[inside])
            # Shifted by the group's first row, so that no two groups' parts share a number.
            level[rows] += (level[rows] >= 0) * rows[0] * len(assignment)
    return level
