"""Flat and nested groups from a tree. Groups are numbered from 0, and each row gets one."""

import heapq

import numpy as np

from corymb.arrays import Floats, Ints
from corymb.clustering.tree import ROUNDING, Tree

LARGEST_SHARE = 0.9  # a cut that leaves more in one group has only shaved off outliers
MOST_CHILDREN = 8
SMALLEST_CHILD = 0.05  # of its parent


def cut(tree: Tree, k: int | None = None, threshold: float | None = None) -> Ints:
    """Exactly `k` groups (or one a leaf), or those that hold together at `threshold`.

    With neither, the cut is at the largest relative drop in similarity.
    """
    nodes = tops(tree, k, threshold)
    return nodes.searchsorted(tree.under(nodes))


def nested(
    tree: Tree, depth: int, k: int | None = None, threshold: float | None = None
) -> list[Ints]:
    """`depth` levels of groups: first `cut`, then each level dividing the one before.

    A group that has no parts worth naming stays whole on the next level.
    """
    nodes = tops(tree, k, threshold).tolist()
    levels = [_numbered(tree.under(nodes))]
    for _ in range(depth - 1):
        nodes = [part for node in nodes for part in _parts(tree, node)]
        # Strays lead up to the root, so they stay together, apart from their parent's parts.
        levels.append(_numbered(levels[-1] * 2 * tree.leaves + tree.under(nodes)))
    return levels


def k_at_largest_drop(tree: Tree) -> int:
    """The number of groups just before similarity falls by the largest share of itself."""
    if tree.leaves < 3:
        return 1 + int((tree.similarities <= ROUNDING).sum())
    if tree.similarities.max() <= ROUNDING:
        return tree.leaves
    drops = _relative_drops(np.sort(tree.floors)[::-1])
    largest = np.maximum.accumulate(tree.sizes[tree.leaves :])[:-1]
    dividing = drops * (largest <= LARGEST_SHARE * len(tree.leaf_of))
    if drops.max() <= ROUNDING:
        return 1
    return tree.leaves - 1 - int(np.argmax(dividing if dividing.max() > ROUNDING else drops))


def _relative_drops(similarities: Floats) -> Floats:
    positive = np.where(similarities > ROUNDING, similarities, 0)
    drops: Floats = (positive[:-1] - positive[1:]) / np.maximum(positive[:-1], ROUNDING)
    return drops


def tops(tree: Tree, k: int | None, threshold: float | None) -> Ints:
    """The top node of each group."""
    if k is None and threshold is not None:
        kept = tree.floors >= threshold - ROUNDING
    else:
        kept = np.arange(tree.leaves - 1) < tree.leaves - (k or k_at_largest_drop(tree))
    is_top = np.concatenate([np.ones(tree.leaves, bool), kept])
    is_top[tree.children[kept]] = False
    return np.flatnonzero(is_top)


def _numbered(names: Ints) -> Ints:
    return np.unique(names).searchsorted(names)


def _parts(tree: Tree, node: int) -> list[int]:
    """The subtrees that `node` falls into at its largest drop, without the strays between them."""
    least = max(2, SMALLEST_CHILD * tree.sizes[node])
    pending, settled = [-node], []
    stages: list[list[int]] = []  # the parts after each split that leaves two sizeable halves
    similarities = []
    while pending and len(stages) < MOST_CHILDREN:
        top = -heapq.heappop(pending)  # the latest merge first
        halves = tree.children[top - tree.leaves].tolist() if top >= tree.leaves else []
        halves = [half for half in halves if tree.sizes[half] >= least]
        if not halves:
            settled.append(top)
        for half in halves:
            heapq.heappush(pending, -half)
        if len(halves) == 2:
            stages.append([*settled, *(-part for part in pending)])
            similarities.append(tree.floors[top - tree.leaves])
    if not stages:
        return []
    if len(stages) < MOST_CHILDREN:  # the last stage ends where its parts come apart
        inner = [tree.floors[part - tree.leaves] for part in stages[-1] if part >= tree.leaves]
        similarities.append(min(inner, default=1.0))
    drops = _relative_drops(np.array(similarities[::-1]))
    return stages[len(drops) - 1 - int(np.argmax(drops))]
