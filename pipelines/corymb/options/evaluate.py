"""Options of `corymb.evaluate`."""

from typing import Annotated

from pydantic import Field

from corymb.options.base import ADVANCED
from corymb.options.cluster import TextOptions


class EvaluateOptions(TextOptions):
    beta: Annotated[float, Field(ge=0.01, le=100), ADVANCED] = 1
    """How many times more recall counts than precision, in each F."""
