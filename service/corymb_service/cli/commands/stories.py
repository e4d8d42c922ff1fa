"""List a collection's news stories."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import click

import corymb_service
from corymb.errors import InputError
from corymb.options.stories import StoryOptions
from corymb_service.cli import listing
from corymb_service.cli.commands.feeds import USUAL_NAME
from corymb_service.cli.files import note, opened
from corymb_service.cli.flags import flags
from corymb_service.cli.progress import progress_bar

DIGEST = click.option(
    "--digest",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="List all that is new or changed since the last run with this FILE, and note this run.",
)

_SOURCES_NAMED = 4
_HEADLINES_SHOWN = 3  # of a topic


@click.command("stories")
@click.argument("name", default=USUAL_NAME)
@click.argument("story", required=False, metavar="[ID]")
@flags(StoryOptions)
@DIGEST
@click.option("--topics", is_flag=True, help="Roll the stories up into broader topics.")
@click.option("--k", type=int, metavar="N", help="The number of topics, with --topics.")
@listing.FORMAT
def command(
    name: str,
    story: str | None,
    options: StoryOptions,
    digest: Path | None,
    topics: bool,
    k: int | None,
    form: str,
) -> None:
    """List the news stories in the collection NAME (`news`), or show the one with this ID.

    \b
      corymb stories news --min-sources 3 --after 2025-03-17
      corymb stories news --digest seen.txt
      corymb stories news --topics
    """
    if sum(map(bool, [story, topics, digest])) > 1:
        raise click.UsageError("Give only one of ID, --topics and --digest.")
    if k is not None and not topics:
        raise click.UsageError("--k needs --topics.")
    collection = corymb_service.Collection(name)
    if story:
        with progress_bar():
            found = collection.story(story)
        records = collection.get_many(found["documents"]) if form == "text" else []
        listing.show(form, found, [*_lines(found), *_articles(records)])
    elif topics:
        with progress_bar():
            result = collection.topics(**options.model_dump(exclude_unset=True), k=k)
        listing.show(form, result, _topic_lines(collection, result))
    else:
        show_listing(collection, options, digest, form)


def show_listing(
    collection: "corymb_service.Collection", options: StoryOptions, digest: Path | None, form: str
) -> None:
    """Prints a page of stories or, with a digest file, all that have changed."""
    if digest and (options.since or options.cursor):
        raise click.UsageError("--digest keeps its own place, so it takes no --since or --cursor.")
    if not digest:
        with progress_bar():
            page = collection.stories(**dict(options))
        _show(page, form, "There are no such stories.")
        return
    with progress_bar():
        page = _all_changes(collection, options, digest)
    # The file is replaced only once the digest is out, so a failed run loses no news.
    with opened(str(digest)) as file:
        _show(page, form)  # with no news it prints nothing, so that cron sends no mail
        file.write(f"{page['since']}\n".encode())


def _show(page: Mapping[str, Any], form: str, *if_none: str) -> None:
    lines = [line for story in page["stories"] for line in _lines(story)]
    listing.show(form, page, lines or if_none)
    if form == "text" and page["next"]:
        note(f"There are more. For the next page, add --cursor {page['next']}")


def _all_changes(
    collection: "corymb_service.Collection", options: StoryOptions, digest: Path
) -> dict[str, Any]:
    given = options.model_dump(exclude={"since", "cursor"})
    since = digest.read_text(errors="replace").strip() if digest.exists() else None
    try:
        page = collection.stories(**given, since=since)
    except InputError as error:
        if "'since'" not in str(error):
            raise
        raise InputError(
            f"{digest}: this file keeps no place in the collection {collection.name!r}. "
            "Name a new file to start a digest."
        ) from None
    while page["next"]:
        more = collection.stories(**given, since=since, cursor=page["next"])
        page["stories"] += more["stories"]
        page["next"] = more["next"]
    return page


def _lines(story: Mapping[str, Any]) -> Iterator[str]:
    sources, size = story["sources"], story["size"]
    facts = [story["last"][:16].replace("T", " "), f"{size} article{'s' * (size > 1)}"]
    if story["reprints"]:
        facts[-1] += f" ({size - story['reports']} reprinted)"
    if sources:
        rest = len(sources) - _SOURCES_NAMED
        facts.append(", ".join(sources[:_SOURCES_NAMED]) + f" and {rest} more" * (rest > 0))
    yield f"{story['id']:>6}  {story['headline'] or '(no text)'}"
    yield f"{'':8}{' | '.join(facts)}"
    if story["url"]:
        yield f"{'':8}{story['url']}"


def _articles(records: list[dict[str, Any]]) -> Iterator[str]:
    from corymb.readers.parsing import as_document

    for document in (as_document(record, "") for record in records):
        facts = document.headline or str(document.id), document.source, document.url
        yield f"{'':8}- {' | '.join(filter(None, facts))}"


def _topic_lines(
    collection: "corymb_service.Collection", result: Mapping[str, Any]
) -> Iterator[str]:
    for topic in result["clusters"]:
        yield f"{topic['label']} ({', '.join(topic['terms'])})"
        for story in topic["documents"][:_HEADLINES_SHOWN]:
            yield next(_lines(collection.story(story)))
        if rest := topic["documents"][_HEADLINES_SHOWN:]:
            yield f"{'':8}and stories {', '.join(rest)}"
    yield f"In no topic: {', '.join(result['unclustered']) or 'none'}"
