"""The three classifiers. A row is TF-IDF in `words`, and word vectors in `meanings`."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array, hstack

from corymb.arrays import Floats, Ints, Sparse, dense, unit
from corymb.blas import one_blas_thread
from corymb.clustering.table import membership
from corymb.options.lookups import RouteOptions

NEIGHBOURS = 20
_VOTE_POWER = 3


class Classifier:
    def __init__(
        self, words: Sparse, meanings: Floats, classes: Ints, options: RouteOptions
    ) -> None:
        """`classes` numbers each row's class, from 0 with no gap."""
        self._classes, self._count = classes, int(classes.max()) + 1
        members = membership(classes, self._count)
        self.means = unit(members @ words)
        self._centroids = unit(self.means.sqrt()).T.tocsr()  # or common words would decide alone
        self._voters = 0
        self._offsets: Any = 0
        if options.method == "neighbours":
            self._words, self._meanings = words.T.tocsr(), meanings.T
            self._voters = min(options.k or NEIGHBOURS, len(classes))
        elif options.method == "linear" and self._count > 1:
            self._words, self._meanings, self._offsets = _linear(words, meanings, classes)
        else:
            self._words, self._meanings = self._centroids, unit(members @ meanings).T
        self.width: int = self._words.shape[1]  # scores for each row
        self.nbytes = int(self._meanings.nbytes + 8 * (self._words.size + 2 * self.means.size))

    def classify(self, words: Sparse, meanings: Floats) -> tuple[Ints, Floats]:
        """Each row's class, and the cosine of its words with those of every class."""
        with one_blas_thread():
            scores = dense(words @ self._words) + meanings @ self._meanings + self._offsets
        if self._voters:
            scores = self._votes(scores)
        return scores.argmax(axis=1), dense(words @ self._centroids)

    def _votes(self, similarities: Floats) -> Floats:
        nearest = np.argpartition(similarities, -self._voters, axis=1)[:, -self._voters :]
        weights = np.take_along_axis(similarities, nearest, axis=1).clip(1e-6) ** _VOTE_POWER
        votes = np.zeros((len(similarities), self._count))
        np.add.at(votes, (np.arange(len(votes))[:, None], self._classes[nearest]), weights)
        return votes


def _linear(words: Sparse, meanings: Floats, classes: Ints) -> tuple[Floats, Floats, Floats]:
    """A support vector machine's weights for the words and the meanings, and its offsets."""
    from sklearn.svm import LinearSVC

    rows = hstack([words, csr_array(meanings)], "csr")
    model = LinearSVC(C=1, class_weight="balanced", tol=0.01, dual=True, random_state=0)
    model.fit(rows, classes)
    weights, offsets = model.coef_.T.astype(np.float32), model.intercept_
    if len(offsets) == 1:  # two classes share one score, whose sign decides
        weights, offsets = weights * [-1, 1], offsets * [-1, 1]
    return np.ascontiguousarray(weights[: words.shape[1]]), weights[words.shape[1] :], offsets
