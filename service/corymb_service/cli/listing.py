"""How the commands for collections and feeds print what they find."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import click

from corymb_service.cli import printable as printable

FORMAT = click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json"]),
    default="text",
    help="How to print the answer.",
)


def json_line(value: Any) -> bytes:
    # A lone surrogate has no UTF-8, and its Python escape is its JSON escape.
    return json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"


def show(form: str, answer: Any, lines: Iterable[str]) -> None:
    if form == "json":
        click.echo(json_line(answer), nl=False)
    else:
        for line in lines:
            click.echo(printable(line))


def table(rows: Sequence[Mapping[str, Any]], *columns: str) -> list[str]:
    cells = [columns, *(["-" if row[c] is None else str(row[c]) for c in columns] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, line, widths)).rstrip() for line in cells]


def warn(message: str) -> None:
    click.echo(printable(message), err=True)
