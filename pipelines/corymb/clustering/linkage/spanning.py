"""Exact `single` linkage in linear memory: a maximum spanning tree, by Borůvka's rounds."""

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from corymb.arrays import Floats, Ints, Rows
from corymb.clustering.linkage.definitions import AVERAGE
from corymb.clustering.linkage.search import indexed, list_partners, new_slots
from corymb.progress import report

LISTED = 4


def link_spanning(rows: Rows) -> tuple[Ints, Floats]:
    """The two nodes and the similarity of each merge."""
    count = rows.shape[0]
    everyone, index, slots = np.arange(count), indexed(rows), new_slots(count, 0, LISTED)
    partners, scores, groups = slots.partners[:count], slots.scores[:count], slots.groups[:count]
    forest, unsure = DisjointSet(range(count)), everyone
    edges: list[tuple[float, int, int]] = []
    while forest.n_subsets > 1:
        report("Merging", len(edges), count - 1)
        # The largest group need not look for its best link: the others will find it.
        looking = groups != np.bincount(groups).argmax() if edges else np.ones(count, bool)
        if edges:
            best = np.full(count, -np.inf)
            np.maximum.at(best, groups, _outside(partners, scores, groups).max(axis=1))
            unsure = np.flatnonzero(looking & (scores[:, -1] > best[groups]))
        list_partners(rows, index, slots, AVERAGE, unsure, np.full(len(unsure), count))
        outside = _outside(partners, scores, groups)
        links, strengths = partners[everyone, outside.argmax(axis=1)], outside.max(axis=1)
        strongest_first = np.argsort(-strengths, kind="stable")
        leaders = strongest_first[np.unique(groups[strongest_first], return_index=True)[1]]
        offers = [
            (strengths[row], row, int(links[row])) for row in leaders[looking[leaders]].tolist()
        ]
        edges += [offer for offer in offers if forest.merge(*offer[1:])]  # equal links can loop
        names = np.arange(count)
        names[groups[leaders]] = [forest[row] for row in leaders.tolist()]
        groups[:] = names[groups]
    return _in_order(edges)


def _outside(partners: Ints, scores: Floats, groups: Ints) -> Floats:
    return np.where(groups[partners] != groups[:, None], scores, -np.inf)


def _in_order(edges: list[tuple[float, int, int]]) -> tuple[Ints, Floats]:
    edges.sort(reverse=True)
    count = len(edges) + 1
    forest, nodes, pairs = DisjointSet(range(count)), list(range(count)), []
    for node, (_, one, other) in enumerate(edges, count):
        pairs.append((nodes[forest[one]], nodes[forest[other]]))
        forest.merge(one, other)
        nodes[forest[one]] = node
    return np.array(pairs), np.array([similarity for similarity, _, _ in edges])
