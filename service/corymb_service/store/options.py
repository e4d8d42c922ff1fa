"""The options of collections and their feeds, for every interface."""

from typing import Annotated

from pydantic import Field

from corymb.options.base import Options


class PageOptions(Options):
    limit: Annotated[int, Field(ge=1, le=1000)] = 100
    """The most documents in a page."""

    cursor: str | None = None
    """The `next` of the page before."""


class IdOptions(Options):
    ids: Annotated[list[str | int | float], Field(max_length=200_000)]
    """The documents' ids."""


class CollectionOptions(Options):
    retention_days: Annotated[float, Field(gt=0, le=1_000_000)] | None = None
    """Delete each document this many days after it arrives. With none, nothing is deleted."""


class SubscribeOptions(Options):
    url: str | None = None
    """The address of an RSS, Atom or JSON feed."""

    opml: str | None = None
    """The text of an OPML list of feeds, in place of `url`."""
