"""Measures of a grouping: against known classes, or by its own vectors."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import coo_array, csr_array

from corymb.arrays import Floats, Ints, Sparse, dense, run_starts, squared_lengths, unit

BLOCK_CELLS = 2**22


def agreement(classes: Ints, groups: Ints, beta: float = 1) -> dict[str, float]:
    """How well two numberings, each from 0, of the same items agree. 1 is perfect for each.

    `precision`, `recall` and `f` count pairs of items; `beta` above 1 favours recall.
    """
    table, count = _contingency(classes, groups), len(classes)
    class_sizes, group_sizes, cells = np.bincount(classes), np.bincount(groups), table.data
    together, in_classes, in_groups = _pairs(cells), _pairs(class_sizes), _pairs(group_sizes)
    precision, recall = _share(together, in_groups), _share(together, in_classes)
    chance = _share(in_classes * in_groups, count * (count - 1) / 2)
    entropies = _entropy(class_sizes) + _entropy(group_sizes)
    bcubed_precision = float((cells**2 / group_sizes[table.col]).sum() / count)
    bcubed_recall = float((cells**2 / class_sizes[table.row]).sum() / count)
    return {
        "purity": float(table.max(axis=0).sum() / count),
        "precision": precision,
        "recall": recall,
        "f": float(f_score(precision, recall, beta)),
        "bcubed_precision": bcubed_precision,
        "bcubed_recall": bcubed_recall,
        "bcubed_f": float(f_score(bcubed_precision, bcubed_recall, beta)),
        "nmi": max(0, _share(2 * (entropies - _entropy(cells)), entropies)),
        "ari": 1.0
        if together == in_classes == in_groups
        else (together - chance) / ((in_classes + in_groups) / 2 - chance),
    }


def best_groups(classes: Ints, groups: Ints, beta: float = 1) -> Ints:
    """For each class, the group that finds it with the highest F."""
    table, sizes = _contingency(classes, groups), np.bincount(classes)
    f = f_score(table.data / np.bincount(groups)[table.col], table.data / sizes[table.row], beta)
    order = np.lexsort((table.col, -f, table.row))
    return np.asarray(table.col[order[run_starts(table.row[order])]])


def class_scores(
    classes: Ints, groups: Ints, own: Ints, beta: float = 1
) -> tuple[Floats, Floats, Floats]:
    """The precision, recall and F with which each class's `own` group (or -1) finds it."""
    right = np.bincount(classes, own[classes] == groups)
    claimed = np.bincount(groups + 1, minlength=own.max() + 2)[own + 1]
    precision, recall = right / np.maximum(claimed, 1), right / np.bincount(classes)
    return precision, recall, f_score(precision, recall, beta)


def f_score(precision: Any, recall: Any, beta: float = 1) -> Any:
    return (1 + beta**2) * precision * recall / np.maximum(beta**2 * precision + recall, 1e-300)


def cohesion(rows: Sparse, groups: Sequence[Ints]) -> tuple[Floats, Floats]:
    """Each group's coherence and separation, among rows of unit length with no negative value.

    Coherence is the mean cosine of the pairs in a group, and NaN if it has no pair. Separation is
    1 - the cosine between its centre and the nearest other's, and NaN if there is no other.
    """
    sizes = np.array([len(group) for group in groups], np.intp)
    members = np.concatenate([np.zeros(0, np.intp), *groups])
    entries = np.ones(len(members)), members, np.append(0, sizes.cumsum())
    sums = csr_array(entries, shape=(len(groups), rows.shape[0])) @ rows
    coherence = (squared_lengths(sums) - sizes) / np.where(sizes > 1, sizes * (sizes - 1), np.nan)
    centres, nearest = unit(sums), np.full(len(groups), np.nan)
    by_term, step = centres.T.tocsr(), max(1, BLOCK_CELLS // max(len(groups), 1))
    for start in range(0, len(groups), step) if len(groups) > 1 else ():
        cosines = dense(centres[start : start + step] @ by_term)
        np.fill_diagonal(cosines[:, start:], 0)
        nearest[start : start + step] = cosines.max(axis=1)
    return coherence.clip(0, 1), (1 - nearest).clip(0, 1)


def _contingency(classes: Ints, groups: Ints) -> Sparse:
    table = coo_array((np.ones(len(classes)), (classes, groups)))
    table.sum_duplicates()
    return table


def _pairs(sizes: Floats | Ints) -> float:
    return float((sizes * (sizes - 1)).sum() / 2)


def _entropy(sizes: Floats | Ints) -> float:
    shares = sizes[sizes > 0] / sizes.sum()
    return float(-(shares * np.log(shares)).sum())


def _share(part: float, whole: float) -> float:
    """With nothing to get wrong, nothing is."""
    return part / whole if whole else 1.0
