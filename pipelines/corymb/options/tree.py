"""Options of `corymb.tree`, and of cutting and drawing a tree."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from corymb.options.base import ADVANCED, Options
from corymb.options.cluster import DocumentOptions
from corymb.options.methods import Linkage


class TreeOptions(DocumentOptions):
    method: Literal["auto", Linkage, "bisecting"] = "auto"
    """How to build the tree. `auto` picks what suits the input; a named method runs exactly."""

    leaves: Annotated[Annotated[int, Field(ge=1)] | None, ADVANCED] = None
    """For `bisecting`: the number of smallest groups. The default is 500."""

    @model_validator(mode="after")
    def _check_leaves(self) -> Self:
        if self.leaves and self.method != "bisecting":
            raise ValueError("Option 'leaves' needs 'method' set to 'bisecting'.")
        return self


class CutOptions(Options):
    k: Annotated[int, Field(ge=1)] | None = None
    """Cut into this many groups. By default, a cut is at the largest drop in similarity."""

    threshold: Annotated[float, Field(ge=-1, le=1)] | None = None
    """In place of `k`: cut at this similarity."""

    depth: Annotated[int, Field(ge=1, le=10)] | None = None
    """Levels of groups: 1 is flat, 2 gives each group its `children`, and so on."""

    @model_validator(mode="after")
    def _check_cut(self) -> Self:
        if self.k and self.threshold is not None:
            raise ValueError("Options 'k' and 'threshold' both set the number of groups. Give one.")
        return self

    @property
    def asks_for_cut(self) -> bool:
        return bool(self.k or self.depth or self.threshold is not None)


class DrawingOptions(CutOptions):
    branches: Annotated[int, Field(ge=2, le=1000), ADVANCED] = 100
    """The most lines in a drawing. A larger tree shows its main branches."""


class ExportOptions(DrawingOptions, TreeOptions):
    """Building a tree and writing it out in one step, as the command and the service do."""

    format: Literal["json", "scipy", "newick", "svg"] = "json"
    """`json` can be cut later, `scipy` is a linkage matrix with its ids, and `svg` a drawing."""

    @model_validator(mode="after")
    def _check_format(self) -> Self:
        if self.asks_for_cut and self.format in ("scipy", "newick"):
            raise ValueError(
                f"Format {self.format!r} holds the whole tree, so 'k', 'threshold' and 'depth' "
                "don't apply. They do to 'json' and 'svg'."
            )
        return self


class RecutOptions(DrawingOptions):
    format: Literal["json", "svg"] = "json"
    """`json` is the groups, and `svg` a drawing of the tree with this cut."""
