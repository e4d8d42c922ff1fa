"""The second half of every recipe: groups of rows to labelled clusters of documents."""

from collections.abc import Sequence
from itertools import pairwise
from operator import attrgetter
from typing import Any

import numpy as np

from corymb.arrays import Ints, Sparse, groups_of, run_starts, spans
from corymb.labels.qualifiers import qualifier_columns
from corymb.labels.rules import Rule
from corymb.labels.rules.banned import banned
from corymb.labels.rules.sites import names_a_site
from corymb.labels.selection import Description, describe
from corymb.options.cluster import DocumentOptions
from corymb.results import Cluster, Result
from corymb.tasks.prepare import Prepared


def assemble(
    prepared: Prepared,
    levels: Sequence[Ints],
    options: DocumentOptions,
    meta: dict[str, Any],
    memberships: Sparse | None = None,
    rules: Sequence[Rule] = (),
) -> Result:
    """`levels` gives each row's group (-1 for none): at the top, then within those, and so on.

    `memberships`, rows x groups, holds probabilities and replaces the top level.
    """
    if memberships is None:
        groups, chances = groups_of(levels[0]), None
    else:
        by_group = memberships.tocsc().sorted_indices()
        groups = np.split(by_group.indices, by_group.indptr[1:-1])[: by_group.shape[1]]
        chances = np.split(by_group.data.astype(float).round(4), by_group.indptr[1:-1])

    builder = _Builder(prepared, options, rules)
    clusters = builder.add_level(groups, [None] * len(groups), chances)
    parents = list(zip(clusters, groups, strict=True))
    for level in levels[1:]:
        parents = builder.divide(parents, level)

    # A blank document's row is -1, which picks the appended value.
    placed = np.append(levels[0], -1)[prepared.row_of] >= 0
    unclustered = builder.ids[~placed].tolist()
    meta = {"vectors": prepared.vectors, "language": prepared.corpus.language} | meta
    return Result(
        builder.top, unclustered, meta | {"cached": False}, prepared.records, prepared.documents
    )


class _Builder:
    def __init__(self, prepared: Prepared, options: DocumentOptions, rules: Sequence[Rule]) -> None:
        self.top: list[Cluster] = []
        self.ids = np.fromiter(map(attrgetter("id"), prepared.documents), object)
        self._prepared, self._explain = prepared, options.explain
        documents, corpus = prepared.documents, prepared.corpus
        sites = names_a_site(
            documents, prepared.links.hosts, prepared.tfidf, prepared.query_columns
        )
        self._rules = [sites, *rules]
        if options.banned_labels:
            self._rules.append(banned(options.banned_labels, corpus))
        self._qualifiers = qualifier_columns(documents, prepared.query, corpus)
        self._taken: set[frozenset[int]] = set()
        # By a cluster's id: the terms that its label, those above it and the query have shown.
        self._said = {"": frozenset(prepared.query_columns.tolist())}
        copies = np.bincount(prepared.row_of + 1, minlength=1)
        self._copies, self._first_copy = copies[1:], copies.cumsum()[:-1]
        self._by_row = prepared.row_of.argsort()

    def divide(
        self, parents: list[tuple[Cluster, Ints]], level: Ints
    ) -> list[tuple[Cluster, Ints]]:
        """Gives children to the clusters that `level` divides. Returns the new leaves."""
        leaves, owners, groups = [], [], []
        for parent, rows in parents:
            parts = [rows[part] for part in groups_of(level[rows])]
            if len(parts) > 1:
                owners += [parent] * len(parts)
                groups += parts
            else:
                leaves.append((parent, rows))
        return leaves + list(zip(self.add_level(groups, owners), groups, strict=True))

    def add_level(
        self, groups: list[Ints], parents: Sequence[Cluster | None], chances: Any = None
    ) -> list[Cluster]:
        """Appends each group to its parent's children, best first. Returns them as given."""
        prepared = self._prepared
        said = [self._said[parent.id if parent else ""] for parent in parents]
        described = describe(
            prepared.corpus,
            prepared.tfidf,
            groups,
            prepared.query_columns,
            self._rules,
            self._taken,
            self._qualifiers,
            said,
        )
        self._taken.update(description.columns for description in described)
        members = self._members(groups)
        clusters = {}
        for group in sorted(range(len(groups)), key=lambda group: -described[group].score):
            parent = parents[group]
            siblings = parent.children if parent else self.top
            name = f"{parent.id}.{len(siblings) + 1}" if parent else str(len(siblings) + 1)
            clusters[group] = self._cluster(
                name, described[group], *members[group], chances and chances[group]
            )
            self._said[name] = said[group] | described[group].columns
            siblings.append(clusters[group])
        return [clusters[group] for group in range(len(groups))]

    def _members(self, groups: list[Ints]) -> list[tuple[list[Any], Ints]]:
        """Each group's ids in the input's order, and their places among its rows."""
        if not groups:
            return []
        sizes = np.array([len(group) for group in groups])
        rows = np.concatenate(groups)
        copies = self._copies[rows]
        positions = self._by_row[spans(self._first_copy[rows], copies)]
        owners = np.arange(len(groups)).repeat(sizes).repeat(copies)
        order = (owners << 32 | positions).argsort()
        places = spans(np.zeros_like(sizes), sizes).repeat(copies)[order]
        listed = self.ids[positions[order]].tolist()
        bounds = pairwise([*run_starts(owners).tolist(), len(order)])
        return [(listed[start:end], places[start:end]) for start, end in bounds]

    def _cluster(
        self, name: str, about: Description, ids: list[Any], places: Ints, chances: Any
    ) -> Cluster:
        return Cluster(
            name,
            about.label,
            about.terms,
            about.score,
            self.ids[self._prepared.originals[about.representative]],
            ids,
            weights=about.weights if self._explain else None,
            fit=about.fit[places].tolist() if self._explain else None,
            probabilities=None if chances is None else chances[places].tolist(),
        )
