"""Errors of the service. A command prints each in a line; over HTTP each has its status."""

from corymb.errors import InputError


class NotFoundError(InputError):
    """What was named does not exist (404)."""


class ConflictError(InputError):
    """The request is sound, but the present state does not allow it (409)."""


class UnavailableError(RuntimeError):
    """Nothing is wrong with the request, and trying later may work (503).

    Clients and logs see the message, so it holds no password and no document's text.
    """
