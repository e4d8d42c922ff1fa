"""How a route is declared. One declaration serves Flask, access control and OpenAPI."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from importlib import import_module
from pkgutil import iter_modules
from typing import Any, Literal, Self

from corymb.options.base import Options
from corymb_service.api.schemas import DOCUMENTS, EXAMPLE
from corymb_service.text_options import Schema

Access = Literal["open", "read", "write"]


@dataclass(eq=False)
class Route:
    """Decorates `view(call, **path_parameters)`, whose docstring describes it in OpenAPI.

    The view returns JSON-like data (sent with `status`), a string (SVG or plain text), None (204)
    or a Flask response.
    """

    method: Literal["GET", "POST", "PUT", "DELETE"]
    path: str
    _: KW_ONLY
    access: Access | None = None  # `open` needs no key, `read` any key, `write` a full one
    status: int = 200
    options: type[Options] | None = None  # from the query string, and from a JSON body
    body: Schema | None = None  # less the options
    example: Mapping[str, Any] | None = None  # a whole body; with no `body`, of options alone
    returns: Schema | None = None  # in the first media type
    media_type: str | tuple[str, ...] = "application/json"
    error: Callable[[int, str], Any] | None = None  # makes the body, in place of a problem document
    listed: bool = True  # in OpenAPI
    cached: bool = False  # by the request, and by the state of the collection that it names
    heavy: bool = False  # even a small request may compute for seconds
    view: Callable[..., Any] = field(init=False)

    def __call__(self, view: Callable[..., Any]) -> Self:
        self.view = view
        return self

    @property
    def needs(self) -> Access:
        return self.access or ("read" if self.method == "GET" else "write")

    @property
    def standalone(self) -> bool:
        """Whether the route works on what is sent alone, so that the body's size tells its cost."""
        return self.method == "POST" and self.needs == "read" and "<" not in self.path


route = Route
# A POST that computes an answer from its body and changes nothing. Most bodies are documents.
question = partial(Route, "POST", access="read", body=DOCUMENTS, example=EXAMPLE)


def declared_routes() -> list[Route]:
    package = import_module("corymb_service.api.routes")
    names = [f"{package.__name__}.{module.name}" for module in iter_modules(package.__path__)]
    values = (value for name in names for value in vars(import_module(name)).values())
    return [value for value in values if isinstance(value, Route)]
