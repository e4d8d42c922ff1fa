"""Keep documents in named collections."""

from pathlib import Path

import click

import corymb_service
from corymb_service.cli.flags import flags
from corymb_service.cli.listing import FORMAT, json_line, show, table, warn
from corymb_service.store.options import AddOptions, CollectionOptions, PageOptions

_COLUMNS = "name", "size", "updated", "retention_days"


@click.group("collection")
def command() -> None:
    """Keep documents in named collections.

    They are in CORYMB_DATA_DIR, or in PostgreSQL if CORYMB_DATABASE_URL is set.
    """


@command.command()
@click.argument("name")
@click.argument("files", nargs=-1, required=True, type=click.Path(allow_dash=True))
@click.option("--encoding", help="The files' encoding, if it is not detected rightly.")
@flags(AddOptions)
@FORMAT
def add(name: str, files: tuple[str], encoding: str | None, options: AddOptions, form: str) -> None:
    """Store the documents in FILES, all or none. An id replaces."""
    from corymb.readers import read

    collection = corymb_service.Collection(name)
    records = read(files, encoding=encoding, fields=options.fields, notify=warn)
    counts = collection.add(records, fields=options.fields)
    line = "{added} added, {replaced} replaced, {unchanged} unchanged; {size} in all."
    show(form, counts, [line.format_map(counts)])


@command.command()
@click.argument("name")
@click.argument("ids", nargs=-1, required=True)
def get(name: str, ids: tuple[str]) -> None:
    """Print documents as JSON Lines."""
    collection = corymb_service.Collection(name)
    for document in [collection.get(own_id) for own_id in ids]:
        click.echo(json_line(document), nl=False)


@command.command()
@click.argument("name")
@click.argument("ids", nargs=-1, required=True)
@FORMAT
def delete(name: str, ids: tuple[str], form: str) -> None:
    """Delete documents."""
    counts = corymb_service.Collection(name).delete(ids)
    show(form, counts, ["{deleted} deleted; {size} left.".format_map(counts)])


@command.command()
@click.argument("name")
@flags(PageOptions)
def documents(name: str, options: PageOptions) -> None:
    """Print a page of documents as JSON."""
    click.echo(json_line(corymb_service.Collection(name).documents(**dict(options))), nl=False)


@command.command()
@click.argument("name")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    default="-",
    help="The file to write, in place of standard output.",
)
def export(name: str, output: Path) -> None:
    """Print every document as JSON Lines, which `add` reads back."""
    pages = corymb_service.Collection(name).pages()
    with click.open_file(output, "wb") as file:
        for page in pages:
            file.write(b"".join(map(json_line, page)))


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
