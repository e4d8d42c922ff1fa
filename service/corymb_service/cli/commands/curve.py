"""Show how well documents fall into each number of groups."""

import click

from corymb.options.curve import CurveOptions
from corymb_service.cli.files import (
    encoding_option,
    ending,
    files_argument,
    output_option,
    print_json,
    print_table,
    print_text,
    read_files,
)
from corymb_service.cli.flags import flags
from corymb_service.cli.progress import progress_bar


@click.command("curve")
@files_argument
@flags(CurveOptions)
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "json", "svg"], case_sensitive=False),
    help="A table (the default), the points as JSON, or a plot.",
)
@output_option
@encoding_option
def command(
    files: tuple[str, ...],
    options: CurveOptions,
    form: str | None,
    output: str | None,
    encoding: str | None,
) -> None:
    """Show how well documents fall into each number of groups, and which number is chosen.

    \b
      corymb curve tickets.csv
      corymb curve tickets.csv --criterion description-length --output curve.svg
    """
    if output and not form:
        form = ending(output).removeprefix(".")
        if form not in ("json", "svg", "txt"):
            raise click.UsageError("End --output with .json, .svg or .txt, or give --format.")
    with progress_bar():
        records = read_files(files, encoding, options.fields, output)
        from corymb.tasks.curve import curve_with

        curve = curve_with(records, options)
    if form == "json":
        print_json(curve.to_dict(), output)
    elif form == "svg":
        print_text(curve.to_svg(), output)
    else:
        from corymb.writers.terminal import table

        rows = [
            (k, f"{value:.4f}", "chosen" * (k == curve.k))
            for k, value in enumerate(curve.values, 1)
        ]
        print_table(table(["k", curve.criterion.capitalize(), ""], rows), output)
