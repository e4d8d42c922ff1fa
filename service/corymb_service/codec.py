"""A request's JSON. The standard library takes what the fast parser refuses."""

import json
from typing import Any

from pydantic_core import from_json

from corymb.errors import InputError, LimitError

DEEPEST = 200  # where `from_json` stops


def decode(body: bytes) -> Any:
    try:
        return from_json(body, cache_strings="keys")  # orjson would round a long id
    except ValueError as error:
        if "recursion limit" in str(error):
            raise _too_deep() from None
    try:
        return json.loads(body)  # a byte-order mark; half an emoji, where a snippet was cut
    except RecursionError:
        raise _too_deep() from None
    except ValueError as error:
        hint = "For a file in another format, POST /v1/read gives its documents."
        raise InputError(f"The body is not JSON: {error}. {hint}") from None


def _too_deep() -> LimitError:
    return LimitError(f"The body's nesting is over the limit of {DEEPEST} levels.")
