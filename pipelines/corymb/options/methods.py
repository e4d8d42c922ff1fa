"""Options of the clustering methods."""

from typing import Annotated, Literal, Self, get_args

from pydantic import Field, model_validator

from corymb.options.base import ADVANCED, Options

Linkage = Literal["group-average", "average", "single", "complete", "centroid"]
Method = Literal["auto", Linkage, "bisecting", "kmeans", "medoids", "mixture"]
Distance = Literal["cosine", "euclidean", "manhattan"]
Seeding = Literal["kmeans++", "documents", "points", "means", "hac"]
Goodness = Literal["similarity", "information", "description-length"]
Split = Literal["gain", "size", "coherence"]

LINKAGES: tuple[Linkage, ...] = get_args(Linkage)
_ITERATIVE = ("bisecting", "kmeans", "medoids", "mixture")

# The methods that each option means something to.
_METHODS_OF = {
    "threshold": ("auto", *LINKAGES, "bisecting"),
    "criterion": (*LINKAGES, *_ITERATIVE),
    "overlap": ("mixture",),
    "split": ("bisecting",),
    "ways": ("bisecting",),
    "split_depth": ("bisecting",),
    "distance": ("bisecting", "kmeans"),
    "seeding": _ITERATIVE,
    "restarts": _ITERATIVE,
    "iterations": _ITERATIVE,
    "tolerance": _ITERATIVE,
    "seed": _ITERATIVE,
}
_GROUP_COUNTS = ("k", "threshold", "split_depth", "criterion")


class MethodOptions(Options):
    k: Annotated[int, Field(ge=1)] | None = None
    """The number of groups. Without it, corymb chooses."""

    method: Method = "auto"
    """How to cluster. `auto` picks what suits the input; a named method runs exactly."""

    threshold: Annotated[float, Field(ge=-1, le=1)] | None = None
    """In place of `k`: cut the tree at this similarity, or bisect to this coherence."""

    criterion: Annotated[Literal["drop", Goodness] | None, ADVANCED] = None
    """In place of `k`: choose it at a tree's largest `drop`, or by a measure of goodness."""

    overlap: Annotated[Annotated[float, Field(gt=0, le=1)] | None, ADVANCED] = None
    """For `mixture`: also put a document in every group at least this probable."""

    split: Annotated[Split | None, ADVANCED] = None
    """For `bisecting`: split next the group that gains most, the largest or the least coherent."""

    ways: Annotated[Annotated[int, Field(ge=2, le=100)] | None, ADVANCED] = None
    """For `bisecting`: the parts that each split makes. The default is 2."""

    split_depth: Annotated[Annotated[int, Field(ge=1, le=64)] | None, ADVANCED] = None
    """For `bisecting`, in place of `k`: stop after this many levels of splits."""

    distance: Annotated[Distance | None, ADVANCED] = None
    """For `kmeans` and `bisecting`. The default is `cosine`; `manhattan` uses medians."""

    seeding: Annotated[Seeding | None, ADVANCED] = None
    """The first centres: by k-means++, random documents or points, means of random sets, or HAC."""

    restarts: Annotated[Annotated[int, Field(ge=1, le=100)] | None, ADVANCED] = None
    """Runs from different seeds, of which the best is kept. In `bisecting`, tries at a split."""

    iterations: Annotated[Annotated[int, Field(ge=1, le=1000)] | None, ADVANCED] = None
    """The most rounds in a run."""

    tolerance: Annotated[Annotated[float, Field(ge=0, le=1)] | None, ADVANCED] = None
    """End a run when a round gains no more than this share of all that the run has gained."""

    seed: Annotated[Annotated[int, Field(ge=0, lt=2**32)] | None, ADVANCED] = None
    """Another number gives other random choices. The default is 0."""

    @model_validator(mode="after")
    def _check_combination(self) -> Self:
        for name, methods in _METHODS_OF.items():
            if getattr(self, name) is not None and self.method not in methods:
                raise ValueError(
                    f"Option {name!r} does not apply to method {self.method!r}. "
                    f"Set 'method' to {_either(methods)}."
                )
        counts = [name for name in _GROUP_COUNTS if getattr(self, name) is not None]
        if len(counts) > 1:
            raise ValueError(
                f"Options {counts[0]!r} and {counts[1]!r} both set the number of groups. Give one."
            )
        if self.criterion == "drop" and self.method not in LINKAGES:
            raise ValueError(
                f"Option 'criterion' can be 'drop' only with a 'method' of {_either(LINKAGES)}."
            )
        return self


def _either(names: tuple[str, ...]) -> str:
    *first, last = map(repr, names)
    return f"{', '.join(first)} or {last}" if first else last
