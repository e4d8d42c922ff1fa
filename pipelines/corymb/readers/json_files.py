"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO, Any

from pydantic_core import from_json

from corymb.documents import layout_of
from corymb.errors import InputError, LimitError
from corymb.readers.engines import from_response
from corymb.readers.feeds import is_json_feed, read_json_feed
from corymb.readers.records import Records
from corymb.readers.source import Numbered, Source

_TOO_DEEP = "the JSON is nested past the limit of 200 levels."  # where `from_json` stops
_LENIENT = json.JSONDecoder(strict=False)
_NOT_SPACE = re.compile(r"\S")
_SURROGATE = re.compile("[\ud800-\udfff]")


def read_json(source: Source) -> Numbered:
    """Reads one value or many. Each is a record, or else each is a list or a response of them."""
    with source.text() as text:
        values = _values(source, text)
        first = list(islice(values, 2))
        are_records = not first or (len(first) > 1 and _has_text(source, first[0][1]))
        if are_records or (found := _contents(source, first[0][1])) is None:
            yield from chain(first, values)
        else:
            yield from enumerate(_unwrapped(source, found, chain(first[1:], values)), 1)
            source.unit = "item"


def _values(source: Source, text: IO[str]) -> Numbered:
    for number, line in enumerate(text, 1):
        try:
            yield number, from_json(line, cache_strings="keys")  # orjson would round a long id
        except ValueError:
            if line.isspace():
                continue
            try:
                values = list(_all_values(source, line, number))
            except InputError:  # the value goes on past its line, or it is broken
                values = list(_all_values(source, line + text.read(), number))
            yield from values


def _all_values(source: Source, text: str, line: int) -> Numbered:
    try:
        yield line, from_json(text, cache_strings="keys")
    except ValueError as error:
        if "recursion limit" in str(error):
            raise source.error(_TOO_DEEP, line, LimitError) from None
        yield from _lenient_values(source, text, line)


def _lenient_values(source: Source, text: str, line: int) -> Numbered:
    """Also reads what programs write for JSON: half an emoji, or values one after another."""
    first_line, counted, end = line, 0, 0
    while found := _NOT_SPACE.search(text, end):
        line += text.count("\n", counted, found.start())
        counted = found.start()
        try:
            value, end = _LENIENT.raw_decode(text, counted)
            value = json.loads(_SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)))
        except RecursionError:
            raise source.error(_TOO_DEEP, line, LimitError) from None
        except json.JSONDecodeError as error:
            cause = _fault(error)
            if (at := first_line + error.lineno - 1) > line:
                cause += f", in the value that starts on line {line}"
            raise source.error(f"this is not valid JSON: {cause}.", at) from None
        except ValueError:
            raise source.error("the JSON holds a number that is too long.", line) from None
        yield line, value


def _fault(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos : error.pos + 3]
    if not after or error.msg.startswith("Unterminated"):
        return "it is cut off"
    if before.endswith(",") and after[0] in "]}":
        return f"a comma stands before the {after[0]} at column {error.colno}"
    if after.startswith(("//", "/*", "#", "```")):
        return "it can't hold a comment or a code fence"
    return f"{error.msg.removesuffix(' at')} at column {error.colno}"


def _has_text(source: Source, value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    layout = layout_of(tuple(value), source.fields)
    return any(name in value for name in layout.title + layout.text)


def _contents(source: Source, value: Any, line: int = 0) -> Records | None:
    if isinstance(value, list):
        return Records(value)
    with source.blamed(line):
        if is_json_feed(value):
            return Records(read_json_feed(value).records(source.name, source.feed_ids))
        return from_response(value)


def _unwrapped(source: Source, first: Records, rest: Numbered) -> Iterator[Any]:
    queries = {first.query}
    yield from first
    for line, value in rest:
        if (found := _contents(source, value, line)) is None:
            raise source.error("unlike the first value, this holds no list of documents.", line)
        queries.add(found.query)
        yield from found
    source.query = queries.pop() if len(queries) == 1 else None
