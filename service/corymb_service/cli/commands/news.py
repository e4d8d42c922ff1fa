"""Fetch feeds, store their articles and print the stories."""

from pathlib import Path

import click

import corymb_service
from corymb.options.stories import StoryOptions
from corymb_service.cli.commands.feeds import USUAL_NAME, report_failures
from corymb_service.cli.commands.stories import DIGEST, show_listing
from corymb_service.cli.files import print_text
from corymb_service.cli.flags import flags
from corymb_service.cli.progress import progress_bar
from corymb_service.errors import NotFoundError


@click.command("news")
@click.argument("feeds", nargs=-1)
@click.option(
    "-c",
    "--collection",
    "name",
    metavar="NAME",
    default=USUAL_NAME,
    show_default=True,
    help="Where the articles are kept.",
)
@flags(StoryOptions)
@DIGEST
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "atom", "jsonfeed"]),
    default="text",
    help="How to print the stories.",
)
def command(
    feeds: tuple[str, ...], name: str, options: StoryOptions, digest: Path | None, form: str
) -> None:
    """Fetch FEEDS, store their articles and print the stories.

    FEEDS are URLs, feed files, and files that list URLs, as OPML or one a line. URLs are
    remembered, and with no FEEDS all of those are fetched. A feed that fails is named on standard
    error; the run fails only if all do.

    \b
      corymb news https://post.example/rss subscriptions.opml
      corymb news --min-sources 2 --digest seen.txt
      corymb news --format atom > stories.atom
    """
    publishing = form in ("atom", "jsonfeed")
    if publishing and digest:
        raise click.UsageError("--digest needs --format text or json. Feed readers skip repeats.")
    collection = corymb_service.Collection(name)
    try:
        with progress_bar():
            fetched = collection.feeds.gather(feeds) if feeds else collection.feeds.refresh()
    except NotFoundError:
        fetched = []
    if not fetched:
        raise click.UsageError(f"Give FEEDS: the collection {name!r} has no subscriptions yet.")
    # Even so the stored stories are printed, so that an outage does not empty a published file.
    all_failed = report_failures(fetched)
    try:
        if publishing:
            with progress_bar():
                text = collection.publish(form, **dict(options))
            print_text(text)
        else:
            show_listing(collection, options, digest, form)
    except NotFoundError:
        if not all_failed:
            raise
    if all_failed:
        raise click.ClickException("No feed could be read.")
