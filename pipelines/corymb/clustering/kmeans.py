"""K-means."""

import numpy as np

from corymb.arrays import Floats, Ints, Rows
from corymb.options.methods import MethodOptions


def group_sums(rows: Rows, assignment: Ints, k: int) -> Floats:
    members = np.zeros((rows.shape[0], k), rows.dtype)
    members[np.arange(len(assignment)), assignment] = 1
    return np.asarray((rows.T @ members).T)


def kmeans(rows: Rows, k: int, options: MethodOptions) -> Ints:
    count = rows.shape[0]
    assignment = np.random.default_rng(options.seed or 0).permutation(count) % k
    for _ in range(options.iterations or 20):
        sums = group_sums(rows, assignment, k)
        sums /= np.linalg.norm(sums, axis=1, keepdims=True).clip(1e-12)
        nearest = (rows @ sums.T).argmax(1)
        if (nearest == assignment).all() or len(np.unique(nearest)) < k:
            break
        assignment = nearest
    return assignment
