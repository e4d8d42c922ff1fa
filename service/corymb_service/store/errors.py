"""The store's errors, apart so that catching them imports no SQL."""

from corymb.errors import InputError


class NotFoundError(InputError, LookupError):
    """The named collection, or the named thing in it, does not exist."""


class StoreError(RuntimeError):
    """The database cannot be used now. The message holds no password and no document."""
