"""Options as flags, query strings and environment variables give them: as text."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from corymb.options.base import Options

Schema = dict[str, Any]

_BOOLEANS = dict.fromkeys(("true", "1", "yes", "on", ""), True) | dict.fromkeys(
    ("false", "0", "no", "off"), False
)


@cache
def schemas(model: type[Options]) -> dict[str, Schema]:
    """The JSON schema of each option."""
    return dict(model.model_json_schema()["properties"])


@cache
def local(model: type[Options]) -> list[str]:
    """The options that name a file or a model, which no request may give."""
    return [name for name, schema in schemas(model).items() if schema.get("x-local")]


def choices(schema: Schema) -> Iterator[Schema]:
    """The kinds of value that a schema allows, but for null."""
    if "anyOf" in schema:
        for choice in schema["anyOf"]:
            yield from choices(choice)
    elif schema.get("type") != "null":
        yield schema


def typed(model: type[Options], texts: Mapping[str, Sequence[str]]) -> dict[str, Any]:
    """Gives each option's texts its type. What does not fit stays text, for `parse` to explain."""
    known = schemas(model)
    return {name: _value(known.get(name, {}), given) for name, given in texts.items()}


def _value(schema: Schema, texts: Sequence[str]) -> Any:
    text = texts[-1]
    for choice in choices(schema):
        with suppress(ValueError, KeyError):
            match choice.get("type"):
                case "string" if "enum" not in choice:
                    return text
                case "integer":
                    return int(text)
                case "number":
                    return float(text)
                case "boolean":
                    return _BOOLEANS[text.lower()]
                case "object":
                    return json.loads(text)
                case "array":
                    return [item for one in texts for item in _items(choice["items"], one)]
    return text


def _items(schema: Schema, text: str) -> list[Any]:
    """A list is `a,b`, or JSON when an item holds a comma."""
    if text.startswith("["):
        with suppress(ValueError):
            return list(json.loads(text))
    return [_value(schema, [part.strip()]) for part in text.split(",") if part.strip()]
