"""The `corymb` command. Each module in `commands` is one subcommand, imported only to run it."""

import ast
import gc
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import click

import corymb
from corymb.errors import InputError
from corymb_service.errors import UnavailableError

_COMMANDS = Path(__file__).with_name("commands")


class Commands(click.Group):
    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        """As the installed script. Sweeping what imports made would take a fifth of a quick run."""
        if "serve" not in sys.argv[1:2]:
            gc.set_threshold(1_000_000)
        try:
            return self.main(*arguments, **keywords)
        finally:
            gc.freeze()

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(path.stem for path in _COMMANDS.glob("[!_]*.py"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"{__name__}.commands.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, _summary(name)) for name in self.list_commands(ctx)])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Click ends quietly, as `corymb ... | head` expects
        except (InputError, UnavailableError, OSError) as error:
            raise click.ClickException(printable(str(error))) from None
        except MemoryError:
            raise click.ClickException("There is not enough memory for this input.") from None


def _summary(name: str) -> str:
    """The first line of a command's module, read without importing it."""
    module = ast.parse((_COMMANDS / f"{name}.py").read_bytes())
    return (ast.get_docstring(module) or "").partition("\n")[0]


def printable(message: str) -> str:
    """A message may quote the input, which must not drive the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in message)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(corymb.__version__, prog_name="corymb")
def main() -> None:
    """Group search results, documents and news by topic, and name the groups."""
