"""Options of `corymb.cluster`."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, WithJsonSchema, model_validator

from corymb.options.base import ADVANCED, LOCAL, Options, Strings
from corymb.options.methods import MethodOptions

LONGEST_QUERY = 10_000  # characters
_NUMBERS = {"type": "array", "items": {"type": "number"}}
# Checked against the documents later, so that an array is never copied to lists.
Embeddings = Annotated[
    Any, WithJsonSchema({"anyOf": [{"type": "string"}, {"type": "array", "items": _NUMBERS}]})
]


class FieldOptions(Options):
    """How records become documents."""

    fields: Strings | None = None
    """The fields that hold the text, if they lack the usual names. `a.b` reaches into an object."""


class TextOptions(FieldOptions):
    """How documents become terms."""

    language: Annotated[str, Field(max_length=35)] = "auto"
    """An ISO 639-1 code, or `auto` to detect it."""

    stop_words: Annotated[Strings, ADVANCED] = []  # noqa: RUF012 - pydantic copies defaults
    """More words to ignore."""


class VectorOptions(TextOptions):
    """How documents become vectors."""

    query: Annotated[str, Field(max_length=LONGEST_QUERY)] | None = None
    """The query that found these documents. Its words count less and never label a group alone."""

    vectors: Literal["auto", "tfidf", "encoder"] = "auto"
    """`tfidf` counts words, `auto` adds word vectors where they help, `encoder` runs a model."""

    encoder: Annotated[str | None, LOCAL] = None
    """For `vectors="encoder"`: an ONNX sentence encoder's hub name or folder."""

    embeddings: Annotated[Embeddings, ADVANCED] = None
    """Your own vectors: the field that holds each document's, or one row for each document."""

    @model_validator(mode="after")
    def _check_vectors(self) -> Self:
        if self.embeddings is not None and self.vectors != "auto":
            raise ValueError("Options 'embeddings' and 'vectors' both set the vectors. Give one.")
        if self.encoder is not None and self.vectors != "encoder":
            raise ValueError("Option 'encoder' needs 'vectors' set to 'encoder'.")
        return self


class DocumentOptions(VectorOptions):
    """The same, and how groups get their names."""

    banned_labels: Annotated[Strings, ADVANCED] = []  # noqa: RUF012
    """Phrases that may not be labels."""

    explain: Annotated[bool, ADVANCED] = False
    """Add each group's term weights and each member's fit."""


class ClusterOptions(MethodOptions, DocumentOptions):
    depth: Annotated[int, Field(ge=1, le=10)] | None = None
    """Levels of groups: 1 is flat, 2 gives each group its `children`, and so on."""
