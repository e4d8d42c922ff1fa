"""The one way to compile a loop. Importing this imports Numba, so small inputs stay clear of it."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# Never `parallel=True`: its thread pool hangs after a fork. Python's threads share out the work.
_SETTINGS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compiles `function` on its first call, once for each set of argument types."""
    try:
        return cast(Function, numba.njit(cache=True, **_SETTINGS)(function))
    except RuntimeError:  # no folder to cache in, as in a read-only install
        return cast(Function, numba.njit(**_SETTINGS)(function))
