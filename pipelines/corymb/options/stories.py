"""Which stories to list, and in what order. Grouping itself has no options."""

from datetime import date
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from corymb.options.base import Options

Count = Annotated[int, Field(ge=0, le=1_000_000_000)]
Date = Annotated[str, BeforeValidator(lambda v: v.isoformat() if isinstance(v, date) else v)]


class StoryFilter(Options):
    after: Date | None = None
    """Only stories with an article at or after this date or time, such as 2025-03-17."""

    before: Date | None = None
    """Only stories that began before this date or time."""

    min_size: Count = 1
    """Only stories with at least this many articles."""

    min_sources: Count = 0
    """Only stories with at least this many sources."""


class StoryOptions(StoryFilter):
    order: Literal["heat", "time"] = "heat"
    """`heat` puts first what many sources have reported lately; `time`, the latest article."""

    limit: Annotated[int, Field(ge=1, le=1000)] = 100
    """The most stories in a page."""

    cursor: str | None = None
    """The `next` of the page before."""

    since: str | None = None
    """The `since` of an earlier answer: only stories that are new or changed since then."""


class TopicOptions(StoryFilter):
    limit: Annotated[int, Field(ge=1, le=5000)] = 500
    """How many stories to roll up, hottest first."""

    k: Annotated[int, Field(ge=1)] | None = None
    """The number of topics. By default it is chosen from the stories."""
