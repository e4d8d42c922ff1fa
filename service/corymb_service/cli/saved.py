"""Reads back the JSON that another command saved."""

import json
from typing import Any

import click

from corymb.readers.source import Source
from corymb.writers.files import check_target
from corymb_service.cli.files import note


def read_saved(path: str, maker: str, output: str | None) -> Any:
    """`maker` is the command that writes such a file. `output` may not overwrite it."""
    with click.open_file(path, "rb") as file:
        if output:
            check_target(output, [] if path == "-" else [path])
        source = Source("standard input" if path == "-" else path, file, note)
        with source.unpacked(), source.text() as text:
            content = text.read()
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise source.error(f"this is not the JSON that `{maker}` writes ({error}).") from None
