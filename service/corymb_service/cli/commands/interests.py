"""Find a reader's interests, and suggest what to read next."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import click

import corymb
import corymb_service
from corymb.options.lookups import ListInterestOptions, StoredInterestOptions
from corymb_service.cli import listing
from corymb_service.cli.files import encoding_option, files_argument, read_files
from corymb_service.cli.flags import flags
from corymb_service.cli.progress import progress_bar
from corymb_service.cli.sources import collection_option, given, require_one

if TYPE_CHECKING:
    from corymb.tasks.interests import Interests


class Asked(StoredInterestOptions, ListInterestOptions):
    pass


@click.command("interests")
@files_argument
@click.option("--among", multiple=True, metavar="FILE", help="The documents to suggest from.")
@collection_option
@flags(Asked)
@listing.FORMAT
@encoding_option
def command(
    files: tuple[str, ...],
    among: tuple[str, ...],
    collection: str | None,
    options: Asked,
    form: str,
    encoding: str | None,
) -> None:
    """Find the interests of someone who read the documents in FILE, and suggest others.

    With a collection, FILE may also hold the ids of its documents, one on each line.

    \b
      corymb interests read.jsonl --among articles.jsonl
      corymb interests read.txt -c news --suggest stories
    """
    require_one(among, collection, "--among FILE")
    if options.suggest == "stories" and not collection:
        raise click.UsageError("--suggest stories needs --collection NAME.")
    with progress_bar():
        read = read_files(files, encoding, options.fields)
        if collection:
            stored = corymb_service.Collection(collection)
            found = stored.interests(read, **given(options, StoredInterestOptions))
            ids = [one.id for interest in found.interests for one in interest.suggestions]
            headlines = _headlines(stored, ids, options.suggest) if form == "text" else {}
        else:
            offered = read_files(among, encoding, options.fields)
            found = corymb.interests(read, offered, **given(options, but={"suggest"}))
            headlines = {one.id: one.headline for one in offered.documents(options.fields)}
    if missing := found.meta.get("missing"):
        listing.warn(f"The collection lacks {len(missing)} of the ids, such as {missing[0]!r}.")
    listing.show(form, found.to_dict(), _lines(found, headlines))


def _headlines(stored: "corymb_service.Collection", ids: list[Any], kind: str) -> dict[Any, str]:
    if kind == "stories":
        return {story: stored.story(story)["headline"] for story in ids}
    with stored.store.reading(stored.name) as view:
        return {entry.id: entry.document.headline for entry in view.by_ids(ids)}


def _lines(found: "Interests", headlines: Mapping[Any, str]) -> Iterator[str]:
    from corymb.results import terms_beside

    for interest in found.interests:
        terms = ", ".join(terms_beside(interest.label, interest.terms)[:5])
        yield f"{interest.weight:>4.0%}  {interest.label} ({terms})"
        for suggestion in interest.suggestions:
            yield f"      {suggestion.id}  {headlines.get(suggestion.id, '')[:100]}"
