"""Options of `corymb.tree`, and of cutting and drawing a tree."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from corymb.options.base import ADVANCED, Options
from corymb.options.cluster import DocumentOptions
from corymb.options.methods import Linkage

_CUTS = ("k", "threshold", "criterion")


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
    """Cut into this many groups. Without it, corymb chooses."""

    threshold: Annotated[float, Field(ge=-1, le=1)] | None = None
    """In place of `k`: cut at this similarity."""

    criterion: Annotated[Literal["drop"] | None, ADVANCED] = None
    """In place of `k`: `drop` cuts at the largest relative drop in similarity."""

    depth: Annotated[int, Field(ge=1, le=10)] | None = None
    """Levels of groups: 1 is flat, 2 gives each group its `children`, and so on."""

    @model_validator(mode="after")
    def _check_cut(self) -> Self:
        given = [name for name in _CUTS if getattr(self, name) is not None]
        if len(given) > 1:
            raise ValueError(f"Options {given[0]!r} and {given[1]!r} both set the cut. Give one.")
        return self

    @property
    def asks_for_cut(self) -> bool:
        return any(getattr(self, name) is not None for name in (*_CUTS, "depth"))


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
                f"Format {self.format!r} holds the whole tree, so it takes no cut. "
                "A cut applies to 'json' and 'svg'."
            )
        return self


class RecutOptions(DrawingOptions):
    format: Literal["json", "svg"] = "json"
    """`json` is the groups, and `svg` a drawing of the tree with this cut."""
