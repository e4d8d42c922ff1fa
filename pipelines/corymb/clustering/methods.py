"""One door to every named method.

Rows have unit length and are sparse or dense. Random choices are seeded, so rows in the same order
give the same groups.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from corymb.arrays import Ints, Rows, Sparse, groups_of
from corymb.clustering.bisecting import bisect
from corymb.clustering.cuts import (
    LARGEST_SHARE,
    MOST_CHILDREN,
    cut,
    k_at_largest_drop,
    nested,
    tops,
)
from corymb.clustering.goodness import Curve, goodness_curve, most_groups
from corymb.clustering.kmeans import kmeans
from corymb.clustering.linkage import linkage
from corymb.clustering.mixture import fit_mixture, likeliest
from corymb.clustering.table import Table
from corymb.clustering.tree import Tree
from corymb.options.methods import LINKAGES, MethodOptions
from corymb.progress import report

SMALLEST_PARENT = 4
CHILD_RESTARTS = 2  # subgroups are many, and more would be most of the work


@dataclass(frozen=True)
class Partition:
    assignment: Ints  # each row's group, from 0; none is empty
    tree: Tree | None = None
    memberships: Sparse | None = None  # rows by groups: the probabilities of a row's groups
    facts: dict[str, Any] = field(default_factory=dict)  # for a result's `meta`


def partition(rows: Rows, options: MethodOptions, most: int | None = None) -> Partition:
    """Groups by `options.method`. If the options leave the number open, it is up to `most`."""
    count = rows.shape[0]
    if not count:
        return Partition(np.zeros(0, np.intp))
    k, tree = options.k, None
    facts: dict[str, Any] = {}
    if not (k or options.split_depth or options.threshold is not None):
        tree = grow_tree(rows, options, most or most_groups(count))
        k, facts["criterion"] = natural_k(rows, tree, options, most)
    if options.method in (*LINKAGES, "bisecting"):
        tree = tree or grow_tree(rows, options, k or count)
        if options.method == "centroid":
            facts["inversions"] = tree.inversions
        if options.method == "bisecting":  # it has stopped at any threshold or depth
            k = k or tree.leaves
        return Partition(cut(tree, k, options.threshold), tree, facts=facts)
    table, k = Table(rows), min(k or count, count)
    if options.method == "mixture":
        model, likelihood, _ = fit_mixture(table, k, options)
        groups, memberships = likeliest(model.expect(table)[0], options.overlap)
        facts["log_likelihood"] = round(likelihood, 3)
        return Partition(groups, memberships=memberships, facts=facts)
    centres = kmeans(table, k, options)
    facts["cost"] = round(max(centres.cost, 0.0), 3)
    return Partition(centres.assignment.astype(np.intp), facts=facts)


def natural_k(
    rows: Rows, tree: Tree, options: MethodOptions, most: int | None = None
) -> tuple[int, str]:
    """The number of groups to cut a tree into when none is given, and the criterion behind it."""
    if options.criterion != "drop":
        curve = goodness_curve(rows, tree, most or most_groups(rows.shape[0]), options.criterion)
        # Near its root a chained tree only sheds outliers, so no cut there is good.
        chained = tree.sizes[tops(tree, curve.k, None)].max() > LARGEST_SHARE * rows.shape[0]
        if options.criterion or options.method not in LINKAGES or not chained:
            return curve.k, curve.criterion
    return k_at_largest_drop(tree), "drop"


def grow_tree(rows: Rows, options: MethodOptions, leaves: int) -> Tree:
    """The whole tree of a linkage method. For any other, bisecting's, of up to `leaves` leaves."""
    if options.method in LINKAGES:
        return Tree.over_rows(linkage(rows, options.method))
    return bisect(Table(rows), leaves, options)


def choose_k(rows: Rows, options: MethodOptions, most: int | None = None) -> tuple[Tree, Curve]:
    """A tree, and the goodness of its cuts. One tree is far cheaper than a run for each k."""
    most = min(most or most_groups(rows.shape[0]), rows.shape[0])
    tree = grow_tree(rows, options, most)
    criterion = None if options.criterion == "drop" else options.criterion
    return tree, goodness_curve(rows, tree, most, criterion)


def levels(rows: Rows, options: MethodOptions, top: Partition, depth: int) -> list[Ints]:
    """`depth` assignments, from `top` down. A group with no parts stays whole on the next."""
    if top.tree and options.method in LINKAGES and depth > 1:
        return nested(top.tree, depth, int(top.assignment.max()) + 1)
    restarts = options.restarts or CHILD_RESTARTS
    open_ended = options.model_copy(
        update={"k": None, "threshold": None, "split_depth": None, "restarts": restarts}
    )
    table, found = Table(rows), [top.assignment]
    whole = np.zeros(table.count, bool)  # rows whose group has been found to have no parts

    def divide(members: Ints) -> Ints | None:
        if len(members) < SMALLEST_PARENT or whole[members[0]]:
            return None
        most = min(MOST_CHILDREN + 1, len(members))
        parts = partition(table.take(members).rows, open_ended, most).assignment
        whole[members] = not parts.any()
        return parts

    while len(found) < depth:
        found.append(subdivided(found[-1], divide))
    return found


def subdivided(level: Ints, divide: Callable[[Ints], Ints | None]) -> Ints:
    """The next level. `divide` numbers the parts of a group's rows, or leaves the group whole."""
    below, used, groups = np.empty_like(level), 0, groups_of(level)
    for done, members in enumerate(groups, 1):
        parts = divide(members)
        below[members] = used if parts is None else used + parts
        used = int(below[members].max()) + 1
        report("Finding subtopics", done, len(groups))
    return below
