"""Measure a result against known labels, or by its documents' words."""

from typing import TYPE_CHECKING, Any

import click

from corymb.options.evaluate import EvaluateOptions
from corymb_service.cli.files import (
    encoding_option,
    ending,
    files_argument,
    output_option,
    print_json,
    print_table,
    read_files,
)
from corymb_service.cli.flags import flags

if TYPE_CHECKING:
    from rich.console import RenderableType

    from corymb.tasks.evaluate import Evaluation

MOST_ROWS = 50


@click.command("evaluate")
@click.argument("path", metavar="RESULT", type=click.Path(allow_dash=True))
@files_argument
@click.option("--labels", metavar="FIELD", help="The field that holds each document's known class.")
@flags(EvaluateOptions)
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "json"], case_sensitive=False),
    help="Tables to read (the default), or JSON with every class and cluster.",
)
@output_option
@encoding_option
def command(
    path: str,
    files: tuple[str, ...],
    labels: str | None,
    options: EvaluateOptions,
    form: str | None,
    output: str | None,
    encoding: str | None,
) -> None:
    """Measure a result against known labels, or by its documents' words.

    RESULT is the JSON from `corymb cluster`, or - for standard input. FILE holds its documents.

    \b
      corymb cluster tickets.csv --k 20 --format json | corymb evaluate - tickets.csv --labels team
    """
    if not files:
        raise click.UsageError(
            "Give the RESULT, then the FILE of its documents, as in: "
            "corymb cluster FILE --format json | corymb evaluate - FILE"
        )
    from corymb.tasks.evaluate import evaluate_with
    from corymb_service.cli.saved import read_saved

    result = read_saved(path, "corymb cluster --format json", output)
    evaluation = evaluate_with(
        result, labels, read_files(files, encoding, options.fields, output), options
    )
    if form == "json" or (not form and ending(output) == ".json"):
        print_json(evaluation.to_dict(), output)
    else:
        print_table(_tables(evaluation), output)


def _tables(evaluation: "Evaluation") -> "RenderableType":
    from rich.console import Group

    from corymb.tasks.evaluate import shown
    from corymb.writers.terminal import table

    def cell(value: Any) -> Any:
        return shown(value) if value is None or isinstance(value, float) else value

    if evaluation.classes:
        rows = evaluation.classes
        headers = ["Class", "Size", "Cluster", "Its label", "Precision", "Recall", "F"]
    else:
        rows, headers = evaluation.clusters, ["#", "Label", "Size", "Coherence", "Separation"]
    summary = ", ".join(
        f"{name}: {count:,}" for name, count in evaluation.counts.items()
    ).capitalize()
    if len(rows) > MOST_ROWS:
        summary += f". The first {MOST_ROWS} rows are shown; --format json has them all"
    return Group(
        table(headers, [[*map(cell, row.values())] for row in rows[:MOST_ROWS]]),
        "",
        table(
            ["Measure", "Score"],
            [(name, shown(score)) for name, score in evaluation.scores.items()],
        ),
        "",
        f"{summary}.",
    )
