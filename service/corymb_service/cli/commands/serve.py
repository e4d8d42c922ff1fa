"""Run the HTTP service."""

import os
from pathlib import Path

import click


@click.command()
@click.option("--port", type=int, help="The port to listen on. [default: 8080]")
@click.option("--host", help="The address to listen on. [default: 127.0.0.1]")
@click.option("--workers", type=int, help="Server processes. [default: one for each core]")
@click.option("--config", type=Path, metavar="FILE", help="A TOML file of settings.")
def command(port: int | None, host: str | None, workers: int | None, config: Path | None) -> None:
    """Run the HTTP service.

    Settings also come from CORYMB_* variables. Any address but a loopback one needs
    CORYMB_API_KEYS.
    """
    if os.name == "nt":
        raise click.ClickException("The server needs Linux or macOS. On Windows use WSL or Docker.")
    from corymb_service.server import serve
    from corymb_service.settings import Settings

    serve(Settings.load(config, port=port, host=host, workers=workers))
