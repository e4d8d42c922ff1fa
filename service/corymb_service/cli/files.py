"""What commands share: reading FILE arguments, and printing or saving what they find."""

import io
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import IO, TYPE_CHECKING, Any

import click

from corymb_service.cli import printable

if TYPE_CHECKING:
    from rich.console import RenderableType

    from corymb.readers import Records
    from corymb.results import Result

RESULT_FORMATS = ("table", "json", "html", "csv", "tsv", "jsonl", "xlsx")

files_argument = click.argument(
    "files", nargs=-1, metavar="FILE...", type=click.Path(allow_dash=True)
)
encoding_option = click.option(
    "--encoding", metavar="NAME", help="The files' encoding, if the detected one is wrong."
)
format_option = click.option(
    "--format",
    "form",
    type=click.Choice(RESULT_FORMATS, case_sensitive=False),
    help="A table of the groups (the default), the result as JSON, a report in one HTML "
    "file, or the input's rows with their cluster and label.",
)
output_option = click.option(
    "-o",
    "--output",
    type=click.Path(allow_dash=True),
    metavar="FILE",
    callback=lambda _context, _flag, path: None if path == "-" else path,
    help="Write to this file, in the format that its name ends with.",
)


def note(remark: str) -> None:
    """Tells the user something on standard error."""
    click.echo(f"Note: {printable(remark)}", err=True)


def read_files(
    files: Sequence[str],
    encoding: str | None = None,
    fields: Sequence[str] | None = None,
    output: str | None = None,
) -> "Records":
    """The records of FILE arguments. A bad `output` is refused now, before any long work."""
    from corymb.readers import read

    if not files:
        raise click.UsageError("Give a FILE, or - to read standard input.")
    records = read(files, encoding=encoding, fields=fields, notify=note)
    if output:
        from corymb.writers.files import check_target

        inputs: list[str | int] = [*files, *(part.name for part in records.parts)]
        with suppress(OSError):
            inputs += [sys.stdin.fileno()] if "-" in files else []
        check_target(output, inputs)
    return records


@contextmanager
def opened(output: str | None) -> Iterator[IO[bytes]]:
    """Standard output, or a file that appears only once it is whole."""
    if (suffix := ending(output)) in (".csv", ".tsv", ".xlsx", ".parquet"):
        raise click.UsageError(f"This output is not a {suffix} file. Give --output another name.")
    if output:
        from corymb.writers.files import replacing

        with replacing(output) as file:
            yield file
    elif sys.stdout.isatty():
        from corymb.writers.terminal import without_controls

        yield (held := io.BytesIO())
        sys.stdout.buffer.write(without_controls(held.getvalue()))
    else:
        yield sys.stdout.buffer
    sys.stdout.flush()


def ending(output: str | None) -> str:
    """What the output's name ends with, such as `.svg`, before any `.gz`."""
    from corymb.readers.source import suffix_of

    return suffix_of(output or "")


def result_format(form: str | None, output: str | None) -> str:
    """The format asked for, or else the one that the output's name ends with, or else a table."""
    from corymb.writers.files import format_of

    if form == "xlsx" and not output and sys.stdout.isatty():
        raise click.UsageError("A workbook can't be shown here. Give --output FILE.xlsx.")
    return form or (format_of(output) if output else "table")


def print_result(result: "Result", form: str, output: str | None) -> None:
    from corymb.writers.files import write, write_to

    if output:
        write(result, output, form)
    elif form == "json":
        print_json(result.to_dict())
    elif form == "table":
        from corymb.writers.terminal import cluster_table

        print_table(cluster_table(result))
    else:
        with opened(None) as file:
            write_to(result, file, form)


def print_text(text: str, output: str | None = None) -> None:
    with opened(output) as file:
        file.write(text.encode())


def print_json(value: Any, output: str | None = None) -> None:
    from corymb.writers.formats import as_json

    with opened(output) as file:
        file.write(as_json(value, indent=not output and sys.stdout.isatty()))


def print_table(shown: "RenderableType", output: str | None = None) -> None:
    """Prints what `corymb.writers.terminal` makes: to fit a terminal, or else as plain text."""
    if not output and sys.stdout.isatty():
        from rich.console import Console

        sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
        Console().print(shown)
    else:
        from corymb.writers.terminal import as_text

        print_text(as_text(shown), output)
