"""The main branches of a tree that is too large to show whole."""

import numpy as np

from corymb.clustering.tree import Tree


def outline(tree: Tree, most: int) -> tuple[list[int], dict[int, list[int]]]:
    """Up to `most` main branches, in drawing order, and the merges that join them, lowest first.

    The branches are nodes. Each merge maps to the two nearest nodes of the outline under it.
    Merges count by their smaller half, so strays that join a branch late are passed over.
    """
    larger_first = np.argsort(-tree.sizes[tree.children], axis=1, kind="stable")
    halves = np.take_along_axis(tree.children, larger_first, axis=1)
    chosen = np.argsort(tree.sizes[halves[:, 1]], kind="stable")[::-1][: most - 1]
    is_chosen = np.isin(np.arange(tree.leaves - 1), chosen).tolist()
    highest = [-1] * tree.leaves  # of the chosen merges at or under each node
    for node, (left, right) in enumerate(halves.tolist(), tree.leaves):
        highest.append(
            node if is_chosen[node - tree.leaves] else max(highest[left], highest[right])
        )
    joins = {
        tree.leaves + merge: [
            half if highest[half] < 0 else highest[half] for half in halves[merge].tolist()
        ]
        for merge in sorted(chosen.tolist())
    }
    branches, pending = [], [max(highest[-1], 0)]
    while pending:
        if (node := pending.pop()) in joins:
            pending += reversed(joins[node])
        else:
            branches.append(node)
    return branches, joins
