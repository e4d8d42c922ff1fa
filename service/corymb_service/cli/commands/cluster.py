"""Group documents or search results by topic, and name the groups."""

import sys

import click

from corymb.options.cluster import ClusterOptions
from corymb_service.cli.files import (
    encoding_option,
    files_argument,
    opened,
    output_option,
    print_json,
    print_table,
    read_files,
)
from corymb_service.cli.flags import flags
from corymb_service.cli.progress import progress_bar


@click.command("cluster")
@files_argument
@click.option("--example", is_flag=True, help='Group some bundled search results for "jaguar".')
@flags(ClusterOptions)
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "json", "csv", "tsv", "jsonl", "xlsx"], case_sensitive=False),
    help="A table of the groups (the default), the result as JSON, or the input's rows with "
    "their cluster and label.",
)
@output_option
@encoding_option
def command(
    files: tuple[str, ...],
    example: bool,
    options: ClusterOptions,
    form: str | None,
    output: str | None,
    encoding: str | None,
) -> None:
    """Group documents or search results by topic, and name the groups.

    A FILE is CSV, TSV, xlsx, JSON, JSON Lines, Parquet, one text per line, a feed, Carrot2's XML,
    a search engine's response, or a folder of text, Markdown or HTML files. It may be gzipped,
    and - is standard input.

    \b
      corymb cluster --example
      corymb cluster tickets.csv --k 20 --output labelled.xlsx
      curl -s 'localhost:9200/docs/_search?q=seal&size=100' | corymb cluster - --query seal
    """
    from corymb import readers, writers
    from corymb.writers.files import format_of, write_to

    if example == bool(files):
        raise click.UsageError("Give a FILE, - for standard input, or else --example.")
    form = form or (format_of(output) if output else "table")
    if form == "xlsx" and not output and sys.stdout.isatty():
        raise click.UsageError("A workbook can't be shown here. Give --output FILE.xlsx.")

    with progress_bar():
        records = (
            readers.example() if example else read_files(files, encoding, options.fields, output)
        )
        from corymb.tasks.cluster import cluster_with  # only now: a bad file fails at once

        result = cluster_with(records, options)

    if output:
        writers.write(result, output, form)
    elif form == "json":
        print_json(result.to_dict())
    elif form == "table":
        from corymb.writers.terminal import cluster_table

        print_table(cluster_table(result))
    else:
        with opened(None) as file:
            write_to(result, file, form)
