"""The command, the HTTP service and the store. From Python, start with `Collection`."""

from importlib import import_module
from typing import TYPE_CHECKING

from corymb_service.errors import NotFoundError as NotFoundError
from corymb_service.errors import UnavailableError as UnavailableError

__all__ = ["Collection", "NotFoundError", "UnavailableError", "list_collections"]

if TYPE_CHECKING:
    from corymb_service.collection import Collection, list_collections
else:

    def __getattr__(name: str) -> object:
        """Loads SQLAlchemy on first use, so that other commands never wait for it."""
        if name not in __all__:
            raise AttributeError(f"module 'corymb_service' has no attribute {name!r}")
        return getattr(import_module("corymb_service.collection"), name)
