"""What all options share: strict checks, one kind of error and a typed keyword interface."""

import inspect
import reprlib
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from functools import update_wrapper
from typing import Annotated, Any, Concatenate, ParamSpec, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from corymb.errors import InputError

Keywords = ParamSpec("Keywords")
Parsed = TypeVar("Parsed", bound="Options")
Subject = TypeVar("Subject")
Answer = TypeVar("Answer")

# Marks an option that the short help leaves out: `Annotated[int, ADVANCED]`.
ADVANCED = Field(json_schema_extra={"x-advanced": True})
# Marks an option that names something on the caller's machine. No request may give it.
LOCAL = Field(json_schema_extra={"x-advanced": True, "x-local": True})


def _listed(value: object) -> object:
    if isinstance(value, str):
        return [value]
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    return list(value) if isinstance(value, tuple) else value


Strings = Annotated[list[str], BeforeValidator(_listed)]


class Options(BaseModel):
    """A field's docstring is its help. A validator raises ValueError with a whole sentence."""

    model_config = ConfigDict(
        strict=True,
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        defer_build=True,
    )

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> Self:
        """Checks options from any interface. None stands for an option's default."""
        values = {
            name: value.item() if getattr(value, "ndim", None) == 0 else value  # NumPy scalars
            for name, value in given.items()
            if value is not None or name not in cls.model_fields
        }
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise InputError(cls._explain(error.errors()[0], values)) from None

    @classmethod
    def _explain(cls, error: Mapping[str, Any], values: Mapping[str, Any]) -> str:
        if error["type"] == "value_error":
            return str(error["ctx"]["error"])
        name = str(error["loc"][0]) if error["loc"] else ""
        if name not in cls.model_fields:
            close = get_close_matches(name.lower(), cls.model_fields, n=1)
            hint = f" Did you mean {close[0]!r}?" if close else ""
            return f"Unknown option {name!r}.{hint} The options are: {', '.join(cls.model_fields)}."
        allowed = describe(cls.model_json_schema()["properties"][name])
        if name not in values:
            return f"Option {name!r} is required. It takes {allowed}."
        return f"Option {name!r} takes {allowed}, not {reprlib.repr(values[name])}."


_KINDS = {
    "integer": "a whole number",
    "number": "a number",
    "string": "text",
    "boolean": "true or false",
    "object": "an object",
}
_BOUNDS = {
    "minimum": "of at least {}",
    "exclusiveMinimum": "above {}",
    "maximum": "up to {}",
    "exclusiveMaximum": "below {}",
    "maxLength": "of up to {} characters",
    "maxItems": "of up to {} items",
}


def describe(schema: Mapping[str, Any]) -> str:
    """Says in words what a JSON schema allows."""
    if "anyOf" in schema:
        return " or ".join(describe(one) for one in schema["anyOf"] if one.get("type") != "null")
    if "enum" in schema:
        return "one of " + ", ".join(map(str, schema["enum"]))
    bounds = " and ".join(
        text.format(schema[key]) for key, text in _BOUNDS.items() if key in schema
    )
    if schema.get("type") == "array":
        return f"a list {bounds}".strip() + f", each item {describe(schema['items'])}"
    return f"{_KINDS.get(schema.get('type', ''), 'a value')} {bounds}".strip()


def takes(
    options: Callable[Keywords, Parsed],
) -> Callable[
    [Callable[[Subject, Parsed], Answer]], Callable[Concatenate[Subject, Keywords], Answer]
]:
    """Turns `task(subject, options)` into `task(subject, **keywords)`, typed and checked."""
    model: type[Parsed] = options  # type: ignore[assignment]

    def decorate(
        task: Callable[[Subject, Parsed], Answer],
    ) -> Callable[Concatenate[Subject, Keywords], Answer]:
        subject = next(iter(inspect.signature(task).parameters.values()))

        def call(*positional: Any, **keywords: Any) -> Answer:
            if subject.name in keywords:
                positional += (keywords.pop(subject.name),)
            if len(positional) != 1:
                raise TypeError(f"{task.__name__}() takes {subject.name}, then options by name")
            return task(positional[0], model.parse(keywords))

        named = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=field.default)
            for name, field in model.model_fields.items()
        ]
        update_wrapper(call, task)
        call.__signature__ = inspect.Signature([subject, *named])  # type: ignore[attr-defined]
        return call

    return decorate
