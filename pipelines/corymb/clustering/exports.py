"""A tree in the forms that other programs read."""

import re
from collections.abc import Sequence

import numpy as np

from corymb.arrays import Floats
from corymb.clustering.tree import Tree

_UNWRITABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def unfolded(tree: Tree) -> Floats:
    """SciPy's linkage matrix with one leaf a row. The rows of a leaf merge first, at height 0."""
    count = len(tree.leaf_of)
    nodes, sizes = [-1] * tree.leaves, [0] * tree.leaves
    within: list[tuple[int, int, int, int]] = []
    for row, leaf in enumerate(tree.leaf_of.tolist()):
        sizes[leaf] += 1
        if sizes[leaf] > 1:
            within.append((min(row, nodes[leaf]), max(row, nodes[leaf]), 0, sizes[leaf]))
        nodes[leaf] = row if sizes[leaf] == 1 else count + len(within) - 1
    renamed = np.append(nodes, count + len(within) + np.arange(tree.leaves - 1))
    pairs = np.sort(renamed[tree.children], axis=1)
    between = np.column_stack([pairs, tree.merges[:, 2], tree.sizes[tree.leaves :]])
    return np.vstack([np.reshape(within, (-1, 4)), between])


def newick(tree: Tree, names: Sequence[object]) -> str:
    """Newick text with a quoted name for each leaf. An inverted merge's branch has length 0."""
    heights = [0.0] * tree.leaves + (1 - tree.floors).tolist()
    children = tree.children.tolist()
    pieces: list[str] = []
    pending: list[int | str] = [";\n", len(heights) - 1] if names else [";\n"]
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            pieces.append(node)
        elif node < tree.leaves:
            pieces.append("'" + _UNWRITABLE.sub(" ", str(names[node])).replace("'", "''") + "'")
        else:
            left, right = children[node - tree.leaves]
            pending += [f":{heights[node] - heights[right]:.8g})", right]
            pending += [f":{heights[node] - heights[left]:.8g},", left, "("]
    return "".join(pieces)
