"""How commands print a short answer: as lines of text, or as JSON."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import click

from corymb_service.cli import printable
from corymb_service.cli.files import print_json

FORMAT = click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json"]),
    default="text",
    help="How to print the answer.",
)


def show(form: str, answer: Any, lines: Iterable[str]) -> None:
    if form == "json":
        print_json(answer)
    else:
        for line in lines:
            click.echo(printable(line))


def table(rows: Sequence[Mapping[str, Any]], *columns: str) -> list[str]:
    cells = [columns, *(["-" if row[c] is None else str(row[c]) for c in columns] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, line, widths)).rstrip() for line in cells]


def warn(message: str) -> None:
    click.echo(printable(message), err=True)
