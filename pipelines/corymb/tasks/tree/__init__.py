"""Documents in, a tree out: to cut into labelled groups any number of times, draw or export."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np

from corymb.arrays import Floats
from corymb.clustering import cuts
from corymb.clustering.exports import newick, unfolded
from corymb.clustering.goodness import most_groups
from corymb.clustering.methods import grow_tree, natural_k
from corymb.clustering.tree import Tree
from corymb.documents import DocumentId
from corymb.options.base import takes
from corymb.options.cluster import DocumentOptions
from corymb.options.methods import MethodOptions
from corymb.options.tree import CutOptions, DrawingOptions, ExportOptions, TreeOptions
from corymb.progress import milliseconds_since
from corymb.results import Result
from corymb.tasks.assemble import assemble
from corymb.tasks.prepare import Prepared, prepare
from corymb.tasks.tree import saving
from corymb.tasks.tree.picture import picture

BISECTING_LEAVES = 500

MOST_ROWS_FOR_AVERAGE = 300  # past this, its top merges only add outliers to one giant group


@dataclass(frozen=True, repr=False, eq=False)
class DocumentTree:
    """A hierarchy of documents. Copies share a leaf, and blank documents are left out."""

    method: str
    natural_k: int  # the number of groups that `cluster` would choose
    _prepared: Prepared
    _tree: Tree
    _options: DocumentOptions

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Self:
        """The tree that `to_dict` saved. Its texts are read again, but nothing is clustered."""
        return cls(*saving.loaded(saved))

    @property
    def ids(self) -> list[DocumentId]:
        """The documents that are not blank, in the input's order: the leaves of `to_scipy`."""
        documents = self._prepared.documents
        return [documents[at].id for at in np.flatnonzero(self._prepared.row_of >= 0).tolist()]

    @property
    def inversions(self) -> int:
        """How many merges are more similar than one under them, as `centroid` allows."""
        return self._tree.inversions

    def cut(
        self,
        k: int | None = None,
        *,
        threshold: float | None = None,
        criterion: Literal["drop"] | None = None,
        depth: int | None = None,
    ) -> Result:
        """`k` labelled groups, or those that hold together at a `threshold` of similarity.

        `criterion="drop"` cuts at the largest relative drop in similarity. With none of the three,
        there are `natural_k` groups. `depth` levels of groups come as `children`.
        """
        given = {"k": k, "threshold": threshold, "criterion": criterion, "depth": depth}
        return self.cut_with(CutOptions.parse(given))

    def cut_with(self, asked: CutOptions) -> Result:
        """`cut`, for checked options."""
        start = time.perf_counter()
        k = asked.k if asked.criterion or asked.threshold is not None else asked.k or self.natural_k
        levels = cuts.nested(self._tree, asked.depth or 1, k, asked.threshold)
        meta: dict[str, Any] = {"method": self.method}
        if self.method == "centroid":
            meta["inversions"] = self.inversions
        result = assemble(self._prepared, levels, self._options, meta)
        result.meta["took_ms"] = milliseconds_since(start)
        return result

    def to_scipy(self) -> Floats:
        """SciPy's linkage matrix over `ids`, with height = 1 - similarity."""
        return unfolded(self._tree.over(self._prepared.row_of))

    def to_newick(self) -> str:
        return newick(Tree.over_rows(self.to_scipy()), self.ids)

    def to_dict(self) -> dict[str, Any]:
        """The tree and its documents as flat JSON, however deep it is."""
        return saving.saved(self.method, self.natural_k, self._prepared, self._tree, self._options)

    def to_svg(
        self, k: int | None = None, *, threshold: float | None = None, branches: int | None = None
    ) -> str:
        """A dendrogram with the groups of a cut coloured and named, in up to `branches` lines."""
        given = {"k": k, "threshold": threshold, "branches": branches}
        return self.draw_with(DrawingOptions.parse(given))

    def draw_with(self, asked: DrawingOptions) -> str:
        """`to_svg`, for checked options."""
        return picture(self._prepared, self._tree, self._options, self.cut_with(asked), asked)

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def __repr__(self) -> str:
        return f"<DocumentTree of {len(self.ids):,} documents, by {self.method}>"


@takes(TreeOptions)
def tree(documents: Iterable[Any], options: TreeOptions) -> DocumentTree:
    """Arranges strings or records in a tree, which can be cut again without clustering again."""
    return tree_with(documents, options)


def tree_with(documents: Iterable[Any], options: TreeOptions) -> DocumentTree:
    """`tree`, for checked options."""
    prepared = prepare(documents, options)
    rows, method = len(prepared.corpus), options.method
    if method == "auto":
        method = "average" if rows <= MOST_ROWS_FOR_AVERAGE else "group-average"
    if not rows:
        return DocumentTree(
            method, 1, prepared, Tree(np.empty((0, 4)), prepared.originals), options
        )
    how = MethodOptions(method=method)
    grown = grow_tree(prepared.rows, how, min(options.leaves or BISECTING_LEAVES, rows))
    k, _ = natural_k(prepared.rows, grown, how, min(most_groups(rows), grown.leaves))
    return DocumentTree(method, k, prepared, grown, options)


def exported(documents: Iterable[Any], options: ExportOptions) -> dict[str, Any] | str:
    """The documents' tree in `options.format`: data for JSON, or else text."""
    built = tree_with(documents, options)
    if options.format == "svg":
        return built.draw_with(options)
    if options.format == "newick":
        return built.to_newick()
    if options.format == "scipy":
        return {"ids": built.ids, "linkage": built.to_scipy().tolist()}
    if not options.asks_for_cut:
        return built.to_dict()
    return built.to_dict() | {"result": built.cut_with(options).to_dict()}
