"""How a route is declared. One declaration serves Flask, access control and OpenAPI."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from pkgutil import iter_modules
from typing import Any, Literal, TypeVar

from corymb.options.base import Options
from corymb_service.text_options import Schema

Access = Literal["open", "read", "write"]
View = Callable[..., Any]
Declared = TypeVar("Declared")


@dataclass(frozen=True, eq=False)
class Route:
    view: View
    method: str
    path: str
    access: Access
    status: int
    options: type[Options] | None
    body: Schema | None
    returns: Schema | None
    media_type: str | tuple[str, ...]
    example: Mapping[str, Any] | None
    error: Callable[[int, str], Any] | None
    listed: bool
    heavy: bool

    @property
    def standalone(self) -> bool:
        """Whether the route works on what is sent alone, so that the body's size tells its cost."""
        return self.method == "POST" and self.access == "read" and "<" not in self.path


def route(
    method: Literal["GET", "POST", "PUT", "PATCH", "DELETE"],
    path: str,
    *,
    access: Access | None = None,
    status: int = 200,
    options: type[Options] | None = None,
    body: Schema | None = None,
    returns: Schema | None = None,
    media_type: str | tuple[str, ...] = "application/json",
    example: Mapping[str, Any] | None = None,
    error: Callable[[int, str], Any] | None = None,
    listed: bool = True,
    heavy: bool = False,
) -> Callable[[View], Route]:
    """Declares `view(call, **path_parameters)`, whose docstring describes it in OpenAPI.

    The view returns JSON-like data (sent with `status`), None (204) or a Flask response.

    access   `open` needs no key, `read` any key, `write` a full one. GET reads by default,
             and every other method writes.
    options  The model that the view reads: from the query string, and from the body too if the
             route has a `body`.
    body     The JSON schema of the body, less its options. `example` is a whole body.
    returns  The JSON schema of the answer, in the first `media_type` if it has several.
    error    Makes an error's body from its status and detail, in place of a problem document.
    listed   Whether OpenAPI shows the route.
    heavy    A small request may compute for seconds, so it runs in the worker's second process.
    """
    needs = access or ("read" if method == "GET" else "write")
    described = (options, body, returns, media_type, example, error, listed, heavy)
    return lambda view: Route(view, method, path, needs, status, *described)


def declared(kind: type[Declared]) -> list[Declared]:
    """The routes or hooks of every module in `routes`."""
    package = import_module("corymb_service.api.routes")
    names = [f"{package.__name__}.{module.name}" for module in iter_modules(package.__path__)]
    values = (value for name in names for value in vars(import_module(name)).values())
    return list(dict.fromkeys(value for value in values if isinstance(value, kind)))
