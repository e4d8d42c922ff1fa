"""Cluster the vocabulary, look up a word, or export synonyms."""

from collections.abc import Iterator
from typing import Any

import click

import corymb
import corymb_service
from corymb.options.lookups import ListWordOptions, NeighbourOptions, SynonymOptions, WordOptions
from corymb_service.cli import listing
from corymb_service.cli.files import (
    encoding_option,
    files_argument,
    note,
    print_text,
    read_files,
)
from corymb_service.cli.flags import flags
from corymb_service.cli.progress import progress_bar
from corymb_service.cli.sources import collection_option, given, require_one


class Asked(SynonymOptions, NeighbourOptions, ListWordOptions):
    synonyms: bool = False
    """Print the tightest groups as a synonyms file for Solr or Elasticsearch."""


@click.command("words")
@files_argument
@collection_option
@flags(Asked)
@listing.FORMAT
@encoding_option
def command(
    files: tuple[str, ...], collection: str | None, options: Asked, form: str, encoding: str | None
) -> None:
    """Cluster the words of a collection, or of each FILE, by the contexts that they share.

    \b
      corymb words articles.jsonl
      corymb words -c news --word ballot
      corymb words -c news --synonyms > synonyms.txt
    """
    require_one(files, collection)
    if options.synonyms and (options.word or form == "json"):
        raise click.UsageError("--synonyms goes with neither --word nor --format json.")
    own = Asked.model_fields.keys() - ListWordOptions.model_fields.keys()
    chosen = given(options, WordOptions if collection else None, but=own)
    with progress_bar():
        if collection:
            words = corymb_service.Collection(collection).word_clusters(**chosen)
        else:
            words = corymb.word_clusters(read_files(files, encoding, options.fields), **chosen)
        synonyms = words.synonyms(options.similarity) if options.synonyms else ""
    if synonyms:
        print_text(synonyms)
        return
    answer = words.answer(options)
    if not answer["clusters"] and not answer.get("neighbours"):
        note("Only words that several documents use are clustered, and only the commonest.")
    listing.show(form, answer, _lines(answer))


def _lines(answer: dict[str, Any]) -> Iterator[str]:
    for neighbour in answer.get("neighbours", ()):
        yield f"{neighbour['similarity']:.2f}  {neighbour['word']}"
    if answer.get("neighbours") and answer["clusters"]:
        yield from ["", "Clusters:"]
    for cluster in answer["clusters"]:
        yield f"{cluster['id']:>4}  {', '.join(cluster['words'])}"
