"""Arrange documents in a tree, to save, draw or export."""

import click

from corymb.options.tree import ExportOptions
from corymb_service.cli.files import (
    encoding_option,
    ending,
    files_argument,
    output_option,
    print_json,
    print_text,
    read_files,
)
from corymb_service.cli.flags import flags
from corymb_service.cli.progress import progress_bar

SUFFIXES = {".json": "json", ".svg": "svg", ".nwk": "newick", ".newick": "newick"}


@click.command("tree")
@files_argument
@flags(ExportOptions)
@output_option
@encoding_option
def command(
    files: tuple[str, ...], options: ExportOptions, output: str | None, encoding: str | None
) -> None:
    """Arrange documents in a tree, to save, draw or export.

    \b
      corymb tree posts.csv --output tree.json    # then: corymb cut tree.json --k 20
      corymb tree posts.csv --k 20 --output tree.svg
    """
    if output and "format" not in options.model_fields_set:
        suffix = ending(output)
        if suffix not in SUFFIXES:
            raise click.UsageError(f"End --output with {', '.join(SUFFIXES)}, or give --format.")
        options = options.parse(options.model_dump() | {"format": SUFFIXES[suffix]})
    with progress_bar():
        records = read_files(files, encoding, options.fields, output)
        from corymb.tasks.tree import exported

        answer = exported(records, options)
    if isinstance(answer, str):
        print_text(answer, output)
    else:
        print_json(answer, output)
