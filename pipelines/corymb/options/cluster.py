"""Options of `corymb.cluster`."""

from typing import Annotated, Literal

from pydantic import Field

from corymb.options.base import ADVANCED, Options, Strings
from corymb.options.methods import MethodOptions


class TextOptions(Options):
    """How documents become terms."""

    fields: Strings | None = None
    """The fields that hold the text, if they lack the usual names. `a.b` reaches into an object."""

    language: Annotated[str, Field(max_length=35)] = "auto"
    """An ISO 639-1 code, or `auto` to detect it."""

    stop_words: Annotated[Strings, ADVANCED] = []  # noqa: RUF012 - pydantic copies defaults
    """More words to ignore."""


class DocumentOptions(TextOptions):
    """How documents become vectors, and groups get their names."""

    query: Annotated[str, Field(max_length=10_000)] | None = None
    """The query that found these documents. Its words count less and never label a group alone."""

    vectors: Literal["auto", "tfidf", "encoder"] = "auto"
    """`tfidf` counts words, `auto` adds word vectors where they help, `encoder` runs a model."""

    banned_labels: Annotated[Strings, ADVANCED] = []  # noqa: RUF012
    """Phrases that may not be labels."""

    explain: Annotated[bool, ADVANCED] = False
    """Add each group's term weights and each member's fit."""


class ClusterOptions(MethodOptions, DocumentOptions):
    depth: Annotated[int, Field(ge=1, le=10)] | None = None
    """Levels of groups: 1 is flat, 2 gives each group its `children`, and so on."""
