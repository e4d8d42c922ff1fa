"""Joins groups that are aspects of one subject."""

from collections.abc import Sequence

import numpy as np

from corymb.arrays import Floats, Ints
from corymb.clustering.cuts import cut
from corymb.clustering.linkage import link_similarities
from corymb.clustering.tree import Tree


def join_aspects(groups: Sequence[Ints], similarities: Floats, least: float) -> list[Ints]:
    """Joins groups whose mean similarity is at least this share of that within them.

    The similarities have 0 on the diagonal. A group of one row is like the least coherent other.
    """
    members = np.zeros((len(groups), len(similarities)), np.float32)
    for group, rows in enumerate(groups):
        members[group, rows] = 1
    sizes = members.sum(axis=1)
    means = members @ similarities @ members.T / (np.outer(sizes, sizes) - np.diag(sizes)).clip(1)
    within = means.diagonal()
    scales = np.sqrt(within.clip(max(1e-6, within.min(initial=1, where=sizes > 1))))
    tree = Tree.over_rows(link_similarities(means / np.outer(scales, scales), "average"))
    subjects = cut(tree, threshold=least)
    joined = [members[subjects == one].any(axis=0).nonzero()[0] for one in np.unique(subjects)]
    return sorted(joined, key=len, reverse=True)
