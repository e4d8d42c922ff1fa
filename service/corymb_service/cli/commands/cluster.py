"""Group documents or search results by topic, and name the groups."""

from typing import TYPE_CHECKING

import click

from corymb.options.cluster import ClusterOptions
from corymb_service.cli.files import (
    encoding_option,
    files_argument,
    format_option,
    note,
    output_option,
    print_result,
    read_files,
    result_format,
)
from corymb_service.cli.flags import flags
from corymb_service.cli.progress import progress_bar

if TYPE_CHECKING:
    from corymb.results import Result


@click.command("cluster")
@files_argument
@click.option("--example", is_flag=True, help='Group some bundled search results for "jaguar".')
@flags(ClusterOptions)
@click.option(
    "--dask",
    metavar="[ADDRESS]",
    is_flag=False,
    flag_value="",
    help="Run on a Dask cluster that sees the files. [default: CORYMB_DASK_ADDRESS]",
)
@format_option
@output_option
@encoding_option
def command(
    files: tuple[str, ...],
    example: bool,
    options: ClusterOptions,
    dask: str | None,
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
    from corymb import readers

    if example == bool(files):
        raise click.UsageError("Give a FILE, - for standard input, or else --example.")
    form = result_format(form, output)
    if dask is not None:
        return print_result(_on_dask(files, options, dask, form, output, encoding), form, output)
    with progress_bar():
        records = (
            readers.example() if example else read_files(files, encoding, options.fields, output)
        )
        from corymb.tasks.cluster import cluster_with  # only now: a bad file fails at once

        result = cluster_with(records, options)
    return print_result(result, form, output)


def _on_dask(
    files: tuple[str, ...],
    options: ClusterOptions,
    address: str,
    form: str,
    output: str | None,
    encoding: str | None,
) -> "Result":
    from corymb.writers.files import check_target
    from corymb_service.jobs.sharded.files import cluster_files

    if not files or form == "html":
        raise click.UsageError("--dask works with neither --example nor an HTML report.")
    if output:
        check_target(output, files)
    with progress_bar():
        return cluster_files(files, dask=address, encoding=encoding, notify=note, **dict(options))
