"""Cluster a collection into topics, or assign documents to those."""

from dataclasses import replace

import click

import corymb_service
from corymb.options.cluster import ClusterOptions, FieldOptions
from corymb_service.cli import files as shared
from corymb_service.cli.flags import flags
from corymb_service.cli.progress import progress_bar
from corymb_service.cli.sources import given


@click.command("topics")
@click.argument("name")
@click.option("--saved", is_flag=True, help="Show the saved topics, with the documents of today.")
@click.option("--assign", multiple=True, metavar="FILE", help="Put these in the saved topics.")
@flags(ClusterOptions)
@shared.format_option
@shared.output_option
@shared.encoding_option
def command(
    name: str,
    saved: bool,
    assign: tuple[str, ...],
    options: ClusterOptions,
    form: str | None,
    output: str | None,
    encoding: str | None,
) -> None:
    """Cluster the documents of the collection NAME, and save the clusters as its topics.

    \b
      corymb topics tickets --k 20
      corymb topics tickets --assign new.csv --output labelled.csv
      corymb topics tickets --saved
    """
    chosen = given(options)
    allowed = FieldOptions.model_fields.keys() if assign else set()
    if (saved and assign) or ((saved or assign) and chosen.keys() - allowed):
        raise click.UsageError(
            "--saved, --assign and the options of clustering exclude each other."
        )
    form, collection = shared.result_format(form, output), corymb_service.Collection(name)
    with progress_bar():
        if assign:
            documents = shared.read_files(assign, encoding, options.fields, output)
            result = collection.assign(documents, **chosen)
        else:
            result = collection.clusters() if saved else collection.cluster(**chosen)
        if not assign and form != "json":
            with collection.store.reading(name) as view:
                stored = list(view.entries())
            records, read = [e.record for e in stored], [e.document for e in stored]
            result = replace(result, records=records, documents=read)
    shared.print_result(result, form, output)
