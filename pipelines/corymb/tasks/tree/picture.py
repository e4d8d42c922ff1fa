"""Chooses and names what a tree's drawing shows."""

import numpy as np

from corymb.clustering.outline import outline
from corymb.clustering.tree import ROUNDING, Tree
from corymb.drawing.dendrogram import Branch, Joint, dendrogram
from corymb.options.cluster import DocumentOptions
from corymb.options.tree import DrawingOptions
from corymb.results import Result
from corymb.tasks.assemble import assemble
from corymb.tasks.prepare import Prepared
from corymb.text.markup import strip_markup


def picture(
    prepared: Prepared, tree: Tree, options: DocumentOptions, cut: Result, asked: DrawingOptions
) -> str:
    documents = {document.id: document for document in prepared.documents}
    total = len(documents) - len(cut.unclustered)
    nodes, joins = outline(tree, asked.branches) if total else ([], {})
    line_of = np.full(2 * tree.leaves - 1, -1)
    line_of[nodes] = np.arange(len(nodes))
    lines = line_of[tree.under(nodes)]
    named = assemble(prepared, [lines], options, {})
    line_of_id = dict(zip(documents, np.append(lines, -1)[prepared.row_of].tolist(), strict=True))
    rows = np.bincount(lines + 1)[1:]
    group_of = {member: group for group in cut.clusters for member in group.documents}
    similarities = np.append(np.ones(tree.leaves), tree.similarities).tolist()

    branches = []
    for own in sorted(named.clusters, key=lambda own: line_of_id[own.representative]):
        line, group = line_of_id[own.representative], group_of[own.representative]
        inside = all(group_of[member] is group for member in own.documents)
        shown = group if inside and group.size == own.size else own
        label, detail = shown.label, ", ".join(shown.other_terms)
        if rows[line] == 1:
            label, detail = strip_markup(documents[own.representative].headline), ""
        similarity = similarities[nodes[line]]
        branches.append(Branch(label, detail, own.size, similarity, group.id if inside else None))

    places = {node: place for place, node in enumerate([*nodes, *joins])}
    sizes = tree.over(prepared.row_of).sizes
    joints = [
        Joint((places[one], places[other]), sizes[node], similarities[node])
        for node, (one, other) in joins.items()
    ]
    headings = {c.id: f"{c.label} ({c.size:,})" for c in cut.clusters if c.size > 1}
    title = f"{_counted(total, 'document')} in {_counted(len(cut.clusters), 'group')}"
    level = _level(tree, len(cut.clusters)) if asked.threshold is None else asked.threshold
    strays = len(named.unclustered) - len(cut.unclustered)
    remarks = [
        f"By {cut.meta['method']}" + ("." if level is None else f", cut at {level:.2g}."),
        f"{_counted(strays, 'document')} on side shoots not shown." if strays else "",
        f"{_counted(len(cut.unclustered), 'blank document')} left out." if cut.unclustered else "",
        f"{_counted(tree.inversions, 'inversion')}." if tree.inversions else "",
    ]
    return dendrogram(branches, joints, headings, level, title, " ".join(filter(None, remarks)))


def _level(tree: Tree, k: int) -> float | None:
    """A similarity at which the tree falls into `k` groups, if there is one."""
    kept, undone = np.split(tree.floors, [tree.leaves - k])
    if not len(kept) or not len(undone) or kept.min() <= undone.max() + ROUNDING:
        return None
    return float(kept.min() + undone.max()) / 2


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
