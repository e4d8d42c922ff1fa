"""A hierarchy over the rows of a matrix."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from corymb.arrays import Floats, Ints

ROUNDING = 1e-9  # similarities this close count as equal


@dataclass(frozen=True, eq=False)
class Tree:
    """SciPy's linkage matrix, and the leaf that holds each row.

    Leaves are nodes 0 to `leaves - 1`, and merge `i` makes node `leaves + i`. A merge's height is
    1 - similarity. Merges stand in the order they were made, which need not be that of height.
    """

    merges: Floats
    leaf_of: Ints

    @classmethod
    def over_rows(cls, merges: Floats) -> Self:
        """The tree with one row in each leaf. There must be at least one row."""
        return cls(merges, np.arange(len(merges) + 1))

    @classmethod
    def from_splits(cls, splits: Sequence[tuple[int, int, float]], leaf_of: Ints) -> Self:
        """The tree of a divisive method, whose groups are numbered from 0 as they appear.

        Each split, in the order made, is (old group, new group, similarity): the new group broke
        away from the old, which until then held together with that similarity. A split into
        three is two of these. `leaf_of` gives each row's last group.
        """
        leaves = len(splits) + 1
        nodes, sizes = list(range(leaves)), [1] * leaves
        merges = []
        for node, (old, new, similarity) in enumerate(reversed(splits), leaves):
            sizes[old] += sizes[new]
            merges.append((*sorted((nodes[old], nodes[new])), max(1 - similarity, 0), sizes[old]))
            nodes[old] = node
        return cls(np.array(merges, float).reshape(-1, 4), leaf_of)

    def over(self, row_of: Ints) -> "Tree":
        """The same tree over the items that its rows stand for, without those whose row is -1."""
        return Tree(self.merges, self.leaf_of[row_of[row_of >= 0]])

    @property
    def leaves(self) -> int:
        return len(self.merges) + 1

    @property
    def similarities(self) -> Floats:
        return 1 - self.merges[:, 2]

    @cached_property
    def children(self) -> Ints:
        """The two nodes that each merge joins."""
        return self.merges[:, :2].astype(np.intp)

    @cached_property
    def sizes(self) -> Ints:
        """The number of rows under each node."""
        sizes = np.bincount(self.leaf_of, minlength=self.leaves).tolist()
        for left, right in self.children.tolist():
            sizes.append(sizes[left] + sizes[right])
        return np.array(sizes)

    @cached_property
    def floors(self) -> Floats:
        """The least similarity at or under each merge. It never rises towards the root."""
        if not self._falls(0):
            return self.similarities
        floors = [np.inf] * self.leaves
        for (left, right), own in zip(
            self.children.tolist(), self.similarities.tolist(), strict=True
        ):
            floors.append(min(own, floors[left], floors[right]))
        return np.array(floors[self.leaves :])

    @cached_property
    def inversions(self) -> int:
        """How many merges are more similar than one of the two that they join."""
        return self._falls(ROUNDING)

    def _falls(self, margin: float) -> int:
        heights = np.concatenate([np.zeros(self.leaves), self.merges[:, 2]])
        below = np.maximum(*heights[self.children].T)
        return int(np.count_nonzero(below > self.merges[:, 2] + margin))

    def under(self, nodes: Ints | list[int]) -> Ints:
        """For each row, the lowest of `nodes` that it is under, or else the root."""
        above = np.full(2 * self.leaves - 1, 2 * self.leaves - 2)
        above[self.children] = np.arange(self.leaves, len(above))[:, None]
        above[nodes] = nodes
        for _ in range(self.leaves.bit_length()):  # each pass doubles the reach
            above = above[above]
        return above[self.leaf_of]
