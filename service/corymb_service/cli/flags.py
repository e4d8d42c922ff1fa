"""A command's flags, from the options of its task."""

from collections.abc import Callable, Collection
from functools import wraps
from typing import Any

import click

from corymb.options.base import Options
from corymb_service.text_options import Schema, choices, schemas, typed

Callback = Callable[..., Any]

_METAVARS = {"integer": "N", "number": "X", "array": "A,B", "object": "JSON"}


def flags(model: type[Options], skip: Collection[str] = ()) -> Callable[[Callback], Callback]:
    """Gives a command a flag for each option, and passes it the checked model as `options`.

    The command declares the options in `skip` itself, under their own names: as arguments, say.
    """
    described = {name: schema for name, schema in schemas(model).items() if name not in skip}

    def decorate(callback: Callback) -> Callback:
        @wraps(callback)
        def run(*context: Any, **given: Any) -> Any:
            texts = {name: value for name in described if (value := given.pop(name))}
            own = {name: given.pop(name) for name in skip if name in given}
            switches = {name: [text] for name, text in texts.items() if isinstance(text, str)}
            options = model.parse(typed(model, texts | switches) | own)
            if getattr(options, "vectors", None) == "encoder":
                from corymb_service.settings import Settings

                options = Settings.load().with_encoder(options)
            return callback(*context, options=options, **given)

        decorated: Callback = run
        if any(schema.get("x-advanced") for schema in described.values()):
            decorated = _HELP_ALL(decorated)
        for name, schema in reversed(described.items()):
            decorated = _flag(name, schema)(decorated)
        return decorated

    return decorate


def _flag(name: str, schema: Schema) -> Callable[[Callback], Callback]:
    flag, kinds = name.replace("_", "-"), list(choices(schema))
    shown: dict[str, Any] = {
        "help": schema.get("description"),
        "hidden": schema.get("x-advanced", False),
    }
    if kinds[0].get("type") == "boolean":
        return click.option(
            f"--{flag}" if schema.get("default") is False else f"--{flag}/--no-{flag}",
            name,
            is_flag=True,
            default=None,
            callback=lambda _context, _flag, on: None if on is None else str(on),
            **shown,
        )
    if values := [str(value) for kind in kinds for value in kind.get("enum", ())]:
        shown["help"] = f"{shown['help'] or ''} One of: {', '.join(values)}."
    if schema.get("default") not in (None, []):
        shown["help"] = f"{shown['help'] or ''} [default: {schema['default']}]"
    metavar = "NAME" if values else _METAVARS.get(kinds[0].get("type", ""), "TEXT")
    spellings = [f"-{flag}", f"--{flag}"] if len(flag) == 1 else [f"--{flag}"]
    return click.option(*spellings, name, multiple=True, metavar=metavar, **shown)


def _show_all(context: click.Context, _flag: click.Parameter, asked: bool) -> None:
    if asked:
        for parameter in context.command.params:
            if isinstance(parameter, click.Option):
                parameter.hidden = False
        click.echo(context.get_help())
        context.exit()


_HELP_ALL = click.option(
    "--help-all",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_all,
    help="Show the advanced options too.",
)
