"""Options of query expansion, word clusters, interests and routing."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, ValidationInfo, model_validator

from corymb.options.base import Options, Strings
from corymb.options.cluster import LONGEST_QUERY, FieldOptions, TextOptions
from corymb.options.methods import MethodOptions


def _filled(text: str, about: ValidationInfo) -> str:
    if not text.strip():
        raise ValueError(f"Option {about.field_name!r} is empty. It takes one or more words.")
    return text.strip()


Words = Annotated[str, Field(max_length=LONGEST_QUERY), AfterValidator(_filled)]


class ExpansionOptions(Options):
    """The shape of an expanded query."""

    terms: Annotated[int, Field(ge=0, le=60)] = 40
    """The most words to add."""

    senses: bool = True
    """Tell the senses of an ambiguous query."""

    syntax: Literal["lucene", "elasticsearch"] | None = None
    """Add the `query` as an engine takes it: `lucene` for Solr too, `elasticsearch` as JSON."""

    search_fields: Strings = []  # noqa: RUF012 - pydantic copies defaults
    """The engine's fields for that query to search, in place of its default ones."""

    @model_validator(mode="after")
    def _check_fields(self) -> Self:
        if self.search_fields and not self.syntax:
            raise ValueError("Option 'search_fields' needs a 'syntax': lucene or elasticsearch.")
        if not all(field.strip() for field in self.search_fields):
            raise ValueError("Option 'search_fields' takes names of fields, none of them empty.")
        return self


class StoredExpansionOptions(ExpansionOptions):
    q: Words
    """The query, as plain words. Quotes and operators mean nothing."""


class ListExpansionOptions(ExpansionOptions, TextOptions):
    query: Words | None = None
    """The query, as plain words. An engine's response may bring its own."""


class WordOptions(MethodOptions):
    """How the vocabulary is clustered. With `auto`, by `average` linkage."""

    vocabulary: Annotated[int, Field(ge=2, le=20_000)] = 5000
    """How many of the commonest words and phrases to cluster."""


class ListWordOptions(WordOptions, TextOptions):
    pass


class NeighbourOptions(Options):
    word: Words | None = None
    """Give this word's neighbours and clusters, in place of all the clusters."""

    limit: Annotated[int, Field(ge=1, le=100)] = 10
    """The most neighbours to give."""


class SynonymOptions(Options):
    similarity: Annotated[float, Field(gt=0, le=1)] = 0.7
    """How alike every two synonyms must be. Less gives more lines, and worse ones."""


class InterestOptions(FieldOptions):
    interests: Annotated[int, Field(ge=1, le=20)] = 5
    """The most interests to give."""

    limit: Annotated[int, Field(ge=0, le=100)] = 10
    """The most suggestions to give, for each interest and in all."""


class StoredInterestOptions(InterestOptions):
    suggest: Literal["documents", "stories"] = "documents"
    """What to suggest."""


class ListInterestOptions(InterestOptions, TextOptions):
    pass


class RouteOptions(FieldOptions):
    method: Literal["centroid", "neighbours", "linear"] = "centroid"
    """By the nearest `centroid` (Rocchio), the nearest `neighbours`, or a `linear` classifier."""

    k: Annotated[int, Field(ge=1, le=1000)] | None = None
    """For `neighbours`: how many vote. The default is 20."""

    vectors: Literal["auto", "tfidf"] = "auto"
    """`tfidf` counts words; `auto` adds word vectors for English."""

    labels: str = "label"
    """The field that holds each example's class. One without a class is left out."""

    @model_validator(mode="after")
    def _check_k(self) -> Self:
        if self.k is not None and self.method != "neighbours":
            raise ValueError("Option 'k' needs 'method' set to 'neighbours'.")
        return self


class ListRouteOptions(RouteOptions, TextOptions):
    pass
