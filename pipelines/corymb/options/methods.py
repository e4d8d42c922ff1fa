"""Options of the clustering methods."""

from typing import Annotated, Literal

from pydantic import Field

from corymb.options.base import Options

Linkage = Literal["group-average", "average", "single", "complete", "centroid"]
Method = Literal["auto", Linkage, "bisecting", "kmeans", "medoids", "mixture"]


class MethodOptions(Options):
    k: Annotated[int, Field(ge=1)] | None = None
    """The number of groups. Without it, corymb chooses."""

    method: Method = "auto"
    """How to cluster. `auto` picks what suits the input; a named method runs exactly."""

    threshold: Annotated[float, Field(ge=-1, le=1)] | None = None
    """Cut the tree at this similarity, in place of `k`."""
