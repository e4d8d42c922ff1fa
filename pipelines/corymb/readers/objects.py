"""Whatever a Python caller has in hand."""

import os
import reprlib
from collections.abc import Iterable, Mapping
from typing import Any

from corymb.documents import layout_of
from corymb.errors import InputError
from corymb.readers.engines import from_response
from corymb.readers.records import Records


def as_records(items: Any) -> Records:
    """Takes any iterable, a pandas, Polars or Arrow table or column, or an engine's response."""
    if isinstance(items, Records):
        return items
    if type(items) is list:
        return Records(items)
    library = frame_library(items)
    if library == "pandas":
        return _framed(_from_pandas(items), items)
    if library == "polars":
        items = items.collect() if hasattr(items, "collect") else items
        return _framed(items.to_dicts() if hasattr(items, "to_dicts") else items.to_list(), items)
    if library == "pyarrow":
        return Records(items.to_pylist())
    # Elasticsearch's client keeps the response in `body`.
    if (found := from_response(getattr(items, "body", items))) is not None:
        return found
    if isinstance(items, str | bytes | Mapping | os.PathLike) or not isinstance(items, Iterable):
        hint = " To read a file, use corymb.read." if isinstance(items, str | os.PathLike) else ""
        raise InputError(
            "'documents' takes a list of strings or objects, or a search engine's response, "
            f"not {reprlib.repr(items)}.{hint}"
        )
    return Records(items)


def frame_library(items: object) -> str | None:
    """The data frame library that `items` comes from, found without importing any."""
    homes = {kind.__module__.partition(".")[0] for kind in type(items).__mro__}
    return next(iter(homes & {"pandas", "polars", "pyarrow"}), None)


def _framed(rows: list[Any], frame: Any) -> Records:
    records = Records(rows)
    records.frame = frame.to_frame() if hasattr(frame, "to_frame") else frame
    return records


def _from_pandas(items: Any) -> list[Any]:
    if not hasattr(items, "iloc"):  # an index or an array
        return _pandas_values(items)
    index = items.index
    # An index gives the ids only if it is named as one. Otherwise they are positions, as in a list.
    ids = _pandas_values(index) if layout_of((index.name,)).id else None
    if items.ndim == 1:
        values = _pandas_values(items)
        if ids is None:
            return values
        return [{"id": own_id, "text": text} for own_id, text in zip(ids, values, strict=True)]
    if items.columns.has_duplicates:
        repeated = items.columns[items.columns.duplicated()][0]
        raise InputError(f"The data frame has more than one column named {repeated!r}.")
    columns = {str(name): _pandas_values(column) for name, column in items.items()}
    if ids is not None:
        columns = {index.name: ids} | columns
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _pandas_values(column: Any) -> list[Any]:
    missing = column.isna().tolist()
    return [None if gone else value for value, gone in zip(column.tolist(), missing, strict=True)]
