"""What each group is about: its weighted terms, and how well each member fits."""

from collections.abc import Sequence

import numpy as np

from corymb.arrays import Floats, Ints, Sparse, column_sizes, run_lengths, run_starts, spans
from corymb.vectors.tfidf import inverse_frequency


class Profiles:
    """Arrays of members, and of (group, term) cells, both ordered by group."""

    def __init__(self, rows: Sparse, groups: Sequence[Ints]) -> None:
        """`rows` is TF-IDF. No group is empty; groups may overlap, and need not cover the rows."""
        self.sizes: Ints = np.array([len(group) for group in groups])
        self.members: Ints = np.concatenate(groups)
        self.group_of_member: Ints = np.arange(len(groups)).repeat(self.sizes)
        self.first_member: Ints = self.sizes.cumsum() - self.sizes

        firsts = rows.indptr[self.members].astype(np.intp)
        lengths = rows.indptr[1:][self.members] - firsts
        entries = spans(firsts, lengths)
        member_of_entry = np.arange(len(self.members)).repeat(lengths)
        cells = (self.group_of_member << 32).repeat(lengths) | rows.indices[entries]
        order = cells.argsort()
        starts = run_starts(cells[order])
        self.cells: Ints = cells[order[starts]]
        self.groups: Ints = self.cells >> 32
        self.columns: Ints = self.cells & 0xFFFFFFFF
        self.holders: Ints = run_lengths(starts, len(cells))  # members that have the term

        cell_of_entry = np.empty_like(order)
        cell_of_entry[order] = np.arange(len(starts)).repeat(self.holders)
        values, sizes = rows.data[entries], self.sizes[self.groups]
        means = np.bincount(cell_of_entry, values) / sizes
        # The length of a mean of unit vectors is also their mean cosine with it.
        self.coherence: Floats = np.sqrt(np.bincount(self.groups, means**2, len(groups)))
        dots = np.bincount(member_of_entry, values * means[cell_of_entry], len(self.members))
        self.fit: Floats = (dots / np.maximum(self.coherence, 1e-9)[self.group_of_member]).round(5)

        everywhere = column_sizes(rows)[self.columns]
        elsewhere = (everywhere - self.holders) / np.maximum(rows.shape[0] - sizes, 1)
        contrast = np.maximum(1 - elsewhere * sizes / self.holders, 0.02)
        # Being common inside the group must not count against a term.
        rarity = inverse_frequency(everywhere - self.holders + 1, rows.shape[0] - sizes + 3)
        rarity /= inverse_frequency(everywhere, rows.shape[0])
        self.weights: Floats = means * contrast * rarity
        # A term of one member says nothing about a larger group.
        self.weights[(self.holders == 1) & (sizes > 1)] *= 0.1

        self._by_fit = np.lexsort((-self.fit, self.group_of_member))

    def best(self) -> Ints:
        """The place in `members` of each group's best fitting member."""
        return self._by_fit[self.first_member]

    def cross_section(self, limit: int) -> Ints:
        """Places in `members`, from each group's best fit to its worst in up to `limit` steps.

        The best alone would often be one tight corner of the group, such as a thread.
        """
        if self.sizes.max() <= limit:
            return self._by_fit
        counts = np.minimum(self.sizes, limit)
        turns = spans(np.zeros_like(counts), counts)
        steps = turns * self.sizes.repeat(counts) // counts.repeat(counts)
        places: Ints = self._by_fit[self.first_member.repeat(counts) + steps]
        return places
