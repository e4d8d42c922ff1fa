"""Classify documents by labelled examples."""

import click

import corymb
import corymb_service
from corymb.options.lookups import ListRouteOptions, RouteOptions
from corymb_service.cli import files as shared
from corymb_service.cli.flags import flags
from corymb_service.cli.progress import progress_bar
from corymb_service.cli.sources import collection_option, given, require_one


@click.command("route")
@shared.files_argument
@click.option("--examples", multiple=True, metavar="FILE", help="Documents with their labels.")
@collection_option
@flags(ListRouteOptions)
@shared.format_option
@shared.output_option
@shared.encoding_option
def command(
    files: tuple[str, ...],
    examples: tuple[str, ...],
    collection: str | None,
    options: ListRouteOptions,
    form: str | None,
    output: str | None,
    encoding: str | None,
) -> None:
    """Give each document in FILE the class of the examples that it resembles.

    The examples are in a file, or are those documents of a collection that have a label.

    \b
      corymb route inbox.csv --examples sorted.csv --labels team --output routed.csv
      corymb route inbox.csv -c tickets --method neighbours
    """
    require_one(examples, collection, "--examples FILE")
    form = shared.result_format(form, output)
    chosen = given(options, RouteOptions if collection else None)
    with progress_bar():
        documents = shared.read_files(files, encoding, options.fields, output)
        if collection:
            result = corymb_service.Collection(collection).route(documents, **chosen)
        else:
            known = shared.read_files(examples, encoding, options.fields, output)
            result = corymb.route(documents, known, **chosen)
    shared.print_result(result, form, output)
