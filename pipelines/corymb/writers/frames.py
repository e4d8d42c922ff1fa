"""A result as a data frame."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any, Literal

from corymb.errors import InputError
from corymb.readers.objects import frame_library
from corymb.results import Result
from corymb.writers.rows import added_columns, labelled_rows


def to_frame(result: Result, library: Literal["pandas", "polars"] | None = None) -> Any:
    """The input's rows with `cluster` and `label` columns, which are empty where unclustered.

    A frame that was clustered comes back as a copy, with its index and its types. Other input
    gives a frame of `library`: by default pandas, or Polars if only that is installed.
    """
    given: Any = getattr(result.records, "frame", None)
    own = frame_library(given)
    chosen = library or own or ("polars" if not find_spec("pandas") else "pandas")
    if chosen not in ("pandas", "polars"):
        raise InputError(f"'library' takes 'pandas' or 'polars', not {library!r}.")
    if not find_spec(chosen):
        raise ImportError(f"A data frame needs {library or 'pandas or polars'} to be installed.")
    module = import_module(chosen)
    if chosen == own:
        added = added_columns(result, given.columns)
        if chosen == "pandas":
            return given.assign(**added)
        return given.with_columns(module.Series(*column, module.String) for column in added.items())
    names, lazy_rows = labelled_rows(result)
    rows = list(lazy_rows)
    columns = {str(name): [row.get(name) for row in rows] for name in names}
    return module.DataFrame(columns, **({"strict": False} if chosen == "polars" else {}))
