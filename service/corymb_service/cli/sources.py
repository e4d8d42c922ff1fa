"""For the commands that learn either from files or from a collection."""

from collections.abc import Iterable, Sequence
from typing import Any

import click

from corymb.options.base import Options

collection_option = click.option(
    "-c", "--collection", metavar="NAME", help="Use this stored collection."
)


def require_one(files: Sequence[str], collection: str | None, flag: str = "a FILE") -> None:
    if bool(files) == bool(collection):
        raise click.UsageError(f"Give {flag} or else --collection NAME.")


def given(
    options: Options, stored: type[Options] | None = None, but: Iterable[str] = ()
) -> dict[str, Any]:
    """The options that the user set, `but` some. A collection takes only those in `stored`."""
    values = options.model_dump(exclude_unset=True, exclude=set(but))
    if stored and (refused := values.keys() - stored.model_fields.keys()):
        flag = min(refused).replace("_", "-")
        raise click.UsageError(f"--{flag} applies to files, not to a collection.")
    return values
