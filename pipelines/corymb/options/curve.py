"""Options of `corymb.curve`."""

from typing import Annotated, Literal

from pydantic import Field

from corymb.options.cluster import VectorOptions
from corymb.options.methods import Goodness, Linkage


class CurveOptions(VectorOptions):
    method: Literal["bisecting", Linkage] = "bisecting"
    """The tree whose cuts are measured. The flat methods take their `k` from bisecting's."""

    criterion: Goodness | None = None
    """The measure. The default is `similarity` where that jumps sharply, or else `information`."""

    max_k: Annotated[int, Field(ge=2, le=2000)] | None = None
    """The most groups to look at. The default grows with the input, from 20 to 500."""


class CurveExportOptions(CurveOptions):
    """As the command and the service take them."""

    format: Literal["json", "svg"] = "json"
    """`json` is the curve's points, and `svg` a plot."""
