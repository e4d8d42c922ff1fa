"""What was read, beside a larger index: its groups, and the documents near each."""

import numpy as np
from scipy.sparse import csr_array

from corymb import progress
from corymb.arrays import Floats, Ints, dense, groups_of, largest, spans, unit
from corymb.clustering.aspects import join_aspects
from corymb.clustering.neighbourhoods import TOPICS, k_groups, natural_groups, neighbourhood_tree
from corymb.vectors.index import Index
from corymb.vectors.pool import Pool
from corymb.vectors.tfidf import inverse_frequency

CANDIDATES = 300  # for each interest

_PROFILE_TERMS = 150
_COMPANIONS = 12
_MEANING_WEIGHT = 0.3
_RELATED = 0.6


class Reading:
    def __init__(self, index: Index, own: Index, slots: Ints, known: list[int]) -> None:
        self.index = index
        self._pool = pool = Pool(own, slots)
        self._terms = index.terms_of(pool.keys)
        frequency = np.append(index.frequency.values, 0)[self._terms]
        idf = inverse_frequency(frequency.clip(pool.holders), max(len(index), len(pool)))
        self._values = pool.weighted(idf)
        self.rows = pool.matrix(self._values)
        prints = index.fingerprints.values
        seen = [*own.fingerprints.values, *(prints[index.slot_of[number]] for number in known)]
        self.unread = ~np.isin(prints, np.array(seen, np.uint64)) | (index.lengths.values == 0)
        self._mean = index.mean_vector()
        self._meanings = unit(pool.meanings - self._mean)

    def groups(self, most: int) -> list[Ints]:
        """Up to so many groups of rows, largest first."""
        similarities = self._pool.similarities(self._values)
        similarities += _MEANING_WEIGHT * (self._meanings @ self._meanings.T).clip(0)
        similarities += self._company()
        np.fill_diagonal(similarities, 0)
        tree = neighbourhood_tree(similarities, TOPICS)
        groups = groups_of(natural_groups(tree, similarities, TOPICS))
        if len(groups) > most:
            groups = groups_of(k_groups(tree, similarities, most))
        return join_aspects(groups, similarities, _RELATED)

    def _company(self) -> Floats:
        """How alike the rows' nearest documents are: two headlines seldom share a word."""
        count = len(self._pool)
        near = []
        for row in range(count):
            progress.report("Finding neighbours", row, count)
            near.append(self._nearest(np.array([row]), _COMPANIONS)[0])
        slots, places = np.unique(np.concatenate(near), return_inverse=True)
        if not len(slots):
            return np.zeros((count, count), np.float32)
        pool = Pool(self.index, slots)
        cells = np.ones(len(places), np.float32), places, np.cumsum([0, *map(len, near)])
        members = csr_array(cells, (count, len(slots)))
        rows = unit((members @ pool.matrix(pool.tfidf)).sqrt())
        return dense(rows @ rows.T) ** 2

    def candidates(self, rows: Ints) -> tuple[Ints, Floats]:
        """The unread slots that suit these rows, best first, and their scores."""
        slots, scores = self._nearest(rows, CANDIDATES)
        if self.index.meanings.width:
            wanted = unit(self._meanings[rows].sum(axis=0, keepdims=True))[0]
            meanings = unit(self.index.meanings.of_slots(slots) - self._mean) @ wanted
            scores = (scores + meanings.clip(0)) / 2
        order = largest(scores, len(slots))
        return slots[order], scores[order]

    def _nearest(self, rows: Ints, limit: int) -> tuple[Ints, Floats]:
        entries = spans(self.rows.indptr[rows], self._pool.sizes[rows])
        sums = np.bincount(self._pool.columns[entries], self._values[entries], len(self._terms))
        profile = np.where(self._terms < 0, 0.0, sums)
        columns = largest(profile, _PROFILE_TERMS)
        scores = self.index.search(self._terms[columns], profile[columns]) * self.unread
        slots = self.index.best(scores, limit)
        return slots, scores[slots] / scores.max(initial=1e-9)
