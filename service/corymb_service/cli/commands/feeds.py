"""Subscribe a collection to feeds, and see how they fare."""

from collections.abc import Sequence
from typing import Any

import click

import corymb_service
from corymb_service.cli.listing import FORMAT, show, table, warn
from corymb_service.cli.progress import progress_bar

USUAL_NAME = "news"


@click.group("feeds")
def command() -> None:
    """Subscribe a collection to feeds, and see how they fare.

    `corymb serve` polls them. Without it, run `corymb feeds refresh` or `corymb news`. Where the
    collection's NAME may be left out, it is `news`.
    """


@command.command()
@click.argument("name")
@click.argument("feeds", nargs=-1, required=True)
@FORMAT
def add(name: str, feeds: tuple[str, ...], form: str) -> None:
    """Subscribe to FEEDS, which are URLs or files that list them, and fetch them."""
    with progress_bar():
        fetched = corymb_service.Collection(name).feeds.gather(feeds)
    _report(fetched, form)


@command.command("list")
@click.argument("name", default=USUAL_NAME)
@FORMAT
def list_all(name: str, form: str) -> None:
    """List the subscriptions, and say which fail and why."""
    _show(list(corymb_service.Collection(name).feeds), form)


@command.command()
@click.argument("name", default=USUAL_NAME)
@click.argument("feeds", nargs=-1)
@FORMAT
def refresh(name: str, feeds: tuple[str, ...], form: str) -> None:
    """Fetch all the feeds now, or those named by id or URL."""
    with progress_bar():
        fetched = corymb_service.Collection(name).feeds.refresh(feeds or None)
    _report(fetched, form)


@command.command()
@click.argument("name")
@click.argument("feeds", nargs=-1, required=True)
def remove(name: str, feeds: tuple[str, ...]) -> None:
    """End subscriptions, named by id or URL. Their articles stay."""
    corymb_service.Collection(name).feeds.remove(feeds)


def report_failures(fetched: Sequence[dict[str, Any]]) -> bool:
    """Names each feed that failed on standard error, and says whether all of them did."""
    failed = [feed for feed in fetched if feed["error"]]
    for feed in failed:
        warn(f"{feed['url']}: {feed['error']}")
    return 0 < len(failed) == len(fetched)


def _report(fetched: Sequence[dict[str, Any]], form: str) -> None:
    _show(fetched, form)
    if report_failures(fetched):
        raise click.ClickException("No feed could be read.")


def _show(feeds: Sequence[dict[str, Any]], form: str) -> None:
    columns = "id", "status", "entries", "succeeded", "url", "error"
    show(form, {"feeds": feeds}, table(feeds, *columns) if feeds else ["There are no feeds."])
