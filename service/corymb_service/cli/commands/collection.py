"""Keep documents in named collections."""

from collections.abc import Iterable
from typing import Any

import click

import corymb_service
from corymb.options.cluster import FieldOptions
from corymb_service.cli.files import encoding_option, files_argument, opened, print_json, read_files
from corymb_service.cli.flags import flags
from corymb_service.cli.listing import FORMAT, show, table
from corymb_service.store.options import CollectionOptions, PageOptions

_COLUMNS = "name", "size", "updated", "retention_days"


@click.group("collection")
def command() -> None:
    """Keep documents in named collections.

    They are in CORYMB_DATA_DIR, or in PostgreSQL if CORYMB_DATABASE_URL is set.
    """


@command.command()
@click.argument("name")
@files_argument
@encoding_option
@flags(FieldOptions)
@FORMAT
def add(
    name: str, files: tuple[str, ...], encoding: str | None, options: FieldOptions, form: str
) -> None:
    """Store the documents in the files, all or none. An id replaces."""
    collection = corymb_service.Collection(name)
    counts = collection.add(read_files(files, encoding, options.fields), fields=options.fields)
    line = "{added} added, {replaced} replaced, {unchanged} unchanged; {size} in all."
    show(form, counts, [line.format_map(counts)])


@command.command()
@click.argument("name")
@click.argument("ids", nargs=-1, required=True)
def get(name: str, ids: tuple[str, ...]) -> None:
    """Print documents as JSON Lines."""
    collection = corymb_service.Collection(name)
    _print_lines([[collection.get(own_id) for own_id in ids]])


@command.command()
@click.argument("name")
@click.argument("ids", nargs=-1, required=True)
@FORMAT
def delete(name: str, ids: tuple[str, ...], form: str) -> None:
    """Delete documents."""
    counts = corymb_service.Collection(name).delete(ids)
    show(form, counts, ["{deleted} deleted; {size} left.".format_map(counts)])


@command.command()
@click.argument("name")
@flags(PageOptions)
def documents(name: str, options: PageOptions) -> None:
    """Print a page of documents as JSON."""
    print_json(corymb_service.Collection(name).documents(**dict(options)))


@command.command()
@click.argument("name")
@click.option("-o", "--output", metavar="FILE", help="Write to this file.")
def export(name: str, output: str | None) -> None:
    """Print every document as JSON Lines, which `add` reads back."""
    _print_lines(corymb_service.Collection(name).pages(), output)


@command.command("list")
@FORMAT
def list_all(form: str) -> None:
    """List the collections."""
    found = corymb_service.list_collections()
    lines = table(found, *_COLUMNS) if found else ["There are no collections."]
    show(form, {"collections": found}, lines)


@command.command()
@click.argument("name")
@FORMAT
def info(name: str, form: str) -> None:
    """Describe a collection."""
    found = corymb_service.Collection(name).info()
    show(form, found, table([found], *_COLUMNS))


@command.command()
@click.argument("name")
@flags(CollectionOptions)
@FORMAT
def configure(name: str, options: CollectionOptions, form: str) -> None:
    """Set the retention, or with no flag end it."""
    found = corymb_service.Collection(name).configure(**dict(options))
    show(form, found, table([found], *_COLUMNS))


@command.command()
@click.argument("name")
def drop(name: str) -> None:
    """Delete a collection, with its stories and subscriptions."""
    corymb_service.Collection(name).drop()


def _print_lines(pages: Iterable[list[Any]], output: str | None = None) -> None:
    from corymb.writers.formats import as_json

    with opened(output) as file:
        for page in pages:
            file.write(b"".join(map(as_json, page)))
